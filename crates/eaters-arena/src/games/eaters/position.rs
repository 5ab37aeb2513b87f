//! A position of Eaters, as the start of a test.

use eaters_engine::{Board, Eater, Kind, Map, Newcomer, World};

use super::Setup;
use crate::saved_position::SavedPosition;

pub(super) fn of(world: &World) -> SavedPosition<World> {
    let board = world.board_to_resume();
    let drawing = can_be_drawn(&board).then(|| board.to_string());
    let boxes_can_go = world.board().kinds().any(|(_, it)| it.reward.is_some() && it.consumed);
    SavedPosition {
        undrawn: Vec::from_iter(drawing.is_none().then_some("map")),
        drawing,
        entrants: world.eaters().iter().map(|eater| newcomer(eater, &board)).collect(),
        setup: Setup::new(Map::from(board), *world.rules()),
        left_out: Vec::from_iter(
            boxes_can_go.then_some("the numbers of the reward boxes, if one of them has gone"),
        ),
    }
}

/// A letter stands for one closed object of a standard kind, and does not say which box pays.
fn can_be_drawn(board: &Board) -> bool {
    let is_standard = |kind: &Kind| Kind::standard(kind.glyph()).as_ref() == Some(kind);
    let mut cells = board.positions().filter_map(|at| board.get(at));
    board.winning_box().is_none()
        && board.kinds().all(|(_, kind)| is_standard(kind))
        && cells.all(|cell| !cell.is_open() && cell.kinds().count() <= 1)
}

fn newcomer(eater: &Eater, board: &Board) -> Newcomer {
    let placed = Newcomer::default().colored(eater.color()).at(eater.position());
    let mut newcomer = placed.facing(eater.facing()).with_score(eater.score());
    newcomer.name = (eater.name() != eater.color().name()).then(|| eater.name().to_owned());
    newcomer.resumed = board.objects(eater.position()).any(|kind| kind.edible);
    newcomer
}
