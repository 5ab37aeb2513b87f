//! How a game came out.

use std::collections::BTreeMap;

use eaters_game::{End, Ending, Finding, Problem, Score, Status};
use eaters_grid::{Position, Seed};
use serde::{Deserialize, Serialize};
use soar_sml::inspect::{Counts, VerdictCall};

use crate::harness::Observed;

/// How one player did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Its name in the game.
    pub name: String,
    /// Its [label](crate::Player::label).
    pub player: String,
    /// Its score.
    pub score: Score,
    /// Where it is, in a game that gives each player one place.
    pub position: Option<Position>,
    /// Whether it is still playing.
    pub status: Status,
    /// The turns on which a wall stopped it.
    pub wall_bumps: u32,
    /// The turns on which no command of its own was carried out.
    pub idle_turns: u32,
    /// The game's own [numbers](eaters_game::GameInfo::stats) for it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub stats: BTreeMap<String, i64>,
    /// What went wrong with it, with whatever stopped it first.
    pub findings: Vec<Finding>,
    /// The calls of `(succeeded)` and `(failed)` that its rules have made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub verdicts: Vec<VerdictCall>,
    /// Soar's own counts, if it is an agent whose job [asked for them](crate::Job::reporting).
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub soar: Option<Counts>,
    /// What its test harness observed, if it had one.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub observed: Option<Box<Observed>>,
}

impl Standing {
    /// Whether it stalled, or never played at all because it has no use for the links.
    pub fn is_stuck(&self) -> bool {
        let ignores_links =
            self.findings.iter().any(|finding| finding.problem == Problem::UnusedLinks);
        self.status == Status::Stalled || (self.status == Status::Playing && ignores_links)
    }

    /// All its findings as one text, if it has any.
    pub fn diagnosis(&self) -> Option<String> {
        let messages: Vec<_> = self.findings.iter().map(Finding::to_string).collect();
        (!messages.is_empty()).then(|| messages.join("\n\n"))
    }
}

/// How a game came out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// Its seed.
    pub seed: Seed,
    /// The number of turns played.
    pub turns: u32,
    /// Why it ended, or [`End::Stopped`] if it has not.
    pub end: End,
    /// The version of Soar, if an agent played.
    pub soar_version: Option<String>,
    /// The players, by seat.
    pub standings: Vec<Standing>,
}

impl Outcome {
    /// The index in [`standings`](Self::standings) of the one player with the top score.
    pub fn winner(&self) -> Option<usize> {
        let top = self.standings.iter().map(|standing| standing.score).max()?;
        let mut leaders =
            (0..self.standings.len()).filter(|&seat| self.standings[seat].score == top);
        let leader = leaders.next()?;
        leaders.next().is_none().then_some(leader)
    }

    /// How the game ended, as its replay says it.
    pub fn ending(&self) -> Ending {
        Ending {
            reason: self.end.clone(),
            turns: self.turns,
            scores: self.standings.iter().map(|standing| standing.score).collect(),
            statuses: self.standings.iter().map(|standing| standing.status).collect(),
        }
    }
}
