//! `eaters pacs`.

mod play;
mod referee;
mod seating;

use crate::{
    failure::{Result, Verdict},
    host::SoarFlag,
};

/// Pacs, a game for two in the fog, with Soar agents or any bot of CodinGame's Spring Challenge 2020.
#[derive(clap::Subcommand)]
pub(crate) enum Pacs {
    Play(Box<play::Play>),
    Referee(referee::Referee),
}

impl Pacs {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        match self {
            Self::Play(command) => command.run(soar),
            Self::Referee(command) => command.run(soar),
        }
    }
}
