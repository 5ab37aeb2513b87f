//! Writing rules in Soar's syntax.

use std::fmt::{self, Display, Formatter};

use super::Rule;
use super::syntax::{Action, Condition, Make, Pattern, Term, Test};
use crate::kernel::value::Value;
use crate::syntax::lexer::{barred, numbered};

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "sp {{{}", barred(&self.name))?;
        for condition in &self.conditions {
            writeln!(f, "    {condition}")?;
        }
        writeln!(f, "-->")?;
        for action in &self.actions {
            writeln!(f, "    {action}")?;
        }
        f.write_str("}")
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Present(pattern) => pattern.write(f, ""),
            Self::Absent(pattern) => pattern.write(f, "-"),
            Self::NotAll(conditions) => write!(f, "-{{ {} }}", spaced(conditions)),
        }
    }
}

impl Pattern {
    fn write(&self, f: &mut Formatter<'_>, sign: &str) -> fmt::Result {
        let state = if self.is_state { "state " } else { "" };
        let id = all_of(&self.id);
        let attribute = all_of(&self.attribute);
        let value = all_of(&self.value);
        let plus = if self.acceptable { " +" } else { "" };
        write!(f, "({state}{id} {sign}^{attribute} {value}{plus})")
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is(term) => term.fmt(f),
            Self::Compare(relation, term) => write!(f, "{} {term}", relation.symbol()),
            Self::OneOf(values) => {
                write!(f, "<< {} >>", spaced(values.iter().cloned().map(Term::Constant)))
            }
            Self::LongTerm(text) => f.write_str(text),
        }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name) => f.write_str(name),
            Self::Constant(Value::String(text)) => f.write_str(&barred(text)),
            Self::Constant(value) => value.fmt(f),
            Self::Call(function, arguments) if arguments.is_empty() => write!(f, "({function})"),
            Self::Call(function, arguments) => write!(f, "({function} {})", spaced(arguments)),
        }
    }
}

impl Display for Action {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(call) => call.fmt(f),
            Self::Make(Make { id, attribute, value, preference, referent }) => {
                write!(f, "({id} ^{attribute} {value} {}", preference.symbol())?;
                if let Some(referent) = referent {
                    write!(f, " {referent}")?;
                }
                f.write_str(")")
            }
        }
    }
}

impl Rule {
    /// One of its conditions as its author would know it, with dotted paths put back together.
    pub(crate) fn as_written(&self, condition: &Condition) -> String {
        let mut scope: Vec<_> = self.patterns().collect();
        match condition {
            Condition::Present(pattern) => folded(pattern, &scope, ""),
            Condition::Absent(pattern) => folded(pattern, &scope, "-"),
            Condition::NotAll(conditions) => {
                scope.extend(conditions.iter().filter_map(Condition::present));
                let is_step = |pattern: &Pattern| {
                    let next = pattern.value_variable().filter(|name| is_generated(name));
                    conditions
                        .iter()
                        .flat_map(Condition::patterns)
                        .any(|other| other.id_variable() == next)
                };
                let parts = conditions.iter().filter_map(|condition| match condition {
                    Condition::Present(step) if is_step(step) => None,
                    Condition::Present(pattern) => Some(folded(pattern, &scope, "")),
                    other => Some(self.as_written(other)),
                });
                format!("-{{ {} }}", spaced(parts))
            }
        }
    }
}

/// Writes a pattern with the dotted path that leads to it through the patterns of `scope`.
fn folded(pattern: &Pattern, scope: &[&Pattern], sign: &str) -> String {
    let step = |step: &Pattern| written(&step.attribute).unwrap_or_else(|| all_of(&step.attribute));
    let mut first = pattern;
    let mut path = step(pattern);
    // A path has no more steps than there are patterns, even if they form a cycle.
    for _ in scope {
        let Some(id) = first.id_variable().filter(|name| is_generated(name)) else { break };
        let Some(parent) = scope.iter().find(|other| other.value_variable() == Some(id)) else {
            break;
        };
        path = format!("{}.{path}", step(parent));
        first = parent;
    }
    let value = written(&pattern.value).map(|value| format!(" {value}")).unwrap_or_default();
    let plus = if pattern.acceptable { " +" } else { "" };
    format!("({} {sign}^{path}{value}{plus})", all_of(&first.id))
}

/// Writes the tests that the rule's author wrote, if there are any.
fn written(tests: &[Test]) -> Option<String> {
    let is_soars =
        |test: &Test| matches!(test, Test::Is(Term::Variable(name)) if is_generated(name));
    let own: Vec<_> = tests.iter().filter(|test| !is_soars(test)).cloned().collect();
    (!own.is_empty()).then(|| all_of(&own))
}

/// Whether Soar made the variable up, as it does `<i*1>`.
fn is_generated(variable: &str) -> bool {
    numbered(variable.trim_end_matches('>')).is_some()
}

fn all_of(tests: &[Test]) -> String {
    if let [test] = tests { test.to_string() } else { format!("{{ {} }}", spaced(tests)) }
}

fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
