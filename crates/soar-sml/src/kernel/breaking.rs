//! Stopping a run at the end of any phase, for breakpoints.
//!
//! `soar stop` runs on to the stop phase, and `(interrupt)` needs a rule to fire. But Soar also stops
//! as soon as an `:interrupt` rule matches, so one is added and taken away before it can fire.

use std::rc::Rc;

use super::Phase;
use super::agent_state::AgentState;
use super::session::Session;
use super::subscriptions::Subscriber;
use crate::error::Result;

pub(crate) const FIRING_EVENT: &str = "after-production-fired";
const PHASE_EVENTS: [(&str, Phase); 5] = [
    ("after-input-phase", Phase::Input),
    ("after-propose-phase", Phase::Propose),
    ("after-decide-phase", Phase::Decide),
    ("after-apply-phase", Phase::Apply),
    ("after-output-phase", Phase::Output),
];

const STOP_NOW: [&str; 3] = [
    "sp {host*break :interrupt (state <s> ^superstate nil) --> (write host*break)}",
    // Excising it would otherwise call the stop off.
    "production break --clear host*break",
    "production excise host*break",
];

/// What Soar prints at the end of a phase that was stopped in that way.
pub(super) const REASON: &[u8] = b":interrupt";

/// Given a phase that has ended and the rules that fired in it, says why to stop, if it should.
pub(crate) type PhaseCheck = Box<dyn FnMut(Phase, &[String]) -> Result<Option<String>>>;

/// An agent's breakpoints, as its runs see them.
#[derive(Default)]
pub(crate) struct Breaking {
    pub(crate) check: Option<PhaseCheck>,
    /// The rules that have fired in the present phase.
    pub(crate) fired: Vec<String>,
    pub(crate) hit: Option<String>,
    /// Whether it has been through this decision's output phase, or can no longer be kept from it.
    pub(crate) gives_output: bool,
}

pub(crate) fn phase_ended_by(event: &[u8]) -> Option<Phase> {
    PHASE_EVENTS.iter().find(|(name, _)| name.as_bytes() == event).map(|&(_, phase)| phase)
}

impl AgentState {
    /// Tries its breakpoints at the end of a phase, and says whether it has come to one.
    pub(crate) fn try_breakpoints(&self, phase: Phase) -> Result<bool> {
        let mut breaking = self.breaking.take();
        let fired = std::mem::take(&mut breaking.fired);
        let hit = breaking.check.as_mut().map_or(Ok(None), |check| check(phase, &fired));
        if let Ok(Some(reason)) = &hit {
            breaking.hit.get_or_insert_with(|| reason.clone());
        }
        self.breaking.replace(breaking);
        Ok(hit?.is_some())
    }
}

impl Session {
    pub(crate) fn has_breakpoints(&self) -> bool {
        self.agents().iter().any(|agent| agent.breaking.borrow().check.is_some())
    }

    /// One agent's breakpoint stops them all, so the phases of all are followed, or of none.
    pub(crate) fn follow_phases(&self) -> Result<()> {
        let who = Subscriber::Host;
        let is_wanted = self.has_breakpoints();
        for agent in self.agents() {
            let name = Some(&*agent.name);
            let has_own = agent.breaking.borrow().check.is_some();
            self.subscribe(who, name, FIRING_EVENT, has_own)?;
            for (event, _) in PHASE_EVENTS {
                self.subscribe(who, name, event, is_wanted)?;
            }
        }
        self.prune_subscriptions()
    }

    /// Stops an agent here, if this or another has come to a breakpoint.
    pub(super) fn end_phase(&self, agent: &AgentState, phase: Phase) -> Result<()> {
        let hit = agent.try_breakpoints(phase);
        if let Ok(true) = hit {
            self.at_breakpoint.set(true);
        }
        let mut breaking = agent.breaking.take();
        // A running agent can be stopped only at the end of its next phase. If that is its output
        // phase, the others must come to the end of theirs too, or its output alone would play the turn.
        let is_ahead =
            |other: &Rc<AgentState>| !other.halted.get() && other.breaking.borrow().gives_output;
        let stops = self.at_breakpoint.get()
            && (phase == Phase::Output || !self.agents().iter().any(is_ahead));
        breaking.gives_output = phase == Phase::Output || phase == Phase::Apply && !stops;
        agent.breaking.replace(breaking);
        if stops && !agent.halted.get() {
            self.host_at_once(&agent.name, &STOP_NOW)?;
        }
        hit.map(drop)
    }
}
