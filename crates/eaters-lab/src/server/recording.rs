//! One game as the page can see it: its history, its chart and its players' beliefs.

use std::{
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use eaters_arena::{
    AnyGame, GameName,
    replay::{Entry, Opening, Playback},
};
use eaters_game::{Ending, Seat, drawing::Series};
use eaters_sandbox::lock;
use serde_json::Value;

use super::{beliefs::Beliefs, chart::Chart};
use crate::{
    error::{InternalError, RequestError},
    history::{History, Snapshot},
};

type Result<T = (), E = InternalError> = std::result::Result<T, E>;

static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);

pub(super) struct Recording {
    /// A number that no other recording has, by which the page notices another game.
    pub(super) number: u64,
    /// The name and ending of a replay.
    pub(super) file: Option<(String, Option<Ending>)>,
    history: Mutex<History>,
    chart: Mutex<Chart>,
    trackers: Mutex<Beliefs>,
}

impl Recording {
    pub(super) fn live(opening: Opening) -> Result<Self> {
        Ok(Self {
            number: NEXT_NUMBER.fetch_add(1, Ordering::Relaxed),
            file: None,
            history: Mutex::new(History::new(opening)?),
            chart: Mutex::default(),
            trackers: Mutex::default(),
        })
    }

    pub(super) fn of_replay(
        game: GameName,
        name: &str,
        replay: &[u8],
    ) -> Result<Self, RequestError> {
        let in_file = |cause| RequestError::BadReplay { name: name.to_owned(), cause };
        let mut playback = Playback::open_as(game, replay).map_err(in_file)?;
        let recording = Self::live(playback.opening().clone())?;
        while let Some(entry) = playback.next_entry().map_err(in_file)? {
            if !matches!(entry, Entry::End(_)) {
                recording.record(entry)?;
            }
        }
        let edited = playback.first_edit().map(|line| format!(" (edited from line {line} on)"));
        let name = name.to_owned() + &edited.unwrap_or_default();
        Ok(Self { file: Some((name, playback.ending().cloned())), ..recording })
    }

    /// Makes another live game, which has been this one as far as a turn.
    pub(super) fn up_to(&self, turn: u32) -> Result<Self> {
        let mut history = lock(&self.history);
        let copy = Self::live(history.opening().clone())?;
        history.read(0, |entry| {
            if copy.turn() == turn && matches!(entry, Entry::Turn(_)) {
                return Ok(ControlFlow::Break(()));
            }
            copy.record(entry)?;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(copy)
    }

    pub(super) fn record(&self, entry: Entry) -> Result {
        let mut history = lock(&self.history);
        let is_turn = matches!(entry, Entry::Turn(_));
        if let Entry::Leave(seat) = entry {
            lock(&self.chart).end_line(history.now(), seat);
        }
        history.record(entry)?;
        lock(&self.chart).plot(history.now(), is_turn);
        Ok(())
    }

    pub(super) fn turn(&self) -> u32 {
        lock(&self.history).now().game.turn()
    }

    /// The name of the player in the last seat.
    pub(super) fn last_name(&self) -> Option<String> {
        let history = lock(&self.history);
        let game = &history.now().game;
        Some(game.status(Seat(game.seats().checked_sub(1)?))?.name.to_owned())
    }

    pub(super) fn seed(&self) -> String {
        let history = lock(&self.history);
        history.now().game.info().seed_text(history.opening().seed)
    }

    /// The game after a turn, or else as it is now.
    pub(super) fn after(&self, turn: Option<u32>) -> Result<Snapshot> {
        lock(&self.history).after(turn.unwrap_or(u32::MAX))
    }

    pub(super) fn chart(&self) -> Vec<Series> {
        let history = lock(&self.history);
        lock(&self.chart).up_to(history.now())
    }

    pub(super) fn belief(&self, seat: Seat, turn: u32) -> Result<Option<Value>> {
        let game = lock(&self.history).now().game.name();
        lock(&self.trackers).after(game, seat, turn, |turn| Ok(self.after(Some(turn))?.game))
    }

    /// The map that the game began on, as a drawing.
    pub(super) fn drawn_map(&self) -> Option<String> {
        lock(&self.history).opening().setup.drawn_map()
    }

    /// The ending is made of the last position in the file, which a run may meanwhile have passed.
    pub(super) fn replay(
        &self,
        ending: impl FnOnce(&AnyGame) -> Option<Ending>,
    ) -> Result<Vec<u8>> {
        let mut history = lock(&self.history);
        let ending = ending(&history.now().game);
        history.replay(ending)
    }
}
