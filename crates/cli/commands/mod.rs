//! One module for each command.

mod check;
mod grade;
pub(crate) mod gym;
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

// To build every command's flags would take a tenth of a small test's instructions.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Play and debug agents in a browser. Soar's debugger is part of the page.
    Lab(Box<lab::Lab>),
    /// Play a game, or a batch of them.
    Run(Box<run::Run>),
    /// Load Soar agents, and check their rules against the links and each other.
    ///
    /// Reports misspelt attributes and values, paths beyond the view, rules that replace each other and
    /// Soar's own warnings. A map or config matters only if it has its own objects or vision. The
    /// comment `# eaters: allow` on the line before a rule silences the check for that rule.
    Check(check::Check),
    /// Start a project, or write out a lab or the examples.
    New(new::New),
    /// Test an agent against scenario files.
    Test(test::Test),
    /// Grade a folder of submissions: a gradebook, a page for each student and one for the class.
    Grade(grade::Grade),
    /// Rank players, or a folder of submissions, on a leaderboard.
    Tournament(tournament::Tournament),
    /// Put the shards of a grading or a tournament together, and write the reports.
    Merge(merge::Merge),
    /// Show, check or export a game that was saved with --record. It needs neither Soar nor the players.
    Replay(replay::Replay),
    /// List the built-in maps, or draw a map.
    ///
    /// Anywhere but on a terminal, a map is drawn as a file that --map can read.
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
    #[command(hide = true)]
    Gym(gym::Gym),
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
            Self::Gym(command) => command.run(soar),
            Self::Worker => crate::host::serve().map_err(Failure::input).map(|()| Verdict::Passed),
        }
    }
}
