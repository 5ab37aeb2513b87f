//! Working out in which decision a stall began.
//!
//! Soar does not record when it made a substate, and to ask after every decision would halve the
//! speed of a simple agent. But a decision either makes a substate or selects an operator, so the
//! goal stack accounts for every decision since, except those that selected operators which are gone
//! again. A look at the stack now and then shows how many of those there are to each level.

use super::progress::{impasse_at, repetition};
use super::report::Stuck;
use crate::error::Result;
use crate::inspect::{Goal, Impasse};
use crate::kernel::agent::Agent;
use crate::kernel::value::Identifier;

/// Substates that each select an operator of their own take more decisions than this to reach Soar's
/// usual depth limit, and so are seen on the way.
const SHORTEST_INTERVAL: u32 = 128;
/// About how many looks are taken while a long run doubles in length.
const LOOKS_PER_DOUBLING: u32 = 32;

/// When each of an agent's present states was first seen, by which a stall is dated.
#[derive(Clone, Debug, Default)]
pub struct StackHistory {
    states: Vec<Sighting>,
    /// How many decisions the agent had made at the latest look.
    looked_at: u64,
}

#[derive(Clone, Debug)]
struct Sighting {
    state: Identifier,
    /// The latest decision after which the state was seen not to be there.
    absent_at: u64,
    /// The first decision after which it was seen.
    present_at: u64,
}

/// When a stall began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Onset {
    /// The decision that reached the impasse, from 1.
    pub decision: u64,
    /// Whether that is sure. If not, it is an estimate.
    pub is_exact: bool,
}

impl StackHistory {
    /// How many decisions should pass before the next [`look`](Self::look), after one at this decision.
    ///
    /// Looks grow rarer in a long run, where they would otherwise slow a simple agent down. A stall
    /// that begins after some thousands of decisions may then be dated less closely.
    pub fn interval_after(decision: u32) -> u32 {
        (decision / LOOKS_PER_DOUBLING).max(SHORTEST_INTERVAL)
    }

    /// Takes note of the agent's goal stack.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn look(&mut self, agent: &Agent) -> Result<()> {
        let now = agent.decisions()?;
        if now < self.looked_at {
            *self = Self::default();
        }
        self.record(agent.states()?, now);
        Ok(())
    }

    fn record(&mut self, states: Vec<Identifier>, now: u64) {
        let pairs = self.states.iter().zip(&states);
        let kept = pairs.take_while(|(seen, state)| seen.state == **state).count();
        let absent_at = self.looked_at;
        self.states.truncate(kept);
        for state in states.into_iter().skip(kept) {
            self.states.push(Sighting { state, absent_at, present_at: now });
        }
        self.looked_at = now;
    }

    /// When the agent reached the impasse that it is stuck in.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn onset(&self, agent: &Agent, stuck: &Stuck) -> Result<Onset> {
        let now = agent.decisions()?;
        let stack = agent.goal_stack()?;
        let mut history = if now < self.looked_at { Self::default() } else { self.clone() };
        history.record(stack.iter().map(|goal| goal.state).collect(), now);

        let first = stuck.goals.len();
        let Some(&Sighting { absent_at, present_at, .. }) = history.states.get(first) else {
            // With `soar wait-snc on` the impasse has no substate to be dated by.
            return Ok(Onset { decision: now, is_exact: false });
        };
        let bottom = stack.len() - 1;
        let seen_together = history.states.iter().rposition(|seen| seen.present_at == present_at);
        let middle = seen_together.unwrap_or(first);

        let mut decisions = visible_decisions(&stack[first..]);
        let mut is_exact =
            (first..bottom).all(|level| impasse_at(&stack, level) == Impasse::StateNoChange);
        if middle < bottom {
            let hidden = (now - present_at).saturating_sub(visible_decisions(&stack[middle..]));
            let period = repetition(&stack, |level| impasse_at(&stack, level))
                .map_or(1, |round| round.period);
            let rounds = |from: usize| (bottom - from) as f64 / period as f64;
            let hidden_per_round = (hidden as f64 / rounds(middle)).round();
            decisions += (hidden_per_round * rounds(first).floor()) as u64;
            is_exact = hidden == 0;
        }
        let counted = now.saturating_sub(decisions);
        let decision = counted.min(present_at).max(absent_at + 1);
        Ok(Onset { decision, is_exact: is_exact && decision == counted })
    }
}

/// The decisions since the first of these states was made that the states themselves show.
fn visible_decisions(goals: &[Goal]) -> u64 {
    let operators = goals.iter().filter(|goal| goal.operator.is_some()).count();
    (goals.len() - 1 + operators) as u64
}
