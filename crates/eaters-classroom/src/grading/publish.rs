//! From the records of a class to its gradebook and pages.

use std::{num::NonZeroUsize, panic::resume_unwind, thread};

use super::{
    class_page::class_page,
    gradebook::{Grade, Gradebook},
    record::{Graded, GradingPlan, PlannedSubmission},
    student_page::student_page,
};
use crate::{
    error::Error,
    folder::{Folder, FolderFault, Manifest, record_path},
    sites,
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
    folder.save("class.html", class_page(&gradebook, cases))?;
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
    folder.save(&page, student_page(submission, graded))?;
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
