//! What Eaters adds to the lab: the editor, saved positions, and the cells of the input link.

use std::collections::HashMap;

use eaters_engine::{Board, Direction, Eater, Kind, Map, Newcomer, Position, Rules, Seed, World};
use eaters_formats::draw_map;
use eaters_game::{Draw, LabSupport, SavedPosition, Seat, drawing::BoardLayout};
use soar_sml::{Agent, Identifier};

use crate::{game::Eaters, setup::Setup};

/// This is enough for the cells of the widest view that anybody would browse.
const MAX_INPUT_WMES: usize = 5000;

impl LabSupport for Eaters {
    fn fix_choices(&self, newcomer: &mut Newcomer) {
        if let Ok(color) = self.0.clone().add_eater(newcomer.clone()) {
            newcomer.color = Some(color);
        }
    }

    fn palette() -> Option<BoardLayout> {
        let every_kind = Kind::GLYPHS.parse().ok()?;
        Some(Self(World::new(&every_kind, Rules::default(), Seed(0))).layout())
    }

    fn drawn_map(setup: &Setup) -> Option<String> {
        Some(draw_map(&setup.map.board, &setup.map.starts))
    }

    fn saved_position(&self) -> Option<SavedPosition<Self::Setup, Self::StartOptions>> {
        Some(saved_position(&self.0))
    }

    fn linked_cells(
        &self,
        seat: Seat,
        agent: &Agent,
    ) -> soar_sml::Result<HashMap<Identifier, [i64; 2]>> {
        match self.eater(seat) {
            Some(eater) => linked_cells(agent, eater.position()),
            None => Ok(HashMap::new()),
        }
    }
}

fn saved_position(world: &World) -> SavedPosition<Setup, Newcomer> {
    let board = world.board_to_resume();
    let drawing = can_be_drawn(&board).then(|| board.to_string());
    let boxes_can_go =
        world.board().kinds().any(|(_, kind)| kind.reward.is_some() && kind.consumed);
    SavedPosition {
        undrawn: if drawing.is_none() { vec!["map"] } else { Vec::new() },
        drawing,
        starts: world.eaters().iter().map(|eater| newcomer(eater, &board)).collect(),
        setup: Setup::new(Map::from(board), *world.rules()),
        left_out: if boxes_can_go {
            vec!["the numbers of the reward boxes, if one of them has gone"]
        } else {
            Vec::new()
        },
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

/// The cell that each object under `^my-location` stands for, when the eater is `at` this one.
fn linked_cells(agent: &Agent, at: Position) -> soar_sml::Result<HashMap<Identifier, [i64; 2]>> {
    let mut cells = HashMap::new();
    let mut link = agent.goals()?.next().transpose()?.map(|top| top.state);
    for attribute in ["io", "input-link", "my-location"] {
        let Some(id) = link else { break };
        let wmes = agent.memory(id, 1, MAX_INPUT_WMES)?.wmes;
        link = wmes.iter().find(|wme| wme.attribute == attribute).and_then(|wme| wme.value.as_id());
    }
    let Some(centre) = link else { return Ok(cells) };
    cells.insert(centre, [at.x.into(), at.y.into()]);
    // Nearer objects come first, so a link's own cell is always known by then.
    for wme in agent.memory(centre, usize::MAX, MAX_INPUT_WMES)?.wmes {
        let way = wme.attribute.parse().map(Direction::offset);
        if let (Some(&[x, y]), Ok((dx, dy)), Some(next)) =
            (cells.get(&wme.id), way, wme.value.as_id())
        {
            cells.entry(next).or_insert([x + i64::from(dx), y + i64::from(dy)]);
        }
    }
    Ok(cells)
}
