//! What things are called and how they are coloured, in every kind of picture.

use eaters_engine::{Board, Color, End, Kind};

use crate::drawing::fit;

pub(super) fn letter(color: Color) -> char {
    ['R', 'B', 'Y', 'G', 'P', 'K', 'O'][color as usize]
}

/// One colour, for each medium.
#[derive(Clone, Copy)]
pub(super) struct Hue {
    pub(super) hex: &'static str,
    /// Of the 256 terminal colours, one that shows on both dark and light backgrounds.
    pub(super) ansi: u8,
}

impl Hue {
    pub(super) fn of_eater(color: Color) -> Self {
        let (hex, ansi) = match color {
            Color::Red => ("#dc2626", 160),
            Color::Blue => ("#2563eb", 33),
            Color::Yellow => ("#d9a400", 178),
            Color::Green => ("#16a34a", 34),
            Color::Purple => ("#9333ea", 135),
            Color::Black => ("#27272a", 240),
            Color::Orange => ("#f97316", 208),
        };
        Self { hex, ansi }
    }

    /// An object's colour, if it is one of the eaters' seven, and otherwise teal.
    pub(super) fn of_kind(kind: &Kind) -> Self {
        let unnamed = match kind {
            Kind { informs: true, .. } => Self::of_eater(Color::Red),
            Kind { reward: Some(_), .. } => Self::of_eater(Color::Yellow),
            _ => Self { hex: "#0d9488", ansi: 30 },
        };
        kind.color.parse().map_or(unnamed, Self::of_eater)
    }
}

/// The kinds that are worth a line in a key: all that do something, walls apart.
pub(super) fn keyed_kinds(board: &Board) -> impl Iterator<Item = &Kind> {
    board.kinds().map(|(_, kind)| kind).filter(|kind| !matches!(kind.glyph(), '#' | '.'))
}

/// A kind's name and what it pays, in at most 36 columns.
pub(super) fn describe(kind: &Kind) -> String {
    let name = match (kind.glyph(), kind.symbol.as_str()) {
        ('i', _) => return "info box".to_owned(),
        ('r', _) => return format!("reward box ±{}", kind.reward.unwrap_or(0).unsigned_abs()),
        ('m', "normalfood") => "negative food",
        (_, "normalfood") => "normal food",
        (_, "bonusfood") => "bonus food",
        ('p', "") if kind.points < 0 => "trap",
        ('p', "") => "permafood",
        (_, symbol) => symbol,
    };
    let decays = if kind.decay.is_some() { ", decays" } else { "" };
    format!("{} {:+}{decays}", fit(name, 14), kind.points)
}

pub(super) fn reason(end: End) -> &'static str {
    match end {
        End::WinningBox => "the winning box is open",
        End::StopSim => "an eater stopped it",
        End::WinningScore => "the winning score is reached",
        End::FoodGone => "the food is gone",
        End::PointsGone => "the points are gone",
        End::BoxesOpen => "every box is open",
        End::TurnLimit => "the turn limit is reached",
        _ => end.name(),
    }
}
