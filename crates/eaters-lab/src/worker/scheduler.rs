//! Taking requests, between runs and in the middle of them.

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    rc::Rc,
    time::{Duration, Instant},
};

use eaters_arena::{
    Game, Match, Seat,
    process::{Limits, Parent, Request},
};
use serde_json::Value;
use soar_sml::{Event, Relay};

use super::{
    keys::Keys,
    panes,
    reporter::{Reporter, name_of, seat_of},
    run_state::RunState,
};
use crate::{
    error::Result,
    page::{Origin, Settings},
    protocol::{Command, Query, Update},
};

/// How often outside debuggers are served while nothing runs.
const RELAY_POLL: Duration = Duration::from_millis(5);
const FILE_POLL: Duration = Duration::from_millis(100);
/// How often the players are examined during a run.
const REPORT_EVERY: Duration = Duration::from_secs(1);
/// The id of a request that the worker makes of itself.
const INTERNAL_REQUEST: u64 = u64::MAX;

/// All of a session but its match, which a run has borrowed.
pub(super) struct Scheduler<'p, G: Game> {
    pub(super) parent: &'p Parent,
    pub(super) state: RunState,
    pub(super) reporter: Reporter<'p, G>,
    pub(super) relay: Option<Rc<Relay>>,
    /// Requests that cannot be met during a run.
    pub(super) queue: VecDeque<Request<Command<G>>>,
    pub(super) keys: Keys<G>,
    settings: Settings,
    limits: Limits,
    last_turn: Instant,
    last_file_poll: Instant,
    last_report: Instant,
}

impl<'p, G: Game> Scheduler<'p, G> {
    pub(super) fn new(parent: &'p Parent, settings: Settings, limits: Limits) -> Self {
        let now = Instant::now();
        Self {
            parent,
            state: RunState::Stopped,
            reporter: Reporter::new(parent),
            relay: None,
            queue: VecDeque::new(),
            keys: Keys::new(),
            settings,
            limits,
            last_turn: now,
            last_file_poll: now,
            last_report: now,
        }
    }

    /// Waits a short while for a request, and meets it, or queues it if it could upset a run.
    pub(super) fn receive(&mut self, game: &Match<G>, timeout: Duration) -> Result {
        let timeout = timeout.min(if self.relay.is_some() { RELAY_POLL } else { FILE_POLL });
        if !timeout.is_zero() {
            self.reporter.outbox.flush();
        }
        self.watch_files();
        let Some(Request(id, command)) = self.parent.receive(timeout)? else { return Ok(()) };
        let mut answer = Ok(Value::Null);
        match command {
            Command::Stop => self.stop(),
            Command::Set(settings) => self.settings = settings,
            Command::Press(key) => self.keys.press(key),
            Command::Look { name, at } => answer = self.look(game, &name, &at),
            command => {
                // The button's Run also plays on without agents, and waits for humans. Once the
                // game is over it does nothing, so Soar is left to say why.
                let is_run = matches!(&command, Command::Execute { line, .. } if line.trim() == "run")
                    && game.end().is_none();
                self.queue.push_back(Request(id, if is_run { Command::Run } else { command }));
                return Ok(());
            }
        }
        self.reporter.outbox.answer(id, answer);
        Ok(())
    }

    pub(super) fn stop(&mut self) {
        self.state.stop();
        self.keys.waiting.clear();
    }

    /// Has the watchdog time the agent in a seat, from zero, or else time nobody.
    pub(super) fn time(&self, game: &Match<G>, seat: Option<Seat>) {
        if seat.is_some() {
            self.parent.watchdog().reset(self.limits);
        }
        self.parent.watchdog().set_active(seat, Some(game.game().turn()));
    }

    pub(super) fn report(&mut self, game: &Match<G>) -> Result {
        self.parent.watchdog().reset(self.limits);
        let mut report = self.reporter.report(game)?;
        report.awaited = self.state.awaited().map(str::to_owned);
        report.debuggers = self.relay.as_ref().map_or(0, |relay| relay.clients());
        self.reporter.outbox.push(Update::Report(report));
        self.last_report = Instant::now();
        Ok(())
    }

    /// Reports a turn of the lab's own Run, waits for the next to be due, and says whether to play it.
    pub(super) fn after_turn(&mut self, game: &Match<G>) -> bool {
        self.count_turn(game);
        let served = self.serve_between_turns(game);
        self.state.fail_on(served);
        !self.must_yield()
    }

    /// Lets a Soar run move the game.
    pub(super) fn on_event(&mut self, game: &mut Match<G>, event: Event<'_>) -> ControlFlow<()> {
        let ends_decision = event == Event::AfterOutput;
        let followed = self.follow(game, event);
        self.state.fail_on(followed);
        let has_failed = matches!(self.state, RunState::Failed(_));
        if has_failed || ends_decision && (self.must_yield() || game.end().is_some()) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    pub(super) fn count_turn(&mut self, game: &Match<G>) {
        self.reporter.turn(game);
        self.keys.next_turn();
        self.last_turn = Instant::now();
    }

    pub(super) fn time_to_next_turn(&self) -> Duration {
        let pace = if self.keys.is_any_decided() { Duration::ZERO } else { self.settings.pace() };
        pace.saturating_sub(self.last_turn.elapsed())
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

    fn follow(&mut self, game: &mut Match<G>, event: Event<'_>) -> Result {
        let ends_decision = event == Event::AfterOutput;
        if ends_decision && self.state.is_soar_run() {
            if let RunState::SoarStep = std::mem::replace(&mut self.state, RunState::SoarRun) {
                self.reporter.outbox.push(Update::Running(true));
            }
            self.time(game, None);
            self.serve_between_turns(game)?;
        }
        if game.hear(event)? {
            self.count_turn(game);
            self.state.soar_played_turn();
        }
        if ends_decision {
            let mut seats = game.players().map(|(seat, _)| seat);
            self.time(game, seats.find(|&seat| game.agent(seat).is_some()));
        }
        Ok(())
    }

    /// Whether the run in progress must end. Any queued request interrupts the lab's own Run, which
    /// then goes on. A Soar run cannot, so it gives way only to a change of players or game.
    fn must_yield(&self) -> bool {
        let can_wait = |Request(_, command): &Request<Command<G>>| {
            !self.state.is_running() && matches!(command, Command::Step | Command::Execute { .. })
        };
        self.state.must_end() || !self.queue.iter().all(can_wait)
    }

    /// Serves the page and the debuggers from inside a run, until the next turn is due.
    fn serve_between_turns(&mut self, game: &Match<G>) -> Result {
        if self.last_report.elapsed() >= REPORT_EVERY {
            self.report(game)?;
        }
        loop {
            let was_empty = self.queue.is_empty();
            self.receive(game, self.time_to_next_turn())?;
            if was_empty {
                self.execute_during_run(game)?;
            }
            if let Some(relay) = self.relay.clone()
                && relay.poll(|_| ControlFlow::Continue(()))?.stop
            {
                self.stop();
            }
            if self.must_yield() || self.time_to_next_turn().is_zero() {
                return Ok(());
            }
        }
    }

    /// Executes the typed command at the head of the queue, if Soar allows it during a run.
    fn execute_during_run(&mut self, game: &Match<G>) -> Result {
        let Some(&Request(id, Command::Execute { ref name, ref line })) = self.queue.front() else {
            return Ok(());
        };
        let seat = seat_of(game, name).ok();
        let Some((seat, agent)) = seat.and_then(|seat| Some((seat, game.agent(seat)?))) else {
            return Ok(());
        };
        self.time(game, Some(seat));
        let result = agent.execute(line);
        self.time(game, None);
        if !matches!(result, Err(soar_sml::Error::Running(_))) {
            self.reporter.trace(name, Origin::Typed, line);
            self.queue.pop_front();
            self.print(game, seat, result);
            self.report(game)?;
            self.reporter.outbox.answer(id, Result::Ok(()));
        }
        Ok(())
    }

    fn look(&mut self, game: &Match<G>, name: &str, query: &Query) -> Result<Value> {
        let seat = seat_of(game, name)?;
        self.time(game, Some(seat));
        let answer =
            panes::answer(game, seat, &mut self.reporter.player_state(name).timetags, query);
        self.time(game, None);
        answer
    }

    fn watch_files(&mut self) {
        if !self.settings.reload_on_save || self.last_file_poll.elapsed() < FILE_POLL {
            return;
        }
        self.last_file_poll = Instant::now();
        for (name, state) in &mut self.reporter.player_states {
            if state.files.were_saved() {
                self.queue.push_back(Request(INTERNAL_REQUEST, Command::Reload(name.clone())));
            }
        }
    }
}
