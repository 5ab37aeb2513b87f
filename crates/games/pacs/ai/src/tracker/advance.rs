//! Playing a turn in every world.

use std::cmp::Reverse;

use pacs_engine::{CellSet, Maze, PacId, SeenPac, View};

use super::deadline::Deadline;
use super::deduction::Deduction;
use super::evidence::Evidence;
use super::moves::Moves;
use super::span::Span;

/// For how many turns the team's worlds keep their full budget once they are approximate.
const FULL_BUDGET_TURNS: u32 = 3;

/// The work allowed in a turn, in the units of [`Group::work`](super::group::Group::work).
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    /// The work for moving all the pacs, each in its own worlds.
    pub(super) alone: usize,
    /// The work for moving each pac in the team's worlds.
    pub(super) together: usize,
    /// The hops kept in all the pacs' histories.
    pub(super) hindsight: usize,
}

/// A pac that was alive when the turn began.
struct Mover {
    id: PacId,
    moves: Moves,
    /// The cells where it may have eaten.
    reach: CellSet,
    /// How many pellets it may have eaten.
    able: Span,
}

impl Deduction {
    pub(super) fn advance(
        &mut self,
        maze: &Maze,
        evidence: &Evidence,
        view: &View,
        budget: Budget,
        deadline: &mut Deadline,
    ) -> Option<()> {
        let mut movers = self.movers(maze, evidence, view)?;
        self.look_back(evidence)?;
        self.ledger.record(evidence)?;

        let needs = Vec::from_iter(
            movers
                .iter()
                .map(|mover| self.enemies[mover.id.index()].group.work(mover.id, &self.table)),
        );
        let strained = needs.iter().sum::<usize>() > budget.alone * 2;
        self.advance_each(&mut movers, evidence, fair_share(needs, budget.alone), deadline)?;

        // Team worlds that stay approximate add little to each pac's own, so they get less work.
        let lost =
            (self.approximate_turns > 0 && strained) || self.approximate_turns > FULL_BUDGET_TURNS;
        self.advance_team(
            &mut movers,
            evidence,
            budget.together / if lost { 8 } else { 1 },
            deadline,
        )?;

        for mover in &movers {
            self.enemies[mover.id.index()].history.push(mover.moves.hops(mover.able));
        }
        let share = fair_share(
            self.enemies.iter().map(|pac| pac.history.hops()).collect(),
            budget.hindsight,
        );
        for pac in &mut self.enemies {
            pac.history.shorten(share);
        }
        Some(())
    }

    fn movers(&mut self, maze: &Maze, evidence: &Evidence, view: &View) -> Option<Vec<Mover>> {
        let is_new = |line: &SeenPac| {
            self.enemies.get(line.id.index()).is_none_or(|pac| line.is_alive() && !pac.alive)
        };
        if view.theirs.iter().any(is_new) {
            return None;
        }
        let food = self.ledger.open - evidence.intact();
        let mut movers = Vec::new();
        for pac in self.enemies.iter_mut().filter(|pac| pac.alive) {
            let line = view.theirs.iter().find(|line| line.id == pac.id);
            pac.alive = line.is_none_or(SeenPac::is_alive);
            let moves = Moves::new(maze, &pac.states, line, evidence, food);
            movers.push(Mover { id: pac.id, moves, reach: CellSet::EMPTY, able: Span::default() });
        }
        let mut team = Vec::from_iter(movers.iter_mut().map(|mover| &mut mover.moves));
        Moves::constrain(maze, &mut team, &evidence.incidents)?;
        for mover in &mut movers {
            mover.reach = mover.moves.reach();
        }
        // The pac that can reach the fewest pellets goes first, since its gain limits the others'.
        movers.sort_by_cached_key(|mover| mover.reach.len());
        Some(movers)
    }

    /// Drops what the pellets that we saw or ate refute about earlier turns.
    fn look_back(&mut self, evidence: &Evidence) -> Option<()> {
        let (intact, Evidence { disputed, conceded, .. }) = (evidence.intact(), evidence);
        for pac in &mut self.enemies {
            pac.history.avoid(intact | self.ledger.intact);
        }
        for group in self.groups() {
            group.retain(|world| {
                world.avoid(intact) && (world.must & *disputed).len() <= *conceded
            })?;
        }
        Some(())
    }

    /// Moves each pac in its own worlds, where its teammates are known only by their bounds.
    fn advance_each(
        &mut self,
        movers: &mut [Mover],
        evidence: &Evidence,
        budget: usize,
        deadline: &mut Deadline,
    ) -> Option<()> {
        let Self { enemies, table, .. } = self;
        let mays = Vec::from_iter(enemies.iter().map(|pac| (pac.id, pac.group.may())));
        let doubts = Vec::from_iter(movers.iter().map(|mover| {
            let others = mays.iter().filter(|(id, _)| *id != mover.id);
            others.fold(evidence.disputed | rivals(movers, mover.id), |all, (_, may)| all | *may)
        }));
        for (mover, &doubtful) in movers.iter_mut().zip(&doubts) {
            let group = &mut enemies[mover.id.index()].group;
            group.fit(&[mover.id], deadline.allow(budget), table);
            mover.able = group.bound_gain(mover.id, &mut mover.moves, doubtful, table)?;
        }
        for (index, doubtful) in doubts.into_iter().enumerate() {
            let id = movers[index].id;
            let others = movers.iter().filter(|other| other.id != id).map(|other| other.able).sum();
            let owed = Span::new(evidence.gain, evidence.gain) - others;
            let (mover, group) = (&mut movers[index], &mut enemies[id.index()].group);
            if deadline.has_passed() {
                group.collapse(table);
            }
            for world in &mut group.worlds {
                world.owed = owed;
            }
            mover.able = group.advance((id, &[]), &mut mover.moves, doubtful, table, |_| true)?;
        }
        Some(())
    }

    /// Moves the pacs one after another in the team's worlds, where the gain must come out exactly.
    fn advance_team(
        &mut self,
        movers: &mut [Mover],
        evidence: &Evidence,
        budget: usize,
        deadline: &mut Deadline,
    ) -> Option<()> {
        let Self { team, table, ledger, .. } = self;
        let order = Vec::from_iter(movers.iter().map(|mover| mover.id));
        team.fit(&order, deadline.allow(budget), table);
        for world in &mut team.worlds {
            world.owed = Span::new(evidence.gain, evidence.gain);
        }
        for index in 1..movers.len() {
            let doubtful = evidence.disputed | rivals(movers, order[index]);
            if deadline.has_passed() {
                team.collapse(table);
            }
            team.bound_gain(order[index], &mut movers[index].moves, doubtful, table)?;
        }
        for (index, &id) in order.iter().enumerate() {
            let later_reach =
                movers[index + 1..].iter().fold(CellSet::EMPTY, |all, mover| all | mover.reach);
            let due = evidence.missing - later_reach;
            if index > 0 {
                team.fit(&[id], deadline.allow(budget), table);
            }
            let pacs = (id, &order[index + 1..]);
            team.advance(pacs, &mut movers[index].moves, evidence.disputed, table, |world| {
                world.require(due)
                    && ledger.unlocated.is_none_or(|most| (world.must & ledger.open).len() <= most)
            })?;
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
        })
    }
}

/// The largest fair share of a `total` budget, when what one does not need goes to the others.
fn fair_share(mut needs: Vec<usize>, mut total: usize) -> usize {
    needs.sort_unstable_by_key(|&need| Reverse(need));
    while needs.len() > 1
        && let Some(need) = needs.pop()
    {
        if need * (needs.len() + 1) > total {
            return total / (needs.len() + 1);
        }
        total -= need;
    }
    total
}

/// The cells where a pac other than `id` may have eaten in this turn.
fn rivals(movers: &[Mover], id: PacId) -> CellSet {
    movers
        .iter()
        .filter(|other| other.id != id)
        .fold(CellSet::EMPTY, |all, other| all | other.reach)
}
