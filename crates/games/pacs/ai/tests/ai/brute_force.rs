//! The tracker against the list of every position that the real rules allow, on tiny boards.

use std::collections::HashSet;

use pacs_ai::{Belief, Effort, Tracker};
use pacs_engine::{Action, CellSet, Maze, Orders, Pac, PacKey, Plan, Seat, State, View};

use crate::chaos::{chaotic_orders, random, small_game};

/// A game is followed until this many positions are possible.
const MAX_POSITIONS: usize = 1500;

fn actions(maze: &Maze, pac: &Pac) -> HashSet<Action> {
    let walks = maze
        .cells()
        .map(|to| Action::Walk(maze.route(pac.cell, maze.point(to)).at_pace(pac.timers.is_fast())));
    let abilities =
        [Action::Speed, Action::Switch(pac.kind.prey()), Action::Switch(pac.kind.predator())];
    if pac.timers.is_ready() { walks.chain(abilities).collect() } else { walks.collect() }
}

/// Every position that follows from one of `positions` by any enemy orders, and looks like `view`.
fn successors(
    maze: &Maze,
    positions: &HashSet<State>,
    orders: &Orders,
    view: &View,
) -> HashSet<State> {
    let (mut known, mut next) = (std::collections::HashMap::new(), HashSet::new());
    for position in positions {
        let mut plans = vec![position.plan(maze, [orders, &Orders::NONE])];
        for key in position.living().of(Seat::Second).iter() {
            let pac = position.pac(key).unwrap();
            let actions = known.entry(*pac).or_insert_with(|| actions(maze, pac));
            let with = |mut plan: Plan, action| {
                plan[key] = action;
                plan
            };
            plans = plans
                .iter()
                .flat_map(|&plan| actions.iter().map(move |&action| with(plan, action)))
                .collect();
        }
        for plan in plans {
            let mut after = *position;
            after.step(&plan);
            let fits = after.score(Seat::Second) == view.their_score && after.outcome().is_none();
            next.extend((fits && after.view(maze, Seat::First) == *view).then_some(after));
        }
    }
    next
}

/// What brute force and the tracker each know: empty cells, and enemy states ruled in.
#[derive(Debug, Default)]
struct Tally {
    turns: usize,
    exact_turns: usize,
    empty: [usize; 2],
    states: [usize; 2],
}

impl Tally {
    fn compare(&mut self, maze: &Maze, positions: &HashSet<State>, belief: &Belief, seed: u64) {
        let (mut empty, mut states) = (CellSet::from_iter(maze.cells()), HashSet::new());
        for position in positions {
            let pellets = *position.pellets() | *position.supers();
            empty -= pellets;
            assert!(belief.pellets().is_subset(&pellets), "seed {seed}");
            assert_eq!(belief.enemies().len(), position.living().of(Seat::Second).len());
            for enemy in belief.enemies() {
                let pac = position.pac(PacKey::new(Seat::Second, enemy.id())).unwrap();
                assert!(enemy.may_be(pac), "seed {seed}");
                states.insert((enemy.id(), pac.cell, pac.kind, pac.timers));
            }
        }
        assert!(belief.empty().is_subset(&empty), "seed {seed}");
        let allowed: usize = belief.enemies().iter().map(|enemy| enemy.states().count()).sum();
        self.turns += 1;
        self.exact_turns += usize::from(allowed == states.len() && *belief.empty() == empty);
        self.empty = [self.empty[0] + empty.len(), self.empty[1] + belief.empty().len()];
        self.states = [self.states[0] + states.len(), self.states[1] + allowed];
    }
}

#[test]
fn the_tracker_allows_all_that_brute_force_does_and_little_more() {
    let mut tally = Tally::default();
    for seed in 0..600 {
        let mut random = random(seed);
        let mut game = small_game(&mut random, (3 + seed as usize % 2, 4), 1 + seed as usize % 3);
        let mut tracker = Tracker::new(game.maze(), &game.view(Seat::First), Effort::Full);
        let mut positions = HashSet::from([*game.state()]);
        while positions.len() < MAX_POSITIONS && game.state().turns_played() < 25 {
            let orders = Seat::BOTH.map(|seat| chaotic_orders(&game, seat, &mut random));
            game.play(&orders.map(Into::into));
            if game.state().outcome().is_some() {
                break;
            }
            let view = game.view(Seat::First);
            positions = successors(game.maze(), &positions, &orders[0], &view);
            assert!(positions.contains(game.state()));
            tally.compare(game.maze(), &positions, tracker.update(&orders[0], &view), seed);
        }
        assert_eq!(tracker.restarts(), 0, "seed {seed}");
    }
    println!("{tally:?}");
    assert!(tally.turns > 3000 && tally.exact_turns * 100 > tally.turns * 90, "{tally:?}");
}
