//! Which games are played: for each setting some runs, and in each run a series of games.

use eaters_arena::{Job, PlayError, WorkerPool};
use eaters_grid::Seed;
use serde::Serialize;

use super::{
    sweep,
    sweep::{Setting, Sweep},
};
use crate::failure::{Failure, Result};

/// Evaluation's seeds start this far above the first, and training's all lie below that.
const EVALUATION_SEEDS: u64 = 1_000_000_000;
/// The commands that stop learning, and leave what has been learnt in use.
const FREEZE: [&str; 3] =
    ["rl --set learning off", "chunk never", "decide indifferent-selection --auto-reduce off"];

#[derive(clap::Args)]
#[command(next_help_heading = "Experiments")]
pub(super) struct ExperimentFlags {
    /// Play the whole series this many times, each from fresh agents and on seeds of its own.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    runs: Option<u32>,
    /// Try a Soar command with each of a list of values: "rl --set learning-rate 0.1,0.3".
    ///
    /// It is given once to each fresh agent. With several, every combination is tried.
    #[arg(long, value_name = "COMMAND")]
    sweep: Vec<Sweep>,
    /// A Soar command for each agent before each game. Repeat it for more.
    ///
    /// In this and --after, {setting}, {run}, {game} and {seat} become numbers, counted from 1.
    #[arg(long, value_name = "COMMAND")]
    before: Vec<String>,
    /// A Soar command for each agent after each game. Repeat it for more.
    #[arg(long, value_name = "COMMAND")]
    after: Vec<String>,
    /// After each series, play this many unseen games with learning frozen. This implies --keep-agent.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    eval: Option<u32>,
    /// A Soar command before each of those games only, such as one that stops exploration.
    #[arg(long, value_name = "COMMAND", requires = "eval")]
    before_eval: Vec<String>,
    /// Freeze learning in every game, as for an agent that was trained earlier.
    #[arg(long, conflicts_with = "eval")]
    frozen: bool,
}

/// Where a game stands in an experiment. Each number is from 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) setting: usize,
    pub(super) run: u64,
    /// Evaluation's games follow training's.
    pub(super) game: u64,
}

impl Place {
    /// A command with numbers, counted from 1, for `{run}` and the like.
    fn fill_in(self, command: &str, seat: u64) -> String {
        command
            .replace("{setting}", &(self.setting + 1).to_string())
            .replace("{run}", &(self.run + 1).to_string())
            .replace("{game}", &(self.game + 1).to_string())
            .replace("{seat}", &(seat + 1).to_string())
    }
}

/// A [`Place`] as the results give it. Each number is from 1.
#[derive(Serialize)]
pub(super) struct Labels<'a> {
    pub(super) setting: &'a str,
    pub(super) run: u64,
    game: u64,
    pub(super) frozen: bool,
}

/// The games of an experiment. A plain batch is one with one setting and one run.
pub(super) struct Experiment {
    flags: ExperimentFlags,
    pub(super) settings: Vec<Setting>,
    pub(super) runs: u64,
    /// The games in each run, before any evaluation.
    pub(super) training_games: u64,
    pub(super) keeps_agents: bool,
}

impl Experiment {
    pub(super) fn new(flags: ExperimentFlags, games: u64, keeps_agents: bool) -> Result<Self> {
        let settings = sweep::settings(&flags.sweep).map_err(Failure::Input)?;
        let runs = flags.runs.unwrap_or(1).into();
        let keeps_agents = keeps_agents || flags.eval.is_some();
        let experiment = Self { flags, settings, runs, training_games: games, keeps_agents };
        if experiment.is_more_than_a_batch() && runs * games > EVALUATION_SEEDS {
            return Err(Failure::Input(format!(
                "a setting may have at most {EVALUATION_SEEDS} games"
            )));
        }
        Ok(experiment)
    }

    pub(super) fn is_more_than_a_batch(&self) -> bool {
        self.flags.runs.is_some() || !self.flags.sweep.is_empty() || self.flags.eval.is_some()
    }

    pub(super) fn series(&self) -> u64 {
        self.settings.len() as u64 * self.runs
    }

    pub(super) fn games_per_series(&self) -> u64 {
        self.training_games + u64::from(self.flags.eval.unwrap_or(0))
    }

    /// The place of the game with this number among them all.
    pub(super) fn place(&self, number: u64) -> Place {
        let series = number / self.games_per_series();
        let game = number % self.games_per_series();
        Place { setting: (series / self.runs) as usize, run: series % self.runs, game }
    }

    /// What a message calls the game with this number.
    pub(super) fn name_of(&self, number: u64) -> String {
        let Place { setting, run, game } = self.place(number);
        let setting = Some(self.settings[setting].label.clone()).filter(|label| !label.is_empty());
        let run = (self.runs > 1).then(|| format!("run {}", run + 1));
        let parts = setting.into_iter().chain(run).chain([format!("game {}", game + 1)]);
        parts.collect::<Vec<_>>().join(", ")
    }

    /// The labels of a game, unless it is in a plain batch.
    pub(super) fn labels(&self, place: Place) -> Option<Labels<'_>> {
        let setting = &self.settings[place.setting].label;
        let frozen = self.is_frozen(place);
        let labels = Labels { setting, run: place.run + 1, game: place.game + 1, frozen };
        self.is_more_than_a_batch().then_some(labels)
    }

    fn is_frozen(&self, place: Place) -> bool {
        self.flags.frozen || place.game >= self.training_games
    }

    /// The job for a game, given the first. Every setting has the same seeds, and every run the same
    /// ones for evaluation, so that a difference is not the maps'.
    pub(super) fn job(&self, first: &Job, place: Place) -> Job {
        let ExperimentFlags { before, after, before_eval, .. } = &self.flags;
        let evaluation_game = place.game.checked_sub(self.training_games);
        let offset = match evaluation_game {
            Some(game) => EVALUATION_SEEDS + game,
            None => place.run * self.training_games + place.game,
        };
        let mut job = first.clone();
        job.seed = Seed(first.seed.0.wrapping_add(offset));
        job.keep_agents = self.keeps_agents;
        job.reporting.commands = !(before.is_empty() && after.is_empty() && before_eval.is_empty());

        let mut startup = Vec::new();
        if place.game == 0 || !self.keeps_agents {
            startup.clone_from(&self.settings[place.setting].commands);
        }
        startup.extend_from_slice(before);
        if self.is_frozen(place) {
            job.reporting.quiet_commands = FREEZE.map(str::to_owned).into();
            startup.extend_from_slice(&job.reporting.quiet_commands);
        }
        if evaluation_game.is_some() {
            startup.extend_from_slice(before_eval);
        }
        for (player, seat) in job.players.iter_mut().zip(0..) {
            let fill_in = |command: &String| place.fill_in(command, seat);
            player.startup_commands = in_users_folder(startup.iter().map(fill_in).collect());
            player.shutdown_commands.extend(in_users_folder(after.iter().map(fill_in).collect()));
        }
        job
    }

    /// Refuses now a command that nobody would execute, or that would fail only hours later.
    pub(super) fn check(&self, host: &WorkerPool, first: &Job) -> Result {
        let ExperimentFlags { sweep, before, after, before_eval, eval, frozen, .. } = &self.flags;
        let has_commands = !(sweep.is_empty() && before.is_empty() && after.is_empty());
        if (has_commands || eval.is_some() || *frozen) && !first.has_agents() {
            return Err(Failure::input(
                "--sweep, --before, --after, --eval and --frozen need a Soar agent among the players",
            ));
        }
        // Loading an agent that keeps a database in a file would change that.
        if (sweep.is_empty() && before_eval.is_empty())
            || first.players.iter().any(crate::batch::writes_files)
        {
            return Ok(());
        }
        let mut worker = host.worker();
        for Setting { commands, .. } in &self.settings {
            let mut job = first.clone();
            job.setup.limit_turns(Some(0));
            let plain = commands.iter().chain(before_eval).filter(|command| !command.contains('{'));
            let commands = in_users_folder(plain.cloned().collect());
            for player in &mut job.players {
                player.startup_commands.clone_from(&commands);
                player.shutdown_commands.clear();
            }
            if let Err(error @ PlayError::StartupCommand { .. }) = worker.play(&job, drop) {
                return Err(error.into());
            }
        }
        Ok(())
    }
}

/// The commands, run from the user's folder. A path in a flag starts from where the user is, and not from a worker's scratch folder.
fn in_users_folder(commands: Vec<String>) -> Vec<String> {
    match std::env::current_dir() {
        Ok(here) if !commands.is_empty() => {
            let enter = format!("pushd {}", soar_sml::quote(&here.to_string_lossy()));
            [vec![enter], commands, vec!["popd".to_owned()]].concat()
        }
        _ => commands,
    }
}
