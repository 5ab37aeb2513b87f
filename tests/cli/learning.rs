//! Carrying an agent through a series of games.

use crate::support::{Desk, Ran, fixture, repository};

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

/// It stores one fact in each game, beside the walker's rules.
fn collector(settings: &str) -> String {
    let walker = soar_sml::quote(&fixture("walker"));
    format!(
        "{settings}\nsmem --enable\nsource {walker}
         sp {{store (state <s> ^superstate nil ^smem.command <c>) --> (<c> ^store <f>) (<f> ^seen |a game|)}}"
    )
}

const IN_A_FILE: &str = "smem --set database file\nsmem --set path facts.db";

/// How many facts an agent has once it has loaded this.
fn facts(desk: &Desk, file: &str, commands: &str) -> usize {
    let dump = soar_sml::quote(&desk.path("dump.txt").to_string_lossy());
    desk.write(file, format!("{commands}\noutput command-to-file {dump} print @"));
    desk.eaters("run --turns 0", &[file]).exits(0);
    desk.read("dump.txt").matches("(@").count()
}

#[test]
fn a_database_lies_beside_its_agent_and_keeps_what_every_game_stores() {
    let desk = Desk::new();
    desk.write("a/agent.soar", collector(IN_A_FILE));
    desk.write("b/agent.soar", collector(&format!("cd data\n{IN_A_FILE}"))).write("b/data/x", "");
    let ran =
        desk.eaters("run a/agent.soar b/agent.soar --seed 1 --turns 5 --games 6 --jobs 3", &[]);
    assert!(!ran.exits(0).says("one at a time").stderr.contains('@'));
    assert_eq!(facts(&desk, "b/data/count.soar", IN_A_FILE), 6);

    desk.eaters("run a/agent.soar --turns 5 --games 2 --save-rules trained.soar", &[]).exits(0);
    desk.eaters("run trained.soar --turns 5", &[]).exits(0);
    assert_eq!(facts(&desk, "a/count.soar", IN_A_FILE), 9);
    assert!(!desk.path("facts.db").exists());
}

#[test]
fn the_second_agent_to_open_a_database_is_told_that_it_could_not() {
    let desk = Desk::new();
    desk.write("a.soar", collector(IN_A_FILE));
    let game =
        desk.eaters("run a.soar a.soar --seed 1 --turns 5 --json", &[]).says("`facts.db`").json();
    let problems = [0, 1].map(|seat| game["eaters"][seat]["findings"][0]["problem"].as_str());
    assert!(problems.contains(&None) && problems.contains(&Some("lost-database")), "{game}");
    assert_eq!(facts(&desk, "count.soar", IN_A_FILE), 1);
}

#[test]
fn a_command_in_a_rule_finds_files_beside_its_agent() {
    let desk = Desk::new();
    let rule = "sp {later (state <s> ^io.input-link.eater) --> (write (cmd source |more.soar|))}";
    desk.write("a/agent.soar", rule).write("a/more.soar", "echo found-it");
    desk.eaters("run a/agent.soar --turns 1", &[]).says("found-it");
}

#[test]
fn a_saved_agent_has_its_semantic_memory_and_moves_with_its_folder() {
    let desk = Desk::new();
    desk.write("one/a/agent.soar", collector("smem --add {(<a> ^given 1)}\nepmem --enable"))
        .write("one/out/x", "");
    let line = "run one/a/agent.soar --turns 5 --games 3 --save-rules one/out/trained.soar";
    desk.eaters(line, &[]).exits(0).says("leaves out episodic memory");
    assert!(desk.read("one/out/trained.soar").starts_with("source \"../a/agent.soar\"\n"));
    std::fs::rename(desk.path("one"), desk.path("two")).unwrap();
    assert_eq!(facts(&desk, "count.soar", "source two/out/trained.soar"), 4);
}

#[test]
fn chunks_whose_preferences_are_variables_are_saved_and_listed() {
    let desk = Desk::new();
    let agent = soar_sml::quote(&crate::support::repository("examples/agents/deliberator.soar"));
    desk.write("a.soar", format!("source {agent}\nchunk always"));
    desk.eaters("run a.soar --seed 1 --turns 60 --save-rules trained.soar", &[]).exits(0);
    let chunks = desk.read("trained.soar").matches(":chunk").count();
    assert!(chunks > 0 && desk.read("trained.soar").contains(" = <"));
    desk.eaters("run trained.soar --seed 1 --turns 60", &[]).exits(0);

    let commands = "pc\", \"print\", \"print --rl\", \"print -d 2";
    desk.write(
        "a.cnf",
        format!(
            "general.map = random; active_players = a; players.a.productions = \"a.soar\";
         players.a.shutdown_commands = [\"{commands}\"];"
        ),
    );
    let ran = desk.eaters("run --config a.cnf --seed 1 --turns 60", &[]).exits(0);
    assert!(
        ran.stderr.matches("\nchunk").count() >= 3 && !ran.stderr.contains("sp {"),
        "{}",
        ran.stderr
    );
}

#[test]
fn saving_never_overwrites_a_file_that_the_agent_sources() {
    let desk = Desk::new();
    desk.write("a.soar", "source part.soar").write("part.soar", "# mine");
    desk.eaters("run a.soar --save-rules part.soar", &[]).exits(2).says("own file");
    assert_eq!(desk.read("part.soar"), "# mine");
}

#[test]
fn a_flag_that_is_taken_for_a_switch_overwrites_no_agent() {
    let desk = Desk::new();
    desk.write("my.soar", crate::class::GOOD).write("s.toml", "mine");
    for flag in ["--save-rules", "--record", "--csv", "--curve"] {
        desk.eaters("run --turns 1", &[flag, "my.soar"]).exits(2).says("my.soar");
    }
    desk.eaters("test --agent my.soar --junit s.toml t.toml", &[]).exits(2).says("overwritten");
    assert!(desk.read("my.soar") == crate::class::GOOD && desk.read("s.toml") == "mine");
    for _again in 0..2 {
        desk.eaters("run my.soar --turns 1 --save-rules saved.soar", &[]).exits(0);
    }
}

#[test]
fn agents_that_store_in_one_old_database_are_told() {
    let desk = Desk::new();
    desk.write("a.soar", collector(IN_A_FILE));
    let problems = |players: &str| {
        let game = desk.eaters(&format!("run {players} --seed 1 --turns 5 --json"), &[]).json();
        [0, 1].map(|seat| game["eaters"][seat]["findings"][0]["problem"] == "lost-database")
    };
    assert_eq!(problems("a.soar wanderer"), [false, false]);
    assert_eq!(problems("a.soar a.soar"), [true, true]);
}

#[test]
fn saving_does_not_need_the_agents_own_file_to_open_semantic_memory() {
    let desk = Desk::new();
    desk.write("a.soar", collector("")).write("off.soar", "smem --disable");
    desk.eaters("run a.soar --turns 5 --games 2 --save-rules trained.soar", &[]).exits(0);
    assert_eq!(facts(&desk, "count.soar", "source trained.soar"), 2);
    desk.eaters("run off.soar --turns 5 --save-rules saved.soar", &[]).exits(0);
}

#[test]
fn each_agent_has_a_log_of_its_own_with_nothing_of_the_hosts() {
    let desk = Desk::new();
    let rule = "sp {hello (state <s> ^io.input-link.eater.name <n>) --> (write |I am | <n>)}";
    desk.write("a.soar", format!("output log both.txt\n{rule}")).write("b.soar", rule);
    desk.eaters("run a.soar a.soar --turns 2", &[]).exits(0);
    assert_eq!(desk.read("both.txt").matches("I am").count(), 2);
    desk.eaters("run a.soar b.soar --turns 2 --quiet", &[]).exits(0).prints("State no-change");
    assert_eq!(desk.read("both.txt").trim(), "I am red");
    let line = "run b.soar --turns 2 --games 2 --keep-agent --before";
    desk.eaters(line, &["output log {game}.txt"]).exits(0);
    assert!(["1.txt", "2.txt"].iter().all(|log| desk.read(log).matches("I am red").count() == 1));
}

#[test]
fn saving_overwrites_neither_a_config_nor_another_flags_file() {
    let desk = Desk::new();
    desk.write("a.cnf", "general.map = open;");
    desk.eaters("run --turns 1 --save-rules a.cnf", &[]).exits(2).says("did not write");
    assert_eq!(desk.read("a.cnf"), "general.map = open;");
    desk.eaters("run --turns 1 --save-rules out --csv out", &[]).exits(2).says("two flags name");
}

#[test]
fn rules_that_were_saved_in_format_1_still_play_and_can_be_saved_over() {
    let desk = Desk::new();
    for name in ["agent.soar", "format-1.soar"] {
        desk.write(name, std::fs::read(repository(&format!("tests/saved/{name}"))).unwrap());
    }
    let ran = desk.eaters("run --game none format-1.soar --seed 1", &[]).exits(0);
    assert!(!ran.says("chose right").stderr.contains("warning"));
    assert_eq!(facts(&desk, "count.soar", "source format-1.soar"), 1);
    desk.eaters("run --game none agent.soar --save-rules format-1.soar", &[]).exits(0);
}

#[test]
fn numbers_in_semantic_memory_are_saved_whole() {
    let desk = Desk::new();
    let stop = "sp {stop (state <s> ^superstate nil) --> (halt)}";
    let fact = "smem --add {(<a> ^big 1.5e30 ^chance 0.000000123 ^text |a (b) 1.50| ^whole 2.0)
        (<b> ^sum 0.30000000000000004 ^tiny -1.0e-300 1.0e-301)}";
    desk.write("a.soar", format!("smem --enable\n{fact}\n{stop}"));
    let ran = desk.eaters("run --game none a.soar --seed 1 --save-rules saved.soar", &[]).exits(0);
    assert!(!ran.stderr.contains("leaves out"), "{}", ran.stderr);
    desk.eaters("run --game none saved.soar --seed 1 --after", &["print @"])
        .exits(0)
        .says("^big 1.5e+30 ^chance 1.23e-07 ^text |a (b) 1.50| ^whole 2 ");
    let saved = desk.read("saved.soar");
    for number in ["^whole 2.0", "^sum 0.30000000000000004", " -1.0e-300", " 1.0e-301"] {
        assert!(saved.contains(number), "{number} is not in {saved}");
    }
    desk.eaters("run --game none a.soar --seed 1 --isolate --save-rules isolated.soar", &[])
        .exits(0);
    assert_eq!(desk.read("isolated.soar"), saved);
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_each_earlier_file_as_it_was() {
    let desk = Desk::new();
    let run = "run learner --games 30 --turns 5 -q";
    for (command, file) in [
        (format!("{run} --save-rules f.soar"), "f.soar"),
        (format!("{run} --csv f.csv"), "f.csv"),
        (format!("{run} --curve f.svg"), "f.svg"),
        ("run greedy --turns 50 --record f.jsonl".to_owned(), "f.jsonl"),
        ("replay f.jsonl --html f.html".to_owned(), "f.html"),
    ] {
        let on_full_disk = || {
            let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {command}");
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_eaters")]).current_dir(desk.path(""));
            Ran::from(shell.output().unwrap()).exits(2).says(&format!("cannot write {file}"))
        };
        on_full_disk();
        assert!(!desk.path(file).exists(), "{file}");
        desk.eaters(&command, &[]).exits(0);
        let whole = desk.read(file);
        on_full_disk();
        assert_eq!(desk.read(file), whole);
    }
}
