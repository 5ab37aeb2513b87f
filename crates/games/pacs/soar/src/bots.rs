//! The players of Pacs that are not Soar agents.

use std::path::Path;

use eaters_game::{Bot, BotError, BotSpec, CommandLine, PlayerError, Seat};
use pacs_ai::{Effort, Heuristic, Search};
use pacs_engine::{Greedy, Player, Random};
use serde::{Deserialize, Serialize};

use crate::{action::Action, game::Pacs, program::Program};

/// A player that comes with the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Builtin {
    /// Walks at random.
    Random,
    /// Goes for the nearest pellet.
    Greedy,
    /// Follows a list of rules, with the tracker.
    Heuristic,
    /// Plans several turns ahead for the whole team, with the tracker.
    Search,
    /// [`Heuristic`](Self::Heuristic) with sight alone, to show what the tracker is worth.
    HeuristicSight,
    /// [`Search`](Self::Search) with sight alone.
    SearchSight,
}

impl Builtin {
    /// Every built-in player.
    pub const ALL: &[Self] = &[
        Self::Random,
        Self::Greedy,
        Self::Heuristic,
        Self::Search,
        Self::HeuristicSight,
        Self::SearchSight,
    ];

    /// The word that names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Heuristic => "heuristic",
            Self::Search => "search",
            Self::HeuristicSight => "heuristic-sight",
            Self::SearchSight => "search-sight",
        }
    }

    /// The player with this name, in any letter case.
    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|player| player.name().eq_ignore_ascii_case(word))
    }

    /// Starts it for one game. Whatever it leaves to chance follows from `seed`.
    pub fn player(self, seed: u64) -> Box<dyn Player> {
        match self {
            Self::Random => Box::new(Random::new(seed)),
            Self::Greedy => Box::new(Greedy::new()),
            Self::Heuristic => Box::new(Heuristic::new(Effort::Full)),
            Self::Search => Box::new(Search::new(Effort::Full)),
            Self::HeuristicSight => Box::new(Heuristic::new(Effort::SightOnly)),
            Self::SearchSight => Box::new(Search::new(Effort::SightOnly)),
        }
    }
}

/// A player of Pacs that is not a Soar agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PacsBot {
    /// One that comes with the program.
    Builtin(Builtin),
    /// A program that speaks the contest's protocol.
    #[serde(rename = "Command")]
    Program(Program),
}

impl BotSpec<Pacs> for PacsBot {
    fn names() -> Vec<&'static str> {
        Builtin::ALL.iter().map(|player| player.name()).collect()
    }

    fn parse(word: &str, folder: &Path) -> Result<Option<Self>, PlayerError> {
        Ok(match word.strip_prefix("cmd:") {
            Some(line) => Some(Self::Program(Program::new(line, folder)?)),
            None => Builtin::named(word).map(Self::Builtin),
        })
    }

    fn start(&self, game: &Pacs, seat: Seat) -> Result<Box<dyn Bot<Pacs>>, BotError> {
        Ok(match self {
            Self::Builtin(builtin) => {
                Box::new(builtin.player(game.seed.0.rotate_left(1) ^ seat.0 as u64))
            }
            Self::Program(program) => Box::new(program.start()?),
        })
    }

    fn command(&self) -> Option<CommandLine> {
        if let Self::Program(program) = self { program.command() } else { None }
    }
}

impl Bot<Pacs> for Box<dyn Player> {
    fn act(&mut self, game: &Pacs, seat: Seat) -> Action {
        self.orders(game.maze(), &game.view(seat)).into()
    }
}
