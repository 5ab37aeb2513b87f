//! The goal stack.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::memory::Object;
use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::kernel::value::{Identifier, Value};

/// A state on the goal stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// The state.
    pub state: Identifier,
    /// The impasse in the state above that gave rise to it. The top state has none.
    pub impasse: Option<Impasse>,
    /// The operator that is selected in it.
    pub operator: Option<Object>,
}

/// Why Soar could not go on in a state. It displays under Soar's name, as in `operator tie`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Impasse {
    /// No operator can be selected.
    StateNoChange,
    /// The selected operator stays selected.
    OperatorNoChange,
    /// Nothing says which of several operators to select.
    Tie,
    /// Operators are each preferred to another of them.
    Conflict,
    /// Several operators are required, or one is both required and prohibited.
    ConstraintFailure,
}

impl Impasse {
    /// The substate's `^impasse`.
    pub fn kind(self) -> &'static str {
        match self {
            Self::StateNoChange | Self::OperatorNoChange => "no-change",
            Self::Tie => "tie",
            Self::Conflict => "conflict",
            Self::ConstraintFailure => "constraint-failure",
        }
    }

    /// The substate's `^attribute`.
    pub fn attribute(self) -> &'static str {
        if self == Self::StateNoChange { "state" } else { "operator" }
    }

    fn named(attribute: &str, kind: &str) -> Option<Self> {
        use Impasse::{Conflict, ConstraintFailure, OperatorNoChange, StateNoChange, Tie};
        let all = [StateNoChange, OperatorNoChange, Tie, Conflict, ConstraintFailure];
        all.into_iter().find(|impasse| (impasse.attribute(), impasse.kind()) == (attribute, kind))
    }
}

impl fmt::Display for Impasse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.attribute(), self.kind())
    }
}

impl Agent {
    /// Its states, from the top one down.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn goal_stack(&self) -> Result<Vec<Goal>> {
        self.goals()?.collect()
    }

    /// The [goal stack](Self::goal_stack), of which each state is read only when it is reached. A
    /// stalled agent has a hundred.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn goals(
        &self,
    ) -> Result<impl DoubleEndedIterator<Item = Result<Goal>> + ExactSizeIterator> {
        Ok(self.states()?.into_iter().map(|state| self.goal(state)))
    }

    /// The identifiers of the agent's states, from the top one down.
    pub(crate) fn states(&self) -> Result<Vec<Identifier>> {
        self.host_elements("print --stack", |entry| {
            if entry.tag() != b"state" {
                return None;
            }
            Identifier::from_bytes(entry.attribute(c"current_state_id"))
        })
    }

    fn goal(&self, state: Identifier) -> Result<Goal> {
        let wmes = self.wmes(state)?;
        // The architecture's own elements are older than any that rules add under the same name.
        let get = |name: &str| {
            wmes.iter().find(|wme| wme.attribute == name && !wme.acceptable).map(|wme| &wme.value)
        };
        let word = |name: &str| get(name).and_then(Value::as_str).unwrap_or_default();
        let impasse = Impasse::named(word("attribute"), word("impasse"));
        let operator = get("operator").and_then(Value::as_id).map(|id| self.object(id));
        let is_top = word("superstate") == "nil";
        let impasse = if is_top { None } else { impasse };
        Ok(Goal { state, impasse, operator: operator.transpose()? })
    }
}
