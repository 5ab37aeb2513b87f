//! `eaters run`.

mod comparison;
mod experiment;
mod games_csv;
mod learning;
mod measure;
mod results;
mod series;
mod sweep;

use eaters_arena::{Job, Player};

use self::{
    experiment::{Experiment, ExperimentFlags},
    learning::LearningFlags,
    results::{ResultFlags, Results},
    series::SeriesRunner,
};
use crate::{
    batch::{Batch, BatchFlags},
    examples,
    failure::{Failure, Result, Verdict},
    flags,
    flags::WorldFlags,
    host::SoarFlag,
    output,
};

const EXAMPLES: &str = "\
Examples:
  eaters run --watch
  eaters run my.soar --seed 7 --turns 200 --trace 1 --record game.jsonl
  eaters run my.soar greedy planner --games 100
  eaters run learner --games 50 --turns 200 --keep-agent --curve curve.svg
  eaters run learner --games 20 --keep-agent --runs 5 --sweep \"rl --set learning-rate 0.01,0.1\"
  eaters run --game none water-jug.soar --seed 1";

const PLAYERS: &str = "Soar files, built-in players, script:FILE or cmd:COMMAND [default: mapper; in TankSoar, fighter and patrol]";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    #[arg(value_name = "PLAYER", help = PLAYERS, long_help = players_help())]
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
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    learning: LearningFlags,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

fn players_help() -> String {
    format!("{PLAYERS}. They replace those of a config.\n\n{}", examples::list())
}

impl Run {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        let ResultFlags { csv, curve, table, .. } = &self.results;
        output::require_distinct([
            csv,
            curve,
            table,
            &self.batch.record,
            &self.learning.save_rules,
        ])?;
        let mut config = self.world.load()?;
        if self.turns.is_some() {
            config.setup.limit_turns(self.turns);
        }
        if !config.setup.can_end() {
            log::warn!("the config has no end condition: give --turns, or press Ctrl-C");
        }
        let players = self.players(std::mem::take(&mut config.players))?;
        let seed = flags::seed(self.seed.as_deref(), &config)?;
        let games = self.batch.games.or(config.games).map_or(1, |games| games.get().into());
        let experiment = Experiment::new(self.experiment, games, self.learning.keeps_agents())?;
        self.learning.check(&players, experiment.series())?;

        let mut first = Job::new(config.setup, seed, players);
        first.reporting.counts = true;
        let host = soar.host(first.has_agents())?;
        experiment.check(&host, &first)?;
        let mut results = Results::new(self.results, self.batch.json, &experiment, &first)?;
        let name_of = |number| experiment.name_of(number);
        let mut batch =
            Batch::new(&self.batch, experiment.series() * experiment.games_per_series());
        batch.name_of = Some(&name_of);
        let runner = SeriesRunner {
            host: &host,
            batch: &batch,
            experiment: &experiment,
            learning: &self.learning,
            first: &first,
        };
        runner.play_all(|number, outcome| results.add(number, outcome))?;
        results.finish()
    }

    fn players(&self, configured: Vec<Player>) -> Result<Vec<Player>> {
        let game = self.world.game().name;
        let mut players = match (&self.players[..], &configured[..]) {
            ([], []) => examples::players(game, game.info().default_players)?,
            ([], _) => configured,
            (words, _) => examples::players(game, words)?,
        };
        if players.len() < game.info().min_seats {
            let needed = output::counted(game.info().min_seats, "player");
            return Err(Failure::Input(format!("--game {} needs {needed}", self.world.game())));
        } else if self.names.len() > players.len() {
            return Err(Failure::input("there are more names than players"));
        }
        for (player, name) in players.iter_mut().zip(&self.names) {
            let unnamed =
                || Failure::Input(format!("--name is not for --game {}", self.world.game()));
            player.start_options =
                player.start_options.with_name(game, name).ok_or_else(unnamed)?;
        }
        Ok(players)
    }
}
