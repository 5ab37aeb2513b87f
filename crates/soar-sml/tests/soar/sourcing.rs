use std::env;

use soar_sml::{Agent, Error, Location, SourceError, quote};

use crate::support::{Folder, assert_says, kernel, run};

fn rule(name: &str) -> String {
    format!("sp {{{name}\n  (state <s> ^superstate nil)\n-->\n  (<s> ^{name} yes)}}\n")
}

fn failure(agent: &Agent, path: &std::path::Path) -> SourceError {
    match agent.source(path) {
        Err(Error::Source(error)) => *error,
        other => panic!("expected a load error, not {other:?}"),
    }
}

#[test]
fn a_project_loads_from_anywhere_and_leaves_the_process_where_it_is() {
    let folder = Folder::new();
    let root = "my \"é\" {;$[]# project";
    let root = if cfg!(windows) { &root.replace('"', "") } else { root };
    let main = "echo loading\npushd moves\nsource all.soar\npopd\nsource -v last.soar\ncd moves";
    let files = [
        folder.write(&format!("{root}/main.soar"), main),
        folder.write(&format!("{root}/moves/all.soar"), "load file \"deep\\\\north.soar\""),
        folder.write(&format!("{root}/moves/deep/north.soar"), rule("north")),
        folder.write(&format!("{root}/last.soar"), rule("last")),
    ];
    let kernel = kernel();
    let agent = kernel.create_agent("a").unwrap();
    let before = env::current_dir().unwrap();
    let loaded = agent.source(&files[0]).unwrap();
    assert_eq!((loaded.rules, &loaded.files[..]), (2, &files[..]));
    assert_eq!((loaded.echoed.trim(), loaded.warnings.len()), ("loading", 0));

    let typed = format!("cd {}; source last.soar; ls", quote(folder.path(root).to_str().unwrap()));
    assert_says(agent.execute(&typed).unwrap(), &["Rules now loaded: 2", "main.soar"]);
    assert_eq!(env::current_dir().unwrap(), before);
}

#[test]
fn a_rule_cannot_move_the_process() {
    let kernel = kernel();
    let agent = kernel.create_agent("a").unwrap();
    let before = env::current_dir().unwrap();
    agent.execute("sp {go (state <s> ^superstate nil) --> (write (cmd cd |..|))}").unwrap();
    run(&kernel, 1);
    assert_eq!(env::current_dir().unwrap(), before);
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_rules_and_lines() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    type Save<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let saves: [Save<'_>; 6] = [
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
        &|text| text.chars().map(|c| c as u8).collect(),
    ];
    let kernel = kernel();
    for save in saves {
        let folder = Folder::new();
        let main = folder.write("main.soar", save("watch 0\n# café\nsource rules.soar\n"));
        let rules = folder.write("rules.soar", save(&format!("{}\nnonsense\n", rule("one"))));
        let agent = kernel.create_agent("a").unwrap();
        let error = failure(&agent, &main);
        assert_eq!(error.location, Some(Location { file: rules, line: 6 }));
        assert_eq!(error.sourced_from, [Location { file: main, line: 3 }]);
        assert_says(agent.execute("print one").unwrap(), &["^one yes"]);
    }
}

#[test]
fn each_fault_is_named_with_its_line() {
    let kernel = kernel();
    let folder = Folder::new();
    for (text, reason) in [
        ("sp {bad (state <s> ^a b --> (<s> ^c d)}", "in the rule bad: Expected"),
        ("sp {bad (state <s> ^a b) --> (<x> ^c d)}", "bad"),
        ("sp {bad (state <s> ^a b)\n\n", "`{` of this command is never closed"),
        ("sp {bad (state <s> ^a b) --> (write |x)}\n", "`|`"),
        ("}", "No such command: }"),
        ("exit", "No such command: exit"),
        ("pushd nowhere", "there is no folder"),
        ("popd; popd", "no `pushd`"),
        ("source missing.soar", "missing.soar"),
        ("source ./agent.soar", "sources itself"),
    ] {
        let agent = kernel.create_agent("a").unwrap();
        let file = folder.write("agent.soar", format!("{}{text}", rule("good")));
        let error = failure(&agent, &file);
        assert_says(&error, &["agent.soar:5: ", reason]);
        assert_eq!(error.files, [file]);
    }
}

#[test]
fn what_is_not_a_file_of_text_is_refused() {
    let kernel = kernel();
    let agent = kernel.create_agent("a").unwrap();
    let folder = Folder::new();
    assert_says(failure(&agent, &folder.path("gone.soar")), &["cannot read", "gone.soar"]);
    assert_says(failure(&agent, &folder.path("")), &["cannot read"]);
    assert_says(failure(&agent, &folder.write("a.soar", b"s\0p\0")), &["save it as UTF-8"]);
    assert_eq!(agent.source(folder.write("empty.soar", "")).unwrap().rules, 0);
}

#[test]
fn warnings_and_replaced_rules_have_lines() {
    let kernel = kernel();
    let agent = kernel.create_agent("a").unwrap();
    let text = "sp {twin (state <s> ^a 1) --> (<s> ^b 1)}
                sp {twin (state <s> ^a 2) --> (<s> ^b 2)}
                sp {copy (state <s> ^a 2) --> (<s> ^b 2)}
                sp {loose (state <s> ^a 3) (<x> ^c d) --> (<s> ^b 3)}
                run
                gp {many (state <s> ^a [4 5]) --> (<s> ^b 4)}
                sp {spare :default (state <s> ^a 6) --> (<s> ^b 6)}";
    let folder = Folder::new();
    let file = folder.write("agent.soar", text);
    for _reload in 0..2 {
        let loaded = agent.source(&file).unwrap();
        assert_eq!(loaded.rules, 5);
        let [replaced] = &loaded.replaced[..] else { panic!("{:?}", loaded.replaced) };
        assert_eq!((&*replaced.rule, replaced.earlier.line, replaced.later.line), ("twin", 1, 2));
        let [copy, loose, run] = &loaded.warnings[..] else { panic!("{:?}", loaded.warnings) };
        assert_says(copy, &[":3: ", "duplicate of twin"]);
        assert_says(loose, &[":4: ", "<x> is not connected"]);
        assert_says(run, &[":5: ", "`run` was skipped"]);
    }
    assert_eq!(agent.decisions().unwrap(), 0);
}

#[test]
fn a_file_may_start_by_clearing_the_agent() {
    let kernel = kernel();
    let agent = kernel.create_agent("a").unwrap();
    let folder = Folder::new();
    let file = folder.write("agent.soar", format!("{}excise --all\n{}", rule("a"), rule("a")));
    agent.input().add(agent.input().root(), "kept", 1).unwrap();
    for _ in 0..100 {
        let loaded = agent.source(&file).unwrap();
        assert_eq!((loaded.rules, loaded.replaced.len()), (1, 0));
        run(&kernel, 1);
        assert_eq!(agent.execute("print i2").unwrap().matches("^kept 1").count(), 1);
    }
}

#[test]
fn paths_are_shown_without_the_way_up_and_down() {
    let agent = kernel().create_agent("a").unwrap();
    let folder = Folder::new();
    let default = folder.write("default/simple.soar", rule("a"));
    folder.write("a/a/all.soar", "pushd ../../default\nsource ./simple.soar");
    let loaded = agent.source(folder.write("a/a.soar", "source a/all.soar")).unwrap();
    assert_eq!(loaded.files[2], default);
}

#[test]
#[cfg(unix)]
fn the_way_up_from_a_link_is_that_of_its_target() {
    let agent = kernel().create_agent("a").unwrap();
    let folder = Folder::new();
    folder.write("real/inner/.keep", "");
    folder.write("real/b.soar", rule("b"));
    std::os::unix::fs::symlink("real/inner", folder.path("link")).unwrap();
    assert_eq!(agent.source(folder.write("a.soar", "source link/../b.soar")).unwrap().rules, 1);
}
