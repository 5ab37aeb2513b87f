//! `eaters pacs`.

mod play;
mod referee;
mod seating;
mod tracking;

use crate::{
    failure::{Result, Verdict},
    host::SoarFlag,
};

/// Pacs, a game for two in the fog, with Soar agents or any bot of CodinGame's Spring Challenge 2020.
#[derive(clap::Subcommand)]
#[command(after_help = "The other commands take --game pacs, as in `eaters lab --game pacs`.")]
pub(crate) enum Pacs {
    Play(Box<play::Play>),
    Referee(referee::Referee),
    Bot(tracking::Bot),
    Track(tracking::Track),
    Score(tracking::Score),
}

impl Pacs {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        match self {
            Self::Play(command) => command.run(soar),
            Self::Referee(command) => command.run(soar),
            Self::Bot(command) => command.run(),
            Self::Track(command) => command.run(),
            Self::Score(command) => command.run(),
        }
    }
}
