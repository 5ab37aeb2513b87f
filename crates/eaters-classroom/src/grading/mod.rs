//! Grading a class.

mod gradebook;
mod paper;
mod publish;

use std::collections::HashSet;

use eaters_arena::Worker;
use serde_json::json;

use self::paper::{Paper, Plan, Sender};
pub(crate) use self::publish::publish;
pub use self::{
    gradebook::{Gradebook, Mark},
    paper::Outcome,
};
use crate::{
    digest::{digest, digest_of},
    error::Error,
    exam::Exam,
    folder::{Done, Folder, Manifest, Run, Settings},
    limits::{describe, try_soar},
    scenario::Case,
    subject::Subject,
    submission::{Submission, digest_of_player},
    text::slug,
};

pub(crate) const COMMAND: &str = "grade";

/// Grades each submission that has no result in the run's folder yet, and writes the gradebook and
/// the pages. `progress` hears how many are done, of how many.
///
/// # Errors
/// If Soar does not work, or the folder cannot be written or has results of other settings.
pub fn grade<G: Subject>(
    exam: &Exam<'_, G>,
    submissions: &[Submission],
    run: &Run,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Done<Gradebook>, Error> {
    let settings = settings(exam)?;
    let basis = digest_of(&settings);
    let record = |it: &Submission| digest([&basis, &digest_of(&it.file_names()), &it.digest()]);
    let plan = Plan { title: exam.scenario.title.clone(), senders: senders(submissions) };
    let manifest = Manifest::new(settings, plan, submissions.iter().map(record).collect());

    keep_other_classes(&run.out, &manifest.plan)?;
    let folder = Folder::open(&run.out, &manifest, run.shard.is_some())?;
    let work = |worker: &mut Worker<G>, index: usize| {
        let candidate = submissions[index].unpack();
        Paper::new(&candidate, exam.grade(worker, &candidate)).into()
    };
    let mut done = folder.fill((exam.host, run), &manifest.records, work, progress)?;
    if run.shard.is_none() {
        done.results = Some(publish(&folder, &manifest, run.jobs)?);
    }
    Ok(done)
}

/// A folder follows its submissions, so grading others into it would discard the results it has.
fn keep_other_classes(folder: &std::path::Path, plan: &Plan) -> Result<(), Error> {
    let Ok(earlier) = Manifest::<Plan>::read(folder) else { return Ok(()) };
    let pages: HashSet<_> = plan.senders.iter().map(|it| &it.page).collect();
    let senders = &earlier.plan.senders;
    match senders.iter().filter(|it| !pages.contains(&it.page)).count() {
        0 => {}
        gone if gone == senders.len() => {
            let cause = "it has the results of other students altogether: use another folder, or \
                         put all the submissions in one";
            return Err(Error::file(folder, cause));
        }
        gone => tracing::warn!("submissions that are gone, and whose results go too: {gone}"),
    }
    Ok(())
}

/// A comment in the scenario makes no difference to these, and they do not give the seed away.
fn settings<G: Subject>(exam: &Exam<'_, G>) -> Result<Settings, Error> {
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
        ("limits", describe(conditions.limits)),
        ("soar", try_soar::<G>(&mut exam.host.worker())?),
    ];
    Ok(settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

fn senders(submissions: &[Submission]) -> Vec<Sender> {
    let mut taken = HashSet::new();
    let sender = |submission: &Submission| {
        let (student, files) = (submission.student.clone(), submission.file_names());
        let id = student.id.as_ref().filter(|id| !student.name.contains(*id));
        let mut page = slug(&student.name);
        page.extend(id.map(|id| format!("-{}", slug(id))));
        if !taken.insert(page.clone()) {
            page += &format!("_{}", &digest(&files)[..8]);
        }
        Sender { student, files, page: page + ".html" }
    };
    submissions.iter().map(sender).collect()
}
