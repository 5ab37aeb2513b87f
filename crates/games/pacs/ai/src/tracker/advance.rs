//! Playing a turn in every world.

use pacs_engine::{CellSet, Maze, PacId, SeenPac};

use super::budget::{HOPS_LISTED, Room, SIZE_MOVED, TURN_WORK, fair_share};
use super::deadline::Deadline;
use super::deduction::Deduction;
use super::evidence::Evidence;
use super::moves::Moves;
use super::span::Span;

/// For how many turns the team's worlds keep their full budget once they are approximate.
const FULL_BUDGET_TURNS: u32 = 3;

/// A pac that was alive when the turn began.
pub(super) struct Mover {
    pub(super) id: PacId,
    pub(super) moves: Moves,
    /// The cells where it may have eaten.
    pub(super) reach: CellSet,
    /// How many pellets it may have eaten.
    pub(super) able: Span,
}

impl Mover {
    pub(super) fn new(id: PacId, moves: Moves) -> Self {
        Self { id, reach: moves.reach(), moves, able: Span::new(0, 2) }
    }
}

impl Deduction {
    /// Plays the turn in every world, and gives the work that it took.
    pub(super) fn advance(
        &mut self,
        movers: &mut [Mover],
        evidence: &Evidence,
        room: Room,
        deadline: &mut Deadline,
    ) -> Option<usize> {
        for pac in &mut self.enemies {
            pac.alive &= evidence.line(pac.id).is_none_or(SeenPac::is_alive);
        }
        self.look_back(evidence)?;
        self.ledger.record(evidence)?;
        // The pac that can reach the fewest pellets goes first, since its gain limits the others'.
        movers.sort_by_key(|mover| mover.reach.len());

        let needs = Vec::from_iter(
            movers
                .iter()
                .map(|mover| self.enemies[mover.id.index()].group.size(mover.id, &self.table)),
        );
        let strained = needs.iter().sum::<usize>() > room.alone * 2;
        let alone = self.advance_each(movers, evidence, fair_share(needs, room.alone), deadline)?;

        // Team worlds that stay approximate add little to each pac's own, so they get less work.
        let lost =
            (self.approximate_turns > 0 && strained) || self.approximate_turns > FULL_BUDGET_TURNS;
        let share = room.together / movers.len().max(1) / if lost { 8 } else { 1 };
        let together = self.advance_team(movers, evidence, share, deadline)?;
        self.merged |= self.team.approximate;

        let hops: usize = movers.iter().map(|mover| mover.moves.hops().len()).sum();
        Some(TURN_WORK + hops / HOPS_LISTED + alone + together)
    }

    /// The cells where an enemy may find a pellet in the coming turn.
    pub(super) fn food(&self, evidence: &Evidence) -> CellSet {
        self.ledger.open - evidence.intact()
    }

    /// The living pacs, with all their moves that fit the evidence.
    pub(super) fn movers(&self, maze: &Maze, evidence: &Evidence) -> Option<Vec<Mover>> {
        let is_new = |line: &SeenPac| {
            self.enemies.get(line.id.index()).is_none_or(|pac| line.is_alive() && !pac.alive)
        };
        if evidence.theirs.iter().any(is_new) {
            return None;
        }
        let (living, food) = (self.enemies.iter().filter(|pac| pac.alive), self.food(evidence));
        let mut team = Vec::from_iter(
            living
                .clone()
                .map(|pac| Moves::new(maze, &pac.states, evidence.line(pac.id), evidence, food)),
        );
        Moves::constrain(maze, &mut team, &evidence.incidents)?;
        Some(living.zip(team).map(|(pac, moves)| Mover::new(pac.id, moves)).collect())
    }

    /// Drops what the pellets that we saw or ate refute about earlier turns.
    fn look_back(&mut self, evidence: &Evidence) -> Option<()> {
        let (intact, Evidence { disputed, conceded, .. }) = (evidence.intact(), evidence);
        for group in self.groups() {
            group.retain(|world| {
                world.avoid(intact) && (world.must & *disputed).len() <= *conceded
            })?;
        }
        Some(())
    }

    /// Moves each pac in its own worlds, where its teammates are known only by their bounds.
    /// Gives the work that it took.
    fn advance_each(
        &mut self,
        movers: &mut [Mover],
        evidence: &Evidence,
        budget: usize,
        deadline: &mut Deadline,
    ) -> Option<usize> {
        let mut work = 0;
        let Self { enemies, table, .. } = self;
        let mays = Vec::from_iter(enemies.iter().map(|pac| (pac.id, pac.group.may())));
        let doubts = Vec::from_iter(movers.iter().map(|mover| {
            let others = mays.iter().filter(|(id, _)| *id != mover.id);
            others.fold(evidence.disputed | rivals(movers, mover.id), |all, (_, may)| all | *may)
        }));
        for (mover, &doubtful) in movers.iter_mut().zip(&doubts) {
            if deadline.has_passed() {
                break;
            }
            let group = &mut enemies[mover.id.index()].group;
            group.fit(&[mover.id], budget, table);
            mover.able = group.bound_gain(mover.id, &mut mover.moves, doubtful, table)?;
        }
        for (index, doubtful) in doubts.into_iter().enumerate() {
            let id = movers[index].id;
            let others = movers.iter().filter(|other| other.id != id).map(|other| other.able).sum();
            let owed = Span::new(evidence.gain, evidence.gain) - others;
            let (mover, group) = (&mut movers[index], &mut enemies[id.index()].group);
            if deadline.has_passed() {
                group.drift(id, &mover.moves, table)?;
                continue;
            }
            work += group.size(id, table) / SIZE_MOVED;
            for world in &mut group.worlds {
                world.owed = owed;
            }
            (mover.able, mover.reach) =
                group.advance((id, &[]), &mut mover.moves, doubtful, table, |_| true)?;
            work += group.worlds.len();
        }
        Some(work)
    }

    /// Moves the pacs one after another in the team's worlds, where the gain must come out exactly.
    /// Gives the work that it took.
    fn advance_team(
        &mut self,
        movers: &mut [Mover],
        evidence: &Evidence,
        budget: usize,
        deadline: &mut Deadline,
    ) -> Option<usize> {
        let mut work = 0;
        let Self { team, table, ledger, .. } = self;
        let order = Vec::from_iter(movers.iter().map(|mover| mover.id));
        if !deadline.has_passed() {
            team.fit(&order, budget, table);
        }
        for world in &mut team.worlds {
            world.owed = Span::new(evidence.gain, evidence.gain);
        }
        for index in 1..movers.len() {
            let doubtful = evidence.disputed | rivals(movers, order[index]);
            if deadline.has_passed() {
                break;
            }
            team.bound_gain(order[index], &mut movers[index].moves, doubtful, table)?;
        }
        for (index, &id) in order.iter().enumerate() {
            if deadline.has_passed() {
                team.drift(id, &movers[index].moves, table)?;
                continue;
            }
            let later_reach =
                movers[index + 1..].iter().fold(CellSet::EMPTY, |all, mover| all | mover.reach);
            let due = evidence.missing - later_reach;
            if index > 0 {
                team.fit(&[id], budget, table);
            }
            work += team.size(id, table) / SIZE_MOVED;
            let pacs = (id, &order[index + 1..]);
            let (meal, eaten) =
                team.advance(pacs, &mut movers[index].moves, evidence.disputed, table, |world| {
                    world.require(due)
                        && ledger
                            .unlocated
                            .is_none_or(|most| (world.must & ledger.open).len() <= most)
                })?;
            movers[index].able = movers[index].able.meet(meal)?;
            // If two pacs enter a cell in one turn, these worlds give its pellet to the one that
            // they move first, which need not be the one that ate it.
            movers[index].reach &= eaten | rivals(movers, id);
            work += team.worlds.len();
        }
        let living = Vec::from_iter(self.enemies.iter().filter(|pac| pac.alive).map(|pac| pac.id));
        team.retain(|world| {
            let mut taken = CellSet::EMPTY;
            let apart = living.iter().all(|id| match table.get(world.spots[id.index()]) {
                [only] => taken.insert(only.cell),
                _ => true,
            });
            apart
                && (evidence.conceded == 0 || world.most_of(evidence.disputed) >= evidence.conceded)
        })?;
        Some(work)
    }
}

/// The cells where a pac other than `id` may have eaten in this turn.
fn rivals(movers: &[Mover], id: PacId) -> CellSet {
    movers
        .iter()
        .filter(|other| other.id != id)
        .fold(CellSet::EMPTY, |all, other| all | other.reach)
}
