//! The one place that lists the games.

use std::{fmt, path::Path, str::FromStr};

use eaters_game::{Game, GameInfo, GameSetup, SetupError, WorldProgram};

/// The type of each game, where [`each_game`](crate::each_game) can reach it from another crate.
pub mod types {
    pub use eaters_no_game::NoGame;
    pub use eaters_soar::Eaters;
    pub use eaters_world::World;
    pub use pacs_soar::Pacs;
    pub use tanksoar_soar::TankSoar;
}

/// An array with the value of an expression for each game, in which `G` is that game's type.
#[macro_export]
macro_rules! each_game {
    ($G:ident => $body:expr) => {
        $crate::each_game!($G => $body; Eaters, TankSoar, Pacs, NoGame, World)
    };
    ($G:ident => $body:expr; $($game:ident),*) => {
        [$({
            type $G = $crate::types::$game;
            $body
        }),*]
    };
}

/// The value of an expression in which `G` is the type of the game with this [`GameName`].
///
/// ```
/// use eaters_arena::{GameName, with_game};
/// use eaters_game::Game;
///
/// let game: GameName = "Eaters".parse()?;
/// assert_eq!(with_game!(game, G => G::INFO.max_seats), 7);
/// # Ok::<(), eaters_arena::UnknownGame>(())
/// ```
#[macro_export]
macro_rules! with_game {
    ($game:expr, $G:ident => $body:expr) => {
        'found: {
            let game: $crate::GameName = $game;
            $crate::each_game!($G => if game == $crate::GameName::of::<$G>() {
                break 'found $body;
            });
            unreachable!("a `GameName` is always that of a listed game")
        }
    };
}

/// The name of one of the games. It is parsed in any letter case, and the default is Eaters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameName(&'static str);

impl GameName {
    /// The names of all the games, the default first.
    pub const ALL: &[Self] = &each_game!(G => Self::of::<G>());

    /// The name of `G`.
    pub const fn of<G: Game>() -> Self {
        Self(G::INFO.name)
    }

    /// The game that a config's `general.game` names, if the file can be read and that is one.
    pub fn of_config(file: &Path) -> Option<Self> {
        eaters_files::java::game_of(file)?.parse().ok()
    }

    /// The facts about the game.
    pub fn info(self) -> GameInfo {
        with_game!(self, G => G::INFO)
    }

    /// The name as files and flags spell it.
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl Default for GameName {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl fmt::Display for GameName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

impl FromStr for GameName {
    type Err = UnknownGame;

    fn from_str(name: &str) -> Result<Self, UnknownGame> {
        let game = Self::ALL.iter().find(|game| game.0.eq_ignore_ascii_case(name));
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
    pub fn setup<G: Game>(&self, folder: &Path) -> Result<G::Setup, SetupError> {
        G::Setup::named(&self.word, folder)
    }

    /// The program that the word names, if it names one.
    pub fn program(&self, folder: &Path) -> Option<WorldProgram> {
        with_game!(self.name, G => self.setup::<G>(folder).ok()?.program().cloned())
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
            } else if prefixes.is_empty() && name.0.eq_ignore_ascii_case(word) {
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
    let ways = each_game!(G => G::INFO).map(|game| match game.prefixes {
        [] => game.name.to_owned(),
        prefixes => prefixes.join("..., ") + "...",
    });
    ways.join(", ")
}
