//! Saving games and playing them back, with neither Soar nor the players.
//!
//! A replay is a line of JSON for the [`Opening`], then one for each [`Entry`]. Each line carries a
//! check of itself, of every line before it, and of the position that results.
//!
//! ```
//! use eaters_arena::{AnyAction, AnySetup, GameName, replay::{Entry, Opening, Playback, Recorder}};
//! use eaters_engine::{Action, Direction, Seed};
//! use eaters_soar::Eaters;
//!
//! let setup = AnySetup::usual(GameName::Eaters).with_drawing("#@nb#")?;
//! let east = AnyAction::new(GameName::Eaters, Action::go(Direction::East));
//! let mut recorder = Recorder::begin(Vec::new(), &Opening::new(&setup, Seed(1), None))?;
//! recorder.record(&Entry::Join { player: "me".into(), start_options: Default::default() })?;
//! recorder.record(&Entry::Turn(vec![east]))?;
//! let saved = recorder.into_inner();
//!
//! let mut playback = Playback::open(saved.as_slice())?;
//! while playback.next_entry()?.is_some() {}
//! assert_eq!(playback.game().get::<Eaters>().0.eaters()[0].score(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod entry;
mod error;
mod lines;
mod playback;
mod recorder;
mod state;

pub use self::{
    entry::{Entry, Opening},
    error::{ReplayError, ReplayFault},
    playback::Playback,
    recorder::Recorder,
};
