//! Going over past turns again, with what has been learnt since.
//!
//! Worlds that had to be merged are often told apart later, when a pac or a pellet comes into
//! sight. The pacs' histories then keep few of their hops, so the same turns can be deduced again
//! with fewer worlds. Such a replay uses the work that an update has left, and may span several.

use pacs_engine::{CellSet, Maze};

use super::advance::Mover;
use super::budget::{Budget, HOPS_REVIEWED, fair_share};
use super::deadline::Deadline;
use super::deduction::Deduction;
use super::evidence::Evidence;
use super::history::{Floor, History, Review};
use super::moves::Moves;

/// The base follows the present at this many turns, even if its worlds must be merged for that.
const WINDOW: usize = 40;

/// If the base falls this many turns behind, the present takes its place, to bound what is kept.
const MOST_BEHIND: usize = 3 * WINDOW;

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
    floor: Floor,
    /// The history of each enemy pac, by id.
    histories: Vec<History>,
    /// The evidence of each turn since the base.
    evidence: Vec<Evidence>,
    /// Where replays begin: the last turn before worlds had to be merged, within the [`WINDOW`].
    base: Replay,
    replay: Option<Replay>,
    /// The most hops that the histories have had since the replay began.
    peak: usize,
}

impl Hindsight {
    pub(super) fn new(maze: &Maze, deduction: &Deduction) -> Self {
        let (floor, meals) = (Floor::new(maze), deduction.ledger.uncertain());
        let histories =
            deduction.enemies.iter().map(|pac| History::new(&floor, &pac.states, meals)).collect();
        let base = Replay { deduction: deduction.clone(), turns: 0 };
        Self { floor, histories, evidence: Vec::new(), base, replay: None, peak: 0 }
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
        let (turn, food) = (self.turns(), now.food(&evidence));
        let mut movers = now.movers(maze, &evidence)?;
        for history in &mut self.histories {
            history.avoid(evidence.intact() | now.ledger.intact);
        }
        for mover in &movers {
            self.histories[mover.id.index()].push(mover.moves.hops().to_vec(), mover.reach);
        }
        let work = now.advance(&mut movers, &evidence, room, deadline)?;
        now.reconcile(maze, deadline)?;
        self.narrow(turn, &movers, &food, now);
        self.evidence.push(evidence);

        for history in &mut self.histories {
            history.avoid(now.ledger.intact);
            history.purge(deadline);
        }
        let share = fair_share(self.histories.iter().map(History::size).collect(), budget.hops);
        for history in &mut self.histories {
            history.shorten(&self.floor, share, self.base.turns, deadline);
        }
        let work = work + self.size() / HOPS_REVIEWED;
        let pacs = self.histories.iter_mut().zip(&now.enemies);
        let reviews: Option<Vec<_>> =
            pacs.map(|(history, pac)| history.review(&self.floor, &pac.states, deadline)).collect();
        if deadline.has_passed() {
            return now.tidy();
        }
        let reviews = reviews?;
        now.trace_back(maze, &reviews)?;
        now.settle(maze, room, deadline)?;
        now.tidy()?;
        self.replay(maze, now, &reviews, budget.less(work), deadline)
    }

    /// Goes on with the replay, or begins one. It takes the place of `now` if it catches up.
    fn replay(
        &mut self,
        maze: &Maze,
        now: &mut Deduction,
        reviews: &[Review],
        mut budget: Budget,
        deadline: &mut Deadline,
    ) -> Option<()> {
        let size = self.size();
        if size * 100 < self.peak * STALE_PERCENT {
            self.replay = None;
        }
        self.peak = if self.replay.is_some() { self.peak.max(size) } else { size };

        while now.merged && budget.work > 0 && !deadline.has_passed() {
            let mut replay = self.replay.take().or_else(|| self.begin(now))?;
            let gone = gone_by(replay.turns + 1, now, reviews);
            budget = budget.less(self.step(maze, &mut replay, gone, budget, deadline)?);
            now.ledger.locate(replay.deduction.ledger.emptied)?;
            if deadline.has_passed() {
                // The step may have been cut short, so the next replay will know more than this one.
                break;
            }
            if !replay.deduction.merged || replay.turns + WINDOW <= self.turns() {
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

    /// A replay from the base, without the worlds that the pellets seen since have refuted.
    fn begin(&self, now: &Deduction) -> Option<Replay> {
        let mut replay = self.base.clone();
        let intact = self.evidence.iter().fold(now.ledger.intact, |all, turn| all | turn.intact());
        for group in replay.deduction.groups() {
            group.retain(|world| world.avoid(intact))?;
        }
        Some(replay)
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
            let hops = self.histories[pac.id.index()].hops(turn);
            Mover::new(pac.id, Moves::among(hops, &pac.states, &food))
        }));
        let work = then.advance(&mut movers, &evidence, budget.room, deadline)?;
        then.ledger.locate(gone)?;
        then.reconcile(maze, deadline)?;
        self.narrow(turn, &movers, &food, then);
        then.tidy()?;
        replay.turns += 1;
        Some(work)
    }

    /// Keeps the hops of a turn that agree with the deduction that has just taken it in.
    fn narrow(&mut self, turn: usize, movers: &[Mover], food: &CellSet, deduction: &Deduction) {
        for Mover { id, able, .. } in movers {
            let states = &deduction.enemies[id.index()].states;
            self.histories[id.index()].narrow(turn, *able, food, states);
        }
    }

    fn rebase(&mut self, base: Replay) {
        self.evidence.drain(..base.turns - self.base.turns);
        self.base = base;
    }

    /// How many turns have been taken in.
    fn turns(&self) -> usize {
        self.base.turns + self.evidence.len()
    }

    /// The number of hops that reviews go over.
    fn size(&self) -> usize {
        self.histories.iter().map(History::size).sum()
    }
}

/// The cells that are known `now` to be emptied, and where nobody can have eaten after `turns` turns.
fn gone_by(turns: usize, now: &Deduction, reviews: &[Review]) -> CellSet {
    let emptied = now.ledger.emptied.iter();
    emptied.filter(|&cell| !reviews.iter().any(|pac| pac.may_eat_after(turns, cell))).collect()
}
