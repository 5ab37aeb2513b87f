//! What a folder of grades keeps.

use std::{collections::BTreeSet, fmt};

use eaters_arena::{Game, Problem};
use serde::{Deserialize, Serialize};

use crate::{
    exam::{Breakdown, Report, Verdict},
    folder::Record,
    submission::{Candidate, Refusal, Student},
};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(super) title: String,
    /// One for each record.
    pub(super) senders: Vec<Sender>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Sender {
    pub(super) student: Student,
    pub(super) files: Vec<String>,
    pub(super) page: String,
}

/// How a submission came out, in a word. The first case that broke down decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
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
    /// Several of its files could be the entry.
    Ambiguous,
    /// It is damaged, too large, or a zip with a path that leads out of it.
    Unreadable,
    /// Something failed that may be no fault of its own. The next run tries it again.
    NotGraded,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One marked submission.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Paper {
    pub(super) outcome: Outcome,
    pub(super) entry: Option<String>,
    pub(super) unused: Vec<String>,
    pub(super) report: Report,
}

impl Paper {
    pub(super) fn new<G: Game>(candidate: &Candidate<G>, report: Report) -> Self {
        let mut errors = report.cases.iter().filter_map(|case| case.error);
        let error = errors.clone().find(|&it| it == Breakdown::NotPlayed).or(errors.next());
        let outcome = match (&candidate.player, error) {
            (Err(Refusal::NoEntry), _) => Outcome::NoEntry,
            (Err(Refusal::Ambiguous(_)), _) => Outcome::Ambiguous,
            (Err(Refusal::Unreadable(_)), _) => Outcome::Unreadable,
            (Err(Refusal::Unwritable(_)), _) | (_, Some(Breakdown::NotPlayed)) => {
                Outcome::NotGraded
            }
            (_, Some(Breakdown::DidNotLoad)) => Outcome::DidNotLoad,
            (_, Some(Breakdown::TimedOut)) => Outcome::TimedOut,
            (_, Some(Breakdown::Crashed | Breakdown::Invalid)) => Outcome::Crashed,
            (_, None) if report.count(Verdict::Failed) > 0 => Outcome::Failed,
            (_, None) => Outcome::Passed,
        };
        let entry = candidate.player.as_ref().ok().map(|player| player.label.clone());
        Self { outcome, entry, unused: candidate.unused.clone(), report }
    }

    /// What kept it from playing any game at all.
    pub(super) fn obstacle(&self) -> Option<&str> {
        let cases = &self.report.cases;
        let never_began = cases.iter().all(|case| case.error.is_some() && case.game.is_none());
        cases.first().filter(|_| never_began)?.diagnosis.as_deref()
    }

    /// For the instructor: the first thing that went wrong, in a line.
    pub(super) fn note(&self) -> String {
        let cases = &self.report.cases;
        let worst = cases.iter().find(|case| case.verdict == Verdict::Error);
        let worst = worst.or(cases.iter().find(|case| case.verdict == Verdict::Failed));
        let trouble = match self.obstacle() {
            Some(obstacle) => obstacle.lines().next().map(str::to_owned),
            None => worst.map(|case| format!("{}: {}", case.name, case.headline())),
        };
        let unused =
            (!self.unused.is_empty()).then(|| format!("not loaded: {}", self.unused.join(", ")));
        trouble.into_iter().chain(unused).collect::<Vec<_>>().join("; ")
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
            (self.outcome == Outcome::Ambiguous, "ambiguous entry file"),
            (self.outcome == Outcome::Unreadable, "unreadable submission"),
        ];
        mistakes.extend(others.into_iter().filter(|(has, _)| *has).map(|(_, it)| it.to_owned()));
        if mistakes.is_empty() && self.outcome == Outcome::Failed {
            mistakes.insert("plays, but falls short".to_owned());
        }
        mistakes
    }
}

impl From<Paper> for Record<Paper> {
    fn from(result: Paper) -> Self {
        Self { provisional: result.outcome == Outcome::NotGraded, result }
    }
}
