//! The games, each in a folder of its own, and the one place that lists them.

pub mod eaters;
pub mod none;
pub mod pacs;
pub mod tanksoar;

use std::{fmt, path::Path, str::FromStr};

use crate::game::Game;

/// An array with the value of an expression for each game, in which `G` is that game's type.
#[doc(hidden)]
#[macro_export]
macro_rules! each_game {
    ($G:ident => $body:expr) => {
        $crate::each_game! { $G => $body;
            eaters::Eaters,
            tanksoar::TankSoar,
            pacs::Pacs,
            none::NoGame,
        }
    };
    ($G:ident => $body:expr; $($folder:ident::$game:ident,)*) => {
        [$({
            type $G = $crate::$folder::$game;
            $body
        }),*]
    };
}

/// The value of an expression in which `G` is the type of the game with this [`GameName`].
///
/// ```
/// use eaters_arena::{Game, GameName, with_game};
///
/// let game: GameName = "Eaters".parse()?;
/// assert_eq!(with_game!(game, G => G::MAX_SEATS), 7);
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
    /// All of them, the default first.
    pub const ALL: &[Self] = &each_game!(G => Self::of::<G>());

    /// The name of `G`.
    pub const fn of<G: Game>() -> Self {
        Self(G::NAME)
    }

    /// The game that a config's `general.game` names, if the file can be read and that is one.
    pub fn of_config(file: &Path) -> Option<Self> {
        eaters_formats::parts::game_of(file)?.parse().ok()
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
#[error("there is no game `{0}`: give one of {all}", all = each_game!(G => G::NAME).join(", "))]
pub struct UnknownGame(String);
