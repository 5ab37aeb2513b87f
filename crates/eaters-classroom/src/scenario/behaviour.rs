//! Expectations of a Soar agent itself, which mean the same in every game.

use std::fmt::Display;

use eaters_arena::harness::{CommandPattern, CommandsSeen, ConditionResult, Observed};
use eaters_game::Status;
use eaters_wording::counted;
use serde::Serialize;
use soar_sml::inspect::Verdict;

use super::{Check, Played, Unmet, expectation::fell_short};

/// What stands between the commands of one decision.
const TOGETHER: &str = " with ";

/// One key of a case's `expect` table, or one entry of its list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Behaviour {
    Halts(bool),
    MinDecisions(u64),
    MaxDecisions(u64),
    Prints(String),
    NeverPrints(String),
    Commands(Vec<CommandPattern>),
    NeverCommands(Vec<CommandPattern>),
    /// A condition, and its index among those that the harness tries at the end.
    Memory(String, usize),
    OnlyCommands(Vec<Vec<CommandPattern>>),
    /// A condition, and its index among those that the harness watches.
    Ever(String, usize),
    /// A condition, and its index among those that the harness watches.
    Never(String, usize),
    Succeeds(bool),
}

/// How an expectation came out in one game.
#[derive(Default)]
struct Actual {
    is_met: bool,
    summary: String,
    /// Lines that follow the summary, each after a line break.
    details: String,
}

impl Actual {
    fn new(is_met: bool, summary: impl Into<String>) -> Self {
        Self { is_met, summary: summary.into(), details: String::new() }
    }
}

impl Behaviour {
    /// The text to look for in what the agent writes.
    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Prints(text) | Self::NeverPrints(text) = self { Some(text) } else { None }
    }

    pub(super) fn check(&self, games: &[Played]) -> (Check, Unmet) {
        let results: Vec<_> = games.iter().map(|game| self.actual_in(game)).collect();
        let first_failure = results.iter().position(|result| !result.is_met);
        let failures = results.iter().filter(|result| !result.is_met).count();
        let shown = results.into_iter().nth(first_failure.unwrap_or(0)).unwrap_or_default();
        let mut actual = shown.summary;
        if failures > 0 && games.len() > 1 {
            actual += &fell_short(failures, games.len());
        }
        actual += &shown.details;
        let (key, expected) = self.describe();
        (Check::new(key, expected, actual, failures == 0), first_failure)
    }

    fn describe(&self) -> (&'static str, String) {
        match self {
            Self::Halts(true) => ("halts", "a halt".to_owned()),
            Self::Halts(false) => ("halts", "no halt".to_owned()),
            Self::Succeeds(true) => ("succeeds", "a call of (succeeded)".to_owned()),
            Self::Succeeds(false) => ("succeeds", "no call of (succeeded)".to_owned()),
            Self::MinDecisions(least) => {
                ("min_decisions", format!("at least {}", counted(least, "decision")))
            }
            Self::MaxDecisions(most) => {
                ("max_decisions", format!("at most {}", counted(most, "decision")))
            }
            Self::Prints(text) => ("prints", format!("{text:?} in what it writes")),
            Self::NeverPrints(text) => ("never_prints", format!("no {text:?} in what it writes")),
            Self::Commands(all) => ("commands", format!("the command {}", listed(all, ", then "))),
            Self::NeverCommands(all) => {
                ("never_commands", format!("no command {}", listed(all, ", nor ")))
            }
            Self::OnlyCommands(steps) if steps.is_empty() => {
                ("only_commands", "no commands at all".to_owned())
            }
            Self::OnlyCommands(steps) => {
                let steps: Vec<_> = steps.iter().map(|step| listed(step, TOGETHER)).collect();
                ("only_commands", format!("only the command {}", steps.join(", then ")))
            }
            Self::Memory(condition, _) => ("memory", format!("a match of {}", one_line(condition))),
            Self::Ever(condition, _) => {
                ("ever", format!("at some moment, a match of {}", one_line(condition)))
            }
            Self::Never(condition, _) => {
                ("never", format!("at no moment a match of {}", one_line(condition)))
            }
        }
    }

    fn actual_in(&self, game: &Played) -> Actual {
        let Some(observed) = &game.standing.observed else {
            return Actual::new(false, "a player that is not a Soar agent");
        };
        let Observed { decisions, commands, memory, first_matches, .. } = &**observed;
        match self {
            Self::Halts(wanted) => {
                let has_halted = game.standing.status == Status::Halted;
                Actual::new(has_halted == *wanted, ending(game, *decisions))
            }
            Self::Succeeds(wanted) => {
                let mut calls = game.standing.verdicts.iter();
                match calls.find(|call| call.verdict == Verdict::Succeeded) {
                    Some(call) => {
                        Actual::new(*wanted, format!("a call from the rule {}", call.rule))
                    }
                    None => Actual::new(!wanted, format!("none, and {}", ending(game, *decisions))),
                }
            }
            Self::MinDecisions(least) => Actual::new(decisions >= least, decisions.to_string()),
            Self::MaxDecisions(most) => Actual::new(decisions <= most, decisions.to_string()),
            Self::Prints(text) | Self::NeverPrints(text) => {
                let is_found = game.texts_found.contains(text);
                let summary = if is_found { "that text" } else { "no such text" };
                Actual::new(is_found == matches!(self, Self::Prints(_)), summary)
            }
            Self::Commands(all) => match all.get(commands.matched) {
                Some(missing) => missing_command(missing, commands.matched, commands),
                None => Actual::new(true, "all of them"),
            },
            Self::NeverCommands(_) => match &commands.forbidden {
                Some(command) => Actual::new(false, command),
                None => Actual::new(true, "none"),
            },
            Self::OnlyCommands(steps) => only_commands(steps, commands),
            Self::Memory(_, index) => match memory.get(*index) {
                Some(ConditionResult::Matches) => Actual::new(true, "a match"),
                Some(ConditionResult::Fails(account) | ConditionResult::Invalid(account)) => {
                    let (summary, details) =
                        account.split_at(account.find('\n').unwrap_or(account.len()));
                    Actual { details: details.to_owned(), ..Actual::new(false, summary) }
                }
                None => Actual::new(false, "no answer from Soar"),
            },
            Self::Ever(_, index) | Self::Never(_, index) => {
                let is_wanted = matches!(self, Self::Ever(..));
                match first_matches.get(*index) {
                    Some(Some(decision)) => {
                        Actual::new(is_wanted, format!("a match in decision {decision}"))
                    }
                    Some(None) => {
                        let summary = format!("no match in {}", counted(decisions, "decision"));
                        Actual::new(!is_wanted, summary)
                    }
                    None => Actual::new(false, "no answer from Soar"),
                }
            }
        }
    }
}

fn ending(game: &Played, decisions: u64) -> String {
    let decisions = counted(decisions, "decision");
    match game.standing.status {
        Status::Halted => format!("a halt after {decisions}"),
        _ => format!("no halt ({}) after {decisions}", game.end),
    }
}

fn listed(commands: &[CommandPattern], separator: &str) -> String {
    Vec::from_iter(commands.iter().map(ToString::to_string)).join(separator)
}

fn one_line(condition: &str) -> String {
    Vec::from_iter(condition.split_whitespace()).join(" ")
}

fn only_commands(steps: &[Vec<CommandPattern>], seen: &CommandsSeen) -> Actual {
    let (followed, rest) = steps.split_at(seen.steps_followed.min(steps.len()));
    let matched = followed.iter().map(Vec::len).sum();
    let next = rest.first().map(|step| listed(step, TOGETHER));
    match (seen.departure.as_ref().map(|given| given.join(TOGETHER)), next) {
        (None, None) if steps.is_empty() => Actual::new(true, "none"),
        (None, None) => Actual::new(true, "exactly those"),
        (None, Some(missing)) => missing_command(&missing, matched, seen),
        (Some(given), None) => after_matches(matched, &given, seen),
        (Some(given), Some(wanted)) => {
            after_matches(matched, &format!("{given} in place of {wanted}"), seen)
        }
    }
}

fn missing_command(missing: &dyn Display, matched: usize, seen: &CommandsSeen) -> Actual {
    if seen.count == 0 {
        return Actual::new(false, "no commands at all");
    }
    after_matches(matched, &format!("no {missing}"), seen)
}

/// A failure that came after so many commands had been as expected.
fn after_matches(matched: usize, failure: &str, seen: &CommandsSeen) -> Actual {
    let summary = match matched {
        0 => failure.to_owned(),
        _ => format!("the first {matched}, and then {failure}"),
    };
    let mut details = if seen.count > seen.latest.len() as u64 {
        format!("\nThe last of its {} commands:", seen.count)
    } else {
        "\nIts commands:".to_owned()
    };
    details.extend(seen.latest.iter().map(|command| format!("\n  {command}")));
    Actual { is_met: false, summary, details }
}
