//! Taking requests, between runs and in the middle of them.

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    rc::Rc,
    time::{Duration, Instant},
};

use eaters_arena::{
    Match,
    process::{Limits, Parent, Request},
};
use eaters_game::{LabSupport, Seat};
use serde_json::Value;
use soar_sml::{Event, Polled, Relay};

use super::{
    keys::Keys,
    panes,
    recorder::Recorder,
    reporter::{Reporter, name_of, seat_of},
    run_state::RunState,
};
use crate::{
    error::Result,
    journal::{Change, Record, Typed},
    page::{Origin, Settings},
    protocol::{Command, Query, Update},
};

/// How often outside debuggers are served while nothing runs.
const RELAY_POLL: Duration = Duration::from_millis(5);
const FILE_POLL: Duration = Duration::from_millis(100);
/// How often the players are examined during a run.
const REPORT_EVERY: Duration = Duration::from_secs(1);
/// Soar's `run` and its usual aliases.
const RUN_COMMANDS: [&str; 5] = ["run", "r", "step", "d", "e"];
/// The id of a request that the worker makes of itself.
const INTERNAL_REQUEST: u64 = u64::MAX;

/// All of a session but its match, which a run has borrowed.
pub(super) struct Scheduler<'p, G: LabSupport> {
    pub(super) parent: &'p Parent,
    pub(super) state: RunState,
    pub(super) reporter: Reporter<'p, G>,
    pub(super) relay: Option<Rc<Relay>>,
    /// Requests that cannot be met during a run.
    pub(super) queue: VecDeque<Request<Command<G>>>,
    pub(super) keys: Keys<G>,
    pub(super) recorder: Recorder,
    /// The breakpoint that the agents stand at.
    pub(super) hit: Option<String>,
    pub(super) settings: Settings,
    limits: Limits,
    last_turn: Instant,
    last_file_poll: Instant,
    last_report: Instant,
}

impl<'p, G: LabSupport> Scheduler<'p, G> {
    pub(super) fn new(parent: &'p Parent, settings: Settings, limits: Limits) -> Self {
        let now = Instant::now();
        Self {
            parent,
            state: RunState::Stopped,
            reporter: Reporter::new(parent),
            relay: None,
            queue: VecDeque::new(),
            keys: Keys::new(),
            recorder: Recorder::default(),
            hit: None,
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
            // The button's Run also plays on without agents, and waits for humans.
            Command::Change(Change::Execute(typed))
                if typed.line.trim() == "run" && game.end().is_none() =>
            {
                self.echo(game, &typed);
                self.queue.push_back(Request(id, Command::Run));
                return Ok(());
            }
            command => {
                self.queue.push_back(Request(id, command));
                return Ok(());
            }
        }
        self.reporter.outbox.answer(id, answer);
        Ok(())
    }

    /// Puts a typed command in the trace, and the reason if it is a run that can do nothing.
    pub(super) fn echo(&mut self, game: &Match<G>, Typed { name, line }: &Typed) {
        self.reporter.trace(name, Origin::Typed, line);
        let agent = seat_of(game, name).ok().and_then(|seat| game.agent(seat));
        let reason = match game.end() {
            _ if !RUN_COMMANDS.contains(&line.split_whitespace().next().unwrap_or_default()) => {
                return;
            }
            _ if agent.is_some_and(|agent| agent.is_halted()) => {
                "This agent has halted. `init-soar` starts it again.".to_owned()
            }
            Some(end) => format!("The game is over: {end}. Reset starts another."),
            None => return,
        };
        self.reporter.trace(name, Origin::Lab, &reason);
    }

    pub(super) fn record(&mut self, record: Record<G>) {
        self.reporter.outbox.push(Update::Journal(record));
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
        report.hit.clone_from(&self.hit);
        self.reporter.outbox.push(Update::Report(report));
        self.last_report = Instant::now();
        Ok(())
    }

    /// Reports a turn of the lab's own Run, waits for the next to be due, and says whether to play it.
    pub(super) fn after_turn(&mut self, game: &Match<G>) -> bool {
        self.count_turn(game);
        let served = self.serve_between_turns(game);
        self.state.fail_on(served);
        !self.stops_here(game)
    }

    /// Lets a Soar run move the game.
    pub(super) fn on_event(&mut self, game: &mut Match<G>, event: Event<'_>) -> ControlFlow<()> {
        let ends_decision = event == Event::AfterOutput;
        let followed = self.follow(game, event);
        self.state.fail_on(followed);
        let has_failed = matches!(self.state, RunState::Failed(_));
        if has_failed || ends_decision && (self.stops_here(game) || game.end().is_some()) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    pub(super) fn count_turn(&mut self, game: &Match<G>) {
        let counted = match &mut self.recorder.script {
            Some(script) => script.check_turn(game).and(self.skip_turn(game)),
            None => {
                let recorded = self.recorder.record_turn(game, &mut self.reporter.outbox);
                self.reporter.turn(game);
                recorded
            }
        };
        self.state.fail_on(counted);
        (self.recorder.decisions, self.hit) = (0, None);
        self.keys.next_turn();
        self.last_turn = Instant::now();
    }

    /// Passes over a turn on the way to an earlier one of another worker's.
    fn skip_turn(&mut self, game: &Match<G>) -> Result {
        if game.game().turn().is_multiple_of(64) {
            self.parent.watchdog().reset(self.limits);
        }
        let last_turn = self.recorder.script.as_ref().and_then(|script| script.last_turn);
        for (seat, _) in game.players() {
            let Some(agent) = game.agent(seat) else { continue };
            agent.take_printed();
            if last_turn == Some(game.game().turn()) {
                agent.suspend_trace(false)?;
                self.reporter.player_state(name_of(game, seat)).timetags.update(&agent)?;
            }
        }
        Ok(())
    }

    pub(super) fn time_to_next_turn(&self) -> Duration {
        let pace = if self.keys.is_any_decided() { Duration::ZERO } else { self.settings.pace() };
        pace.saturating_sub(self.last_turn.elapsed())
    }

    /// Puts what came of a typed command in the trace.
    pub(super) fn print(&mut self, game: &Match<G>, seat: Seat, result: soar_sml::Result<String>) {
        // A rebuild collects it itself, since a run that it cuts short has more to put in the trace.
        if self.recorder.script.is_none() {
            self.reporter.collect_printed(game);
        }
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
        if game.handle_event(event)? {
            self.count_turn(game);
            self.state.soar_played_turn();
        } else if ends_decision {
            self.recorder.decisions += 1;
        }
        if ends_decision {
            let mut seats = game.players().map(|(seat, _)| seat);
            self.time(game, seats.find(|&seat| game.agent(seat).is_some()));
        }
        Ok(())
    }

    /// Whether the run in progress ends here, as the journal then says too.
    fn stops_here(&mut self, game: &Match<G>) -> bool {
        let now = self.recorder.now(game);
        if let Some(script) = &self.recorder.script {
            return self.state.must_end() || script.stop.is_some_and(|stop| stop <= now);
        }
        let stops = self.must_yield();
        if stops {
            self.record(Record::Stopped(now));
        }
        stops
    }

    /// Whether the run in progress must end. Any queued request interrupts the lab's own Run, which
    /// then goes on. A Soar run cannot, so it gives way only to a change of players or game.
    fn must_yield(&self) -> bool {
        let can_wait = |Request(_, command): &Request<Command<G>>| {
            !self.state.is_running()
                && matches!(command, Command::Change(Change::Step | Change::Execute(_)))
        };
        self.state.must_end() || !self.queue.iter().all(can_wait)
    }

    /// Serves the page and the debuggers from inside a run, until the next turn is due.
    fn serve_between_turns(&mut self, game: &Match<G>) -> Result {
        if self.recorder.script.is_some() {
            self.execute_script(game);
            return Ok(());
        }
        if self.last_report.elapsed() >= REPORT_EVERY {
            self.report(game)?;
        }
        loop {
            let was_empty = self.queue.is_empty();
            self.receive(game, self.time_to_next_turn())?;
            if was_empty && self.state.is_soar_run() {
                self.execute_during_run(game)?;
            }
            if let Some(relay) = self.relay.clone() {
                self.heed(game, relay.poll(|_| ControlFlow::Continue(()))?);
            }
            if self.must_yield() || self.time_to_next_turn().is_zero() {
                return Ok(());
            }
        }
    }

    /// Takes note of what outside debuggers have done.
    pub(super) fn heed(&mut self, game: &Match<G>, polled: Polled) {
        if polled.commands > 0 {
            self.recorder.note_outsider(game, &mut self.reporter.outbox);
        }
        if polled.stop {
            self.stop();
        }
    }

    /// Executes the typed command at the head of the queue, if Soar allows it during a run.
    fn execute_during_run(&mut self, game: &Match<G>) -> Result {
        let Some(Request(id, Command::Change(Change::Execute(typed)))) = self.queue.front() else {
            return Ok(());
        };
        let (id, typed) = (*id, typed.clone());
        let Some((seat, result)) = self.try_during_run(game, &typed) else { return Ok(()) };
        // The first commands of a line may have taken effect, even if a later one has to wait.
        self.record(Record::Typed(self.recorder.now(game), typed.clone()));
        self.recorder.record_io(&mut self.reporter.outbox);
        if !matches!(result, Err(soar_sml::Error::Running(_))) {
            self.echo(game, &typed);
            self.queue.pop_front();
            self.print(game, seat, result);
            self.report(game)?;
            self.reporter.outbox.answer(id, Result::Ok(()));
        }
        Ok(())
    }

    /// Executes what was typed at this moment of the run that is being repeated.
    fn execute_script(&mut self, game: &Match<G>) {
        let now = self.recorder.now(game);
        while let Some(script) = &mut self.recorder.script
            && script.typed.front().is_some_and(|(moment, _)| *moment == now)
            && let Some((_, typed)) = script.typed.pop_front()
        {
            self.try_during_run(game, &typed);
        }
    }

    fn try_during_run(
        &self,
        game: &Match<G>,
        Typed { name, line }: &Typed,
    ) -> Option<(Seat, soar_sml::Result<String>)> {
        let seat = seat_of(game, name).ok()?;
        let agent = game.agent(seat)?;
        self.time(game, Some(seat));
        let result = agent.execute(line);
        self.time(game, None);
        Some((seat, result))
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
                self.queue.push_back(Request(
                    INTERNAL_REQUEST,
                    Command::Change(Change::Reload(name.clone())),
                ));
            }
        }
    }
}
