//! What the arena needs of a game.

use std::{fmt, path::Path};

use eaters_engine::{Position, Seed};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use soar_sml::{Agent, Schema};

use crate::{
    error::{PlayError, PlayerError},
    finding::{Finding, Problem},
    outcome::Status,
};

/// A player's place in a game, from 0, in the order in which the players joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seat(pub usize);

impl Seat {
    /// The error of asking for a seat that nobody has.
    pub(crate) fn vacancy(self) -> PlayError {
        PlayError::Setup(format!("nobody is in seat {}", self.0))
    }
}

/// Whatever can be sent to a worker or saved in a replay.
pub trait Data: Clone + fmt::Debug + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + fmt::Debug + Serialize + DeserializeOwned + Send + Sync + 'static> Data for T {}

/// A game in progress, which displays as a drawn board. Only this crate can implement it.
pub trait Game: Clone + fmt::Debug + fmt::Display + Send + Sync + 'static {
    /// Its name in replays.
    const NAME: &'static str;
    /// The most players in one game.
    const MAX_SEATS: usize;
    /// The end of a game in which no player can act, unless such a game is played out.
    const NOBODY_CAN_ACT: Option<&'static str>;

    /// All that fixes a game but its seed and its players.
    type Setup: Data + Default;
    /// How a player would like to start.
    type Entrant: Data + Default;
    /// What one player does in one turn. The default is to do nothing.
    type Action: Data + Default + PartialEq + fmt::Display;
    /// The players that are not Soar agents.
    type Native: Native<Self>;
    /// How a Soar agent sees the game and acts in it.
    type Link: Link<Self>;

    /// The game before anybody has joined.
    ///
    /// # Errors
    /// If the set-up describes no game.
    fn start(setup: &Self::Setup, seed: Seed) -> Result<Self, PlayError>;

    /// A seed as this game's users write it.
    fn seed_text(seed: Seed) -> String {
        seed.to_string()
    }

    /// The set-up with the seed's choices made, which is what a replay keeps.
    fn settle(setup: &Self::Setup, seed: Seed) -> Self::Setup;

    /// Gives a player the next seat.
    ///
    /// # Errors
    /// If there is no room, or something that it asks for is taken.
    fn join(&mut self, entrant: &Self::Entrant) -> Result<(), PlayError>;

    /// Removes a player. Those after it move up a seat.
    ///
    /// # Errors
    /// If there is no such seat, or the game does not let players leave.
    fn leave(&mut self, seat: Seat) -> Result<(), PlayError>;

    /// Plays one turn, given an action for each seat.
    fn step(&mut self, actions: &[Self::Action]);

    /// The action of a player that has crashed or run out of time.
    fn forfeit() -> Self::Action;

    /// The number of turns played.
    fn turn(&self) -> u32;

    /// Whether it would end even if nobody did anything.
    fn has_turn_limit(&self) -> bool;

    /// Why it has ended, if it has.
    fn end(&self) -> Option<&'static str>;

    /// The number of players.
    fn seats(&self) -> usize;

    /// How a player stands, if there is such a seat.
    fn piece(&self, seat: Seat) -> Option<Piece<'_>>;
}

/// What the board itself says of a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece<'g> {
    /// Its name, which no other player in the game has.
    pub name: &'g str,
    /// Its score.
    pub score: i64,
    /// Where it is, in a game that gives each player one place.
    pub position: Option<Position>,
    /// Whether a wall stopped it in the latest turn.
    pub bumped: bool,
    /// Why the rules have put it out, if they have.
    pub out: Option<Status>,
}

/// A description of a player that is not a Soar agent.
pub trait Native<G: Game>: Data {
    /// The names of the built-in ones.
    fn names() -> Vec<&'static str>;

    /// The player that a word of the command line means, unless it means none of these.
    fn parse(word: &str, folder: &Path) -> Option<Result<Self, PlayerError>>;

    /// Sits it down for one game.
    fn bot(&self, game: &G, seat: Seat) -> Result<Box<dyn Bot<G>>, PlayError>;

    /// Whether it starts processes, which only the end of its worker is sure to end.
    fn starts_processes(&self) -> bool {
        false
    }
}

/// A player that is not a Soar agent, during one game.
pub trait Bot<G: Game> {
    fn act(&mut self, game: &G, seat: Seat) -> G::Action;

    /// Whether it will never do anything again.
    fn is_spent(&self) -> bool {
        false
    }

    /// What put it out of the game, if its own doing did.
    fn fault(&self) -> Option<(Status, Finding)> {
        None
    }
}

/// A Soar agent's input link and output link, during one game.
pub trait Link<G: Game>: Sized {
    /// The most decisions that an agent may take over one turn.
    const DECISIONS_PER_TURN: u32;

    /// What can be on the links in such a game.
    fn schema(setup: &G::Setup) -> Schema;

    fn new(game: &G, seat: Seat) -> Self;

    /// Brings the input link up to date.
    fn sense(&mut self, agent: &Agent, game: &G, seat: Seat) -> soar_sml::Result<()>;

    /// Reads the commands of one decision, and says whether the agent has finished its turn.
    fn listen(
        &mut self,
        agent: &Agent,
        report: &mut dyn FnMut(Problem, &dyn fmt::Display),
    ) -> soar_sml::Result<bool>;

    /// The turn's action, unless no command was carried out.
    fn take_action(&mut self) -> Option<G::Action>;

    /// The game's part of the diagnosis of a stall: what the agent sees, and a hint.
    fn explain(&self, problem: Problem, game: &G, seat: Seat) -> String;
}
