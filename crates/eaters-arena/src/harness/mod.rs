//! A test harness around one Soar agent, in any game: it feeds the agent scripted input, and
//! observes its commands, its working memory and its rules' firings.

mod commands;
mod conditions;
mod index;
mod input;
mod pairing;
mod pattern;
mod tree;

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Result, rule::RuleRef};

use self::{commands::CommandLog, conditions::Watches, input::ScriptedInput};
pub use self::{
    commands::CommandsSeen,
    conditions::ConditionResult,
    input::{Change, Trigger},
    pattern::CommandPattern,
    tree::{Attributes, Tree},
};
use eaters_game::Understand;

/// What to feed an agent, and what to observe of it.
///
/// Result folders keep a digest of this as JSON, so a new field is left out unless it is used.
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
    /// The only commands to be given: for each decision that gives any, all of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only_commands: Option<Vec<Vec<CommandPattern>>>,
    /// Conditions to try at every moment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watched: Vec<String>,
}

impl Harness {
    /// Whether anything is expected of the agent's commands.
    pub fn expects_commands(&self) -> bool {
        !self.commands.is_empty() || !self.never_commands.is_empty() || self.only_commands.is_some()
    }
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
    /// For each of [`Harness::watched`], the decision in which it first matched, from 1.
    pub first_matches: Vec<Option<u64>>,
    /// How often each rule fired, if that was asked for.
    pub firings: Vec<(RuleRef, u64)>,
}

/// A [`Harness`] during one game.
pub(crate) struct Session {
    harness: Box<Harness>,
    input: ScriptedInput,
    understand: Option<Understand>,
    log: CommandLog,
    /// This is a cell because the last moment is looked at when the results are asked for.
    watches: RefCell<Watches>,
    /// The number of the decision in progress, from 1.
    decision: u64,
    /// Whether the decision in progress was interrupted.
    is_interrupted: bool,
    /// Whether the agent has interrupted itself, and there is no reason to run it again.
    pub(crate) is_finished: bool,
}

impl Session {
    /// Starts on an agent that has been loaded. `understand` is how the game reads commands.
    pub(crate) fn new(
        agent: &Agent,
        harness: Box<Harness>,
        understand: Option<Understand>,
    ) -> Result<Self> {
        let watches = Watches::new(agent, &harness.watched)?;
        Ok(Self::start(harness, understand, watches))
    }

    pub(crate) fn restart(self) -> Self {
        Self::start(self.harness, self.understand, self.watches.into_inner().restart())
    }

    fn start(harness: Box<Harness>, understand: Option<Understand>, watches: Watches) -> Self {
        Self {
            input: ScriptedInput::new(&harness.changes),
            log: CommandLog::new(&harness, understand),
            harness,
            understand,
            watches: RefCell::new(watches),
            decision: 1,
            is_interrupted: false,
            is_finished: false,
        }
    }

    /// Tries the watched conditions, after a change to working memory.
    pub(crate) fn look(&self, agent: &Agent) -> Result<()> {
        self.watches.borrow_mut().look(agent, self.decision)
    }

    /// Whether the time that [`look`](Self::look) takes is not to count as the agent's.
    pub(crate) fn looks_for_free(&self) -> bool {
        self.watches.borrow().is_free()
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
        self.decision += 1;
        let mut was_answered = false;
        for command in self.log.read(agent) {
            was_answered |= self.input.answer(agent, &self.harness, &command)?;
        }
        let has_more_input = was_answered || self.input.has_more_turns();
        self.is_finished = std::mem::take(&mut self.is_interrupted) && !has_more_input;
        Ok(())
    }

    /// What has been observed, at the end of a game. `turns` is given where a turn is a decision,
    /// since parking an agent adds to Soar's count.
    pub(crate) fn observe(&self, agent: &Agent, turns: Option<u32>) -> Result<Observed> {
        let decisions = turns.map_or_else(|| agent.decisions(), |turns| Ok(turns.into()))?;
        let Harness { memory, watched, coverage, .. } = &*self.harness;
        if !(agent.is_halted() || memory.is_empty() && watched.is_empty()) {
            agent.take_in_input()?;
        }
        self.look(agent)?;
        let memory = memory.iter().map(|condition| ConditionResult::of(agent, condition));
        Ok(Observed {
            decisions,
            commands: self.log.seen(agent, &self.harness)?,
            memory: memory.collect::<Result<_>>()?,
            first_matches: self.watches.borrow().first_matches().to_vec(),
            firings: if *coverage { agent.firing_counts()? } else { Vec::new() },
        })
    }
}
