//! Programs that speak the contest's protocol, or fail to.

use std::fs::{self, File};

use serde_json::{Value, json};

use super::{CORRIDORS, desk_with};
use crate::support::{Desk, Ran, repository};

/// Runs its first argument for each turn's answer, having copied the turn's input to standard error.
pub(super) const BOT: &str = r#"
copy() { n=$1; while [ $n -gt 0 ]; do IFS= read -r line || exit; printf '%s\n' "$line" >&2; n=$((n-1)); done; }
copy 1; copy ${line#* }
while copy 2; do copy $line; copy 1; copy $line; turn=$((turn+1)); eval "$1"; done
"#;

/// No test here waits this long, however busy the machine.
const PATIENT: &str = "--turn-ms 100000";

fn against_greedy(desk: &Desk, flags: &str, command: &str) -> Ran {
    let line = format!("pacs play greedy --board board --seed 1 --json {flags}");
    let ran = desk.write("bot", BOT).eaters(&line, &[&format!("cmd:{command}")]);
    #[cfg(target_os = "linux")]
    crate::support::eventually("every process ends", || desk.processes() == 0);
    ran
}

#[track_caller]
fn assert_out(flags: &str, command: &str, status: &str, reason: &str) -> Value {
    let ran = against_greedy(&desk_with(CORRIDORS), flags, command);
    let game = ran.exits(1).says(command).says(reason).json();
    assert_eq!((&game["status"], &game["winner"]), (&json!(["playing", status]), &json!(0)));
    game
}

#[test]
fn a_program_starts_in_the_users_folder_and_its_standard_error_is_saved() {
    let desk = desk_with(CORRIDORS);
    let flags = format!("{PATIENT} --logs logs --games 1");
    let ran = against_greedy(&desk, &flags, "sh bot 'echo MOVE 0 7 3'");
    assert_eq!(ran.exits(0).json_lines()[0]["scores"], json!([6, 6]));
    let opening = "9 5\n#########\n#       #\n#########\n#       #\n#########\n0 0\n1\n";
    assert!(desk.read("logs/game-1-player-2.log").starts_with(&format!("{opening}0 1 1 3 ROCK")));
    assert!(desk.read("logs/game-2-player-2.log").starts_with(&format!("{opening}0 1 1 1 ROCK")));
}

#[test]
fn answers_may_come_early_in_pieces_or_with_any_line_end() {
    for command in [
        r"for turn in 1 2 3 4 5 6; do echo MOVE 0 7 3; done",
        r"sh bot 'printf MOVE; sleep 0.01; printf \ 0\ 7\ 3\\r\\n'",
        r"sh bot 'printf MOVE\ 0\ 7\ 3\ \\377\\n'",
    ] {
        let game = against_greedy(&desk_with(CORRIDORS), PATIENT, command).exits(0).json();
        assert_eq!(game["scores"], json!([6, 6]), "{command}");
    }
}

#[test]
fn a_slow_or_silent_program_is_out() {
    let reason = "Timed out on turn 1: it gave no answer within 1000 ms";
    assert_out("", "sleep 600", "timed-out", reason);
    assert_out("", "printf 'MOVE 0 7 3'; sleep 600", "timed-out", "Timed out on turn 1");
    assert_out("", "yes >&2", "timed-out", reason);
}

#[test]
fn the_contests_limit_applies_from_the_second_turn() {
    // On a busy machine a program can miss even the first turn's second, so it gets several tries.
    let play = || against_greedy(&desk_with(CORRIDORS), "", "echo; sleep 600").exits(1);
    let ran = (0..20).map(|_| play()).find(|ran| ran.json()["turns"] != 1).unwrap();
    ran.says("Timed out on turn 2: it gave no answer within 50 ms");
}

#[test]
fn a_program_that_writes_nonsense_is_out_after_the_orders_before_it() {
    let reason = "Out on turn 1 for an invalid order \"DANCE 0\"";
    let game = assert_out(PATIENT, "echo 'MOVE 0 7 3|DANCE 0'; sleep 600", "invalid", reason);
    assert_eq!(game["scores"], json!([11, 1]));
}

#[test]
fn a_program_that_floods_its_output_is_out() {
    for command in ["yes 'WAIT 0'", "cat /dev/zero"] {
        assert_out(PATIENT, command, "invalid", "for flooding its output");
    }
}

#[test]
fn a_program_that_dies_is_out_with_its_last_words() {
    let dies = "sh bot '[ $turn = 3 ] && echo oh no >&2 && exit 7; echo'";
    assert_out(PATIENT, dies, "crashed", "Crashed on turn 3");
    assert_out(PATIENT, dies, "crashed", "\n  oh no");
    assert_out(PATIENT, "./no-such-bot", "crashed", "no-such-bot");
}

#[test]
fn a_program_that_never_reads_cannot_block_the_game() {
    // Each turn's input lists 60 pellets, which over the game is more than a pipe holds.
    let row = |pac| format!("#{pac}{}#\n", ".".repeat(60));
    let wall = "#".repeat(63) + "\n";
    let desk = desk_with(&[wall.clone(), row('0'), wall.clone(), row('a'), wall].concat());
    let deaf = "cmd:yes '' | head -n 200; sleep 600";
    let ran = desk.eaters(&format!("pacs play --board board --json {PATIENT}"), &[deaf, deaf]);
    assert_eq!(ran.exits(0).json()["turns"], 200);
}

#[test]
fn a_talkative_program_plays_on_and_its_log_is_cut_short() {
    let desk = desk_with(CORRIDORS);
    let command = "head -c 20000000 /dev/zero >&2; sh bot 'echo MOVE 0 7 3'";
    against_greedy(&desk, &format!("{PATIENT} --logs ."), command).exits(0);
    let log = desk.read("game-1-player-2.log");
    assert!(log.len() < 17 << 20 && log.ends_with("[eaters: the rest was not saved]\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_is_not_held_to_soars_memory_limit() {
    let desk = Desk::new();
    let line = format!("pacs play forager --seed 1 --memory 200 --logs . {PATIENT}");
    desk.eaters(&line, &["cmd:ulimit -d >&2"]).exits(1);
    let own = std::process::Command::new("sh").args(["-c", "ulimit -Hd"]).output().unwrap();
    assert_eq!(desk.read("game-1-player-2.log").as_bytes(), own.stdout);
}

#[cfg(target_os = "linux")]
const LITTER: &str = "(sleep 600 &); (setsid sleep 600 &); timeout 600 sleep 600 &";

#[test]
#[cfg(target_os = "linux")]
fn nothing_that_a_program_starts_outlives_the_game() {
    let command = format!("{LITTER} sh bot 'echo MOVE 0 7 3'");
    against_greedy(&desk_with(CORRIDORS), PATIENT, &command).exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_that_a_program_starts_outlives_an_interrupt() {
    use crate::support::eventually;
    let desk = Desk::new();
    let bot = format!("cmd:{LITTER} touch started; sleep 600");
    let line = ["pacs", "play", &bot, "greedy", "--seed", "1", "--turn-ms", "600000"];
    let mut run = desk.interruptible(line).spawn().unwrap();
    eventually("the program starts", || desk.path("started").exists() && desk.processes() >= 7);
    let interrupt = format!("kill -INT {}", run.id());
    std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap();
    run.wait().unwrap();
    eventually("every process ends", || desk.processes() == 0);
}

#[test]
fn a_fault_replays_without_the_program() {
    let desk = desk_with(CORRIDORS);
    against_greedy(&desk, &format!("{PATIENT} --record game"), "echo; echo MSG 0 hi").exits(1);
    desk.eaters("replay game --verify", &[]).exits(0).prints("all 2 turns").prints("invalid");
}

#[test]
fn a_built_in_player_plays_the_same_as_a_program() {
    let desk = Desk::new();
    let program =
        format!("cmd:'{}' pacs bot heuristic --turn-ms 600000", env!("CARGO_BIN_EXE_eaters"));
    let [inside, outside] = ["heuristic", &program].map(|player| {
        let line = format!("pacs play greedy --seed 2 --json {PATIENT}");
        let game = desk.eaters(&line, &[player]).exits(0).json();
        json!([game["scores"], game["turns"]])
    });
    assert_eq!(inside, outside);
}

#[test]
fn games_of_the_official_referee_come_out_the_same_with_the_same_input() {
    let file = File::open(repository("tests/golden/pacs/games.jsonl.gz")).unwrap();
    let recorded = std::io::read_to_string(flate2::read::GzDecoder::new(file)).unwrap();
    let recorded: Vec<_> = recorded.lines().collect();
    let games: Vec<_> = recorded.split_inclusive(|line| line.contains(r#""kind":"end""#)).collect();
    // With these come a draw, time-outs, both players out, and a player who is out but wins.
    for number in (0..150).step_by(10).chain([3, 5, 31, 76, 78, 141, 148]) {
        let lines: Vec<Value> = games[number].iter().map(|line| line.parse().unwrap()).collect();
        let [start, turns @ .., end] = &lines[..] else { panic!("game {number} is empty") };
        let text = |field: &str, seat: usize, end: &str| -> String {
            let texts = turns.iter().filter_map(|turn| turn[field][seat].as_str());
            texts.flat_map(|text| [text, end]).collect()
        };

        let desk = Desk::new();
        desk.write("bot", BOT).write("0", text("stdout", 0, "\n"));
        desk.write("1", text("stdout", 1, "\n"));
        let echo = r#"'IFS= read -r answer <&3 || exit; printf "%s\n" "$answer"'"#;
        let [first, second] = [0, 1].map(|seat| format!("cmd:sh bot {echo} 3< {seat}"));
        let seed = start["seed"].as_str().unwrap();
        let line = format!("pacs play --seed {seed} --json --logs . {PATIENT}");
        let game = desk.eaters(&line, &[&first, &second]).json();

        for field in ["turns", "scores", "winner"] {
            assert_eq!(game[field], end[field], "{field} of game {number}");
        }
        for seat in [0, 1] {
            let log = fs::read_to_string(desk.path(&format!("game-1-player-{}.log", seat + 1)));
            assert_eq!(log.unwrap(), text("stdin", seat, ""), "game {number}");
            let status = match end["status"][seat].as_str().unwrap() {
                "ok" => "playing",
                "wiped" => "wiped-out",
                // With no answer left, the stand-in exits rather than keep the test waiting.
                "timeout" => "crashed",
                other => other,
            };
            assert_eq!(game["status"][seat], status, "game {number}");
        }
    }
}

#[test]
fn the_error_above_a_long_stack_trace_is_shown() {
    let command =
        "(echo 'Error: no such pac'; seq -f '    at frame%g (bot.js:1:1)' 2000) >&2; exit 1";
    for phrase in ["Error: no such pac\n      at frame1 ", "(1995 more lines)"] {
        assert_out(PATIENT, command, "crashed", phrase);
    }
}

#[test]
#[ignore = "needs Node"]
fn a_bot_in_javascript_has_codingames_readline() {
    let desk = desk_with(CORRIDORS);
    desk.write(
        "bot.js",
        "const skip = (lines) => { while (lines--) readline(); };
         skip(+readline().split(' ')[1]);
         for (;;) { skip(1); skip(+readline()); skip(+readline()); printErr('x'); print(''); }",
    );
    let game = against_greedy(&desk, PATIENT, "node bot.js").exits(0).json();
    assert_eq!(game["status"][0], "playing", "{game}");
}
