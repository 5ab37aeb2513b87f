//! Any game in progress, and what its players do.

use std::{any::Any, borrow::Cow, fmt, slice};

use eaters_game::{
    End, Ending, Game, GameInfo, PlayerStatus, Refusal, Seat, SeatError, Simulator, Status,
    WorldFailure,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Action, AnyStartOptions, GameName,
    erased::{Erased, Named, Stored, downcast, downcast_mut},
    with_game,
};

/// Any [`Game`] in progress, which displays as a drawn board.
pub struct AnyGame {
    name: GameName,
    game: Box<dyn Any + Send + Sync>,
}

impl AnyGame {
    pub(super) fn new<G: Game>(game: G) -> Self {
        Self { name: GameName::of::<G>(), game: Box::new(game) }
    }

    /// The game as its own type.
    ///
    /// # Panics
    /// If it is not a `G`.
    pub fn get<G: Game>(&self) -> &G {
        downcast(&*self.game)
    }

    fn get_mut<G: Game>(&mut self) -> &mut G {
        downcast_mut(&mut *self.game)
    }

    /// Which game it is.
    pub fn name(&self) -> GameName {
        self.name
    }

    /// The facts that hold for every game of its kind.
    pub fn info(&self) -> &'static GameInfo {
        self.name.info()
    }

    /// Gives a player the next seat, unless there is no room or something it asks for is taken.
    pub fn join(&mut self, options: &AnyStartOptions) -> Result<(), SeatError> {
        with_game!(self.name, G => self.get_mut::<G>().join(&options.get::<G>()))
    }

    /// Removes a player, if the game allows that. Those after it move up a seat.
    pub fn leave(&mut self, seat: Seat) -> Result<(), SeatError> {
        with_game!(self.name, G => self.get_mut::<G>().leave(seat))
    }

    /// Plays one turn, given an action for each seat.
    pub fn step(&mut self, actions: &[AnyAction]) {
        with_game!(self.name, G => self.get_mut::<G>().step(&AnyAction::all::<G>(actions)));
    }

    /// The action of a player that has crashed or run out of time.
    pub(crate) fn forfeit(&self) -> AnyAction {
        with_game!(self.name, G => AnyAction::new(self.name, G::forfeit()))
    }

    /// The number of turns played.
    pub fn turn(&self) -> u32 {
        with_game!(self.name, G => self.get::<G>().turn())
    }

    /// Whether the game would end even if nobody did anything.
    pub fn has_turn_limit(&self) -> bool {
        with_game!(self.name, G => self.get::<G>().has_turn_limit())
    }

    /// Why the game has ended, if it has.
    pub fn end(&self) -> Option<End> {
        with_game!(self.name, G => self.get::<G>().end())
    }

    /// How the game's program has gone wrong, if that is why the game has ended.
    pub fn failure(&self) -> Option<&WorldFailure> {
        with_game!(self.name, G => self.get::<G>().failure())
    }

    /// The number of players.
    pub fn seats(&self) -> usize {
        with_game!(self.name, G => self.get::<G>().seats())
    }

    /// How a player stands, if there is such a seat.
    pub fn status(&self, seat: Seat) -> Option<PlayerStatus<'_>> {
        with_game!(self.name, G => self.get::<G>().status(seat))
    }

    /// A player's value for each of the game's own [`stats`](GameInfo::stats).
    pub fn stats(&self, seat: Seat) -> Vec<i64> {
        with_game!(self.name, G => self.get::<G>().stats(seat))
    }

    /// The ending of a game that goes no further than this. Its own rules have the first word on
    /// why, and a player whose status is not given is still playing.
    pub fn ending(&self, reason: Option<End>, statuses: &[Status]) -> Ending {
        let mut ending = Ending {
            reason: self.end().or(reason).unwrap_or(End::Stopped),
            turns: self.turn(),
            scores: Vec::new(),
            statuses: Vec::new(),
        };
        for (index, player) in Seat::all().map_while(|seat| self.status(seat)).enumerate() {
            let given = statuses.get(index).copied();
            ending.scores.push(player.score);
            ending.statuses.push(player.out.or(given).unwrap_or(Status::Playing));
        }
        ending
    }

    /// Tells the game's program of an action, and adds its answer to that. Gives what it has refused.
    pub(crate) fn simulate(
        &self,
        simulator: &mut Simulator,
        action: &mut AnyAction,
    ) -> Option<Refusal> {
        with_game!(self.name, G => {
            let protocol = G::PROTOCOL?;
            let action = action.0.get_or_insert_with(|| idle(self.name)).get_mut();
            protocol.act(simulator, self.get(), action);
            protocol.refusal(action)
        })
    }
}

impl Clone for AnyGame {
    fn clone(&self) -> Self {
        with_game!(self.name, G => Self { name: self.name, game: Box::new(self.get::<G>().clone()) })
    }
}

impl fmt::Display for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_game!(self.name, G => fmt::Display::fmt(self.get::<G>(), f))
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} after turn {}:\n{self}", self.name, self.turn())
    }
}

impl GameName {
    /// The answer of the game's program to `(exec NAME ARGUMENT)`, if it has one.
    pub(crate) fn call(
        self,
        simulator: &mut Simulator,
        name: &str,
        argument: &str,
    ) -> Option<String> {
        with_game!(self, G => G::PROTOCOL?.call(simulator, name, argument))
    }
}

/// What one player does in one turn of any game. The default is to do nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Option<Named>")]
pub struct AnyAction(Option<Erased>);

impl AnyAction {
    /// Wraps an action of this game.
    pub fn new(game: GameName, action: impl eaters_game::Data) -> Self {
        Self(Some(Erased::new(game, action)))
    }

    /// Reads an action of a game as it is [stored](Self::stored).
    pub fn read(game: GameName, json: &Value) -> serde_json::Result<Self> {
        Ok(Self(Some(with_game!(game, G => Erased::read::<Action<G>>(game, json))?)))
    }

    /// The action as the files of a game have it.
    pub fn stored(&self, game: GameName) -> Stored {
        self.0.as_ref().map_or_else(|| idle(game).stored(), Erased::stored)
    }

    /// Whether it is to do nothing.
    pub fn is_idle(&self) -> bool {
        let Some(action) = &self.0 else { return true };
        with_game!(action.game, G => *action.get::<Action<G>>() == Action::<G>::default())
    }

    /// The actions as a game takes them. A lone one is not copied, since a world's can be large.
    pub(super) fn all<G: Game>(actions: &[Self]) -> Cow<'_, [G::Action]> {
        if let [Self(Some(only))] = actions {
            return Cow::Borrowed(slice::from_ref(only.get()));
        }
        let typed = |action: &Self| action.0.as_ref().map(Erased::get).cloned().unwrap_or_default();
        Cow::Owned(actions.iter().map(typed).collect())
    }
}

fn idle(game: GameName) -> Erased {
    with_game!(game, G => Erased::new(game, Action::<G>::default()))
}

impl TryFrom<Option<Named>> for AnyAction {
    type Error = serde_json::Error;

    fn try_from(named: Option<Named>) -> serde_json::Result<Self> {
        named.map_or(Ok(Self(None)), |Named(game, json)| Self::read(game, &json))
    }
}
