//! Taking requests, between runs and in the middle of them.

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    rc::Rc,
    time::{Duration, Instant},
};

use eaters_arena::{
    Match, Seat,
    process::{Limits, Parent},
};
use serde_json::Value;
use soar_sml::{Event, Relay};

use super::{
    panes,
    reporter::{Reporter, name_of, seat_of},
};
use crate::{
    error::Result,
    games::Playable,
    protocol::{Command, Origin, Request, Settings, Update},
};

/// How often outside debuggers are served while nothing runs.
const RELAY_POLL: Duration = Duration::from_millis(5);
const FILE_POLL: Duration = Duration::from_millis(100);
/// How often the players are examined during a run.
const REPORT_EVERY: Duration = Duration::from_secs(1);
/// Keys that are pressed faster than they are played are dropped beyond this many.
const MAX_KEYS: usize = 8;
/// The id of a request that the worker makes of itself.
const INTERNAL_REQUEST: u64 = u64::MAX;

/// All of a session but its match, which a run has borrowed.
pub(super) struct Scheduler<'p, G: Playable> {
    parent: &'p Parent,
    pub(super) reporter: Reporter<'p, G>,
    pub(super) relay: Option<Rc<Relay>>,
    pub(super) settings: Settings,
    limits: Limits,
    /// Requests that cannot be met during a run.
    pub(super) queue: VecDeque<Request<G>>,
    pub(super) keys: VecDeque<G::Action>,
    /// Whether Run is in force. It outlasts the runs that other requests cut short.
    pub(super) running: bool,
    /// Whether the run in progress is to end.
    pub(super) stopping: bool,
    /// The turns played in the run in progress.
    pub(super) turns_run: u32,
    /// When the pace allows the next turn.
    pub(super) turn_at: Instant,
    pub(super) awaited: Option<String>,
    /// Whether an outside debugger may have changed something since the last report.
    pub(super) is_stale: bool,
    /// What went wrong inside a run, where it could not be returned.
    pub(super) failure: Result,
    files_at: Instant,
    report_at: Instant,
}

impl<'p, G: Playable> Scheduler<'p, G> {
    pub(super) fn new(parent: &'p Parent, settings: Settings, limits: Limits) -> Self {
        let now = Instant::now();
        Self {
            parent,
            reporter: Reporter::new(parent),
            relay: None,
            settings,
            limits,
            queue: VecDeque::new(),
            keys: VecDeque::new(),
            running: false,
            stopping: false,
            turns_run: 0,
            turn_at: now,
            awaited: None,
            is_stale: false,
            failure: Ok(()),
            files_at: now,
            report_at: now,
        }
    }

    /// Waits a short while for a request, and meets it unless that could upset a run.
    pub(super) fn receive(&mut self, game: &Match<G>, timeout: Duration) -> Result {
        let timeout = timeout.min(if self.relay.is_some() { RELAY_POLL } else { FILE_POLL });
        if !timeout.is_zero() {
            self.reporter.flush();
        }
        self.watch_files();
        let Some(Request { id, command }) = self.parent.receive(timeout)? else { return Ok(()) };
        let mut answer = Ok(Value::Null);
        match command {
            Command::Stop => self.stop(),
            // The button's Run also plays on without agents, and waits for humans.
            Command::Execute { line, .. } if line.trim() == "run" => {
                self.queue.push_back(Request { id, command: Command::Run });
                return Ok(());
            }
            Command::Set(settings) => self.settings = settings,
            Command::Press(key) => self.keys.extend((self.keys.len() < MAX_KEYS).then_some(key)),
            Command::Look { name, at } => {
                answer = seat_of(game, &name).and_then(|seat| {
                    self.start_timing(game, Some(seat));
                    let state =
                        self.reporter.player_states.get_mut(&name).ok_or("it has no memory");
                    let answer = state.map(|it| panes::answer(game, seat, &mut it.timetags, &at));
                    self.start_timing(game, None);
                    answer?
                });
            }
            Command::Execute { name, line }
                if self.turns_run > 0
                    && self.queue.is_empty()
                    && self.execute_during_run(game, &name, &line) => {}
            command => {
                self.queue.push_back(Request { id, command });
                return Ok(());
            }
        }
        self.answer(id, answer);
        Ok(())
    }

    pub(super) fn answer(&mut self, id: u64, answer: Result<Value>) {
        self.reporter.send(Update::Done(id, answer));
        self.reporter.flush();
    }

    pub(super) fn stop(&mut self) {
        (self.running, self.stopping) = (false, true);
        self.keys.clear();
    }

    /// Puts the agent in a seat on the clock, with its time afresh, or takes everyone off it.
    pub(super) fn start_timing(&self, game: &Match<G>, seat: Option<Seat>) {
        if seat.is_some() {
            self.parent.watchdog().reset(self.limits);
        }
        self.parent.watchdog().set_active(seat, Some(game.game().turn()));
    }

    pub(super) fn report(&mut self, game: &Match<G>) -> Result {
        self.parent.watchdog().reset(self.limits);
        let mut report = self.reporter.report(game)?;
        report.awaited.clone_from(&self.awaited);
        report.debuggers = self.relay.as_ref().map_or(0, |relay| relay.clients());
        self.reporter.send(Update::Report(report));
        (self.report_at, self.is_stale) = (Instant::now(), false);
        Ok(())
    }

    /// Reports a turn of the lab's own Run, waits for the next to be due, and says whether to play it.
    pub(super) fn after_turn(&mut self, game: &Match<G>) -> bool {
        self.count_turn(game);
        self.failure = self.serve_between_turns(game, |scheduler| !scheduler.queue.is_empty());
        self.failure.is_ok() && !self.stopping && self.queue.is_empty()
    }

    /// Lets a run that somebody else started, by a typed command or from outside, move the game.
    pub(super) fn on_event(&mut self, game: &mut Match<G>, event: Event<'_>) -> ControlFlow<()> {
        // More commands wait their turn, but a change of players or game cannot.
        let is_urgent = |scheduler: &Self| {
            let can_wait =
                |it: &Request<G>| matches!(it.command, Command::Step | Command::Execute { .. });
            !scheduler.queue.iter().all(can_wait)
        };
        let ends_decision = event == Event::AfterOutput;
        let mut handle = || {
            if ends_decision && self.turns_run > 0 {
                if self.turns_run == 1 {
                    self.reporter.send(Update::Running(true));
                }
                self.start_timing(game, None);
                self.serve_between_turns(game, is_urgent)?;
            }
            if game.hear(event)? {
                self.count_turn(game);
            }
            if ends_decision {
                let mut seats = game.players().map(|(seat, _)| seat);
                self.start_timing(game, seats.find(|&seat| game.agent(seat).is_some()));
            }
            Ok(())
        };
        let result = handle();
        self.is_stale = true;
        if result.is_err() {
            self.failure = result;
        }
        let is_over = game.end().is_some();
        if self.failure.is_err() || ends_decision && (self.stopping || is_over || is_urgent(self)) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    pub(super) fn count_turn(&mut self, game: &Match<G>) {
        self.reporter.turn(game);
        self.turns_run = self.turns_run.saturating_add(1);
        self.turn_at = Instant::now();
    }

    /// The time until the pace allows another turn.
    pub(super) fn time_to_next_turn(&self) -> Duration {
        self.settings.pace().saturating_sub(self.turn_at.elapsed())
    }

    /// Serves the page and the debuggers from inside a run, until the next turn is due.
    fn serve_between_turns(
        &mut self,
        game: &Match<G>,
        is_urgent: impl Fn(&Self) -> bool,
    ) -> Result {
        if self.report_at.elapsed() >= REPORT_EVERY {
            self.report(game)?;
        }
        loop {
            self.receive(game, self.time_to_next_turn())?;
            if let Some(relay) = self.relay.clone()
                && relay.poll(|_| ControlFlow::Continue(()))?.stop
            {
                self.stop();
            }
            if self.stopping || is_urgent(self) || self.time_to_next_turn().is_zero() {
                return Ok(());
            }
        }
    }

    /// Executes a typed command in the middle of a run, and says whether Soar allowed that.
    fn execute_during_run(&mut self, game: &Match<G>, name: &str, line: &str) -> bool {
        let seat = seat_of(game, name).ok();
        let Some((seat, agent)) = seat.and_then(|seat| Some((seat, game.agent(seat)?))) else {
            return false;
        };
        self.start_timing(game, Some(seat));
        let result = agent.execute(line);
        self.start_timing(game, None);
        if matches!(result, Err(soar_sml::Error::Running(_))) {
            return false;
        }
        self.reporter.trace(name, Origin::Typed, line);
        self.print(game, seat, result);
        self.failure = self.report(game);
        true
    }

    /// Puts what came of a typed command in the trace.
    pub(super) fn print(&mut self, game: &Match<G>, seat: Seat, result: soar_sml::Result<String>) {
        self.reporter.collect_printed(game);
        match result {
            Ok(output) => self.reporter.trace(name_of(game, seat), Origin::Answer, &output),
            Err(error) => {
                self.reporter.trace(name_of(game, seat), Origin::Error, &error.to_string())
            }
        }
    }

    fn watch_files(&mut self) {
        if !self.settings.reload_on_save || self.files_at.elapsed() < FILE_POLL {
            return;
        }
        self.files_at = Instant::now();
        for (name, state) in &mut self.reporter.player_states {
            if state.files.were_saved() {
                self.queue.push_back(Request {
                    id: INTERNAL_REQUEST,
                    command: Command::Reload(name.clone()),
                });
            }
        }
    }
}
