//! TankSoar as a [`Game`], which is the engine's [`World`].

mod config;
mod link;
mod maps;
mod native;
mod position;
mod scene;
mod text;

use std::path::Path;

use serde::{Deserialize, Serialize};
#[doc(hidden)]
pub use tanksoar_engine::World as TankSoar;
use tanksoar_engine::{
    Action, Cell, Direction, DrawingError, End, Map, Midgame, Newcomer, Rules, Seed, Tank, World,
};

pub use self::native::Native;
use crate::{
    drawing::{Scene, Stage, Terminal},
    error::{PlayError, PlayerError},
    game::{Bot, Game, Piece, Seat},
    saved_position::SavedPosition,
    setup::{Config, SetupError, load},
};

/// The map and rules of a game. The default is the tutorial's rules on the map `outpost`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// The map.
    pub map: Map,
    /// The rules.
    pub rules: Rules,
    /// What else there is, if the game is taken up in the middle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub midgame: Option<Midgame>,
}

impl Setup {
    /// A game of these rules on this map.
    pub fn new(map: Map, rules: Rules) -> Self {
        Self { map, rules, midgame: None }
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::new(maps::BUILT_IN[0].map(), Rules::default())
    }
}

impl Game for World {
    const NAME: &'static str = "tanksoar";
    const TITLE: &'static str = "TankSoar";
    const MIN_SEATS: usize = 1;
    const MAX_SEATS: usize = Self::MAX_TANKS;
    const PLAYS_SOLO: bool = false;
    const TURNS: u32 = 1000;
    const USUAL_DECISIONS: u32 = 5;
    const NOBODY_CAN_ACT: Option<&'static str> = Some("no-tank-can-act");
    const FOREIGN_KEYS: &[&str] = &["think"];
    const STATS: &[&str] = &["health", "energy", "missiles", "hits", "kills", "deaths"];
    const EXAMPLES: &[(&str, &[&str])] =
        &[("wanderer", &["tanksoar/wanderer.soar"]), ("fighter", &["tanksoar/fighter.soar"])];
    const DEFAULT_PLAYERS: &[&str] = &["fighter", native::PATROL];
    const OPEN_SEATS: bool = true;
    const STEPS_BY_DECISION: bool = false;
    const TYPICAL_INPUT: Option<&'static str> = Some("blocked");
    const WEB: &[(&str, &str)] = &[
        ("drawing.js", include_str!("drawing.js")),
        ("lab.js", include_str!("lab.js")),
        ("lab.css", include_str!("lab.css")),
        ("senses.js", include_str!("senses.js")),
    ];

    type Setup = Setup;
    type Entrant = Newcomer;
    type Action = Action;
    type Native = Native;
    type Link = link::TankLink;

    fn maps() -> Vec<(&'static str, &'static str)> {
        maps::BUILT_IN.iter().map(|map| (map.name, map.description)).collect()
    }

    fn on_map(setup: &Setup, map: &Path) -> Result<Setup, SetupError> {
        Ok(load(|loader| maps::named(loader, map, setup.rules))?)
    }

    fn on_drawing(setup: &Setup, drawing: &str) -> Result<Setup, SetupError> {
        let refuse = |it: DrawingError| SetupError::in_drawing(it.line, &it.fault, &it);
        maps::with_room(drawing.parse().map_err(refuse)?, setup.rules).map_err(SetupError::new)
    }

    fn read_config(file: &Path, map: Option<&Path>) -> Result<Config<Self>, SetupError> {
        Ok(load(|loader| config::read(loader, file, map))?)
    }

    fn limit_turns(setup: &mut Setup, turns: Option<u32>) {
        setup.rules.turns = turns;
    }

    fn can_end(Setup { rules, .. }: &Setup) -> bool {
        rules.turns.is_some() || rules.winning_score.is_some()
    }

    fn settle(setup: &Setup, _: Seed) -> Setup {
        setup.clone()
    }

    fn entrant(facing: Option<Direction>, score: i64) -> Newcomer {
        let mut newcomer = Newcomer::default();
        (newcomer.facing, newcomer.score) = (facing, score);
        newcomer
    }

    fn entrant_name(newcomer: &mut Newcomer) -> Option<&mut Option<String>> {
        Some(&mut newcomer.name)
    }

    fn pin(&self, newcomer: &mut Newcomer) {
        newcomer.color = self.clone().add_tank(newcomer.clone()).ok().or(newcomer.color);
    }

    fn native_names() -> Vec<&'static str> {
        vec![native::PATROL]
    }

    fn parse_native(word: &str, folder: &Path) -> Option<Result<Native, PlayerError>> {
        Native::parse(word, folder)
    }

    fn bot(&self, native: &Native, seat: Seat) -> Result<Box<dyn Bot<Self>>, PlayError> {
        Ok(native.bot(self.seed(), tank(self, seat)?.color()))
    }

    fn start(Setup { map, rules, midgame }: &Setup, seed: Seed) -> Result<Self, PlayError> {
        let mut cells = midgame.iter().flat_map(|it| &it.missiles).map(|missile| missile.position);
        if let Some(at) = cells.find(|&at| map.board().get(at) == Cell::Wall) {
            return Err(PlayError::Setup(format!("the missile at {at} is in a wall")));
        }
        let world = match midgame {
            Some(midgame) => Self::resume(map, *rules, seed, midgame),
            None => Self::new(map, *rules, seed),
        };
        world.map_err(|it| PlayError::Setup(it.to_string()))
    }

    fn join(&mut self, newcomer: &Newcomer) -> Result<(), PlayError> {
        self.add_tank(newcomer.clone()).map(drop).map_err(|it| PlayError::Setup(it.to_string()))
    }

    fn leave(&mut self, seat: Seat) -> Result<(), PlayError> {
        self.remove_tank(tank(self, seat)?.color());
        Ok(())
    }

    fn step(&mut self, actions: &[Action]) {
        self.step(actions);
    }

    fn turn(&self) -> u32 {
        self.turn()
    }

    fn has_turn_limit(&self) -> bool {
        self.rules().turns.is_some()
    }

    fn end(&self) -> Option<&'static str> {
        self.ends().next().map(End::name)
    }

    fn seats(&self) -> usize {
        self.tanks().len()
    }

    fn piece(&self, seat: Seat) -> Option<Piece<'_>> {
        self.tanks().get(seat.0).map(|tank| Piece {
            name: tank.name(),
            score: tank.score(),
            position: Some(tank.position()),
            bumped: tank.last_turn().bumped,
            out: None,
        })
    }

    fn stats(&self, seat: Seat) -> Vec<i64> {
        let stats = self.tanks().get(seat.0).map(|tank| {
            let record = tank.record();
            [
                tank.health(),
                tank.energy(),
                tank.missiles(),
                record.hits,
                record.kills,
                record.deaths,
            ]
        });
        stats.into_iter().flatten().map(i64::from).collect()
    }

    fn text(&self, fog: Option<Seat>, terminal: Terminal) -> String {
        text::world_text(self, fog.and_then(|seat| self.views().nth(seat.0)), terminal)
    }

    fn stage(&self) -> Stage {
        scene::stage(self.board())
    }

    fn pieces(&self, labels: &[String], _: &[Action]) -> Scene {
        scene::pieces(self, labels)
    }

    fn cells(&self, indices: impl Iterator<Item = usize>) -> Vec<char> {
        let width = self.board().width();
        let at = |index| [(index % width) as i32, (index / width) as i32].into();
        indices.map(|index| self.board().get(at(index)).glyph()).collect()
    }

    fn palette() -> Option<Stage> {
        Some(scene::stage(Setup::default().map.board()))
    }

    fn senses(&self, seat: Seat) -> Option<serde_json::Value> {
        self.views().nth(seat.0).map(|view| scene::senses(self, &view))
    }

    fn drawn_map(setup: &Setup) -> Option<String> {
        Some(setup.map.to_string())
    }

    fn saved_position(&self) -> Option<SavedPosition<Self>> {
        position::of(self)
    }
}

fn tank(world: &World, seat: Seat) -> Result<&Tank, PlayError> {
    world.tanks().get(seat.0).ok_or_else(|| seat.vacancy())
}
