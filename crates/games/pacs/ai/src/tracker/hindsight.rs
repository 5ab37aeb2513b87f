//! Going over past turns again, with what has been learnt since.
//!
//! Worlds that had to be merged are often told apart later, when a pac or a pellet comes into
//! sight. The pacs' histories then keep few of their hops, so the same turns can be deduced again
//! with fewer worlds. Such a replay uses the work that an update has left, and may span several.

use pacs_engine::{CellSet, Maze};

use super::advance::Mover;
use super::budget::{Budget, HOPS_REVIEWED};
use super::deadline::Deadline;
use super::deduction::Deduction;
use super::evidence::Evidence;
use super::history::History;
use super::moves::Moves;
use super::sweep::Sweep;

/// If the base falls this many turns behind, the present takes its place, to bound what is kept.
const MOST_BEHIND: usize = 120;

/// A replay begins again once the histories have shrunk to this percentage of their size.
const STALE_PERCENT: usize = 80;

/// A deduction as of a past turn.
#[derive(Clone, Debug)]
struct Replay {
    deduction: Deduction,
    /// How many turns it has taken in.
    turns: usize,
}

/// All that is kept of past turns. Methods that give an `Option` give `None` when they have ruled
/// out everything.
#[derive(Clone, Debug)]
pub(super) struct Hindsight {
    history: History,
    /// The evidence of each turn since the base.
    evidence: Vec<Evidence>,
    /// Where replays and sweeps begin: the last turn before worlds had to be merged.
    base: Replay,
    replay: Option<Replay>,
    /// The most hops that the histories have had since the replay began.
    peak: usize,
}

impl Hindsight {
    pub(super) fn new(deduction: &Deduction) -> Self {
        let base = Replay { deduction: deduction.clone(), turns: 0 };
        Self { history: History::new(deduction), evidence: Vec::new(), base, replay: None, peak: 0 }
    }

    /// Takes `now` through a new turn, and then adds to it what the past shows in that light.
    pub(super) fn deduce(
        &mut self,
        maze: &Maze,
        now: &mut Deduction,
        evidence: Evidence,
        budget: Budget,
        deadline: &mut Deadline,
    ) -> Option<()> {
        if self.evidence.len() >= MOST_BEHIND {
            self.rebase(Replay { deduction: now.clone(), turns: self.turns() });
            self.replay = None;
        }
        // Once worlds have been merged, the work is better spent on replays.
        let room = if now.merged { budget.room.halved() } else { budget.room };
        let mut movers = now.movers(maze, &evidence)?;
        self.history.avoid(evidence.intact() | now.ledger.intact);
        self.history.push(&movers, &evidence);
        let work = now.advance(&mut movers, &evidence, room, deadline)?;
        now.reconcile(maze, deadline)?;
        self.history.narrow(self.turns(), &movers, now);
        self.evidence.push(evidence);

        self.history.avoid(now.ledger.intact);
        self.history.purge(deadline);
        let base = (&self.base.deduction, self.base.turns);
        let old_hops = self.history.shorten(base, budget, deadline);
        // A review goes over its hops in both directions, and old hops are only crossed forwards.
        let work = work + (self.history.size() + old_hops / 2) / HOPS_REVIEWED;
        let Some(sweep) = self.history.review(now, deadline) else { return now.tidy() };
        now.trace_back(maze, &sweep)?;
        now.settle(maze, room, deadline)?;
        now.tidy()?;
        if !now.merged {
            self.rebase(Replay { deduction: now.clone(), turns: self.turns() });
            self.replay = None;
            return Some(());
        }
        self.refute(now.ledger.intact)?;
        self.replay(maze, now, &sweep, budget.less(work), deadline)
    }

    /// Drops the past worlds that entered a cell which held its pellet later on, as the cells of
    /// `intact` still do, and those from which no path leads on.
    fn refute(&mut self, intact: CellSet) -> Option<()> {
        let first = self.base.turns;
        for Replay { deduction, turns } in [&mut self.base].into_iter().chain(&mut self.replay) {
            let later = &self.evidence[*turns - first..];
            let intact = later.iter().fold(intact, |all, turn| all | turn.intact());
            for group in deduction.groups() {
                group.retain(|world| world.avoid(intact))?;
            }
            let Deduction { floor, enemies, team, table, .. } = deduction;
            for pac in enemies.iter_mut().filter(|pac| pac.alive && !later.is_empty()) {
                let states = self.history.departures(*turns, pac.id, floor.len());
                for group in [&mut pac.group, &mut *team] {
                    group.rename(pac.id, table.len(), |spots| table.within(spots, &states))?;
                }
            }
        }
        Some(())
    }

    /// Goes on with the replay, or begins one. It takes the place of `now` if it catches up.
    fn replay(
        &mut self,
        maze: &Maze,
        now: &mut Deduction,
        sweep: &Sweep,
        mut budget: Budget,
        deadline: &mut Deadline,
    ) -> Option<()> {
        let size = self.history.size();
        if size * 100 < self.peak * STALE_PERCENT {
            self.replay = None;
        }
        self.peak = if self.replay.is_some() { self.peak.max(size) } else { size };

        while budget.work > 0 && !deadline.has_passed() {
            let mut replay = self.replay.take().unwrap_or_else(|| self.base.clone());
            let gone = now.ledger.emptied - sweep.edible_after(replay.turns + 1);
            budget = budget.less(self.step(maze, &mut replay, gone, budget, deadline)?);
            now.ledger.locate(replay.deduction.ledger.emptied)?;
            if deadline.has_passed() {
                // The step may have been cut short, so the next replay will know more than this one.
                break;
            }
            if !replay.deduction.merged {
                self.rebase(replay.clone());
            }
            if replay.turns == self.turns() {
                replay.deduction.ledger.intact |= now.ledger.intact;
                *now = replay.deduction;
                break;
            }
            self.replay = Some(replay);
        }
        Some(())
    }

    /// Takes a replay through its next turn, by the end of which the pellets of `gone` had been
    /// eaten. Gives the work that it took.
    fn step(
        &mut self,
        maze: &Maze,
        replay: &mut Replay,
        gone: CellSet,
        budget: Budget,
        deadline: &mut Deadline,
    ) -> Option<usize> {
        let (turn, then) = (replay.turns, &mut replay.deduction);
        let evidence = self.evidence[turn - self.base.turns].within(then.ledger.open)?;
        let food = then.food(&evidence);
        let mut movers = Vec::from_iter(then.enemies.iter().filter(|pac| pac.alive).map(|pac| {
            let hops = self.history.hops(turn, pac.id);
            Mover::new(pac.id, Moves::among(hops, &pac.states, &food))
        }));
        let work = then.advance(&mut movers, &evidence, budget.room, deadline)?;
        then.ledger.locate(gone)?;
        then.reconcile(maze, deadline)?;
        self.history.narrow(turn, &movers, then);
        then.tidy()?;
        replay.turns += 1;
        Some(work)
    }

    fn rebase(&mut self, base: Replay) {
        self.evidence.drain(..base.turns - self.base.turns);
        self.base = base;
    }

    /// How many turns have been taken in.
    fn turns(&self) -> usize {
        self.base.turns + self.evidence.len()
    }
}
