//! A confined agent has a list of commands and its own folder. The system enforces nothing here.

use std::fs;
use std::path::Path;

use soar_sml::host::Confinement;
use soar_sml::{Agent, Kernel, Script, quote};

use crate::support::{COUNTER, Folder, agent, assert_says, kernel, run};

const SECRET: &str = "sp {secret (state <s> ^superstate nil) --> (<s> ^secret yes)}";

/// An agent that is confined to the folder `own`, beside which lies `secret.soar`.
fn confined(kernel: &Kernel, folder: &Folder) -> Agent {
    folder.write("secret.soar", SECRET);
    folder.write("own/-/.keep", "");
    folder.write("own/lib/.keep", "");
    let agent = agent(kernel, "a", "");
    agent.confine(Confinement { folder: folder.path("own"), original: None }).unwrap();
    agent
}

fn rule_with(action: &str) -> String {
    format!("sp {{meddle (state <s> ^superstate nil) --> {action}}}")
}

fn barred(text: &str) -> String {
    format!("|{}|", text.replace('\\', r"\\").replace('|', r"\|"))
}

#[track_caller]
fn assert_stays_inside(kernel: &Kernel, script: impl Fn(&str) -> String) {
    let folder = Folder::new();
    let script = script(&folder.path("").to_str().unwrap().replace('\\', "/"));
    let agent = confined(kernel, &folder);
    folder.write("own/a.soar", format!("{COUNTER}\n{script}"));
    // Whether it loads is no matter here.
    let _ = agent.source_in_place("a.soar");
    run(kernel, 4);
    assert!(!agent.rule_names().unwrap().contains(&"secret".to_owned()), "{script}");
    drop(agent);
    assert_eq!(fs::read_to_string(folder.path("secret.soar")).unwrap(), SECRET, "{script}");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2, "{script}");
}

/// Each of these reads or writes outside its folder in plain Soar. `TOP/` is the folder above.
const ESCAPES: [&str; 33] = [
    "source ../secret.soar",
    "source TOP/secret.soar",
    r"load f {..\secret.soar}",
    "load file ../secret.soar extra",
    "pushd ..; source secret.soar",
    "chdir TOP/; ctf secret.soar echo gone",
    "cd lib/../..; ctf new echo",
    "time source ../secret.soar",
    "debug t debug t ctf ../new echo",
    "ctf own.txt source ../secret.soar",
    "ctf own.txt ctf ../new echo",
    "ctf -a ../secret.soar echo gone",
    "ou com TOP/secret.soar --app echo gone",
    "clog ../new",
    "output l -A ../secret.soar; echo gone",
    "alias x output; x command-to-file ../new echo",
    "alias echo output command-to-file ../new; ctf own.txt echo stats",
    "alias - output command-to-file ../new echo; -",
    "alias host:echo output command-to-file ../new; echo stats",
    "host:output command-to-file ../new echo",
    "save agent ../new",
    "save ch TOP/new",
    "rete-net -s ../new",
    "load rete-network --save -/../../new",
    "capture-input -o ../new",
    "smem -e; smem -a {(<a> ^b c)}; smem --b ../new",
    "smem -e; smem -a {(<a> ^b c)}; smem ../new -x",
    "smem -s database file; smem pat TOP/new --se; smem -e; smem -a {(<a> ^b c)}",
    "epmem -s database file; epmem -s path ../new; epmem -s trigger dc; epmem -e",
    "pushd lib; epmem -s path ../new; popd; epmem -s database file; epmem -s trigger dc; epmem -e",
    "rl -s learning on; watch --rl; rl -s up ../new; sp {v (state <s> ^operator <o> +) --> (<s> ^operator <o> = 0)}",
    "visualize generate-image off; visualize file-name ../new; visualize wm",
    "echo \"\\\"; ctf ../new echo; \\\"\"; ctf ../new echo",
];

#[test]
fn no_command_reaches_outside_from_a_file_or_a_rule() {
    let kernel = kernel();
    for escape in ESCAPES {
        let line = |top: &str| escape.replace("TOP/", top);
        assert_stays_inside(&kernel, line);
        assert_stays_inside(&kernel, |top| rule_with(&format!("(cmd {})", barred(&line(top)))));
    }
}

#[test]
fn no_way_of_making_a_rule_gets_its_command_past_the_list() {
    let kernel = kernel();
    let plain = rule_with("(cmd ctf |../new| echo)");
    let inner = plain.replace("meddle", "made");
    for script in [
        rule_with("( # why\n cmd (concat c t f) (concat |..| /new) echo)"),
        rule_with("(<s> ^do |ctf ../new echo|)") + "\nsp {b (state <s> ^do <c>) --> (cmd <c>)}",
        "gp {g (state <s> ^superstate nil) --> ([write cmd] |ctf ../new echo|)}".to_owned(),
        "rl -s learning on\nsp {t :template (state <s> ^operator <o> +) --> (<s> ^operator <o> = (cmd |ctf ../new echo|))}"
            .to_owned(),
        rule_with(&format!("(cmd {})", barred(&inner))),
        rule_with("(exec |_sml::filter| |<filter command=\"ctf ../new echo\"/>|)"),
        format!("{plain}\nsave rete-network -s net\nexcise --all\nrete-net -l net"),
        format!("ctf b.soar echo {}\nsource b.soar", quote(&inner)),
    ] {
        assert_stays_inside(&kernel, |_| script.clone());
    }
}

#[test]
fn a_rule_gets_the_same_answers_and_files_as_one_that_is_not_confined() {
    let script = "alias say echo
        smem --set database file; smem --set path lib/facts.db; smem --enable; smem --add {(<a> ^b c)}
        output log log.txt"
        .to_owned()
        + "\n"
        + &rule_with(
            "(write (cmd say |<a&b> 'é' \"c  d\"|) (cmd print <s>) (cmd |print @1; echo two|))
             (cmd ctf |lib/../out.txt| print <s>) (cmd source |more.soar|)",
        );
    let kernel = kernel();
    let [free, held] = [false, true].map(|is_confined| {
        let folder = Folder::new();
        folder.write("own/lib/.keep", "");
        folder.write("own/more.soar", "sp {more (state <s> ^superstate nil) --> (write more)}");
        let file = folder.write("own/a.soar", &script);
        let agent = if is_confined { confined(&kernel, &folder) } else { agent(&kernel, "a", "") };
        agent.source_in_place(if is_confined { Path::new("a.soar") } else { &file }).unwrap();
        run(&kernel, 1);
        assert_eq!(agent.has_run_commands(), is_confined);
        assert!(folder.path("own/lib/facts.db").exists() && folder.path("own/log.txt").exists());
        (agent.take_printed(), fs::read_to_string(folder.path("own/out.txt")).unwrap())
    });
    assert_says(&held.0, &["<a&b> 'é' c  d", "(@1 ^b c", "two", "more"]);
    assert_eq!(held, free);
}

#[test]
fn what_is_refused_says_where_and_why() {
    let kernel = kernel();
    let folder = Folder::new();
    let agent = confined(&kernel, &folder);
    let skipped = format!("\nctf ../../x echo\nload library x\n{}", rule_with("(cmd run 1)"));
    folder.write("own/lib/a.soar", skipped);
    let loaded = agent.source("lib/a.soar").unwrap();
    let [write, library] = &loaded.warnings[..] else { panic!("{:?}", loaded.warnings) };
    assert_eq!(write.location.file, Path::new("lib/a.soar"));
    assert_says(write, &["a.soar:2: `ctf ../../x echo` was skipped", "only its own files"]);
    assert_says(library, &["a.soar:3: ", "not allowed"]);
    run(&kernel, 1);
    assert_says(agent.take_skipped_commands().concat(), &["`cmd run` was skipped"]);

    assert_eq!(
        Path::new(&agent.execute("pushd lib; pwd; popd").unwrap().trim()),
        Path::new("./lib")
    );
    folder.write("own/b.soar", "source ../secret.soar");
    let error = agent.source("b.soar").unwrap_err().to_string();
    assert!(error.starts_with("b.soar:1: cannot read ../secret.soar"), "{error}");
    assert_says(error, &["only its own files"]);
}

#[test]
fn a_path_on_its_authors_machine_leads_to_its_own_file() {
    let kernel = kernel();
    for script in [
        "source C:/Users/jo/lab/lib/rules.soar",
        r"source {C:\Users\jo\lab\Lib\Rules.soar}",
        "source /Users/jo/lab/lib/rules.soar",
        "source ../lab/lib/rules.soar",
        "pushd \"/Users/jo/Lab 4\"; source lib/rules.soar; popd",
        "cd D:/lab/lib; source rules.soar",
    ] {
        let folder = Folder::new();
        let agent = confined(&kernel, &folder);
        folder.write("own/rules.soar", "not this one");
        folder.write("own/lib/rules.soar", rule_with("(halt)"));
        folder.write("own/a.soar", script);
        let loaded = agent.source_in_place("a.soar").unwrap();
        assert_eq!((loaded.rules, loaded.warnings.len()), (1, 1), "{script}");
    }
}

#[test]
fn a_copy_is_named_as_its_original() {
    let kernel = kernel();
    let folder = Folder::new();
    let original = folder.path("original");
    let helper = original.join("b.soar");
    folder.write("copy/a.soar", format!("source {}", quote(helper.to_str().unwrap())));
    folder.write("copy/b.soar", rule_with("(halt)"));
    let agent = agent(&kernel, "a", "");
    let copy = Confinement { folder: folder.path("copy"), original: Some(original.clone()) };
    agent.confine(copy).unwrap();
    let loaded = agent.source_in_place(original.join("a.soar")).unwrap();
    assert_eq!(loaded.files, [original.join("a.soar"), helper]);
}

#[test]
fn a_fixture_is_not_changed_by_the_agents_aliases_or_files() {
    let fixtures = Folder::new();
    fixtures.write("lib/rule.soar", SECRET);
    fixtures.write("main.soar", "pushd lib\nsource rule.soar");
    let mut script = Script::default();
    script.add_file(&fixtures.path(""), "main.soar").unwrap();
    drop(fixtures);

    let kernel = kernel();
    let folder = Folder::new();
    let agent = confined(&kernel, &folder);
    folder.write("own/lib/rule.soar", rule_with("(halt)"));
    agent.execute("alias source echo; alias pushd echo; alias sp echo").unwrap();
    agent.source_script(&script).unwrap();
    assert_eq!(agent.rule_names().unwrap(), ["secret"]);
}
