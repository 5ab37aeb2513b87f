//! One turn: abilities, then up to two steps of blocking, moving, killing and eating.

use std::ops::{Index, IndexMut};

use crate::cell::{Cell, CellSet};
use crate::maze::Maze;
use crate::orders::{Order, Orders};
use crate::pac::{Kind, Pac, PacKey, PacSet, Seat, Timers};
use crate::route::Route;
use crate::state::{SUPER_VALUE, State};

/// What one pac tries to do in a turn: an [`Order`] with its route worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Walk these cells, each next to the one before. A slow pac walks only the first.
    Walk(Route),
    /// Use SPEED, if the cooldown allows.
    Speed,
    /// Use SWITCH, if the cooldown allows.
    Switch(Kind),
}

impl Action {
    /// Doing nothing.
    pub const STAND: Self = Self::Walk(Route::EMPTY);

    /// What `order` means for a pac on `cell`.
    pub(crate) fn from_order(order: Order, cell: Cell, maze: &Maze) -> Self {
        match order {
            Order::Move(target) => Self::Walk(maze.route(cell, target)),
            Order::Speed => Self::Speed,
            Order::Switch(kind) => Self::Switch(kind),
        }
    }

    /// The order that asks for this action, or `None` for standing still.
    pub fn to_order(self, maze: &Maze) -> Option<Order> {
        match self {
            Self::Walk(route) => route.cells().last().map(|&end| Order::Move(maze.point(end))),
            Self::Speed => Some(Order::Speed),
            Self::Switch(kind) => Some(Order::Switch(kind)),
        }
    }
}

/// Every pac's action for a turn, indexed by [`PacKey`]. By default all stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan([Action; PacKey::COUNT]);

impl Default for Plan {
    #[inline]
    fn default() -> Self {
        Self([Action::STAND; PacKey::COUNT])
    }
}

impl Index<PacKey> for Plan {
    type Output = Action;

    #[inline]
    fn index(&self, pac: PacKey) -> &Action {
        &self.0[pac.index()]
    }
}

impl IndexMut<PacKey> for Plan {
    #[inline]
    fn index_mut(&mut self, pac: PacKey) -> &mut Action {
        &mut self.0[pac.index()]
    }
}

/// What happened in one step of a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    cells: [Cell; PacKey::COUNT],
    /// The pacs that advanced a cell.
    pub moved: PacSet,
    /// The pacs that tried to advance and were held back.
    pub blocked: PacSet,
    /// The pacs that died.
    pub killed: PacSet,
    /// The pacs that ate a small pellet on the cell where they ended the step.
    pub ate_pellet: PacSet,
    /// The pacs that ate a super pellet there.
    pub ate_super: PacSet,
}

impl Step {
    /// Where `pac` was after the step.
    #[inline]
    pub fn cell(&self, pac: PacKey) -> Cell {
        self.cells[pac.index()]
    }
}

/// What happened in a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Events {
    routes: [Route; PacKey::COUNT],
    steps: [Step; 2],
    steps_played: u8,
    /// The pacs whose SPEED took effect.
    pub sped: PacSet,
    /// The pacs whose SWITCH took effect.
    pub switched: PacSet,
}

impl Events {
    /// The cells that `pac` set out to walk.
    pub fn route(&self, pac: PacKey) -> Route {
        self.routes[pac.index()]
    }

    /// The steps played: one or two, or none if the game was already over.
    #[inline]
    pub fn steps(&self) -> &[Step] {
        &self.steps[..usize::from(self.steps_played)]
    }
}

impl State {
    /// Works out the routes for both players' orders. Orders for dead or absent pacs are dropped.
    pub fn plan(&self, maze: &Maze, orders: [&Orders; 2]) -> Plan {
        let mut plan = Plan::default();
        for key in self.living.iter() {
            let Pac { cell, timers, .. } = self.pacs[key.index()];
            plan[key] = match orders[key.seat().index()].get(key.id()) {
                Some(Order::Move(to)) => {
                    Action::Walk(maze.route_at_pace(cell, to, timers.is_fast()))
                }
                Some(order) => Action::from_order(order, cell, maze),
                None => Action::STAND,
            };
        }
        plan
    }

    /// Plays one turn, and ticks the timers for the next. It allocates nothing.
    ///
    /// Routes are taken on trust. Once the game is over, nothing happens.
    pub fn step(&mut self, plan: &Plan) -> Events {
        let mut events = Events::default();
        if self.ending.is_some() {
            return events;
        }
        self.turns_played += 1;
        let (walkers, striders) = self.start_turn(plan, &mut events);

        let mut aims = self.pacs.map(|pac| pac.cell);
        for key in walkers.iter() {
            aims[key.index()] = events.routes[key.index()].cells()[0];
        }
        let first = self.advance(aims, walkers, Some(&events.routes));
        events.steps[0] = first;
        events.steps_played = 1;

        // Quirk (step 2 is all or nothing): any survivor's two-cell route grants it to every fast
        // pac. Quirk (step 2 is dropped): it is not played once the game has ended.
        if self.ending.is_none() && !(striders & self.living).is_empty() {
            let (mut aims, mut movers) = (first.cells, PacSet::EMPTY);
            for key in ((striders | first.blocked) & self.living).iter() {
                if self.pacs[key.index()].timers.is_fast() {
                    let reached = usize::from(first.moved.contains(key));
                    aims[key.index()] = events.routes[key.index()].cells()[reached];
                    movers.insert(key);
                }
            }
            events.steps[1] = self.advance(aims, movers, None);
            events.steps_played = 2;
        }

        for key in self.living.iter() {
            let pac = &mut self.pacs[key.index()];
            pac.timers = pac.timers.ticked();
            pac.advanced = events.steps.iter().map(|step| u8::from(step.moved.contains(key))).sum();
        }
        events
    }

    /// Uses abilities and fixes routes. Gives the pacs with a route, and those with a two-cell one.
    fn start_turn(&mut self, plan: &Plan, events: &mut Events) -> (PacSet, PacSet) {
        let (mut walkers, mut striders) = (PacSet::EMPTY, PacSet::EMPTY);
        for key in self.living.iter() {
            let pac = &mut self.pacs[key.index()];
            match plan[key] {
                Action::Walk(route) => {
                    let route = route.at_pace(pac.timers.is_fast());
                    events.routes[key.index()] = route;
                    if !route.cells().is_empty() {
                        walkers.insert(key);
                    }
                    if route.cells().len() == 2 {
                        striders.insert(key);
                    }
                }
                Action::Speed if pac.timers.is_ready() => {
                    pac.timers = Timers::AFTER_SPEED;
                    events.sped.insert(key);
                }
                Action::Switch(kind) if pac.timers.is_ready() && kind != pac.kind => {
                    pac.kind = kind;
                    pac.timers = Timers::AFTER_SWITCH;
                    events.switched.insert(key);
                }
                Action::Speed | Action::Switch(_) => {}
            }
        }
        (walkers, striders)
    }

    /// Plays one step. `echoing` holds the routes in step 1, the only one that has echoes.
    fn advance(
        &mut self,
        aims: [Cell; PacKey::COUNT],
        movers: PacSet,
        echoing: Option<&[Route; PacKey::COUNT]>,
    ) -> Step {
        let mut step = Step { cells: aims, moved: movers, ..Step::default() };
        let crowded = self.may_meet(&aims);
        if crowded {
            self.block(&mut step);
        }
        for key in step.moved.iter() {
            self.pacs[key.index()].cell = step.cell(key);
        }
        if crowded {
            step.killed = self.victims(step.blocked, echoing);
            self.living = self.living - step.killed;
        }
        self.eat(&mut step);
        self.ending = self.decision();
        step
    }

    /// A quick test that passes most steps by: pacs meet only on a shared aim or in a swap.
    fn may_meet(&self, aims: &[Cell; PacKey::COUNT]) -> bool {
        let mut aimed_at = CellSet::EMPTY;
        self.living.iter().any(|key| {
            aimed_at.contains(self.pacs[key.index()].cell) || !aimed_at.insert(aims[key.index()])
        })
    }

    fn beats(&self, p: PacKey, q: PacKey) -> bool {
        p.seat() != q.seat() && self.pacs[p.index()].kind.beats(self.pacs[q.index()].kind)
    }

    /// Turns blocked pacs' aims back to their own cells, in rounds, each judged all at once.
    fn block(&self, step: &mut Step) {
        let cell = |pac: PacKey| self.pacs[pac.index()].cell;
        loop {
            let stops = |q: PacKey, p: PacKey| {
                let swap = step.cell(p) == cell(q) && step.cell(q) == cell(p);
                let shared = step.cell(p) == step.cell(q) && p != q && !self.beats(q, p);
                (swap || shared) && !self.beats(p, q)
            };
            let blocked: PacSet =
                step.moved.iter().filter(|&p| self.living.iter().any(|q| stops(q, p))).collect();
            if blocked.is_empty() {
                return;
            }
            for pac in blocked.iter() {
                step.cells[pac.index()] = cell(pac);
            }
            step.moved = step.moved - blocked;
            step.blocked = step.blocked | blocked;
        }
    }

    fn victims(&self, blocked: PacSet, echoing: Option<&[Route; PacKey::COUNT]>) -> PacSet {
        let cell = |pac: PacKey| self.pacs[pac.index()].cell;
        // Quirk (kill without contact): the referee places a blocked pac as far along its new
        // route as it got along last turn's, and may find a head-on meeting in those cells.
        let echo = |pac: PacKey| {
            if !blocked.contains(pac) {
                return None;
            }
            let route = echoing?[pac.index()].cells();
            route.iter().take(usize::from(self.pacs[pac.index()].advanced)).next_back().copied()
        };
        let mut victims = PacSet::EMPTY;
        for p in self.living.of(Seat::First).iter() {
            let p_echo = echo(p);
            for q in self.living.of(Seat::Second).iter() {
                if cell(p) == cell(q) || (p_echo == Some(cell(q)) && echo(q) == Some(cell(p))) {
                    if self.beats(p, q) {
                        victims.insert(q);
                    } else if self.beats(q, p) {
                        victims.insert(p);
                    }
                }
            }
        }
        victims
    }

    fn eat(&mut self, step: &mut Step) {
        for key in self.living.iter() {
            let cell = step.cell(key);
            let value = if self.pellets.remove(cell) {
                step.ate_pellet.insert(key);
                1
            } else if self.supers.contains(cell) {
                self.supers.remove(cell);
                step.ate_super.insert(key);
                SUPER_VALUE
            } else {
                continue;
            };
            let score = &mut self.scores[key.seat().index()];
            *score = score.saturating_add(value);
            self.points_left -= value;
        }
    }
}
