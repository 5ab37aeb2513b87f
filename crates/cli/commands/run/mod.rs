//! `eaters run`.

mod learning;
mod results;

use std::path::{Path, PathBuf};

use eaters_arena::{Game, Job, Player, with_game};
use eaters_engine::Seed;

use self::{learning::LearningFlags, results::Results};
use crate::{
    batch::{Batch, BatchFlags},
    examples,
    failure::{Failure, Result, Verdict},
    flags::{self, WorldFlags},
    host::SoarFlag,
    output,
};

const EXAMPLES: &str = "\
Examples:
  eaters run --watch
  eaters run my.soar --seed 7 --turns 200 --trace 1 --record game.jsonl
  eaters run my.soar greedy planner --games 100
  eaters run learner --games 50 --turns 200 --keep-agent --curve curve.svg
  eaters run --game none water-jug.soar --seed 1";

/// Play a game, or a batch of them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    /// Soar files, built-in players, or in Eaters script:FILE [default: mapper].
    #[arg(value_name = "PLAYER", long_help = players_help())]
    players: Vec<String>,
    /// A player's name, in place of its colour. Repeat it for each player, in order.
    #[arg(long = "name", value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    world: WorldFlags,
    /// The seed of the first game, which fixes everything in it [default: drawn at random].
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// End a game after this many turns, if nothing else has [default: 1000; with no game, a million].
    #[arg(long, value_name = "N")]
    turns: Option<u32>,
    #[command(flatten)]
    batch: BatchFlags,
    /// Write a row for each player in each game.
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the scores, game by game, as an SVG chart.
    #[arg(long, value_name = "FILE")]
    curve: Option<PathBuf>,
    #[command(flatten)]
    learning: LearningFlags,
}

fn players_help() -> String {
    let kinds = "Soar files, built-in players, or in Eaters script:FILE [default: mapper].";
    format!("{kinds} They replace those of a config.\n\n{}", examples::list())
}

impl Run {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        with_game!(self.world.game(), G => self.run_as::<G>(soar))
    }

    fn run_as<G: Game>(self, soar: &SoarFlag) -> Result<Verdict> {
        let mut config = self.world.load::<G>()?;
        if self.turns.is_some() {
            G::limit_turns(&mut config.setup, self.turns);
        }
        if !G::can_end(&config.setup) {
            tracing::warn!("the config has no end condition: give --turns, or press Ctrl-C");
        }
        let players = self.players(std::mem::take(&mut config.players))?;
        self.learning.check(&players)?;
        let seed = flags::seed(self.seed.as_deref(), &config)?;
        let games = self.batch.games.or(config.games).map_or(1, |games| games.get().into());

        let first = Job::new(config.setup, seed, players);
        let host = soar.host(first.has_agents())?;
        let job = |game| {
            let mut job = first.clone();
            job.seed = Seed(seed.0.wrapping_add(game));
            job
        };
        let batch = Batch::new(&self.batch, games);
        let mut results = Results::new::<G>(self.batch.json, self.csv, self.curve)?;
        if self.learning.keeps_agents() {
            self.learning.train(&host, &batch, (0..games).map(job), &mut results)?;
        } else {
            batch.play_all(&host, job, |_, outcome| results.add(outcome))?;
        }
        results.finish()
    }

    fn players<G: Game>(&self, configured: Vec<Player<G>>) -> Result<Vec<Player<G>>> {
        let roster = examples::roster::<G>();
        let by_name = |word: &str| Ok(roster.player(word, Path::new(""))?);
        let mut players = match (&self.players[..], &configured[..]) {
            ([], []) => G::DEFAULT_PLAYERS.iter().copied().map(by_name).collect::<Result<_>>()?,
            ([], _) => configured,
            (words, _) => words.iter().map(|word| by_name(word)).collect::<Result<_>>()?,
        };
        if players.len() < G::MIN_SEATS {
            let needed = output::counted(G::MIN_SEATS, "player");
            return Err(Failure::Input(format!("--game {} needs {needed}", G::NAME)));
        } else if self.names.len() > players.len() {
            return Err(Failure::input("there are more names than players"));
        }
        for (player, name) in players.iter_mut().zip(&self.names) {
            let unnamed = || Failure::Input(format!("--name is not for --game {}", G::NAME));
            *G::entrant_name(&mut player.entrant).ok_or_else(unnamed)? = Some(name.clone());
        }
        Ok(players)
    }
}
