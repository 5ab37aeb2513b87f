//! A game in a world, as far as the world has told of it.

use std::fmt;

use eaters_game::{
    BoardError, End, Feature, Game, GameInfo, NoBots, NoOptions, PlayerStatus, Protocol, Score,
    Seat, SeatError, WorldFailure,
};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    answer::{Answer, Reply, Shared},
    input::Input,
    link::WorldLink,
    protocol::JsonLines,
    setup::{COMMAND_PREFIX, GYM_PREFIX, Setup},
};

const AGENT_NAME: &str = "agent";

/// The agent's commands in one turn, and what the world made of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Turn {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) commands: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) world: Option<Shared<Reply>>,
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.commands.iter().map(Value::to_string)).join(" "))
    }
}

/// A world of the user's, as a [`Game`].
#[derive(Clone, Debug, Default)]
pub struct World {
    turn: u32,
    turns: Option<u32>,
    has_agent: bool,
    pub(crate) input: Shared<Input>,
    pub(crate) picture: Option<Shared<String>>,
    score: Score,
    end: Option<End>,
    /// What came of the latest turn, or else of the reset.
    latest: Option<Shared<Reply>>,
}

impl World {
    /// The `^status` of each command of the latest turn.
    pub(crate) fn statuses(&self) -> &[Option<String>] {
        self.latest.as_ref().and_then(|reply| reply.answer()).map_or(&[], Answer::statuses)
    }

    fn take_in(&mut self, reply: Option<&Shared<Reply>>) {
        self.latest = reply.cloned();
        match reply.map(|reply| &**reply) {
            Some(Reply::Said(answer)) => {
                if let Some(input) = &answer.input {
                    self.input = input.clone();
                }
                self.picture = answer.picture.clone().or(self.picture.take());
                self.score = answer.score.unwrap_or(self.score);
                self.end = answer.end();
            }
            Some(Reply::Failed(_)) => self.end = Some(End::WORLD_FAILED),
            None => {}
        }
    }
}

impl Game for World {
    const INFO: GameInfo = GameInfo {
        prefixes: &[COMMAND_PREFIX, GYM_PREFIX],
        features: &[Feature::Settings],
        ..GameInfo::new("world", "a world")
    };
    const PROTOCOL: Option<&'static dyn Protocol<Self>> = Some(&JsonLines);

    type Setup = Setup;
    type StartOptions = NoOptions;
    type Action = Turn;
    type Link = WorldLink;
    type BotSpec = NoBots;

    fn start(setup: &Setup, _: Seed) -> Result<Self, BoardError> {
        let mut world = Self { turns: setup.turns, ..Self::default() };
        world.take_in(setup.reset.as_ref());
        Ok(world)
    }

    fn join(&mut self, _: &NoOptions) -> Result<(), SeatError> {
        if std::mem::replace(&mut self.has_agent, true) {
            return Err(SeatError::refused("a world has one agent"));
        }
        Ok(())
    }

    fn leave(&mut self, _: Seat) -> Result<(), SeatError> {
        Err(SeatError::refused("an agent cannot leave a world"))
    }

    fn step(&mut self, actions: &[Turn]) {
        self.turn = self.turn.saturating_add(1);
        self.take_in(actions.first().and_then(|turn| turn.world.as_ref()));
    }

    fn turn(&self) -> u32 {
        self.turn
    }

    fn has_turn_limit(&self) -> bool {
        self.turns.is_some()
    }

    fn end(&self) -> Option<End> {
        let is_at_limit = self.turn >= self.turns.unwrap_or(u32::MAX);
        self.end.clone().or(is_at_limit.then_some(End::TurnLimit))
    }

    fn failure(&self) -> Option<&WorldFailure> {
        if let Reply::Failed(failure) = &**self.latest.as_ref()? { Some(failure) } else { None }
    }

    fn seats(&self) -> usize {
        self.has_agent.into()
    }

    fn status(&self, seat: Seat) -> Option<PlayerStatus<'_>> {
        let status = PlayerStatus { name: AGENT_NAME, score: self.score, ..Default::default() };
        (seat.0 < self.seats()).then_some(status)
    }
}
