//! Expectations of how a game goes, which any kind of player can meet.

use eaters_arena::Standing;
use eaters_game::{Problem, Score};
use eaters_grid::Position;
use serde::Serialize;

use super::{Check, Played, Unmet};

/// One key of a case's `expect` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Expectation {
    MinScore(f64),
    MinMeanScore(f64),
    MaxMeanScore(f64),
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
pub(super) struct StatBound(pub(super) &'static str);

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

fn output_problem(standing: &Standing) -> Option<Problem> {
    use Problem::{ConstantCommand, MalformedCommand, PileUp, SecondCommand, UnknownCommand};
    let kinds = [ConstantCommand, MalformedCommand, PileUp, SecondCommand, UnknownCommand];
    standing.findings.iter().map(|finding| finding.problem).find(|problem| kinds.contains(problem))
}

impl Expectation {
    /// Whether it is of all the games together, rather than of each.
    pub(super) fn is_of_all_games(&self) -> bool {
        matches!(self, Self::MinMeanScore(_) | Self::MaxMeanScore(_) | Self::WinsAtLeast(_))
    }

    pub(super) fn check(self, games: &[Played]) -> (Check, Unmet) {
        let worst = (0..games.len()).min_by_key(|&index| self.sort_key(&games[index]));
        let successes = games.iter().filter(|game| self.is_met_in(game)).count();
        let scores = || Vec::from_iter(games.iter().map(|game| game.standing.score));
        let (actual, is_met) = match self {
            Self::MinMeanScore(least) => {
                let (mean, shown) = mean(&scores(), shown_mean);
                (shown, mean >= least)
            }
            Self::MaxMeanScore(most) => {
                let (mean, shown) = mean(&scores(), mean_rounded_up);
                (shown, mean <= most)
            }
            Self::WinsAtLeast(share) => {
                let is_met = successes as f64 / games.len() as f64 >= share;
                (format!("{successes} of {}", games.len()), is_met)
            }
            _ => {
                let actual = worst.map(|index| self.actual_in(&games[index].standing));
                let suffix = self.suffix(games.len(), games.len() - successes);
                (actual.unwrap_or_default() + &suffix, successes == games.len())
            }
        };
        let (key, expected) = self.describe(games.len());
        (Check::new(key, expected, actual, is_met), if is_met { None } else { worst })
    }

    /// What follows the worst game's figure, to say how the other games went.
    fn suffix(self, games: usize, shortfalls: usize) -> String {
        let is_a_number =
            !matches!(self, Self::Position(_) | Self::NeverStalls | Self::CleanOutput);
        if games > 1 && shortfalls > 0 {
            fell_short(shortfalls, games)
        } else if games > 1 && is_a_number {
            " at worst".to_owned()
        } else {
            String::new()
        }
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
            Self::MaxMeanScore(most) => {
                ("max_mean_score", format!("a mean score of at most {most}"))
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
            Self::MinScore(least) | Self::MinMeanScore(least) => standing.score.as_f64() >= least,
            Self::MaxMeanScore(most) => standing.score.as_f64() <= most,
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
    fn sort_key(self, game: &Played) -> (bool, Score) {
        let measure = match self {
            Self::MaxMeanScore(_) => -game.standing.score.as_f64() as i64,
            Self::MaxWallBumps(_) => -i64::from(game.standing.wall_bumps),
            Self::MaxIdleTurns(_) => -i64::from(game.standing.idle_turns),
            Self::Stat(bound, limit) => bound.margin(limit, &game.standing),
            _ => return (self.is_met_in(game), game.standing.score),
        };
        (self.is_met_in(game), measure.into())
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
                output_problem(standing).map_or("none".to_owned(), |problem| problem.to_string())
            }
            _ => standing.score.to_string(),
        }
    }
}

pub(super) fn fell_short(shortfalls: usize, games: usize) -> String {
    format!(" (it fell short in {shortfalls} of {games} games)")
}

/// The mean of some scores, and how it is shown. `show` rounds that of whole scores.
fn mean(scores: &[Score], show: fn(i128, usize) -> String) -> (f64, String) {
    let count = scores.len();
    let whole_sum: Option<i128> = scores.iter().map(|score| score.whole().map(i128::from)).sum();
    if let Some(sum) = whole_sum {
        return (sum as f64 / count as f64, show(sum, count));
    }
    // Adding floats loses a little, so that ten scores of 0.1 would miss a mean of 0.1. The mean is
    // therefore taken to 12 digits.
    let mean: f64 = scores.iter().map(|score| score.as_f64() / count as f64).sum();
    let mean = format!("{mean:.11e}").parse().unwrap_or(mean);
    (mean, mean.to_string())
}

/// A mean to two decimals. It is rounded down, so that a miss never reads as a hit, and in whole
/// numbers, since a float has no exact -0.55.
fn shown_mean(sum: i128, count: usize) -> String {
    let hundredths = (sum * 100).div_euclid(count.max(1) as i128);
    (hundredths as f64 / 100.0).to_string()
}

/// A mean to two decimals, for an upper bound: 2/3 is 0.67.
fn mean_rounded_up(sum: i128, count: usize) -> String {
    let hundredths = -(-sum * 100).div_euclid(count.max(1) as i128);
    (hundredths as f64 / 100.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_fractions_have_themselves_as_their_mean() {
        for text in ["0.1", "0.7", "-0.003"] {
            for count in 1..200 {
                let scores = vec![serde_json::from_str(text).unwrap(); count];
                assert_eq!(mean(&scores, shown_mean), (text.parse().unwrap(), text.to_owned()));
            }
        }
    }

    #[test]
    fn a_mean_of_two_decimals_is_shown_exactly_and_any_other_is_rounded_down() {
        for sum in -2000..=2000 {
            assert_eq!(shown_mean(sum, 100).parse(), Ok(sum as f64 / 100.0));
        }
        assert_eq!(
            [shown_mean(-11, 20), shown_mean(2, 3), shown_mean(-1, 3)],
            ["-0.55", "0.66", "-0.34"]
        );
    }

    #[test]
    fn a_mean_that_has_an_upper_bound_is_rounded_up() {
        let means = [(-11, 20), (1, 3), (-2, 3), (0, 5)];
        let shown = means.map(|(sum, count)| mean_rounded_up(sum, count));
        assert_eq!(shown, ["-0.55", "0.34", "-0.66", "0"]);
    }
}
