//! What happens in the middle of a run: counting turns, and serving the page and the debuggers.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use eaters_arena::Match;
use soar_sml::{Event, InputRefusal, Polled};

use super::{Queued, Scheduler, command_kinds, run_state::RunState};
use crate::{
    journal::{Change, Typed},
    protocol::{Command, Response, Update},
    worker::{Result, agent_named, agents},
};

/// How often the players are examined during a run.
const REPORT_EVERY: Duration = Duration::from_secs(1);

impl Scheduler<'_> {
    /// Reports a turn of the lab's own Run, waits for the next to be due, and says whether to play it.
    pub(in crate::worker) fn after_turn(&mut self, game: &Match) -> bool {
        self.count_turn(game);
        let served = self.serve_between_turns(game);
        self.state.fail_on(served);
        !self.stops_here(game)
    }

    /// Lets a Soar run move the game.
    pub(in crate::worker) fn on_event(
        &mut self,
        game: &mut Match,
        event: Event<'_>,
    ) -> ControlFlow<()> {
        let followed = self.follow(game, event);
        self.state.fail_on(followed);
        let has_failed = matches!(self.state, RunState::Failed(_));
        let can_stop = matches!(event, Event::AfterOutput | Event::Decided);
        if has_failed || can_stop && (self.stops_here(game) || game.end().is_some()) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Takes note of the turn that has just been played.
    pub(in crate::worker) fn count_turn(&mut self, game: &Match) {
        let counted = if self.is_rebuilding() {
            self.check_repeated_turn(game)
        } else {
            let recorded = self.record_turn(game);
            self.report_turn(game).and(recorded)
        };
        self.state.fail_on(counted);
        self.recorder.begin_turn();
        self.keys.next_turn();
        self.hit = None;
        self.last_turn = Instant::now();
    }

    /// Serves the outside debuggers, and says whether there is anything new to report.
    pub(in crate::worker) fn serve_debuggers(&mut self, game: &mut Match) -> Result<bool> {
        let Some(relay) = self.relay.clone() else { return Ok(false) };
        let mut has_run = false;
        let polled = relay.poll(|event| {
            has_run = true;
            self.note_outsider(game);
            self.on_event(game, event)
        })?;
        self.note_polled(game, polled);
        Ok(has_run || polled.commands > 0 || relay.clients() != self.debuggers)
    }

    fn follow(&mut self, game: &mut Match, event: Event<'_>) -> Result {
        let ends_decision = event == Event::AfterOutput;
        if ends_decision && self.state.is_soar_run() {
            if self.state == RunState::SoarStep {
                self.state = RunState::SoarRun;
                self.send(Update::Running(true));
            }
            self.time(game, None);
            self.report_rest(game);
            self.serve_between_turns(game)?;
        }
        if game.handle_event(event)? {
            self.count_turn(game);
            self.state.soar_played_turn();
        } else if ends_decision {
            self.recorder.count_decision();
        }
        if ends_decision {
            self.time(game, agents(game).next().map(|(seat, _)| seat));
        }
        Ok(())
    }

    /// Whether the run in progress ends here, as the journal then says too.
    fn stops_here(&mut self, game: &Match) -> bool {
        if self.is_rebuilding() {
            return self.state.must_end() || self.recorder.script_stops(game);
        }
        let stops = self.must_yield();
        if stops {
            self.recorder.log_stop(game);
        }
        stops
    }

    /// Whether the run in progress must end. Any queued request interrupts the lab's own Run, which
    /// then goes on. A Soar run cannot, so it gives way only to a change of players or game.
    fn must_yield(&self) -> bool {
        let can_wait = |queued: &Queued| {
            !self.state.is_running()
                && matches!(queued.command, Command::Change(Change::Step | Change::Execute(_)))
        };
        self.state.must_end() || !self.queue.iter().all(can_wait)
    }

    /// Serves the page and the debuggers from inside a run, until the next turn is due.
    fn serve_between_turns(&mut self, game: &Match) -> Result {
        if self.is_rebuilding() {
            while let Some(typed) = self.recorder.take_scripted_line(game) {
                // What the line printed is in the trace from the first time.
                let _ = self.execute_in_run(game, &typed)?;
            }
            return Ok(());
        }
        if self.last_report.elapsed() >= REPORT_EVERY {
            self.report(game)?;
        }
        loop {
            let was_empty = self.queue.is_empty();
            self.receive(game, self.time_to_next_turn())?;
            if was_empty && self.state.is_soar_run() {
                self.execute_queued_line(game)?;
            }
            if let Some(relay) = self.relay.clone() {
                self.note_polled(game, relay.poll(|_| ControlFlow::Continue(()))?);
            }
            if self.must_yield() || self.time_to_next_turn().is_zero() {
                return Ok(());
            }
        }
    }

    /// Takes note of what outside debuggers have done.
    fn note_polled(&mut self, game: &Match, polled: Polled) {
        if polled.commands > 0 {
            self.note_outsider(game);
        }
        if polled.stop {
            self.stop();
        }
        if let Some(refusal) = polled.refused_input {
            let reason = match refusal {
                InputRefusal::LinkIsTheHosts => {
                    "the game writes the input link. With --game none, a client can write it"
                        .to_owned()
                }
                other => other.to_string(),
            };
            self.send(Update::Notice(format!("An SML client's input was refused: {reason}.")));
        }
    }

    /// Executes the typed line at the head of the queue, if Soar allows all of it during a run.
    /// Otherwise the whole line waits, so that none of its commands is executed twice.
    fn execute_queued_line(&mut self, game: &Match) -> Result {
        let Some(Queued { id, command: Command::Change(Change::Execute(typed)) }) =
            self.queue.front()
        else {
            return Ok(());
        };
        let kinds = command_kinds(game, typed);
        if kinds.is_empty() || !kinds.iter().all(|kind| kind.is_safe_during_a_run()) {
            return Ok(());
        }
        let id = *id;
        let typed = typed.clone();
        self.queue.pop_front();
        self.echo(game, &typed);
        let result = self.execute_in_run(game, &typed)?;
        self.trace_result(game, &typed.name, result);
        self.recorder.log_typed(game, typed);
        self.send_log();
        self.report(game)?;
        self.answer(id, Ok(Response::Done));
        Ok(())
    }

    /// Executes a line from inside a run, and gives what Soar made of it.
    fn execute_in_run(&self, game: &Match, typed: &Typed) -> Result<soar_sml::Result<String>> {
        let (seat, agent) = agent_named(game, &typed.name)?;
        self.time(game, Some(seat));
        let result = agent.execute(&typed.line);
        self.time(game, None);
        Ok(result)
    }
}
