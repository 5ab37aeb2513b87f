//! `eaters pacs bot`, `track` and `score`.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use eaters_arena::{
    GameName,
    replay::{Entry, Playback, ReplayError},
};
use pacs_ai::{Effort, Scorecard, StreamError};
use pacs_soar::{Builtin, Pacs};
use serde_json::json;

use super::seating::TurnFlag;
use crate::{
    failure::{Failure, Result, Verdict},
    output,
};

const TURN_HELP: &str =
    "The time that the referee gives for an answer. The bot stops thinking after half of it";

/// Play one game as a contest bot, over standard input and output, under any referee.
#[derive(clap::Args)]
#[command(mut_arg("turn_ms", |arg| arg.help(TURN_HELP)))]
pub(crate) struct Bot {
    /// The built-in player.
    #[arg(default_value = Builtin::Search.name(), ignore_case = true, value_parser = builtin())]
    player: Builtin,
    #[command(flatten)]
    turn: TurnFlag,
}

fn builtin() -> impl TypedValueParser<Value = Builtin> {
    let names = PossibleValuesParser::new(Builtin::ALL.iter().map(|player| player.name()));
    names.try_map(|name| Builtin::named(&name).ok_or("there is no such player"))
}

impl Bot {
    pub(crate) fn run(self) -> Result<Verdict> {
        let turn = self.turn.get();
        streamed(pacs_ai::play(&mut *self.player.player(0), turn, io::stdin().lock(), io::stdout()))
    }
}

#[derive(clap::Args)]
struct EffortFlag {
    /// Deduce nothing, and only remember what was seen, for comparison.
    #[arg(long)]
    sight_only: bool,
}

impl EffortFlag {
    fn get(&self) -> Effort {
        if self.sight_only { Effort::SightOnly } else { Effort::Full }
    }
}

/// Track the opponent through one player's transcript on standard input.
///
/// Each turn's block is followed by the line that the player answered. After each block comes a line
/// of JSON: the cells certain to be empty, and all that is still possible for each living enemy.
#[derive(clap::Args)]
pub(crate) struct Track {
    #[command(flatten)]
    effort: EffortFlag,
}

impl Track {
    pub(crate) fn run(self) -> Result<Verdict> {
        streamed(pacs_ai::track(io::stdin().lock(), io::stdout().lock(), self.effort.get()))
    }
}

fn streamed(result: Result<(), StreamError>) -> Result<Verdict> {
    result.map(|()| Verdict::Passed).map_err(|error| match error {
        StreamError::Write(cause) => Failure::printing(cause),
        other => Failure::Input(format!("standard input: {other}")),
    })
}

/// Score the tracker against the truth of saved games, from both seats.
///
/// The exit status is 1 if it ever ruled out the truth.
#[derive(clap::Args)]
pub(crate) struct Score {
    /// Replays of Pacs, saved with --record.
    #[arg(value_name = "REPLAY", required = true)]
    replays: Vec<PathBuf>,
    #[command(flatten)]
    effort: EffortFlag,
    /// Print one line of JSON for each seat of each game.
    #[arg(long)]
    json: bool,
}

impl Score {
    pub(crate) fn run(self) -> Result<Verdict> {
        let mut total = Scorecard::default();
        for path in &self.replays {
            let file = File::open(path).map_err(|cause| Failure::reading(path, cause))?;
            let cards = score(file, self.effort.get())
                .map_err(|error| Failure::Input(format!("{}:{error}", path.display())))?;
            for (seat, card) in cards.iter().enumerate() {
                self.print(path, seat, card)?;
                total += card;
            }
        }
        if !self.json {
            output::print(format_args!("In all: {total}"))?;
        }
        Ok(Verdict::failed_if(total.unsound > 0))
    }

    fn print(&self, path: &Path, seat: usize, card: &Scorecard) -> Result {
        if !self.json {
            return output::print(format_args!(
                "{}, {}: {card}",
                path.display(),
                Pacs::NAMES[seat]
            ));
        }
        output::print_json(&json!({
            "replay": path.to_string_lossy(),
            "seat": seat,
            "updates": card.updates,
            "unsound": card.unsound,
            "eaten": card.eaten,
            "known": card.known,
            "median_cells": card.median_cells(),
        }))
    }
}

fn score(replay: File, effort: Effort) -> Result<[Scorecard; 2], ReplayError> {
    let mut playback = Playback::open_as(GameName::Pacs, replay)?;
    let start = playback.game().get::<Pacs>().engine().clone();
    let mut answers = Vec::new();
    while let Some(entry) = playback.next_entry()? {
        if let Entry::Turn(_) = entry {
            answers.push(playback.game().get::<Pacs>().last_answers().clone());
        }
    }
    Ok(Scorecard::of_game(start, answers, effort))
}
