//! An eater's links, as a program has them.

use std::fmt;

use eaters_engine::{Action, Color, Dice, Eater, Sight, Stream, View};
use eaters_game::{JsonCommand, JsonLink, Problem, Seat};
use serde_json::{Value as Json, json};

use crate::{commands::Commands, game::Eaters, link::problem_of};

/// The links of an eater that a program plays. The cells that a Soar agent finds linked to each
/// other are rows here, from the north.
#[derive(Debug)]
pub struct EaterJsonLink {
    /// The source of `random`.
    dice: Dice,
}

impl JsonLink<Eaters> for EaterJsonLink {
    fn new(game: &Eaters, seat: Seat) -> Self {
        let color = game.eater(seat).map_or(Color::Red, Eater::color);
        Self { dice: game.0.seed().dice(Stream::Player(color)) }
    }

    fn input(&mut self, Eaters(world): &Eaters, seat: Seat) -> Json {
        let Some(view) = world.views().nth(seat.0) else { return json!({}) };
        let me = view.me();
        let mut input = json!({
            "eater": {
                "name": me.name(),
                "direction": me.facing().name(),
                "score": me.score(),
                "x": me.position().x,
                "y": me.position().y,
            },
            "random": self.dice.fraction(),
        });
        input["view"] = rows(&view);
        input
    }

    fn action(given: &[JsonCommand], report: &mut dyn FnMut(Problem, &dyn fmt::Display)) -> Action {
        let mut commands = Commands::default();
        for command in given {
            if let Err(mistake) = commands.obey(command) {
                report(problem_of(&mistake), &mistake);
            }
        }
        commands.action.unwrap_or_default()
    }
}

fn rows(view: &View<'_>) -> Json {
    let across = || -view.radius()..=view.radius();
    let row = |dy| -> Json {
        across().filter_map(|dx| view.at(dx, dy)).map(|sight| content(view, sight)).collect()
    };
    across().map(row).collect()
}

/// A cell's content, or a list if it has several.
fn content(view: &View<'_>, sight: Sight<'_>) -> Json {
    let mut words = sight.contents().map(|content| view.word(content));
    if sight.contents().count() == 1 { words.next().into() } else { words.collect() }
}
