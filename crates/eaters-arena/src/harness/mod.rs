//! A test harness around one Soar agent, in any game: it feeds the agent scripted input, and
//! observes its commands, its working memory and its rules' firings.

mod commands;
mod input;
mod tree;

use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Error, Result, rule::RuleRef};

use self::{commands::CommandLog, input::ScriptedInput};
pub use self::{
    commands::{CommandPattern, CommandsSeen},
    input::{Change, Trigger},
    tree::{Attributes, Tree},
};

/// What to feed an agent, and what to observe of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Harness {
    /// The input link before the first decision.
    pub input: Attributes,
    /// What happens to it later.
    pub changes: Vec<Change>,
    /// Commands to look for, in this order.
    pub commands: Vec<CommandPattern>,
    /// Commands to look for at any time.
    pub never_commands: Vec<CommandPattern>,
    /// Conditions to try at the end.
    pub memory: Vec<String>,
    /// Whether a run with no world goes on after an interrupt even with no more input to come.
    pub ignores_interrupts: bool,
    /// Whether to count each rule's firings.
    pub coverage: bool,
}

/// What a [`Harness`] observed in one game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observed {
    /// The decisions that the agent took.
    pub decisions: u64,
    /// Its commands.
    pub commands: CommandsSeen,
    /// For each of [`Harness::memory`], how it came out.
    pub memory: Vec<ConditionResult>,
    /// How often each rule fired, if that was asked for.
    pub firings: Vec<(RuleRef, u64)>,
}

/// How a condition on working memory came out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConditionResult {
    /// It matches.
    Matches,
    /// It does not, and gets this far.
    Fails(String),
    /// Soar refuses it, for this reason.
    Invalid(String),
}

/// A [`Harness`] during one game.
pub(crate) struct Session {
    harness: Box<Harness>,
    input: ScriptedInput,
    log: CommandLog,
    /// Whether the decision in progress was interrupted.
    is_interrupted: bool,
    /// Whether the agent has interrupted itself, and there is no reason to run it again.
    pub(crate) is_finished: bool,
}

impl Session {
    pub(crate) fn new(harness: Box<Harness>) -> Self {
        let (input, log) = (ScriptedInput::new(&harness.changes), CommandLog::default());
        Self { harness, input, log, is_interrupted: false, is_finished: false }
    }

    pub(crate) fn restart(self) -> Self {
        Self::new(self.harness)
    }

    /// As a host would, the harness lets that decision finish, so that its output is seen.
    pub(crate) fn interrupt(&mut self) {
        self.is_interrupted = !self.harness.ignores_interrupts;
    }

    /// Brings the input up to date for the decision with this number, from 1.
    pub(crate) fn write_input(&mut self, agent: &Agent, turn: u32) -> Result<()> {
        self.input.advance(agent, &self.harness, turn)
    }

    /// Notes and answers the commands of the latest decision.
    pub(crate) fn read_output(&mut self, agent: &Agent) -> Result<()> {
        let mut was_answered = false;
        for command in self.log.read(agent, &self.harness) {
            was_answered |= self.input.answer(agent, &self.harness, &command)?;
        }
        let has_more_input = was_answered || self.input.has_more_turns();
        self.is_finished = std::mem::take(&mut self.is_interrupted) && !has_more_input;
        Ok(())
    }

    /// `turns` is given where a turn is a decision, since parking an agent adds to Soar's count.
    pub(crate) fn observe(&self, agent: &Agent, turns: Option<u32>) -> Result<Observed> {
        let decisions = turns.map_or_else(|| agent.decisions(), |turns| Ok(turns.into()))?;
        if !self.harness.memory.is_empty() && !agent.is_halted() {
            agent.take_in_input()?;
        }
        let try_condition = |condition: &String| match agent.mismatch(condition) {
            Ok(mismatch) => Ok(mismatch.map_or(ConditionResult::Matches, ConditionResult::Fails)),
            Err(Error::Command(reason)) => Ok(ConditionResult::Invalid(reason)),
            Err(error @ Error::Nul) => Ok(ConditionResult::Invalid(error.to_string())),
            Err(error) => Err(error),
        };
        Ok(Observed {
            decisions,
            commands: self.log.finish(agent, &self.harness)?,
            memory: self.harness.memory.iter().map(try_condition).collect::<Result<_>>()?,
            firings: if self.harness.coverage { agent.firing_counts()? } else { Vec::new() },
        })
    }
}
