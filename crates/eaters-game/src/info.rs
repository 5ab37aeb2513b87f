//! The facts that hold for every game of one kind.

use eaters_grid::Seed;

use crate::end::End;

/// The facts about a kind of game. Give those that differ, and take the rest from [`GameInfo::new`].
#[derive(Clone, Copy, Debug)]
pub struct GameInfo {
    /// The game's name in flags, scenarios and replays.
    pub name: &'static str,
    /// The game's name in a sentence.
    pub title: &'static str,
    /// The starts of the words that name the game, such as `cmd:`, if users do not give its name.
    pub prefixes: &'static [&'static str],
    /// The fewest players in one game.
    pub min_seats: usize,
    /// The most players in one game.
    pub max_seats: usize,
    /// Whether players come and go during a game. If not, the lab keeps every seat filled.
    pub open_seats: bool,
    /// Whether a player's score says anything of it when it plays alone.
    pub plays_solo: bool,
    /// The turns of a scenario's case or a tournament's game, unless the user says otherwise. A
    /// plain `run` has the limit of the default [`Setup`](crate::Game::Setup), which may be longer.
    pub turns: u32,
    /// The most turns that a game can be given.
    pub max_turns: u32,
    /// How long a Soar agent thinks in one turn.
    pub turn_length: TurnLength,
    /// How many decisions a turn of a thoughtful agent takes, for default time limits.
    pub usual_decisions: u32,
    /// The name of the end at which no player can act. Without one, such a game is played out.
    pub idle_end: Option<&'static str>,
    /// The optional parts of a game that this one has.
    pub features: &'static [Feature],
    /// The numbers of its own that the game keeps for each player, such as `kills`.
    pub stats: &'static [&'static str],
    /// The Soar agents that are built into the program.
    pub examples: &'static [Example],
    /// Who plays when the user names nobody.
    pub default_players: &'static [&'static str],
    /// An attribute of the input link that only this game has, which gives its agents away.
    pub typical_input: Option<&'static str>,
    /// Whether users write seeds as signed numbers, as some referees do.
    pub signed_seeds: bool,
}

/// How long a Soar agent thinks in one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnLength {
    /// A turn is one decision, unless the user gives agents time to think.
    OneDecision,
    /// The agents run together until each has finished its turn, for at most this many decisions.
    AtMost(u32),
    /// Each agent runs by itself until it has finished its turn. An interrupt then has an author,
    /// who idles from then on unless somebody is debugging, and an agent may wait on purpose.
    UntilOutput,
    /// There is no world to act in. A turn is a decision, the agent need give no commands, and a
    /// run ends where plain Soar's would.
    NoWorld,
}

/// A part that only some games have. A scenario key or a flag about a missing part is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// The game is played on a map, which the user can choose.
    Maps,
    /// A scenario can change the rules and the rest of the set-up.
    Rules,
    /// A player has a say in how it starts.
    StartOptions,
    /// Each player is in one cell, and can bump into walls.
    Positions,
    /// A scenario can give the game `settings`, which only the game understands.
    Settings,
}

/// A Soar agent that is built into the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    /// The word that names it.
    pub name: &'static str,
    /// Its files under `examples/agents`, which are loaded in order.
    pub files: &'static [&'static str],
}

impl GameInfo {
    /// The facts of a game for one player, in which a turn is one decision.
    pub const fn new(name: &'static str, title: &'static str) -> Self {
        Self {
            name,
            title,
            prefixes: &[],
            min_seats: 1,
            max_seats: 1,
            open_seats: false,
            plays_solo: true,
            turns: 1000,
            max_turns: u32::MAX,
            turn_length: TurnLength::OneDecision,
            usual_decisions: 1,
            idle_end: Some("no-player-can-act"),
            features: &[],
            stats: &[],
            examples: &[],
            default_players: &[],
            typical_input: None,
            signed_seeds: false,
        }
    }

    /// Whether the game has an optional part.
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// Whether there is a world to act in.
    pub const fn has_world(&self) -> bool {
        !matches!(self.turn_length, TurnLength::NoWorld)
    }

    /// Whether the user can give agents more decisions in a turn.
    pub const fn allows_thinking(&self) -> bool {
        matches!(self.turn_length, TurnLength::OneDecision)
    }

    /// Whether a turn is one of Soar's decisions, unless agents are given time to think.
    pub const fn turn_is_decision(&self) -> bool {
        matches!(self.turn_length, TurnLength::OneDecision | TurnLength::NoWorld)
    }

    /// The end of a game in which no player can act, unless such a game is played out.
    pub fn nobody_can_act(&self) -> Option<End> {
        if self.has_world() { self.idle_end.map(End::rule) } else { Some(End::Halted) }
    }

    /// Writes a seed as this game's users do.
    pub fn seed_text(&self, seed: Seed) -> String {
        if self.signed_seeds { seed.0.cast_signed().to_string() } else { seed.to_string() }
    }

    /// Reads a seed as this game's users write it.
    pub fn parse_seed(&self, text: &str) -> Option<Seed> {
        if self.signed_seeds {
            text.parse().ok().map(|number: i64| Seed(number.cast_unsigned()))
        } else {
            text.parse().ok()
        }
    }
}
