//! From the records of a class to its gradebook and pages.

use std::{fs, num::NonZeroUsize, panic::resume_unwind, thread};

use minijinja::{Value, context};

use super::{
    gradebook::{Gradebook, Mark},
    record::{Graded, Outcome, Plan, PlannedSubmission},
};
use crate::{
    error::Error,
    exam::{CaseResult, Verdict},
    folder::{Folder, Manifest, Record},
    pages::{render, replay_page},
};

const STUDENTS: &str = "students";

pub(crate) fn publish(
    folder: &Folder,
    manifest: &Manifest<Plan>,
    jobs: NonZeroUsize,
) -> Result<Gradebook, Error> {
    let Manifest { plan: Plan { title, submissions }, records, .. } = manifest;
    let students = folder.path.join(STUDENTS);
    fs::create_dir_all(&students).map_err(|cause| Error::file(students, cause))?;
    let all: Vec<_> = submissions.iter().zip(records).collect();
    let marks = thread::scope(|scope| {
        let chunks = all.chunks(all.len().div_ceil(jobs.get()).max(1)).map(|chunk| {
            let marks = chunk
                .iter()
                .map(|(submission, record)| write_student_page(folder, submission, record));
            scope.spawn(|| marks.collect::<Vec<_>>())
        });
        let threads: Vec<_> = chunks.collect();
        let marks =
            threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|it| resume_unwind(it)));
        marks.collect::<Result<Vec<_>, _>>()
    })?;

    let first = records.first().map(|record| Record::<Graded>::read(&folder.path, record));
    let report = first.transpose()?.map(|record| record.result.report);
    let cases = report.as_ref().map_or(&[][..], |report| &report.cases);
    let gradebook = Gradebook {
        title: title.clone(),
        max_points: report.as_ref().map_or(0.0, |report| report.max_points()),
        cases: cases.iter().map(|case| case.name.clone()).collect(),
        marks,
    };
    folder.save_csv("gradebook.csv", gradebook.rows())?;
    folder.save_report("gradebook.json", &gradebook)?;
    folder.save("class.html", class_page(&gradebook, cases)?)?;
    folder.keep_only(
        STUDENTS,
        "html",
        submissions.iter().map(|submission| submission.page.clone()),
    );
    folder.remove_stale(records);
    Ok(gradebook)
}

/// Writes a student's page, and gives the mark.
fn write_student_page(
    folder: &Folder,
    submission: &PlannedSubmission,
    record: &str,
) -> Result<Mark, Error> {
    if submission.page.contains(['/', '\\']) {
        return Err(Error::file(&folder.path, "its manifest is damaged: a page's name is a path"));
    }
    let graded = Record::<Graded>::read(&folder.path, record)?.result;
    let page = format!("{STUDENTS}/{}", submission.page);
    folder.save(&page, student_page(submission, &graded)?)?;
    let cases = &graded.report.cases;
    Ok(Mark {
        student: submission.student.clone(),
        points: graded.report.points(),
        outcome: graded.outcome,
        note: graded.note(),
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
        context! { headline => case.headline(), player, ..Value::from_serialize(case) }
    };
    // The template never sees a hidden case, so it cannot show one.
    let cases: Vec<_> = report.cases.iter().filter(|case| !case.hidden).map(case).collect();
    let page = context! {
        title => report.title,
        student => submission.student,
        entry => graded.entry,
        unused => graded.unused,
        startup_error => graded.startup_error(),
        points => report.points(),
        max_points => report.max_points(),
        has_hidden => cases.len() < report.cases.len(),
        remarks => report.remarks,
        cases,
    };
    render("student.html", page)
}

fn class_page(gradebook: &Gradebook, cases: &[CaseResult]) -> Result<String, Error> {
    let marks = &gradebook.marks;
    let case = |(index, case): (usize, &CaseResult)| {
        let passed = marks.iter().filter(|it| it.verdicts.get(index) == Some(&Verdict::Passed));
        context! { name => case.name, hidden => case.hidden, passed => passed.count() }
    };
    let page = context! {
        mean => gradebook.mean(),
        median => gradebook.median(),
        unplayed => marks.iter().filter(|mark| mark.outcome >= Outcome::DidNotLoad).count(),
        distribution => gradebook.distribution(),
        mistakes => gradebook.commonest_mistakes(),
        cases => cases.iter().enumerate().map(case).collect::<Vec<_>>(),
        ..Value::from_serialize(gradebook)
    };
    render("class.html", page)
}
