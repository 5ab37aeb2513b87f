//! Telling a learner why their agent is stuck.

use std::fmt::{self, Display, Formatter};

use eaters_wording::list;

use super::report::{Cause, Mismatch, Reason, Slips, Stuck};
use crate::inspect::{Goal, Impasse, Object, Proposal};
use crate::kernel::value::{Identifier, Value};
use crate::rule::{PreferenceKind, RuleRef, Term};

/// The most lines of one list.
const SHOWN: usize = 6;
/// The most lines of a list of what is less likely to be the cause.
const SHOWN_BESIDES: usize = 3;

impl Display for Stuck {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Undecided { operators, constants, elaborated_by, mismatches } => {
                self.write_heading(f)?;
                write_undecided(f, self, operators, constants, elaborated_by, mismatches)?;
            }
            Cause::NothingToSelect {
                mismatches,
                is_waiting,
                for_other_states,
                endings,
                rejected,
                matching,
            } => {
                self.write_heading(f)?;
                f.write_str(match (&rejected[..], &matching[..], &mismatches[..]) {
                    ([], [], []) if *for_other_states == 0 => "no rule proposes an operator.",
                    ([], [], []) => "no operator is proposed, because no proposal rule is for this state as it is now.",
                    ([], [], _) => "no operator is proposed, because no proposal rule matches.",
                    (_, [], _) => "every operator that is proposed is also rejected.",
                    _ => "Soar found no operator to select.",
                })?;
                if *is_waiting {
                    f.write_str(" The agent waits, which is no fault if the input that it needs is yet to come.")?;
                }
                write_vain_proposals(f, matching, rejected)?;
                write_lines(f, SHOWN, self.describe(mismatches))?;
                self.write_endings(f, endings)?;
            }
            Cause::StaysSelected {
                operator,
                proposed_by,
                retractions,
                applied_by,
                waiting,
                mismatches,
                commands,
            } => {
                self.write_heading(f)?;
                write!(f, "the operator {operator} stays selected.")?;
                write_application(f, self, applied_by, waiting, mismatches, commands.is_empty())?;
                write_proposers(f, proposed_by, !applied_by.is_empty())?;
                if !retractions.is_empty() {
                    f.write_str("\nThese would change what it tests, but do not match:")?;
                    write_lines(f, SHOWN_BESIDES, self.describe(retractions))?;
                }
                write_commands(f, commands)?;
            }
            Cause::Recursion { round, proposed_by, applied_by, mismatches } => {
                self.write_recursion(f, round, proposed_by, applied_by, mismatches)?;
            }
        }
        if let Some((state, rules)) = &self.vain_results {
            let verb = if rules.len() == 1 { "matches" } else { "match" };
            write!(f, "\nThe impasse remains, though {} {verb} in {state}.", list(rules, "and"))?;
        }
        self.write_slips(f)
    }
}

impl Stuck {
    /// Writes which impasse it is, and in which state unless that is the top one.
    fn write_heading(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.impasse.to_string();
        write!(f, "{}{}", name[..1].to_uppercase(), &name[1..])?;
        if let [.., above, goal] = &self.goals[..] {
            write!(f, " in the substate {} (made by the {})", goal.state, impasse_in(above, goal))?;
        }
        f.write_str(": ")
    }

    fn describe<'m>(
        &self,
        mismatches: impl IntoIterator<Item = &'m Mismatch>,
    ) -> impl Iterator<Item = Account<'m>> {
        mismatches.into_iter().map(|mismatch| Account { mismatch, home: self.state, depth: 1 })
    }

    /// Writes what would end the state that has nothing more to do.
    fn write_endings(&self, f: &mut Formatter<'_>, endings: &[Mismatch]) -> fmt::Result {
        if !endings.is_empty() {
            f.write_str("\nIf its work here is done, one of these should have ended it:")?;
            write_lines(f, SHOWN_BESIDES, self.describe(endings))?;
        }
        if self.sustained_by.is_empty() {
            return Ok(());
        }
        let rules = list(&self.sustained_by, "and");
        write!(f, "\nThe operator above stays selected while it is proposed by {rules}.")
    }

    fn write_recursion(
        &self,
        f: &mut Formatter<'_>,
        round: &[Goal],
        proposed_by: &[RuleRef],
        applied_by: &[RuleRef],
        mismatches: &[Mismatch],
    ) -> fmt::Result {
        let has = |impasse| round.iter().skip(1).any(|goal| goal.impasse == Some(impasse));
        let is_look_ahead = has(Impasse::Tie) && has(Impasse::OperatorNoChange);
        let subject = if is_look_ahead { "The look-ahead" } else { "Its substates" };
        let steps: Vec<_> = round.windows(2).map(|pair| impasse_in(&pair[0], &pair[1])).collect();
        write!(
            f,
            "{subject} recursed to the depth limit: rules work in each substate, but only ever make \
             another. It began with the {}, and there are now {} substates below {}.",
            steps.join(", then the "),
            self.substates,
            self.state,
        )?;
        if !proposed_by.is_empty() {
            write!(
                f,
                "\nThe latest operator to make a substate is proposed by {}.",
                list(proposed_by, "and")
            )?;
        }
        if !applied_by.is_empty() {
            write!(f, "\nOperators have been applied by {}.", list(applied_by, "and"))?;
        }
        if !mismatches.is_empty() {
            f.write_str("\nThese might have ended it, but do not match in the latest substates:")?;
            write_lines(f, SHOWN, self.describe(mismatches))?;
        }
        f.write_str(if is_look_ahead {
            "\nA search ends only where a rule evaluates a state. It needs one that recognises \
             success, and one that recognises failure, such as a state that repeats one above it."
        } else {
            "\nA recursion needs a case in which a rule returns a result, and makes no further substate."
        })?;
        f.write_str(" If it is meant to go deeper, raise `soar max-goal-depth`.")
    }

    /// Writes the slips that the account of the impasse has not pointed out already.
    fn write_slips(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let shown = self.cause.mismatches().iter().take(SHOWN);
        let corrected: Vec<_> = shown.filter(|mismatch| mismatch.suggestion.is_some()).collect();
        let slips = self.slips.0.iter().filter(|slip| {
            !corrected.iter().any(|mismatch| {
                mismatch.rule == slip.rule && mismatch.suggestion == slip.suggestion
            })
        });
        let slips = Slips(slips.cloned().collect());
        if slips.0.is_empty() { Ok(()) } else { write!(f, "\n{slips}") }
    }
}

impl Display for Slips {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("These look like slips, and may be the cause:")?;
        write_lines(f, SHOWN_BESIDES, &self.0)
    }
}

/// Describes the impasse in `above` that made `below`, as in `operator no-change of tidy in S1`.
fn impasse_in(above: &Goal, below: &Goal) -> String {
    let impasse = below.impasse.unwrap_or(Impasse::StateNoChange);
    match above.operator.as_ref().and_then(Object::name) {
        Some(name) => format!("{impasse} of {name} in {}", above.state),
        None => format!("{impasse} in {}", above.state),
    }
}

fn write_undecided(
    f: &mut Formatter<'_>,
    stuck: &Stuck,
    operators: &[Proposal],
    constants: &[(Value, Vec<RuleRef>)],
    elaborated_by: &[RuleRef],
    mismatches: &[Mismatch],
) -> fmt::Result {
    let count = operators.len() + constants.len();
    match stuck.impasse {
        Impasse::Tie => {
            write!(f, "{count} operators are proposed, and nothing says which to select.")
        }
        Impasse::Conflict => write!(f, "each of {count} operators is worse than another of them."),
        _ => f.write_str("what is required cannot be selected."),
    }?;
    write_lines(f, SHOWN, operators.iter().map(describe_proposal))?;
    write_lines(f, SHOWN, constants.iter().map(describe_constant))?;
    if !elaborated_by.is_empty() {
        write!(f, "\nSome of what they hold comes from {}.", list(elaborated_by, "and"))?;
    }
    if !mismatches.is_empty() {
        f.write_str("\nThese would state a preference, but do not match:")?;
        write_lines(f, SHOWN, stuck.describe(mismatches))?;
    }
    let advice = match stuck.impasse {
        _ if !constants.is_empty() => {
            "An operator is an object. A number that rates one needs `=` before it: `^operator <o> = 5`."
        }
        Impasse::Tie if !mismatches.is_empty() => {
            "If none of those is meant to settle this, add a rule that does, or propose the operators \
             as indifferent, with `(<s> ^operator <o> + =)`."
        }
        Impasse::Tie => {
            "Propose them as indifferent, with `(<s> ^operator <o> + =)`, or add a rule that prefers one."
        }
        Impasse::Conflict => "Change the rules that compare them, so that they agree.",
        _ => "Only one operator may be required (`!`), and it may not also be prohibited (`~`).",
    };
    write!(f, "\n{advice}")
}

fn describe_proposal(proposal: &Proposal) -> String {
    let mut text =
        format!("{}, proposed by {}", proposal.operator, list(proposal.proposed_by(), "and"));
    for preference in &proposal.preferences {
        if preference.kind != PreferenceKind::Acceptable {
            text += &format!("; `{preference}` from {}", preference.rule);
        }
    }
    text
}

fn describe_constant((constant, rules): &(Value, Vec<RuleRef>)) -> String {
    let constant = Term::Constant(constant.clone());
    if rules.is_empty() {
        format!("the constant {constant}")
    } else {
        format!("the constant {constant}, proposed by {}", list(rules, "and"))
    }
}

/// Writes the rules that put an operator forward, though Soar has none to select.
fn write_vain_proposals(
    f: &mut Formatter<'_>,
    matching: &[RuleRef],
    rejected: &[Proposal],
) -> fmt::Result {
    let matching = matching.iter().map(|rule| format!("{rule} proposes one, and matches now."));
    write_lines(f, SHOWN, matching)?;
    let rejected = rejected.iter().map(|proposal| {
        let against = list(proposal.rejected_by(), "and");
        let proposers = list(proposal.proposed_by(), "and");
        format!("{} is rejected by {against}, and proposed by {proposers}", proposal.operator)
    });
    write_lines(f, SHOWN, rejected)
}

fn write_application(
    f: &mut Formatter<'_>,
    stuck: &Stuck,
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
    write_lines(f, SHOWN, stuck.describe(mismatches))
}

fn write_proposers(
    f: &mut Formatter<'_>,
    proposed_by: &[RuleRef],
    was_applied: bool,
) -> fmt::Result {
    let rules = list(proposed_by, "and");
    if proposed_by.is_empty() {
        Ok(())
    } else if was_applied {
        write!(f, "\nNothing that {rules} tests has changed, so it is still proposed.")
    } else {
        write!(f, "\nIt is proposed by {rules}.")
    }
}

fn write_commands(f: &mut Formatter<'_>, commands: &[(String, Object)]) -> fmt::Result {
    if commands.is_empty() {
        return f.write_str("\nThere is no command on the output link.");
    }
    let commands = commands.iter().map(|(name, object)| format!("^{name} {object}"));
    write!(f, "\nOn the output link: {}.", list(commands, "and"))
}

/// Writes at most so many items, each on an indented line, and says how many more there are.
fn write_lines(
    f: &mut Formatter<'_>,
    most: usize,
    items: impl IntoIterator<Item = impl Display>,
) -> fmt::Result {
    let mut items = items.into_iter();
    for item in items.by_ref().take(most) {
        write!(f, "\n  {item}")?;
    }
    match items.count() {
        0 => Ok(()),
        more => write!(f, "\n  and {more} more"),
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Account { mismatch: self, home: self.state, depth: 1 }.fmt(f)
    }
}

/// A mismatch as one item of a list, with its suppliers on lines of their own.
struct Account<'m> {
    mismatch: &'m Mismatch,
    /// The state that goes without saying.
    home: Identifier,
    /// By how many steps its line is indented.
    depth: usize,
}

impl Display for Account<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { mismatch, home, depth } = *self;
        let rule = RuleRef { name: mismatch.rule.clone(), location: mismatch.location.clone() };
        write!(f, "{rule} fails ")?;
        if mismatch.state != home {
            write!(f, "in {} ", mismatch.state)?;
        }
        mismatch.write_condition(f)?;
        mismatch.write_reason(f)?;
        mismatch.write_origin(f)?;
        for supplier in &mismatch.suppliers {
            let supplier = Self { mismatch: supplier, home, depth: depth + 1 };
            let indent = "  ".repeat(supplier.depth);
            write!(
                f,
                "\n{indent}It could come from a rule that does not match either: {supplier}"
            )?;
        }
        Ok(())
    }
}

impl Mismatch {
    fn write_condition(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "at {}", self.condition)?;
        let bindings = self
            .bindings
            .iter()
            .map(|(variable, values)| format!("{variable} is {}", constants(values, "or")));
        if !self.bindings.is_empty() {
            write!(f, ", where {}", list(bindings, "and"))?;
        }
        Ok(())
    }

    /// Writes what was probably meant, and which rules made what is there.
    fn write_origin(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // Where a rule made the other spelling, either of the two may be the typo.
        match (&self.suggestion, list(&self.made_by, "and").as_str()) {
            (None, "") => Ok(()),
            (None, rules) => write!(f, " What is there comes from {rules}."),
            (Some(meant), "") => write!(f, " Did you mean {meant}?"),
            (Some(meant), rules) => write!(
                f,
                " Did you mean {meant}? That comes from {rules}, so the typo may be there instead."
            ),
        }
    }

    fn write_reason(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.reason {
            Reason::NoAttribute(present) if present.is_empty() || self.suggestion.is_some() => {
                f.write_str(": there is no such attribute.")
            }
            Reason::NoAttribute(present) => {
                let present = list(present.iter().map(|name| format!("^{name}")), "and");
                write!(f, ": there is no such attribute, only {present}.")
            }
            Reason::OtherValues(values) => {
                write!(f, ": it finds only {}.", constants(values, "and"))
            }
            Reason::Forbidden => f.write_str(": what must be absent is there."),
            Reason::Unbound(id) => write!(
                f,
                ": no other condition binds {id}, so this is about every object in memory."
            ),
            Reason::Unexamined => f.write_str("."),
        }
    }
}

fn constants(values: &[Value], conjunction: &str) -> String {
    list(values.iter().cloned().map(Term::Constant), conjunction)
}
