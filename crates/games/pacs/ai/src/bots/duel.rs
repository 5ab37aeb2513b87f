//! One pac against one enemy: a turn by the real rules, and whether a chase can be won.

use arrayvec::ArrayVec;
use pacs_engine::{Action, Cell, CellSet, Maze, Pac, PacId, PacKey, Plan, Route, Seat, State};

use super::chart::{Chart, turns};

/// Every distinct thing that `pac` can do in a turn, standing first.
pub(super) fn actions(maze: &Maze, pac: &Pac) -> ArrayVec<Action, 20> {
    let mut actions = ArrayVec::from_iter([Action::STAND]);
    for &next in maze.neighbours(pac.cell) {
        actions.push(Action::Walk(Route::one(next)));
        if !pac.timers.is_fast() {
            continue;
        }
        for &end in maze.neighbours(next) {
            // An order names only the end, so the route has to be the one that the referee finds.
            let route = Route::two(next, end);
            if end != pac.cell && maze.route(pac.cell, maze.point(end)) == route {
                actions.push(Action::Walk(route));
            }
        }
    }
    if pac.timers.is_ready() {
        actions.extend([
            Action::Speed,
            Action::Switch(pac.kind.predator()),
            Action::Switch(pac.kind.prey()),
        ]);
    }
    actions
}

/// The cells that an action sets out to enter.
pub(super) fn cells(action: &Action) -> &[Cell] {
    match action {
        Action::Walk(route) => route.cells(),
        Action::Speed | Action::Switch(_) => &[],
    }
}

/// How a turn left two pacs.
#[derive(Clone, Copy, Debug)]
pub(super) enum Bout {
    Won,
    Lost,
    Open { ours: Pac, theirs: Pac, blocked: bool },
}

/// An otherwise empty board on which to try out turns.
#[derive(Clone, Debug)]
pub(super) struct Ring(State);

impl Ring {
    pub(super) fn new(maze: &Maze) -> Self {
        // With no pellets the game would be over before step 2.
        Self(State::new(maze.cells().collect(), CellSet::EMPTY))
    }

    pub(super) fn bout(&self, ours: (&Pac, Action), theirs: (&Pac, Action)) -> Bout {
        let [us, them] = Seat::BOTH.map(|seat| PacKey::new(seat, PacId::ALL[0]));
        let (mut state, mut plan) = (self.0, Plan::default());
        for (key, (pac, action)) in [(us, ours), (them, theirs)] {
            state.place(key, *pac);
            plan[key] = action;
        }
        let blocked = state.step(&plan).steps().iter().any(|step| step.blocked.contains(us));
        let survivor = |key| if state.living().contains(key) { state.pac(key) } else { None };
        match [us, them].map(survivor) {
            [Some(&ours), Some(&theirs)] => Bout::Open { ours, theirs, blocked },
            [Some(_), None] => Bout::Won,
            [None, _] => Bout::Lost,
        }
    }
}

/// Whether two teammates would get in each other's way.
pub(super) fn collide(a: (&Pac, Action), b: (&Pac, Action)) -> bool {
    let trail = |(pac, action): (&Pac, Action)| {
        let after = |steps: usize| {
            cells(&action).iter().take(steps).next_back().copied().unwrap_or(pac.cell)
        };
        [pac.cell, after(1), after(2)]
    };
    let (a, b) = (trail(a), trail(b));
    (1..3).any(|step| a[step] == b[step] || (a[step] == b[step - 1] && b[step] == a[step - 1]))
}

/// The turns in which `hunter` is sure to kill `prey`, if it can before the prey's cooldown ends.
///
/// That happens in dead ends, and in the open when only the hunter is fast. A hunter of the wrong
/// type spends its first turn on a SWITCH, if it is ready.
pub(super) fn hunt(maze: &Maze, chart: &Chart, hunter: &Pac, prey: &Pac) -> Option<u16> {
    let delay = if hunter.kind.beats(prey.kind) {
        0
    } else if hunter.timers.is_ready() {
        1
    } else {
        return None;
    };
    let arrival = |cell| delay + turns(hunter.timers, chart.distance(hunter.cell, cell));
    let deadline = u16::from(prey.timers.cooldown);

    // The prey can run through any cell that it reaches before the hunter does.
    let (mut met, mut latest) = (CellSet::EMPTY, 0);
    let mut refuges = ArrayVec::<_, { CellSet::CAPACITY }>::new();
    met.insert(prey.cell);
    refuges.push(prey.cell);
    while let Some(cell) = refuges.pop() {
        latest = arrival(cell).max(latest);
        if latest > deadline {
            return None;
        }
        for &next in maze.neighbours(cell) {
            let is_first = turns(prey.timers, chart.distance(prey.cell, next)) < arrival(next);
            if is_first && next != hunter.cell && met.insert(next) {
                refuges.push(next);
            }
        }
    }
    Some(latest)
}
