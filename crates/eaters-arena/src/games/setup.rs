//! What any game is set up from.

use std::{num::NonZeroU32, path::Path};

use eaters_files::MapSource;
use eaters_game::{
    BoardError, Config, ConfigPlayer, Control, Game, GameSetup, Link, MapInfo, SetupError,
    Simulator, WorldProgram,
};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use soar_sml::Schema;

use super::{
    AnyBotSpec, AnyGame, AnyStartOptions, GameName, LinkOf, Setup,
    erased::{Erased, Named, Stored},
    with_game,
};
use crate::player::{Player, PlayerKind};

/// The [`GameSetup`] of any game, which is all that fixes a game but its seed and its players.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Named")]
pub struct AnySetup(Erased);

impl AnySetup {
    /// Wraps a set-up of `G`.
    pub fn new<G: Game>(setup: G::Setup) -> Self {
        Self(Erased::new(GameName::of::<G>(), setup))
    }

    /// The game's usual set-up.
    pub fn usual(game: GameName) -> Self {
        with_game!(game, G => Self::new::<G>(Default::default()))
    }

    /// Reads a set-up of a game as it is [stored](Self::stored).
    pub fn read(game: GameName, json: &Value) -> serde_json::Result<Self> {
        with_game!(game, G => Erased::read::<Setup<G>>(game, json)).map(Self)
    }

    /// The set-up as files have it.
    pub fn stored(&self) -> Stored {
        self.0.stored()
    }

    /// The game that it sets up.
    pub fn game(&self) -> GameName {
        self.0.game
    }

    /// The set-up as its own type.
    ///
    /// # Panics
    /// If it is not for `G`.
    pub fn get<G: Game>(&self) -> &G::Setup {
        self.0.get()
    }

    /// Makes the game as it is before anybody has joined.
    pub fn start(&self, seed: Seed) -> Result<AnyGame, BoardError> {
        with_game!(self.game(), G => G::start(self.get::<G>(), seed).map(AnyGame::new))
    }

    /// Ends the game after this many turns, or else only by its other rules.
    pub fn limit_turns(&mut self, turns: Option<u32>) {
        with_game!(self.game(), G => self.0.get_mut::<Setup<G>>().limit_turns(turns));
    }

    /// This set-up with a limit of turns, unless the game cannot last that long.
    pub fn with_turns(mut self, turns: u32) -> Result<Self, SetupError> {
        let info = self.game().info();
        if turns > info.max_turns {
            return Err(SetupError::TooManyTurns { game: info.title, most: info.max_turns });
        }
        self.limit_turns(Some(turns));
        Ok(self)
    }

    /// This set-up on another map.
    pub fn with_map(&self, map: &MapSource) -> Result<Self, SetupError> {
        with_game!(self.game(), G => self.get::<G>().with_map(map).map(Self::new::<G>))
    }

    /// This set-up on a drawn map.
    pub fn with_drawing(&self, drawing: &str) -> Result<Self, SetupError> {
        with_game!(self.game(), G => self.get::<G>().with_drawing(drawing).map(Self::new::<G>))
    }

    /// This set-up with the seed's choices made, which is what a replay keeps.
    pub fn resolve(&self, seed: Seed) -> Self {
        with_game!(self.game(), G => Self::new::<G>(self.get::<G>().resolve(seed)))
    }

    /// Whether anything would end a game that is set up like this.
    pub fn can_end(&self) -> bool {
        with_game!(self.game(), G => self.get::<G>().can_end())
    }

    /// The program that has the game's rules, if one has.
    pub fn program(&self) -> Option<&WorldProgram> {
        with_game!(self.game(), G => self.get::<G>().program())
    }

    /// Has that program begin a game, and gives the set-up with what it has said.
    pub(crate) fn reset(&self, simulator: &mut Simulator, seed: Seed) -> Self {
        with_game!(self.game(), G => match G::PROTOCOL {
            Some(protocol) => Self::new::<G>(protocol.reset(simulator, self.get::<G>(), seed)),
            None => self.clone(),
        })
    }

    /// What can be on an agent's links, unless anything can.
    pub fn schema(&self) -> Option<Schema> {
        with_game!(self.game(), G => LinkOf::<G>::schema(self.get::<G>()))
    }
}

impl TryFrom<Named> for AnySetup {
    type Error = serde_json::Error;

    fn try_from(Named(game, json): Named) -> serde_json::Result<Self> {
        Self::read(game, &json)
    }
}

/// What a config file of any game asks for.
#[derive(Debug)]
pub struct AnyConfig {
    /// The map and the rules.
    pub setup: AnySetup,
    /// The map's name or path, unless the caller gave the map.
    pub map_name: Option<String>,
    /// The seed, if the file gives one.
    pub seed: Option<Seed>,
    /// How many games to play, if the file says.
    pub games: Option<NonZeroU32>,
    /// The players, in the order listed.
    pub players: Vec<Player>,
}

impl AnyConfig {
    fn new<G: Game>(config: Config<G>) -> Self {
        let Config { setup, map_name, seed, games, players } = config;
        let players = players.into_iter().map(player_of).collect();
        Self { setup: AnySetup::new::<G>(setup), map_name, seed, games, players }
    }
}

fn player_of<G: Game>(listed: ConfigPlayer<G>) -> Player {
    let mut player = match listed.control {
        Control::Agent(path) => Player::soar(path),
        Control::Script(path, script) => {
            let script = PlayerKind::Bot(AnyBotSpec::new::<G>(script));
            Player::new(format!("script:{}", path.display()), script)
        }
        Control::Human => Player::new("human", PlayerKind::Human),
    };
    player.start_options = AnyStartOptions::new::<G>(listed.start_options);
    player.shut_down_with(listed.shutdown_commands);
    player
}

impl GameName {
    /// The built-in maps, the default first.
    pub fn maps(self) -> Vec<MapInfo> {
        with_game!(self, G => Setup::<G>::maps())
    }

    /// The map that a user's word names. The path of a file starts from `folder`.
    pub fn find_map(self, word: &Path, folder: &Path) -> Result<MapSource, SetupError> {
        with_game!(self, G => Setup::<G>::find_map(word, folder))
    }

    /// Reads a config file, with `map` in place of the one that it names.
    pub fn read_config(
        self,
        file: &Path,
        map: Option<&MapSource>,
    ) -> Result<AnyConfig, SetupError> {
        with_game!(self, G => Setup::<G>::read_config(file, map).map(AnyConfig::new))
    }
}
