//! Telling a learner why their agent is stuck.

use std::fmt::{self, Display, Formatter};

use eaters_wording::list;

use super::report::{Cause, Mismatch, Reason, Stuck};
use crate::inspect::{Impasse, Object, Proposal};
use crate::kernel::value::Value;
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
            Cause::Undecided { operators, constants } => {
                undecided(f, self.impasse, operators, constants)
            }
            Cause::NothingToSelect {
                mismatches,
                rejected,
                unproposed_by,
                misspelt_by,
                matching,
            } => {
                f.write_str(match (&rejected[..], &matching[..], &mismatches[..]) {
                    ([], [], []) => "no rule proposes an operator.",
                    ([], [], _) => "no operator is proposed, because no proposal rule matches.",
                    (_, [], _) => "every operator that is proposed is also rejected.",
                    _ => "Soar found no operator to select.",
                })?;
                lines(f, matching, |f, rule| write!(f, "{rule} proposes one, and matches now."))?;
                lines(f, rejected, |f, proposal| {
                    let (against, proposers) =
                        (list(proposal.rejected_by(), "and"), list(proposal.proposed_by(), "and"));
                    write!(
                        f,
                        "{} is rejected by {against}, and proposed by {proposers}",
                        proposal.operator
                    )
                })?;
                lines(f, unproposed_by, |f, rule| {
                    write!(f, "{rule} makes an operator, but without the `+` that proposes it.")
                })?;
                lines(f, misspelt_by, |f, (rule, word)| {
                    write!(f, "{rule} adds ^{word}, which no rule tests. Did you mean ^operator?")
                })?;
                lines(f, mismatches, |f, mismatch| mismatch.fmt(f))
            }
            Cause::StaysSelected {
                operator,
                proposed_by,
                applied_by,
                waiting,
                mismatches,
                commands,
            } => {
                write!(f, "the operator {operator} stays selected.")?;
                application(f, applied_by, waiting, mismatches, commands.is_empty())?;
                match list(proposed_by, "and").as_str() {
                    "" => {}
                    rules if applied_by.is_empty() => write!(f, "\nIt is proposed by {rules}.")?,
                    rules => write!(
                        f,
                        "\nNothing that {rules} tests has changed, so it is still proposed."
                    )?,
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

fn undecided(
    f: &mut Formatter<'_>,
    impasse: Impasse,
    operators: &[Proposal],
    constants: &[(Value, Vec<RuleRef>)],
) -> fmt::Result {
    let count = operators.len() + constants.len();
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
    lines(f, constants, |f, (constant, rules)| {
        let (constant, rules) = (Term::Constant(constant.clone()), list(rules, "and"));
        write!(
            f,
            "the constant {constant}{}{rules}",
            if rules.is_empty() { "" } else { ", proposed by " }
        )
    })?;
    if constants.is_empty() {
        return write!(f, "\n{advice}");
    }
    f.write_str("\nAn operator is an object. A number that rates one needs `=` before it: `^operator <o> = 5`.")
}

fn application(
    f: &mut Formatter<'_>,
    applied_by: &[RuleRef],
    waiting: &[RuleRef],
    mismatches: &[Mismatch],
    has_no_command: bool,
) -> fmt::Result {
    let mut mismatches: Vec<_> = mismatches.iter().collect();
    if !applied_by.is_empty() {
        write!(f, "\nIt was applied by {}.", list(applied_by, "and"))?;
        mismatches.retain(|mismatch| has_no_command || mismatch.suggestion.is_some());
    }
    if !waiting.is_empty() {
        let verb = if waiting.len() == 1 { "matches, but is" } else { "match, but are" };
        write!(f, "\n{} {verb} still waiting to fire.", list(waiting, "and"))?;
        mismatches.retain(|mismatch| mismatch.suggestion.is_some());
    } else if applied_by.is_empty() && mismatches.is_empty() {
        f.write_str("\nNo rule applies it: none tests for this operator and changes something.")?;
    } else if applied_by.is_empty() {
        f.write_str("\nNo rule applies it: none of those that could matches.")?;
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
            Reason::Unbound(id) => write!(
                f,
                ": no other condition binds {id}, so this is about every object in memory."
            ),
            Reason::Unexamined => f.write_str("."),
        }?;
        // Where a rule made the other spelling, either of the two may be the typo.
        match (&self.suggestion, list(&self.made_by, "and").as_str()) {
            (None, "") => {}
            (None, rules) => write!(f, " What is there comes from {rules}.")?,
            (Some(meant), "") => write!(f, " Did you mean {meant}?")?,
            (Some(meant), rules) => write!(
                f,
                " Did you mean {meant}? That comes from {rules}, so the typo may be there instead."
            )?,
        }
        self.suppliers.iter().take(3).try_for_each(|supplier| {
            write!(f, "\n    It would come from a rule that does not match either: {supplier}")
        })
    }
}
