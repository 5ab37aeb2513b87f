//! Telling a learner why their agent is stuck.

use std::fmt::{self, Display, Formatter};

use eaters_wording::list;

use super::report::{Cause, Mismatch, Reason, Stuck};
use crate::inspect::{Impasse, Object, Proposal};
use crate::rule::{PreferenceKind, RuleRef, Term};

const SHOWN: usize = 6;

impl Display for Stuck {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.impasse.to_string();
        write!(f, "{}{}", name[..1].to_uppercase(), &name[1..])?;
        if let [.., above, goal] = &self.goals[..] {
            let origin = goal.impasse.map(|impasse| impasse.to_string()).unwrap_or_default();
            write!(f, " in the substate {} (made by the {origin}", goal.state)?;
            if let Some(name) = above.operator.as_ref().and_then(Object::name) {
                write!(f, " of {name}")?;
            }
            write!(f, " in {})", above.state)?;
        }
        f.write_str(": ")?;
        match &self.cause {
            Cause::Undecided { operators } => undecided(f, self.impasse, operators),
            Cause::NothingToSelect { mismatches, rejected, unproposed_by } => {
                nothing(f, mismatches, rejected)?;
                lines(f, unproposed_by, |f, rule| {
                    write!(f, "{rule} makes an operator, but without the `+` that proposes it.")
                })
            }
            Cause::StaysSelected { operator, proposed_by, applied_by, mismatches, commands } => {
                write!(f, "the operator {operator} stays selected.")?;
                application(f, applied_by, mismatches)?;
                if !applied_by.is_empty() && !proposed_by.is_empty() {
                    let rules = list(proposed_by, "and");
                    write!(
                        f,
                        "\nNothing that {rules} tests has changed, so it is still proposed."
                    )?;
                }
                let commands = commands.iter().map(|(name, object)| format!("^{name} {object}"));
                match list(commands, "and").as_str() {
                    "" => f.write_str("\nThere is no command on the output link."),
                    commands => write!(f, "\nOn the output link: {commands}."),
                }
            }
        }
    }
}

fn undecided(f: &mut Formatter<'_>, impasse: Impasse, operators: &[Proposal]) -> fmt::Result {
    let count = operators.len();
    let advice = match impasse {
        Impasse::Tie => {
            write!(f, "{count} operators are proposed, and nothing says which to select.")?;
            "Propose them as indifferent, with `(<s> ^operator <o> + =)`, or add a rule that \
             prefers one."
        }
        Impasse::Conflict => {
            write!(f, "each of {count} operators is worse than another of them.")?;
            "Change the rules that compare them, so that they agree."
        }
        _ => {
            f.write_str("what is required cannot be selected.")?;
            "Only one operator may be required (`!`), and it may not also be prohibited (`~`)."
        }
    };
    lines(f, operators, |f, proposal| {
        write!(f, "{}, proposed by {}", proposal.operator, list(proposal.proposed_by(), "and"))?;
        let mut others =
            proposal.preferences.iter().filter(|p| p.kind != PreferenceKind::Acceptable);
        others.try_for_each(|preference| write!(f, "; `{preference}` from {}", preference.rule))
    })?;
    write!(f, "\n{advice}")
}

fn nothing(f: &mut Formatter<'_>, mismatches: &[Mismatch], rejected: &[Proposal]) -> fmt::Result {
    f.write_str(match (rejected, mismatches) {
        ([], []) => "no rule proposes an operator.",
        ([], _) => "no operator is proposed, because no proposal rule matches.",
        _ => "every operator that is proposed is also rejected.",
    })?;
    lines(f, rejected, |f, proposal| {
        write!(f, "{} is rejected by {}", proposal.operator, list(proposal.rejected_by(), "and"))
    })?;
    lines(f, mismatches, |f, mismatch| mismatch.fmt(f))
}

fn application(
    f: &mut Formatter<'_>,
    applied_by: &[RuleRef],
    mismatches: &[Mismatch],
) -> fmt::Result {
    let mut mismatches: Vec<_> = mismatches.iter().collect();
    if !applied_by.is_empty() {
        write!(f, "\nIt was applied by {}.", list(applied_by, "and"))?;
        mismatches.retain(|mismatch| mismatch.suggestion.is_some());
    } else if mismatches.is_empty() {
        f.write_str("\nNo rule applies it: none tests for this operator.")?;
    } else {
        f.write_str("\nNo rule applies it: none of those that test for it matches.")?;
    }
    lines(f, &mismatches, |f, mismatch| mismatch.fmt(f))
}

fn lines<T>(
    f: &mut Formatter<'_>,
    items: &[T],
    line: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    for item in items.iter().take(SHOWN) {
        f.write_str("\n  ")?;
        line(f, item)?;
    }
    if items.len() > SHOWN { write!(f, "\n  and {} more", items.len() - SHOWN) } else { Ok(()) }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rule = RuleRef { name: self.rule.clone(), location: self.location.clone() };
        write!(f, "{rule} fails at {}", self.condition)?;
        match &self.reason {
            Reason::NoAttribute(present) if present.is_empty() || self.suggestion.is_some() => {
                f.write_str(": there is no such attribute.")
            }
            Reason::NoAttribute(present) => {
                let present = list(present.iter().map(|name| format!("^{name}")), "and");
                write!(f, ": there is no such attribute, only {present}.")
            }
            Reason::OtherValues(values) => {
                let values = list(values.iter().cloned().map(Term::Constant), "and");
                write!(f, ": it finds only {values}.")
            }
            Reason::Forbidden => f.write_str(": what must be absent is there."),
            Reason::Unexamined => f.write_str("."),
        }?;
        self.suggestion.iter().try_for_each(|meant| write!(f, " Did you mean {meant}?"))
    }
}
