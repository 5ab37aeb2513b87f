//! `eaters pacs play`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use eaters_arena::{AnySetup, GameName, Job, Outcome, Standing};
use eaters_game::{End, Status};
use serde::Serialize;

use super::seating::TurnFlag;
use crate::{
    batch::{Batch, BatchFlags},
    examples,
    failure::{Failure, Result, Verdict},
    flags,
    host::SoarFlag,
    output,
    summary::Summary,
    table::table,
};

const EXAMPLES: &str = "\
Examples:
  eaters pacs play forager greedy --watch
  eaters pacs play my.soar random --games 100
  eaters pacs play 'cmd:python3 bot.py' cmd:./rival --seed -42 --logs logs --record game.jsonl";

/// Play a game of Pacs, or a batch of them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("think", |arg| arg.hide(true)))]
#[command(mut_arg("games", |arg| arg.help("Play this many seeds, each twice with the seats swapped")))]
pub(crate) struct Play {
    /// Two of: a Soar file, a built-in player, or cmd:COMMAND for a program.
    ///
    /// Built in are random, greedy, heuristic and search, the last two without their tracker
    /// (heuristic-sight, search-sight), and the Soar agents forager and seer.
    #[arg(value_name = "PLAYER")]
    first: String,
    /// Its opponent.
    #[arg(value_name = "PLAYER")]
    second: String,
    /// The official referee's seed for the first game [default: drawn at random].
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// A drawn board, in place of the seed's maze.
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    #[command(flatten)]
    turn: TurnFlag,
    /// Save each program's standard error here, as game-G-player-P.log.
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    #[command(flatten)]
    batch: BatchFlags,
}

/// One line of `--json`. Its lists are in the order of the arguments, whoever had the first seat.
#[derive(Serialize)]
struct GameLine<'a> {
    seed: i64,
    turns: u32,
    scores: Vec<eaters_game::Score>,
    winner: Option<usize>,
    status: Vec<Status>,
    end: &'a End,
    swapped: bool,
    players: Vec<&'a str>,
    diagnoses: Vec<Option<String>>,
}

impl Play {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        let players = examples::players(GameName::Pacs, [&self.first, &self.second])?;
        let mut setup = AnySetup::usual(GameName::Pacs);
        if let Some(board) = &self.board {
            setup = setup.with_map(&GameName::Pacs.find_map(board, Path::new(""))?)?;
        }
        let logs = self.logs.as_deref().map(make_folder).transpose()?;
        let seed = self.seed.unwrap_or_else(|| flags::draw_seed().into());
        let games = self.batch.games.map_or(1, |seeds| 2 * u64::from(seeds.get()));

        let job = |game: u64| {
            let log = |player| format!("game-{}-player-{player}.log", game + 1);
            let configure = |(player, number)| {
                self.turn.configure(player, logs.as_ref().map(|folder| folder.join(log(number))))
            };
            let mut players: Vec<_> = players.clone().into_iter().zip(1..).map(configure).collect();
            players.rotate_left(is_swapped(game).into());
            Job::new(setup.clone(), pacs_soar::seed(seed.wrapping_add_unsigned(game / 2)), players)
        };
        let host = soar.host(job(0).has_agents())?;
        let mut summary = Summary::default();
        Batch::new(&self.batch, games).play_all(&host, 0..games, job, |game, mut outcome| {
            outcome.standings.rotate_left(is_swapped(game).into());
            if games > 1 {
                // Colours go with seats, so in a batch they would name nobody.
                for (standing, number) in outcome.standings.iter_mut().zip(1..) {
                    standing.name = format!("player {number}");
                }
            }
            let seats = if is_swapped(game) { " with the seats swapped" } else { "" };
            summary
                .add(&outcome, format_args!("{}{seats}", pacs_soar::official_seed(outcome.seed)));
            if self.batch.json {
                output::print_json(&GameLine::new(&outcome, is_swapped(game)))
            } else if games == 1 {
                print_game(&outcome)
            } else {
                Ok(())
            }
        })?;
        if games > 1 && !self.batch.json {
            summary.print_table(seed)?;
        }
        summary.finish(self.batch.json)
    }
}

fn is_swapped(game: u64) -> bool {
    game % 2 == 1
}

/// Makes a folder and gives its absolute path, since workers run elsewhere.
fn make_folder(path: &Path) -> Result<PathBuf> {
    let made = fs::create_dir_all(path).and_then(|()| std::path::absolute(path));
    made.map_err(|cause| Failure::writing(path, cause))
}

impl<'a> GameLine<'a> {
    fn new(outcome: &'a Outcome, swapped: bool) -> Self {
        let standings = || outcome.standings.iter();
        Self {
            seed: pacs_soar::official_seed(outcome.seed),
            turns: outcome.turns,
            scores: standings().map(|standing| standing.score).collect(),
            winner: outcome.winner(),
            status: standings().map(|standing| standing.status).collect(),
            end: &outcome.end,
            swapped,
            players: standings().map(|standing| standing.player.as_str()).collect(),
            diagnoses: standings().map(Standing::diagnosis).collect(),
        }
    }
}

fn print_game(outcome: &Outcome) -> Result {
    let Outcome { seed, turns, end, standings, .. } = outcome;
    let seed = pacs_soar::official_seed(*seed);
    let result =
        outcome.winner().map_or("a draw".into(), |seat| standings[seat].name.clone() + " wins");
    let turns = output::counted(turns, "turn");
    output::print(format_args!("Seed {seed}: {end} after {turns}; {result}\n"))?;
    let row = |Standing { name, player, score, status, .. }: &Standing| {
        [name.clone(), player.clone(), score.to_string(), status.to_string()]
    };
    output::print(table(["name", "player", "score", "status"], standings.iter().map(row)))
}
