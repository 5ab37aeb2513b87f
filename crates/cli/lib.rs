//! The `eaters` program: flags, printing and exit statuses. All else is in the libraries.
//!
//! This crate is internal, and may change in any release. It is a library only because the same code
//! takes a third longer to compile as a binary.

#![forbid(unsafe_code)]

mod annotation;
mod batch;
mod classroom;
mod commands;
mod examples;
mod failure;
mod flags;
mod host;
mod output;
mod python_launcher;
#[cfg(test)]
mod reference;
mod screen;
mod summary;
mod table;

use std::process::ExitCode;

use clap::{ArgAction, Parser};

use crate::{commands::Command, host::SoarFlag};

const EXAMPLES: &str = "\
Examples:
  eaters lab                            Play and debug agents in a browser
  eaters run --watch                    Watch the example agent play
  eaters run my.soar greedy --games 50  Play your agent against a built-in player
  eaters check my.soar                  Find misspelt attributes before playing

Exit status: 0 done; 1 an agent or a check failed; 2 wrong usage or unusable input.";

/// Eaters, the Soar tutorial's game, for real Soar agents.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    soar: SoarFlag,
    /// Log what is going on; twice for more.
    #[arg(short, long, global = true, action = ArgAction::Count, display_order = 900)]
    verbose: u8,
}

/// Does what this process's command line asks for.
pub fn main() -> ExitCode {
    // Workers start often, and have no use for the whole command line's parser.
    let cli = if std::env::args_os().skip(1).eq([host::WORKER]) {
        Cli { command: Command::Worker, soar: SoarFlag::default(), verbose: 0 }
    } else {
        eaters_wording::set_user_folder(&std::env::current_dir().unwrap_or_default());
        // On Windows, `*.soar` is for the program to expand.
        Cli::parse_from(wild::args_os())
    };
    output::start_logging(cli.verbose);
    match cli.command.run(&cli.soar) {
        Ok(verdict) => verdict.into(),
        Err(failure) => failure.exit(),
    }
}
