//! What a bot has to go on in one turn, and how it keeps that up to date.

use std::cmp::Ordering;
use std::time::Instant;

use pacs_engine::{Action, Cell, Maze, Orders, Pac, PacId, SUPER_VALUE, View};

use super::chart::Chart;
use super::duel::{Ring, cells};
use crate::belief::{Belief, Enemy};
use crate::tracker::{Effort, Tracker};

/// The most states of one enemy that an action is checked against.
const MAX_STATES: usize = 8;

/// How many steps off an enemy can matter to a pac's next action.
pub(super) const FIGHTING_RANGE: u16 = 8;

/// What a bot remembers from turn to turn.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    effort: Effort,
    game: Option<(Tracker, Chart, Ring)>,
    /// Each pac's cell and action in the last turn.
    last: [Option<(Cell, Action)>; PacId::COUNT],
    orders: Orders,
}

impl Memory {
    pub(super) fn new(effort: Effort) -> Self {
        Self { effort, ..Self::default() }
    }

    /// Takes in a view, and gives the orders for what `decide` wants of [`Situation::pacs`].
    pub(super) fn turn(
        &mut self,
        maze: &Maze,
        view: &View,
        deadline: Option<Instant>,
        decide: impl FnOnce(&Situation<'_>) -> Vec<Action>,
    ) -> Orders {
        if let Some((tracker, ..)) = &mut self.game {
            match deadline {
                // The tracker may have two thirds of the time, and seldom needs it.
                Some(deadline) => {
                    let left = deadline.saturating_duration_since(Instant::now());
                    tracker.update_by(&self.orders, view, deadline - left / 3)
                }
                None => tracker.update(&self.orders, view),
            };
        }
        let (tracker, chart, ring) = self.game.get_or_insert_with(|| {
            (Tracker::new(maze, view, self.effort), Chart::new(maze), Ring::new(maze))
        });
        let pacs = view.mine.iter().filter_map(|seen| {
            let last = self.last[seen.id.index()];
            let stuck = last.filter(|&(cell, action)| cell == seen.cell && action != Action::STAND);
            let denied = stuck.and_then(|(_, action)| cells(&action).first().copied());
            Some(OurPac {
                id: seen.id,
                pac: Pac { timers: seen.timers, ..Pac::new(seen.cell, seen.kind?) },
                denied,
            })
        });
        let situation = Situation {
            maze,
            chart,
            ring,
            view,
            belief: tracker.belief(),
            pacs: pacs.collect(),
            deadline,
        };
        self.orders = Orders::NONE;
        for (ours, action) in situation.pacs.iter().zip(decide(&situation)) {
            self.last[ours.id.index()] = Some((ours.pac.cell, action));
            if let Some(order) = action.to_order(maze) {
                self.orders.set(ours.id, order);
            }
        }
        self.orders
    }
}

/// One of the bot's living pacs.
#[derive(Clone, Copy, Debug)]
pub(super) struct OurPac {
    pub(super) id: PacId,
    pub(super) pac: Pac,
    /// The cell that it failed to enter in the last turn.
    pub(super) denied: Option<Cell>,
}

/// A state that an enemy may be in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    pub(super) pac: Pac,
    pub(super) chance: f32,
}

pub(super) struct Situation<'a> {
    pub(super) maze: &'a Maze,
    pub(super) chart: &'a Chart,
    pub(super) ring: &'a Ring,
    pub(super) view: &'a View,
    pub(super) belief: &'a Belief,
    pub(super) pacs: Vec<OurPac>,
    deadline: Option<Instant>,
}

impl Situation<'_> {
    /// Whether it is time to answer with the best plan so far. Without a deadline, no clock is read.
    pub(super) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// The points expected on `cell`.
    pub(super) fn worth(&self, cell: Cell) -> f32 {
        if self.view.supers.contains(cell) {
            SUPER_VALUE.into()
        } else {
            self.belief.pellet_chance(cell)
        }
    }

    /// The likeliest states of each enemy that are within `range` steps of `cell`.
    pub(super) fn enemies_near(&self, cell: Cell, range: u16) -> Vec<Sighting> {
        let likeliest = |enemy: &Enemy| {
            let states = enemy.states().map(|(pac, chance)| Sighting { pac, chance });
            self.likeliest_near(states, cell, range)
        };
        self.belief.enemies().iter().flat_map(likeliest).collect()
    }

    /// The likeliest of one enemy's states that are within `range` steps of `cell`.
    pub(super) fn likeliest_near(
        &self,
        states: impl Iterator<Item = Sighting>,
        cell: Cell,
        range: u16,
    ) -> Vec<Sighting> {
        let is_near = |state: &Sighting| self.chart.distance(cell, state.pac.cell) <= range;
        let mut near = Vec::from_iter(states.filter(is_near));
        near.sort_by(likelier_first);
        near.truncate(MAX_STATES);
        near
    }
}

fn likelier_first(one: &Sighting, other: &Sighting) -> Ordering {
    other.chance.total_cmp(&one.chance)
}
