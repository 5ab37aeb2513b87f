//! Grading a class.

mod class_page;
mod gradebook;
mod publish;
mod record;
mod student_page;

use eaters_arena::{Player, WorkerHandle};
use eaters_game::{CommandLine, WorldProgram};

use self::record::{GradingPlan, PlannedSubmission};
pub use self::{
    gradebook::{Grade, Gradebook},
    record::Outcome,
};
pub(crate) use self::{publish::publish, record::Graded};
use crate::{
    digest::{digest, digest_of},
    error::Error,
    folder::{Done, Folder, ISOLATED, Manifest, Run, Settings, Task, check_same_class},
    limits::limits_setting,
    pages::page_names,
    programs::Programs,
    submission::{Student, Submission, Summary},
    testing::ScenarioRun,
};

pub(crate) const COMMAND: &str = "grade";

/// Goes into the name of a record whose verdicts the first two releases may have reached otherwise.
/// Their records are then not found, so they are played again and never mixed with new ones.
const NEW_MEANING: &str = "exact commands, whole texts and (failed)";

/// Grades each submission that has no result in the run's folder yet, and writes the gradebook and
/// the pages. `progress` is called with the number done and the total.
pub fn grade(
    scenario_run: &ScenarioRun<'_>,
    submissions: &[Submission],
    run: &Run,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Done<Gradebook>, Error> {
    let settings = settings(scenario_run)?;
    let settings_digest = if scenario_run.scenario.needs_soar() {
        digest_of(&(&settings, ISOLATED))
    } else {
        digest_of(&settings)
    };
    let has_changed_its_meaning = scenario_run.scenario.has_changed_its_meaning();
    let summaries: Vec<_> = submissions.iter().map(Submission::summary).collect();
    let record = |(submission, summary): (&Submission, &Summary)| {
        let name =
            digest([&settings_digest, &digest_of(&submission.file_names()), &summary.digest]);
        if has_changed_its_meaning || summary.may_call_failed {
            digest([&name, NEW_MEANING])
        } else {
            name
        }
    };
    let records = submissions.iter().zip(&summaries).map(record).collect();
    let title = scenario_run.scenario.title.clone();
    let plan = GradingPlan { title, submissions: plan(submissions, &summaries) };
    let manifest = Manifest::new(settings, plan, records);

    let is_same_class = |earlier: &Manifest<GradingPlan>| {
        check_same_class(&run.out, &earlier.plan.entrants_as_in(&manifest.plan), &manifest.plan)
    };
    let points: Vec<_> = scenario_run.scenario.cases.iter().map(|case| case.points).collect();
    let is_plausible = |graded: &Graded| graded.offers(&points);
    let folder =
        Folder::open(&run.out, &manifest, run.shard.is_some(), is_same_class, is_plausible)?;
    let work = |worker: &mut WorkerHandle, index: usize| {
        let candidate = submissions[index].unpack();
        Graded::new(&candidate, scenario_run.grade(worker, &candidate)).into()
    };
    let uploads = submissions.iter().flat_map(Submission::paths).map(Into::into);
    let mut done = folder.run_pending(&Task {
        host: scenario_run.host,
        run,
        records: &manifest.records,
        programs: Programs::new(&commands(scenario_run), &Vec::from_iter(uploads)),
        has_program: &|_| true,
        work: &work,
        progress,
    })?;
    if run.shard.is_none() {
        done.results = Some(publish(&folder, &manifest, run.jobs)?);
    }
    Ok(done)
}

/// The scenario's world and `cmd:` opponents.
fn commands(scenario_run: &ScenarioRun<'_>) -> Vec<CommandLine> {
    let mut programs = Vec::new();
    for case in &scenario_run.scenario.cases {
        programs.extend(case.setup.program().and_then(WorldProgram::command));
        programs.extend(case.opponents.iter().filter_map(Player::command));
    }
    programs
}

/// What the results depend on. The scenario's comments are left out, and the seed is hashed.
fn settings(scenario_run: &ScenarioRun<'_>) -> Result<Settings, Error> {
    let ScenarioRun { scenario, conditions, .. } = scenario_run;
    let settings = [
        ("command", COMMAND.to_owned()),
        ("game", scenario.game.to_string()),
        ("scenario", scenario.digest()),
        ("seed", digest_of(&(conditions.seed, &conditions.game_seeds))),
        ("limits", limits_setting(conditions.limits)),
        ("soar", scenario_run.host.soar_version()?),
    ];
    Ok(settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

fn plan(submissions: &[Submission], summaries: &[Summary]) -> Vec<PlannedSubmission> {
    let pages = page_names(submissions.iter().map(|submission| {
        let Student { name, id, .. } = &submission.student;
        (name.as_str(), id.as_deref(), submission.file_names())
    }));
    let planned = |((submission, summary), page): ((&Submission, &Summary), _)| PlannedSubmission {
        student: Student { late: summary.is_late, ..submission.student.clone() },
        files: submission.file_names(),
        page,
    };
    submissions.iter().zip(summaries).zip(pages).map(planned).collect()
}
