//! Playing turns.

use std::ops::ControlFlow;

use soar_sml::{Event, RunEnd};

use super::{Match, occupant::Occupant};
use crate::{
    error::PlayError,
    game::{Game, Link, Seat},
};

/// An agent may interrupt several runs in one decision, but not this many.
const MAX_FRUITLESS_RUNS: u32 = 1000;

/// Why a match stopped playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

impl<G: Game> Match<G> {
    /// Plays this many turns, or to the end of the game.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn play(&mut self, turns: u32) -> Result<Pause, PlayError> {
        let last = self.game.turn().saturating_add(turns);
        if turns == 0 {
            return Ok(Pause::Asked);
        }
        self.play_while(|this| this.game.turn() < last)
    }

    /// Plays until `go_on`, which is asked after each turn, says no, or the game ends.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn play_while(&mut self, mut go_on: impl FnMut(&Self) -> bool) -> Result<Pause, PlayError> {
        let mut fruitless_runs = 0;
        while self.end().is_none() {
            let before = (self.game.turn(), self.decisions);
            let end = if self.occupants.iter().any(Occupant::is_awake_agent) {
                self.run_agents(&mut go_on)?
            } else {
                self.advance()?;
                if go_on(self) { RunEnd::Completed } else { RunEnd::Stopped }
            };
            let is_fruitless = before == (self.game.turn(), self.decisions);
            fruitless_runs = if is_fruitless { fruitless_runs + 1 } else { 0 };

            if self.options.debugging && end == RunEnd::Interrupted {
                return Ok(self.at_depth_limit()?.map_or(Pause::Interrupted, Pause::DepthLimit));
            } else if fruitless_runs > MAX_FRUITLESS_RUNS {
                self.awake_agents().into_iter().try_for_each(|seat| self.park(seat))?;
            } else if !self.options.debugging && end != RunEnd::Completed {
                while let Some(seat) = self.at_depth_limit()? {
                    self.park(seat)?;
                }
            }
            if end == RunEnd::Stopped && self.end().is_none() {
                return Ok(Pause::Asked);
            }
        }
        Ok(Pause::Over)
    }

    fn run_agents(&mut self, go_on: &mut impl FnMut(&Self) -> bool) -> Result<RunEnd, PlayError> {
        let Some(kernel) = self.kernel.clone() else { return Ok(RunEnd::Halted) };
        let mut error = None;
        self.oversee_next_agent();
        let end = kernel.run(u64::MAX, |event| match self.hear(event) {
            Ok(false) => ControlFlow::Continue(()),
            Ok(true) => {
                // What the caller does with a turn is on nobody's clock.
                self.oversee(None);
                if !go_on(self) || self.end().is_some() {
                    return ControlFlow::Break(());
                }
                self.oversee_next_agent();
                ControlFlow::Continue(())
            }
            Err(cause) => {
                error = Some(cause);
                ControlFlow::Break(())
            }
        });
        self.oversee(None);
        error.map_or(Ok(end?), Err)
    }

    /// Takes in an event of a run, and says whether a turn was played. Pass on every event of a run
    /// that you start yourself, as for a debugger's `step`, and that run moves the game too.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn hear(&mut self, event: Event<'_>) -> Result<bool, PlayError> {
        match event {
            Event::AfterOutput if self.game.end().is_none() => return self.end_decision(),
            Event::BeforePhase { agent } => self.oversee(self.seat_of(agent)),
            Event::Reinitialized { agent } => {
                if let Some(seat) = self.seat_of(agent)
                    && let Some(mind) = self.occupants[seat.0].soar_mut()
                {
                    mind.stall = None;
                    mind.sense(&self.game, seat)?;
                }
            }
            _ => {}
        }
        Ok(false)
    }

    fn end_decision(&mut self) -> Result<bool, PlayError> {
        let mut all_ready = true;
        for mind in self.occupants.iter_mut().filter_map(Occupant::soar_mut) {
            if mind.is_awake() {
                mind.listen(self.game.turn() + 1)?;
                all_ready &= mind.ready;
            }
        }
        self.decisions += 1;
        let turn_is_up = all_ready || self.decisions >= G::Link::DECISIONS_PER_TURN;
        if turn_is_up {
            self.oversee(None);
            self.advance()?;
        }
        Ok(turn_is_up)
    }

    /// Plays one turn. Every turn of every game, however it is driven, is played here.
    fn advance(&mut self) -> Result<(), PlayError> {
        self.decisions = 0;
        self.last_actions.clear();
        for (occupant, seat) in self.occupants.iter_mut().zip((0..).map(Seat)) {
            self.last_actions.push(occupant.act(&self.game, seat));
        }
        self.game.step(&self.last_actions);
        for (occupant, seat) in self.occupants.iter_mut().zip((0..).map(Seat)) {
            let bumped = self.game.piece(seat).is_some_and(|piece| piece.bumped);
            occupant.record.wall_bumps += u32::from(bumped);
        }
        self.show_agents()
    }

    pub(super) fn show_agents(&mut self) -> Result<(), PlayError> {
        let minds = self.occupants.iter_mut().map(Occupant::soar_mut).zip((0..).map(Seat));
        minds.into_iter().try_for_each(|(mind, seat)| match mind {
            Some(mind) => mind.sense(&self.game, seat),
            None => Ok(()),
        })
    }

    /// The first agent that has reached Soar's goal-depth limit, and so interrupts every run.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn at_depth_limit(&self) -> Result<Option<Seat>, PlayError> {
        for seat in self.awake_agents() {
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
    pub fn park(&mut self, seat: Seat) -> Result<(), PlayError> {
        let Some(occupant) = self.occupants.get(seat.0) else { return Ok(()) };
        let Some(mind) = occupant.soar() else { return Ok(()) };
        let stall = self.working_on(seat, || {
            let stall = mind.diagnose(&self.game, seat, occupant.record.last_active + 1)?;
            mind.agent.park()?;
            Ok::<_, PlayError>(stall)
        })?;
        if let Some(mind) = self.occupants[seat.0].soar_mut() {
            mind.stall = Some(stall);
        }
        Ok(())
    }

    fn awake_agents(&self) -> Vec<Seat> {
        let seats = (0..self.occupants.len()).filter(|&i| self.occupants[i].is_awake_agent());
        seats.map(Seat).collect()
    }

    fn oversee_next_agent(&self) {
        self.oversee(self.occupants.iter().position(Occupant::is_awake_agent).map(Seat));
    }

    fn seat_of(&self, agent: &str) -> Option<Seat> {
        let has_it = |it: &Occupant<G>| it.soar().is_some_and(|mind| mind.agent.name() == agent);
        self.occupants.iter().position(has_it).map(Seat)
    }
}
