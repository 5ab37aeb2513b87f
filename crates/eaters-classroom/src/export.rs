//! Reports in the formats that CI services and Gradescope read.

use std::{collections::HashSet, slice};

use maud::{Markup, PreEscaped, html};
use serde_json::json;

use crate::{
    testing::{CaseResult, Report, Verdict},
    text::{MAX_CELL, MAX_PASSAGE, printable, shortened, total},
};

/// JUnit XML, with a suite for each report.
pub fn junit(reports: &[Report]) -> String {
    let count = |verdict| reports.iter().map(|report| report.count(verdict)).sum::<usize>();
    let tests: usize = reports.iter().map(|report| report.cases.len()).sum();
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="eaters" tests=(tests)
            failures=(count(Verdict::Failed)) errors=(count(Verdict::Error)) {
            @for (report, title) in reports.iter().zip(unique_titles(reports)) {
                "\n" (test_suite(report, &title))
            }
            "\n"
        }
        "\n"
    };
    printable(&xml.into_string())
}

fn test_suite(report: &Report, title: &str) -> Markup {
    html! {
        testsuite name=(title) tests=(report.cases.len())
            failures=(report.count(Verdict::Failed)) errors=(report.count(Verdict::Error)) skipped="0" {
            @for case in &report.cases { "\n" (test_case(&cut_short(case), title)) }
            @if !report.remarks.is_empty() { "\n" system-err { (remarks(slice::from_ref(report))) } }
            "\n"
        }
    }
}

fn test_case(case: &CaseResult, suite: &str) -> Markup {
    let details = case.places() + &case.to_string();
    html! {
        testcase name=(case.name) file=[case.file.as_ref().map(|file| file.display())]
            line=[case.line] classname=(suite) {
            @match (case.verdict, &case.diagnosis) {
                (Verdict::Failed, _) => { failure type="expectation" message=(case.headline()) { (details) } }
                (Verdict::Error, _) => { error type=[json!(case.error).as_str()] message=(case.headline()) { (details) } }
                (Verdict::Passed, Some(diagnosis)) => { system-err { (diagnosis) } }
                (Verdict::Passed, None) => {}
            }
            @if let Some(game) = case.game.as_ref().filter(|game| !game.printed.is_empty()) {
                system-out { (game.printed) }
            }
        }
    }
}

/// A case's result, in which nothing that the agent supplied is longer than the stated limits.
fn cut_short(case: &CaseResult) -> CaseResult {
    let mut case = case.clone();
    case.diagnosis = case.diagnosis.map(|diagnosis| shortened(&diagnosis, MAX_PASSAGE));
    for check in &mut case.checks {
        check.actual = shortened(&check.actual, MAX_CELL);
    }
    case
}

/// The warnings of `eaters check`, one to a line.
fn remarks(reports: &[Report]) -> String {
    let remarks: Vec<_> =
        reports.iter().flat_map(|report| &report.remarks).map(|remark| printable(remark)).collect();
    shortened(&remarks.join("\n"), MAX_PASSAGE)
}

/// GitLab keeps only one of two tests that have the same names.
fn unique_titles(reports: &[Report]) -> Vec<String> {
    let mut taken = HashSet::new();
    let unique = |Report { title, .. }: &Report| {
        let numbered = (2_usize..).map(|number| format!("{title} ({number})"));
        let mut choices = [title.clone()].into_iter().chain(numbered);
        choices.find(|title| taken.insert(title.clone())).unwrap_or_default()
    };
    reports.iter().map(unique).collect()
}

/// Gradescope's `results.json`. Students see a hidden case's name and points once the grades are
/// published, and never its output.
pub fn gradescope(reports: &[Report]) -> String {
    let test = |title: &str, case: &CaseResult| {
        let title = if reports.len() > 1 { format!("{title}: ") } else { String::new() };
        let mut shown = cut_short(case);
        // The file stays behind on Gradescope's machine.
        if let Some(game) = &mut shown.game {
            game.replay_file = None;
        }
        let output = match case.verdict {
            _ if case.hidden => String::new(),
            Verdict::Passed => case.headline(),
            _ => shown.to_string(),
        };
        // Gradescope's `hidden` is meant only for tests that are worth no points.
        let visibility = match (case.hidden, case.max_points > 0.0) {
            (false, _) => "visible",
            (true, true) => "after_published",
            (true, false) => "hidden",
        };
        json!({
            "name": printable(&(title + &case.name)),
            "score": case.points,
            "max_score": case.max_points,
            "status": if case.verdict == Verdict::Passed { "passed" } else { "failed" },
            "output": output,
            "visibility": visibility,
        })
    };
    let titles = unique_titles(reports);
    let tests = reports
        .iter()
        .zip(&titles)
        .flat_map(|(report, title)| report.cases.iter().map(|case| test(title, case)));
    let results = json!({
        "score": total(reports.iter().map(Report::points)),
        "output": remarks(reports),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests.collect::<Vec<_>>(),
    });
    format!("{results:#}\n")
}
