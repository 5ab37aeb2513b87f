use eaters_engine::{Action, Color, Newcomer, Position, Seed, World};

use crate::{after, check, endless, game, game_on, play, scores};

/// Plays one turn in a drawing of one row, where the eaters land on the given columns.
fn landing(drawing: &str, actions: &str, columns: &[i32]) -> World {
    let mut world = game(drawing);
    let actions: Vec<Action> = actions.split(',').map(|word| word.parse().unwrap()).collect();
    let mut asked = Vec::new();
    world.step_with_landings(&actions, |color| {
        assert!(!asked.contains(&color), "{color} collided twice");
        asked.push(color);
        Some(Position::new(columns[color as usize], 0))
    });
    world
}

fn columns(world: &World) -> Vec<i32> {
    world.eaters().iter().map(|eater| eater.position().x).collect()
}

#[test]
fn swapping_crossing_and_following_are_not_collisions() {
    check("@@", "e,w", "@@", &[0, 0]);
    check("@.@", "E,W", "@.@", &[-5, -5]);
    check("@@n", "e,e", ".@@", &[0, 5]);
}

#[test]
fn scores_are_averaged_down_whatever_their_sign() {
    for (first, second, share) in
        [(10, 5, 7), (-9, 10, 0), (-5, 0, -3), (i64::MAX, i64::MAX, i64::MAX)]
    {
        let mut world = World::new(&"....".parse().unwrap(), endless(), Seed(1));
        for (x, score) in [(0, first), (1, second)] {
            world.add_eater(Newcomer::default().at(Position::new(x, 0)).with_score(score)).unwrap();
        }
        play(&mut world, "e,.");
        assert_eq!(scores(&world), [share, share]);
    }
}

#[test]
fn this_turns_food_and_penalties_are_shared() {
    assert_eq!(after("@b@", "e,w").1, [5, 5]);
    assert_eq!(after("@b@", "ed,w").1, [5, 5]);
    assert_eq!(after("@@b@", "E,e,w").1, [1, 1, 1]);
}

#[test]
fn an_eater_eats_where_it_lands_unless_it_said_not_to() {
    assert_eq!(scores(&landing("@.@bb", "e,wd", &[3, 4])), [10, 0]);
    assert_eq!(scores(&landing("@.@pp", "e,w", &[3, 4])), [0, 0]);
}

#[test]
fn groups_are_settled_apart() {
    let world = landing("@b@@n@", "e,w,e,w", &[5, 3, 1, 0]);
    assert_eq!((scores(&world), columns(&world)), (vec![5, 5, 2, 2], vec![5, 3, 1, 0]));
}

#[test]
fn one_of_a_group_may_be_told_to_land_on_the_collision_cell() {
    assert_eq!(columns(&landing("@.@", "e,w", &[1, 0])), [1, 0]);
    assert_eq!(columns(&landing("@.@", "e,w", &[0, 1])), [0, 1]);
    assert_ne!(columns(&landing("@.@", "e,w", &[1, 1])), [1, 1]);
    let world = landing("@@b@", "E,e,w", &[0, 2, 3]);
    assert_eq!((scores(&world), columns(&world)), (vec![1, 1, 1], vec![0, 2, 3]));
}

#[test]
fn a_given_landing_that_is_not_free_is_drawn_instead() {
    // A wall, off the board, an eater who stands by, and a group that has yet to be scattered.
    for column in [3, 99, 4, 6] {
        let world = landing("@b@#@@n@", "e,w,.,e,w", &[column, column, 0, 5, 7]);
        assert!(!columns(&world)[..2].contains(&column));
        assert_eq!(scores(&world), [5, 5, 0, 2, 2]);
    }
}

#[test]
fn nobody_lands_on_the_collision_cell_while_another_is_free() {
    for seed in 0..50 {
        let mut roomy = game_on(&"@.@".parse().unwrap(), endless(), seed);
        play(&mut roomy, "e,w");
        assert_eq!(roomy.to_string(), "@.@\n");
    }
    check("@@", "e,.", "@@", &[0, 0]);
}

#[test]
fn an_eater_teleported_back_to_where_it_was_is_known_to_have_collided() {
    let world = landing("@.@", "e,w", &[0, 2]);
    let red = world.eater(Color::Red).unwrap();
    let turn = red.last_turn();
    assert!(turn.collided && turn.from == red.position() && turn.reached == Position::new(1, 0));
}
