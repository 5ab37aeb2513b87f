//! Soar agents.

use serde_json::{Value, json};

use super::{CORRIDORS, desk_with};
use crate::support::{Desk, repository};

/// Sends pac 0 east, and ignores any others.
const WALKER: &str = "
sp {propose (state <s> ^io.input-link.pac <pac>) (<pac> ^id 0 ^order none) -(<s> ^count > 0)
 --> (<s> ^operator <o> + =) (<o> ^name walk)}
sp {walk (state <s> ^operator.name walk ^io.output-link <out>)
 --> (<out> ^move <move>) (<move> ^id 0 ^direction east)}
sp {tidy (state <s> ^operator ^io.output-link <out>) (<out> ^move <move>) (<move> ^status)
 --> (<out> ^move <move> -)}
";

/// A walker that first takes this many decisions to think, every turn.
fn thinker(decisions: u32) -> String {
    format!(
        "{WALKER}
        sp {{wind (state <s> ^operator.name walk) (<s> ^count 0) --> (<s> ^count 0 - {decisions})}}
        sp {{propose*start (state <s> ^superstate nil -^count)
         --> (<s> ^operator <o> + >) (<o> ^name start)}}
        sp {{start (state <s> ^operator.name start) --> (<s> ^count {decisions})}}
        sp {{propose*think (state <s> ^count {{<n> > 0}} ^io.input-link.pac.order none)
         --> (<s> ^operator <o> + =) (<o> ^name think ^n <n>)}}
        sp {{think (state <s> ^operator.n <n>) --> (<s> ^count <n> - (- <n> 1))}}"
    )
}

fn game(board: &str, first: &str, second: &str) -> Value {
    let desk = desk_with(board);
    desk.write("a.soar", first).write("b.soar", second);
    desk.eaters("pacs play a.soar b.soar --board board --seed 1 --json", &[]).exits(0).json()
}

#[track_caller]
fn assert_both_walked(game: &Value) {
    let result = ["turns", "scores", "status", "diagnoses"].map(|field| &game[field]);
    assert_eq!(json!(result), json!([6, [6, 6], ["playing", "playing"], [null, null]]));
}

#[test]
fn an_agent_is_unharmed_by_waiting_for_one_that_thinks_past_the_goal_depth_limit() {
    assert_both_walked(&game(CORRIDORS, WALKER, &thinker(300)));
    assert_both_walked(&game(CORRIDORS, &thinker(300), WALKER));
}

#[test]
fn waiting_leaves_an_agents_own_setting_as_it_was() {
    for setting in ["on", "off"] {
        let desk = desk_with(CORRIDORS);
        let tell = "sp {tell (state <s> ^io.input-link.turn 5) --> (write (cmd soar wait-snc))}";
        desk.write("a.soar", format!("soar wait-snc {setting}\n{WALKER}{tell}"));
        desk.write("b.soar", thinker(9));
        let ran = desk.eaters("pacs play a.soar b.soar --board board --seed 1", &[]).exits(0);
        assert!(ran.stderr.trim_end().ends_with(setting), "{}", ran.stderr);
    }
}

#[test]
fn a_pac_that_gets_no_order_stands_while_its_team_plays_on() {
    assert_both_walked(&game(&format!("{CORRIDORS}#1#b#####\n#########"), WALKER, WALKER));
}

#[test]
fn a_turn_ends_without_an_agent_that_is_still_thinking() {
    let game = game(CORRIDORS, WALKER, &thinker(700));
    // Each of its steps then takes two turns.
    assert_eq!((&game["turns"], &game["scores"]), (&json!(12), &json!([6, 6])));
}

#[test]
fn a_stalled_agent_is_diagnosed_and_its_opponent_plays_on() {
    let board = format!("{CORRIDORS}#*#######\n#########");
    for (rules, diagnosis) in [
        (WALKER.replace("^order none", "^order nil"), "propose something, if only ^wait"),
        (WALKER.replace(" ^order none", ""), "test the pac's `^order none`"),
        (WALKER.replace("east", "up"), "^move with ^direction up got ^status error"),
    ] {
        let game = game(&board, WALKER, &rules);
        assert_eq!((&game["scores"][0], &game["status"][1]), (&json!(6), &json!("stalled")));
        assert!(game["diagnoses"][1].as_str().unwrap().contains(diagnosis), "{game}");
    }
}

#[test]
fn an_agent_that_hangs_is_out_and_its_opponent_gets_the_rest() {
    let desk = desk_with(CORRIDORS);
    let hang = "sp {hang (state <s> ^io.input-link <in>) (<in> ^turn 3 ^maze <m>)
        (<m> ^cell <a> <b> <c> <d> <e> <f> <g> <h> <i>)
        (<a> ^x) (<b> ^x) (<c> ^x) (<d> ^x) (<e> ^x) (<f> ^x) (<g> ^x) (<h> ^x) (<i> ^x)
        --> (write)}";
    desk.write("a.soar", format!("{WALKER}{hang}"));
    let line = "pacs play a.soar greedy --board board --seed 1 --json --memory 128";
    let game = desk.eaters(line, &[]).exits(1).json();
    assert_eq!((&game["turns"], &game["scores"]), (&json!(3), &json!([2, 10])));
}

#[test]
fn a_trace_shows_each_decision_of_a_turn() {
    let desk = desk_with(CORRIDORS);
    let line = "pacs play a.soar greedy --board board --seed 1 --trace 1";
    let ran = desk.write("a.soar", thinker(2)).eaters(line, &[]).exits(0);
    assert_eq!(["(think)", "(walk)"].map(|name| ran.stderr.matches(name).count()), [12, 6]);
}

#[test]
fn check_knows_the_links_of_pacs() {
    let desk = Desk::new();
    let seer = repository("examples/agents/pacs/seer.soar");
    desk.eaters("check --game pacs forager seer", &[&seer]).exits(0);
    desk.write("a.soar", WALKER.replace("^order none", "^cell.east.content pelet"));
    desk.eaters("check --game pacs a.soar", &[]).exits(1).prints("a.soar:2").prints("pellet?");
    desk.eaters("check a.soar", &[]).exits(1).says("check it with --game pacs");
}

#[test]
fn the_example_agent_beats_random_in_95_percent_of_200_games() {
    let ran = Desk::new().eaters("pacs play forager random --seed 1000 --games 100 --json", &[]);
    let games = ran.exits(0).json_lines();
    assert_eq!(games.len(), 200);
    assert!(games.iter().filter(|game| game["winner"] == 0).count() >= 190);
    assert!(games.iter().all(|game| game["diagnoses"][0].is_null()));
}

#[test]
fn the_built_in_seer_is_the_one_in_the_examples() {
    let seer = repository("examples/agents/pacs/seer.soar");
    let [built_in, file] = ["seer", &seer].map(|agent| {
        let game = Desk::new().eaters("pacs play --seed 4 --json random", &[agent]).exits(0).json();
        json!([game["winner"], game["scores"], game["turns"], game["diagnoses"]])
    });
    assert_eq!(built_in, file);
    assert_eq!((&file[0], &file[3]), (&json!(1), &json!([null, null])));
}

#[test]
fn beliefs_follow_the_game_and_reach_only_agents_that_ask() {
    // The enemy is out of sight, but its score rises and it has only one way to go.
    let desk = desk_with("#########\n#0..#..a#\n###.#.###\n#.......#\n#########");
    let tell = "sp {tell (state <s> ^io.input-link <in>) (<in> ^turn 2 ^belief.enemy.cell <cell>)
        (<cell> ^x <x> ^belief.pellet <chance>) --> (write |x | <x> |, pellet | <chance>)}";
    let line = "pacs play a.soar greedy --board board --seed 1";
    desk.write("a.soar", format!("{WALKER}{tell}")).eaters(line, &[]).says("x 6, pellet 0");

    let list = "sp {list (state <s> ^io.input-link.<name>) --> (write <name> | |)}";
    let ran = desk.write("a.soar", format!("{WALKER}{list}")).eaters(line, &[]).says("maze");
    assert!(!ran.stderr.contains("belief"));
}
