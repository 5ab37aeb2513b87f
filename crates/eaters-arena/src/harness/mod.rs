//! A test harness around one Soar agent, in any game: it feeds the agent scripted input, and
//! observes its commands, its working memory and its rules' firings.

mod commands;
mod conditions;
mod index;
mod input;
mod pairing;
mod pattern;
mod texts;

use std::{cell::RefCell, collections::BTreeMap};

use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Result, Script, rule::RuleRef};

use self::{commands::CommandLog, conditions::Watches, input::ScriptedInput};

pub use self::{
    commands::CommandsSeen,
    conditions::ConditionResult,
    input::{Change, Trigger},
    pattern::CommandPattern,
    texts::TextSearch,
};
use eaters_game::Understand;
pub use eaters_game::{Attributes, Tree};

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
    /// Rules and commands to load after the agent's own.
    #[serde(default, skip_serializing_if = "Script::is_empty")]
    pub fixtures: Script,
    /// The answer to each `(exec NAME ...)`, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub functions: BTreeMap<String, String>,
}

impl Harness {
    /// Whether the agent's commands are compared with any pattern.
    pub fn compares_commands(&self) -> bool {
        let answers = |change: &Change| matches!(change.trigger, Trigger::Command { .. });
        self.expects_commands() || self.changes.iter().any(answers)
    }

    fn expects_commands(&self) -> bool {
        !self.commands.is_empty() || !self.never_commands.is_empty() || self.only_commands.is_some()
    }
}

/// What a [`Harness`] observed in one game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observed {
    /// The decisions that the agent took.
    pub decisions: u64,
    /// What was seen of its commands.
    pub commands: CommandsSeen,
    /// For each of [`Harness::memory`], how it came out.
    pub memory: Vec<ConditionResult>,
    /// For each of [`Harness::watched`], the decision in which it first matched, from 1.
    pub first_matches: Vec<Option<u64>>,
    /// The first rule of the fixtures that was excised or replaced during the game.
    pub lost_fixture_rule: Option<String>,
    /// How often each rule of its own fired, if that was asked for.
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
    is_equipped: bool,
    /// The number of the decision in progress, from 1.
    decision: u64,
    /// Whether the decision in progress was interrupted.
    is_interrupted: bool,
    /// Whether the agent has interrupted itself, and there is no reason to run it again.
    pub(crate) is_finished: bool,
}

impl Session {
    /// `understand` is how the game reads commands.
    pub(crate) fn new(harness: Box<Harness>, understand: Option<Understand>) -> Self {
        Self::start(harness, understand, Watches::default())
    }

    /// Gives the agent its fixtures, functions and watches, once its own rules have first loaded.
    pub(crate) fn equip(&mut self, agent: &Agent) -> Result<()> {
        if self.is_equipped {
            return Ok(());
        }
        if !self.harness.fixtures.is_empty() {
            agent.source_script(&self.harness.fixtures)?;
        }
        for (name, answer) in self.harness.functions.clone() {
            agent.register_function(&name, move |_argument| answer.clone())?;
        }
        self.watches.replace(Watches::new(agent, &self.harness.watched)?);
        self.is_equipped = true;
        Ok(())
    }

    pub(crate) fn restart(self) -> Self {
        let session =
            Self::start(self.harness, self.understand, self.watches.into_inner().restart());
        Self { is_equipped: self.is_equipped, ..session }
    }

    fn start(harness: Box<Harness>, understand: Option<Understand>, watches: Watches) -> Self {
        Self {
            input: ScriptedInput::new(&harness.changes),
            log: CommandLog::new(&harness, understand),
            harness,
            understand,
            watches: RefCell::new(watches),
            is_equipped: false,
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

    /// What has been observed. Unless `is_over`, asking changes nothing in the game. `turns` is given
    /// where a turn is a decision, since halting a stalled agent adds to Soar's count.
    pub(crate) fn observe(
        &self,
        agent: &Agent,
        turns: Option<u32>,
        is_over: bool,
    ) -> Result<Observed> {
        let decisions = turns.map_or_else(|| agent.decisions(), |turns| Ok(turns.into()))?;
        let Harness { memory, watched, coverage, .. } = &*self.harness;
        if is_over && !agent.is_halted() && !(memory.is_empty() && watched.is_empty()) {
            agent.take_in_input()?;
        }
        // The moment before the first input is no moment of the run.
        if is_over || self.decision > 1 {
            self.look(agent)?;
        }
        let try_condition = if is_over { ConditionResult::at_end } else { ConditionResult::so_far };
        let memory = memory.iter().map(|condition| try_condition(agent, condition));
        Ok(Observed {
            decisions,
            commands: self.log.seen(agent, &self.harness)?,
            memory: memory.collect::<Result<_>>()?,
            first_matches: self.watches.borrow().first_matches().to_vec(),
            lost_fixture_rule: agent.lost_script_rule(),
            firings: if *coverage { own_firings(agent)? } else { Vec::new() },
        })
    }
}

/// The firings of the agent's own rules, without those of its fixtures.
fn own_firings(agent: &Agent) -> Result<Vec<(RuleRef, u64)>> {
    let mut firings = agent.firing_counts()?;
    firings.retain(|(rule, _)| !agent.is_script_rule(&rule.name));
    Ok(firings)
}
