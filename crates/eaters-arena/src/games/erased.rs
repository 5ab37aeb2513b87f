//! A value whose type depends on the game.

use std::{any::Any, fmt, sync::Arc};

use eaters_game::Data;
use serde::{Deserialize, Serialize, Serializer, ser::Error};
use serde_json::{Value, value::RawValue};

use super::GameName;

const MIXED_GAMES: &str = "a value is given only to the game that it was made for";

/// What can be done with a game's data without knowing its type.
trait AnyData: Any + fmt::Debug + Send + Sync {
    fn to_json(&self) -> serde_json::Result<Box<RawValue>>;
}

impl<T: Data> AnyData for T {
    fn to_json(&self) -> serde_json::Result<Box<RawValue>> {
        serde_json::value::to_raw_value(self)
    }
}

/// A set-up, an action or other data of one game. Copies share it.
///
/// It is serialized together with the name of its game, so that another process can read it again
/// as a [`Named`]. Files have it as a [`Stored`], without that.
#[derive(Clone)]
pub(super) struct Erased {
    pub(super) game: GameName,
    data: Arc<dyn AnyData>,
}

impl Erased {
    pub(super) fn new(game: GameName, data: impl Data) -> Self {
        Self { game, data: Arc::new(data) }
    }

    pub(super) fn read<T: Data>(game: GameName, json: &Value) -> serde_json::Result<Self> {
        Ok(Self::new(game, T::deserialize(json)?))
    }

    pub(super) fn get<T: Data>(&self) -> &T {
        downcast(&*self.data)
    }

    /// The data, which is first copied if it is shared.
    pub(super) fn get_mut<T: Data>(&mut self) -> &mut T {
        if Arc::get_mut(&mut self.data).is_none() {
            self.data = Arc::new(self.get::<T>().clone());
        }
        downcast_mut(Arc::get_mut(&mut self.data).expect("nothing shares a new copy"))
    }

    pub(super) fn stored(&self) -> Stored {
        Stored(Arc::clone(&self.data))
    }
}

impl fmt::Debug for Erased {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.data.fmt(f)
    }
}

impl Serialize for Erased {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.game, self.stored()).serialize(serializer)
    }
}

/// An [`Erased`] as it arrives from another process.
#[derive(Deserialize)]
pub(super) struct Named(pub(super) GameName, pub(super) Value);

/// A game's data as replays, digests and scenarios have it, which is just as the game writes it.
#[derive(Debug)]
pub struct Stored(Arc<dyn AnyData>);

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.to_json().map_err(S::Error::custom)?.serialize(serializer)
    }
}

pub(super) fn downcast<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect(MIXED_GAMES)
}

pub(super) fn downcast_mut<T: Any>(value: &mut dyn Any) -> &mut T {
    value.downcast_mut().expect(MIXED_GAMES)
}
