//! What the tracker believes, for the lab's page.

use pacs_ai::{Belief, Effort, Enemy, Tracker};
use pacs_engine::{Cell, Kind, Maze};
use serde::Serialize;
use serde_json::{Value, json};

use super::Pacs;
use crate::game::Seat;

/// Each spot is a column, a row and a percentage.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Picture {
    /// Whose belief it is.
    seat: usize,
    pellets: Vec<[u8; 3]>,
    enemies: Vec<Suspect>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Suspect {
    id: usize,
    seen: bool,
    cells: Vec<[u8; 3]>,
    kinds: Vec<(String, u8)>,
    cooldowns: Vec<u8>,
}

pub(super) fn tracker(seat: Seat) -> impl FnMut(&Pacs) -> Value {
    let mut tracker: Option<Tracker> = None;
    move |game| {
        let view = game.view(seat);
        let belief = match &mut tracker {
            Some(tracker) => tracker.update(&game.last_answers()[seat.0].orders, &view),
            none => none.insert(Tracker::new(game.maze(), &view, Effort::Full)).belief(),
        };
        json!(picture(belief, game.maze(), seat))
    }
}

/// A whole percentage, which is 100 only for what is certain and never 0.
fn percent(chance: f32, is_certain: bool) -> u8 {
    if is_certain { 100 } else { ((chance * 100.0).round() as u8).clamp(1, 99) }
}

fn picture(belief: &Belief, maze: &Maze, Seat(seat): Seat) -> Picture {
    let spot = |cell: Cell, percent| [maze.point(cell).x, maze.point(cell).y, percent];
    let enemy = |enemy: &Enemy| {
        let (has_one_cell, has_one_kind) = (enemy.cells().len() == 1, enemy.kinds().count() == 1);
        let cell = |(cell, chance)| spot(cell, percent(chance, has_one_cell));
        let kind = |(kind, chance): (Kind, f32)| {
            (kind.name().to_lowercase(), percent(chance, has_one_kind))
        };
        Suspect {
            id: enemy.id().index(),
            seen: enemy.in_sight(),
            cells: enemy.cells().map(cell).collect(),
            kinds: enemy.kinds().map(kind).collect(),
            cooldowns: enemy.cooldowns().collect(),
        }
    };
    let pellet =
        |cell| spot(cell, percent(belief.pellet_chance(cell), belief.pellets().contains(cell)));
    Picture {
        seat,
        pellets: maze.cells().filter(|&cell| !belief.empty().contains(cell)).map(pellet).collect(),
        enemies: belief.enemies().iter().map(enemy).collect(),
    }
}

#[test]
fn the_page_has_the_current_types() {
    use ts_rs::TS;
    let types = crate::drawing::typescript(&[Picture::decl, Suspect::decl]);
    expect_test::expect_file!["belief.d.ts"].assert_eq(&types);
}
