//! Testing an Eaters agent from Rust.

use std::path::PathBuf;

use eaters_engine::{Action, Eater, Map, Rules, Seed, World};
use eaters_game::{BoardError, Seat, SeatError};
use eaters_soar::{Eaters, Setup};
use soar_sml::Value;

use crate::{
    error::PlayError,
    games::AnySetup,
    matches::{Match, Options},
    outcome::Standing,
    player::{Player, PlayerKind, Source},
};

const FIRST: Seat = Seat(0);

/// One Soar agent on a drawn board, a turn at a time, for a `#[test]`.
///
/// Soar runs in this process, and is found or fetched as for the `eaters` program. Tests on several
/// threads take turns with it, and one thread can have one trial at a time.
#[derive(Debug)]
pub struct Trial {
    game: Match,
    /// Whether the agent has had the input phase that follows the latest turn.
    has_looked: bool,
}

impl Trial {
    /// Puts the agent in a file on the first `@` of a drawn board, with seed 0 and the usual rules.
    ///
    /// # Errors
    /// If the drawing is not a map, there is no Soar, or the agent does not load.
    pub fn new(board: &str, agent: impl Into<PathBuf>) -> Result<Self, PlayError> {
        // The path is resolved only once this thread has Soar. Until then, another thread's agent
        // may have moved the process to its own folder.
        Self::of(&drawn(board)?, Seed(0), std::iter::once_with(|| Player::soar(agent)))
    }

    /// Puts an agent with these rules on a drawn board, as [`new`](Self::new) does for a file.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_rules(board: &str, rules: &str) -> Result<Self, PlayError> {
        let player = Player::new("the agent", PlayerKind::Soar(Source::Text(rules.to_owned())));
        Self::of(&drawn(board)?, Seed(0), [player])
    }

    /// Starts any game, in which the first player is the agent on trial.
    ///
    /// # Errors
    /// If the first player is not a Soar agent, or any of them cannot join.
    pub fn of(
        setup: &Setup,
        seed: Seed,
        players: impl IntoIterator<Item = Player>,
    ) -> Result<Self, PlayError> {
        let mut game =
            Match::new(&AnySetup::new::<Eaters>(setup.clone()), seed, Options::default())?;
        game.start_kernel()?;
        for player in players {
            game.join(player)?;
        }
        if game.agent(FIRST).is_none() {
            return Err(PlayError::NotAnAgent("the first player".to_owned()));
        }
        Ok(Self { game, has_looked: false })
    }

    /// Plays one turn, and gives what the agent's eater did in it.
    ///
    /// # Errors
    /// If the game is over, or Soar has failed.
    pub fn step(&mut self) -> Result<Action, PlayError> {
        let turn = self.world().turn();
        self.play(1)?;
        match self.game.end() {
            Some(end) if self.world().turn() == turn => Err(PlayError::Over { turn, end }),
            _ => Ok(self.eater().last_turn().action),
        }
    }

    /// Plays this many turns, or to the end of the game.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn play(&mut self, turns: u32) -> Result<(), PlayError> {
        let before = self.world().turn();
        self.game.play(turns)?;
        self.has_looked &= self.world().turn() == before;
        Ok(())
    }

    /// The world, which prints as a drawn board.
    pub fn world(&self) -> &World {
        &self.game.game().get::<Eaters>().0
    }

    /// The agent's eater.
    pub fn eater(&self) -> &Eater {
        &self.world().eaters()[FIRST.0]
    }

    /// The agent's status and findings, as if the game ended now.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn standing(&self) -> Result<Standing, PlayError> {
        self.game.standing(FIRST)
    }

    /// What the agent has written since this was last called.
    pub fn take_printed(&mut self) -> String {
        self.game.agent(FIRST).map(|agent| agent.take_printed()).unwrap_or_default()
    }

    /// The values at a dotted path under the input link, such as `my-location.north.content`.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn input(&mut self, path: &str) -> Result<Vec<String>, PlayError> {
        self.memory(&format!("io.input-link.{path}"))
    }

    /// The values at a dotted path under the output link, such as `move.direction`.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn output(&mut self, path: &str) -> Result<Vec<String>, PlayError> {
        self.memory(&format!("io.output-link.{path}"))
    }

    /// The values at a dotted path from the top state, sorted, as the kernel holds them when the
    /// agent begins its next decision.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn memory(&mut self, path: &str) -> Result<Vec<String>, PlayError> {
        let agent = self.game.agent(FIRST).ok_or(SeatError::Vacant(FIRST))?;
        if !std::mem::replace(&mut self.has_looked, true) && !agent.is_halted() {
            agent.execute("run 1 --phase")?;
        }
        let top = agent.goals()?.next().transpose()?.map(|goal| Value::Id(goal.state));
        let mut values = Vec::from_iter(top);
        for attribute in path.split('.') {
            for id in std::mem::take(&mut values).iter().filter_map(Value::as_id) {
                let wmes = agent.memory(id, 1, usize::MAX)?.wmes.into_iter();
                let wanted = wmes.filter(|wme| wme.attribute == attribute && !wme.acceptable);
                values.extend(wanted.map(|wme| wme.value));
            }
        }
        let mut values: Vec<_> = values.iter().map(Value::to_string).collect();
        values.sort();
        Ok(values)
    }
}

fn drawn(board: &str) -> Result<Setup, PlayError> {
    let map = board.parse::<Map>().map_err(BoardError::new)?;
    Ok(Setup::new(map, Rules::default()))
}
