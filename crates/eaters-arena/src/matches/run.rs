//! Playing turns.

use std::ops::ControlFlow;

use eaters_game::Seat;
use soar_sml::{Event, RunEnd};

use super::{
    Match,
    pace::Pace,
    participant::{Controller, Participant},
    soar::SoarPlayer,
};
use crate::error::PlayError;

/// An agent may interrupt several runs in one decision, but not this many.
const MAX_RUNS_WITHOUT_PROGRESS: u32 = 1000;

/// Why a match stopped playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The game is over.
    Over,
    /// The caller asked it to.
    Asked,
    /// An agent executed `(interrupt)`, while [debugging](crate::Options::debugging).
    Interrupted,
    /// An agent reached Soar's goal-depth limit, while [debugging](crate::Options::debugging).
    DepthLimit(Seat),
}

impl Match {
    /// Plays this many turns, or to the end of the game.
    pub fn play(&mut self, turns: u32) -> Result<Pause, PlayError> {
        let last = self.game.turn().saturating_add(turns);
        if turns == 0 {
            return Ok(Pause::Asked);
        }
        self.play_while(&mut |this| this.game.turn() < last)
    }

    /// Plays until `go_on`, which is asked after each turn, says no, or the game ends.
    pub fn play_while(&mut self, go_on: &mut dyn FnMut(&Self) -> bool) -> Result<Pause, PlayError> {
        let mut runs_without_progress = 0;
        while self.end().is_none() {
            let before = (self.game.turn(), self.decisions);
            let end = match self.pace {
                Pace::Plain => {
                    let end = self.run_together(go_on)?;
                    self.end_plain_run(end, go_on)?;
                    end
                }
                Pace::Together(_) => self.run_together(go_on)?,
                Pace::Thinking(_) => self.run_next_thinker(go_on)?,
                Pace::Alone => {
                    let runner = self.next_thinker().or(self.first_running_agent());
                    let end = self.run_next_thinker(go_on)?;
                    if let Some(seat) = runner {
                        self.diagnose_stop(seat, end)?;
                    }
                    end
                }
            };
            let is_stuck = before == (self.game.turn(), self.decisions);
            runs_without_progress = if is_stuck { runs_without_progress + 1 } else { 0 };

            if self.options.debugging && end == RunEnd::Interrupted {
                return Ok(self.at_depth_limit()?.map_or(Pause::Interrupted, Pause::DepthLimit));
            } else if runs_without_progress > MAX_RUNS_WITHOUT_PROGRESS {
                for seat in self.running_agents() {
                    self.force_halt(seat)?;
                }
            } else if !self.options.debugging && end != RunEnd::Completed {
                while let Some(seat) = self.at_depth_limit()? {
                    self.force_halt(seat)?;
                }
            }
            if end == RunEnd::Stopped && self.end().is_none() {
                return Ok(Pause::Asked);
            }
        }
        Ok(Pause::Over)
    }

    /// Runs all the agents in step. If none is running, this plays one turn without them.
    fn run_together(&mut self, go_on: &mut dyn FnMut(&Self) -> bool) -> Result<RunEnd, PlayError> {
        if self.first_running_agent().is_some() {
            self.run_agents(go_on)
        } else {
            self.play_turn(go_on)
        }
    }

    /// Runs the first agent that has not finished its turn. If all have, this plays the turn.
    fn run_next_thinker(
        &mut self,
        go_on: &mut dyn FnMut(&Self) -> bool,
    ) -> Result<RunEnd, PlayError> {
        if !self.runs_agents_alone() {
            return self.run_together(go_on);
        }
        self.alone = self.next_thinker();
        if self.alone.is_some() { self.run_agents(go_on) } else { self.play_turn(go_on) }
    }

    fn play_turn(&mut self, go_on: &mut dyn FnMut(&Self) -> bool) -> Result<RunEnd, PlayError> {
        self.report_activity(None);
        self.advance()?;
        Ok(if go_on(self) { RunEnd::Completed } else { RunEnd::Stopped })
    }

    /// Whether each agent needs a run of its own. A lone agent never waits for another.
    pub(super) fn runs_agents_alone(&self) -> bool {
        self.pace.waits_for_output()
            && self.participants.iter().filter_map(Participant::soar).count() > 1
    }

    /// The first agent that has not finished its turn, if each has a run of its own.
    fn next_thinker(&self) -> Option<Seat> {
        if !self.runs_agents_alone() {
            return None;
        }
        let thinks =
            |participant: &Participant| participant.soar().is_some_and(SoarPlayer::is_thinking);
        self.participants.iter().position(thinks).map(Seat)
    }

    fn run_agents(&mut self, go_on: &mut dyn FnMut(&Self) -> bool) -> Result<RunEnd, PlayError> {
        let Some(kernel) = self.kernel.clone() else { return Ok(RunEnd::Halted) };
        let alone = self.alone.and_then(|seat| self.agent(seat));
        let mut error = None;
        let mut is_asked = false;
        self.report_next_agent();
        let on_event = |event: Event<'_>| match self.handle_event(event) {
            Ok(false) if self.alone.is_some() && self.alone != self.next_thinker() => {
                ControlFlow::Break(())
            }
            Ok(false) => ControlFlow::Continue(()),
            Ok(true) => {
                // The time that the caller takes is not counted against any agent.
                self.report_activity(None);
                is_asked = !go_on(self) || self.end().is_some();
                // Even a run that is told to stop is timed, since an agent can keep it from stopping.
                self.report_next_agent();
                if is_asked || self.alone.is_some() || self.has_runaway() {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            }
            Err(cause) => {
                error = Some(cause);
                ControlFlow::Break(())
            }
        };
        let end = match &alone {
            Some(agent) => agent.run_alone(on_event),
            None => kernel.run(u64::MAX, on_event),
        };
        self.alone = None;
        self.report_activity(None);
        if let Some(error) = error {
            return Err(error);
        }
        Ok(match end? {
            // The run was stopped only so that the next agent can have its own.
            RunEnd::Stopped if alone.is_some() && !is_asked => RunEnd::Completed,
            end => end,
        })
    }

    /// Takes in an event of a run, and says whether a turn was played. Pass on every event of a run
    /// that you start yourself, as for a debugger's `step`, and that run moves the game too.
    pub fn handle_event(&mut self, event: Event<'_>) -> Result<bool, PlayError> {
        match event {
            Event::AfterOutput if self.turn_ends_at_decision() => {}
            Event::AfterOutput | Event::Decided if self.game.end().is_none() => {
                return self.end_decision();
            }
            Event::BeforePhase { agent } => {
                self.check_not_reinitialized();
                self.report_activity(self.seat_of(agent));
            }
            Event::MemoryChanged { agent } => self.look_at(agent)?,
            Event::Reinitialized { agent } => {
                if let Some(seat) = self.seat_of(agent)
                    && let Some(soar) = self.participants[seat.0].soar_mut()
                {
                    soar.note_init();
                    soar.write_input(&self.game, seat)?;
                    // Without a debugger it was the agent's own doing, which excuses nothing.
                    if self.options.debugging {
                        soar.forget_findings();
                        self.participants[seat.0].counts.loaded_at = self.game.turn();
                    }
                }
            }
            _ => {}
        }
        Ok(false)
    }

    /// Lets an agent's harness try the conditions that it watches, which takes none of the agent's time.
    fn look_at(&self, agent: &str) -> Result<(), PlayError> {
        let Some(seat) = self.seat_of(agent) else { return Ok(()) };
        if let Some(SoarPlayer { agent, harness: Some(harness), .. }) =
            self.participants[seat.0].soar()
        {
            if harness.looks_for_free() {
                self.report_activity(None);
            }
            harness.look(agent)?;
            self.report_activity(Some(seat));
        }
        Ok(())
    }

    /// A rule that runs `soar init` leaves Soar to crash or hang in another agent's phase. So the
    /// process is ended first, while the watchdog still names the agent that did it.
    fn check_not_reinitialized(&self) {
        if let (Some(kernel), Some(overseer)) = (&self.kernel, &self.overseer)
            && kernel.was_reinitialized_by_rule()
            && self.running_agents().len() > 1
        {
            overseer.agent_reinitialized();
        }
    }

    pub(super) fn end_decision(&mut self) -> Result<bool, PlayError> {
        let mut turn_is_up = true;
        let mut is_anyone_ready = false;
        for (participant, seat) in self.participants.iter_mut().zip(Seat::all()) {
            let Some(soar) = participant.soar_mut().filter(|soar| soar.is_running()) else {
                continue;
            };
            let has_run = self.alone.is_none_or(|alone| alone == seat);
            // Once a thinker has given its output, any more is left for the next turn.
            let is_waiting = self.pace.waits_for_output() && soar.ready;
            if has_run && !is_waiting {
                soar.read_output(self.game.turn() + 1, self.pace)?;
            }
            turn_is_up &= soar.ready;
            is_anyone_ready |= soar.ready;
        }
        // A debugger's run keeps the agents in step, and so none can wait while another thinks.
        turn_is_up |= self.pace == Pace::Alone && self.alone.is_none() && is_anyone_ready;
        self.decisions = self.decisions.wrapping_add(1);
        if turn_is_up {
            self.report_activity(None);
            self.advance()?;
        }
        Ok(turn_is_up)
    }

    /// Plays one turn. Every turn of every game, however it is driven, is played here.
    pub(super) fn advance(&mut self) -> Result<(), PlayError> {
        self.decisions = 0;
        self.last_actions.clear();
        for seat in Seat::all().take(self.participants.len()) {
            let participant = &mut self.participants[seat.0];
            let action = participant.act(&self.game, seat);
            let has_acted = action.is_some();
            let mut action = action.unwrap_or_else(|| participant.idle_action(&self.game));
            let is_refused = self.simulate(seat, &mut action);
            let counts = &mut self.participants[seat.0].counts;
            counts.add_turn(self.game.turn() + 1, has_acted && !is_refused);
            self.last_actions.push(action);
        }
        if !self.exchange_actions() {
            return Ok(());
        }
        self.game.step(&self.last_actions);
        for (participant, seat) in self.participants.iter_mut().zip(Seat::all()) {
            let bumped = self.game.status(seat).is_some_and(|player| player.bumped);
            participant.counts.wall_bumps += u32::from(bumped);
            if let Controller::Bot(bot) = &mut participant.controller
                && self.game.end().is_some()
            {
                bot.finish(&self.game, seat);
            }
        }
        if let Some(ask_moves) = self.after_turn.clone() {
            ask_moves(self)?;
        }
        self.write_inputs()
    }

    pub(super) fn write_inputs(&mut self) -> Result<(), PlayError> {
        for (participant, seat) in self.participants.iter_mut().zip(Seat::all()) {
            if let Some(soar) = participant.soar_mut() {
                soar.write_input(&self.game, seat)?;
            }
        }
        Ok(())
    }

    /// The first agent that has reached Soar's goal-depth limit, and so interrupts every run.
    pub fn at_depth_limit(&self) -> Result<Option<Seat>, PlayError> {
        for seat in self.running_agents() {
            if self.agent(seat).map_or(Ok(false), |agent| agent.is_at_depth_limit())? {
                return Ok(Some(seat));
            }
        }
        Ok(None)
    }

    /// Diagnoses a stalled agent and halts it, so that the others can play on.
    ///
    /// # Errors
    /// If Soar has failed, or is running.
    pub fn force_halt(&mut self, seat: Seat) -> Result<(), PlayError> {
        let Some(participant) = self.participants.get(seat.0) else { return Ok(()) };
        let Some(soar) = participant.soar() else { return Ok(()) };
        let turn = participant.counts.last_active + 1;
        let stall = self.examining(seat, || soar.diagnose(&self.game, seat, turn))?;
        self.working_on(seat, || soar.agent.park())?;
        if let Some(soar) = self.participants[seat.0].soar_mut() {
            soar.stall = Some(stall);
        }
        Ok(())
    }

    fn running_agents(&self) -> Vec<Seat> {
        let seats =
            (0..self.participants.len()).filter(|&seat| self.participants[seat].is_running_agent());
        seats.map(Seat).collect()
    }

    fn report_next_agent(&self) {
        self.report_activity(self.alone.or(self.first_running_agent()));
    }

    fn first_running_agent(&self) -> Option<Seat> {
        self.participants.iter().position(Participant::is_running_agent).map(Seat)
    }

    fn seat_of(&self, agent: &str) -> Option<Seat> {
        let has_agent = |participant: &Participant| {
            participant.soar().is_some_and(|soar| soar.agent.name() == agent)
        };
        self.participants.iter().position(has_agent).map(Seat)
    }
}
