use eaters_arena::{PlayError, eaters::Trial};
use eaters_engine::{Action, Direction};
use eaters_game::{Problem, Status};

use crate::EASTWARD;

#[test]
fn a_trial_shows_the_world_the_commands_and_the_input_link() {
    let mut trial = Trial::with_rules("#@nb.n#", EASTWARD).unwrap();
    assert_eq!(trial.input("eater.x").unwrap(), ["1"]);
    assert_eq!(trial.input("my-location.east.east.content").unwrap(), ["bonusfood"]);

    assert_eq!(trial.step().unwrap(), Action::go(Direction::East));
    assert_eq!(trial.world().to_string(), "#.@b.n#\n");
    assert_eq!(trial.output("move.direction").unwrap(), ["east"]);
    assert_eq!(trial.output("move.status").unwrap(), ["complete"]);
    assert_eq!(trial.input("eater.score").unwrap(), ["5"]);
    assert!(trial.input("eater.nothing").unwrap().is_empty());

    trial.play(100).unwrap();
    assert_eq!((trial.world().turn(), trial.eater().score()), (4, 20));
    assert_eq!(trial.take_printed(), "go go go go ");
    assert!(trial.step().unwrap_err().to_string().contains("food-gone"));
}

#[test]
fn a_trial_diagnoses_a_stall() {
    let mut trial = Trial::with_rules("#@.#n", EASTWARD).unwrap();
    trial.play(30).unwrap();
    let standing = trial.standing().unwrap();
    assert_eq!((standing.status, standing.idle_turns), (Status::Stalled, 29));
    assert_eq!(
        (standing.findings[0].problem, standing.findings[0].turn),
        (Problem::StateNoChange, Some(2))
    );
}

#[test]
fn trials_on_many_threads_take_turns() {
    let play = |length: usize| {
        let mut trial = Trial::with_rules(&format!("@{}", "n".repeat(length)), EASTWARD).unwrap();
        trial.play(100).unwrap();
        trial.eater().score()
    };
    let threads: Vec<_> = (1..=8).map(|length| std::thread::spawn(move || play(length))).collect();
    let scores: Vec<_> = threads.into_iter().map(|thread| thread.join().unwrap()).collect();
    assert_eq!(scores, [5, 10, 15, 20, 25, 30, 35, 40]);
}

#[test]
fn a_bad_board_or_file_is_an_error_and_the_next_trial_works() {
    assert!(Trial::with_rules("#@?", "").unwrap_err().to_string().contains("line 1, column 3"));
    assert!(matches!(Trial::new("#@#", "none.soar"), Err(PlayError::Load { .. })));
    assert!(Trial::with_rules("#@#", EASTWARD).is_ok());
}
