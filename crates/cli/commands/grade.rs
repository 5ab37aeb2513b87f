//! `eaters grade`.

use std::{path::PathBuf, slice};

use eaters_classroom::{Handout, ScenarioFile, ScenarioRun, Submission};

use crate::{
    classroom::{FolderFlags, PlayFlags, ScenarioGameFlag, WorksheetFlag, report_grades},
    examples,
    failure::{Failure, Result, Verdict},
    host::SoarFlag,
};

const EXAMPLES: &str = "\
Examples:
  eaters grade lab.toml submissions --out grades
  eaters grade lab.toml submissions --out grades --seed 60221407613906 --entry eater.soar
  eaters grade lab.toml submissions --out grades --worksheet Grades.csv

A broken submission is a result, so the exit status is 1 only if one could not be graded.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Grade {
    /// The scenario file.
    #[arg(value_name = "SCENARIO.toml")]
    scenario: PathBuf,
    /// A folder of Soar files, folders and zips, such as a download from Canvas or Moodle.
    #[arg(value_name = "SUBMISSIONS_DIR")]
    submissions: PathBuf,
    #[command(flatten)]
    folder: FolderFlags,
    #[command(flatten)]
    worksheet: WorksheetFlag,
    #[command(flatten)]
    game: ScenarioGameFlag,
    #[command(flatten)]
    play: PlayFlags,
}

impl Grade {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        let file = ScenarioFile::read(&self.scenario)?;
        let scenario = file.scenario(&examples::roster(self.game.or_that_of(&file)?))?;
        let conditions = self.play.conditions();
        let worksheet = self.worksheet.read()?;
        let entry = self.play.entry.as_deref();
        let handout = Handout::of(slice::from_ref(&scenario));
        let found = Submission::all_in(&self.submissions, &self.folder.out)?.into_iter();
        let submissions: Vec<_> =
            found.map(|submission| submission.with_entry(entry).with_handout(&handout)).collect();
        let host = soar.host(true)?;
        let exam = ScenarioRun::new(&host, &scenario, &conditions, None).map_err(Failure::input)?;
        let gradebook = self.folder.run(&self.play.jobs, "submissions", |run, progress| {
            eaters_classroom::grade(&exam, &submissions, run, &|done, all| progress.show(done, all))
        })?;
        let Some(gradebook) = gradebook else { return Ok(Verdict::Passed) };
        report_grades(&gradebook, worksheet, &self.folder.out)
    }
}
