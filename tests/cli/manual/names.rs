//! The pages that list names lack none, and no page shows a flag that the program lacks.

use std::{collections::BTreeSet, fs, path::Path};

use super::page::Page;
use crate::support::{Desk, repository};

/// The words between backticks in a text.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// The names in the first column of a page's tables.
fn listed(page: &Page) -> BTreeSet<&str> {
    let cells = page.text.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
    cells.flat_map(quoted).collect()
}

#[test]
fn every_scenario_key_has_a_row() {
    let (desk, page) = (Desk::new(), Page::named("scenarios"));
    let rows = listed(&page);
    let case = "[[case]]\nname = 'a'\n";
    for table in ["", case, &format!("{case}[case.expect]\n"), &format!("{case}[[case.change]]\n")]
    {
        // The program answers an unknown key with all the keys that it knows in that table.
        desk.write("s.toml", format!("{table}zzz = 1"));
        let refusal = desk.eaters("test s.toml --agent greedy", &[]).exits(2).stderr;
        let keys = Vec::from_iter(quoted(refusal.split_once("expected one of").unwrap().1));
        assert!(keys.len() >= 3, "{refusal}");
        for key in keys {
            assert!(rows.contains(key), "{page} has no row for `{key}`");
        }
    }
}

#[test]
fn every_environment_variable_has_a_row() {
    let page = Page::named("reference");
    let mut variables = BTreeSet::new();
    find_variables(Path::new(&repository("crates")), &mut variables);
    assert!(variables.contains("EATERS_OFFLINE") && variables.contains("NETRC"), "{variables:?}");
    let rows = listed(&page);
    for variable in variables {
        assert!(rows.contains(variable.as_str()), "{page} has no row for `{variable}`");
    }
}

/// Adds the variables that the source under a folder reads by name. The system's own are left out.
fn find_variables(folder: &Path, variables: &mut BTreeSet<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        if ["tests", "benches", "examples", "build"].contains(&stem) {
            continue;
        }
        if path.is_dir() {
            find_variables(&path, variables);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(&path).unwrap();
            let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for call in ["var(\"", "var_os(\"", "variable(\""] {
                let names = source.split(call).skip(1).filter_map(|rest| rest.split('"').next());
                let is_ours = |name: &&str| !["PATH", "PYTHONPATH"].contains(name);
                variables.extend(names.filter(is_ours).map(str::to_owned));
            }
        }
    }
}

/// This also covers the commands that are not run, such as those of the changelog.
#[test]
fn every_flag_that_is_shown_exists() {
    let reference = Page::named("reference").text;
    let section = |command: &str| {
        let (_, rest) = reference.split_once(&format!("\n## {command}\n"))?;
        rest.split("\n## ").next()
    };
    let mut flags = 0;
    for page in Page::all().filter(|page| page.name() != "reference") {
        let spans = page.spans().into_iter();
        let blocks = page.blocks().into_iter().filter(|block| block.language == "sh");
        let all = Vec::from_iter(spans.chain(blocks.map(|block| block.text.replace("\\\n", ""))));
        for line in all.iter().flat_map(|code| code.lines()) {
            let Some((_, words)) = line.rsplit_once("eaters ") else { continue };
            // What follows a quote or a `#` is not for this program.
            let words = Vec::from_iter(words.split(['"', '\'', '#']).next().unwrap().split(' '));
            let command = |length| section(&format!("eaters {}", words.get(..length)?.join(" ")));
            let Some(own) = command(2).or(command(1)) else { continue };
            for flag in words.iter().filter(|word| word.starts_with("--")) {
                let names = quoted(own).chain(quoted(section("eaters").unwrap()));
                let mut names = names.filter_map(|name| name.split([' ', '.']).next());
                assert!(names.any(|name| name == *flag), "{page}: {flag} in {line}");
                flags += 1;
            }
        }
    }
    assert!(flags >= 100, "only {flags} flags were found");
}
