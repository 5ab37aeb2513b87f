use eaters_engine::Direction;

use crate::{check, endless, game, game_on, play, scores};

#[test]
fn a_move_eats_and_leaves_the_cell_empty() {
    check("@nb", "e", ".@b", &[5]);
    check("@nb", "e e w", ".@.", &[15]);
}

#[test]
fn north_is_up() {
    check("nn/@n", "n", "@n/.n", &[5]);
    check("nn/@n", "n e s w", "../@.", &[15]);
}

#[test]
fn a_jump_costs_five_and_ignores_what_it_passes() {
    check("@bn", "E", ".b@", &[0]);
    check("@#b", "E", ".#@", &[5]);
    check("@@.", "E,.", ".@@", &[-5, 0]);
}

#[test]
fn a_blocked_move_or_jump_costs_only_the_bump() {
    check("@#", "e", "@#", &[-5]);
    check("@n#", "E", "@n#", &[-5]);
    check("@n", "w n S E", "@n", &[-20]);
}

#[test]
fn penalties_can_be_set() {
    let mut rules = endless();
    rules.wall_penalty = -2;
    rules.jump_penalty = -70;
    let mut world = game_on(&"@..".parse().unwrap(), rules, 1);
    play(&mut world, "E e");
    assert_eq!(scores(&world), [-72]);
}

#[test]
fn facing_follows_every_attempt() {
    let mut world = game("@.");
    for (turn, facing) in [("e", Direction::East), ("N", Direction::North), (".", Direction::North)]
    {
        play(&mut world, turn);
        assert_eq!(world.eaters()[0].facing(), facing);
    }
}

#[test]
fn an_eater_with_no_action_stands_still() {
    check("@n@n", "e", ".@@n", &[5, 0]);
}

#[test]
fn dont_eat_lasts_one_turn() {
    check("@b.", "ed e", ".b@", &[0]);
    check("@b", "ed . w", "@.", &[10]);
    check("@b", "ed e w", "@.", &[5]);
}

#[test]
fn negative_food_costs_a_point() {
    check("@m", "e w", "@.", &[-1]);
}

#[test]
fn permafood_pays_for_each_motion_that_ends_on_it() {
    check("@p", "e . . w", "@p", &[1]);
    check("@p", "ed e w", "@p", &[1 + 1 - 5]);
}

#[test]
fn decaying_food_loses_a_point_a_turn() {
    check("@dD", "e e", "..@", &[5 + 9]);
    check("@dD", ". . . . e", ".@D", &[1]);
    check("@dD", ". . . . .", "@.D", &[0]);
    check("@.D", ". . . . . . . . e e", "..@", &[1]);
    check("@.D", ". . . . . . . . . .", "@..", &[0]);
}
