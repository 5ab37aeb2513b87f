//! Following the opponent through the fog, from one player's input alone.

mod advance;
mod budget;
mod contact;
mod deadline;
mod deduction;
mod evidence;
mod group;
mod hindsight;
mod history;
mod hop;
mod ledger;
mod merge;
mod moves;
mod odds;
mod reconcile;
mod span;
mod spots;
mod start;
mod sweep;
mod world;

use std::time::Instant;

use pacs_engine::{CellSet, Maze, Orders, SUPER_VALUE, View};

use self::budget::Budget;
use self::deadline::Deadline;
use self::deduction::Deduction;
use self::evidence::Evidence;
use self::hindsight::Hindsight;
use self::odds::Odds;
use self::start::Start;
use crate::belief::Belief;

/// How much a [`Tracker`] deduces. Every level is sound, and repeats exactly from run to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// It only remembers the cells seen empty, so a hidden enemy may be anywhere out of sight.
    SightOnly,
    /// It deduces all that fits well within the contest's time for a turn.
    #[default]
    Full,
    /// It does this percentage of the work of `Full`. Time and memory grow with it.
    Percent(u16),
}

impl Effort {
    fn budget(self) -> Option<Budget> {
        match self {
            Self::SightOnly => None,
            Self::Full => Some(Budget::percent(100)),
            Self::Percent(percent) => Some(Budget::percent(usize::from(percent))),
        }
    }
}

/// Works out where the enemy's pacs may be, and which pellets they have eaten.
///
/// It is sound: whatever legal moves the opponent makes, the truth stays possible in its
/// [`Belief`]. That rests on the game having the official opening, with mirrored pacs on a full
/// board, whenever the first view looks like one. From any other first view it assumes only that
/// the opponent has no more pacs than the player.
#[derive(Clone, Debug)]
pub struct Tracker {
    maze: Maze,
    budget: Option<Budget>,
    view: View,
    /// The number of pellets at the start, and of super pellets among them, if that is known.
    stock: Option<(usize, usize)>,
    deduction: Deduction,
    hindsight: Hindsight,
    odds: Odds,
    belief: Belief,
    restarts: u32,
}

impl Tracker {
    /// A tracker that has read the first turn's input.
    pub fn new(maze: &Maze, view: &View, effort: Effort) -> Self {
        let (budget, opening) = (effort.budget(), Start::mirrored(maze, view));
        let stock = opening.as_ref().map(|start| (start.ledger.open.len(), view.supers.len()));
        let start = match opening {
            Some(opening) if budget.is_some() => opening,
            _ => Start::anywhere(maze, view, maze.cells().collect()),
        };
        let deduction = Deduction::new(maze, start);
        let mut tracker = Self {
            maze: maze.clone(),
            budget,
            view: view.clone(),
            stock,
            hindsight: Hindsight::new(&deduction),
            deduction,
            odds: Odds::new(maze),
            belief: Belief::default(),
            restarts: 0,
        };
        tracker.weigh();
        tracker
    }

    /// Takes in a turn: the orders that the player gave, and the input that it read next.
    ///
    /// It reads no clock, so the same turns always give the same belief.
    pub fn update(&mut self, orders: &Orders, view: &View) -> &Belief {
        self.update_until(orders, view, &mut || false)
    }

    /// Takes in a turn as [`update`](Self::update) does, but stops deducing at `deadline`.
    ///
    /// A tracker that was cut short may know less from then on, but is never wrong. The little
    /// work that soundness needs is done even if the deadline has passed already.
    pub fn update_by(&mut self, orders: &Orders, view: &View, deadline: Instant) -> &Belief {
        self.update_until(orders, view, &mut || Instant::now() >= deadline)
    }

    /// Takes in a turn as [`update_by`](Self::update_by) does, with the caller's own clock.
    ///
    /// The tracker calls `is_late` between the steps of its work, until it first returns true.
    pub fn update_until(
        &mut self,
        orders: &Orders,
        view: &View,
        is_late: &mut dyn FnMut() -> bool,
    ) -> &Belief {
        let open = self.deduction.ledger.open;
        let evidence = Evidence::gather(&self.maze, open, (&self.view, orders, view));
        match self.budget {
            None => {
                let gone = evidence
                    .map_or(CellSet::EMPTY, |turn| turn.ours | turn.missing | turn.disputed);
                self.start_over(view, open - gone);
            }
            Some(budget) => {
                let deadline = &mut Deadline::new(is_late);
                let Self { maze, deduction, hindsight, .. } = self;
                let explained = evidence
                    .and_then(|turn| hindsight.deduce(maze, deduction, turn, budget, deadline));
                if explained.is_none() {
                    // One of the premises was false, so nothing deduced from them can be kept.
                    self.restarts += 1;
                    self.stock = None;
                    self.start_over(view, self.maze.cells().collect());
                }
            }
        }
        self.view.clone_from(view);
        self.weigh();
        &self.belief
    }

    /// What is known and what is likely, as of the latest input.
    pub fn belief(&self) -> &Belief {
        &self.belief
    }

    /// How many turns nothing could explain, so that the tracker began again from sight.
    ///
    /// In a game with the official opening, told with the orders really given, this stays 0.
    pub fn restarts(&self) -> u32 {
        self.restarts
    }

    fn start_over(&mut self, view: &View, open: CellSet) {
        self.deduction = Deduction::new(&self.maze, Start::anywhere(&self.maze, view, open));
        self.hindsight = Hindsight::new(&self.deduction);
        self.odds = Odds::new(&self.maze);
    }

    fn weigh(&mut self) {
        let View { my_score, their_score, supers, .. } = &self.view;
        let unlocated = self.stock.and_then(|(pellets, first_supers)| {
            let bonus = first_supers.checked_sub(supers.len())? * usize::from(SUPER_VALUE - 1);
            let eaten = (usize::from(*my_score) + usize::from(*their_score)).checked_sub(bonus)?;
            self.deduction.ledger.open.len().checked_sub(pellets.checked_sub(eaten)?)
        });
        self.belief = self.odds.weigh(&self.maze, &self.deduction, &self.view, unlocated);
    }
}
