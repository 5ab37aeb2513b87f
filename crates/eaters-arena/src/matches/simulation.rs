//! Playing a game whose rules are a program.

use std::{cell::RefCell, rc::Rc};

use eaters_game::{Problem, Seat, Simulator, WorldFailure};
use eaters_grid::Seed;
use soar_sml::Agent;

use super::Match;
use crate::{
    error::PlayError,
    games::{AnyAction, AnyGame, AnySetup},
    replay::Opening,
};

/// A [`Simulator`] that outlasts a match, and that the match's agents can call while they run.
pub type SharedSimulator = Rc<RefCell<Simulator>>;

impl Match {
    /// Has the program of the match's set-up, if that names one, begin the game and decide its turns.
    /// This comes before anybody joins. Without it no program is started, and nothing ever happens.
    pub fn simulated_by(
        mut self,
        simulator: &SharedSimulator,
        setup: &AnySetup,
    ) -> Result<Self, PlayError> {
        if setup.program().is_some() {
            self.simulator = Some(Rc::clone(simulator));
            self.game = self.start_game(setup, self.seed)?;
        }
        Ok(self)
    }

    /// The opening of the game's replay, given the set-up that it began from.
    pub fn opening(&self, setup: &AnySetup) -> Opening {
        let soar = self.kernel.as_ref().map(|kernel| kernel.version());
        Opening::new(self.simulated_setup.as_ref().unwrap_or(setup), self.seed, soar)
    }

    /// How the world's program has gone wrong, if it has. The game is then worth nothing.
    pub fn failure(&self) -> Option<WorldFailure> {
        self.simulator.as_ref()?.borrow().failure().cloned()
    }

    /// A game that nobody has joined yet.
    pub(super) fn start_game(
        &mut self,
        setup: &AnySetup,
        seed: Seed,
    ) -> Result<AnyGame, PlayError> {
        let (Some(simulator), Some(program)) = (&self.simulator, setup.program()) else {
            return Ok(setup.start(seed)?);
        };
        self.report_activity(None);
        let mut simulator = simulator.borrow_mut();
        simulator.begin_game(program);
        let setup = self.simulated_setup.insert(setup.reset(&mut simulator, seed));
        simulator.begin_turn();
        Ok(setup.start(seed)?)
    }

    /// Has the program answer an agent's calls of `exec`, in time that is not the agent's.
    pub(super) fn pass_on_calls(&self, agent: &Agent) {
        let Some(simulator) = &self.simulator else { return };
        // Soar's kernel may outlive the program's owner, who must be the one to end it.
        let simulator = Rc::downgrade(simulator);
        let overseer = self.overseer.clone();
        let game = self.game.name();
        agent.answer_other_calls(move |name, argument| {
            let simulator = simulator.upgrade()?;
            let mut result = None;
            let mut call = || result = game.call(&mut simulator.borrow_mut(), name, argument);
            match &overseer {
                Some(overseer) => overseer.untimed(&mut call),
                None => call(),
            }
            result
        });
    }

    /// Adds to a seat's action what the program makes of it, and says whether it has refused it all.
    pub(super) fn simulate(&mut self, seat: Seat, action: &mut AnyAction) -> bool {
        let Some(simulator) = &self.simulator else {
            return false;
        };
        let mut simulator = simulator.borrow_mut();
        let refusal = self.game.simulate(&mut simulator, action);
        simulator.begin_turn();
        let Some(refusal) = refusal else { return false };
        if let Some(soar) = self.participants[seat.0].soar_mut() {
            soar.mistakes.note(Problem::MalformedCommand, self.game.turn() + 1, &refusal.mistake);
        }
        refusal.is_total
    }
}
