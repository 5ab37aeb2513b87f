//! What the tracker believes, for the lab's page.

use pacs_ai::{Belief, Effort, Enemy, Tracker};
use pacs_engine::{Cell, Maze};
use serde::Serialize;
use serde_json::{Value, json};

use super::Pacs;
use crate::game::Seat;

/// Each spot is a column, a row and a percentage.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Picture {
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
        json!(picture(belief, game.maze()))
    }
}

/// Chances are whole percentages, and never 0 for what is possible.
fn picture(belief: &Belief, maze: &Maze) -> Picture {
    let percent = |chance: f32| ((chance * 100.0).round() as u8).max(1);
    let spot =
        |(cell, chance): (Cell, f32)| [maze.point(cell).x, maze.point(cell).y, percent(chance)];
    let enemy = |enemy: &Enemy| {
        let kinds =
            enemy.kinds().map(|(kind, chance)| (kind.name().to_lowercase(), percent(chance)));
        Suspect {
            id: enemy.id().index(),
            seen: enemy.in_sight(),
            cells: enemy.cells().map(spot).collect(),
            kinds: kinds.collect(),
            cooldowns: enemy.cooldowns().collect(),
        }
    };
    let maybe = maze.cells().filter(|&cell| !belief.empty().contains(cell));
    Picture {
        pellets: maybe.map(|cell| spot((cell, belief.pellet_chance(cell)))).collect(),
        enemies: belief.enemies().iter().map(enemy).collect(),
    }
}

#[test]
fn the_page_has_the_current_types() {
    use ts_rs::TS;
    let types = crate::drawing::typescript(&[Picture::decl, Suspect::decl]);
    expect_test::expect_file!["belief.d.ts"].assert_eq(&types);
}
