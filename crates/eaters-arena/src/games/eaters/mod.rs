//! Eaters as a [`Game`], which is the engine's [`World`].

mod link;
mod looks;
mod native;
mod picture;
mod position;
mod scene;
mod setup;
mod text;
mod trial;

use std::{collections::HashMap, path::Path};

#[doc(hidden)]
pub use eaters_engine::World as Eaters;
use eaters_engine::{
    Action, Direction, DrawingError, Eater, End, Ending, Kind, Map, Newcomer, Rules, Seed, Stream,
    World, players::Builtin,
};
use eaters_formats::{BuiltinMap, draw_map};
use soar_sml::{Agent, Identifier};

pub use self::{
    native::Native,
    picture::{Paths, world_svg},
    setup::Setup,
    text::{board_text, key_text, view_text, world_text},
    trial::Trial,
};
use crate::{
    drawing::{Scene, Stage, Terminal},
    error::{PlayError, PlayerError},
    game::{Bot, Game, Piece, Seat},
    saved_position::SavedPosition,
    setup::{Config, SetupError, load},
};

impl Game for World {
    const NAME: &'static str = "eaters";
    const TITLE: &'static str = "Eaters";
    const MIN_SEATS: usize = 1;
    const MAX_SEATS: usize = Self::MAX_EATERS;
    const TURNS: u32 = 1000;
    const NOBODY_CAN_ACT: Option<&'static str> = Some("no-eater-can-act");
    const FOREIGN_KEYS: &[&str] = &[];
    const EXAMPLES: &[(&str, &[&str])] = &[
        ("nibbler", &["nibbler.soar"]),
        ("wanderer", &["wanderer.soar"]),
        ("jumper", &["jumper.soar"]),
        ("deliberator", &["deliberator.soar"]),
        ("learner", &["learner.soar"]),
        ("mapper", &["mapper.soar"]),
    ];
    const DEFAULT_PLAYERS: &[&str] = &["mapper"];
    const OPEN_SEATS: bool = true;
    const STEPS_BY_DECISION: bool = true;
    const TYPICAL_INPUT: Option<&'static str> = Some("my-location");
    const WEB: &[(&str, &str)] =
        &[("drawing.js", include_str!("drawing.js")), ("lab.js", include_str!("lab.js"))];

    type Setup = Setup;
    type Entrant = Newcomer;
    type Action = Action;
    type Native = Native;
    type Link = link::EaterLink;

    fn maps() -> Vec<(&'static str, &'static str)> {
        BuiltinMap::ALL.iter().map(|map| (map.name(), map.description())).collect()
    }

    fn on_map(setup: &Setup, map: &Path) -> Result<Setup, SetupError> {
        Ok(Setup::new(load(|loader| loader.map(map))?, setup.rules))
    }

    fn on_drawing(setup: &Setup, drawing: &str) -> Result<Setup, SetupError> {
        let refuse = |it: DrawingError| SetupError::in_drawing(it.line, &it.fault, &it);
        Ok(Setup::new(drawing.parse().map_err(refuse)?, setup.rules))
    }

    fn read_config(file: &Path, map: Option<&Path>) -> Result<Config<Self>, SetupError> {
        Ok(setup::read_config(file, map)?)
    }

    fn limit_turns(setup: &mut Setup, turns: Option<u32>) {
        setup.rules.ending.turns = turns;
    }

    fn can_end(setup: &Setup) -> bool {
        setup.rules.ending != Ending::NEVER
    }

    fn settle(setup: &Setup, seed: Seed) -> Setup {
        let mut map = Map::from(setup.map.generate(seed));
        map.starts.clone_from(&setup.map.starts);
        Setup { map, rules: setup.rules }
    }

    fn entrant(facing: Option<Direction>, score: i64) -> Newcomer {
        let mut newcomer = Newcomer::default().with_score(score);
        newcomer.facing = facing;
        newcomer
    }

    fn entrant_name(newcomer: &mut Newcomer) -> Option<&mut Option<String>> {
        Some(&mut newcomer.name)
    }

    fn pin(&self, newcomer: &mut Newcomer) {
        newcomer.color = self.clone().add_eater(newcomer.clone()).ok().or(newcomer.color);
    }

    fn native_names() -> Vec<&'static str> {
        Builtin::ALL.iter().map(|player| player.name()).collect()
    }

    fn parse_native(word: &str, folder: &Path) -> Option<Result<Native, PlayerError>> {
        let Some(file) = word.strip_prefix("script:") else {
            return word.parse().ok().map(Native::Builtin).map(Ok);
        };
        let script = load(|loader| loader.script(folder.join(file)));
        Some(script.map(Native::Script).map_err(|error| PlayerError::Unusable(error.to_string())))
    }

    fn bot(&self, native: &Native, seat: Seat) -> Result<Box<dyn Bot<Self>>, PlayError> {
        let color = eater(self, seat)?.color();
        Ok(match native {
            Native::Builtin(it) => Box::new(it.player(self.seed().dice(Stream::Player(color)))),
            Native::Script(actions) => Box::new(actions.clone().into_iter()),
        })
    }

    fn start(setup: &Setup, seed: Seed) -> Result<Self, PlayError> {
        Ok(Self::new(&setup.map, setup.rules, seed))
    }

    fn join(&mut self, newcomer: &Newcomer) -> Result<(), PlayError> {
        let added = self.add_eater(newcomer.clone());
        added.map(drop).map_err(|error| PlayError::Setup(error.to_string()))
    }

    fn leave(&mut self, seat: Seat) -> Result<(), PlayError> {
        self.remove_eater(eater(self, seat)?.color());
        Ok(())
    }

    fn step(&mut self, actions: &[Action]) {
        self.step(actions);
    }

    fn turn(&self) -> u32 {
        self.turn()
    }

    fn has_turn_limit(&self) -> bool {
        self.rules().ending.turns.is_some()
    }

    fn end(&self) -> Option<&'static str> {
        self.is_over().then(|| self.ends().next().map(End::name))?
    }

    fn seats(&self) -> usize {
        self.eaters().len()
    }

    fn piece(&self, seat: Seat) -> Option<Piece<'_>> {
        self.eaters().get(seat.0).map(|eater| Piece {
            name: eater.name(),
            score: eater.score(),
            position: Some(eater.position()),
            bumped: eater.last_turn().bumped,
            out: None,
        })
    }

    fn text(&self, fog: Option<Seat>, terminal: Terminal) -> String {
        match fog.and_then(|seat| self.views().nth(seat.0)) {
            Some(view) => view_text(&view, terminal),
            None => world_text(self, terminal),
        }
    }

    fn svg<E>(
        play: impl FnOnce(&mut dyn FnMut(&Self)) -> Result<Self, E>,
    ) -> Result<Option<String>, E> {
        let mut paths = Paths::new();
        let last = play(&mut |world| paths.record(world))?;
        paths.record(&last);
        Ok(Some(world_svg(&last, &paths)))
    }

    fn stage(&self) -> Stage {
        scene::stage(self)
    }

    fn pieces(&self, labels: &[String], _: &[Action]) -> Scene {
        scene::pieces(self, labels)
    }

    fn cells(&self, indices: impl Iterator<Item = usize>) -> Vec<char> {
        scene::cells(self, indices)
    }

    fn touched(&self) -> Option<Vec<usize>> {
        scene::touched(self)
    }

    fn palette() -> Option<Stage> {
        Some(Self::new(&Kind::GLYPHS.parse().ok()?, Rules::default(), Seed(0)).stage())
    }

    fn linked_cells(
        &self,
        seat: Seat,
        agent: &Agent,
    ) -> Result<HashMap<Identifier, [i64; 2]>, PlayError> {
        Ok(link::linked_cells(agent, eater(self, seat)?.position())?)
    }

    fn drawn_map(Setup { map, .. }: &Setup) -> Option<String> {
        Some(draw_map(&map.board, &map.starts))
    }

    fn saved_position(&self) -> Option<SavedPosition<Self>> {
        Some(position::of(self))
    }
}

fn eater(world: &World, seat: Seat) -> Result<&Eater, PlayError> {
    world.eaters().get(seat.0).ok_or_else(|| seat.vacancy())
}
