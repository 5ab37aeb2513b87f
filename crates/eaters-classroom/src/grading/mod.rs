//! Grading a class.

mod gradebook;
mod publish;
mod record;

use std::collections::HashSet;

use eaters_arena::{Game, Worker};
use serde_json::json;

pub(crate) use self::publish::publish;
use self::record::{Graded, Plan, PlannedSubmission};
pub use self::{
    gradebook::{Gradebook, Mark},
    record::Outcome,
};
use crate::{
    digest::{digest, digest_of},
    error::Error,
    exam::Exam,
    folder::{Done, Folder, Manifest, Run, Settings},
    limits::{limits_setting, probe_soar},
    scenario::Case,
    submission::{Submission, digest_of_player},
    text::slug,
};

pub(crate) const COMMAND: &str = "grade";

/// Grades each submission that has no result in the run's folder yet, and writes the gradebook and
/// the pages. `progress` is called with the number done and the total.
///
/// # Errors
/// If Soar does not work, or the folder cannot be written or has results of other settings.
pub fn grade<G: Game>(
    exam: &Exam<'_, G>,
    submissions: &[Submission],
    run: &Run,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Done<Gradebook>, Error> {
    let settings = settings(exam)?;
    let settings_digest = digest_of(&settings);
    let record =
        |it: &Submission| digest([&settings_digest, &digest_of(&it.file_names()), &it.digest()]);
    let plan = Plan { title: exam.scenario.title.clone(), submissions: plan(submissions) };
    let manifest = Manifest::new(settings, plan, submissions.iter().map(record).collect());

    refuse_other_class(&run.out, &manifest.plan)?;
    let folder = Folder::open(&run.out, &manifest, run.shard.is_some())?;
    let work = |worker: &mut Worker<G>, index: usize| {
        let candidate = submissions[index].unpack();
        Graded::new(&candidate, exam.grade(worker, &candidate)).into()
    };
    let mut done = folder.run_pending((exam.host, run), &manifest.records, work, progress)?;
    if run.shard.is_none() {
        done.results = Some(publish(&folder, &manifest, run.jobs)?);
    }
    Ok(done)
}

/// Results of submissions that are gone are removed, so another class would wipe out this one.
fn refuse_other_class(folder: &std::path::Path, plan: &Plan) -> Result<(), Error> {
    let Ok(earlier) = Manifest::<Plan>::read(folder) else { return Ok(()) };
    let pages: HashSet<_> = plan.submissions.iter().map(|it| &it.page).collect();
    let submissions = &earlier.plan.submissions;
    match submissions.iter().filter(|it| !pages.contains(&it.page)).count() {
        0 => {}
        gone if gone == submissions.len() => {
            let cause = "it has the results of other students altogether: use another folder, or \
                         put all the submissions in one";
            return Err(Error::file(folder, cause));
        }
        gone => tracing::warn!("submissions that are gone, and whose results go too: {gone}"),
    }
    Ok(())
}

/// What the results depend on. The scenario's comments are left out, and the seed is hashed.
fn settings<G: Game>(exam: &Exam<'_, G>) -> Result<Settings, Error> {
    let case = |case: &Case<G>| {
        let Case { name, number, setup, entrant, opponents, turns, games, .. } = case;
        let Case { training, time, points, hidden, expectations, .. } = case;
        let opponents: Vec<_> =
            opponents.iter().map(|it| (&it.label, digest_of_player(it))).collect();
        json!([
            name,
            number,
            setup,
            entrant,
            opponents,
            turns,
            games,
            training,
            time,
            points,
            hidden,
            expectations
        ])
    };
    let (scenario, conditions) = (exam.scenario, exam.conditions);
    let file = scenario.path.file_name().unwrap_or_default().to_string_lossy();
    let cases: Vec<_> = scenario.cases.iter().map(case).collect();
    let settings = [
        ("command", COMMAND.to_owned()),
        ("game", G::NAME.to_owned()),
        ("scenario", digest_of(&(file, &scenario.title, cases))),
        ("seed", digest_of(&(conditions.seed, &conditions.game_seeds))),
        ("limits", limits_setting(conditions.limits)),
        ("soar", probe_soar::<G>(&mut exam.host.worker())?),
    ];
    Ok(settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

fn plan(submissions: &[Submission]) -> Vec<PlannedSubmission> {
    let mut taken = HashSet::new();
    let planned = |submission: &Submission| {
        let (student, files) = (submission.student.clone(), submission.file_names());
        let id = student.id.as_ref().filter(|id| !student.name.contains(*id));
        let mut page = slug(&student.name);
        page.extend(id.map(|id| format!("-{}", slug(id))));
        if !taken.insert(page.clone()) {
            page += &format!("_{}", &digest(&files)[..8]);
        }
        PlannedSubmission { student, files, page: page + ".html" }
    };
    submissions.iter().map(planned).collect()
}
