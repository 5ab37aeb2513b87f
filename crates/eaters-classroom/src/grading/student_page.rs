//! The page that tells a student how their work did.

use eaters_arena::replay::{Entry, Playback};
use maud::{Markup, html};

use super::record::{Graded, Outcome, PlannedSubmission};
use crate::{
    pages::{self, cell, name, passage, points},
    submission::name_before_canvas,
    testing::{CaseResult, FailedGame},
};

pub(super) fn student_page(submission: &PlannedSubmission, graded: &Graded) -> String {
    let report = &graded.report;
    let student = name(&submission.student.name);
    let is_ambiguous = graded.outcome == Outcome::Ambiguous;
    let startup_error = graded.startup_error();
    let body = html! {
        header {
            div {
                p.kicker { (passage(&report.title)) }
                h1 { (student) }
                p.muted { (what_was_graded(submission, graded)) }
            }
            @if graded.outcome.is_final() {
                p.total { (points(report.points())) " " small { "/ " (points(report.max_points())) } }
            }
        }
        @if is_ambiguous {
            section.card.failed {
                h2 { "Not graded yet" }
                p { "It is not clear what to grade. Tell your instructor which files you meant." }
                pre { (passage(startup_error.unwrap_or_default())) }
            }
        } @else if !graded.outcome.is_final() {
            section.card.failed {
                h2 { "Not graded yet" }
                p { "The grading machine, an opponent or the scenario's world failed, so the points below are not final." }
            }
        }
        @if let (Some(error), false) = (startup_error, is_ambiguous) {
            section.card.error {
                h2 { "No game could be played" }
                pre { (passage(error)) }
            }
        }
        @if !report.remarks.is_empty() {
            section.card.failed {
                h2 { "Look at these rules first" }
                pre { (passage(&report.remarks.join("\n"))) }
            }
        }
        @for case in report.cases.iter().filter(|case| !case.hidden && !is_ambiguous) {
            (case_card(case, startup_error.is_none()))
        }
    };
    pages::page(&format!("{student}: {}", report.title), &body)
}

/// Sentences on whose work it is, and on which of their files were used.
fn what_was_graded(submission: &PlannedSubmission, graded: &Graded) -> Markup {
    let has_hidden = graded.report.cases.iter().any(|case| case.hidden);
    html! {
        @if let Some(id) = &submission.student.id { "ID " (name(id)) ". " }
        @if let Some(entry) = &graded.entry {
            @if graded.startup_error().is_some() { "Tried to load " } @else { "Loaded " }
            (name(entry))
            @if let Some(site_name) = site_name_of_entry(submission, graded) {
                ", which Canvas calls " (name(&site_name))
            }
            ". "
        }
        @match (submission.student.late, &graded.entry) {
            (true, Some(_)) => { b { "The work that was graded was sent late." } " " }
            (true, None) => { b { "It was sent late." } " " }
            (false, Some(_)) if submission.has_late_upload() => "The work that was graded was on time. ",
            (false, _) => {}
        }
        @for note in &graded.notes { (pages::capitalized(&cell(note))) ". " }
        @if !graded.unused.is_empty() { "Nothing loads " (cell(&graded.unused.join(", "))) ". " }
        @if has_hidden && graded.outcome.is_final() { "The total includes cases that are not shown." }
    }
}

/// What Canvas calls the entry file, if a number has been taken off its name.
fn site_name_of_entry(submission: &PlannedSubmission, graded: &Graded) -> Option<String> {
    let names = submission.student.site_names(&submission.files);
    let entry = graded.entry.as_ref()?;
    let latest = names.into_iter().rfind(|name| name_before_canvas(&name.file) == *entry)?;
    (latest.file != *entry && graded.notes.is_empty()).then_some(latest.file)
}

/// An agent that has not started has the same diagnosis in every case, which is given only once.
fn case_card(case: &CaseResult, has_started: bool) -> Markup {
    html! {
        section.card.(case.verdict.as_str()) {
            div.head {
                span.pill { (case.verdict.as_str()) }
                h2 { (passage(&case.name)) }
                b { (points(case.points)) " " small { "/ " (points(case.max_points)) } }
            }
            @if !case.checks.is_empty() {
                table.checks {
                    thead { tr { th.number {} th style="width: 50%" { "Expected" } th { "Actual" } } }
                    @for check in &case.checks {
                        @let (tone, mark) = if check.met { ("passed", "✓") } else { ("failed", "✗") };
                        tr.(tone) {
                            td.mark { (mark) }
                            td { (passage(&check.expected)) }
                            td { (cell(&check.actual)) }
                        }
                    }
                }
            }
            @if let Some(hint) = &case.hint { p { (passage(hint)) } }
            @if let (Some(diagnosis), true) = (&case.diagnosis, has_started) {
                h3 { "Diagnosis" }
                (pages::diagnosis(diagnosis))
            }
            @if let Some(game) = &case.game { (failed_game(&case.name, game)) }
        }
    }
}

fn failed_game(case: &str, game: &FailedGame) -> Markup {
    let replay = game.replay.as_ref();
    html! {
        @if let Some(frame) = replay.and_then(|replay| pages::replay(case, replay, seats_in(replay))) {
            (frame)
        }
        @if !game.printed.is_empty() {
            h3 { "The last that your agent printed" }
            pre { (passage(&game.printed)) }
        }
        h3 { "To repeat the game" }
        pre { (passage(&game.repeat)) }
        @if let Some(lab) = &game.lab {
            h3 { "To debug it" }
            pre { (passage(lab)) }
        }
    }
}

/// How many players a replay's page has to list.
fn seats_in(replay: &str) -> usize {
    let Ok(mut playback) = Playback::open(replay.as_bytes()) else { return 0 };
    while let Ok(Some(Entry::Join { .. })) = playback.next_entry() {}
    playback.players().len()
}
