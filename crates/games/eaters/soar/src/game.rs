//! Eaters as a [`Game`].

use std::fmt;

use eaters_engine::{Action, Eater, Newcomer, Seed, World};
use eaters_game::{
    BoardError, End, Example, Feature, Game, GameInfo, PlayerStatus, Seat, SeatError,
};

use crate::{bots::EaterBot, link::EaterLink, setup::Setup};

/// A game of Eaters in progress.
#[derive(Clone, Debug, PartialEq)]
pub struct Eaters(pub World);

impl Eaters {
    pub(crate) fn eater(&self, seat: Seat) -> Option<&Eater> {
        self.0.eaters().get(seat.0)
    }
}

impl fmt::Display for Eaters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Game for Eaters {
    const INFO: GameInfo = GameInfo {
        max_seats: World::MAX_EATERS,
        open_seats: true,
        idle_end: Some("no-eater-can-act"),
        features: &[Feature::Maps, Feature::Rules, Feature::StartOptions, Feature::Positions],
        examples: &[
            Example { name: "nibbler", files: &["nibbler.soar"] },
            Example { name: "wanderer", files: &["wanderer.soar"] },
            Example { name: "jumper", files: &["jumper.soar"] },
            Example { name: "deliberator", files: &["deliberator.soar"] },
            Example { name: "learner", files: &["learner.soar"] },
            Example { name: "mapper", files: &["mapper.soar"] },
        ],
        default_players: &["mapper"],
        typical_input: Some("my-location"),
        ..GameInfo::new("eaters", "Eaters")
    };

    type Setup = Setup;
    type StartOptions = Newcomer;
    type Action = Action;
    type Link = EaterLink;
    type BotSpec = EaterBot;

    fn start(setup: &Setup, seed: Seed) -> Result<Self, BoardError> {
        Ok(Self(World::new(&setup.map, setup.rules, seed)))
    }

    fn join(&mut self, newcomer: &Newcomer) -> Result<(), SeatError> {
        self.0.add_eater(newcomer.clone()).map_err(SeatError::refused)?;
        Ok(())
    }

    fn leave(&mut self, seat: Seat) -> Result<(), SeatError> {
        let color = self.eater(seat).ok_or(SeatError::Vacant(seat))?.color();
        self.0.remove_eater(color);
        Ok(())
    }

    fn step(&mut self, actions: &[Action]) {
        self.0.step(actions);
    }

    fn turn(&self) -> u32 {
        self.0.turn()
    }

    fn has_turn_limit(&self) -> bool {
        self.0.rules().ending.turns.is_some()
    }

    fn end(&self) -> Option<End> {
        if !self.0.is_over() {
            return None;
        }
        Some(match self.0.ends().next()? {
            eaters_engine::End::TurnLimit => End::TurnLimit,
            other => End::rule(other.name()),
        })
    }

    fn seats(&self) -> usize {
        self.0.eaters().len()
    }

    fn status(&self, seat: Seat) -> Option<PlayerStatus<'_>> {
        self.eater(seat).map(|eater| PlayerStatus {
            name: eater.name(),
            score: eater.score().into(),
            position: Some(eater.position()),
            bumped: eater.last_turn().bumped,
            out: None,
        })
    }
}
