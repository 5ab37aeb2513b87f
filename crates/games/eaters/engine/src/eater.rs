//! The eaters themselves.

use eaters_grid::{Color, Direction, Points, Position};
use serde::{Deserialize, Serialize};

use crate::action::Action;

/// An eater about to join a world. The world chooses whatever is left open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Newcomer {
    /// Its name, which by default is that of its colour.
    pub name: Option<String>,
    /// Its colour, which by default is the first that is free.
    pub color: Option<Color>,
    /// Its cell, which by default is the map's next start cell, or else a free cell at random.
    pub position: Option<Position>,
    /// Whether a wall or an eater at its position makes it start as if it had none, rather than fail.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub or_anywhere: bool,
    /// The way that it faces, which by default is drawn at random.
    pub facing: Option<Direction>,
    /// The score it starts with.
    pub score: Points,
    /// It is taken up in the middle of a game, so the food in its cell is left there.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub resumed: bool,
}

impl Newcomer {
    /// This newcomer, with a name.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// This newcomer, in a colour.
    pub fn colored(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// This newcomer, starting on a cell.
    pub fn at(self, position: Position) -> Self {
        Self { position: Some(position), ..self }
    }

    /// This newcomer, starting on a cell if that is free. On a random map it may not be.
    pub fn preferring(self, position: Position) -> Self {
        Self { or_anywhere: true, ..self.at(position) }
    }

    /// This newcomer, facing one way.
    pub fn facing(self, direction: Direction) -> Self {
        Self { facing: Some(direction), ..self }
    }

    /// This newcomer, starting with a score.
    pub fn with_score(self, score: Points) -> Self {
        Self { score, ..self }
    }
}

/// What happened to an eater in the latest turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LastTurn {
    /// What it tried to do.
    pub action: Action,
    /// Where it began the turn.
    pub from: Position,
    /// Where its motion took it, before any teleport.
    pub reached: Position,
    /// Whether a wall stopped it.
    pub bumped: bool,
    /// Whether it met another eater at [`reached`](Self::reached), and was teleported.
    pub collided: bool,
}

/// An eater on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Eater {
    pub(crate) name: String,
    pub(crate) color: Color,
    pub(crate) position: Position,
    pub(crate) facing: Direction,
    pub(crate) score: Points,
    pub(crate) last_turn: LastTurn,
}

impl Eater {
    /// Its name, which no other eater in the world has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its colour.
    pub fn color(&self) -> Color {
        self.color
    }

    /// The cell it is in.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The direction of its last move or jump, blocked or not.
    pub fn facing(&self) -> Direction {
        self.facing
    }

    /// Its score.
    pub fn score(&self) -> Points {
        self.score
    }

    /// What happened to it in the latest turn. Before its first, it has stood still.
    pub fn last_turn(&self) -> LastTurn {
        self.last_turn
    }

    pub(crate) fn gain(&mut self, points: Points) {
        self.score = self.score.saturating_add(points);
    }
}
