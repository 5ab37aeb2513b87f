//! The one place that lists the games.

use std::{fmt, path::Path, str::FromStr};

use eaters_game::{Game, GameInfo};

/// The type of each game, where [`each_game`](crate::each_game) can reach it from another crate.
pub mod types {
    pub use eaters_no_game::NoGame;
    pub use eaters_soar::Eaters;
    pub use pacs_soar::Pacs;
    pub use tanksoar_soar::TankSoar;
}

/// An array with the value of an expression for each game, in which `G` is that game's type.
#[macro_export]
macro_rules! each_game {
    ($G:ident => $body:expr) => {
        $crate::each_game!($G => $body; Eaters, TankSoar, Pacs, NoGame)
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

/// A word that names no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no game `{0}`: give one of {all}", all = each_game!(G => G::INFO.name).join(", "))]
pub struct UnknownGame(String);
