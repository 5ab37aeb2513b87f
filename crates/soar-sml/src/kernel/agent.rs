//! One agent: its rules, its command line and its links.

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;

use crate::error::{Error, Result};
use crate::kernel::agent_state::AgentState;
use crate::kernel::connection::Node;
use crate::kernel::message::{self, Request};
use crate::kernel::run::{self, Event, Pace, RunEnd};
use crate::kernel::session::Session;
use crate::link::{InputLink, OutputLink};
use crate::shell::Shell;
use crate::shell::loaded::Loaded;

/// The switch that each trace level from 1 up turns on.
const TRACE_SWITCHES: [&str; 5] = ["--decisions", "--phases", "--user", "--wmes", "--preferences"];

/// A Soar agent. It keeps its kernel alive, and dropping it destroys it.
///
/// An agent that is dropped inside a run's callback runs on until that run ends.
pub struct Agent {
    pub(crate) state: Rc<AgentState>,
    pub(crate) session: Rc<Session>,
    /// The host's own handles, which it has for a moment during a run, do not destroy the agent.
    pub(crate) is_owner: bool,
}

/// What came of a command line that may have run the agents.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Executed {
    /// What the commands printed. A run's trace goes to [`Agent::take_printed`] instead.
    pub output: String,
    /// How the last command ended.
    pub end: RunEnd,
}

impl Agent {
    /// The name that it was created with.
    pub fn name(&self) -> &str {
        &self.state.name
    }

    /// The agent's input link.
    pub fn input(&self) -> InputLink<'_> {
        InputLink { session: &self.session, agent: &self.state }
    }

    /// The agent's output link.
    pub fn output(&self) -> OutputLink<'_> {
        OutputLink { agent: &self.state }
    }

    /// Executes Soar commands and returns what they printed. Use [`quote`](crate::quote) for any
    /// word that comes from elsewhere. `cd` and `pushd` move this agent, not the process.
    ///
    /// # Errors
    /// If Soar refuses a command, or one that would upset a run is given inside it.
    pub fn execute(&self, line: &str) -> Result<String> {
        self.execute_with(line, run::carry_on).map(|executed| executed.output)
    }

    /// Executes whatever a user typed. If that runs or reinitialises agents, as `step`, `run 1 -p`
    /// and `init-soar` do, `callback` hears of it just as in [`Kernel::run`](crate::Kernel::run).
    ///
    /// # Errors
    /// As [`execute`](Self::execute).
    pub fn execute_with(
        &self,
        line: &str,
        mut callback: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<Executed> {
        let mut shell = Shell::new(&self.session, &self.state, &mut callback);
        Ok(Executed { output: shell.execute(line)?, end: shell.end })
    }

    /// Runs this agent with no limit, while the others stand still. The callback is used as in
    /// [`Kernel::run`](crate::Kernel::run).
    ///
    /// # Errors
    /// Inside another run, or if Soar fails.
    pub fn run_alone(
        &self,
        mut callback: impl FnMut(Event<'_>) -> ControlFlow<()>,
    ) -> Result<RunEnd> {
        run::start(&self.session, self.name(), "--self", Pace::Unknown, &mut callback)
    }

    /// Runs its input phase if that is its next, so that working memory shows the latest input.
    /// No rule fires.
    ///
    /// # Errors
    /// Inside a run, or if Soar fails.
    pub fn take_in_input(&self) -> Result<()> {
        if self.session.is_before_input(self.name())? {
            self.run_unheard("--phase 1", Pace::Unknown)?;
        }
        Ok(())
    }

    pub(crate) fn run_unheard(&self, how_far: &str, pace: Pace) -> Result<RunEnd> {
        let arguments = format!("--self {how_far}");
        run::start(&self.session, self.name(), &arguments, pace, &mut run::carry_on)
    }

    /// Loads a file of rules and commands, and the files that it sources.
    ///
    /// Files may be UTF-8, or UTF-16 with a byte-order mark, with any line ends. A `run` command in
    /// one is skipped with a warning. A file can reinitialise the agent (with `soar init`), so
    /// build the input link afterwards.
    ///
    /// # Errors
    /// [`Error::Source`] with every error in the files, or [`Error::Running`] inside a run.
    pub fn source(&self, path: impl AsRef<Path>) -> Result<Loaded> {
        Shell::new(&self.session, &self.state, &mut run::carry_on).source(path.as_ref())
    }

    /// Loads a file as a Soar that was started in its folder would. The agent stays in that folder,
    /// or wherever the file takes it, so that is where its databases and other relative paths lead.
    ///
    /// # Errors
    /// As [`source`](Self::source).
    pub fn source_in_place(&self, path: impl AsRef<Path>) -> Result<Loaded> {
        Shell::new(&self.session, &self.state, &mut run::carry_on).source_in_place(path.as_ref())
    }

    /// Reinitialises the agent: it keeps its rules, and loses its working memory, input and halt.
    ///
    /// # Errors
    /// Inside a run.
    pub fn init(&self) -> Result<()> {
        self.session.require_idle("soar init")?;
        let _directory = self.state.enter_directory_if_needed()?;
        self.host("soar init").map(drop)
    }

    /// Sets how much Soar traces, from 0 to 5. Even at 0 the rules' `write` output is printed.
    ///
    /// # Errors
    /// If there is no such level.
    pub fn set_trace_level(&self, level: u8) -> Result<()> {
        self.host(&format!("trace --level {level}")).map(drop)
    }

    /// The trace level. Soar keeps only the switches that each level turns on, so this is the highest
    /// level whose switch is on.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn trace_level(&self) -> Result<u8> {
        let on = self.trace_switches()?;
        let highest = TRACE_SWITCHES.iter().rposition(|switch| on.contains(switch));
        Ok(highest.map_or(0, |index| index as u8 + 1))
    }

    /// Those of the [`TRACE_SWITCHES`] that are on.
    pub(crate) fn trace_switches(&self) -> Result<Vec<&'static str>> {
        let settings = self.host("trace")?;
        let is_on = |switch: &&str| {
            let mut lines = settings.lines().filter(|line| line.contains(switch));
            lines.any(|line| line.split_whitespace().any(|word| word == "on"))
        };
        Ok(TRACE_SWITCHES.into_iter().filter(is_on).collect())
    }

    /// Turns Soar's timers on or off. They feed `stats`, and cost time on every phase.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn set_timers(&self, on: bool) -> Result<()> {
        self.host(if on { "soar timers on" } else { "soar timers off" }).map(drop)
    }

    /// Stops collecting what it prints, for good. Long runs are faster if all agents are muted.
    ///
    /// # Errors
    /// Inside a run.
    pub fn mute(&self) -> Result<()> {
        self.session.require_idle("mute")?;
        self.state.muted.set(true);
        Ok(())
    }

    /// Leaves Soar's own notices of a halt, an interrupt or the depth limit out of what it prints
    /// from now on. The same words stay where a rule has written them.
    pub fn omit_notices(&self) {
        self.state.omits_notices.set(true);
    }

    /// What the agent has printed since this was last called: its trace, its rules' `write` output,
    /// and Soar's warnings. Beyond a megabyte the oldest text is dropped, and the first line says so.
    pub fn take_printed(&self) -> String {
        self.state.printed.borrow_mut().take()
    }

    /// Whether a rule has halted it, or it was [parked](Self::park). Only an init undoes that.
    pub fn is_halted(&self) -> bool {
        self.state.halted.get()
    }

    /// How many decisions it has made since its last init.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn decisions(&self) -> Result<u64> {
        let arguments = [(c"agent", self.name()), (c"value", "decision")];
        last_number(&self.session.ask(c"get_run_state", &arguments)?)
    }

    /// How many phases Soar has cut short at `soar max-elaborations` since its last init. This costs
    /// nothing to ask. It stands still while the agent has `output warnings off`.
    pub fn elaboration_overruns(&self) -> u64 {
        self.state.elaborations.borrow().cut_short
    }

    /// Whether its substates have passed `soar max-goal-depth`. Such an agent interrupts every run
    /// after one decision, so [park](Self::park) or drop it to let the others run on.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn is_at_depth_limit(&self) -> Result<bool> {
        let summary = self.host("soar")?;
        let states = summary.lines().find(|line| line.contains("number of states"));
        Ok(last_number(states.unwrap_or_default())? > self.host_number("soar max-goal-depth")?)
    }

    /// The setting `soar max-nil-output-cycles`: after how many decisions a run until output gives up.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn max_nil_output_cycles(&self) -> Result<u64> {
        self.host_number("soar max-nil-output-cycles")
    }

    /// Halts the agent where it is, whatever its depth. It can still be inspected.
    ///
    /// # Errors
    /// Inside a run.
    pub fn park(&self) -> Result<()> {
        self.session.require_idle("park")?;
        if self.is_halted() {
            return Ok(());
        }
        // Only a rule can halt an agent, and at the depth limit Soar takes a halt for an interrupt.
        let limit = self.host_number("soar max-goal-depth")?;
        let printed = self.state.printed.take();
        self.host(&format!("soar max-goal-depth {}", i32::MAX))?;
        self.host("sp {host*park (state <s> ^superstate nil) --> (halt)}")?;
        for _phase in 0..5 {
            if !self.is_halted() {
                self.run_unheard("--phase 1", Pace::Unknown)?;
            }
        }
        self.state.printed.replace(printed);
        self.host("production excise host*park")?;
        self.host(&format!("soar max-goal-depth {limit}")).map(drop)
    }

    pub(crate) fn host(&self, line: &str) -> Result<String> {
        self.session.host(self.name(), line)
    }

    /// The number that a command's answer ends with.
    pub(crate) fn host_number(&self, line: &str) -> Result<u64> {
        last_number(&self.host(line)?)
    }

    /// Whether the command that asks for a setting gives this value.
    pub(crate) fn has_setting(&self, line: &str, value: &str) -> Result<bool> {
        Ok(self.host(line)?.trim_end().trim_end_matches('.').ends_with(value))
    }

    /// What `read` makes of each element of a command's answer, when that is asked for as XML.
    pub(crate) fn host_elements<T>(
        &self,
        line: &str,
        read: impl FnMut(Node<'_>) -> Option<T>,
    ) -> Result<Vec<T>> {
        let request = Request::structured(&self.session.connection, c"cmdline")?;
        let request = self.session.with_line(request, self.name(), &self.session.own_line(line))?;
        let reply = self.session.send(request, &mut drop)?;
        let elements = message::result(reply.node())?.into_iter().flat_map(Node::children);
        Ok(elements.filter_map(read).collect())
    }
}

fn last_number(answer: &str) -> Result<u64> {
    let number = answer.split_whitespace().last().and_then(|word| word.parse().ok());
    number.ok_or_else(|| Error::Command(format!("expected a number from Soar, not {answer:?}")))
}

impl Drop for Agent {
    fn drop(&mut self) {
        if !self.is_owner {
            return;
        }
        self.state.abandoned.set(true);
        if let Err(error) = self.session.destroy_abandoned() {
            log::warn!("cannot destroy the agent {}: {error}", self.name());
        }
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Agent").field(&self.name()).finish()
    }
}
