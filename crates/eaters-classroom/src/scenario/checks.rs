//! Holding games against all that a case expects.

use eaters_arena::{Outcome, Standing};
use eaters_game::{End, Problem};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};
use soar_sml::inspect::Verdict;

use super::{behaviour::Behaviour, expectation::Expectation};

/// An expectation beside what happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// Its key in the scenario file.
    pub key: String,
    /// What was expected, in words.
    pub expected: String,
    /// What happened, in words.
    pub actual: String,
    /// Whether the expectation was met.
    pub met: bool,
    /// Its line in the scenario file. A grade has none, since students have another copy of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

impl Check {
    pub(crate) fn new(key: &str, expected: String, actual: String, met: bool) -> Self {
        Self { key: key.to_owned(), expected, actual, met, line: None }
    }
}

/// The index of the game that best shows an expectation to be unmet, if it is.
pub(crate) type Unmet = Option<usize>;

/// An expectation with its line in the file, which is no part of its digest.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub(super) struct Located<T> {
    pub(super) expectation: T,
    #[serde(skip)]
    pub(super) line: usize,
}

/// How the agent did in one game.
#[derive(Clone, Debug)]
pub(crate) struct Played {
    pub(crate) seed: Seed,
    pub(crate) standing: Standing,
    pub(super) has_won: bool,
    pub(super) end: End,
    /// The texts that were looked for in what it wrote, and found.
    pub(super) texts_found: Vec<String>,
}

/// All that a case expects.
#[derive(Clone, Debug)]
pub struct Expectations {
    pub(super) of_game: Vec<Located<Expectation>>,
    pub(super) of_agent: Vec<Located<Behaviour>>,
    /// The longest that a game lasts.
    pub(super) turns: u32,
    /// How a game ends when nobody can act, unless it is played out.
    pub(super) idle_end: Option<End>,
    /// The line at which the case starts.
    pub(crate) line: usize,
}

impl Expectations {
    /// How each stands in a game that may not be over, whose first player is the agent under test.
    /// `texts_found` are those of its [`texts`](Self::texts) that the agent has written.
    pub fn so_far(&self, outcome: Outcome, texts_found: Vec<String>) -> Vec<Check> {
        let game = self.played(outcome, texts_found);
        self.check(&[game]).into_iter().map(|(check, _)| check).collect()
    }

    pub(crate) fn played(&self, mut outcome: Outcome, texts_found: Vec<String>) -> Played {
        let has_won = outcome.winner() == Some(0);
        let mut standing = outcome.standings.swap_remove(0);
        // The checks say what there is to say of a verdict.
        standing
            .findings
            .retain(|finding| !matches!(finding.problem, Problem::Succeeded | Problem::Failed));
        if self.idle_end.as_ref() == Some(&outcome.end) {
            // Otherwise an agent could keep its idle turns down by halting.
            standing.idle_turns += self.turns.saturating_sub(outcome.turns);
        }
        Played { seed: outcome.seed, standing, has_won, end: outcome.end, texts_found }
    }

    pub(crate) fn check(&self, games: &[Played]) -> Vec<(Check, Unmet)> {
        let at = |line, (check, unmet)| (Check { line: Some(line), ..check }, unmet);
        let mut checks = Vec::new();
        checks.extend(failure_by_verdict(games).map(|failure| at(self.line, failure)));
        checks.extend(failure_by_lost_fixture(games).map(|failure| at(self.line, failure)));
        checks.extend(self.of_game.iter().map(|each| at(each.line, each.expectation.check(games))));
        checks
            .extend(self.of_agent.iter().map(|each| at(each.line, each.expectation.check(games))));
        checks
    }

    /// The texts to look for in what the agent writes.
    pub fn texts(&self) -> Vec<String> {
        self.of_agent.iter().filter_map(|each| each.expectation.text()).map(str::to_owned).collect()
    }

    /// Whether anything is expected of the Soar agent itself.
    pub(crate) fn concern_the_agent(&self) -> bool {
        !self.of_agent.is_empty()
    }

    /// Whether anything is expected of all the games together, rather than of each.
    pub(crate) fn concern_all_games(&self) -> bool {
        self.of_game.iter().any(|each| each.expectation.is_of_all_games())
    }
}

/// A rule that calls `(failed)` fails any case.
fn failure_by_verdict(games: &[Played]) -> Option<(Check, Unmet)> {
    games.iter().enumerate().find_map(|(index, game)| {
        let call = game.standing.verdicts.iter().find(|call| call.verdict == Verdict::Failed)?;
        let expected = "no call of (failed)".to_owned();
        let actual = format!("a call from the rule {}", call.rule);
        Some((Check::new("failed", expected, actual, false), Some(index)))
    })
}

/// An agent must not pass by taking away the rules that test it.
fn failure_by_lost_fixture(games: &[Played]) -> Option<(Check, Unmet)> {
    games.iter().enumerate().find_map(|(index, game)| {
        let rule = game.standing.observed.as_ref()?.lost_fixture_rule.as_ref()?;
        let expected = "the rules of the fixtures to stay loaded".to_owned();
        let actual = format!("{rule} excised or replaced during the run");
        Some((Check::new("source", expected, actual, false), Some(index)))
    })
}
