//! One module for each command.

mod check;
mod grade;
mod lab;
mod maps;
mod merge;
mod new;
mod pacs;
mod replay;
mod run;
mod soar;
mod test;
mod tournament;

use clap::{CommandFactory, Subcommand};

use crate::{
    Cli,
    failure::{Failure, Result, Verdict},
    host::SoarFlag,
    output,
};

#[derive(Subcommand)]
pub(crate) enum Command {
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
}

impl Command {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        match self {
            Self::Lab(command) => command.run(soar),
            Self::Run(command) => command.run(soar),
            Self::Check(command) => command.run(soar),
            Self::New(command) => command.run(),
            Self::Test(command) => command.run(soar),
            Self::Grade(command) => command.run(soar),
            Self::Tournament(command) => command.run(soar),
            Self::Merge(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Maps(command) => command.run(),
            Self::Pacs(command) => command.run(soar),
            Self::Soar(command) => command.run(soar),
            Self::Completions { shell } => {
                // The generator panics on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "eaters", &mut script);
                output::print(String::from_utf8_lossy(&script).trim_end()).map(|()| Verdict::Passed)
            }
            Self::Worker => crate::host::serve().map_err(Failure::input).map(|()| Verdict::Passed),
        }
    }
}
