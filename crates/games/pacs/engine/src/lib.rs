//! Pacs, the fog-of-war game of CodinGame's Spring Challenge 2020, exactly as its referee plays it.
//!
//! A [`Game`] is a fixed [`Maze`] and a changing [`State`]. Each turn, both players get a
//! [`View`] and give an [`Answer`]; playing the answers gives the turn's [`Events`].
//!
//! ```
//! use pacs_engine::{Game, Greedy, Player, Random, Seat};
//!
//! let mut game = Game::from_seed(2020);
//! let (mut greedy, mut random) = (Greedy::new(), Random::new(1));
//! while game.state().outcome().is_none() {
//!     let first = greedy.orders(game.maze(), &game.view(Seat::First));
//!     let second = random.orders(game.maze(), &game.view(Seat::Second));
//!     game.play(&[first.into(), second.into()]);
//! }
//! assert_eq!(game.state().outcome().unwrap().winner(), Some(Seat::First));
//! ```
//!
//! The contest's text protocol works from both ends. A referee calls [`Game::write_input`] and
//! [`Game::parse_answer`]; a bot feeds an [`InputReader`] and prints its [`Orders`].
//!
//! ```
//! use pacs_engine::{Game, InputReader, Seat};
//!
//! let mut game: Game = "
//!     ########
//!     _0.*.a_
//!     ########"
//!     .parse()?;
//! let mut input = String::new();
//! game.write_input(Seat::First, &mut input);
//! assert_eq!(InputReader::new().read_block(&input)?, game.view(Seat::First));
//!
//! let answers = [(Seat::First, "MOVE 0 3 1"), (Seat::Second, "SPEED 0")];
//! game.play(&answers.map(|(seat, line)| game.parse_answer(seat, Some(line))));
//! assert_eq!(game.state().score(Seat::First), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Searches and trackers skip the text and the routing: a [`State`] is `Copy`, and
//! [`State::step`] plays a [`Plan`] without allocating.

#![forbid(unsafe_code)]

mod cell;
mod drawing;
mod game;
mod generate;
mod java_random;
mod maze;
mod orders;
mod pac;
mod players;
mod protocol;
mod route;
mod state;
mod step;
mod view;

pub use cell::{Cell, CellSet, Cells, Direction, Point};
pub use drawing::{DrawingError, DrawingFault};
pub use game::Game;
pub use maze::{Maze, MazeError};
pub use orders::{Order, Orders};
pub use pac::{Kind, Pac, PacId, PacKey, PacSet, Seat, Timers};
pub use players::{Greedy, Player, Random};
pub use protocol::{Answer, Fault, FaultCause, InputError, InputFault, InputReader};
pub use route::Route;
pub use state::{Ending, LAST_TURN, Outcome, SUPER_VALUE, State, Status};
pub use step::{Action, Events, Plan, Step};
pub use view::{SeenPac, View};
