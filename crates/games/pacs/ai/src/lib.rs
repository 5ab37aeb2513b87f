//! An opponent tracker for Pacs that never rules out the truth, and two bots that play with it.
//!
//! A [`Tracker`] reads what one player reads, and keeps a [`Belief`]: the cells certain to be
//! empty, every state that each enemy pac may be in, and chances for the rest.
//!
//! ```
//! use pacs_ai::{Effort, Tracker};
//! use pacs_engine::{Game, Point, Seat};
//!
//! let rows = [
//!     "#########",
//!     "#0..#..a#",
//!     "###.#.###",
//!     "#.......#",
//!     "#########",
//! ];
//! let mut game: Game = rows.join("\n").parse()?;
//! let mut tracker = Tracker::new(game.maze(), &game.view(Seat::First), Effort::Full);
//!
//! let ours = game.parse_answer(Seat::First, Some("MOVE 0 2 1"));
//! let theirs = game.parse_answer(Seat::Second, Some("MOVE 0 6 1"));
//! game.play(&[ours.clone(), theirs]);
//!
//! // The enemy is out of sight, but its score rose, and it had only one way to go.
//! let belief = tracker.update(&ours.orders, &game.view(Seat::First));
//! let cell = game.maze().cell(Point::new(6, 1)).unwrap();
//! assert!(belief.empty().contains(cell));
//! assert!(belief.enemies()[0].cells().eq([(cell, 1.0)]));
//! # Ok::<(), pacs_engine::DrawingError>(())
//! ```
//!
//! [`Heuristic`] and [`Search`] are [`Player`](pacs_engine::Player)s. Without a deadline they count
//! work, not time, so the same input always gets the same answer. [`play`] runs any player over
//! the contest's text protocol and under its clock, [`track`] turns a player's transcript into [`Report`]s, and a [`Scorecard`] scores the
//! tracker against a game whose truth is known.

#![forbid(unsafe_code)]

mod belief;
mod bots;
mod modes;
mod report;
mod scorecard;
mod stream;
mod tracker;

pub use belief::{Belief, Enemy};
pub use bots::{Heuristic, Search};
pub use report::Report;
pub use scorecard::{Examiner, Scorecard};
pub use stream::{StreamError, play, track};
pub use tracker::{Effort, Tracker};
