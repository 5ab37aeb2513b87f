//! A world that is a program of the user's, which speaks lines of JSON. It has one Soar agent.
//!
//! [`World`] is only what the program has said. Its [`Protocol`](eaters_game::Protocol) does the
//! asking, and nothing but a match uses that.
//!
//! This crate is internal to eaters, and may change in any release.

#![forbid(unsafe_code)]

mod answer;
mod commands;
mod draw;
mod game;
mod input;
mod link;
mod protocol;
mod setup;
mod shown;

pub use crate::{
    game::{Turn, World},
    link::WorldLink,
    setup::Setup,
};
