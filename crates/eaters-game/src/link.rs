//! How a Soar agent sees a game and acts in it.

use std::fmt;

use eaters_grid::Seed;
use soar_sml::{Agent, Schema, Value};

use crate::{
    finding::Problem,
    game::{Game, Seat},
};

/// A Soar agent's input link and output link, during one game.
pub trait Link<G: Game>: Sized {
    /// How the game reads a command, so that a test can compare commands as the game does. Without
    /// this they are compared as they are written.
    const UNDERSTAND: Option<Understand> = None;

    /// Makes the links of the player that has just taken a seat.
    fn new(game: &G, seat: Seat) -> Self;

    /// Brings the input link up to date.
    fn write_input(&mut self, agent: &Agent, game: &G, seat: Seat) -> soar_sml::Result<()>;

    /// Reads the commands of one decision, and says whether the agent has finished its turn. Each
    /// command that cannot be carried out goes to `report`, as a clause that follows "On turn 3, ".
    fn read_output(
        &mut self,
        agent: &Agent,
        report: &mut dyn FnMut(Problem, &dyn fmt::Display),
    ) -> soar_sml::Result<bool>;

    /// Hands over the turn's action, unless no command was carried out.
    fn take_action(&mut self) -> Option<G::Action>;

    /// What can be on the links, for `eaters check`. Without a schema anything can.
    fn schema(_setup: &G::Setup) -> Option<Schema> {
        None
    }

    /// The game's part of the diagnosis of a stall.
    fn explain(&self, _problem: Problem, _game: &G, _seat: Seat) -> Advice {
        Advice::default()
    }

    /// The seed of Soar's own generator in a game with this seed.
    fn soar_seed(seed: Seed) -> u32 {
        spread_seed(seed)
    }
}

/// Gives the meaning of a command with this name and these parameters, if the game has such a command.
pub type Understand = fn(&str, &[(String, Value)]) -> Option<Meaning>;

/// A command as a game understands it, in the spelling of the game's manual.
#[derive(Clone, Debug, PartialEq)]
pub struct Meaning {
    /// The command's name.
    pub name: &'static str,
    /// The parameters that the game can use, each with the one value that it takes.
    pub parameters: Vec<(&'static str, Value)>,
}

impl Meaning {
    /// The value that a game takes of a command's parameter, which is the oldest.
    pub fn taken<'a>(parameters: &'a [(String, Value)], name: &str) -> Option<&'a Value> {
        parameters.iter().find(|(attribute, _)| attribute == name).map(|(_, value)| value)
    }
}

/// What a game has to say of an agent that has stalled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Advice {
    /// What the agent did last and what it senses, in whole lines.
    pub situation: String,
    /// What its author could do about it, as a clause that follows "Hint: ".
    pub hint: Option<&'static str>,
}

/// Spreads all 64 bits of a seed over the positive numbers that `decide srand` takes.
pub fn spread_seed(seed: Seed) -> u32 {
    ((seed.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33) as u32).max(1)
}
