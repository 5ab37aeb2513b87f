//! `eaters lab`.

use std::path::{Path, PathBuf};

use eaters_arena::{Player, Source, with_game};
use eaters_game::{GameSetup, LabSupport};
use eaters_lab::Plan;

use crate::{
    examples,
    failure::{Failure, Result, Verdict},
    flags,
    flags::{LimitFlags, WorldFlags},
    host::{SoarFlag, this_program},
    output,
};

const EXAMPLES: &str = "\
Examples:
  eaters lab
  eaters lab my.soar greedy --map maze
  eaters lab --game none water-jug.soar
  eaters lab my.soar --debugger";

/// Play and debug agents in a browser. Soar's debugger is part of the page.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Lab {
    /// Soar files or built-in players to start with. More can be added in the page.
    #[arg(value_name = "PLAYER")]
    players: Vec<String>,
    #[command(flatten)]
    world: WorldFlags,
    /// The seed of the first game [default: drawn at random].
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// End a game after this many turns [default: only the game's own ending].
    #[arg(long, value_name = "N")]
    turns: Option<u32>,
    /// Let a turn wait up to this many decisions for an agent's output [default: 1].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    think: Option<u32>,
    /// Let the page browse and save here, as well as in the working directory and beside each player.
    #[arg(long = "folder", value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The page's port on 127.0.0.1 [default: a free one].
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the page's address without opening a browser.
    #[arg(long)]
    no_open: bool,
    /// Let the Java Soar debugger or VisualSoar attach on this port of 127.0.0.1 [default: 12121].
    ///
    /// SML has no passwords, so any program on this machine can then use Soar's command line.
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "12121")]
    debugger: Option<u16>,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Lab {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        with_game!(self.world.game(), G => self.serve(self.plan::<G>()?, soar))
    }

    fn plan<G: LabSupport>(&self) -> Result<Plan<G>> {
        if self.players.len() > G::INFO.max_seats {
            return Err(Failure::Input(format!(
                "a game has at most {} players",
                G::INFO.max_seats
            )));
        }
        let mut config = self.world.load::<G>()?;
        if self.turns.is_some() || self.world.config.is_none() {
            config.setup.limit_turns(self.turns);
        }
        let seed = flags::seed(self.seed.as_deref(), &config)?;
        let mut plan = Plan::new(this_program("lab-worker")?, config.setup, seed);
        plan.roster = examples::roster();
        let defaults =
            G::INFO.default_players.iter().skip(self.players.len()).filter(|_| !G::INFO.open_seats);
        plan.players =
            examples::players(self.players.iter().map(String::as_str).chain(defaults.copied()))?;
        if self.players.is_empty() && !config.players.is_empty() {
            plan.players = config.players.into_iter().map(Player::from).collect();
        }
        let map = self.world.map.as_ref().map(|map| map.display().to_string()).or(config.map_name);
        plan.map =
            map.or(G::Setup::maps().first().map(|map| map.name.to_owned())).unwrap_or_default();
        (plan.port, plan.debugger) = (self.port.unwrap_or(0), self.debugger);
        (plan.limits, plan.think) = (self.limits.get(), flags::think::<G>(self.think)?);
        Ok(plan)
    }

    fn serve<G: LabSupport>(&self, mut plan: Plan<G>, soar: &SoarFlag) -> Result<Verdict> {
        let agents = plan.players.iter().filter_map(Player::source);
        let files =
            agents.filter_map(|it| if let Source::File(file) = it { Some(file) } else { None });
        let map = self.world.map.iter().filter(|map| map.is_file());
        let beside = files.chain(map).filter_map(|file| file.parent()).filter(|it| it.is_dir());
        plan.folders.extend(self.folders.iter().cloned().chain(beside.map(Path::to_owned)));
        plan.soar = Some(soar.library()?.path().to_owned());

        let lab = eaters_lab::Lab::open(plan).map_err(Failure::input)?;
        if let Some(port) = lab.debugger_port() {
            output::note(format_args!("Soar debuggers can attach to 127.0.0.1, port {port}."));
        }
        output::note("The lab is at this address until you press Ctrl-C:");
        output::print(lab.url())?;
        if !self.no_open && open::that_detached(lab.url()).is_err() {
            output::note("No browser opened, so open that address in one yourself.");
        }
        lab.serve().map_err(Failure::input).map(|()| Verdict::Passed)
    }
}
