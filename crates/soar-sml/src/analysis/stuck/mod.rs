//! Why an agent makes no progress.
//!
//! ```
//! use std::ops::ControlFlow;
//! use soar_sml::{Kernel, Library, inspect::Impasse};
//!
//! let kernel = Kernel::new(&Library::find()?)?;
//! let agent = kernel.create_agent("student")?;
//! agent.execute("sp {go (state <s> ^io.imput-link <in>) --> (<s> ^operator.name go)}")?;
//! kernel.run(5, |_| ControlFlow::Continue(()))?;
//!
//! let stuck = agent.stuck()?.expect("it proposes nothing");
//! assert_eq!(stuck.impasse, Impasse::StateNoChange);
//! assert!(stuck.to_string().contains("Did you mean ^input-link?"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod causes;
mod condition;
mod display;
mod history;
mod looping;
mod matcher;
mod misses;
mod progress;
mod report;
mod roles;
mod slips;

use std::collections::{HashMap, HashSet};

pub use self::history::{Onset, StackHistory};
pub use self::looping::MaxElaborations;
use self::matcher::Matcher;
use self::progress::{Outlook, Stall};
pub use self::report::{Cause, Mismatch, Reason, Slips, Stuck};
use crate::error::Result;
use crate::inspect::Goal;
use crate::kernel::agent::Agent;
use crate::rule::{Make, Rule};
use crate::schema::Finding;

impl Agent {
    /// The impasse that the agent is not getting out of, and the cause.
    ///
    /// A substate in which work goes on is healthy, and so is one whose rules have yet to fire. So
    /// this is `None` until a substate has had its turn and done nothing, or substates only repeat
    /// each other, or they reach `soar max-goal-depth`. It is also `None` for an agent that is busy
    /// with operators which achieve nothing. Unless the lowest state is plainly at work, this reads
    /// all the agent's rules.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn stuck(&self) -> Result<Option<Stuck>> {
        self.diagnose(Outlook::MayGoOn)
    }

    /// The impasse that the agent was in when it stopped for good, as by a halt. Unlike
    /// [`stuck`](Self::stuck), this does not wait to see what further substates would do.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn stuck_when_stopped(&self) -> Result<Option<Stuck>> {
        self.diagnose(Outlook::HasStopped)
    }

    /// What looks like a slip of the pen in the agent's rules, the likeliest first. This is for an
    /// agent that is known not to work, since one that works may have such things on purpose.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn slips(&self) -> Result<Slips> {
        Ok(Slips(slips::find(self, &self.rules()?)))
    }

    fn diagnose(&self, outlook: Outlook) -> Result<Option<Stuck>> {
        let stack = self.goal_stack()?;
        if !progress::may_be_stalled(self, &stack)? {
            return Ok(None);
        }
        let rules = self.rules()?;
        let mut diagnoser = Diagnoser::new(self, &stack, &rules);
        let Some(Stall { level, is_recursion }) = diagnoser.find_stall(outlook)? else {
            return Ok(None);
        };
        diagnoser.slips = slips::find(self, &rules);
        diagnoser.firings = self.session.firing_counts(self.name())?.into_iter().collect();
        let cause =
            if is_recursion { diagnoser.recursion(level)? } else { diagnoser.cause(level)? };
        Ok(Some(Stuck {
            impasse: progress::impasse_at(&stack, level),
            state: stack[level].state,
            goals: stack[..=level].to_vec(),
            substates: stack.len() - 1 - level,
            sustained_by: diagnoser.sustainers(level)?,
            vain_results: if is_recursion { None } else { diagnoser.vain_results(level)? },
            cause,
            slips: Slips(diagnoser.slips),
        }))
    }
}

/// An agent that is being examined. `progress` finds the state in which it is stuck, `causes`
/// gathers the evidence there, and `misses` explains the rules that do not match.
struct Diagnoser<'a> {
    agent: &'a Agent,
    stack: &'a [Goal],
    rules: &'a [Rule],
    matcher: Matcher<'a>,
    /// The words that the rules' actions use. A condition that asks for one has not misspelt it.
    vocabulary: HashSet<&'a str>,
    /// The names that the rules give to operators.
    operator_names: HashSet<&'a str>,
    /// The names that the rules want states to have.
    state_names: HashSet<&'a str>,
    /// How often each rule has fired. This is read only once the agent is known to be stuck.
    firings: HashMap<String, u64>,
    /// The slips in its rules. These are sought only once the agent is known to be stuck.
    slips: Vec<Finding>,
}

impl<'a> Diagnoser<'a> {
    fn new(agent: &'a Agent, stack: &'a [Goal], rules: &'a [Rule]) -> Self {
        Self {
            agent,
            stack,
            rules,
            matcher: Matcher::new(agent, stack.iter().map(|goal| goal.state).collect()),
            vocabulary: rules.iter().flat_map(Rule::additions).flat_map(Make::words).collect(),
            operator_names: rules.iter().flat_map(roles::proposed_names).collect(),
            state_names: rules.iter().flat_map(roles::tested_state_names).collect(),
            firings: HashMap::new(),
            slips: Vec::new(),
        }
    }
}
