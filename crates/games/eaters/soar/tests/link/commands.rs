use eaters_soar::Mistake;

use crate::puppet::Stage;

/// What comes of one output: the commands as the agent then sees them, its x and its score.
fn outcome(output: &str) -> (String, i32, i64) {
    let mut stage = Stage::drawn("#@nb#");
    stage.turn(&[output]);
    let eater = &stage.world.eaters()[0];
    (stage.puppets[0].output().join(", "), eater.position().x, eater.score())
}

#[test]
fn a_command_that_is_carried_out_is_complete() {
    for (output, seen, x, score) in [
        ("^move.direction east", "move east complete", 2, 5),
        ("^jump.direction east", "jump east complete", 3, 5),
        ("^move.direction west", "move west complete", 1, -5),
        ("^MOVE.direction E", "MOVE E complete", 2, 5),
        ("^move.direction none", "move none complete", 1, 0),
        ("^move.direction e ^dont-eat <d>", "dont-eat complete, move e complete", 2, 0),
        ("^open <o> ^stop-sim <x>", "open complete, stop-sim complete", 1, 0),
    ] {
        assert_eq!(outcome(output), (seen.to_owned(), x, score));
    }
}

#[test]
fn a_step_without_a_direction_is_an_error_and_costs_nothing() {
    for (output, seen) in [
        ("^move <m>", "move error"),
        ("^jump <j>", "jump error"),
        ("^jump.direction none", "jump none error"),
        ("^move.direction up", "move up error"),
        ("^move.direction 5", "move 5 error"),
        ("^move.direction eastward", "move eastward error"),
    ] {
        assert_eq!(outcome(output), (seen.to_owned(), 1, 0));
    }
}

#[test]
fn what_is_not_a_command_gets_no_status() {
    assert_eq!(outcome("^moves.direction east"), ("moves east".to_owned(), 1, 0));
    assert_eq!(outcome("^move east"), ("move".to_owned(), 1, 0));
}

#[test]
fn of_two_steps_one_is_taken_and_the_other_never() {
    let mut stage = Stage::drawn("#..@..#");
    stage.turn(&["^move.direction east ^jump.direction west"]);
    let x = stage.world.eaters()[0].position().x;
    let expected = match x {
        4 => ["jump west", "move east complete"],
        _ => ["jump west complete", "move east"],
    };
    assert_eq!(stage.puppets[0].output(), expected);
    assert!(matches!(stage.puppets[0].mistakes[..], [Mistake::SecondMove(_)]));

    // With no new rule, both commands stay on the link.
    assert_eq!(stage.decide(&[""; 0]), [eaters_engine::Action::WAIT]);
}
