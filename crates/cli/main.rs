//! The `eaters` program: flags, printing and exit statuses. All else is in the libraries.

#![forbid(unsafe_code)]

mod batch;
mod classroom;
mod commands;
mod examples;
mod failure;
mod flags;
mod host;
mod screen;
mod summary;
mod table;
mod talk;

use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, Parser, Subcommand};

use crate::{
    commands::{check, grade, lab, maps, merge, new, pacs, replay, run, soar, test, tournament},
    failure::{Result, Verdict},
    host::SoarFlag,
};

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

#[derive(Subcommand)]
enum Command {
    Lab(Box<lab::Lab>),
    Run(Box<run::Run>),
    Check(check::Check),
    New(new::New),
    Test(test::Test),
    Grade(grade::Grade),
    Tournament(tournament::Tournament),
    Merge(merge::Merge),
    Replay(replay::Replay),
    Maps(maps::Maps),
    #[command(subcommand)]
    Pacs(pacs::Pacs),
    #[command(subcommand)]
    Soar(soar::Soar),
    /// Print a script that completes commands and flags in a shell.
    #[command(after_help = "Example:\n  source <(eaters completions bash)")]
    Completions {
        /// The shell.
        shell: clap_complete::Shell,
    },
    /// Host Soar agents for another eaters process.
    #[command(hide = true)]
    Worker,
    /// Host the game of a lab.
    #[command(hide = true)]
    LabWorker,
}

fn main() -> ExitCode {
    // On Windows, `*.soar` is for the program to expand.
    let cli = Cli::parse_from(wild::args_os());
    talk::start_logging(cli.verbose);
    match dispatch(cli.command, &cli.soar) {
        Ok(verdict) => verdict.into(),
        Err(failure) => failure.exit(),
    }
}

fn dispatch(command: Command, soar: &SoarFlag) -> Result<Verdict> {
    match command {
        Command::Lab(command) => command.run(soar),
        Command::Run(command) => command.run(soar),
        Command::Check(command) => command.run(soar),
        Command::New(command) => command.run(),
        Command::Test(command) => command.run(soar),
        Command::Grade(command) => command.run(soar),
        Command::Tournament(command) => command.run(soar),
        Command::Merge(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Maps(command) => command.run(),
        Command::Pacs(command) => command.run(soar),
        Command::Soar(command) => command.run(soar),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "eaters", &mut script);
            talk::print(String::from_utf8_lossy(&script).trim_end()).map(|()| Verdict::Passed)
        }
        Command::LabWorker => {
            eaters_lab::serve_worker().map_err(failure::Failure::input).map(|()| Verdict::Passed)
        }
        Command::Worker => {
            eaters_arena::serve().map_err(failure::Failure::input).map(|()| Verdict::Passed)
        }
    }
}
