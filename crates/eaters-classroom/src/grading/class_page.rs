//! The page that tells an instructor how a class did.

use maud::{Markup, html};

use super::{
    gradebook::{Grade, Gradebook},
    record::Outcome,
};
use crate::{
    pages::{self, fixed, name, passage, points},
    testing::{CaseResult, Verdict},
};

pub(super) fn class_page(gradebook: &Gradebook, cases: &[CaseResult]) -> String {
    let grades = &gradebook.grades;
    let ungraded = grades.len() - gradebook.graded().count();
    let unplayed = grades.iter().filter(|grade| grade.outcome >= Outcome::DidNotLoad).count();
    let out_of = html! { " " small { "/ " (points(gradebook.max_points)) } };
    let body = html! {
        header {
            div {
                p.kicker { "The class" }
                h1 { (passage(&gradebook.title)) }
                p.muted { "For the instructor: this page names students and hidden cases." }
            }
            a href="gradebook.csv" { "gradebook.csv" }
        }
        @if ungraded > 0 {
            section.card.failed {
                h2 { "Without a grade: " (ungraded) }
                p {
                    "Rows that are " b { "ambiguous" } " or " b { "not-graded" }
                    " are in no average and in no file for a course site. Their notes say why."
                }
            }
        }
        div.row style="--least: 10rem" {
            section.card.figure { h3 { "Submissions" } p.total { (grades.len()) } }
            section.card.figure { h3 { "Mean" } p.total { (fixed(gradebook.mean(), 1)) (out_of) } }
            section.card.figure { h3 { "Median" } p.total { (points(gradebook.median())) (out_of) } }
            section.card.figure { h3 { "Could not play" } p.total { (unplayed) } }
        }
        div.row {
            section.card {
                h2 { "Score distribution " small { "in percent" } }
                (distribution(&gradebook.distribution()))
                h2 { "Who passed each case" }
                (passes(grades, cases))
            }
            section.card {
                h2 { "Commonest mistakes" }
                (mistakes(gradebook))
            }
        }
        section.card {
            h2 { "Students" }
            div.scroll { (students(grades, cases)) }
        }
    };
    pages::page(&format!("{}: the class", gradebook.title), &body)
}

/// A column for each tenth of the points, and a last one for full marks.
fn distribution(counts: &[usize]) -> Markup {
    let highest = counts.iter().copied().max().unwrap_or(0).max(1);
    html! {
        div.columns {
            @for (tenth, &count) in counts.iter().enumerate() {
                @let is_full = tenth + 1 == counts.len();
                div class=[is_full.then_some("passed")] {
                    b { @if count > 0 { (count) } }
                    i style={ "--share: " (fixed(count as f64 / highest as f64, 3)) } {}
                    span.muted { (tenth * 10) @if !is_full { "+" } }
                }
            }
        }
    }
}

fn passes(grades: &[Grade], cases: &[CaseResult]) -> Markup {
    html! {
        table {
            @for (index, case) in cases.iter().enumerate() {
                @let has_passed = |grade: &&Grade| grade.verdicts.get(index) == Some(&Verdict::Passed);
                tr.passed {
                    td.name { (passage(&case.name)) @if case.hidden { " " small { "(hidden)" } } }
                    (bar(grades.iter().filter(has_passed).count(), grades.len()))
                }
            }
        }
    }
}

fn mistakes(gradebook: &Gradebook) -> Markup {
    let mistakes = gradebook.commonest_mistakes();
    html! {
        table {
            @for &(mistake, count) in &mistakes {
                tr.failed { td.name { (passage(mistake)) } (bar(count, gradebook.grades.len())) }
            }
            @if mistakes.is_empty() { tr { td.muted { "None." } } }
        }
    }
}

/// The cells that show a number of students as a part of the class.
fn bar(count: usize, class: usize) -> Markup {
    html! {
        td.wide { div.bar style={ "--share: " (fixed(100.0 * count as f64 / class as f64, 1)) "%" } {} }
        td.number { (count) }
    }
}

fn students(grades: &[Grade], cases: &[CaseResult]) -> Markup {
    html! {
        table.students {
            thead { tr {
                th { "Student" } th { "ID" } th.number { "Score" }
                th { "Cases" } th { "Status" } th { "Note" }
            } }
            @for grade in grades {
                tr {
                    td.name {
                        a href=(grade.page) { (name(&grade.student.name)) }
                        @if grade.student.late { " " span.pill { "late" } }
                    }
                    td.muted.id { (name(grade.student.id.as_deref().unwrap_or_default())) }
                    td.number { b { @if grade.outcome.is_final() { (points(grade.points)) } @else { "–" } } }
                    td.dots {
                        @for (case, verdict) in cases.iter().zip(&grade.verdicts) {
                            i.(verdict.as_str()) title={ (passage(&case.name)) ": " (verdict.as_str()) } {}
                        }
                    }
                    td { span.pill.(grade.outcome) { (grade.outcome) } }
                    td.note { (passage(&grade.note)) }
                }
                "\n"
            }
        }
    }
}
