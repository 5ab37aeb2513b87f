//! A game as the data that the board in a web page draws, so that the page needs no rules.
//! `frame.d.ts` is generated from these types.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Draw;
use crate::{end::Ending, score::Score};

/// The size and look of a board, which stay the same throughout a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardLayout {
    /// The game's name.
    pub game: &'static str,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// How each character of a frame's cells is drawn. Any other is bare floor.
    pub looks: BTreeMap<char, Look>,
    /// How far a player sees, in a game where that is a square.
    pub vision: Option<i32>,
    /// A line for the key, on how the pieces are drawn.
    pub legend: Option<&'static str>,
}

impl BoardLayout {
    /// A board of this size, with the game's own [looks](Draw::looks).
    pub fn new<G: Draw>(game: &G, width: usize, height: usize) -> Self {
        let looks = game.looks().into_iter().collect();
        Self { game: G::INFO.name, width, height, looks, vision: None, legend: None }
    }

    /// The number of cells.
    pub fn area(&self) -> usize {
        self.width * self.height
    }
}

/// How a page draws one kind of cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Look {
    /// One of `wall`, `round`, `large`, `square`, `box`, `open-box`, `diamond`, `ring`, `frame` and
    /// `cross`, or a shape that the game's `drawing.js` adds.
    pub shape: &'static str,
    /// One of the players' seven colours, such as `red`, or `teal`, `pellet`, `wall` or `muted`.
    pub color: &'static str,
    /// Its line in the key, if it has one.
    pub label: Option<String>,
}

impl Look {
    /// The look of a wall.
    pub const WALL: Self = Self { shape: "wall", color: "wall", label: None };
}

/// A game after one turn.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Frame {
    /// The number of turns played.
    pub turn: u32,
    /// A character for each cell, in reading order.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(type = "string | string[]"))]
    pub cells: Option<String>,
    /// In place of the cells: those that differ from the frame before, as they were and as they are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<(usize, char, char)>,
    /// In a replay's page: the seats that were left since the frame before, in turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<usize>,
    /// The players, by seat.
    pub players: Vec<PlayerView>,
    /// What the players move about the board.
    pub pieces: Vec<Piece>,
    /// What passes over the board.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    /// The numbers that are shown beside the turn, such as the food that is left.
    pub counts: Vec<(&'static str, i64)>,
    /// What is shown in place of the board. A replay's page has it only where it changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
}

/// A game's own picture of itself, which a page must not trust.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Picture {
    /// Lines of text.
    Text(String),
    /// An SVG document.
    Svg(String),
}

/// A player, as a frame shows it.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayerView {
    /// Its name in the game.
    pub name: String,
    /// The word or the file that named it.
    pub label: String,
    /// One of the style sheet's colours.
    pub color: &'static str,
    /// The letter that tells it apart where colour does not.
    pub mark: char,
    /// Its score.
    #[cfg_attr(test, ts(type = "number"))]
    pub score: Score,
    /// Its latest command, in words.
    pub did: String,
    /// The numbers of its own that the game shows beside the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stats: Vec<(&'static str, i64)>,
    /// The cells as it knows them, in a game with fog.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fog: Option<String>,
}

/// Something that a player moves about the board.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Piece {
    /// Its player's seat.
    pub seat: usize,
    /// The letter that is drawn on it.
    pub mark: char,
    /// The cells that it passed through in the turn, ending where it is.
    pub path: Vec<[i32; 2]>,
    /// The way that it faces, in quarter turns clockwise from east.
    pub facing: u8,
    /// Words that change how it is drawn, such as `jumped` or `rock`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<&'static str>,
    /// The seat that cannot see it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unseen: Option<usize>,
}

/// Something that passes over the board, under the pieces. The game's `drawing.js` draws it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Effect {
    /// The name by which `drawing.js` knows it.
    pub shape: &'static str,
    /// One of the style sheet's colours.
    pub color: &'static str,
    /// The cell where it begins.
    pub from: [i32; 2],
    /// The cell where it ends.
    pub to: [i32; 2],
}

/// One player's line in the chart.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[allow(missing_docs, reason = "they are as in a `PlayerView`")]
pub struct Series {
    pub name: String,
    pub color: &'static str,
    pub mark: char,
    /// Each point is a turn and the score after it.
    #[cfg_attr(test, ts(type = "Array<[number, number]>"))]
    pub points: Vec<(u32, Score)>,
}

/// What holds for all the frames of a replay's page.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[allow(missing_docs, reason = "the names say it all")]
pub struct ReplaySummary {
    pub title: String,
    pub layout: BoardLayout,
    /// The cells before the first frame.
    pub cells: String,
    pub seed: String,
    pub ending: Option<Ending>,
    /// The first line that is not as it was recorded.
    pub edited: Option<usize>,
}

#[test]
fn the_page_has_the_current_types() {
    use ts_rs::TS;
    let frame =
        [BoardLayout::decl, Look::decl, Frame::decl, PlayerView::decl, Piece::decl, Effect::decl];
    let rest =
        [Picture::decl, Series::decl, ReplaySummary::decl, Ending::decl, crate::Status::decl];
    let config = ts_rs::Config::new().with_large_int("number");
    let mut text = "// Generated by `UPDATE_EXPECT=1 cargo test`.\n".to_owned();
    for declare in frame.iter().chain(&rest) {
        text += &format!("export {}\n", declare(&config));
    }
    expect_test::expect_file!["frame.d.ts"].assert_eq(&text);
}
