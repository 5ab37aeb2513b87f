//! `eaters lab`.

use std::path::{Path, PathBuf};

use eaters_arena::{
    Player, Roster, Source,
    pacs::{self, Pacs},
};
use eaters_engine::Seed;
use eaters_formats::BuiltinMap;
use eaters_lab::{Plan, Playable};

use crate::{
    commands::run::configured,
    examples,
    failure::{Failure, Result, Verdict},
    flags::{self, GameName, LimitFlags, WorldFlags},
    host::{SoarFlag, this_program},
    talk,
};

const EXAMPLES: &str = "\
Examples:
  eaters lab
  eaters lab my.soar greedy --map maze
  eaters lab my.soar --debugger
  eaters lab --game pacs seer heuristic";

/// Play and debug agents in a browser. Soar's debugger is part of the page.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Lab {
    /// Soar files or built-in players to start with. More can be added in the page.
    #[arg(value_name = "PLAYER")]
    players: Vec<String>,
    /// The game.
    #[arg(long, value_enum, default_value_t = GameName::Eaters)]
    game: GameName,
    #[command(flatten)]
    world: WorldFlags,
    /// The seed of the first game [default: drawn at random].
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// End a game after this many turns [default: only the game's own ending].
    #[arg(long, value_name = "N")]
    turns: Option<u32>,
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
        match self.game {
            GameName::Eaters => self.eaters(soar),
            GameName::Pacs => self.pacs(soar),
        }
    }

    fn eaters(&self, soar: &SoarFlag) -> Result<Verdict> {
        let (mut setup, config) = self.world.load()?;
        setup.rules.ending.turns = self.turns.or(config.as_ref().and(setup.rules.ending.turns));
        let (map, seed, listed) =
            config.map(|it| (it.map_name, it.seed, it.players)).unwrap_or_default();
        let mut plan = self.plan(examples::EATERS, setup, seed)?;
        if plan.players.is_empty() {
            plan.players = listed.into_iter().map(configured).collect();
        }
        plan.map = self.map_name().or(map).unwrap_or_else(|| BuiltinMap::DEFAULT.to_owned());
        self.serve(plan, soar)
    }

    fn pacs(&self, soar: &SoarFlag) -> Result<Verdict> {
        if self.world.config.is_some() {
            return Err(Failure::input("--config is for Eaters"));
        }
        let (mut setup, map) = (pacs::Setup::default(), self.map_name());
        setup.turns = self.turns;
        if let Some(map) = &self.world.map {
            setup = Pacs::on_map(&setup, map).map_err(|it| Failure::Input(it.into_message()))?;
        }
        let mut plan = self.plan(examples::PACS, setup, None)?;
        for word in ["seer", "heuristic"].into_iter().skip(plan.players.len()) {
            plan.players.push(plan.roster.player(word, Path::new(""))?);
        }
        plan.map = map.unwrap_or_else(|| Pacs::maps()[0].0.to_owned());
        self.serve(plan, soar)
    }

    fn map_name(&self) -> Option<String> {
        self.world.map.as_ref().map(|map| map.display().to_string())
    }

    fn plan<G: Playable>(
        &self,
        roster: Roster<G>,
        setup: G::Setup,
        seed: Option<Seed>,
    ) -> Result<Plan<G>> {
        if self.players.len() > G::MAX_SEATS {
            return Err(Failure::Input(format!("a game has at most {} players", G::MAX_SEATS)));
        }
        let parse = |text: &String| {
            G::parse_seed(text).ok_or_else(|| Failure::Input(format!("`{text}` is not a seed")))
        };
        let seed = self.seed.as_ref().map(parse).transpose()?.or(seed);
        let seed = seed.unwrap_or_else(|| Seed(flags::draw_seed().into()));
        let mut plan = Plan::new(this_program("lab-worker")?, setup, seed);
        for word in &self.players {
            plan.players.push(roster.player(word, Path::new(""))?);
        }
        (plan.roster, plan.limits) = (roster, self.limits.get());
        (plan.port, plan.debugger) = (self.port.unwrap_or(0), self.debugger);
        Ok(plan)
    }

    fn serve<G: Playable>(&self, mut plan: Plan<G>, soar: &SoarFlag) -> Result<Verdict> {
        let agents = plan.players.iter().filter_map(Player::source);
        let files =
            agents.filter_map(|it| if let Source::File(file) = it { Some(file) } else { None });
        let map = self.world.map.iter().filter(|map| map.is_file());
        let beside = files.chain(map).filter_map(|file| file.parent()).filter(|it| it.is_dir());
        plan.folders.extend(self.folders.iter().cloned().chain(beside.map(Path::to_owned)));
        plan.soar = Some(soar.library()?.path().to_owned());

        let lab = eaters_lab::Lab::open(plan).map_err(Failure::input)?;
        if let Some(port) = lab.debugger_port() {
            talk::note(format_args!("Soar debuggers can attach to 127.0.0.1, port {port}."));
        }
        talk::note("The lab is at this address until you press Ctrl-C:");
        talk::print(lab.url())?;
        if !self.no_open && open::that_detached(lab.url()).is_err() {
            talk::note("No browser opened, so open that address in one yourself.");
        }
        lab.serve().map_err(Failure::input).map(|()| Verdict::Passed)
    }
}
