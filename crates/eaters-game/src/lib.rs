//! What a game implements to be played, tested and debugged. Nothing here knows of any one game.
//!
//! This crate is internal to eaters, and may change in any release.
//!
//! | Trait | What it says | Who needs it |
//! |---|---|---|
//! | [`Game`] | The rules | Everything |
//! | [`GameSetup`] | What a game starts from: maps, configs and limits | Flags and scenarios |
//! | [`Link`] | How a Soar agent sees the game and acts in it | Matches |
//! | [`BotSpec`] and [`Bot`] | The players that are not Soar agents | Matches |
//! | [`Draw`] | How it looks in a terminal and on a page | Replays and the lab |
//! | [`LabSupport`] | The editor, saved positions and panes of its own | The lab |
//! | [`Protocol`] | What it asks of a program that has its rules | Matches |

#![forbid(unsafe_code)]

mod bot;
pub mod drawing;
mod end;
mod finding;
mod game;
mod info;
mod input;
mod lab;
mod link;
mod program;
mod score;
mod setup;
mod simulator;
mod status;
mod tree;

pub use bot::{Bot, BotError, BotSpec, NoBots, PlayerError};
pub use drawing::Draw;
pub use eaters_sandbox::CommandLine;
pub use end::{End, Ending};
pub use finding::{Finding, Mistakes, Problem};
pub use game::{BoardError, Data, Game, NoOptions, Seat, SeatError};
pub use info::{Example, Feature, GameInfo, TurnLength};
pub use input::InputObject;
pub use lab::{LabSupport, SavedPosition, Tracker};
pub use link::{Advice, Link, Meaning, Understand, spread_seed};
pub use program::{GivenCommand, JsonCommand, JsonLink, PlayerProgram};
pub use score::{Precision, Score};
pub use setup::{Config, ConfigPlayer, Control, GameSetup, MapInfo, SetupError, with_files};
pub use simulator::{
    Difference, Exchange, Protocol, Refusal, Simulator, WorldFailure, WorldProgram,
};
pub use status::{PlayerStatus, Status};
pub use tree::{Attributes, Tree, TreeFault};
