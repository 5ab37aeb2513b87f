//! Writes the manual's reference from the program's own help, and tests that it is current.

use std::{fs, path::Path};

use clap::{Arg, Command, CommandFactory, builder::StyledStr};
use expect_test::expect_file;

use crate::Cli;

/// The last line of the part that is not generated.
const MARK: &str =
    "<!-- The rest is generated from the program's own help. CONTRIBUTING.md says how. -->\n";

#[test]
fn the_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/reference.md");
    let old = fs::read_to_string(&path).unwrap();
    let (head, _) = old.split_once(MARK).unwrap();
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    expect_file![path].assert_eq(&format!("{head}{MARK}{}", section(&program, "")));
}

/// A command's section, and those of the commands under it. `parent` is the words that come before its name.
fn section(command: &Command, parent: &str) -> String {
    let name = format!("{parent}{}", command.get_name());
    let usage = command.clone().render_usage().to_string();
    let usage = usage.trim_start_matches("Usage: ");
    let mut text = format!("\n## {name}\n\n{}\n\n`{usage}`\n", about(command));

    let subcommands = Vec::from_iter(command.get_subcommands().filter(|sub| !sub.is_hide_set()));
    if !subcommands.is_empty() {
        text += "\n| Command | Does |\n|---|---|\n";
    }
    for subcommand in &subcommands {
        let own = subcommand.get_name();
        let anchor = format!("{name} {own}").replace(' ', "-");
        text += &format!("| [`{own}`](#{anchor}) | {} |\n", prose(subcommand.get_about()));
    }

    // What every command takes is listed once, for the program itself.
    let is_own = |arg: &&Arg| parent.is_empty() || !(arg.is_global_set() || arg.get_id() == "help");
    let mut arguments = Vec::from_iter(command.get_arguments().filter(is_own));
    arguments.retain(|arg| !arg.is_hide_set());
    arguments.sort_by_key(|arg| !arg.is_positional());
    if !arguments.is_empty() {
        let heading = if parent.is_empty() { "Flag of any command" } else { "Argument" };
        text += &format!("\n| {heading} | Meaning |\n|---|---|\n");
        text.extend(arguments.into_iter().map(row));
    }
    text.extend(subcommands.iter().map(|subcommand| section(subcommand, &format!("{name} "))));
    text
}

fn about(command: &Command) -> String {
    prose(command.get_long_about().or(command.get_about()))
}

fn row(arg: &Arg) -> String {
    // A flag that has no long name is shown by its short one already.
    let short = match (arg.get_short(), arg.get_long()) {
        (Some(short), Some(_)) => format!("`-{short}`, "),
        _ => String::new(),
    };
    let mut meaning = prose(arg.get_long_help().or(arg.get_help()));
    if arg.get_action().takes_values() {
        let values = arg.get_possible_values();
        let values = Vec::from_iter(values.iter().map(|value| format!("`{}`", value.get_name())));
        if !values.is_empty() && !arg.is_hide_possible_values_set() {
            meaning += &format!(" One of {}.", values.join(", "));
        }
        if let ([default], false) = (arg.get_default_values(), arg.is_hide_default_value_set()) {
            meaning += &format!(" Default: `{}`.", default.display());
        }
    }
    format!("| {short}`{}` | {meaning} |\n", arg.to_string().replace('|', "\\|"))
}

/// Help as sentences on one line, which Markdown shows as they are.
fn prose(help: Option<&StyledStr>) -> String {
    let help = help.expect("every command and flag has help").to_string();
    let mut line = Vec::from_iter(help.split_whitespace()).join(" ");
    while let Some((before, rest)) = line.split_once(" [default: ") {
        let (default, after) = rest.split_once(']').unwrap();
        line = format!("{}. Default: {default}{after}", before.trim_end_matches('.'));
    }
    let mut text = String::new();
    let mut is_code = false;
    for character in line.trim_end_matches('.').chars() {
        is_code ^= character == '`';
        if character == '|' || (!is_code && "\\<*[".contains(character)) {
            text.push('\\');
        }
        text.push(character);
    }
    text + "."
}
