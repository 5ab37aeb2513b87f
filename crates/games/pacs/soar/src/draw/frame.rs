//! Pacs, for the board in a web page.

use eaters_game::{
    Draw, Game, Seat,
    drawing::{Frame, Look, Piece, PlayerView},
};
use pacs_engine::{Cell, CellSet, Kind, Pac, PacKey, Point, SUPER_VALUE};

use crate::{action::Action, game::Pacs};

/// An answer may carry any amount of free text.
const MAX_ANSWER_CHARS: usize = 200;

pub(super) fn looks() -> Vec<(char, Look)> {
    let look = |shape, color, label: &str| Look { shape, color, label: Some(label.to_owned()) };
    vec![
        ('#', Look::WALL),
        ('?', look("fog", "fog", "out of sight")),
        ('.', look("round", "pellet", "pellet +1")),
        ('*', look("large", "pellet", &format!("super +{SUPER_VALUE}"))),
    ]
}

pub(super) fn pieces(game: &Pacs, labels: &[String], actions: &[Action]) -> Frame {
    let area = game.layout().area();
    let player = |(seat, name): (usize, &'static str)| {
        let sight = game.state().sight(game.maze(), Pacs::side(Seat(seat)));
        let did = actions.get(seat).map(ToString::to_string).unwrap_or_default();
        PlayerView {
            name: name.to_owned(),
            label: labels.get(seat).cloned().unwrap_or_default(),
            color: name,
            mark: ['Y', 'B'][seat],
            score: game.status(Seat(seat)).unwrap_or_default().score,
            did: did.chars().take(MAX_ANSWER_CHARS).collect(),
            stats: Vec::new(),
            fog: Some((0..area).map(|index| key(game, index, Some(&sight))).collect()),
        }
    };
    Frame {
        turn: game.turn(),
        players: Pacs::NAMES.into_iter().enumerate().map(player).collect(),
        pieces: game.state().pacs().map(|(key, pac)| piece(game, key, pac)).collect(),
        counts: vec![("points", game.state().points_left().into())],
        ..Frame::default()
    }
}

pub(super) fn key(game: &Pacs, index: usize, sight: Option<&CellSet>) -> char {
    let (state, width) = (game.state(), usize::from(game.maze().width()));
    match game.maze().cell(Point::new((index % width) as u8, (index / width) as u8)) {
        None => '#',
        Some(cell) if state.supers().contains(cell) => '*',
        Some(cell) if sight.is_some_and(|sight| !sight.contains(cell)) => '?',
        Some(cell) if state.pellets().contains(cell) => '.',
        Some(_) => '_',
    }
}

fn piece(game: &Pacs, key: PacKey, pac: &Pac) -> Piece {
    let (seat, rival) = (key.seat().index(), key.seat().other().index());
    let is_seen = game.view(Seat(rival)).theirs.iter().any(|seen| seen.id == key.id());
    let place = |cell: Cell| game.maze().point(cell);
    let steps = game.last_events().steps().iter().filter(|step| step.moved.contains(key));
    let cells = steps.map(|step| step.cell(key)).chain([pac.cell]);
    let mut path: Vec<_> = cells.map(place).map(|at| [at.x.into(), at.y.into()]).collect();
    path.dedup();
    let kind = match pac.kind {
        _ if !game.state().living().contains(key) => "dead",
        Kind::Rock => "rock",
        Kind::Paper => "paper",
        Kind::Scissors => "scissors",
    };
    Piece {
        seat,
        // Its number in commands and on the input link.
        mark: char::from(b'0' + key.id().index() as u8),
        path,
        facing: 0,
        tags: [kind].into_iter().chain(pac.timers.is_fast().then_some("fast")).collect(),
        unseen: (!is_seen).then_some(rival),
    }
}
