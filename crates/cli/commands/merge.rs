//! `eaters merge`.

use std::path::PathBuf;

use eaters_classroom::Merged;

use crate::{
    classroom::{WorksheetFlag, print_leaderboard, report_grades},
    failure::{Failure, Result, Verdict},
    flags::JobsFlag,
};

const EXAMPLES: &str = "\
Example:
  parallel eaters grade lab.toml submissions --shard {}/3 --out part{} ::: 1 2 3
  eaters merge part1 part2 part3 --out grades";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("jobs", |arg| arg.hide(true)))]
pub(crate) struct Merge {
    /// The folders that the shards wrote to.
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder for the results, which may be one of those.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    worksheet: WorksheetFlag,
    #[command(flatten)]
    jobs: JobsFlag,
}

impl Merge {
    pub(crate) fn run(self) -> Result<Verdict> {
        let worksheet = self.worksheet.read()?;
        let [first, others @ ..] = &self.shards[..] else {
            return Err(Failure::input("there is nothing to merge"));
        };
        match eaters_classroom::merge(first, others, &self.out, self.jobs.get())? {
            Merged::Gradebook(gradebook) => report_grades(&gradebook, worksheet, &self.out),
            Merged::Leaderboard(board) => {
                if worksheet.is_some() {
                    log::warn!("a tournament has no grades, so the worksheet is not filled in");
                }
                print_leaderboard(&board, &self.out)?;
                Ok(Verdict::failed_if(!board.missing.is_empty()))
            }
        }
    }
}
