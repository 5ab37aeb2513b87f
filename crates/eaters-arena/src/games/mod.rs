//! The one place that lists the games, and the types that stand for any one of them.
//!
//! A game's crate implements the traits of `eaters-game`, with types of its own. All other code holds
//! an [`AnyGame`], an [`AnySetup`] and so on, whose methods pass each call to those traits. So that
//! code has no type parameters, and is compiled once however many games there are.

mod erased;
mod game;
mod seat;
mod setup;
mod views;

use std::{fmt, path::Path, str::FromStr};

use eaters_game::{Game, GameInfo, GameSetup, SetupError, WorldProgram};
use serde::{Deserialize, Serialize};

pub(crate) use self::seat::{AnyBot, AnyLink};
pub use self::{
    erased::Stored,
    game::{AnyAction, AnyGame},
    seat::{AnyBotSpec, AnyStartOptions},
    setup::{AnyConfig, AnySetup},
    views::{AnyPosition, AnyTracker},
};

/// Declares [`GameName`] and its list together, so that the list cannot lack a game.
macro_rules! game_names {
    ($($name:ident),*) => {
        /// One of the games. Its name is parsed in any letter case, and the default is the first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum GameName {
            $(#[doc = concat!("The game `", stringify!($name), "`.")] $name),*
        }

        impl GameName {
            /// All the games, in the order in which users are told of them.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

game_names!(Eaters, TankSoar, Pacs, NoGame, World);

/// The value of an expression in which `G` is the type of the game with this [`GameName`].
macro_rules! with_game {
    ($name:expr, $G:ident => $body:expr) => {
        match $name {
            $crate::GameName::Eaters => with_game!($G = eaters_soar::Eaters, $body),
            $crate::GameName::TankSoar => with_game!($G = tanksoar_soar::TankSoar, $body),
            $crate::GameName::Pacs => with_game!($G = pacs_soar::Pacs, $body),
            $crate::GameName::NoGame => with_game!($G = eaters_no_game::NoGame, $body),
            $crate::GameName::World => with_game!($G = eaters_world::World, $body),
        }
    };
    ($G:ident = $game:ty, $body:expr) => {{
        type $G = $game;
        $body
    }};
}
use with_game;

// Within `with_game!`, `G` is not a type parameter, so Rust does not understand `G::Setup` there.
type Setup<G> = <G as Game>::Setup;
type StartOptions<G> = <G as Game>::StartOptions;
type Action<G> = <G as Game>::Action;
type LinkOf<G> = <G as Game>::Link;
type BotSpecOf<G> = <G as Game>::BotSpec;

impl GameName {
    /// The name of `G`.
    ///
    /// # Panics
    /// If it is not one of the games.
    pub fn of<G: Game>() -> Self {
        G::INFO.name.parse().expect("every game has a `GameName`")
    }

    /// The game that a config's `general.game` names, if the file can be read and that is one.
    pub fn of_config(file: &Path) -> Option<Self> {
        eaters_files::java::game_of(file)?.parse().ok()
    }

    /// The facts about the game.
    pub fn info(self) -> &'static GameInfo {
        with_game!(self, G => &G::INFO)
    }

    /// The name as files and flags spell it.
    pub fn as_str(self) -> &'static str {
        self.info().name
    }
}

impl Default for GameName {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl fmt::Display for GameName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for GameName {
    type Err = UnknownGame;

    fn from_str(name: &str) -> Result<Self, UnknownGame> {
        let game = Self::ALL.iter().find(|game| game.as_str().eq_ignore_ascii_case(name));
        game.copied().ok_or_else(|| UnknownGame(name.to_owned()))
    }
}

/// A game as a user names it: by its name, or by a word such as `cmd:python3 world.py`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameWord {
    /// The kind of game.
    pub name: GameName,
    word: String,
}

impl GameWord {
    /// The game's usual set-up. The paths in the word start from `folder`.
    pub fn setup(&self, folder: &Path) -> Result<AnySetup, SetupError> {
        with_game!(self.name, G => Setup::<G>::named(&self.word, folder).map(AnySetup::new::<G>))
    }

    /// The program that the word names, if it names one.
    pub fn program(&self, folder: &Path) -> Option<WorldProgram> {
        self.setup(folder).ok()?.program().cloned()
    }
}

impl From<GameName> for GameWord {
    fn from(name: GameName) -> Self {
        Self { name, word: name.to_string() }
    }
}

impl Default for GameWord {
    fn default() -> Self {
        GameName::default().into()
    }
}

impl fmt::Display for GameWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.word)
    }
}

impl FromStr for GameWord {
    type Err = UnknownGame;

    fn from_str(word: &str) -> Result<Self, UnknownGame> {
        for &name in GameName::ALL {
            let prefixes = name.info().prefixes;
            if prefixes.iter().any(|prefix| word.starts_with(prefix)) {
                return Ok(Self { name, word: word.to_owned() });
            } else if prefixes.is_empty() && name.as_str().eq_ignore_ascii_case(word) {
                return Ok(name.into());
            }
        }
        Err(UnknownGame(word.to_owned()))
    }
}

/// A word that names no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no game `{0}`: give one of {all}", all = ways_to_name_a_game())]
pub struct UnknownGame(String);

fn ways_to_name_a_game() -> String {
    let ways = GameName::ALL.iter().map(|game| match game.info().prefixes {
        [] => game.to_string(),
        prefixes => prefixes.join("..., ") + "...",
    });
    Vec::from_iter(ways).join(", ")
}
