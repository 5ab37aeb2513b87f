//! Reports in the formats that CI services and Gradescope read.

use minijinja::context;
use serde_json::json;

use crate::{
    error::Error,
    exam::{CaseResult, Report, Verdict},
    pages::render,
    text::{printable, total},
};

/// JUnit XML, with a suite for each report.
///
/// # Errors
/// Only through a fault in this crate.
pub fn junit(reports: &[Report]) -> Result<String, Error> {
    let case = |case: &CaseResult| {
        context! { headline => case.headline(), details => case.to_string(), ..minijinja::Value::from_serialize(case) }
    };
    let counts = |reports: &[Report]| {
        let count = |verdict| reports.iter().map(|report| report.count(verdict)).sum::<usize>();
        let tests: usize = reports.iter().map(|report| report.cases.len()).sum();
        context! { tests, failures => count(Verdict::Failed), errors => count(Verdict::Error) }
    };
    let suite = |report: &Report| {
        let cases: Vec<_> = report.cases.iter().map(case).collect();
        let Report { title, remarks, .. } = report;
        context! { title, remarks, cases, ..counts(std::slice::from_ref(report)) }
    };
    let suites: Vec<_> = reports.iter().map(suite).collect();
    render("junit.xml", context! { suites, ..counts(reports) })
}

/// Gradescope's `results.json`. A hidden case counts, but students see nothing of it.
pub fn gradescope(reports: &[Report]) -> String {
    let test = |report: &Report, case: &CaseResult| {
        let title = if reports.len() > 1 { format!("{}: ", report.title) } else { String::new() };
        let mut shown = case.clone();
        // The file stays behind on Gradescope's machine.
        shown.game.iter_mut().for_each(|game| game.replay_file = None);
        let output = match case.verdict {
            _ if case.hidden => String::new(),
            Verdict::Passed => case.headline(),
            _ => shown.to_string(),
        };
        json!({
            "name": printable(&(title + &case.name)),
            "score": case.points,
            "max_score": case.max_points,
            "status": if case.verdict == Verdict::Passed { "passed" } else { "failed" },
            "output": output,
            "visibility": if case.hidden { "hidden" } else { "visible" },
        })
    };
    let tests = reports.iter().flat_map(|it| it.cases.iter().map(|case| test(it, case)));
    let remarks: Vec<_> =
        reports.iter().flat_map(|it| &it.remarks).map(|it| printable(it)).collect();
    let results = json!({
        "score": total(reports.iter().map(Report::points)),
        "output": remarks.join("\n"),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests.collect::<Vec<_>>(),
    });
    format!("{results:#}\n")
}
