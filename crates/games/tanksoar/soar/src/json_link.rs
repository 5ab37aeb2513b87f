//! A tank's links, as a program has them.

use std::fmt;

use eaters_game::{JsonCommand, JsonLink, Problem, Seat};
use eaters_grid::{Dice, Stream};
use serde_json::{Map, Value as Json, json};
use soar_sml::Constant;
use tanksoar_engine::{Action, Color, Object, Tank, View};

use crate::{
    commands::Commands,
    game::TankSoar,
    link::problem_of,
    sensors::{by_side, own_values, smell_values},
};

/// The links of a tank that a program plays.
pub(crate) struct TankJsonLink {
    /// The source of `random`.
    dice: Dice,
}

impl JsonLink<TankSoar> for TankJsonLink {
    fn new(game: &TankSoar, seat: Seat) -> Self {
        let color = game.tank(seat).map_or(Color::Red, Tank::color);
        Self { dice: game.0.seed().dice(Stream::Player(color)) }
    }

    fn input(&mut self, TankSoar(world): &TankSoar, seat: Seat) -> Json {
        let Some(view) = world.views().nth(seat.0) else { return json!({}) };
        let scores = Color::ALL.into_iter().filter_map(|color| {
            view.score_of(color).map(|score| (color.name(), Constant::from(score)))
        });
        let mut input = object(own_values(&view));
        input["clock"] = view.turn().into();
        input["random"] = self.dice.fraction().into();
        input["blocked"] = object(by_side(|side| view.is_blocked(side)));
        input["incoming"] = object(by_side(|side| view.has_incoming(side)));
        input["rwaves"] = object(by_side(|side| view.has_rwaves(side)));
        input["smell"] = object(smell_values(&view));
        input["current-score"] = object(scores);
        if view.me().has_radar_on() {
            input["radar"] = radar(&view);
        }
        input
    }

    fn action(given: &[JsonCommand], report: &mut dyn FnMut(Problem, &dyn fmt::Display)) -> Action {
        let commands = Commands::of(given);
        for mistake in &commands.mistakes {
            report(problem_of(mistake), mistake);
        }
        commands.action.unwrap_or_default()
    }
}

fn object(values: impl IntoIterator<Item = (&'static str, Constant<'static>)>) -> Json {
    let as_json = |value| match value {
        Constant::String(text) => Json::from(text),
        Constant::Int(number) => number.into(),
        Constant::Float(number) => number.into(),
    };
    let mut object = serde_json::Map::new();
    for (attribute, value) in values {
        object.insert(attribute.to_owned(), as_json(value));
    }
    object.into()
}

/// Each kind of thing that the radar shows has a list, even if there is only one of it, so that a
/// program need not tell the two cases apart.
fn radar(view: &View<'_>) -> Json {
    let mut radar = Map::new();
    for echo in view.radar() {
        let mut cell = json!({"distance": echo.distance, "position": echo.column.name()});
        if let Object::Tank(color) = echo.object {
            cell["color"] = color.name().into();
        }
        if let Json::Array(cells) = radar.entry(echo.object.name()).or_insert(json!([])) {
            cells.push(cell);
        }
    }
    radar.into()
}
