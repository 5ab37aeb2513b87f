//! Doing what the page asks: looking, typing, and running the agents while the host does not.

use std::{
    collections::HashMap,
    ops::ControlFlow,
    sync::{Weak, mpsc},
    time::{Duration, Instant},
};

use soar_sml::{
    CommandKind, Event, RunEnd,
    host::{ExcisedRules, Printing},
    inspect::Breakpoint,
};

use super::{GLANCE_EVERY, Pause, Result, Session};
use crate::{
    error::WorkerError,
    journal::Typed,
    page::{Origin, Runner},
    protocol::{Query, Response},
    worker::panes,
};

/// The lab's Run is many short runs of about this length. If the lab is killed during one, the host
/// has its kernel back when that one ends.
const RUN_LENGTH: Duration = Duration::from_millis(50);

const INSTEAD_OF_A_SECOND_RUN: &str = "The host's own run is in progress. Step and Run go on with \
    it. `stop` ends it, and the host's program then carries on as after any run.";

type Answer = std::result::Result<Response, WorkerError>;

/// What the page wants done.
pub(in crate::attach) enum Order {
    Run,
    Stop,
    Step,
    /// Ends the host's run, where Stop only pauses it.
    EndRun,
    Execute(Typed),
    Break {
        name: String,
        at: Breakpoint,
        on: bool,
    },
    Reload(String),
    Look {
        name: String,
        at: Query,
    },
}

pub(in crate::attach) struct Request {
    pub(in crate::attach) order: Order,
    /// Where the answer goes, unless the page has been told meanwhile that the host is silent.
    pub(in crate::attach) reply: Weak<mpsc::Sender<Answer>>,
}

/// A run that the lab makes once the host is not running.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OwnRun {
    Step,
    /// Run, which takes this many decisions at a time.
    Endless(u64),
}

impl Session<'_> {
    pub(super) fn meet(&mut self, Request { order, reply }: Request) -> Result {
        let held = self.hold().and_then(|()| self.follow_page());
        let Some(reply) = reply.upgrade() else { return held };
        let is_look = matches!(order, Order::Look { .. });
        let answer = held.map_err(WorkerError::from).and_then(|()| self.carry_out(order));
        // The pages are not told of a look. They would look again, and so on for ever.
        let glanced = if is_look { Ok(()) } else { self.read_settings().and(self.glance()) };
        // Sending fails only if whoever asked has stopped waiting.
        let _ = reply.send(answer);
        glanced
    }

    fn carry_out(&mut self, order: Order) -> Answer {
        match order {
            Order::Run => self.go_on(OwnRun::Endless(1))?,
            Order::Step => self.go_on(OwnRun::Step)?,
            Order::Stop => self.stop()?,
            Order::EndRun => self.end_run()?,
            Order::Execute(typed) => self.execute(&typed)?,
            Order::Break { name, at, on } => {
                let (agent, player) = self.roster.find(&name)?;
                let mut breakpoints = player.breakpoints.clone();
                breakpoints.retain(|other| *other != at);
                breakpoints.extend(on.then_some(at));
                agent.set_breakpoints(&breakpoints)?;
                player.breakpoints = breakpoints;
            }
            Order::Reload(name) => self.roster.reload(&name, ExcisedRules::Restore)?,
            Order::Look { name, at } => return self.look(&name, &at),
        }
        Ok(Response::Done)
    }

    fn look(&mut self, name: &str, query: &Query) -> Answer {
        let (agent, player) = self.roster.find(name)?;
        // Soar gives working memory as XML, and the rest by printing it.
        let needs_text = !matches!(query, Query::Memory(memory) if memory.why.is_none());
        if needs_text && agent.printing()? == Printing::Off {
            return Err(WorkerError::OutputOff);
        }
        panes::answer(&|| Ok(HashMap::new()), agent, player, query)
    }

    /// Goes on with the host's run if there is one, and otherwise makes a run of the lab's own.
    fn go_on(&mut self, run: OwnRun) -> Result {
        if self.remote.is_running()? {
            let agent =
                if let Pause::Now(agent) = &self.pause { Some(agent.clone()) } else { None };
            let pause =
                if run == OwnRun::Step { Pause::AfterDecision(agent) } else { Pause::Never };
            return self.set_pause(pause);
        }
        // A host that is between two short runs may yet take the step itself.
        let is_hosts_step = run == OwnRun::Step && self.runner() == Runner::Host;
        self.set_pause(if is_hosts_step { Pause::AfterDecision(None) } else { Pause::Never })?;
        self.own_run = Some(run);
        if self.is_own_run_due() { self.run_on() } else { Ok(()) }
    }

    fn stop(&mut self) -> Result {
        self.own_run = None;
        if !self.is_paused() && (self.host_ran.is_some() || self.remote.is_running()?) {
            self.set_pause(Pause::AfterDecision(None))
        } else {
            Ok(())
        }
    }

    fn end_run(&mut self) -> Result {
        self.own_run = None;
        if self.remote.is_running()? {
            self.remote.end_run()?;
            self.ending = Some(Instant::now());
        }
        self.set_pause(Pause::Never)
    }

    pub(super) fn is_own_run_due(&self) -> bool {
        self.runner() == Runner::Lab
    }

    /// Makes the lab's Step, or the next part of its Run.
    pub(super) fn run_on(&mut self) -> Result {
        self.hold_for_run()?;
        if self.remote.is_running()? {
            self.host_ran = Some(Instant::now());
        }
        if !self.is_own_run_due() {
            return Ok(());
        }
        let endless = match self.own_run.take() {
            Some(OwnRun::Endless(decisions)) => Some(decisions),
            _ => None,
        };
        let start = Instant::now();
        self.begin_own_run()?;
        let remote = self.remote;
        let end = remote.kernel().run(endless.unwrap_or(1), |event| self.on_own_event(event));
        self.finish_own_run()?;
        match (end, endless) {
            (Ok(RunEnd::Completed), Some(decisions)) => {
                let is_short = start.elapsed() < RUN_LENGTH;
                let next = if is_short { decisions * 2 } else { decisions.div_ceil(2) };
                self.own_run = Some(OwnRun::Endless(next));
            }
            (Err(soar_sml::Error::Command(cause)), _) => {
                self.shared.change(|status| status.notice = Some(cause));
            }
            (end, _) => drop(end?),
        }
        Ok(())
    }

    fn hold_for_run(&mut self) -> Result {
        self.hold()?;
        self.remote.hold_for_run()?;
        self.follow()
    }

    fn begin_own_run(&mut self) -> Result {
        self.hit = None;
        self.follows_outputs = true;
        self.remote.follow_outputs(true)?;
        self.set_pause(Pause::Never)
    }

    /// Counts the decisions of a run of the lab's own, so that they are not taken for the host's.
    fn finish_own_run(&mut self) -> Result {
        self.hit = self.roster.take_hits();
        self.glance_at_agents().map(drop)
    }

    /// Serves the page from inside a run of the lab's own.
    fn on_own_event(&mut self, event: Event<'_>) -> ControlFlow<()> {
        if event != Event::AfterOutput {
            return ControlFlow::Continue(());
        }
        let mut must_stop = false;
        while let Ok(Request { order, reply }) = self.requests.try_recv() {
            let answer = match &order {
                Order::Look { name, at } => self.look(name, at),
                _ => {
                    must_stop |= matches!(order, Order::Stop | Order::EndRun);
                    self.queue.push_back(Request { order, reply });
                    continue;
                }
            };
            if let Some(reply) = reply.upgrade() {
                let _ = reply.send(answer);
            }
        }
        if must_stop || self.follow_own_decision().is_err() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn follow_own_decision(&mut self) -> Result {
        if self.wants_links() {
            self.look_at_links(true)?;
        }
        if self.last_glance.elapsed() >= GLANCE_EVERY {
            self.last_glance = Instant::now();
            self.glance_at_agents()?;
            self.publish(Runner::Lab);
        }
        Ok(())
    }

    fn execute(&mut self, Typed { name, line }: &Typed) -> std::result::Result<(), WorkerError> {
        let agent = self.remote.agents().into_iter().find(|agent| agent.name() == name);
        let agent = agent.ok_or_else(|| WorkerError::NoSuchPlayer(name.clone()))?;
        self.roster.trace(name, Origin::Typed, line);
        let kinds = agent.command_kinds(line)?;
        if kinds == [CommandKind::EndlessRun] {
            return Ok(self.go_on(OwnRun::Endless(1))?);
        }
        if kinds == [CommandKind::Stop] && self.remote.is_running()? {
            return Ok(self.end_run()?);
        }
        let could_run = kinds.iter().any(|kind| !kind.is_safe_during_a_run());
        if could_run {
            self.hold_for_run()?;
        }
        let may_run = could_run && !self.remote.is_running()?;
        if may_run {
            self.begin_own_run()?;
        }
        let executed = agent.execute_with(line, |event| self.on_own_event(event));
        match executed {
            // A run that the lab stops ends with Soar's note of an interrupt, which is not worth showing.
            Ok(executed) if executed.end == RunEnd::Stopped => {}
            Ok(executed) => self.roster.trace(name, Origin::Answer, &executed.output),
            Err(error) => {
                self.roster.trace(name, Origin::Error, &error.to_string());
                if let soar_sml::Error::Running(_) = error {
                    self.roster.trace(name, Origin::Lab, INSTEAD_OF_A_SECOND_RUN);
                }
            }
        }
        if may_run {
            self.finish_own_run()?;
        }

        let (_, player) = self.roster.find(name)?;
        let had_files = player.files.paths().next().is_some();
        player.files = player.files.with(agent.sourced_files());
        if !had_files && player.files.paths().next().is_some() {
            self.shared.change(|status| status.settings.reload_on_save = true);
            self.roster.trace(
                name,
                Origin::Lab,
                "Its files are now reloaded whenever they are saved.",
            );
        }
        Ok(())
    }

    pub(super) fn reload_saved_files(&mut self) -> Result {
        if !self.shared.status().settings.reload_on_save {
            return Ok(());
        }
        let mut saved = Vec::new();
        for followed in &mut self.roster.agents {
            if let Some(agent) = &followed.agent
                && followed.player.files.were_saved()
            {
                saved.push(agent.name().to_owned());
            }
        }
        for name in saved {
            self.hold()?;
            if let Err(error) = self.roster.reload(&name, ExcisedRules::Leave) {
                self.roster.trace(&name, Origin::Error, &error.to_string());
            }
            self.glance()?;
        }
        Ok(())
    }
}
