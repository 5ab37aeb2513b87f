//! `eaters run`.

mod learning;
mod results;

use std::path::{Path, PathBuf};

use eaters_arena::{Job, Mind, Player, eaters::Native};
use eaters_engine::{Ending, Seed, World};
use eaters_formats::{Controller, PlayerConfig};

use self::{learning::LearningFlags, results::Results};
use crate::{
    batch::{Batch, BatchFlags},
    examples,
    failure::{Failure, Result, Verdict},
    flags::{self, WorldFlags},
    host::SoarFlag,
};

const EXAMPLES: &str = "\
Examples:
  eaters run --watch
  eaters run my.soar --seed 7 --turns 200 --trace 1 --record game.jsonl
  eaters run my.soar greedy planner --games 100
  eaters run learner --games 50 --turns 200 --keep-agent --curve curve.svg";

/// Play a game of Eaters, or a batch of them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    /// Up to seven of: a Soar file, a built-in player, or script:FILE [default: mapper].
    ///
    /// Built in are random, greedy and planner, and the Soar agents nibbler, wanderer, jumper,
    /// deliberator, learner and mapper. Players given here replace those of a config.
    #[arg(value_name = "PLAYER")]
    players: Vec<String>,
    /// An eater's name, in place of its colour. Repeat it for each player, in order.
    #[arg(long = "name", value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    world: WorldFlags,
    /// The seed of the first game, which fixes everything in it [default: drawn at random].
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// End a game after this many turns, if its food lasts [default: 1000].
    #[arg(long, value_name = "N")]
    turns: Option<u32>,
    #[command(flatten)]
    batch: BatchFlags,
    /// Write a row for each eater in each game.
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the scores, game by game, as an SVG chart.
    #[arg(long, value_name = "FILE")]
    curve: Option<PathBuf>,
    #[command(flatten)]
    learning: LearningFlags,
}

impl Run {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        let (mut setup, config) = self.world.load()?;
        setup.rules.ending.turns = self.turns.or(setup.rules.ending.turns);
        if setup.rules.ending == Ending::NEVER {
            tracing::warn!("the config has no end condition: give --turns, or press Ctrl-C");
        }
        let (seed, runs, listed) =
            config.map(|it| (it.seed, it.runs, it.players)).unwrap_or_default();
        let players = self.players(listed)?;
        self.learning.check(&players)?;
        let seed = self.seed.or(seed).unwrap_or_else(|| Seed(flags::draw_seed().into()));
        let games = self.batch.games.or(runs).map_or(1, |games| games.get().into());

        let first = Job::new(setup, seed, players);
        let host = soar.host(first.has_agents())?;
        let job = |game| {
            let mut job = first.clone();
            job.seed = Seed(seed.0.wrapping_add(game));
            job
        };
        let batch = Batch::new(&self.batch, games);
        let mut results = Results::new(self.batch.json, self.csv, self.curve)?;
        if self.learning.keep_agent {
            self.learning.train(&host, &batch, (0..games).map(job), &mut results)?;
        } else {
            batch.play_all(&host, job, |_, outcome| results.add(outcome))?;
        }
        results.finish()
    }

    fn players(&self, listed: Vec<PlayerConfig>) -> Result<Vec<Player<World>>> {
        let by_name = |word: &str| examples::EATERS.player(word, Path::new(""));
        let mut players = match (&self.players[..], &listed[..]) {
            ([], []) => vec![by_name(examples::DEFAULT_EATER)?],
            ([], _) => listed.into_iter().map(configured).collect(),
            (words, _) => words.iter().map(|word| Ok(by_name(word)?)).collect::<Result<_>>()?,
        };
        if self.names.len() > players.len() {
            return Err(Failure::input("there are more names than players"));
        }
        for (player, name) in players.iter_mut().zip(&self.names) {
            player.entrant.name = Some(name.clone());
        }
        Ok(players)
    }
}

pub(crate) fn configured(config: PlayerConfig) -> Player<World> {
    let mut player = match config.controller {
        Controller::Productions(path) => Player::soar(path),
        Controller::Script { path, actions } => {
            Player::new(format!("script:{}", path.display()), Mind::Native(Native::Script(actions)))
        }
        Controller::Human => Player::new("human", Mind::Human),
    };
    player.entrant = config.eater;
    // Files that these commands write belong where the user is, not in the worker's scratch folder.
    let here = std::env::current_dir().ok().filter(|_| !config.shutdown_commands.is_empty());
    let cd = here.map(|here| format!("cd {}", soar_sml::quote(&here.to_string_lossy())));
    player.shutdown_commands = cd.into_iter().chain(config.shutdown_commands).collect();
    player
}
