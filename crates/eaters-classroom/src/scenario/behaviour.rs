//! Expectations of a Soar agent itself, which mean the same in every game.

use eaters_arena::harness::{CommandPattern, CommandsSeen, ConditionResult, Observed};
use eaters_game::Status;
use eaters_wording::counted;
use serde::Serialize;

use super::{Check, Played};

/// One key of a case's `expect` table, or one entry of its list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Behaviour {
    Halts(bool),
    MinDecisions(u64),
    MaxDecisions(u64),
    Prints(String),
    NeverPrints(String),
    Commands(Vec<CommandPattern>),
    NeverCommands(Vec<CommandPattern>),
    /// With its index among the harness's conditions.
    Memory(String, usize),
}

impl Behaviour {
    /// The text to look for in what the agent writes.
    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Prints(text) | Self::NeverPrints(text) = self { Some(text) } else { None }
    }

    /// The check, and the index of the first game in which it is not met.
    pub(crate) fn check(&self, games: &[Played]) -> (Check, Option<usize>) {
        let mut results: Vec<_> = games.iter().map(|game| self.actual_in(game)).collect();
        let first = results.iter().position(|(met, _)| !met);
        let failures = results.iter().filter(|(met, _)| !met).count();
        let shown = results.get_mut(first.unwrap_or(0));
        let mut actual = shown.map(|it| std::mem::take(&mut it.1)).unwrap_or_default();
        if failures > 0 && games.len() > 1 {
            let suffix = format!(" (it fell short in {failures} of {} games)", games.len());
            actual.insert_str(actual.find('\n').unwrap_or(actual.len()), &suffix);
        }
        let (key, expected) = self.describe();
        (Check { key: key.to_owned(), expected, actual, met: first.is_none() }, first)
    }

    fn describe(&self) -> (&'static str, String) {
        let listed = |commands: &[CommandPattern], separator| {
            Vec::from_iter(commands.iter().map(ToString::to_string)).join(separator)
        };
        match self {
            Self::Halts(true) => ("halts", "a halt".to_owned()),
            Self::Halts(false) => ("halts", "no halt".to_owned()),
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
            Self::Memory(condition, _) => {
                let words = Vec::from_iter(condition.split_whitespace());
                ("memory", format!("a match of {}", words.join(" ")))
            }
        }
    }

    /// Whether it is met in a game, and what happened there.
    fn actual_in(&self, game: &Played) -> (bool, String) {
        let Some(observed) = &game.standing.observed else {
            return (false, "a player that is not a Soar agent".to_owned());
        };
        let Observed { decisions: taken, commands, memory, .. } = &**observed;
        match self {
            Self::Halts(wanted) => {
                let end = match game.standing.status {
                    Status::Halted => "a halt".to_owned(),
                    _ => format!("no halt ({})", game.end),
                };
                let has_halted = game.standing.status == Status::Halted;
                (has_halted == *wanted, format!("{end} after {}", counted(taken, "decision")))
            }
            Self::MinDecisions(least) => (taken >= least, taken.to_string()),
            Self::MaxDecisions(most) => (taken <= most, taken.to_string()),
            Self::Prints(text) | Self::NeverPrints(text) => {
                let found = game.texts_found.contains(text);
                let actual = if found { "that text" } else { "no such text" };
                (found == matches!(self, Self::Prints(_)), actual.to_owned())
            }
            Self::Commands(all) => match all.get(commands.matched) {
                Some(missing) => (false, missing_command(missing, commands)),
                None => (true, "all of them".to_owned()),
            },
            Self::NeverCommands(_) => {
                (commands.forbidden.is_none(), commands.forbidden.clone().unwrap_or("none".into()))
            }
            Self::Memory(_, index) => match memory.get(*index) {
                Some(ConditionResult::Matches) => (true, "a match".to_owned()),
                Some(ConditionResult::Fails(how) | ConditionResult::Invalid(how)) => {
                    (false, how.clone())
                }
                None => (false, "no answer from Soar".to_owned()),
            },
        }
    }
}

fn missing_command(missing: &CommandPattern, seen: &CommandsSeen) -> String {
    let latest: String = seen.latest.iter().map(|command| format!("\n  {command}")).collect();
    let first = match (seen.count, seen.matched) {
        (0, _) => return "no commands at all".to_owned(),
        (_, 0) => format!("no {missing}"),
        (_, matched) => format!("the first {matched}, and then no {missing}"),
    };
    match seen.count {
        count if count > seen.latest.len() as u64 => {
            format!("{first}\nThe last of its {count} commands:{latest}")
        }
        _ => format!("{first}\nIts commands:{latest}"),
    }
}

/// Looks for texts in output that comes in pieces, without keeping all of it.
pub(crate) struct TextSearch<'a> {
    missing: Vec<&'a str>,
    pub(crate) found: Vec<String>,
    /// The end of the output so far, in which a text may have begun.
    tail: String,
}

impl<'a> TextSearch<'a> {
    pub(crate) fn new(behaviours: &'a [Behaviour]) -> Self {
        let missing = behaviours.iter().filter_map(Behaviour::text).collect();
        Self { missing, found: Vec::new(), tail: String::new() }
    }

    pub(crate) fn push(&mut self, piece: &str) {
        self.tail += piece;
        let found = self.missing.extract_if(.., |text| self.tail.contains(*text));
        self.found.extend(found.map(str::to_owned));
        let longest = self.missing.iter().map(|text| text.len()).max().unwrap_or(0);
        let from = self.tail.len().saturating_sub(longest);
        self.tail.drain(..(from..).find(|&at| self.tail.is_char_boundary(at)).unwrap_or(0));
    }
}
