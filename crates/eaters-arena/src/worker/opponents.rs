//! Soar agents that play against a match in this process, each from a process of its own.
//!
//! They play as in an [isolated](Job::isolated) job, with their own random numbers and settings, so
//! a debugger can open the very game that a test has played.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    rc::Rc,
};

use eaters_sandbox::{Limits, Parent};

use super::{
    job::Job,
    referee::{Agent, start_agents},
    task::{Command, Task},
};
use crate::{error::PlayError, games::AnySetup, matches::Match};

/// The processes of the Soar agents that have [joined a match from elsewhere](Match::join_remote).
/// Each keeps what it learns from one game to the next.
#[derive(Debug)]
pub struct Opponents {
    library: PathBuf,
    limits: Limits,
    agents: Rc<RefCell<Vec<Agent>>>,
}

impl Opponents {
    /// Opponents that will use this library of Soar, within these limits. There are none yet.
    pub fn new(library: &Path, limits: Limits) -> Self {
        Self { library: library.to_owned(), limits, agents: Rc::default() }
    }

    /// Whether the latest game has none.
    pub fn is_empty(&self) -> bool {
        self.agents.borrow().is_empty()
    }

    /// Ends their processes, with all that they have learnt.
    pub fn dismiss(&self) {
        self.agents.borrow_mut().clear();
    }

    /// Has them play the game that a match has just begun, whose turns then ask for their moves.
    pub fn begin(
        &self,
        parent: &Parent,
        game: &mut Match,
        setup: &AnySetup,
    ) -> Result<(), PlayError> {
        let players = game.players().map(|(_, player)| player.clone()).collect();
        let mut job = Job::new(setup.clone(), game.seed(), players);
        job.options.think = game.options().think;
        job.limits = self.limits;
        job.isolated = true;
        job.keep_agents = true;

        let mut agents = self.agents.borrow_mut();
        for agent in agents.iter_mut() {
            agent.leave_game();
        }
        let earlier = std::mem::take(&mut *agents);
        *agents = start_agents(parent, &self.library, &job, game, earlier, &mut drop)?;
        if !agents.is_empty() {
            let agents = Rc::clone(&self.agents);
            game.after_each_turn(Rc::new(move |game| ask_moves(&mut agents.borrow_mut(), game)));
        }
        Ok(())
    }
}

/// Tells the agents of the turn that has just been played, and takes their moves for the next.
fn ask_moves(agents: &mut [Agent], game: &mut Match) -> Result<(), PlayError> {
    for agent in agents.iter_mut().filter(|agent| agent.is_playing()) {
        let task = Task::Turn(Some(game.last_actions().to_vec()));
        agent.ask(Command { soar: None, task }, game, &mut drop)?;
    }
    Ok(())
}
