//! The kinds of object that a cell can hold.

use std::collections::BTreeMap;

use eaters_grid::Points;
use serde::{Deserialize, Serialize};

/// A kind's place in its board's list of [kinds](crate::Board::kinds).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KindId(pub(crate) u8);

/// One thing that an eater can sense in a cell: a value of `^content`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Content {
    /// A wall, or the void beyond the board.
    Wall,
    /// No food, eater or box.
    Empty,
    /// An eater.
    Eater,
    /// Normal food, or something that looks just like it.
    NormalFood,
    /// Bonus food, or something that looks just like it.
    BonusFood,
    /// A food or wall that the map's author made up. [`View::word`](crate::View::word) gives its name.
    Custom(KindId),
}

/// The outline that an object is drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// A dot.
    #[default]
    Round,
    /// A square.
    Square,
}

/// A kind of object: a wall, a food, a box, or anything that a map's author has made up.
///
/// An object is *used* when it is eaten, opened or stepped on, as its flags allow.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Kind {
    /// The word that eaters sense: a `^content`, or the attribute that leads to a box.
    pub symbol: String,
    /// The name of the colour it is drawn in.
    #[serde(skip_serializing_if = "is_default")]
    pub color: String,
    /// The outline it is drawn with.
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Shape,
    /// No eater can enter its cell.
    #[serde(skip_serializing_if = "is_default")]
    pub blocks: bool,
    /// It is food, used by an eater that ends a turn on it.
    #[serde(skip_serializing_if = "is_default")]
    pub edible: bool,
    /// It is a box, used by `open`.
    #[serde(skip_serializing_if = "is_default")]
    pub opens: bool,
    /// It is used by every move or jump that ends on it, even a blocked one.
    #[serde(skip_serializing_if = "is_default")]
    pub underfoot: bool,
    /// What each use pays.
    #[serde(skip_serializing_if = "is_default")]
    pub points: i32,
    /// It is gone once used.
    #[serde(skip_serializing_if = "is_default")]
    pub consumed: bool,
    /// The points it loses each turn. It is gone when it has none left.
    #[serde(skip_serializing_if = "is_default")]
    pub decay: Option<u32>,
    /// The turns after which it is gone.
    #[serde(skip_serializing_if = "is_default")]
    pub lifetime: Option<u32>,
    /// It is a reward box: the board's winning one pays this much, and the others cost as much.
    #[serde(skip_serializing_if = "is_default")]
    pub reward: Option<i32>,
    /// It is an info box, which names the winning reward box once open.
    #[serde(skip_serializing_if = "is_default")]
    pub informs: bool,
    /// Opening it ends the game, unless it is a losing reward box.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_game: bool,
    /// What eaters see on a box.
    #[serde(skip_serializing_if = "is_default")]
    pub labels: BTreeMap<String, String>,
    /// What is added to those labels, or replaces them, once the box is open.
    #[serde(skip_serializing_if = "is_default")]
    pub labels_when_open: BTreeMap<String, String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Kind {
    /// The letters that stand for the standard kinds in a drawn map.
    pub const GLYPHS: &str = "#nbdDmp12ri";

    /// The standard kind that a letter stands for in a drawn map.
    pub fn standard(glyph: char) -> Option<Self> {
        let normal = || Self::food("normalfood", "blue", Shape::Round, 5);
        let bonus = || Self::food("bonusfood", "red", Shape::Square, 10);
        Some(match glyph {
            '#' => Self { symbol: "wall".into(), blocks: true, ..Self::default() },
            'n' => normal(),
            'b' => bonus(),
            'd' => Self { decay: Some(1), ..normal() },
            'D' => Self { decay: Some(1), ..bonus() },
            'm' => Self { points: -1, ..normal() },
            'p' => Self { color: "purple".into(), underfoot: true, points: 1, ..Self::default() },
            '1' => Self { points: 20, ..Self::a_box("box", "green") },
            '2' => Self { points: 10, ..Self::a_box("box", "orange") },
            'r' => Self { reward: Some(10), ends_game: true, ..Self::a_box("box", "") },
            'i' => Self { informs: true, ..Self::a_box("info-box", "") },
            _ => return None,
        })
    }

    fn food(symbol: &str, color: &str, shape: Shape, points: i32) -> Self {
        let (symbol, color) = (symbol.into(), color.into());
        Self { symbol, color, shape, points, edible: true, consumed: true, ..Self::default() }
    }

    fn a_box(symbol: &str, color: &str) -> Self {
        let labels = [("box", "true"), ("id", symbol), ("shape", "square"), ("color", color)];
        let labels = labels.into_iter().filter(|(_, value)| !value.is_empty());
        Self {
            symbol: symbol.into(),
            color: color.into(),
            shape: Shape::Square,
            opens: true,
            labels: labels.map(|(name, value)| (name.into(), value.into())).collect(),
            labels_when_open: [("status".into(), "open".into())].into(),
            ..Self::default()
        }
    }

    /// The letter of the standard kind that behaves most like this one, or `.` if it does nothing.
    pub fn glyph(&self) -> char {
        let bonus = self.symbol == "bonusfood";
        match self {
            Self { blocks: true, .. } => '#',
            Self { opens: true, informs: true, .. } => 'i',
            Self { opens: true, reward: Some(_), .. } => 'r',
            Self { opens: true, points: 20.., .. } => '1',
            Self { opens: true, .. } => '2',
            Self { edible: true, points: ..0, .. } => 'm',
            Self { edible: true, decay: Some(_), .. } if bonus => 'D',
            Self { edible: true, decay: Some(_), .. } => 'd',
            Self { edible: true, .. } if bonus => 'b',
            Self { edible: true, .. } => 'n',
            Self { underfoot: true, .. } => 'p',
            _ => '.',
        }
    }

    /// What a use pays once `turns` turns have been played, rewards apart.
    pub(crate) fn points_after(&self, turns: u32) -> Points {
        let lost = Points::from(self.decay.unwrap_or(0)).saturating_mul(turns.into());
        Points::from(self.points).saturating_sub(lost)
    }

    /// What is left of it once `turns` turns have been played.
    pub(crate) fn aged(&self, turns: u32) -> Self {
        let points = self.points_after(turns).try_into().unwrap_or(i32::MIN);
        let lifetime = self.lifetime.map(|lifetime| lifetime.saturating_sub(turns));
        Self { points, lifetime, ..self.clone() }
    }

    /// The turn at whose end every object of this kind is gone, if there is one.
    pub(crate) fn last_turn(&self) -> Option<u32> {
        let rotten = self.decay.and_then(|decay| match u32::try_from(self.points) {
            Ok(0) | Err(_) => Some(1),
            Ok(_) if decay == 0 => None,
            Ok(points) => Some(points.div_ceil(decay)),
        });
        rotten.into_iter().chain(self.lifetime).min().map(|turn| turn.max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_standard_kind_is_drawn_with_its_own_letter() {
        for glyph in Kind::GLYPHS.chars() {
            assert_eq!(Kind::standard(glyph).unwrap().glyph(), glyph);
        }
    }
}
