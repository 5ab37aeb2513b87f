//! Eaters as a [`Game`], which is the engine's [`World`].

mod link;
mod native;
mod trial;

use eaters_engine::{Action, End, Map, Newcomer, Rules, Seed, World};
use serde::{Deserialize, Serialize};

pub use self::{native::Native, trial::Trial};
use crate::{
    error::PlayError,
    game::{Game, Piece, Seat},
};

/// The map and rules of a game. The default is the tutorial's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// The map.
    pub map: Map,
    /// The rules.
    pub rules: Rules,
}

impl Setup {
    /// A game of these rules on this map.
    pub fn new(map: Map, rules: Rules) -> Self {
        Self { map, rules }
    }
}

impl Game for World {
    const NAME: &'static str = "eaters";
    const MAX_SEATS: usize = Self::MAX_EATERS;
    const NOBODY_CAN_ACT: Option<&'static str> = Some("no-eater-can-act");

    type Setup = Setup;
    type Entrant = Newcomer;
    type Action = Action;
    type Native = Native;
    type Link = link::EaterLink;

    fn start(setup: &Setup, seed: Seed) -> Result<Self, PlayError> {
        Ok(Self::new(&setup.map, setup.rules, seed))
    }

    fn settle(setup: &Setup, seed: Seed) -> Setup {
        let mut map = Map::from(setup.map.generate(seed));
        map.starts.clone_from(&setup.map.starts);
        Setup { map, rules: setup.rules }
    }

    fn join(&mut self, newcomer: &Newcomer) -> Result<(), PlayError> {
        let added = self.add_eater(newcomer.clone());
        added.map(drop).map_err(|error| PlayError::Setup(error.to_string()))
    }

    fn leave(&mut self, seat: Seat) -> Result<(), PlayError> {
        let color = self.eaters().get(seat.0).ok_or_else(|| seat.vacancy())?.color();
        self.remove_eater(color);
        Ok(())
    }

    fn step(&mut self, actions: &[Action]) {
        self.step(actions);
    }

    fn forfeit() -> Action {
        Action::WAIT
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
}
