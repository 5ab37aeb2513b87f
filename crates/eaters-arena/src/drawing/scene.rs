//! A game as the data that the board in a web page draws, so that the page needs no rules.
//! `scene.d.ts` is generated from these types.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::replay::Ending;

/// The size and look of a board, which stay the same throughout a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Look {
    pub(crate) shape: &'static str,
    /// One of the style sheet's colours.
    pub(crate) color: &'static str,
    /// Its line in the key, if it has one.
    pub(crate) label: Option<String>,
}

/// A game after one turn.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scene {
    pub(crate) turn: u32,
    /// A character for each cell, in reading order.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(type = "string | string[]"))]
    pub(crate) cells: Option<String>,
    /// In place of the cells: those that differ from the scene before, as they were and as they are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub changes: Vec<(usize, char, char)>,
    /// In a replay's page: the seats that were left since the scene before, in turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub left: Vec<usize>,
    pub(crate) players: Vec<Role>,
    pub(crate) pieces: Vec<Piece>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) effects: Vec<Effect>,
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
#[cfg_attr(test, derive(ts_rs::TS))]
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
    /// The numbers of its own that the game shows beside the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) stats: Vec<(&'static str, i64)>,
    /// The cells as it knows them, in a game with fog.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fog: Option<String>,
}

/// Something that a player moves about the board.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Piece {
    pub(crate) seat: usize,
    pub(crate) mark: char,
    /// The cells that it passed through in the turn, ending where it is.
    pub(crate) path: Vec<[i32; 2]>,
    /// In quarter turns, clockwise from east.
    pub(crate) facing: u8,
    /// Words that change how it is drawn, such as `jumped` or `rock`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tags: Vec<&'static str>,
    /// The seat that cannot see it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unseen: Option<usize>,
}

/// Something that passes over the board, under the pieces. The game's `drawing.js` draws it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Effect {
    pub(crate) shape: &'static str,
    /// One of the style sheet's colours.
    pub(crate) color: &'static str,
    pub(crate) from: [i32; 2],
    pub(crate) to: [i32; 2],
}

/// One player's line in the chart.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[allow(missing_docs, reason = "they are as in a `Role`")]
pub struct Series {
    pub name: String,
    pub color: &'static str,
    pub mark: char,
    /// Turns and scores.
    pub points: Vec<(u32, i64)>,
}

/// What holds for all the scenes of a replay's page.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[allow(missing_docs, reason = "the names say it all")]
pub struct ReplaySummary {
    pub title: String,
    pub stage: Stage,
    /// The cells before the first scene.
    pub cells: String,
    pub seed: String,
    pub ending: Option<Ending>,
    /// The first line that is not as it was recorded.
    pub edited: Option<usize>,
}

#[test]
fn the_page_has_the_current_types() {
    use ts_rs::TS;
    let scene = [Stage::decl, Look::decl, Scene::decl, Role::decl, Piece::decl, Effect::decl];
    let rest = [Series::decl, ReplaySummary::decl, Ending::decl, crate::Status::decl];
    expect_test::expect_file!["scene.d.ts"].assert_eq(&typescript(&[&scene[..], &rest].concat()));
}

#[cfg(test)]
pub(crate) fn typescript(types: &[fn(&ts_rs::Config) -> String]) -> String {
    let config = ts_rs::Config::new().with_large_int("number");
    let lines = types.iter().map(|declare| format!("export {}\n", declare(&config)));
    format!("// Generated by `UPDATE_EXPECT=1 cargo test`.\n{}", lines.collect::<String>())
}
