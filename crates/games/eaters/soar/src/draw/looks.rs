//! What things are called and how they are coloured, in every kind of picture.

use eaters_engine::{Board, Color, End, Kind};
use eaters_game::drawing::{Hue, fit};

/// An object's colour, if it is one of the eaters' seven, and otherwise teal.
pub(super) fn hue_of(kind: &Kind) -> Hue {
    let unnamed = match kind {
        Kind { informs: true, .. } => Hue::of(Color::Red),
        Kind { reward: Some(_), .. } => Hue::of(Color::Yellow),
        _ => Hue { hex: "#0d9488", ansi: 30 },
    };
    kind.color.parse().map_or(unnamed, Hue::of)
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
