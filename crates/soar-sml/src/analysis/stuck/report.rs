//! What is found out about a stuck agent.

use serde::{Deserialize, Serialize};

use crate::error::Location;
use crate::inspect::{Goal, Impasse, Object, Proposal};
use crate::kernel::value::{Identifier, Value};
use crate::rule::RuleRef;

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
    /// What the rules and working memory show.
    pub cause: Cause,
}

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
        #[serde(default)]
        constants: Vec<(Value, Vec<RuleRef>)>,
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
        /// The rules that match too, but have yet to fire.
        #[serde(default)]
        waiting: Vec<RuleRef>,
        /// The rules that could apply it but do not match, the nearest miss first.
        mismatches: Vec<Mismatch>,
        /// The newest commands on the output link, up to five, by name and oldest first.
        commands: Vec<(String, Object)>,
    },
    /// A state no-change.
    #[non_exhaustive]
    NothingToSelect {
        /// The rules that propose operators but do not match, the nearest miss first.
        mismatches: Vec<Mismatch>,
        /// The operators that are proposed, but also rejected or prohibited.
        rejected: Vec<Proposal>,
        /// The rules that make an operator but give it no acceptable preference.
        unproposed_by: Vec<RuleRef>,
        /// The rules that add an attribute which looks like a typo for `operator`, each with it.
        #[serde(default)]
        misspelt_by: Vec<(RuleRef, String)>,
        /// The rules that propose operators and do match, though none has been selected.
        #[serde(default)]
        matching: Vec<RuleRef>,
    },
}

/// Why a rule does not match in the state that is stuck.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The rule's name.
    pub rule: String,
    /// The line of the condition if it can be found, or else of the rule.
    pub location: Option<Location>,
    /// The condition at fault, with dotted paths as they were written. Of several that fail, this
    /// is the first that looks misspelt, or else the first.
    pub condition: String,
    /// What working memory holds instead.
    pub reason: Reason,
    /// What was probably meant: an attribute, with its `^`, or a value.
    pub suggestion: Option<String>,
    /// The rules that made what is there instead, as `preferences` names them.
    #[serde(default)]
    pub made_by: Vec<RuleRef>,
    /// Why the rules that add the missing attribute do not match, if there are any.
    #[serde(default)]
    pub suppliers: Vec<Mismatch>,
}

/// How a condition fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The attribute is not there. These are.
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
