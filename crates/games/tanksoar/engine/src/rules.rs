//! The numbers that a game may change.

use eaters_grid::Points;
use serde::{Deserialize, Serialize};

/// The rules of one game. The default is the tutorial's, to 50 points or 1,000 turns.
///
/// Awards, penalties and costs are all added, so one that hurts is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// A tank's missiles at the start and after a respawn. It can collect more.
    pub missiles: u32,
    /// A tank's health at the start and after a respawn, which is also the most that it can have.
    pub max_health: u32,
    /// A tank's energy at the start and after a respawn, which is also the most that it can have.
    pub max_energy: u32,
    /// Added to health, for a wall or for each other tank in a collision.
    pub collision_health: i32,
    /// Added to energy in each turn with the shields on.
    pub shield_energy: i32,
    /// Added to health by a hit with the shields off.
    pub hit_health: i32,
    /// Added to energy by a hit with the shields on.
    pub hit_energy: i32,
    /// Added to health in each turn on the health charger.
    pub charger_health: i32,
    /// Added to energy in each turn on the energy charger.
    pub charger_energy: i32,
    /// The packs at the start, and the number below which new ones appear.
    pub packs: u32,
    /// The chance in percent that a pack appears, in a turn in which there are too few.
    pub pack_chance: u32,
    /// The missiles in a pack.
    pub pack_missiles: u32,
    /// The age at which a missile first advances two cells, as it then does every third turn.
    pub missile_sprint_age: u32,
    /// Added to the score of a missile's owner when it hits.
    pub hit_award: i32,
    /// Added to the score of a tank that a missile hits.
    pub hit_penalty: i32,
    /// Added to the score of each of a tank's killers.
    pub kill_award: i32,
    /// Added to the score of a tank that dies.
    pub death_penalty: i32,
    /// The longest path along which a tank is heard.
    pub sound_distance: u32,
    /// After this many turns without a shot, every tank respawns.
    pub stalemate_turns: u32,
    /// The game ends after this many turns.
    pub turns: Option<u32>,
    /// The game ends when a tank has at least this score.
    pub winning_score: Option<Points>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            missiles: 15,
            max_health: 1000,
            max_energy: 1000,
            collision_health: -100,
            shield_energy: -20,
            hit_health: -400,
            hit_energy: -250,
            charger_health: 250,
            charger_energy: 250,
            packs: 3,
            pack_chance: 5,
            pack_missiles: 7,
            missile_sprint_age: 1,
            hit_award: 2,
            hit_penalty: -1,
            kill_award: 3,
            death_penalty: -2,
            sound_distance: 7,
            stalemate_turns: 100,
            turns: Some(1000),
            winning_score: Some(50),
        }
    }
}

/// A reason that a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// A tank reached the winning score.
    WinningScore,
    /// The last turn has been played.
    TurnLimit,
}

impl End {
    /// Its name in results and replays.
    pub const fn name(self) -> &'static str {
        match self {
            Self::WinningScore => "winning-score",
            Self::TurnLimit => "turn-limit",
        }
    }
}
