//! Breakpoints, which stop a run at the end of a phase and leave the agent's rules as they are.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::kernel::Phase;
use crate::kernel::agent::Agent;
use crate::kernel::breaking::PhaseCheck;
use crate::kernel::value::Identifier;

/// When to stop a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Breakpoint {
    /// When the rule of this name has fired.
    Rule(String),
    /// When an operator of this name has been selected, or any operator if it is empty.
    Operator(String),
    /// When an impasse has made a substate whose description holds this text, such as `tie`.
    Impasse(String),
    /// When the left-hand side of a rule, which did not match, has come to.
    Condition(String),
}

struct Watcher {
    /// Each breakpoint, with whether its condition held when it was last tried.
    breakpoints: Vec<(Breakpoint, bool)>,
    /// The lowest state, before the decision that is being made.
    lowest: Option<Identifier>,
}

impl Agent {
    /// Replaces its breakpoints. A run that comes to one is [interrupted](crate::RunEnd::Interrupted)
    /// at the end of that phase, or of the output phase if another agent is already past its apply
    /// phase. Runs are several times slower while any is set.
    ///
    /// # Errors
    /// If a condition is not valid, which leaves the old breakpoints in force, or inside a run.
    pub fn set_breakpoints(&self, breakpoints: &[Breakpoint]) -> Result<()> {
        self.session.require_idle("set breakpoints")?;
        let start = |breakpoint: &Breakpoint| match breakpoint {
            Breakpoint::Condition(conditions) => {
                Ok((breakpoint.clone(), self.mismatch(conditions)?.is_none()))
            }
            _ => Ok((breakpoint.clone(), false)),
        };
        let mut watcher = Watcher {
            breakpoints: breakpoints.iter().map(start).collect::<Result<_>>()?,
            lowest: self.goals()?.next_back().transpose()?.map(|goal| goal.state),
        };
        let (state, session) = (Rc::downgrade(&self.state), Rc::downgrade(&self.session));
        let check: PhaseCheck = Box::new(move |phase, fired| {
            let Some((state, session)) = state.upgrade().zip(session.upgrade()) else {
                return Ok(None);
            };
            watcher.after(phase, fired, &Self { state, session, is_owner: false })
        });
        self.state.breaking.borrow_mut().check = (!breakpoints.is_empty()).then_some(check);
        self.session.follow_phases()
    }

    /// What it came to, such as `the rule eat fired`, if a breakpoint has stopped a run since this
    /// was last called.
    pub fn take_breakpoint_hit(&self) -> Option<String> {
        self.state.breaking.borrow_mut().hit.take()
    }
}

impl Watcher {
    fn after(&mut self, phase: Phase, fired: &[String], agent: &Agent) -> Result<Option<String>> {
        if matches!(phase, Phase::Input | Phase::Output) {
            return Ok(None);
        }
        let needs_goal = |(breakpoint, _): &_| {
            matches!(breakpoint, Breakpoint::Operator(_) | Breakpoint::Impasse(_))
        };
        let is_needed = phase != Phase::Apply && self.breakpoints.iter().any(needs_goal);
        let goal = if is_needed { agent.goals()?.next_back().transpose()? } else { None };
        let before = self.lowest;
        self.lowest = goal.as_ref().map(|goal| goal.state).or(before);
        // A decision selects an operator in the lowest state that is left, or else makes a new state.
        let decided = if phase == Phase::Decide { goal } else { None };
        let operator = decided.as_ref().and_then(|goal| goal.operator.as_ref());
        let substate =
            decided.as_ref().filter(|goal| operator.is_none() && Some(goal.state) != before);

        // Soar reports no firing of a rule that halts.
        let mut fired = fired.to_vec();
        fired.extend(agent.halting_rules()?.into_iter().map(|rule| rule.name));
        let mut hits = Vec::new();
        for (breakpoint, held) in &mut self.breakpoints {
            hits.extend(match breakpoint {
                Breakpoint::Rule(name) => {
                    let definitions = agent.state.definitions.borrow();
                    let is_watched =
                        |rule: &&String| *rule == name || definitions.written_name(rule) == name;
                    fired.iter().find(is_watched).map(|rule| format!("the rule {rule} fired"))
                }
                Breakpoint::Operator(name) => operator
                    .filter(|operator| {
                        name.is_empty()
                            || operator.get("name").is_some_and(|value| value.to_string() == *name)
                    })
                    .map(|operator| format!("{operator} was selected")),
                Breakpoint::Impasse(kind) => substate
                    .and_then(|goal| Some((goal.state, goal.impasse?.to_string())))
                    .filter(|(_, impasse)| impasse.contains(&**kind))
                    .map(|(state, impasse)| format!("an impasse ({impasse}) made {state}")),
                Breakpoint::Condition(conditions) => {
                    let did_hold = std::mem::replace(held, agent.matches_now(conditions)?);
                    (*held && !did_hold).then(|| format!("{conditions} came to match"))
                }
            });
        }
        Ok((!hits.is_empty()).then(|| hits.join(", and ")))
    }
}
