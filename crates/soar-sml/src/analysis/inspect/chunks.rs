//! How a chunk was learnt, as Soar's explainer has recorded it.

use serde::{Deserialize, Serialize};

use super::support::ARCHITECTURE;
use crate::error::{Error, Result};
use crate::kernel::agent::Agent;
use crate::rule::RuleRef;
use crate::syntax::lexer::{self, Token};
use crate::syntax::statement::quote;

/// The work in a substate that a chunk sums up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChunkExplanation {
    /// The firings that the chunk was learnt from, the earliest first.
    pub firings: Vec<Firing>,
    /// The chunk's conditions.
    pub conditions: Vec<LearntCondition>,
    /// The chunk's actions, in Soar's syntax.
    pub actions: Vec<String>,
}

/// One firing of a rule in a substate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Firing {
    /// Soar's number for it, which `explain instantiation` takes.
    pub number: u64,
    /// The rule. Soar's own work, such as giving a tie its items, is listed as if it were one.
    pub rule: RuleRef,
    /// Whether this is the firing that returned the result, which is the chunk's action.
    pub made_result: bool,
}

/// One condition of a chunk, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LearntCondition {
    /// The condition, in Soar's syntax.
    pub condition: String,
    /// The numbers of the firings that link it to the result. The first is the one that tested it.
    /// There are none for a negated group, of which Soar keeps no record.
    pub path: Vec<u64>,
}

impl Agent {
    /// Whether Soar records how each chunk is learnt, as it does after `explain all on`.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn explains_chunks(&self) -> Result<bool> {
        let summary = self.host("explain")?;
        Ok(value_after(&summary, "Watch all chunk formations") == Some("Yes"))
    }

    /// How a chunk was learnt, or `None` unless Soar [was recording](Self::explains_chunks) then.
    ///
    /// Soar's `explain` commands go on being about the chunk that they were about, or else about this one.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn explain_chunk(&self, name: &str) -> Result<Option<ChunkExplanation>> {
        let summary = self.host("explain")?;
        let first = match self.host(&format!("explain chunk {}", quote(name))) {
            Err(Error::Command(_)) => return Ok(None),
            printed => printed?,
        };
        let chunk = self.host("explain explanation-trace")?;
        let formation = self.host("explain formation")?;

        if first.lines().any(|line| line.starts_with("Working memory trace")) {
            self.host("explain wm-trace")?;
        }
        let discussed = value_after(&summary, "Current rule being explained:");
        if let Some(number) = discussed.and_then(|rule| number_after(rule, "(c ")) {
            self.host(&format!("explain chunk {number}"))?;
        }

        let (conditions, actions) = chunk.split_once("\n   -->\n").unwrap_or((&chunk, ""));
        let actions = actions.lines().filter_map(first_column);
        Ok(Some(ChunkExplanation {
            firings: self.firings(&formation),
            conditions: learnt_conditions(conditions),
            actions: actions.collect(),
        }))
    }

    /// Reads the list at the end of `explain formation`, whose lines are like `i 9 (propose*fill)`.
    fn firings(&self, formation: &str) -> Vec<Firing> {
        let base = number_after(formation, "Initial base instantiation (i ");
        let listed =
            formation.lines().skip_while(|line| !line.starts_with("This chunk summarizes"));
        let firings = listed.filter_map(|line| {
            let (number, rule) =
                line.trim().strip_prefix("i ")?.strip_suffix(')')?.split_once(" (")?;
            let number = number.parse().ok()?;
            let name = lexer::unbarred(rule.to_owned());
            // Soar calls even its work on an impasse a recall.
            let name = if ARCHITECTURE.contains(&name.as_str()) { ARCHITECTURE[0] } else { &name };
            let rule = self.rule_ref(name);
            Some(Firing { number, rule, made_result: Some(number) == base })
        });
        let mut firings: Vec<_> = firings.collect();
        firings.sort_by_key(|firing| firing.number);
        firings
    }
}

/// Reads lines such as `2: (<o1> ^name fill) ([5] ^name fill) i 9 -> i 12`. Those of a negated
/// group stand between a line with `-{` and one with `}`.
fn learnt_conditions(printed: &str) -> Vec<LearntCondition> {
    let mut conditions: Vec<LearntCondition> = Vec::new();
    let mut group_start = None;
    for line in printed.lines().map(str::trim) {
        if line == "-{" {
            group_start = Some(conditions.len());
        } else if line == "}"
            && let Some(start) = group_start.take()
        {
            let group = conditions.split_off(start);
            let parts: Vec<_> = group.iter().map(|part| part.condition.as_str()).collect();
            let path = Vec::new();
            conditions
                .push(LearntCondition { condition: format!("-{{ {} }}", parts.join(" ")), path });
        } else if let Some(condition) = first_column(line) {
            let last_column = line.rsplit(')').next().unwrap_or_default();
            let path = last_column.split_whitespace().filter_map(|word| word.parse().ok());
            conditions.push(LearntCondition { condition, path: path.collect() });
        }
    }
    conditions
}

/// The condition or action on a numbered line, as it would be written in a rule.
fn first_column(line: &str) -> Option<String> {
    let (number, columns) = line.split_once(':')?;
    number.trim().parse::<usize>().ok()?;
    let mut text = String::new();
    let mut depth = 0;
    for token in lexer::tokens(columns) {
        if !(text.is_empty()
            || text.ends_with(['(', '^'])
            || token == Token::Word(")")
            || is_negation(&text, &token))
        {
            text.push(' ');
        }
        match token {
            Token::Quoted(word) => text += &lexer::barred(&word),
            Token::Word(word) => {
                text += word;
                depth += i32::from(word == "(") - i32::from(word == ")");
            }
        }
        if depth == 0 {
            break;
        }
    }
    Some(with_state_first(text))
}

/// Whether a token is the `^` of a `-^`.
fn is_negation(before: &str, token: &Token<'_>) -> bool {
    before.ends_with(" -") && *token == Token::Word("^")
}

/// The explainer writes `(state <s> ...)` as `({ <s> state } ...)`, or with those two words swapped.
fn with_state_first(condition: String) -> String {
    let Some((tests, rest)) =
        condition.strip_prefix("({ ").and_then(|inner| inner.split_once(" }"))
    else {
        return condition;
    };
    match tests.split(' ').collect::<Vec<_>>()[..] {
        ["state", variable] | [variable, "state"] => format!("(state {variable}{rest}"),
        _ => condition,
    }
}

/// The rest of the line that starts with `label`.
fn value_after<'t>(text: &'t str, label: &str) -> Option<&'t str> {
    text.lines().find_map(|line| line.strip_prefix(label)).map(str::trim)
}

/// The number between `opening` and the next closing parenthesis.
fn number_after(text: &str, opening: &str) -> Option<u64> {
    text.split_once(opening)?.1.split_once(')')?.0.parse().ok()
}
