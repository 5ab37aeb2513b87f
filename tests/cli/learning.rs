//! Carrying an agent through a series of games.

use crate::support::{Desk, Ran, fixture};

fn mean(ran: &Ran) -> f64 {
    let games = ran.json_lines();
    let total: f64 = games.iter().map(|game| game["eaters"][0]["score"].as_f64().unwrap()).sum();
    total / games.len() as f64
}

#[test]
fn what_is_learnt_is_kept_saved_and_charted() {
    let desk = Desk::new();
    let line = "run learner --seed 1 --games 10 --turns 200 --keep-agent --save-rules trained.soar";
    desk.eaters(line, &["--csv", "games.csv", "--curve", "curve.svg"]).exits(0);
    assert_eq!(desk.read("games.csv").lines().count(), 11);
    assert!(desk.read("curve.svg").contains("red (learner)"));

    // With learning off, only the saved values can make the difference.
    let untrained =
        std::fs::read_to_string(crate::support::repository("examples/agents/learner.soar"));
    let off = "\nrl --set learning off\n";
    desk.write("before.soar", untrained.unwrap() + off);
    desk.write("after.soar", format!("source trained.soar{off}"));
    let unseen =
        |agent| mean(&desk.eaters("run --seed 900 --games 5 --turns 200 --json", &[agent]));
    assert!(unseen("before.soar") < 600.0);
    assert!(unseen("after.soar") > 800.0);
}

#[test]
fn a_kept_agent_that_learns_nothing_plays_as_a_fresh_one_does() {
    let play = |flags: &str| {
        let line = format!("run --seed 1 --games 100 --turns 4 --json {flags}");
        Desk::new().eaters(&line, &[&fixture("walker")]).exits(0).stdout
    };
    assert_eq!(play("--keep-agent"), play(""));
}

#[test]
fn a_kept_agent_that_stalled_starts_the_next_game_afresh() {
    let desk = Desk::new();
    desk.write("map.txt", "#@nn.n#");
    let line = "run --map map.txt --seed 1 --games 3 --keep-agent --json";
    for game in desk.eaters(line, &[&fixture("picky")]).exits(0).json_lines() {
        assert_eq!((&game["turns"], &game["eaters"][0]["score"]), (&101.into(), &10.into()));
    }
}

#[test]
fn a_hang_ends_the_series() {
    let line = "run --seed 1 --games 5 --keep-agent --timeout 1 --json";
    let ran =
        Desk::new().eaters(line, &[&fixture("hang")]).exits(1).says("what was learnt is lost");
    assert_eq!(ran.json()["eaters"][0]["status"], "timed-out");
}

#[test]
fn saving_never_overwrites_the_agent() {
    let desk = Desk::new();
    desk.write("a.soar", "# mine");
    desk.eaters("run a.soar --keep-agent --save-rules ./a.soar", &[]).exits(2).says("own file");
    assert_eq!(desk.read("a.soar"), "# mine");
}

#[test]
fn names_stay_text_in_csv() {
    let desk = Desk::new();
    desk.eaters("run random --seed 7 --turns 0 --csv out.csv --name", &["=1+1,\"x\""]).exits(0);
    let expected = "game,seed,turns,end,name,player,score,status,wall_bumps,idle_turns\n\
                    1,7,0,turn-limit,\"'=1+1,\"\"x\"\"\",random,0,playing,0,0\n";
    assert_eq!(desk.read("out.csv"), expected);
}
