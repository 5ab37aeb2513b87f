//! Checking games against what a case expects.

use eaters_arena::Standing;
use eaters_game::{End, Problem};
use eaters_grid::{Position, Seed};
use serde::{Deserialize, Serialize};

/// One key of a case's `expect` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Expectation {
    MinScore(f64),
    MinMeanScore(f64),
    Position(Position),
    MaxWallBumps(u32),
    MaxIdleTurns(u32),
    NeverStalls,
    WinsAtLeast(f64),
    CleanOutput,
    Stat(StatBound, u32),
}

/// A key that bounds one of a game's own numbers, such as `min_kills` or `max_deaths`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct StatBound(pub(super) &'static str);

impl StatBound {
    pub(super) fn stat(self) -> &'static str {
        self.0.split_once('_').map_or(self.0, |(_, stat)| stat)
    }

    fn is_upper(self) -> bool {
        self.0.starts_with("max_")
    }

    fn value_in(self, standing: &Standing) -> i64 {
        standing.stats.get(self.stat()).copied().unwrap_or_default()
    }

    /// How far a player is on the right side of a limit.
    fn margin(self, limit: u32, standing: &Standing) -> i64 {
        let excess = self.value_in(standing) - i64::from(limit);
        if self.is_upper() { -excess } else { excess }
    }
}

/// How the agent did in one game.
#[derive(Clone, Debug)]
pub(crate) struct Played {
    pub(crate) seed: Seed,
    pub(crate) standing: Standing,
    pub(crate) has_won: bool,
    /// Why the game ended.
    pub(crate) end: End,
    /// The texts that were looked for in what it wrote, and found.
    pub(crate) texts_found: Vec<String>,
}

/// An expectation beside what happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// Its key in the scenario file.
    pub key: String,
    /// What was expected, in words.
    pub expected: String,
    /// What happened, in words.
    pub actual: String,
    /// Whether the expectation was met.
    pub met: bool,
}

impl Check {
    pub(crate) fn new(key: &str, expected: String, actual: String, met: bool) -> Self {
        Self { key: key.to_owned(), expected, actual, met }
    }
}

fn output_problem(standing: &Standing) -> Option<Problem> {
    use Problem::{ConstantCommand, MalformedCommand, PileUp, SecondCommand, UnknownCommand};
    let kinds = [ConstantCommand, MalformedCommand, PileUp, SecondCommand, UnknownCommand];
    standing.findings.iter().map(|finding| finding.problem).find(|it| kinds.contains(it))
}

impl Expectation {
    /// Whether it is of all the games together, rather than of each.
    pub(crate) fn is_of_all_games(&self) -> bool {
        matches!(self, Self::MinMeanScore(_) | Self::WinsAtLeast(_))
    }

    /// The check, and unless it is met, the index of the game that shows that best.
    pub(crate) fn check(self, games: &[Played]) -> (Check, Option<usize>) {
        let (key, expected) = self.describe(games.len());
        let indices = || 0..games.len();
        let worst = indices().min_by_key(|&k| self.sort_key(&games[k]));
        let shortfalls = games.iter().filter(|game| !self.is_met_in(game)).count();
        let all = games.len() as f64;
        let (actual, met) = match self {
            Self::MinMeanScore(least) => {
                let sum: i128 = games.iter().map(|game| i128::from(game.standing.score)).sum();
                // It is rounded down, so that a miss never reads as a hit, and in whole numbers,
                // since a float has no exact -0.55.
                let hundredths = (sum * 100).div_euclid(games.len().max(1) as i128);
                ((hundredths as f64 / 100.0).to_string(), sum as f64 / all >= least)
            }
            Self::WinsAtLeast(share) => {
                let wins = games.len() - shortfalls;
                (format!("{wins} of {}", games.len()), wins as f64 / all >= share)
            }
            _ => {
                let actual = worst.map(|k| self.actual_in(&games[k].standing)).unwrap_or_default();
                let suffix = match (games.len(), shortfalls) {
                    (1, _) => String::new(),
                    (_, 0)
                        if matches!(
                            self,
                            Self::Position(_) | Self::NeverStalls | Self::CleanOutput
                        ) =>
                    {
                        String::new()
                    }
                    (_, 0) => " at worst".to_owned(),
                    (all, short) => format!(" (it fell short in {short} of {all} games)"),
                };
                (actual + &suffix, shortfalls == 0)
            }
        };
        (Check::new(key, expected, actual, met), worst.filter(|_| !met))
    }

    fn describe(self, games: usize) -> (&'static str, String) {
        let each = if games > 1 { " in each game" } else { "" };
        let at_most = |most: u32, thing: &str| match most {
            0 => format!("no {thing}s"),
            1 => format!("at most 1 {thing}{each}"),
            _ => format!("at most {most} {thing}s{each}"),
        };
        match self {
            Self::MinScore(least) => ("min_score", format!("a score of at least {least}{each}")),
            Self::MinMeanScore(least) => {
                ("min_mean_score", format!("a mean score of at least {least}"))
            }
            Self::Position(at) => ("position", format!("to finish at {at}{each}")),
            Self::MaxWallBumps(most) => ("max_wall_bumps", at_most(most, "wall bump")),
            Self::MaxIdleTurns(most) => ("max_idle_turns", at_most(most, "idle turn")),
            Self::Stat(bound, limit) => {
                let side = if bound.is_upper() { "most" } else { "least" };
                (bound.0, format!("{} of at {side} {limit}{each}", bound.stat()))
            }
            Self::NeverStalls => ("never_stalls", "no stall".to_owned()),
            Self::CleanOutput => ("clean_output", "no faulty or leftover commands".to_owned()),
            Self::WinsAtLeast(share) => {
                let percent = crate::text::rounded(share * 100.0, 4);
                ("wins_at_least", format!("to win at least {percent}% of the games"))
            }
        }
    }

    fn is_met_in(self, Played { standing, has_won, .. }: &Played) -> bool {
        match self {
            Self::MinScore(least) | Self::MinMeanScore(least) => standing.score as f64 >= least,
            Self::Position(at) => standing.position == Some(at),
            Self::MaxWallBumps(most) => standing.wall_bumps <= most,
            Self::MaxIdleTurns(most) => standing.idle_turns <= most,
            Self::Stat(bound, limit) => bound.margin(limit, standing) >= 0,
            Self::NeverStalls => !standing.is_stuck(),
            Self::WinsAtLeast(_) => *has_won,
            Self::CleanOutput => output_problem(standing).is_none(),
        }
    }

    /// Orders games from the worst.
    fn sort_key(self, game: &Played) -> (bool, i64) {
        let measure = match self {
            Self::MaxWallBumps(_) => -i64::from(game.standing.wall_bumps),
            Self::MaxIdleTurns(_) => -i64::from(game.standing.idle_turns),
            Self::Stat(bound, limit) => bound.margin(limit, &game.standing),
            _ => game.standing.score,
        };
        (self.is_met_in(game), measure)
    }

    fn actual_in(self, standing: &Standing) -> String {
        match self {
            Self::Position(_) => standing.position.unwrap_or_default().to_string(),
            Self::MaxWallBumps(_) => standing.wall_bumps.to_string(),
            Self::MaxIdleTurns(_) => standing.idle_turns.to_string(),
            Self::Stat(bound, _) => bound.value_in(standing).to_string(),
            Self::NeverStalls if standing.is_stuck() => "a stall".to_owned(),
            Self::NeverStalls => "none".to_owned(),
            Self::CleanOutput => {
                output_problem(standing).map_or("none".to_owned(), |it| it.to_string())
            }
            _ => standing.score.to_string(),
        }
    }
}
