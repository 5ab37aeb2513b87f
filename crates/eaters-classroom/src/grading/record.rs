//! What a folder of grades stores: the plan in its manifest, and a record for each submission.

use std::{
    collections::{BTreeSet, HashMap},
    fmt,
};

use eaters_game::Problem;
use serde::{Deserialize, Serialize};

use crate::{
    folder::{Plan, Record},
    submission::{AgentUnderTest, Student, SubmissionError},
    testing::{CaseError, CaseResult, Report, Verdict},
    text::{MAX_CELL, shortened},
};

/// Who is graded.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct GradingPlan {
    pub(super) title: String,
    /// There is one for each record.
    #[serde(rename = "senders")]
    pub(super) submissions: Vec<PlannedSubmission>,
}

impl Plan for GradingPlan {
    type Work = Graded;

    fn entrants(&self) -> Vec<String> {
        self.submissions.iter().map(PlannedSubmission::short_name).collect()
    }
}

impl GradingPlan {
    /// Its entrants, with the names that they have in a later plan. A student keeps their ID when
    /// their name changes.
    pub(super) fn entrants_as_in(&self, later: &Self) -> Vec<String> {
        let by_id: HashMap<_, _> =
            later.submissions.iter().map(|later| (&later.student.id, later)).collect();
        let short_name = |earlier: &PlannedSubmission| match by_id.get(&earlier.student.id) {
            Some(later)
                if earlier.is_from_site() && later.is_from_site() && later.student.id.is_some() =>
            {
                later.short_name()
            }
            _ => earlier.short_name(),
        };
        self.submissions.iter().map(short_name).collect()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PlannedSubmission {
    pub(super) student: Student,
    pub(super) files: Vec<String>,
    pub(super) page: String,
}

impl PlannedSubmission {
    fn short_name(&self) -> String {
        self.page.trim_end_matches(".html").to_owned()
    }

    fn is_from_site(&self) -> bool {
        !self.student.site_names(&self.files).is_empty()
    }

    /// Whether Canvas marked any of its uploads as late, graded or not.
    pub(super) fn has_late_upload(&self) -> bool {
        self.student.site_names(&self.files).iter().any(|name| name.student.late)
    }
}

/// How a submission came out, in a word. The first case with an error decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// It passed every case.
    Passed,
    /// It played every game, and failed a case.
    Failed,
    /// It crashed, ran out of memory or gave an invalid answer.
    Crashed,
    /// It took too long.
    TimedOut,
    /// Its entry file did not load.
    DidNotLoad,
    /// It has no Soar file.
    NoEntry,
    /// It is not clear which of its files to grade.
    Ambiguous,
    /// It is damaged, too large, or a zip with a path that leads out of it.
    Unreadable,
    /// Something failed that may be no fault of its own. The next run tries it again.
    NotGraded,
}

impl Outcome {
    /// Whether the points are a grade. If not, they go to no course site and into no average.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Ambiguous | Self::NotGraded)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The record of one graded submission.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Graded {
    pub(super) outcome: Outcome,
    pub(super) entry: Option<String>,
    pub(super) unused: Vec<String>,
    /// Which of several uploads were used. The first release stored none.
    #[serde(default)]
    pub(super) notes: Vec<String>,
    pub(crate) report: Report,
}

impl Graded {
    pub(super) fn new(candidate: &AgentUnderTest, report: Report) -> Self {
        let mut errors = report.cases.iter().filter_map(|case| case.error);
        let error = errors.clone().find(|&error| error == CaseError::NotPlayed).or(errors.next());
        let outcome = match (&candidate.player, error) {
            (Err(SubmissionError::NoEntry | SubmissionError::TextOrLink), _) => Outcome::NoEntry,
            (Err(SubmissionError::Ambiguous(_)), _) => Outcome::Ambiguous,
            (Err(SubmissionError::Unreadable(_)), _) => Outcome::Unreadable,
            (Err(SubmissionError::Machine(_)), _) | (_, Some(CaseError::NotPlayed)) => {
                Outcome::NotGraded
            }
            (_, Some(CaseError::DidNotLoad)) => Outcome::DidNotLoad,
            (_, Some(CaseError::TimedOut)) => Outcome::TimedOut,
            (_, Some(CaseError::Crashed | CaseError::Invalid)) => Outcome::Crashed,
            (_, None) if report.count(Verdict::Failed) > 0 => Outcome::Failed,
            (_, None) => Outcome::Passed,
        };
        let account = &candidate.account;
        Self {
            outcome,
            entry: candidate.player.is_ok().then(|| account.entry.clone()),
            unused: account.unused.clone(),
            notes: account.notes.clone(),
            report,
        }
    }

    /// Whether its cases are worth these points.
    pub(super) fn offers(&self, points: &[f64]) -> bool {
        let cases = &self.report.cases;
        let agree = |(case, points): (&CaseResult, &f64)| (case.max_points - points).abs() < 1e-9;
        cases.len() == points.len() && cases.iter().zip(points).all(agree)
    }

    /// What kept it from playing any game at all.
    pub(super) fn startup_error(&self) -> Option<&str> {
        let cases = &self.report.cases;
        let failed_at_start = cases.iter().all(|case| case.error.is_some() && case.game.is_none());
        // Of a hidden case, only the agent's own load error may be told.
        let may_be_told =
            |case: &&CaseResult| !case.hidden || case.error == Some(CaseError::DidNotLoad);
        if failed_at_start { cases.iter().find(may_be_told)?.diagnosis.as_deref() } else { None }
    }

    /// Why a game could not be played, if one could not.
    pub(super) fn obstacle(&self) -> Option<&str> {
        self.report.obstacle()
    }

    /// A line for the instructor, with the first thing that went wrong and which files were graded.
    pub(super) fn note(&self) -> String {
        let cases = &self.report.cases;
        let worst = cases.iter().find(|case| case.verdict == Verdict::Error);
        let worst = worst.or(cases.iter().find(|case| case.verdict == Verdict::Failed));
        let failure = match self.obstacle().or(self.startup_error()) {
            Some(error) => error.lines().next().map(str::to_owned),
            None => worst.map(|case| format!("{}: {}", case.name, case.headline())),
        };
        let unused =
            (!self.unused.is_empty()).then(|| format!("not loaded: {}", self.unused.join(", ")));
        // A long failure must leave room for the rest.
        let failure = failure.map(|failure| shortened(&failure, MAX_CELL / 2));
        let parts: Vec<_> = failure.into_iter().chain(self.notes.clone()).chain(unused).collect();
        shortened(&parts.join("; "), MAX_CELL)
    }

    /// Each kind of mistake that it makes, in words.
    pub(super) fn mistakes(&self) -> BTreeSet<String> {
        let cases = &self.report.cases;
        let mut mistakes: BTreeSet<_> =
            cases.iter().flat_map(|case| &case.problems).map(Problem::to_string).collect();
        let mut checks = cases.iter().flat_map(|case| &case.checks);
        let bumps = checks.any(|check| !check.met && check.key == "max_wall_bumps");
        let others = [
            (bumps, "walks into walls"),
            (!self.report.remarks.is_empty(), "a slip that eaters check finds"),
            (self.outcome == Outcome::DidNotLoad, "does not load"),
            (self.outcome == Outcome::NoEntry, "no Soar file"),
            (self.outcome == Outcome::Ambiguous, "ambiguous submission"),
            (self.outcome == Outcome::Unreadable, "unreadable submission"),
        ];
        mistakes.extend(
            others.into_iter().filter(|(has, _)| *has).map(|(_, mistake)| mistake.to_owned()),
        );
        if mistakes.is_empty() && self.outcome == Outcome::Failed {
            mistakes.insert("plays, but falls short".to_owned());
        }
        mistakes
    }
}

impl From<Graded> for Record<Graded> {
    fn from(result: Graded) -> Self {
        let is_provisional = result.outcome == Outcome::NotGraded;
        Self::new(result, is_provisional)
    }
}
