//! From the records of a class to its gradebook and pages.

use std::{fs, num::NonZeroUsize, panic::resume_unwind, thread};

use minijinja::{Value, context};

use super::{
    gradebook::{Gradebook, Mark},
    paper::{Outcome, Paper, Plan, Sender},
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
    let Manifest { plan: Plan { title, senders }, records, .. } = manifest;
    let students = folder.path.join(STUDENTS);
    fs::create_dir_all(&students).map_err(|cause| Error::file(students, cause))?;
    let all: Vec<_> = senders.iter().zip(records).collect();
    let marks = thread::scope(|scope| {
        let shares = all.chunks(all.len().div_ceil(jobs.get()).max(1)).map(|share| {
            let marks = share.iter().map(|(sender, record)| hand_back(folder, sender, record));
            scope.spawn(|| marks.collect::<Vec<_>>())
        });
        let threads: Vec<_> = shares.collect();
        let marks =
            threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|it| resume_unwind(it)));
        marks.collect::<Result<Vec<_>, _>>()
    })?;

    let first = records.first().map(|record| Record::<Paper>::read(&folder.path, record));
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
    folder.keep_only(STUDENTS, "html", senders.iter().map(|sender| sender.page.clone()));
    folder.tidy(records);
    Ok(gradebook)
}

/// Writes a student's page, and gives the mark.
fn hand_back(folder: &Folder, sender: &Sender, record: &str) -> Result<Mark, Error> {
    if sender.page.contains(['/', '\\']) {
        return Err(Error::file(&folder.path, "its manifest is damaged: a page's name is a path"));
    }
    let paper = Record::<Paper>::read(&folder.path, record)?.result;
    let page = format!("{STUDENTS}/{}", sender.page);
    folder.save(&page, student_page(sender, &paper)?)?;
    let cases = &paper.report.cases;
    Ok(Mark {
        student: sender.student.clone(),
        points: paper.report.points(),
        outcome: paper.outcome,
        note: paper.note(),
        files: sender.files.clone(),
        entry: paper.entry.clone(),
        page,
        verdicts: cases.iter().map(|case| case.verdict).collect(),
        case_points: cases.iter().map(|case| case.points).collect(),
        mistakes: paper.mistakes(),
    })
}

fn student_page(sender: &Sender, paper: &Paper) -> Result<String, Error> {
    let report = &paper.report;
    let case = |case: &CaseResult| {
        let replay = case.game.as_ref().and_then(|game| game.replay.as_ref());
        let player = replay.and_then(|replay| replay_page(&case.name, replay));
        context! { headline => case.headline(), player, ..Value::from_serialize(case) }
    };
    // The template never sees a hidden case, so it cannot show one.
    let cases: Vec<_> = report.cases.iter().filter(|case| !case.hidden).map(case).collect();
    let page = context! {
        title => report.title,
        student => sender.student,
        entry => paper.entry,
        unused => paper.unused,
        obstacle => paper.obstacle(),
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
