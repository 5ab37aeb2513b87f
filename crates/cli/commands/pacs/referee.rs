//! `eaters pacs referee`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use eaters_arena::{AnyBotSpec, AnySetup, GameName, Job, Outcome, Player, PlayerKind};
use pacs_soar::{Pacs, PacsBot, Program};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::seating::TurnFlag;
use crate::{
    failure::{Failure, Result, Verdict},
    flags,
    host::SoarFlag,
    output,
};

const EXAMPLES: &str = "\
Examples:
  java -jar cg-brutaltester.jar -r 'eaters pacs referee' -p1 ./new -p2 ./old -n 100 -s
  cmd_play_game = \"eaters pacs referee --psyleague %DIR%/%ALL_PLAYERS%.exe\"    (in psyleague.cfg)";

/// Referee one game between two programs, for cg-brutaltester or psyleague.
///
/// Prints each score on a line, then the seed. The exit status is 0 even if a program fails.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(override_usage = "eaters pacs referee [OPTIONS] [-p1] <COMMAND> [-p2] <COMMAND>")]
pub(crate) struct Referee {
    /// The command lines of the two programs.
    #[arg(value_name = "COMMAND", required = true)]
    commands: Vec<String>,
    /// `-p1 ./bot` is read as `-p 1` and a command line.
    #[arg(short = 'p', hide = true)]
    seats: Vec<u8>,
    /// The official referee's seed [default: drawn at random].
    #[arg(short = 'd', value_name = "seed=N", value_parser = seed)]
    seed: Option<i64>,
    /// Save the scores and the programs' standard error, as JSON.
    #[arg(short = 'l', value_name = "FILE")]
    #[arg(value_parser = output::file())]
    log: Option<PathBuf>,
    /// Print the JSON that psyleague wants of its cmd_play_game.
    #[arg(long)]
    psyleague: bool,
    #[command(flatten)]
    turn: TurnFlag,
}

fn seed(text: &str) -> Result<i64, &'static str> {
    let seed = text.trim().strip_prefix("seed=").and_then(|number| number.parse().ok());
    seed.ok_or("give seed=N, where N is a signed 64-bit number")
}

impl Referee {
    pub(crate) fn run(mut self, soar: &SoarFlag) -> Result<Verdict> {
        match (self.commands.len(), &self.seats[..]) {
            (2, [] | [1, 2]) => {}
            (2, [2, 1]) => self.commands.reverse(),
            _ => return Err(Failure::input("give two programs, as in -p1 ./new -p2 ./old")),
        }
        if let Some(path) = &self.log {
            output::reserve(path)?;
        }
        let folder = self.log.as_ref().map(|_| TempDir::with_prefix("eaters-")).transpose();
        let folder = folder.map_err(|cause| Failure::writing(&std::env::temp_dir(), cause))?;
        let stderr =
            |seat: usize| folder.as_ref().map(|folder| folder.path().join(seat.to_string()));

        let player = |(line, seat): (&String, usize)| {
            let command = PacsBot::Program(Program::new(line, Path::new(""))?);
            Ok(self.turn.configure(
                Player::new(line, PlayerKind::Bot(AnyBotSpec::new::<Pacs>(command))),
                stderr(seat),
            ))
        };
        let players = self.commands.iter().zip(0..).map(player).collect::<Result<_>>()?;
        let seed = self.seed.unwrap_or_else(|| flags::random_seed().into());
        let job = Job::new(AnySetup::usual(GameName::Pacs), pacs_soar::seed(seed), players);
        let outcome = soar.host(false)?.worker().play(&job, drop)?;

        if let Some(path) = &self.log {
            let read = |seat| stderr(seat).and_then(|file| fs::read(file).ok()).unwrap_or_default();
            output::save(path, log(&outcome, seed, [0, 1].map(read)).to_string())?;
        }
        // Both tools pass this on to their user.
        for standing in &outcome.standings {
            if let Some(diagnosis) = standing.diagnosis() {
                output::note(format_args!("{}, seed {seed}: {diagnosis}", standing.player));
            }
        }
        if self.psyleague {
            output::print_json(&ranking(&outcome, seed))?;
        } else {
            for standing in &outcome.standings {
                output::print(standing.score)?;
            }
            output::print(format_args!("seed={seed}"))?;
        }
        Ok(Verdict::Passed)
    }
}

/// The fields of CodinGame's own log that scripts read.
fn log(outcome: &Outcome, seed: i64, stderr: [Vec<u8>; 2]) -> Value {
    let [first, second] = stderr.each_ref().map(|bytes| String::from_utf8_lossy(bytes));
    json!({
        "scores": {"0": outcome.standings[0].score, "1": outcome.standings[1].score},
        "errors": {"0": [first], "1": [second]},
        "uinput": [format!("seed={seed}\n")],
    })
}

fn ranking(outcome: &Outcome, seed: i64) -> Value {
    let standings = || outcome.standings.iter();
    let ranks = [0, 1].map(|seat| u8::from(outcome.winner() == Some(1 - seat)));
    json!({
        "ranks": ranks,
        "errors": Vec::from_iter(standings().map(|standing| u8::from(standing.status.is_failure()))),
        "test_data": {"seed": seed, "turns": outcome.turns},
        "player_data": Vec::from_iter(standings().map(|standing| json!({"points": standing.score}))),
    })
}
