//! From the records of a class to its gradebook and pages.

use std::{num::NonZeroUsize, panic::resume_unwind, thread};

use eaters_arena::replay::{Entry, Playback};
use minijinja::{Value, context};

use super::{
    gradebook::{Grade, Gradebook},
    record::{Graded, GradingPlan, Outcome, PlannedSubmission},
};
use crate::{
    error::Error,
    folder::{Folder, FolderFault, Manifest, record_path},
    pages::{render, replay_page},
    sites,
    submission::name_before_canvas,
    testing::{CaseResult, Verdict},
};

const STUDENTS: &str = "students";

pub(crate) fn publish(
    folder: &Folder,
    manifest: &Manifest<GradingPlan>,
    jobs: NonZeroUsize,
) -> Result<Gradebook, Error> {
    let Manifest { plan: GradingPlan { title, submissions }, records, .. } = manifest;
    let first = records.first().map(|record| folder.record::<Graded>(record));
    let report = first.transpose()?.map(|graded| graded.report);
    let cases = report.as_ref().map_or(&[][..], |report| &report.cases);
    let points: Vec<_> = cases.iter().map(|case| case.max_points).collect();
    let grade = |&(submission, record): &(&PlannedSubmission, &String)| {
        let graded = folder.record::<Graded>(record)?;
        if !graded.offers(&points) {
            let fault = FolderFault::OtherPoints(record_path(&records[0]));
            return Err(fault.at(folder.path.join(record_path(record))));
        }
        write_student_page(folder, submission, &graded)
    };
    let all: Vec<_> = submissions.iter().zip(records).collect();
    let grades = in_parallel(&all, jobs, grade).into_iter().collect::<Result<_, _>>()?;

    let gradebook = Gradebook {
        title: title.clone(),
        max_points: report.as_ref().map_or(0.0, |report| report.max_points()),
        cases: cases.iter().map(|case| case.name.clone()).collect(),
        grades,
    };
    folder.save_csv("gradebook.csv", gradebook.rows())?;
    folder.save_report("gradebook.json", &gradebook)?;
    folder.save("class.html", class_page(&gradebook, cases)?)?;
    folder.keep_only(
        STUDENTS,
        "html",
        submissions.iter().map(|submission| submission.page.clone()),
    );
    sites::publish(folder, &gradebook)?;
    folder.remove_stale(records);
    Ok(gradebook)
}

/// Does some work for each item, on up to `jobs` threads, and gives the results in order.
fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: NonZeroUsize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let shares = items.chunks(items.len().div_ceil(jobs.get()).max(1));
    thread::scope(|scope| {
        let threads: Vec<_> = shares
            .map(|share| scope.spawn(|| share.iter().map(&work).collect::<Vec<_>>()))
            .collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results.flat_map(|results| results.unwrap_or_else(|panic| resume_unwind(panic))).collect()
    })
}

/// Writes a student's page, and gives their grade.
fn write_student_page(
    folder: &Folder,
    submission: &PlannedSubmission,
    graded: &Graded,
) -> Result<Grade, Error> {
    if submission.page.contains(['/', '\\']) {
        return Err(FolderFault::PathForName.at(&folder.path));
    }
    let page = format!("{STUDENTS}/{}", submission.page);
    folder.save(&page, student_page(submission, graded)?)?;
    let cases = &graded.report.cases;
    Ok(Grade {
        student: submission.student.clone(),
        points: graded.report.points(),
        outcome: graded.outcome,
        note: graded.note(),
        obstacle: graded.obstacle().map(str::to_owned),
        upload_notes: graded.notes.clone(),
        files: submission.files.clone(),
        entry: graded.entry.clone(),
        page,
        verdicts: cases.iter().map(|case| case.verdict).collect(),
        case_points: cases.iter().map(|case| case.points).collect(),
        mistakes: graded.mistakes(),
    })
}

fn student_page(submission: &PlannedSubmission, graded: &Graded) -> Result<String, Error> {
    let report = &graded.report;
    let case = |case: &CaseResult| {
        let replay = case.game.as_ref().and_then(|game| game.replay.as_ref());
        let player = replay.and_then(|replay| replay_page(&case.name, replay));
        let seats = replay.and_then(|replay| seats_in(replay));
        context! { headline => case.headline(), player, seats, ..Value::from_serialize(case) }
    };
    // The template never sees a hidden case, so it cannot show one.
    let cases: Vec<_> = report.cases.iter().filter(|case| !case.hidden).map(case).collect();
    let page = context! {
        title => report.title,
        student => submission.student,
        entry => graded.entry,
        unused => graded.unused,
        notes => graded.notes,
        is_graded => graded.outcome.is_final(),
        is_ambiguous => graded.outcome == Outcome::Ambiguous,
        has_late_upload => submission.has_late_upload(),
        site_name => site_name_of_entry(submission, graded),
        startup_error => graded.startup_error(),
        points => report.points(),
        max_points => report.max_points(),
        has_hidden => cases.len() < report.cases.len(),
        remarks => report.remarks,
        cases,
    };
    render("student.html", page)
}

/// What Canvas calls the entry file, if a number has been taken off its name.
fn site_name_of_entry(submission: &PlannedSubmission, graded: &Graded) -> Option<String> {
    let names = submission.student.site_names(&submission.files);
    let entry = graded.entry.as_ref()?;
    let latest = names.into_iter().rfind(|name| name_before_canvas(&name.file) == *entry)?;
    (latest.file != *entry && graded.notes.is_empty()).then_some(latest.file)
}

/// How many players a replay's page has to list.
fn seats_in(replay: &str) -> Option<usize> {
    let mut playback = Playback::open(replay.as_bytes()).ok()?;
    while let Some(Entry::Join { .. }) = playback.next_entry().ok()? {}
    Some(playback.players().len())
}

fn class_page(gradebook: &Gradebook, cases: &[CaseResult]) -> Result<String, Error> {
    let grades = &gradebook.grades;
    let case = |(index, case): (usize, &CaseResult)| {
        let passed =
            grades.iter().filter(|grade| grade.verdicts.get(index) == Some(&Verdict::Passed));
        context! { name => case.name, hidden => case.hidden, passed => passed.count() }
    };
    let page = context! {
        mean => gradebook.mean(),
        median => gradebook.median(),
        ungraded => grades.len() - gradebook.graded().count(),
        unplayed => grades.iter().filter(|grade| grade.outcome >= Outcome::DidNotLoad).count(),
        distribution => gradebook.distribution(),
        mistakes => gradebook.commonest_mistakes(),
        cases => cases.iter().enumerate().map(case).collect::<Vec<_>>(),
        ..Value::from_serialize(gradebook)
    };
    render("class.html", page)
}
