//! Errors in what students write or paste: where they are, and what was meant.

use soar_sml::{Agent, Diagnostic, Error};

use crate::support::{Folder, assert_says, kernel};

#[track_caller]
fn errors(agent: &Agent, contents: impl AsRef<[u8]>) -> Vec<Diagnostic> {
    match agent.source(Folder::new().write("a.soar", contents)) {
        Err(Error::Source(error)) => error.diagnostics,
        other => panic!("expected a load error, not {other:?}"),
    }
}

/// Each text has one error, just after its `§`.
#[track_caller]
fn assert_each_is_placed(cases: &[(&str, &[&str])]) {
    let agent = kernel().create_agent("a").unwrap();
    for (marked, phrases) in cases {
        let before = marked.split('§').next().unwrap();
        let place =
            (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        let errors = errors(&agent, marked.replace('§', ""));
        let [error] = &errors[..] else { panic!("{marked}\n{errors:#?}") };
        assert_eq!((error.line, error.column), place, "{marked}\n{error}");
        assert_says(error, &[&format!("a.soar:{}:{}: ", place.0, place.1)]);
        assert_says(error, phrases);
    }
}

#[test]
fn a_character_that_soar_would_drop_is_named_with_the_one_that_was_meant() {
    assert_each_is_placed(&[
        ("sp {a (state <s> ^b <c>)\n (<c> §–^content wall) --> (halt)}", &["en dash", "Write `-`"]),
        ("sp {a (state <s> ^b c)\n§–>\n(halt)}", &["Write `-->`"]),
        ("sp {a (state <s> ^b c) -§—> (halt)}", &["em dash", "Write `-->`"]),
        ("sp {a (state <s> ^b c) §→ (halt)}", &["Write `-->`"]),
        ("sp {a (state <s> ^input§‐link c) --> (halt)}", &["hyphen", "Write `-`"]),
        ("sp {a (state <s> ^b c) --> (<s> ^b §−1)}", &["minus", "Write `-`"]),
        ("sp {a (state <s> ^b §≥ 3) --> (halt)}", &["Write `>=`"]),
        ("sp {a (state <s> §ˆb c) --> (halt)}", &["Write `^`"]),
        ("sp {a (state <s> ^b c§） --> (halt)}", &["Write `)`"]),
        ("sp {a (state <s> ^§ﬂag c) --> (halt)}", &["ligature", "Write `fl`"]),
        ("sp {a (state <s> ^b c§\u{200b}d) --> (halt)}", &["U+200B", "Delete it"]),
        ("sp {a\n§\u{a0}\u{a0}(state <s> ^b c) --> (halt)}", &["no-break space"]),
        ("sp {a (state <s> ^b |é| ^c caf§é) --> (halt)}", &["`é`", "between bars"]),
        ("sp {a (state <s> ^b it§'s) --> (halt)}", &["`'`", "between bars"]),
        ("sp {a (state <s> ^b c§\x1a) --> (halt)}", &["U+001A"]),
        ("sp {a (state <s> ^b c§\0) --> (halt)}", &["U+0000"]),
        ("sp §“a (state <s> ^b c) --> (halt)”", &["curly quote", "Write `\"`"]),
        ("sp §｛a (state <s> ^b c) --> (halt)}", &["Write `{`"]),
        ("gp {a (state <s> ^b [c §–1]) --> (halt)}", &["en dash"]),
        ("smem --add {(<a> ^b caf§é)}", &["`é`"]),
        ("\nprint -§–depth 2 s1", &["Write `--depth`"]),
        ("rl §—set learning on", &["Write `--set`"]),
        ("watch §–l 1", &["Write `-l`"]),
        ("source §“b.soar”", &["curly quote", "Write `\"`"]),
        ("watch 0\n§\u{feff}watch 1", &["U+FEFF"]),
    ]);
}

#[test]
fn any_character_may_stand_in_comments_documentation_bars_and_echoes() {
    let agent = kernel().create_agent("a").unwrap();
    let text =
        "# – “x”\necho – é\nsp {a \"it’s – fine\" # →\n (state <s> ^b |é–|) ;# ≥\n--> (write |“|)}";
    assert_eq!(agent.source(Folder::new().write("é – b.soar", text)).unwrap().warnings, []);
    assert_says(agent.execute("print a").unwrap(), &["^b |é–|"]);
}

#[test]
fn bytes_that_are_not_text_are_errors_but_in_comments() {
    let agent = kernel().create_agent("a").unwrap();
    let found =
        errors(&agent, b"# caf\xe9\nsp {a (state <s> \x96^b c) # \xff\n--> (write |caf\xe9|)}");
    let [dash, accent] = &found[..] else { panic!("{found:#?}") };
    assert_says(dash, &[":2:18: ", "not UTF-8", "Type it again"]);
    assert_says(accent, &[":3:16: ", "not UTF-8", "save the file as UTF-8"]);
}

#[test]
fn a_typed_command_is_told_its_column() {
    let agent = kernel().create_agent("a").unwrap();
    let refusal = |line| agent.execute(line).unwrap_err();
    assert_says(refusal("print -–depth 2 s1"), &["column 8: ", "en dash", "`--depth`"]);
    assert_says(refusal("sp {a\n(state <s> –^b) --> (halt)}"), &["line 2, column 12: "]);
    assert_eq!(agent.rule_names().unwrap(), [""; 0]);
}

#[test]
fn documents_and_windows_paths_are_refused_with_their_cause() {
    assert_each_is_placed(&[
        ("§{\\rtf1\\ansi\n\\f0 sp \\{a\\\n}", &["RTF", "plain text"]),
        ("§PK\x03\x04\x14\0", &["Word"]),
        ("§<!DOCTYPE html>\n<p>sp</p>", &["web page"]),
        ("source lib§\\moves.soar", &["backslash", "`libmoves.soar`", "`lib/moves.soar`"]),
        ("source \"lib§\\north.soar\"", &["backslash", "lib/north.soar"]),
        ("pushd lib§\\moves", &["backslash"]),
        ("smem --set path data§\\old.db", &["backslash", "data/old.db"]),
    ]);
}

#[test]
fn a_stray_escape_is_not_taken_for_part_of_a_path() {
    assert_each_is_placed(&[
        ("smem --add {(<a> ^colour teal)}§\\n", &["`\\n` as a word of its own"]),
        ("epmem --set learning on §\\t", &["`\\t` as a word of its own"]),
        ("sp {a (state <s> ^b c) --> (halt)}\n§\\n", &["`\\n` as a word of its own"]),
        ("source b.soar§\\n", &["control character", "Remove the `\\n`"]),
    ]);
}

#[test]
fn a_rule_in_quotes_is_read_after_its_escapes() {
    let agent = kernel().create_agent("a").unwrap();
    let text = r#"sp "r \"doc\"\n(state <s> ^superstate nil) --> (<s> ^a \|x y\|)""#;
    assert_eq!(agent.source(Folder::new().write("a.soar", text)).unwrap().rules, 1);
    assert_says(agent.execute("print r").unwrap(), &["\"doc\"", "^a |x y|"]);
    drop(agent);
    assert_each_is_placed(&[(r#"sp "r \"doc\" (state <s> §b c) --> (halt)""#, &["Expected `^`"])]);
}

#[test]
fn a_file_that_turns_tcl_on_is_told_that_there_is_none() {
    assert_each_is_placed(&[
        ("soar tcl on\n§variable LIMIT 3", &["no Tcl"]),
        ("tcl on\n§NGS_DefineGoal find the way home", &["no Tcl"]),
        ("soar tcl on\nsp \"a §[top-state <s>] --> (halt)\"", &["a Tcl command", "no Tcl"]),
    ]);
}

#[test]
fn a_name_in_another_normal_form_is_found_without_a_warning() {
    let agent = kernel().create_agent("a").unwrap();
    let folder = Folder::new();
    folder.write("re\u{300}gles/e\u{301}te\u{301}.soar", "sp {a (state <s> ^b c) --> (halt)}");
    let loaded =
        agent.source(folder.write("a.soar", "pushd r\u{e8}gles; source \u{e9}t\u{e9}.soar"));
    let loaded = loaded.unwrap();
    assert_eq!((loaded.rules, loaded.warnings.len()), (1, 0));
}

#[test]
fn a_folder_in_another_letter_case_is_found() {
    let agent = kernel().create_agent("a").unwrap();
    let folder = Folder::new();
    folder.write("lib/x.soar", "source y.soar");
    folder.write("lib/y.soar", "sp {a (state <s> ^b c) --> (halt)}");
    let is_case_sensitive = !folder.path("LIB").exists();
    for text in ["source Lib/X.soar", "pushd LIB\nsource x.soar"] {
        let loaded = agent.source(folder.write("a.soar", text)).unwrap();
        assert_eq!((loaded.rules, loaded.warnings.len()), (1, is_case_sensitive.into()));
        for warning in &loaded.warnings {
            assert_says(warning, &["loads lib", "letter case"]);
        }
    }
}

#[test]
fn a_syntax_error_says_where_it_is_and_what_is_missing() {
    assert_each_is_placed(&[
        ("sp {a\n (state <s> ^b c§\n-->\n (halt)}", &["in the rule a: Expected `)`", "a.soar:1"]),
        (
            "sp {a (state <s> ^b <c>§\n (<c> ^d e)\n (<c> ^f g) --> (halt)}",
            &["`)`", "`(state <s> ^b`"],
        ),
        ("sp {a (state <s> ^b <c>§\n -(<c> ^d e) --> (halt)}", &["`)`"]),
        ("sp {a (state <s> ^b c) --> (<s> ^d <e>§\n (<e> ^f g)}", &["`)` to close the action"]),
        ("sp {a (state <s> ^b c) --> (<s> ^d e§\n (write |x|)}", &["`)` to close the action"]),
        ("sp {a (state <s> ^b c) --> (<s> ^d (+ 1 2)§}", &["`)`"]),
        ("sp {a §(\n(state <s> ^b c) --> (halt)}", &["found two"]),
        ("sp {a (state <s> ^b c)§) --> (halt)}", &["one too many"]),
        ("sp {a (state <s> ^b <c>)\n §<c> ^d e) --> (halt)}", &["Expected `(`", "`<c>`"]),
        ("sp {a (state <s> §b c) --> (halt)}", &["Expected `^` before the attribute `b`"]),
        ("sp {a (state §<s ^b c) --> (halt)}", &["a variable"]),
        ("sp {a (state <s> ^b c) §-> (halt)}", &["Expected `-->`", "`->`"]),
        ("sp {a (state <s> ^b c) (<s> ^d e)§}", &["Expected `-->`"]),
        ("sp {a (state <s> ^b << c d§) --> (halt)}", &["Expected `>>`"]),
        ("sp {a (state <s> ^b << c §d>>) --> (halt)}", &["a space before"]),
        ("sp {a (state <s> ^b { <c> > 1.5 §)\n--> (halt)}", &["Expected `}`"]),
        ("sp {a (state <s> ^b <>§) --> (halt)}", &["a value after `<>`"]),
        ("sp {a (state <s> ^b c) --> (<s> ^d§)}", &["a value"]),
        ("sp {a (state <s> ^b c) --> (§s ^d e)}", &["a variable"]),
        ("sp {a (state <s> ^b c) --> (write §\"x\")}", &["between bars"]),
        ("sp {a (state <s> ^b c) --> (write §|x)}", &["another `|`"]),
        ("sp {a (state <s> ^b c) --> (halt)§\n\nsp {b (state <s> ^b c) --> (halt)}", &["`}`"]),
        ("sp {a (state <s> ^b c) --> (halt)}§}", &["too many"]),
        ("sp {§r1 (state <s> ^b c) --> (halt)}", &["an identifier"]),
        ("sp {§(state <s> ^b c) --> (halt)}", &["the rule's name"]),
        ("sp {a (state <s> ^b c)\n--> (<s> ^b d) (§<x> ^d e)}", &["not tested"]),
        ("sp {a (state <s> ^b c)\n--> (<s> ^d (§mod 1))}", &["number of arguments"]),
    ]);
}

#[test]
fn what_would_hang_or_crash_soars_parser_never_reaches_it() {
    let nested = format!(
        "sp {{a (state <s> ^b c) --> (<s> ^d {}§{}}}",
        "(+ ".repeat(199),
        "(+ ".repeat(100_000)
    );
    assert_each_is_placed(&[
        (
            "sp {a (state <s> ^n <x>)\n--> (<s> ^odd (§(mod <x> 2)*8))}",
            &["a function's name", "(* (mod"],
        ),
        (
            "sp {a (state <s> ^n <x>) --> (<s> ^n <x> - (+ <x> 1) (§(+ <x> 1)))}",
            &["a function's name"],
        ),
        ("gp {a (state <s> ^n [1 2]) --> (§(halt))}", &["a function's name"]),
        ("sp {a (state <s> ^b c) --> (§}", &["a function's name"]),
        ("sp {a (state <s> ^b c) --> (§|a\\|b| 1)}", &["a function's name"]),
        (&nested, &["nested"]),
    ]);
}

#[test]
fn every_error_of_a_project_is_listed_and_nothing_after_the_first_takes_effect() {
    let kernel = kernel();
    let folder = Folder::new();
    let agent = kernel.create_agent("a").unwrap();
    folder.write("more.soar", "\n\n  sp {far (state <s> ^b c) --> (<x> ^d e)}");
    let text = "sp {good (state <s> ^b c) --> (halt)}
sp {one (state <s> ^b c --> (halt)}
sp {late (state <s> ^b d) --> (halt)}
sp {open (state <s> ^b c) --> (halt)
source more.soar
soar max-goal-depth 7
frobnicate
sp {early (state <s> ^b c)}
  --> (halt)
}";
    let Err(Error::Source(error)) = agent.source(folder.write("a.soar", text)) else { panic!() };
    let places: Vec<_> = error.diagnostics.iter().map(|error| (error.line, error.column)).collect();
    assert_eq!(places, [(2, 25), (4, 37), (3, 33), (7, 1), (8, 27)], "{error:#}");
    assert_says(&error.diagnostics[2], &["more.soar:3:33: in the rule far", "sourced from"]);
    assert_says(&error.diagnostics[3], &["frobnicate", &format!("Soar {}", kernel.version())]);
    assert_eq!(agent.rule_names().unwrap(), ["good"]);
    assert_says(agent.execute("soar max-goal-depth").unwrap(), &["100"]);

    assert_eq!(errors(&agent, "sp {\n".repeat(50_000)).len(), 100);
}

#[test]
fn a_missing_folder_is_one_error_however_much_is_loaded_from_it() {
    assert_each_is_placed(&[
        ("§pushd lost\nsource a.soar\npushd deeper\nsource b.soar\npopd\npopd", &["no folder"]),
        ("§cd lost\nsource b.soar", &["no folder"]),
    ]);
    let errors = errors(&kernel().create_agent("a").unwrap(), "pushd lost\npopd\nsource b.soar");
    assert_eq!(Vec::from_iter(errors.iter().map(|error| error.line)), [1, 3]);
}
