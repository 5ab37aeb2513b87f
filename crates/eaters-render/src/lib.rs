//! Pictures of a game: text for a terminal, SVG for a report, and a [web page](replay_page) that
//! plays a replay.
//!
//! ```
//! use eaters_engine::{Action, Direction, Newcomer, Rules, Seed, World};
//! use eaters_render::{Terminal, eaters};
//!
//! let mut world = World::new(&"#@nnb#".parse()?, Rules::default(), Seed(1));
//! world.add_eater(Newcomer::default())?;
//!
//! let mut paths = eaters::Paths::new();
//! world.step(&[Action::go(Direction::East)]);
//! paths.record(&world);
//!
//! assert_eq!(
//!     eaters::world_text(&world, Terminal::PLAIN),
//!     "##  R>. * ##\nturn 1   food 2   R red 5\n"
//! );
//! assert!(eaters::world_svg(&world, &paths).starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod curve;
pub mod film;
mod html;

pub use curve::{LearningCurve, mean_and_error};
pub use eaters_arena::drawing::Terminal;
pub use html::{PageError, replay_page};

/// Pictures of Eaters. Each eater is marked with a letter as well as a colour: `R`, `B`, `Y`, `G`,
/// `P`, `K` (black) and `O`.
pub mod eaters {
    pub use eaters_arena::eaters::{Paths, board_text, key_text, view_text, world_svg, world_text};
}

/// Pictures of Pacs.
pub mod pacs {
    pub use eaters_arena::pacs::game_text;
}
