//! Eaters, for the board in a web page.

use eaters_engine::{Board, Color, Eater, Kind, LastTurn, Motion, Position, Shape, World};
use eaters_game::drawing::{Frame, Look, Piece, PlayerView, letter};

use super::looks::describe;

pub(super) fn looks(board: &Board) -> Vec<(char, Look)> {
    let mut looks = vec![('#', Look::WALL)];
    let kinds = board.kinds().map(|(_, kind)| kind).zip(0..);
    for (kind, index) in kinds.filter(|(kind, _)| !matches!(kind.glyph(), '#' | '.')) {
        let look = look(kind);
        if kind.opens {
            looks.push((open_key(index), Look { shape: "open-box", label: None, ..look }));
        }
        looks.push((key(kind, index), look));
    }
    looks
}

pub(super) fn pieces(world: &World, labels: &[String]) -> Frame {
    let player = |(eater, label): (&Eater, &String)| PlayerView {
        name: eater.name().to_owned(),
        label: label.clone(),
        color: eater.color().name(),
        mark: letter(eater.color()),
        score: eater.score().into(),
        did: if world.turn() == 0 { String::new() } else { action_text(eater.last_turn()) },
        ..PlayerView::default()
    };
    Frame {
        turn: world.turn(),
        players: world.eaters().iter().zip(labels).map(player).collect(),
        pieces: world.eaters().iter().enumerate().map(piece).collect(),
        counts: vec![("food", world.food_left() as i64), ("points", world.points_left())],
        ..Frame::default()
    }
}

pub(super) fn cells(world: &World, indices: impl Iterator<Item = usize>) -> Vec<char> {
    let board = world.board();
    let kinds = board.kinds().zip(0..);
    let kinds: Vec<_> = kinds.map(|((id, kind), i)| (id, kind, key(kind, i), i)).collect();
    let cell = |index| {
        let at = Position::new((index % board.width()) as i32, (index / board.width()) as i32);
        let (cell, glyph) = (board.get(at).unwrap_or_default(), board.glyph(at));
        let mut held = kinds.iter().filter(|(id, ..)| cell.kinds().any(|held| held == *id));
        match held.find(|(_, kind, ..)| kind.glyph() == glyph) {
            Some(&(_, kind, _, index)) if kind.opens && cell.is_open() => open_key(index),
            Some(&(_, _, key, _)) if !matches!(glyph, '#' | '.') => key,
            _ => glyph,
        }
    };
    indices.map(cell).collect()
}

pub(super) fn touched(world: &World) -> Option<Vec<usize>> {
    let lasts = |kind: &Kind| kind.decay.is_none() && kind.lifetime.is_none();
    let cells =
        world.eaters().iter().flat_map(|eater| [eater.last_turn().reached, eater.position()]);
    let index = |at: Position| at.y as usize * world.board().width() + at.x as usize;
    world.board().kinds().all(|(_, kind)| lasts(kind)).then(|| cells.map(index).collect())
}

/// A standard kind keeps its letter in drawn maps, so that a map's editor can share the board.
fn key(kind: &Kind, index: u8) -> char {
    let is_standard = Kind::standard(kind.glyph()).as_ref() == Some(kind);
    if is_standard { kind.glyph() } else { char::from(0xC0 + index) }
}

fn open_key(index: u8) -> char {
    char::from(0xE0 + index)
}

fn look(kind: &Kind) -> Look {
    let shape = match (kind.glyph(), kind.shape) {
        _ if kind.opens => "box",
        ('m', _) => "cross",
        ('p', _) => "diamond",
        ('d' | 'D', Shape::Square) => "frame",
        ('d' | 'D', _) => "ring",
        (_, Shape::Square) => "square",
        _ => "round",
    };
    let unnamed = match kind {
        Kind { informs: true, .. } => "red",
        Kind { reward: Some(_), .. } => "yellow",
        _ => "teal",
    };
    let color = kind.color.parse().map_or(unnamed, Color::name);
    Look { shape, color, label: Some(describe(kind)) }
}

fn piece((seat, eater): (usize, &Eater)) -> Piece {
    let LastTurn { action, from, reached, bumped, collided, .. } = eater.last_turn();
    let jumped = matches!(action.motion, Some(Motion::Jump(_))) && !bumped;
    let mut path = vec![from.into(), reached.into(), eater.position().into()];
    if !collided {
        path.dedup();
    }
    let tags = [(jumped, "jumped"), (bumped, "bumped"), (collided, "collided")];
    Piece {
        seat,
        mark: letter(eater.color()),
        path,
        facing: (eater.facing() as u8 + 3) % 4,
        tags: tags.into_iter().filter_map(|(holds, tag)| holds.then_some(tag)).collect(),
        unseen: None,
    }
}

fn action_text(LastTurn { action, bumped, collided, .. }: LastTurn) -> String {
    let mut text = match action.motion {
        Some(Motion::Move(way)) => format!("move {way}"),
        Some(Motion::Jump(way)) => format!("jump {way}"),
        None => "stand still".to_owned(),
    };
    let extras = [
        (action.dont_eat, ", dont-eat"),
        (action.open, ", open"),
        (action.stop_sim, ", stop-sim"),
        (bumped, ", hit a wall"),
        (collided, ", collided"),
    ];
    for (holds, extra) in extras {
        if holds {
            text += extra;
        }
    }
    text
}
