//! Runs, sweeps, commands from flags, frozen evaluation, and Soar's counts.

use serde_json::{Value, json};

use crate::{
    class::rows,
    support::{Desk, fixture},
};

const LEARN: &str = "run learner --turns 30 --games 3 --keep-agent --json";

/// It counts to 3, in one decision for each step, and halts.
const COUNTER: &str = "sp {start (state <s> ^superstate nil) --> (<s> ^n 0)}
    sp {propose (state <s> ^n <n>) --> (<s> ^operator.from <n>)}
    sp {apply (state <s> ^n <n> ^operator.from <n>) --> (<s> ^n <n> - (+ <n> 1))}
    sp {done (state <s> ^n 3) --> (halt)}";

fn each(games: &[Value], pointer: &str) -> Value {
    games.iter().map(|game| game.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn each_run_is_the_series_that_its_first_seed_gives_alone() {
    let desk = Desk::new();
    let play = |flags: &str| desk.eaters(&format!("{LEARN} {flags}"), &[]).exits(0);
    let all = play("--seed 10 --runs 3 --jobs 2");
    assert_eq!(all.stdout, play("--seed 10 --runs 3 --jobs 1").stdout);
    let games = all.json_lines();
    assert_eq!(each(&games, "/run"), json!([1, 1, 1, 2, 2, 2, 3, 3, 3]));
    assert_eq!(each(&games, "/seed"), json!((10..19).collect::<Vec<_>>()));
    assert_eq!(each(&games[6..], "/eaters"), each(&play("--seed 16").json_lines(), "/eaters"));
}

#[test]
fn a_setting_plays_as_a_file_with_its_command_does() {
    let desk = Desk::new();
    let learner = include_str!("../../examples/agents/learner.soar");
    desk.write("wild.soar", format!("{learner}\ndecide indifferent-selection --epsilon 1"));
    for keep in ["--keep-agent", ""] {
        let line = format!("run --turns 30 --games 2 --seed 1 --json {keep}");
        let sweep = ["learner", "--sweep", "decide indifferent-selection --epsilon 0.05,1"];
        let games = desk.eaters(&line, &sweep).exits(0).json_lines();
        let scores = |games: &[Value]| each(games, "/eaters/0/score");
        assert_eq!(
            (&games[0]["setting"], &games[2]["setting"]),
            (&json!("epsilon=0.05"), &json!("epsilon=1"))
        );
        assert_eq!(scores(&games[..2]), scores(&desk.eaters(&line, &["learner"]).json_lines()));
        assert_eq!(scores(&games[2..]), scores(&desk.eaters(&line, &["wild.soar"]).json_lines()));
        assert_ne!(scores(&games[..2]), scores(&games[2..]));
    }
}

#[test]
fn evaluation_uses_what_was_learnt_and_changes_none_of_it() {
    let desk = Desk::new();
    let save = ["--after", "command-to-file rl-{run}-{game}.txt print --rl"];
    let games =
        desk.eaters(&format!("{LEARN} --seed 1 --runs 2 --eval 2"), &save).exits(0).json_lines();
    assert_eq!(each(&games[..5], "/frozen"), json!([false, false, false, true, true]));
    assert_eq!(each(&games[3..5], "/seed"), json!([1_000_000_001, 1_000_000_002]));
    assert_eq!(each(&games[3..5], "/seed"), each(&games[8..], "/seed"));
    let values = |game: u8| desk.read(&format!("rl-2-{game}.txt"));
    assert!(values(2) != values(3) && values(3) == values(4) && values(3) == values(5));
    assert_ne!(values(3), desk.read("rl-1-3.txt"));
}

#[test]
fn commands_come_before_and_after_every_game() {
    let desk = Desk::new();
    desk.write("counter.soar", COUNTER).write("more.soar", "sp {done (state <s> ^n 5) --> (halt)}");
    let flags =
        ["--before", "source more.soar", "--after", "print --depth 1 S1", "--after", "nonsense"];
    let ran = desk
        .eaters("run --game none counter.soar --games 2 --json", &flags)
        .exits(0)
        .says("`nonsense` failed");
    assert_eq!(each(&ran.json_lines(), "/turns"), json!([5, 5]));
    assert_eq!(ran.stderr.matches("^n 5").count(), 2, "{}", ran.stderr);
    ran.says("game 2: (S1 ");
}

#[test]
fn chunks_are_counted_and_none_is_learnt_while_frozen() {
    let desk = Desk::new();
    let rules = "sp {think (state <s> ^superstate <top>) (<top> ^superstate nil) --> (<s> ^operator.name go)}
        sp {answer (state <s> ^operator.name go ^superstate <top>) (<top> ^superstate nil) --> (<top> ^done yes)}
        sp {stop (state <s> ^done yes) --> (halt)}";
    desk.write("a.soar", rules);
    let play = |flag| {
        let line = "run --game none a.soar --games 2 --keep-agent --json --sweep";
        desk.eaters(line, &["chunk never,always", flag]).exits(0).json_lines()
    };
    let games = play("--quiet");
    assert_eq!(each(&games, "/eaters/0/soar/chunks"), json!([0, 0, 1, 1]));
    assert!(games[3]["turns"].as_u64() < games[1]["turns"].as_u64());
    assert_eq!(each(&play("--frozen"), "/eaters/0/soar/chunks"), json!([0, 0, 0, 0]));
}

#[test]
fn only_the_users_own_commands_are_answered() {
    let (desk, line) = (Desk::new(), "run nibbler --turns 1 --seed 1");
    desk.eaters(line, &["--before", "chunk never"]).exits(0).says("Learns rules");
    let frozen = desk.eaters(line, &["--frozen"]).exits(0);
    assert!(!frozen.stderr.contains("Learns rules"), "{}", frozen.stderr);
}

#[test]
fn what_cannot_work_is_refused_before_any_game() {
    for (flags, cause) in [
        (
            &["learner", "--sweep", "rl --set learning-rate 0.1,7"][..],
            "`rl --set learning-rate 7` failed",
        ),
        (&["learner", "--sweep", "rl --set learning-rate 0.1"], "one list of values"),
        (&["learner", "--before", "rl --set learnin on"], "`rl --set learnin on` failed"),
        (&["learner", "--eval", "1", "--before-eval", "nonsense"], "`nonsense` failed"),
        (&["learner", "--table", "t.pdf"], ".md, .tex or .csv"),
        (&["greedy", "--eval", "1"], "need a Soar agent"),
        (&["greedy", "--measure", "chunks"], "needs a Soar agent"),
    ] {
        let ran = Desk::new().eaters("run --turns 5 --json", flags).exits(2).says(cause);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn soars_counts_are_in_the_json_and_the_csv() {
    let desk = Desk::new();
    let memories = "smem --enable\nsmem --add {(<a> ^b c ^d <e>) (<e> ^f 1)}\nepmem --enable\nepmem --set trigger dc\n";
    desk.write("counter.soar", format!("{memories}{COUNTER}"));
    let game = desk.eaters("run --game none counter.soar --json --csv c.csv", &[]).exits(0).json();
    let (soar, row) = (&game["eaters"][0]["soar"], &rows(&desk.path("c.csv"))[0]);
    // One `start`, four proposals, three applications and the halt.
    let expected = [
        ("decisions", 3),
        ("firings", 9),
        ("rules", 4),
        ("chunks", 0),
        ("smem_nodes", 2),
        ("smem_edges", 3),
        ("episodes", 2),
    ];
    for (name, count) in expected {
        assert_eq!((&soar[name], &row[name]), (&json!(count), &count.to_string()), "{name}");
    }
    for (flags, seat) in [
        ("greedy wanderer", 1),
        ("wanderer wanderer --isolate", 1),
        ("forager random --game pacs", 0),
    ] {
        let game = desk.eaters(&format!("run --turns 7 --json {flags}"), &[]).exits(0).json();
        assert!(game["eaters"][seat]["soar"]["decisions"].as_u64().unwrap() >= 7, "{game}");
        assert_eq!(game["eaters"][1 - seat]["soar"].is_null(), !flags.contains("isolate"));
    }
}

#[test]
fn the_table_and_the_figure_are_of_the_games() {
    let desk = Desk::new();
    let line = format!("{LEARN} --seed 1 --runs 3 --eval 2 --curve f.svg --table t.csv --sweep");
    let games = desk.eaters(&line, &["rl --set learning-rate 0,0.5"]).exits(0).json_lines();
    let score = |game: &Value| game["eaters"][0]["score"].as_f64().unwrap();
    let frozen: Vec<_> =
        games[15..].chunks(5).map(|run| (score(&run[3]) + score(&run[4])) / 2.0).collect();
    let mean = frozen.iter().sum::<f64>() / 3.0;
    let error = (frozen.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / 2.0 / 3.0).sqrt();
    let row = &rows(&desk.path("t.csv"))[1];
    assert_eq!((&*row["setting"], &*row["runs"]), ("learning-rate=0.5", "3"));
    assert_eq!(
        [&row["frozen_2_mean"], &row["frozen_2_se"]],
        [&format!("{mean:.4}"), &format!("{error:.4}")]
    );
    let figure = desk.read("f.svg");
    assert_eq!([figure.matches("<polygon").count(), figure.matches("<polyline").count()], [2, 2]);
    assert!(figure.contains("learning-rate=0.5") && figure.contains("mean of 3 runs"));
}

#[test]
fn with_no_game_the_table_is_of_decisions_and_names_stay_text() {
    let desk = Desk::new();
    desk.write("a_&b.soar", COUNTER);
    let line = "run --game none a_&b.soar --runs 2 --games 2 --table";
    desk.eaters(line, &["t.tex"]).exits(0).prints("Mean decisions").prints("3.0 ± 0.0");
    assert!(desk.read("t.tex").contains(r"(a\_\&b.soar) & 2 & 3.0 $\pm$ 0.0 \\"));
    desk.eaters(line, &["t.md", "--measure", "firings"]).exits(0);
    assert!(desk.read("t.md").contains(r"(a\_\&b.soar) | 2 | 9.0 ± 0.0 |"));
}

#[test]
fn a_run_that_is_cut_short_is_left_out_and_the_rest_go_on() {
    let desk = Desk::new();
    desk.write("1.soar", format!("source {}", soar_sml::quote(&fixture("hang"))))
        .write("2.soar", "");
    let line = "run wanderer --turns 20 --games 2 --keep-agent --runs 2 --timeout 1 --table t.csv --save-rules s.soar";
    desk.eaters(line, &["--before", "source {run}.soar"]).exits(1).says("ends with run 1, game 1");
    assert_eq!(rows(&desk.path("t.csv"))[0]["runs"], "1");
    assert!(desk.path("s-2.soar").exists() && !desk.path("s-1.soar").exists());
}

#[test]
fn a_figure_is_not_saved_under_another_formats_name() {
    Desk::new().eaters("run greedy --games 2 --curve figure.png", &[]).exits(2).says(".svg");
}

#[test]
fn a_game_that_crashes_is_in_no_mean() {
    let desk = Desk::new();
    let east = "sp {go (state <s> ^io.output-link <out>) --> (<out> ^move.direction east)}";
    let crash = "sp {start (state <s> ^io.input-link.eater.score 5) --> (<s> ^text xx)}
        sp {grow (state <s> ^text <t>) --> (<s> ^text (concat <t> <t> <t> <t>))}";
    desk.write("a.soar", east).write("row.txt", "#@nn#").write("2-2.soar", crash);
    desk.write("1-1.soar", "").write("1-2.soar", "").write("2-1.soar", "");
    let run = |flags: &str, before: &str| {
        let line = format!("run a.soar --map row.txt --seed 1 --turns 3 --games 2 {flags}");
        desk.eaters(&line, &["--memory", "100", "--before", before]).exits(1)
    };
    let table = || rows(&desk.path("t.csv")).remove(0);
    for flags in ["--runs 2 --table t.csv", "--runs 2 --table t.csv --keep-agent"] {
        run(flags, "source {run}-{game}.soar").prints("leaving out each run with a crash");
        assert_eq!([&table()["runs"], &table()["all_2_mean"]], ["1", "5.0000"]);
    }
    run("--table t.csv --curve c.svg", "source 2-{game}.soar");
    assert_eq!([&table()["runs"], &table()["all_2_mean"]], ["0", ""]);
    assert_eq!(desk.read("c.svg").matches("<circle").count(), 1);
    let ran = run("", "source 2-{game}.soar").prints("leave out the games");
    let row = ran.stdout.lines().find(|line| line.starts_with("red")).unwrap();
    assert!(row.split_whitespace().eq("red a.soar 5.0 5 5 crashed in 1".split(' ')), "{row}");
}
