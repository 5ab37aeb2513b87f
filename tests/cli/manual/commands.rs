//! What counts as a command of the manual, and the few commands that these tests do not run.

use super::page::Page;

/// How each command starts that no test runs, and why none can.
const NEVER_RUN: [(&str, &str); 3] = [
    ("docker build ", "It needs Docker's daemon and a registry"),
    ("xattr ", "It is for macOS, and for a file that a browser has downloaded"),
    ("ssh ", "It needs a second machine"),
];

/// How each command starts that needs a wheel, a build or a host of its own, and the file that runs it.
const RUN_ELSEWHERE: [(&str, &str); 10] = [
    ("uv ", "tests/wheel/test_installing.py"),
    ("uvx ", "tests/wheel/test_installing.py"),
    ("pip ", "tests/wheel/test_installing.py"),
    ("pipx ", "tests/wheel/test_installing.py"),
    ("eaters soar install --from ", "tests/wheel/test_installing.py"),
    ("unshare -rn python host.py", "tests/attach/scenes.py"),
    ("cargo test", ".ci/run"),
    ("cargo doc ", ".ci/run"),
    ("cargo install ", ".ci/install"),
    ("cargo run ", ".ci/install"),
];

/// How the pieces of code start that only look like commands.
const NOT_COMMANDS: [&str; 8] = [
    "operator ",
    "state no-change",
    "sp {propose*go",
    "import eaters",
    "left fire",
    "width height",
    "rules (1).soar",
    "test NAME {",
];

/// Whether a command is left to another test, or to none.
pub(super) fn is_excused(page: &Page, command: &str) -> bool {
    // The other commands of this page are benchmarks, which take minutes and need a release build.
    let is_benchmark = page.name() == "performance" && !is_for_eaters(command);
    let mut starts = NEVER_RUN.iter().chain(&RUN_ELSEWHERE);
    is_benchmark || starts.any(|(start, _)| command.starts_with(start))
}

pub(super) fn is_for_eaters(command: &str) -> bool {
    command.trim_start_matches("time ").starts_with("eaters ")
}

/// The commands in a page's sentences and tables that are not excused. A lone word is only a name.
pub(super) fn in_sentences(page: &Page) -> Vec<String> {
    let mut spans = page.spans();
    spans.retain(|span| is_command(span) && !is_excused(page, span));
    spans
}

fn is_command(span: &str) -> bool {
    let Some((first, rest)) = span.split_once(' ') else { return false };
    let is_program = first.starts_with(|c: char| c.is_ascii_lowercase() || c == '.')
        && first.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    let is_setting = ["= ", "-= ", "+= ", "{ "].iter().any(|sign| rest.starts_with(sign));
    // The reference gives each command's usage, which is generated from the program.
    let is_usage = rest.contains("[OPTIONS]");
    is_program
        && !is_setting
        && !is_usage
        && !NOT_COMMANDS.iter().any(|start| span.starts_with(start))
}

#[test]
fn every_excuse_is_needed_and_true() {
    let manual = String::from_iter(Page::for_users().map(|page| page.text));
    let excused = NEVER_RUN.iter().chain(&RUN_ELSEWHERE).map(|(start, _)| start);
    for start in excused.chain(&NOT_COMMANDS) {
        let is_shown =
            ["`", "\n"].iter().any(|before| manual.contains(&format!("{before}{start}")));
        assert!(is_shown, "the manual no longer has `{start}`");
    }
    for (start, file) in RUN_ELSEWHERE {
        let text = std::fs::read_to_string(crate::support::repository(file)).unwrap();
        assert!(text.contains(start), "{file} does not run `{start}`");
    }
}
