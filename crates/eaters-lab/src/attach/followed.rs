//! The host's agents, and what the lab remembers of each from one connection to the next.

use eaters_game::Status;
use eaters_wording::counted;
use soar_sml::{
    Agent,
    host::{ExcisedRules, Printing},
};

use super::{
    links::LinkWatcher,
    shared::{AgentRow, Record},
};
use crate::{
    error::WorkerError,
    page::{Controller, Note, Origin, PlayerCondition},
    worker::{Files, PlayerState, account_of},
};

/// The traces of no more agents than this are kept once the agents have gone.
const MAX_GONE: usize = 16;

const CONSOLE_IS_ON: &str = "The host has `output console on`, so Soar's answers to the lab appear in \
    the host's terminal. The lab therefore fills neither Links nor Findings. Type `output console off` \
    to have them.";

/// The agent that has a name, or the last that had it.
pub(super) struct Followed {
    /// The agent, while it is there.
    pub(super) agent: Option<Agent>,
    pub(super) player: PlayerState,
    pub(super) links: LinkWatcher,
    pub(super) printing: Printing,
    condition: PlayerCondition,
    /// Whether its condition has been read yet.
    has_been_seen: bool,
    /// How many rules and edits it had when its rules were last checked.
    checked: Option<(usize, u64)>,
}

#[derive(Default)]
pub(super) struct Roster {
    pub(super) agents: Vec<Followed>,
    /// What has yet to reach the agents' histories.
    pub(super) records: Vec<(String, Record)>,
}

impl Roster {
    /// Brings the list up to date with the host's, and says whether it has changed.
    pub(super) fn update(&mut self, agents: Vec<Agent>) -> bool {
        let mut has_changed = false;
        for index in 0..self.agents.len() {
            let Some(known) = &self.agents[index].agent else { continue };
            if !agents.iter().any(|agent| agent.is_same(known)) {
                self.lose(index, "The host destroyed this agent here.");
                has_changed = true;
            }
        }
        for agent in agents {
            match self.agents.iter().position(|known| known.condition.name == agent.name()) {
                Some(index) if self.agents[index].agent.is_some() => continue,
                Some(index) => {
                    self.trace(agent.name(), Origin::Lab, "A new agent of this name starts here.");
                    let breakpoints = std::mem::take(&mut self.agents[index].player.breakpoints);
                    self.agents[index] = Followed::new(agent);
                    self.agents[index].player.breakpoints = breakpoints;
                }
                None => self.agents.push(Followed::new(agent)),
            }
            has_changed = true;
        }
        if has_changed {
            self.forget_the_longest_gone();
        }
        has_changed
    }

    pub(super) fn lose_all(&mut self, why: &str) {
        for index in 0..self.agents.len() {
            self.lose(index, why);
        }
    }

    /// The agent with this name, if it is there, with what is remembered of it.
    pub(super) fn find(&mut self, name: &str) -> Result<(&Agent, &mut PlayerState), WorkerError> {
        let followed = self.agents.iter_mut().find(|followed| followed.condition.name == name);
        let found = followed.and_then(|known| Some((known.agent.as_ref()?, &mut known.player)));
        found.ok_or_else(|| WorkerError::NoSuchPlayer(name.to_owned()))
    }

    pub(super) fn has_breakpoints(&self) -> bool {
        self.agents
            .iter()
            .any(|known| known.agent.is_some() && !known.player.breakpoints.is_empty())
    }

    pub(super) fn rows(&self) -> Vec<AgentRow> {
        let row = |followed: &Followed| AgentRow {
            condition: PlayerCondition {
                breakpoints: followed.player.breakpoints.clone(),
                load_error: followed.player.load_error.clone(),
                ..followed.condition.clone()
            },
            is_there: followed.agent.is_some(),
        };
        self.agents.iter().map(row).collect()
    }

    /// Adds to the trace of the agent with this name, after all that the agents have printed.
    pub(super) fn trace(&mut self, name: &str, origin: Origin, text: &str) {
        self.trace_printed();
        if !text.trim().is_empty() {
            self.records.push((name.to_owned(), Record::Trace(origin, text.to_owned())));
        }
    }

    pub(super) fn trace_printed(&mut self) {
        for agent in self.agents.iter().filter_map(|followed| followed.agent.as_ref()) {
            let printed = agent.take_printed();
            if !printed.trim().is_empty() {
                self.records.push((agent.name().to_owned(), Record::Trace(Origin::Soar, printed)));
            }
        }
    }

    /// Says which agents have come to a breakpoint since this was last called, if any have.
    pub(super) fn take_hits(&mut self) -> Option<String> {
        let agents = self.agents.iter().filter_map(|followed| followed.agent.as_ref());
        let hits = agents
            .filter_map(|agent| Some((agent.name().to_owned(), agent.take_breakpoint_hit()?)));
        let mut sentences = Vec::new();
        for (name, hit) in Vec::from_iter(hits) {
            self.trace(&name, Origin::Lab, &format!("Breakpoint: {hit}."));
            sentences.push(format!("{name} is at a breakpoint: {hit}."));
        }
        (!sentences.is_empty()).then(|| sentences.join("\n"))
    }

    /// Reads the files that the user has sourced again. A fault in them is put in the trace.
    pub(super) fn reload(&mut self, name: &str, excised: ExcisedRules) -> Result<(), WorkerError> {
        let (agent, player) = self.find(name)?;
        let reloaded = agent.reload(None, excised);
        let mut files = agent.sourced_files();
        let (error, account) = match reloaded {
            Ok(reloaded) if reloaded.emptied.is_some() => {
                let error = "was not reloaded: one of its files has no rules now, and excising them \
                             could discard learnt values. Press Reload to excise them.";
                (Some(error.to_owned()), String::new())
            }
            Ok(reloaded) => (None, format!("{}{}", reloaded.output, account_of(&reloaded, &files))),
            Err(soar_sml::Error::Source(error)) => {
                files.extend(error.files.iter().chain(&error.missing).cloned());
                (Some(format!("did not reload: {error:#}")), String::new())
            }
            Err(error @ soar_sml::Error::Remote(_)) => return Err(error.into()),
            Err(cause) => (Some(format!("was loaded only in part: {cause}")), String::new()),
        };
        let error = error.map(|error| format!("{name} {error}"));
        player.files = Files::new(files);
        player.load_error.clone_from(&error);
        self.trace(name, Origin::Error, &error.unwrap_or_default());
        self.trace(name, Origin::Lab, &account);
        Ok(())
    }

    fn lose(&mut self, index: usize, why: &str) {
        if self.agents[index].agent.is_some() {
            let name = self.agents[index].condition.name.clone();
            self.trace(&name, Origin::Lab, why);
            self.agents[index].agent = None;
        }
    }

    fn forget_the_longest_gone(&mut self) {
        let gone = self.agents.iter().filter(|followed| followed.agent.is_none()).count();
        let oldest = self.agents.extract_if(.., |followed| followed.agent.is_none());
        let names = oldest.take(gone.saturating_sub(MAX_GONE)).map(|gone| gone.condition.name);
        self.records.extend(names.map(|name| (name, Record::Forget)));
    }
}

impl Followed {
    fn new(agent: Agent) -> Self {
        let condition = PlayerCondition {
            name: agent.name().to_owned(),
            label: "attached".to_owned(),
            kind: Controller::Soar,
            status: Status::Playing,
            at_depth_limit: false,
            is_stuck_at_interrupt: false,
            ignores_links: false,
            decisions: 0,
            watch_level: 0,
            breakpoints: Vec::new(),
            load_error: None,
            findings: Vec::new(),
        };
        Self {
            agent: Some(agent),
            player: PlayerState::default(),
            links: LinkWatcher::default(),
            printing: Printing::ToClients,
            condition,
            has_been_seen: false,
            checked: None,
        }
    }

    pub(super) fn is_at_breakpoint(&self) -> bool {
        self.agent.as_ref().is_some_and(Agent::has_breakpoint_hit)
    }

    /// Reads the few facts that the page always shows, and says whether it has made more decisions.
    pub(super) fn glance(&mut self) -> soar_sml::Result<bool> {
        let Some(agent) = &self.agent else { return Ok(false) };
        let condition = &mut self.condition;
        let earlier = std::mem::replace(&mut condition.decisions, agent.decisions()?);
        let is_first = !std::mem::replace(&mut self.has_been_seen, true);
        condition.status = if agent.is_halted() { Status::Halted } else { Status::Playing };
        if earlier != condition.decisions {
            condition.at_depth_limit = false;
            condition.findings = notes(self.player.remarks.iter().cloned());
        }
        let has_run = !is_first && condition.decisions > earlier;
        if is_first {
            self.read_settings()?;
        }
        Ok(has_run)
    }

    /// Reads its trace level and where its text goes, which a running host is seldom asked for.
    pub(super) fn read_settings(&mut self) -> soar_sml::Result<()> {
        let Some(agent) = &self.agent else { return Ok(()) };
        self.printing = agent.printing()?;
        self.condition.watch_level = agent.trace_level()?;
        Ok(())
    }

    /// Checks its rules and diagnoses its impasse, which takes a while if it has many rules.
    pub(super) fn examine(&mut self) -> soar_sml::Result<()> {
        let Some(agent) = &self.agent else { return Ok(()) };
        if self.printing != Printing::ToClients {
            let is_off = self.printing == Printing::Off;
            let reason =
                if is_off { WorkerError::OutputOff.to_string() } else { CONSOLE_IS_ON.to_owned() };
            self.condition.findings = vec![Note { turn: None, message: reason }];
            return Ok(());
        }
        let rules = Some((agent.rule_names()?.len(), agent.rule_edits()));
        if self.checked != rules {
            let findings = agent.check_rules(None)?.state;
            self.player.remarks =
                findings.iter().map(|found| format!("warning: {found}")).collect();
            self.checked = rules;
        }
        let mut messages = self.player.remarks.clone();
        let stuck = if agent.is_halted() { agent.stuck_when_stopped()? } else { agent.stuck()? };
        messages.extend(stuck.as_ref().map(ToString::to_string));
        if let phases @ 1.. = agent.elaboration_overruns() {
            messages.push(format!(
                "Since the lab attached, Soar has reached max-elaborations in {}, and gone on before \
                 the rules had finished firing. The Rules tab shows which fire most.",
                counted(phases, "phase")
            ));
        }
        self.condition.findings = notes(messages.into_iter());
        self.condition.at_depth_limit = !agent.is_halted() && agent.is_at_depth_limit()?;
        self.player.timetags.update(agent)
    }
}

fn notes(messages: impl Iterator<Item = String>) -> Vec<Note> {
    messages.map(|message| Note { turn: None, message }).collect()
}
