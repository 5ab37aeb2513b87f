//! What each enemy can have done in a turn, judged without regard to scores.
//!
//! These are outcomes, not orders: a pac that was blocked has simply stood.

use std::ops::Range;

use arrayvec::ArrayVec;
use pacs_engine::{Cell, CellSet, Maze, Route, SeenPac};
use rustc_hash::FxHashMap;

use super::contact::{Incident, Trail};
use super::evidence::Evidence;
use super::hop::Hop;
use super::spots::{Spot, SpotTable, Spots};
use crate::modes::Modes;

/// If a pac has at most this many possible moves, its teammates' are tested for collisions with it.
const FEW_MOVES: usize = 4;

/// All that a pac can have done while entering just these cells that may have held a pellet.
#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub(super) entered: Route,
    pub(super) spots: Spots,
}

/// One enemy's moves.
#[derive(Debug)]
pub(super) struct Moves {
    /// The possible hops, sorted by starting cell.
    moves: Vec<Hop>,
    survived: bool,
    from_cell: Vec<Range<usize>>,
    reaches: FxHashMap<Spots, CellSet>,
    known: FxHashMap<(Spots, CellSet), Range<usize>>,
    branches: Vec<Branch>,
    /// The hops from the list of spots in hand.
    arrivals: Vec<Hop>,
    /// The food, the end and the index of each arrival, packed into a number that sorts quickly.
    order: Vec<u64>,
}

impl Moves {
    /// The moves from `origins`, indexed by cell, that fit the evidence and the pac's line, if any.
    pub(super) fn new(
        maze: &Maze,
        origins: &[Modes],
        line: Option<&SeenPac>,
        evidence: &Evidence,
        food: CellSet,
    ) -> Self {
        let survived = line.is_none_or(SeenPac::is_alive);
        let ending = |end: Cell| match line {
            None if evidence.sight.contains(end) => Modes::NONE,
            None => Modes::ANY,
            Some(pac) if pac.cell != end => Modes::NONE,
            // A dead pac's line gives no type, and its timers missed the last tick.
            Some(pac) => pac
                .kind
                .map_or(Modes::of_timers(pac.timers.ticked()), |kind| Modes::of(kind, pac.timers)),
        };
        let ours: Vec<_> = evidence
            .walks
            .iter()
            .filter(|walk| walk.survived && survived)
            .map(|walk| walk.trails())
            .collect();
        let near: CellSet = ours.iter().flatten().flat_map(|trail| trail.0).collect();
        let intact = evidence.intact();

        let mut moves = Vec::new();
        let is_origin = |&cell: &Cell| !origins[cell.index()].is_empty() && !intact.contains(cell);
        for start in maze.cells().filter(is_origin) {
            for trail in trails(maze, start) {
                let [_, middle, end] = trail.0;
                let mut hop = Hop::new(trail, ending(end), &food);
                hop.ending = hop.arrival(origins[start.index()]);
                let died_there = !survived && middle == end;
                let possible = !hop.ending.is_empty()
                    && !evidence.standing.contains(middle)
                    && !evidence.standing.contains(end)
                    && (died_there || !evidence.ours.contains(middle))
                    && (!trail.0.iter().any(|&cell| near.contains(cell))
                        || ours.iter().all(|ways| ways.iter().any(|way| way.clears(trail))));
                if possible {
                    moves.push(hop);
                }
            }
        }
        Self::of(moves, survived, maze.cell_count())
    }

    /// The moves from `origins` among the `hops` that an earlier pass over the turn has left.
    pub(super) fn among(hops: &[Hop], origins: &[Modes], food: &CellSet) -> Self {
        let mut kept = hops.to_vec();
        kept.retain_mut(|hop| {
            *hop = hop.within(food);
            hop.ending = hop.arrival(origins[hop.start().index()]);
            !hop.ending.is_empty()
        });
        let mut moves = Self::of(kept, true, origins.len());
        moves.index();
        moves
    }

    fn of(moves: Vec<Hop>, survived: bool, cell_count: usize) -> Self {
        Self {
            moves,
            survived,
            from_cell: vec![0..0; cell_count],
            reaches: FxHashMap::default(),
            known: FxHashMap::default(),
            branches: Vec::new(),
            arrivals: Vec::new(),
            order: Vec::new(),
        }
    }

    /// Narrows the enemies' moves by what they say about each other. Gives `None` if that leaves
    /// a block or a death that no enemy can have caused.
    pub(super) fn constrain(maze: &Maze, team: &mut [Self], incidents: &[Incident]) -> Option<()> {
        for incident in incidents {
            let guilt = |hop: &Hop| hop.ending & incident.culprits(maze, hop.trail);
            let mut enemies =
                team.iter_mut().filter(|pac| pac.moves.iter().any(|hop| !guilt(hop).is_empty()));
            if let (culprit, None) = (enemies.next()?, enemies.next()) {
                for hop in &mut culprit.moves {
                    hop.ending = guilt(hop);
                }
                culprit.moves.retain(|hop| !hop.ending.is_empty());
            }
        }
        for obstacle in 0..team.len() {
            if team[obstacle].survived && team[obstacle].moves.len() <= FEW_MOVES {
                let ways = team[obstacle].moves.clone();
                for (_, pac) in
                    team.iter_mut().enumerate().filter(|(i, pac)| *i != obstacle && pac.survived)
                {
                    pac.moves.retain(|hop| ways.iter().any(|way| way.trail.clears(hop.trail)));
                }
            }
        }
        for pac in team {
            pac.index();
        }
        Some(())
    }

    fn index(&mut self) {
        // Timing no longer matters, so a late step adds nothing to the same step taken at once.
        self.moves.dedup_by(|late, prompt| {
            let [start, middle, end] = late.trail.0;
            start == middle
                && prompt.trail.0 == [start, end, end]
                && late.ending & prompt.ending == late.ending
        });
        let mut first = 0;
        for run in self.moves.chunk_by(|a, b| a.trail.0[0] == b.trail.0[0]) {
            self.from_cell[run[0].trail.0[0].index()] = first..first + run.len();
            first += run.len();
        }
    }

    pub(super) fn hops(&self) -> &[Hop] {
        &self.moves
    }

    /// The cells where the pac may have eaten.
    pub(super) fn reach(&self) -> CellSet {
        food_of(&self.moves)
    }

    /// The branches from `spots`, where the cells of `visited` are empty already.
    pub(super) fn branches(
        &mut self,
        table: &mut SpotTable,
        spots: Spots,
        visited: &CellSet,
    ) -> &[Branch] {
        let from = |spot: &Spot| &self.moves[self.from_cell[spot.cell.index()].clone()];
        let reach = self
            .reaches
            .entry(spots)
            .or_insert_with(|| food_of(table.get(spots).iter().flat_map(from)));
        let food = *reach - *visited;
        let known = self.known.entry((spots, food)).or_insert_with(|| {
            self.arrivals.clear();
            self.order.clear();
            for spot in table.get(spots) {
                for hop in from(spot) {
                    let mut hop = hop.within(&food);
                    hop.ending = hop.arrival(spot.modes);
                    if !hop.ending.is_empty() {
                        let [a, b] = hop.food_or(CellSet::CAPACITY);
                        let parts = [a.min(b), a.max(b), hop.end().index(), self.arrivals.len()];
                        self.order.push(parts.iter().fold(0, |key, &part| key << 16 | part as u64));
                        self.arrivals.push(hop);
                    }
                }
            }
            self.order.sort_unstable();
            let arrival = |&key: &u64| &self.arrivals[usize::from(key as u16)];
            let first = self.branches.len();
            for run in self.order.chunk_by(|a, b| a >> 32 == b >> 32) {
                let ends = run.iter().map(arrival).map(Hop::spot);
                self.branches
                    .push(Branch { entered: arrival(&run[0]).food(), spots: table.list(ends) });
            }
            first..self.branches.len()
        });
        &self.branches[known.clone()]
    }
}

/// The cells where any of `hops` may find a pellet.
fn food_of<'a>(hops: impl IntoIterator<Item = &'a Hop>) -> CellSet {
    let mut food = CellSet::EMPTY;
    for hop in hops {
        for &cell in hop.food().cells() {
            food.insert(cell);
        }
    }
    food
}

/// A pac can stand, go one cell in either step, or go two cells without turning back.
fn trails(maze: &Maze, start: Cell) -> ArrayVec<Trail, 21> {
    let mut trails = ArrayVec::new();
    trails.push(Trail([start; 3]));
    for &next in maze.neighbours(start) {
        trails.extend([Trail([start, next, next]), Trail([start, start, next])]);
        let ends = maze.neighbours(next).iter().filter(|&&end| end != start);
        trails.extend(ends.map(|&end| Trail([start, next, end])));
    }
    trails
}
