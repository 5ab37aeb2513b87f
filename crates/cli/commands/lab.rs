//! `eaters lab`.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use eaters_arena::{GameName, Player, Source};
use eaters_classroom::{
    AgentUnderTest, Check, Conditions, Expectations, Handout, ScenarioFile, ScenarioRun,
};
use eaters_grid::Seed;
use eaters_lab::{AttachConfig, AttachedLab, Expected, LabCase, LabConfig, PagePort};

use crate::{
    examples,
    failure::{Failure, Result, Verdict},
    flags,
    flags::{LimitFlags, WorldFlags},
    host::{SoarFlag, worker_program},
    output,
};

const EXAMPLES: &str = "\
Examples:
  eaters lab
  eaters lab my.soar greedy --map maze
  eaters lab --game none water-jug.soar
  eaters lab --scenario tests.toml --case 3 --agent my.soar
  eaters lab my.soar --debugger
  eaters lab --attach";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Lab {
    /// Soar files or built-in players to start with. More can be added in the page.
    #[arg(value_name = "PLAYER")]
    players: Vec<String>,
    #[command(flatten)]
    world: WorldFlags,
    /// Open a case of this scenario, as `eaters test` plays it.
    #[arg(long, value_name = "FILE", requires_all = ["case", "agent"])]
    #[arg(conflicts_with_all = ["players", "name", "map", "config", "turns", "think"])]
    scenario: Option<PathBuf>,
    /// The name or number of that case.
    #[arg(long, value_name = "NAME", requires = "scenario")]
    case: Option<String>,
    /// The agent to test: a Soar file, or a folder that holds one.
    #[arg(long, value_name = "PLAYER", requires = "scenario")]
    agent: Option<String>,
    /// The seed of the first game [default: drawn at random, or that of the case's first game].
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// The seeds of a trained agent's games, up to the one to open, as a failure tells you to.
    #[arg(long, value_name = "N", value_delimiter = ',')]
    #[arg(requires = "scenario", conflicts_with = "seed")]
    game_seed: Vec<Seed>,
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
    /// Debug the agents of another program on this machine, whose Soar listens on this port [default: 12121].
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "12121")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    #[arg(conflicts_with_all = ["players", "name", "map", "config", "scenario", "seed", "turns", "think", "debugger"])]
    #[arg(conflicts_with_all = ["timeout", "memory"])]
    attach: Option<u16>,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Lab {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        if let Some(host_port) = self.attach {
            return self.attach_to(host_port);
        }
        if let (Some(file), Some(case), Some(agent)) = (&self.scenario, &self.case, &self.agent) {
            let file = ScenarioFile::read(file)?;
            return self.serve(self.config_of_case(soar, &file, case, agent)?);
        }
        self.serve(self.config(soar)?)
    }

    fn config(&self, soar: &SoarFlag) -> Result<LabConfig> {
        let game = self.world.game().name;
        if self.players.len() > game.info().max_seats {
            return Err(Failure::Input(format!(
                "a game has at most {} players",
                game.info().max_seats
            )));
        }
        let mut world = self.world.load()?;
        if self.turns.is_some() || self.world.config.is_none() {
            world.setup.limit_turns(self.turns);
        }
        let seed = flags::seed(self.seed.as_deref(), &world)?;
        let players = if self.players.is_empty() && !world.players.is_empty() {
            world.players
        } else {
            self.named_players(game)?
        };
        let map = self.world.map.as_ref().map(|map| map.display().to_string()).or(world.map_name);
        Ok(LabConfig {
            worker: worker_program()?,
            setup: world.setup,
            map: map.or(game.maps().first().map(|map| map.name.to_owned())).unwrap_or_default(),
            seed,
            folders: self.folders(&players),
            players,
            roster: examples::roster(game),
            limits: self.limits.get(),
            port: self.port.unwrap_or(0),
            debugger: self.debugger,
            case: None,
            think: flags::think(self.think, game.info())?,
            soar: soar.library()?.path().to_owned(),
        })
    }

    /// The config of a lab that plays one game of a case.
    fn config_of_case(
        &self,
        soar: &SoarFlag,
        file: &ScenarioFile,
        case: &str,
        agent: &str,
    ) -> Result<LabConfig> {
        let roster = examples::roster(file.known_game()?.name);
        let mut scenario = file.scenario(&roster)?;
        let names = Vec::from_iter(scenario.case_names());
        let no_such_case = Failure::Input(format!("there is no case {case:?} among {names:?}"));
        let handout = Handout::of(std::slice::from_ref(&scenario));
        scenario.keep_case(case);
        let agent = AgentUnderTest::named(agent, &roster, None, &handout)?;
        // What Soar cannot use of the case is refused here, as `eaters test` refuses it.
        ScenarioRun::new(&soar.host(true)?, &scenario, &Conditions::default(), Some(&agent))
            .map_err(Failure::input)?;
        let player = agent.into_editable_player().map_err(Failure::Input)?;
        let seed =
            self.seed.as_deref().map(|text| flags::parse_seed(text, roster.game())).transpose()?;
        let seeds = seed.map_or(self.game_seed.clone(), |seed| vec![seed]);
        let game = scenario.game(case, &player, &seeds).ok_or(no_such_case)?;
        Ok(LabConfig {
            worker: worker_program()?,
            setup: game.setup,
            map: "the case's".to_owned(),
            seed: game.seed,
            folders: self.folders(&game.players),
            players: game.players,
            roster,
            limits: self.limits.get(),
            port: self.port.unwrap_or(0),
            debugger: self.debugger,
            case: Some(lab_case(game.name, game.earlier_games, game.expectations)),
            think: game.think,
            soar: soar.library()?.path().to_owned(),
        })
    }

    /// The players on the command line. Where every seat is always taken, the usual ones fill the rest.
    fn named_players(&self, game: GameName) -> Result<Vec<Player>> {
        let mut words: Vec<_> = self.players.iter().map(String::as_str).collect();
        if !game.info().open_seats {
            words.extend(game.info().default_players.iter().skip(self.players.len()));
        }
        Ok(examples::players(game, words)?)
    }

    /// The folders that the page may use: this one, those given, and those of the files that are named.
    fn folders(&self, players: &[Player]) -> Vec<PathBuf> {
        let agents = players.iter().filter_map(|player| match player.source()? {
            Source::File(file) => Some(file),
            _ => None,
        });
        let files = agents.chain(self.world.map.iter().filter(|map| map.is_file()));
        let beside = files.filter_map(|file| file.parent()).filter(|folder| folder.is_dir());
        let mut folders = vec![PathBuf::from(".")];
        folders.extend(self.folders.iter().cloned());
        folders.extend(beside.map(Path::to_owned));
        folders
    }

    fn serve(&self, config: LabConfig) -> Result<Verdict> {
        let lab = eaters_lab::Lab::open(config).map_err(Failure::input)?;
        if let Some(port) = lab.debugger_port() {
            output::note(format_args!("Soar debuggers can attach to 127.0.0.1, port {port}."));
        }
        self.open_page(lab.page())?;
        lab.serve().map_err(Failure::input)?;
        Ok(Verdict::Passed)
    }

    fn attach_to(&self, host_port: u16) -> Result<Verdict> {
        let config = AttachConfig {
            host_port,
            port: self.port.unwrap_or(0),
            folders: [&[PathBuf::from(".")], &self.folders[..]].concat(),
            tell: |news| output::note(news),
        };
        let lab = AttachedLab::open(&config).map_err(Failure::input)?;
        self.open_page(lab.page())?;
        lab.serve().map_err(Failure::input)?;
        Ok(Verdict::Passed)
    }

    fn open_page(&self, page: &PagePort) -> Result<()> {
        output::note("The lab is at this address until you press Ctrl-C:");
        output::print(page.url())?;
        if !self.no_open && page.redirect_file().and_then(open::that_detached).is_err() {
            output::note("No browser opened, so open that address in one yourself.");
        }
        Ok(())
    }
}

fn lab_case(name: String, earlier_games: Vec<Seed>, expectations: Expectations) -> LabCase {
    let texts = expectations.texts();
    let judge = move |outcome, texts_found| {
        let checks = expectations.so_far(outcome, texts_found).into_iter();
        let expected = |check: Check| Expected {
            wanted: check.expected,
            actual: check.actual,
            is_met: check.met,
        };
        checks.map(expected).collect()
    };
    LabCase { name, earlier_games, texts, judge: Arc::new(judge) }
}
