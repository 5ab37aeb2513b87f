//! A board as it is serialised: rows of letters, and a legend that says exactly what each means.

use std::collections::{BTreeMap, HashMap};

use eaters_grid::Position;
use serde::{Deserialize, Serialize};

use super::{Board, Cell};
use crate::kind::{Kind, KindId};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedBoard {
    rows: Vec<String>,
    /// For each letter, the indices in `kinds` of the objects that it stands for.
    legend: BTreeMap<char, Vec<u8>>,
    kinds: Vec<Kind>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    open_boxes: Vec<Position>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    winning_box: Option<Position>,
}

impl From<Board> for SavedBoard {
    fn from(board: Board) -> Self {
        // Enough for every cell of the largest board to differ.
        let mut spare = ('E'..='Z').chain('\u{10000}'..=char::MAX);
        let mut letters = HashMap::new();
        let mut legend = BTreeMap::new();
        let mut rows = vec![String::new(); board.height()];
        let mut open_boxes = Vec::new();
        for (at, cell) in board.positions().zip(&board.cells) {
            let letter = letters.entry(cell.without(Cell::OPEN)).or_insert_with(|| {
                let usual = Some(board.glyph(at)).filter(|glyph| !legend.contains_key(glyph));
                let letter = usual.or_else(|| spare.next()).unwrap_or_default();
                legend.insert(letter, cell.kinds().map(|kind| kind.0).collect());
                letter
            });
            rows[at.y as usize].push(*letter);
            if cell.is_open() {
                open_boxes.push(at);
            }
        }
        let kinds = board.kinds().map(|(_, kind)| kind.clone()).collect();
        Self { rows, legend, kinds, open_boxes, winning_box: board.winning_box }
    }
}

impl TryFrom<SavedBoard> for Board {
    type Error = Box<dyn std::error::Error>;

    fn try_from(saved: SavedBoard) -> Result<Self, Self::Error> {
        let width = saved.rows.first().map_or(0, |row| row.chars().count());
        let mut board = Self::new(width, saved.rows.len())?;
        let ids: Vec<KindId> =
            saved.kinds.into_iter().map(|kind| board.add_kind(kind)).collect::<Result<_, _>>()?;

        let mut legend = HashMap::new();
        for (letter, indices) in saved.legend {
            let cell: Option<Cell> =
                indices.into_iter().map(|index| ids.get(usize::from(index)).copied()).collect();
            legend.insert(letter, cell.ok_or_else(|| format!("`{letter}` is of no listed kind"))?);
        }
        if saved.rows.iter().any(|row| row.chars().count() != width) {
            return Err("the board's rows differ in length".into());
        }
        for (cell, letter) in board.cells.iter_mut().zip(saved.rows.concat().chars()) {
            *cell =
                *legend.get(&letter).ok_or_else(|| format!("`{letter}` is not in the legend"))?;
        }
        for at in saved.open_boxes {
            board.set(at, board.get(at).unwrap_or_default().and(Cell::OPEN));
        }
        board.winning_box = saved.winning_box;
        Ok(board)
    }
}
