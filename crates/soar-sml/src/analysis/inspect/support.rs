//! Why an element is in working memory.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::memory::Wme;
use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::kernel::value::Value;
use crate::rule::{Condition, Pattern, Rule, RuleRef, Test};
use crate::syntax::lexer::{self, Token};

/// The names under which Soar prints its own work as if a rule had done it.
pub(super) const ARCHITECTURE: [&str; 2] = ["Architecture", "Memory System Recall"];

/// What put an element in working memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Maker {
    /// The firings of rules that hold it up. A selected operator has those of all its preferences.
    Rules(Vec<Support>),
    /// The world, or a `wm add` command.
    Input,
    /// Soar itself, as for a state's own attributes or what a long-term memory retrieves.
    Architecture,
}

/// One firing of a rule, and the preference that it made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Support {
    /// The rule, or the justification that stands for the work of a substate.
    pub rule: RuleRef,
    /// For an operator, the preference as it is written after it: `+`, `> O2`.
    pub preference: Option<String>,
    /// Whether it has o-support, and so outlasts the match.
    pub is_persistent: bool,
    /// What each of the rule's positive conditions matched.
    pub matched: Vec<Matched>,
}

/// What one condition matched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Matched {
    /// The condition as the rule has it now, unless that is plainly not the one that fired.
    pub condition: Option<String>,
    /// The element, if it is known to be still in working memory.
    pub wme: Option<Wme>,
}

impl Agent {
    /// What put an element in working memory.
    ///
    /// # Errors
    /// If its object is no longer there.
    pub fn maker(&self, wme: &Wme) -> Result<Maker> {
        let printed = self.host(&format!("preferences {} --object --wmes", wme.id))?;
        let lines: Vec<_> = printed.lines().collect();
        let memory = self.working_memory()?;
        let by_timetag: HashMap<_, _> = memory.iter().map(|wme| (wme.timetag, wme)).collect();
        let mut supports = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let Some(rule) = line.strip_prefix("    From ") else { continue };
            let Some((preference, is_persistent)) =
                preference_for(wme, &last_entry(&lines[..index]))
            else {
                continue;
            };
            let rule = self.rule_ref(&lexer::unbarred(rule.trim().to_owned()));
            let timetags = lines[index + 1..].iter().map_while(|line| timetag(line));
            let mut wmes: Vec<_> = timetags.map(|tag| by_timetag.get(&tag).copied()).collect();
            let written = self.rule(&rule.name).ok();
            if written.is_none() && ARCHITECTURE.contains(&&*rule.name) {
                continue;
            }
            let mut patterns: Vec<_> = written.iter().flat_map(Rule::patterns).collect();
            if patterns.len() != wmes.len() {
                patterns.clear();
            }
            if is_persistent {
                keep_sure(&mut wmes, &patterns, wme.timetag);
            }
            let matched = wmes.into_iter().enumerate().map(|(index, wme)| Matched {
                condition: patterns
                    .get(index)
                    .map(|&pattern| Condition::Present(pattern.clone()).to_string()),
                wme: wme.cloned(),
            });
            supports.push(Support { rule, preference, is_persistent, matched: matched.collect() });
        }
        let mut input = lines.iter().skip_while(|line| !line.contains("Input (IO) wmes"));
        let is_link = matches!(&*wme.attribute, "io" | "input-link" | "output-link");
        Ok(if !supports.is_empty() {
            Maker::Rules(supports)
        } else if !is_link && input.any(|line| timetag(line) == Some(wme.timetag)) {
            Maker::Input
        } else {
            Maker::Architecture
        })
    }
}

/// For an element that has gone, Soar prints the timetag of whatever has its place in memory now,
/// even another agent's. So an element must be older than what the rule made, fit its condition, and
/// be linked to a state by those before it.
fn keep_sure(wmes: &mut [Option<&Wme>], patterns: &[&Pattern], made: u64) {
    let mut bound = HashMap::new();
    for (index, wme) in wmes.iter_mut().enumerate() {
        *wme = wme.zip(patterns.get(index)).and_then(|(wme, pattern)| {
            let id = pattern.id_variable()?;
            let is_linked =
                bound.get(id).map_or(pattern.is_state, |object| *object == Value::Id(wme.id));
            let allows =
                |test: &Test| test.wanted().is_empty() || test.wanted().contains(&wme.value);
            let fits = pattern.attribute_name().is_none_or(|name| name == wme.attribute)
                && pattern.acceptable == wme.acceptable
                && pattern.value.iter().all(allows);
            if wme.timetag >= made || !is_linked || !fits {
                return None;
            }
            bound.insert(id, Value::Id(wme.id));
            if let Some(variable) = pattern.value_variable() {
                bound.insert(variable, wme.value.clone());
            }
            Some(wme)
        });
    }
}

/// The last line, with those before it if a line break between bars has split it.
fn last_entry(lines: &[&str]) -> String {
    let mut bars = 0;
    let start = lines.iter().rposition(|line| {
        bars += line.matches('|').count() - line.matches("\\|").count();
        bars % 2 == 0
    });
    lines[start.unwrap_or(lines.len())..].join("\n")
}

/// Reads `(S1 ^count 3) :O`, or `O1 (move) > O2 (jump) :I`, if that is about this element.
fn preference_for(wme: &Wme, line: &str) -> Option<(Option<String>, bool)> {
    let (subject, support) = line.rsplit_once(" :")?;
    let is_persistent = support.starts_with('O');
    let tokens: Vec<_> = lexer::tokens(subject).collect();
    let is_its_value = |token: &Token<'_>| match (&wme.value, token.constant()) {
        (Value::Id(id), _) => *token == Token::Word(&id.to_string()),
        (Value::Float(exact), Value::Float(printed)) => (exact - printed).abs() <= 1e-6,
        (value, printed) => *value == printed,
    };
    match &tokens[..] {
        [Token::Word("("), _, Token::Word("^"), attribute, value, ..] => {
            let is_it = attribute.text() == wme.attribute && is_its_value(value);
            is_it.then_some((None, is_persistent))
        }
        [operator, rest @ ..] if wme.attribute == "operator" && is_its_value(operator) => {
            let mut depth = 0;
            let outside_brackets = rest.iter().map(Token::text).filter(|&word| {
                depth += i32::from(word == "(") - i32::from(word == ")");
                depth == 0 && word != ")"
            });
            let preference = Vec::from_iter(outside_brackets).join(" ");
            let is_wanted = !wme.acceptable || matches!(&*preference, "+" | "!");
            is_wanted.then_some((Some(preference), is_persistent))
        }
        _ => None,
    }
}

/// Reads `WME with time tag 7`, or `(7: S2 ^superstate S1)`.
fn timetag(line: &str) -> Option<u64> {
    let in_full = || Some(line.trim_start().strip_prefix('(')?.split_once(':')?.0);
    line.strip_prefix("WME with time tag ").or_else(in_full)?.trim().parse().ok()
}
