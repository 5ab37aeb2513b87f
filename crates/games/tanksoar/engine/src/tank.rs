//! The tanks themselves.

use eaters_grid::{Color, Direction, Points, Position};
use serde::{Deserialize, Serialize};

use crate::{action::Action, rules::Rules};

/// A tank about to join a world. The world chooses whatever is left open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Newcomer {
    /// Its name, which by default is that of its colour.
    pub name: Option<String>,
    /// Its colour, which by default is the first that is free.
    pub color: Option<Color>,
    /// Its cell. Without one that is free, it takes the map's next start, or else a cell at random.
    pub position: Option<Position>,
    /// The way that it faces, which by default is that of its start, or else is drawn at random.
    pub facing: Option<Direction>,
    /// The score it starts with.
    pub score: Points,
    /// Its health, which by default is the most. More than that lasts until it first changes.
    pub health: Option<u32>,
    /// Its energy, which by default is the most. More than that lasts until it first changes.
    pub energy: Option<u32>,
    /// Its missiles, which by default are as many as after a respawn.
    pub missiles: Option<u32>,
    /// Whether its shields are on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shields: bool,
    /// Whether its radar is on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub radar: bool,
    /// How far its radar is set to reach. By default, 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radar_setting: Option<u8>,
    /// It is taken up in the middle of a game, so its cell may hold a charger.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub resumed: bool,
}

/// What a tank has done and suffered in a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Its missiles that hit a tank, shielded or not.
    pub hits: u32,
    /// The deaths for which it was paid, by missile or by collision.
    pub kills: u32,
    /// Its own deaths.
    pub deaths: u32,
}

/// What happened to a tank in the latest turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LastTurn {
    /// What it tried to do.
    pub action: Action,
    /// Where it began the turn.
    pub from: Position,
    /// Where it was before any respawn.
    pub reached: Position,
    /// Whether a wall stopped it.
    pub bumped: bool,
    /// Whether it collided with a tank.
    pub collided: bool,
    /// Whether it gained or lost points, even if they add up to nothing.
    pub scored: bool,
    /// Whether it died.
    pub died: bool,
    /// Whether it was put on the board afresh: after a death or a stalemate, or to join the game.
    pub respawned: bool,
}

/// A set of tanks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Colors(u8);

impl Colors {
    pub(crate) fn with(self, color: Color) -> Self {
        Self(self.0 | 1 << color as u8)
    }

    pub(crate) fn without(self, color: Color) -> Self {
        Self(self.0 & !(1 << color as u8))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn contains(self, color: Color) -> bool {
        self.0 & 1 << color as u8 != 0
    }

    pub(crate) fn len(self) -> u32 {
        self.0.count_ones()
    }
}

/// The senses that are worked out once a turn. The arrays are by compass direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Senses {
    pub(crate) incoming: [bool; 4],
    pub(crate) rwaves: [bool; 4],
    pub(crate) sound: Option<Direction>,
    pub(crate) smell: Option<(Color, u32)>,
    pub(crate) radar_distance: u8,
}

/// A tank on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tank {
    pub(crate) name: String,
    pub(crate) color: Color,
    pub(crate) position: Position,
    pub(crate) facing: Direction,
    pub(crate) score: Points,
    pub(crate) health: u32,
    pub(crate) energy: u32,
    pub(crate) missiles: u32,
    pub(crate) shields: bool,
    pub(crate) radar: bool,
    pub(crate) radar_setting: u8,
    pub(crate) record: Record,
    pub(crate) last_turn: LastTurn,
    pub(crate) senses: Senses,
    /// The way that it is moving in the turn in progress, unless that has been cancelled.
    pub(crate) heading: Option<Direction>,
    /// Whether it has spent a missile in the latest turn.
    pub(crate) has_fired: bool,
    /// The tanks that are to blame for its death in the latest turn.
    pub(crate) killers: Colors,
}

impl Tank {
    /// Its name, which no other tank in the world has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its colour, which no other tank in the world has.
    pub fn color(&self) -> Color {
        self.color
    }

    /// The cell it is in.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The way that its gun and radar point.
    pub fn facing(&self) -> Direction {
        self.facing
    }

    /// Its score.
    pub fn score(&self) -> Points {
        self.score
    }

    /// Its health. At 0 it dies, and respawns in the same turn.
    pub fn health(&self) -> u32 {
        self.health
    }

    /// Its energy, which shields and radar use up.
    pub fn energy(&self) -> u32 {
        self.energy
    }

    /// The missiles that it has left.
    pub fn missiles(&self) -> u32 {
        self.missiles
    }

    /// Whether its shields are on.
    pub fn has_shields_on(&self) -> bool {
        self.shields
    }

    /// Whether its radar is on.
    pub fn has_radar_on(&self) -> bool {
        self.radar
    }

    /// How far its radar is set to reach, on or off.
    pub fn radar_setting(&self) -> u8 {
        self.radar_setting
    }

    /// Its hits, kills and deaths.
    pub fn record(&self) -> Record {
        self.record
    }

    /// What happened to it in the latest turn. Before its first, it has waited.
    pub fn last_turn(&self) -> LastTurn {
        self.last_turn
    }

    /// Whether it was paid for that tank's death in the latest turn.
    pub fn has_killed(&self, victim: &Self) -> bool {
        victim.killers.without(victim.color).contains(self.color)
    }

    /// The cell that it will be in, if nothing more stops it.
    pub(crate) fn target(&self) -> Position {
        self.heading.map_or(self.position, |way| self.position.toward(way, 1))
    }

    pub(crate) fn is_noisy(&self) -> bool {
        self.last_turn.from != self.last_turn.reached || self.last_turn.action.rotation.is_some()
    }

    pub(crate) fn gain(&mut self, points: i32) {
        self.score = self.score.saturating_add(points.into());
        self.last_turn.scored |= points != 0;
    }

    pub(crate) fn add_health(&mut self, change: i32, rules: &Rules) {
        self.health = self.health.saturating_add_signed(change).min(rules.max_health);
    }

    pub(crate) fn add_energy(&mut self, change: i32, rules: &Rules) {
        self.energy = self.energy.saturating_add_signed(change).min(rules.max_energy);
    }

    /// Only the blow that leaves it without health, and any later one, earns a kill.
    pub(crate) fn check_health(&mut self, blamed: Colors) {
        if self.health == 0 {
            self.last_turn.died = true;
            self.killers = self.killers.union(blamed);
        }
    }
}
