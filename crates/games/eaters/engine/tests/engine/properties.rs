//! What holds in every game.

use std::collections::HashSet;

use eaters_engine::{Action, Board, Map, Motion, Newcomer, Points, Seed, World};
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::endless;

/// Small and crowded, so that eaters often collide.
fn worlds(glyphs: &'static str) -> impl Strategy<Value = World> {
    let cell = select(glyphs.chars().collect::<Vec<_>>());
    let rows = (1..6usize).prop_flat_map(move |width| vec(vec(cell.clone(), width), 1..6));
    (rows, 1..8, any::<u64>()).prop_map(|(rows, eaters, seed)| {
        let rows: Vec<String> = rows.into_iter().map(String::from_iter).collect();
        let mut world = World::new(&rows.join("\n").parse::<Map>().unwrap(), endless(), Seed(seed));
        while world.eaters().len() < eaters as usize && world.add_eater(Newcomer::default()).is_ok()
        {
        }
        world
    })
}

fn turns() -> impl Strategy<Value = Vec<Vec<Action>>> {
    let action = (0..10usize, 0..5, 0..5).prop_map(|(motion, dont_eat, open)| {
        let mut action = Action::WAIT;
        action.motion = Motion::ALL.get(motion).copied();
        action.dont_eat = dont_eat == 0;
        action.open = open == 0;
        action
    });
    vec(vec(action, 7), 1..25)
}

const EVERYTHING: &str = "##..nbdDmp12ri";

fn step_through(world: &mut World, turns: &[Vec<Action>]) {
    for actions in turns {
        world.step(actions);
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::with_cases(400)
    })]

    #[test]
    fn each_eater_has_a_floor_cell_to_itself(mut world in worlds(EVERYTHING), turns in turns()) {
        for actions in turns {
            world.step(&actions);
            let cells: HashSet<_> = world.eaters().iter().map(|eater| eater.position()).collect();
            prop_assert_eq!(cells.len(), world.eaters().len());
            prop_assert!(cells.iter().all(|&at| !world.board().is_wall(at)));
        }
    }

    #[test]
    fn exactly_those_who_meet_collide(mut world in worlds(EVERYTHING), turns in turns()) {
        for actions in turns {
            world.step(&actions);
            let turns: Vec<_> = world.eaters().iter().map(|eater| eater.last_turn()).collect();
            for (eater, turn) in world.eaters().iter().zip(&turns) {
                let there = turns.iter().filter(|other| other.reached == turn.reached).count();
                prop_assert_eq!(turn.collided, there > 1);
                prop_assert!(turn.collided || eater.position() == turn.reached);
            }
        }
    }

    #[test]
    fn the_food_count_is_that_of_the_board(mut world in worlds(EVERYTHING), turns in turns()) {
        for actions in turns {
            world.step(&actions);
            let food = world.board().to_string().matches(['n', 'b', 'd', 'D', 'm']).count();
            prop_assert_eq!(world.food_left(), food);
        }
    }

    #[test]
    fn points_are_lost_only_to_penalties_and_rounding(mut world in worlds("#.nbb"), turns in turns()) {
        let total = |w: &World| w.points_left() + w.eaters().iter().map(|e| e.score()).sum::<Points>();
        for actions in turns {
            let before = total(&world);
            world.step(&actions);
            let turns = || world.eaters().iter().map(|eater| eater.last_turn());
            let pays = turns().filter(|t| t.bumped || matches!(t.action.motion, Some(Motion::Jump(_))));
            let rounding = before - 5 * pays.count() as Points - total(&world);
            let collided = turns().filter(|turn| turn.collided).count() as Points;
            prop_assert!((0..collided.max(1)).contains(&rounding));
        }
    }

    #[test]
    fn a_clone_plays_the_same_and_no_step_allocates(mut world in worlds(EVERYTHING), turns in turns()) {
        let mut clone = world.clone();
        let heap = allocation_counter::measure(|| step_through(&mut world, &turns));
        step_through(&mut clone, &turns);
        prop_assert_eq!((heap.count_total, &world), (0, &clone));
    }

    #[test]
    fn a_board_survives_being_saved(mut world in worlds(EVERYTHING), turns in turns()) {
        step_through(&mut world, &turns);
        let saved = serde_json::to_string(world.board()).unwrap();
        prop_assert_eq!(&serde_json::from_str::<Board>(&saved).unwrap(), world.board());
    }
}
