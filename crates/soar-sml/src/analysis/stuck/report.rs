//! What is found out about a stuck agent.

use serde::{Deserialize, Serialize};

use crate::error::Location;
use crate::inspect::{Goal, Impasse, Object, Proposal};
use crate::kernel::value::{Identifier, Value};
use crate::rule::RuleRef;
use crate::schema::Finding;

/// The impasse at the root of an agent's trouble. It displays as a few lines for a learner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stuck {
    /// The kind of impasse.
    pub impasse: Impasse,
    /// The state that cannot go on.
    pub state: Identifier,
    /// The goal stack down to that state. Any substates in it are ones that the agent has rules for.
    pub goals: Vec<Goal>,
    /// How many substates have piled up below it.
    pub substates: usize,
    /// If it is the substate of an operator, the rules that go on proposing that operator.
    pub sustained_by: Vec<RuleRef>,
    /// A substate, and the rules that match there and may return results, yet have not ended it.
    pub vain_results: Option<(Identifier, Vec<RuleRef>)>,
    /// What the rules and working memory show.
    pub cause: Cause,
    /// The [slips](crate::Agent::slips) in all the agent's rules.
    pub slips: Slips,
}

/// What looks like a slip of the pen in an agent's rules, the likeliest first. It displays as a
/// heading and the first few.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slips(pub Vec<Finding>);

/// The evidence, by kind of impasse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// A tie, conflict or constraint failure.
    #[non_exhaustive]
    Undecided {
        /// The operators that Soar cannot choose between.
        operators: Vec<Proposal>,
        /// Constants that are among them, which is never meant, with the rules that propose each.
        constants: Vec<(Value, Vec<RuleRef>)>,
        /// The rules that have added to those operators, other than the ones that propose them.
        elaborated_by: Vec<RuleRef>,
        /// The rules that would state a preference but do not match, the likeliest fault first.
        mismatches: Vec<Mismatch>,
    },
    /// An operator no-change.
    #[non_exhaustive]
    StaysSelected {
        /// The operator.
        operator: Object,
        /// The rules that go on proposing it.
        proposed_by: Vec<RuleRef>,
        /// The rules that test for it, change something else, and have fired.
        applied_by: Vec<RuleRef>,
        /// The rules that would remove what its proposal tests, but do not match.
        retractions: Vec<Mismatch>,
        /// The rules that match too, but have yet to fire.
        waiting: Vec<RuleRef>,
        /// The rules that could apply it but do not match, the likeliest fault first.
        mismatches: Vec<Mismatch>,
        /// The newest commands on the output link, up to five, by name and oldest first.
        commands: Vec<(String, Object)>,
    },
    /// A state no-change.
    #[non_exhaustive]
    NothingToSelect {
        /// The proposal rules of this state, none of which matches, the likeliest fault first.
        mismatches: Vec<Mismatch>,
        /// Whether the agent waits, with a `wait` operator or `soar wait-snc`. It may be doing so on purpose.
        is_waiting: bool,
        /// How many proposal rules are left out, because they are for other kinds of state.
        for_other_states: usize,
        /// The rules that would halt the agent or end this substate, but do not match.
        endings: Vec<Mismatch>,
        /// The operators that are proposed, but also rejected or prohibited.
        rejected: Vec<Proposal>,
        /// The rules that propose operators and do match, though none has been selected.
        matching: Vec<RuleRef>,
    },
    /// Rules work in each substate, but only ever make another, down to `soar max-goal-depth`.
    #[non_exhaustive]
    Recursion {
        /// The first round of the impasses that repeat: the state where it began, and its substates
        /// down to the one where the next round begins.
        round: Vec<Goal>,
        /// The rules that propose the operators of the latest round.
        proposed_by: Vec<RuleRef>,
        /// The agent's own rules that apply operators, and have fired more than once.
        applied_by: Vec<RuleRef>,
        /// The rules that suit the latest round but do not match, the likeliest fault first.
        mismatches: Vec<Mismatch>,
    },
}

impl Cause {
    /// The rules that would get the agent out of the impasse, if they matched.
    pub fn mismatches(&self) -> &[Mismatch] {
        match self {
            Self::Undecided { mismatches, .. }
            | Self::StaysSelected { mismatches, .. }
            | Self::NothingToSelect { mismatches, .. }
            | Self::Recursion { mismatches, .. } => mismatches,
        }
    }
}

/// Why a rule does not match in a state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The rule's name.
    pub rule: String,
    /// The line of the condition if it can be found, or else of the rule.
    pub location: Option<Location>,
    /// The state in which it was tried: the one that is stuck, or one near it on the goal stack.
    pub state: Identifier,
    /// The condition at fault, with dotted paths as they were written. Of several that fail, this
    /// is the first that looks misspelt, or else the first.
    pub condition: String,
    /// What working memory holds instead.
    pub reason: Reason,
    /// The values that other conditions allow for each variable which this one tests.
    pub bindings: Vec<(String, Vec<Value>)>,
    /// What was probably meant: an attribute, with its `^`, or a value.
    pub suggestion: Option<String>,
    /// The rules that made what is there instead, as `preferences` names them.
    pub made_by: Vec<RuleRef>,
    /// Why the rules that would add what is missing do not match, if there are any.
    pub suppliers: Vec<Mismatch>,
}

/// How a condition fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The attribute is not there. The object has only these others.
    NoAttribute(Vec<String>),
    /// The attribute is there, with only these values.
    OtherValues(Vec<Value>),
    /// The condition is negated, and what it forbids is there.
    Forbidden,
    /// No other condition binds this variable, so the condition is about every object there is.
    Unbound(String),
    /// There are too many partial matches to look into.
    Unexamined,
}
