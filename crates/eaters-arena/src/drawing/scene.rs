//! A game as the data that the board in a web page draws, so that the page needs no rules.

use std::collections::BTreeMap;

use serde::Serialize;

/// The size and look of a board, which stay the same throughout a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Stage {
    pub(crate) game: &'static str,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// How each character of a scene's cells is drawn. Any other is bare floor.
    pub(crate) looks: BTreeMap<char, Look>,
    /// How far a player sees, in a game where that is a square.
    pub(crate) vision: Option<i32>,
    /// A line for the key, on how the pieces are drawn.
    pub(crate) legend: Option<&'static str>,
}

impl Stage {
    #[doc(hidden)]
    pub fn area(&self) -> usize {
        self.width * self.height
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Look {
    pub(crate) shape: &'static str,
    /// One of the style sheet's colours.
    pub(crate) color: &'static str,
    /// Its line in the key, if it has one.
    pub(crate) label: Option<String>,
}

/// A game after one turn.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scene {
    pub(crate) turn: u32,
    /// A character for each cell, in reading order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cells: Option<String>,
    /// In place of the cells: those that differ from the scene before, as they were and as they are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub changes: Vec<(usize, char, char)>,
    pub(crate) players: Vec<Role>,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) counts: Vec<(&'static str, i64)>,
}

impl Scene {
    /// The players, by seat.
    pub fn players(&self) -> &[Role] {
        &self.players
    }
}

/// A player, as a scene shows it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Role {
    /// Its name in the game.
    pub name: String,
    pub(crate) label: String,
    /// One of the style sheet's colours.
    pub color: &'static str,
    /// The letter that tells it apart where colour does not.
    pub mark: char,
    /// Its score.
    pub score: i64,
    /// Its latest command, in words.
    pub(crate) did: String,
    /// The cells as it knows them, in a game with fog.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) fog: Option<String>,
}

/// Something that a player moves about the board.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Piece {
    pub(crate) seat: usize,
    pub(crate) mark: char,
    /// The cells that it passed through in the turn, ending where it is.
    pub(crate) path: Vec<[i32; 2]>,
    /// In quarter turns, clockwise from east.
    pub(crate) facing: u8,
    /// Words that change how it is drawn, such as `jumped` or `rock`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tags: Vec<&'static str>,
    /// The seat that cannot see it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unseen: Option<usize>,
}
