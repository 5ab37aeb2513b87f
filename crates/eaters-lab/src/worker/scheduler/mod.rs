//! Taking requests, and deciding what the worker does next.
//!
//! A run borrows the match, so all else that is needed in the middle of one is kept here.

mod journaling;
mod keys;
mod recorder;
mod reporting;
mod run_state;
mod running;

use std::{
    cell::RefCell,
    collections::{HashMap, VecDeque},
    rc::Rc,
    time::{Duration, Instant},
};

use eaters_arena::{Match, SharedSimulator, harness::TextSearch, process::Overseer};
use eaters_game::{Seat, Simulator};
use eaters_sandbox::{Limits, Outbox, Parent, Request};
use soar_sml::{CommandKind, Relay, host::ExcisedRules};

pub(super) use self::recorder::Script;
use self::{
    keys::{Keys, humans},
    recorder::Recorder,
    run_state::RunState,
};
use super::{Result, agent_named, panes, player_state::PlayerState};
use crate::{
    error::WorkerError,
    journal::{Change, Typed},
    page::Settings,
    protocol::{Command, Query, Response, Update},
};

/// How often outside debuggers are served while nothing runs.
const RELAY_POLL: Duration = Duration::from_millis(5);
const FILE_POLL: Duration = Duration::from_millis(100);

/// A command that waits until no run is in progress.
pub(super) struct Queued {
    /// The number of the server's request, unless the worker has asked this of itself.
    pub(super) id: Option<u64>,
    pub(super) command: Command,
}

pub(super) struct Scheduler<'p> {
    parent: &'p Parent,
    outbox: Outbox<'p, Update>,
    state: RunState,
    queue: VecDeque<Queued>,
    keys: Keys,
    recorder: Recorder,
    simulator: SharedSimulator,
    players: HashMap<String, PlayerState>,
    relay: Option<Rc<Relay>>,
    /// How many outside debuggers were attached at the last report.
    debuggers: usize,
    /// The breakpoint that the agents stand at.
    hit: Option<String>,
    /// Whether the traces have yet to reach the point at which the agents rest after the latest turn.
    awaits_rest: bool,
    /// Whether the agents mark that point in what they print, for the run in progress.
    marks_rest: bool,
    settings: Settings,
    limits: Limits,
    /// How many agents' time is being counted as that of one.
    pooled_agents: u32,
    /// Looks for the texts of a case in what the first player writes.
    written: TextSearch,
    last_turn: Instant,
    last_file_poll: Instant,
    last_report: Instant,
}

impl<'p> Scheduler<'p> {
    pub(super) fn new(
        parent: &'p Parent,
        settings: Settings,
        limits: Limits,
        texts: Vec<String>,
    ) -> Self {
        let now = Instant::now();
        Self {
            parent,
            outbox: Outbox::new(parent),
            state: RunState::Stopped,
            queue: VecDeque::new(),
            keys: Keys::new(),
            recorder: Recorder::new(),
            simulator: Rc::new(RefCell::new(Simulator::for_debugging())),
            players: HashMap::new(),
            relay: None,
            debuggers: 0,
            hit: None,
            written: TextSearch::new(texts),
            awaits_rest: false,
            marks_rest: false,
            settings,
            limits,
            pooled_agents: 1,
            last_turn: now,
            last_file_poll: now,
            last_report: now,
        }
    }

    pub(super) fn set_relay(&mut self, relay: Relay) {
        self.relay = Some(Rc::new(relay));
    }

    pub(super) fn debugger_port(&self) -> Option<u16> {
        self.relay.as_ref().map(|relay| relay.port())
    }

    /// What is remembered of the player with this name.
    pub(super) fn player(&mut self, name: &str) -> &mut PlayerState {
        self.players.entry(name.to_owned()).or_default()
    }

    /// Forgets a player who has left. Those after it have moved up, so humans must choose again.
    pub(super) fn forget_player(&mut self, name: &str) {
        self.players.remove(name);
        self.hit = None;
        self.keys.next_turn();
    }

    pub(super) fn forget_players(&mut self) {
        self.players.clear();
    }

    /// Waits until there may be something to do, and meets any request that cannot upset a run.
    pub(super) fn wait(&mut self, game: &Match) -> Result {
        let timeout = if !self.queue.is_empty() {
            Duration::ZERO
        } else if self.state == RunState::Running {
            self.time_to_next_turn()
        } else if self.keys.are_waiting() {
            Duration::ZERO
        } else {
            Duration::MAX
        };
        self.receive(game, timeout)
    }

    /// Whether a run has been told to end, and the page has yet to hear that it has.
    pub(super) fn is_stopping(&self) -> bool {
        self.state.must_end()
    }

    pub(super) fn next_command(&mut self) -> Option<Queued> {
        self.queue.pop_front()
    }

    /// Gives the humans their keys, and says how to play on if it is time to.
    pub(super) fn due_change(&mut self, game: &mut Match) -> Option<Change> {
        let took_key = self.keys.deal(game);
        let all_have_chosen = self.keys.undecided(game).is_none();
        match self.state {
            RunState::AwaitingKey(_) if all_have_chosen => self.state = RunState::Running,
            RunState::Running if self.time_to_next_turn().is_zero() => {
                let has_human = humans(game).next().is_some();
                return Some(if has_human { Change::PlayOneTurn } else { Change::Play });
            }
            RunState::Stopped if !took_key => self.keys.drop_waiting(),
            RunState::Stopped if all_have_chosen => return Some(Change::PlayOneTurn),
            _ => {}
        }
        None
    }

    /// Puts the lab's own Run in force.
    pub(super) fn start_running(&mut self) {
        self.state = RunState::Running;
    }

    /// Takes the lab's own Run out of force, while nothing is running.
    pub(super) fn cancel_run(&mut self) {
        self.state = RunState::Stopped;
    }

    /// Asks any run to end.
    pub(super) fn stop(&mut self) {
        self.state.stop();
        self.keys.drop_waiting();
    }

    pub(super) fn answer(&mut self, id: Option<u64>, response: Result<Response>) {
        if let Some(id) = id {
            self.outbox.answer(id, response);
        }
    }

    /// Has the watchdog time the agent in a seat, from zero, or else time nobody.
    pub(super) fn time(&self, game: &Match, seat: Option<Seat>) {
        if seat.is_some() {
            self.renew_limits();
        }
        self.parent.watchdog().set_active(seat, Some(game.game().turn()));
    }

    /// Starts every agent's time from zero.
    pub(super) fn renew_limits(&self) {
        let pooled = |time: Duration| time.saturating_mul(self.pooled_agents);
        let (turn, game) = (pooled(self.limits.turn), self.limits.game.map(pooled));
        self.parent.watchdog().reset(Limits { turn, game, ..self.limits });
    }

    /// Allows each agent the time of this many, and starts that time from zero.
    pub(super) fn pool_time(&mut self, agents: usize) {
        self.pooled_agents = u32::try_from(agents).unwrap_or(u32::MAX).max(1);
        self.renew_limits();
    }

    fn time_to_next_turn(&self) -> Duration {
        let pace = if self.keys.is_any_decided() { Duration::ZERO } else { self.settings.pace() };
        pace.saturating_sub(self.last_turn.elapsed())
    }

    /// Waits a short while for a request, and meets it, or queues it if it could upset a run.
    fn receive(&mut self, game: &Match, timeout: Duration) -> Result {
        let timeout = timeout.min(if self.relay.is_some() { RELAY_POLL } else { FILE_POLL });
        if !timeout.is_zero() {
            self.outbox.flush();
        }
        self.watch_files();
        let request = self.parent.receive(timeout);
        let request = request.map_err(|cause| WorkerError::BadRequest(cause.into()))?;
        let Some(Request(id, command)) = request else { return Ok(()) };
        let id = Some(id);
        let mut response = Ok(Response::Done);
        match command {
            Command::Stop => self.stop(),
            Command::Set(settings) => self.settings = settings,
            Command::Press(key) => self.keys.press(key),
            Command::Look { name, at } => response = self.look(game, &name, &at),
            // The button's Run also plays on without agents, and waits for humans.
            Command::Change(Change::Execute(typed)) if means_run(game, &typed) => {
                self.echo(game, &typed);
                self.queue.push_back(Queued { id, command: Command::Run });
                return Ok(());
            }
            command => {
                self.queue.push_back(Queued { id, command });
                return Ok(());
            }
        }
        self.answer(id, response);
        Ok(())
    }

    fn look(&mut self, game: &Match, name: &str, query: &Query) -> Result<Response> {
        let (seat, agent) = agent_named(game, name)?;
        self.time(game, Some(seat));
        let cells = || game.game().linked_cells(seat, &agent);
        let response = panes::answer(&cells, &agent, self.player(name), query);
        self.time(game, None);
        response
    }

    /// Queues a reload of each agent whose files have been saved.
    fn watch_files(&mut self) {
        if !self.settings.reload_on_save || self.last_file_poll.elapsed() < FILE_POLL {
            return;
        }
        self.last_file_poll = Instant::now();
        for (name, player) in &mut self.players {
            if player.files.were_saved() {
                let command = Command::Change(Change::Reload(name.clone(), ExcisedRules::Leave));
                self.queue.push_back(Queued { id: None, command });
            }
        }
    }
}

/// The kind of each command on a typed line. There are none if Soar cannot be asked.
fn command_kinds(game: &Match, typed: &Typed) -> Vec<CommandKind> {
    let Ok((_, agent)) = agent_named(game, &typed.name) else { return Vec::new() };
    agent.command_kinds(&typed.line).unwrap_or_default()
}

/// Whether a typed line is a bare `run`, in a game that can go on.
fn means_run(game: &Match, typed: &Typed) -> bool {
    game.end().is_none() && command_kinds(game, typed) == [CommandKind::EndlessRun]
}
