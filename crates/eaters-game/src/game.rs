//! The rules of a game.

use std::fmt;

use eaters_grid::Seed;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    bot::BotSpec,
    end::End,
    info::GameInfo,
    link::Link,
    setup::GameSetup,
    simulator::{Protocol, WorldFailure},
    status::PlayerStatus,
};

/// A game in progress, which displays as a drawn board.
pub trait Game: Clone + fmt::Debug + fmt::Display + Send + Sync + 'static {
    /// The facts that hold for every game of this kind.
    const INFO: GameInfo;
    /// What the game asks of its set-up's [program](GameSetup::program), if that has its rules.
    const PROTOCOL: Option<&'static dyn Protocol<Self>> = None;

    /// All that fixes a game but its seed and its players.
    type Setup: GameSetup<Self>;
    /// How a player would like to start, or [`NoOptions`].
    type StartOptions: Data + Default;
    /// What one player does in one turn. The default is to do nothing.
    type Action: Data + Default + PartialEq + fmt::Display;
    /// How a Soar agent sees the game and acts in it.
    type Link: Link<Self>;
    /// A description of a player that is not a Soar agent, or [`NoBots`](crate::NoBots).
    type BotSpec: BotSpec<Self>;

    /// Makes the game as it is before anybody has joined.
    fn start(setup: &Self::Setup, seed: Seed) -> Result<Self, BoardError>;

    /// Gives a player the next seat, unless there is no room or something it asks for is taken.
    fn join(&mut self, options: &Self::StartOptions) -> Result<(), SeatError>;

    /// Removes a player, if the game allows that. Those after it move up a seat.
    fn leave(&mut self, seat: Seat) -> Result<(), SeatError>;

    /// Plays one turn, given an action for each seat.
    fn step(&mut self, actions: &[Self::Action]);

    /// The action of a player that has crashed or run out of time.
    fn forfeit() -> Self::Action {
        Self::Action::default()
    }

    /// The number of turns played.
    fn turn(&self) -> u32;

    /// Whether the game would end even if nobody did anything.
    fn has_turn_limit(&self) -> bool;

    /// Why the game has ended, if it has.
    fn end(&self) -> Option<End>;

    /// How the game's program has gone wrong, if that is why the game has ended.
    fn failure(&self) -> Option<&WorldFailure> {
        None
    }

    /// The number of players.
    fn seats(&self) -> usize;

    /// How a player stands, if there is such a seat.
    fn status(&self, seat: Seat) -> Option<PlayerStatus<'_>>;

    /// A player's value for each of the game's own [`stats`](GameInfo::stats).
    fn stats(&self, _seat: Seat) -> Vec<i64> {
        Vec::new()
    }
}

/// Whatever can be sent to a worker or saved in a replay.
pub trait Data: Clone + fmt::Debug + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + fmt::Debug + Serialize + DeserializeOwned + Send + Sync + 'static> Data for T {}

/// A player's place in a game, from 0, in the order in which the players joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seat(pub usize);

impl Seat {
    /// Every seat in order, without end, to be zipped with a list of players.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..).map(Self)
    }
}

/// The start options of a game that gives its players no say in how they start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoOptions {}

/// A set-up that makes no board. It holds the engine's own words, which can travel from a worker.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub struct BoardError(String);

impl BoardError {
    /// Takes the words of an engine's error.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

/// Why a player cannot join or leave a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum SeatError {
    /// Nobody has the seat.
    #[error("nobody is in seat {}", .0.0)]
    Vacant(Seat),
    /// The game's rules do not allow it, for a reason that they give in their own words.
    #[error("{0}")]
    Refused(String),
}

impl SeatError {
    /// Takes the words in which a game refuses a player.
    pub fn refused(reason: impl fmt::Display) -> Self {
        Self::Refused(reason.to_string())
    }
}
