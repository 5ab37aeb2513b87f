//! No game at all: one agent with empty links, for which a turn is a decision.

use std::{fmt, path::Path};

use eaters_engine::Seed;
use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Schema};

use crate::{
    drawing::{Role, Scene, Stage, Terminal},
    error::{PlayError, PlayerError},
    finding::Problem,
    game::{Bot, Game, Link, Piece, Seat, spread_seed},
    setup::SetupError,
};

const AGENT_NAME: &str = "agent";

/// How long an agent may run. The default is a million decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// The most decisions, if there is a limit.
    pub turns: Option<u32>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { turns: Some(1_000_000) }
    }
}

/// A turn's action, a way to start or a player that is not an agent: there is none of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Nothing {}

impl fmt::Display for Nothing {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

/// A run of one Soar agent, as a [`Game`]. It only counts the decisions.
///
/// ```
/// use eaters_arena::{Match, Mind, Options, Player, Source, none::{NoGame, Setup}};
/// use eaters_engine::Seed;
///
/// let rules = "sp {give-up (state <s> ^impasse no-change) --> (halt)}";
/// let mut run = Match::<NoGame>::new(&Setup::default(), Seed(1), Options::default())?;
/// run.join(Player::new("quitter", Mind::Soar(Source::Text(rules.into()))))?;
/// run.play(100)?;
/// assert_eq!(run.end(), Some("halted"));
/// # Ok::<(), eaters_arena::PlayError>(())
/// ```
#[derive(Clone, Debug)]
pub struct NoGame {
    setup: Setup,
    turn: u32,
    has_agent: bool,
}

impl fmt::Display for NoGame {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl Game for NoGame {
    const NAME: &'static str = "none";
    const TITLE: &'static str = "--game none";
    const MIN_SEATS: usize = 1;
    const MAX_SEATS: usize = 1;
    const TURNS: u32 = 10_000;
    const NOBODY_CAN_ACT: Option<&'static str> = Some("halted");
    const FOREIGN_KEYS: &[&str] = &[
        "board",
        "map",
        "opponents",
        "facing",
        "start_score",
        "start",
        "rules",
        "setup",
        "think",
        "min_score",
        "min_mean_score",
        "position",
        "max_wall_bumps",
        "max_idle_turns",
        "wins_at_least",
        "clean_output",
    ];
    const EXAMPLES: &[(&str, &[&str])] = &[];
    const DEFAULT_PLAYERS: &[&str] = &[];
    const HAS_WORLD: bool = false;
    const OPEN_SEATS: bool = false;
    const STEPS_BY_DECISION: bool = true;
    const TYPICAL_INPUT: Option<&'static str> = None;
    const WEB: &[(&str, &str)] = &[("lab.js", include_str!("lab.js"))];

    type Setup = Setup;
    type Entrant = Nothing;
    type Action = Nothing;
    type Native = Nothing;
    type Link = Nothing;

    fn maps() -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }

    fn on_map(setup: &Setup, _: &Path) -> Result<Setup, SetupError> {
        Self::on_drawing(setup, "")
    }

    fn on_drawing(_: &Setup, _: &str) -> Result<Setup, SetupError> {
        Err(SetupError::new("--game none has no map"))
    }

    fn limit_turns(setup: &mut Setup, turns: Option<u32>) {
        setup.turns = turns;
    }

    fn settle(setup: &Setup, _: Seed) -> Setup {
        *setup
    }

    fn soar_seed(seed: Seed) -> u32 {
        seed.0.try_into().unwrap_or_else(|_| spread_seed(seed))
    }

    fn native_names() -> Vec<&'static str> {
        Vec::new()
    }

    fn parse_native(_: &str, _: &Path) -> Option<Result<Nothing, PlayerError>> {
        None
    }

    fn bot(&self, _: &Nothing, _: Seat) -> Result<Box<dyn Bot<Self>>, PlayError> {
        Err(PlayError::Setup("--game none is for Soar agents".to_owned()))
    }

    fn start(&setup: &Setup, _: Seed) -> Result<Self, PlayError> {
        Ok(Self { setup, turn: 0, has_agent: false })
    }

    fn join(&mut self, _: &Nothing) -> Result<(), PlayError> {
        if std::mem::replace(&mut self.has_agent, true) {
            return Err(PlayError::Setup("--game none runs one agent at a time".to_owned()));
        }
        Ok(())
    }

    fn leave(&mut self, seat: Seat) -> Result<(), PlayError> {
        self.piece(seat).ok_or_else(|| seat.vacancy())?;
        self.has_agent = false;
        Ok(())
    }

    fn step(&mut self, _: &[Nothing]) {
        self.turn = self.turn.saturating_add(1);
    }

    fn turn(&self) -> u32 {
        self.turn
    }

    fn has_turn_limit(&self) -> bool {
        self.setup.turns.is_some()
    }

    fn end(&self) -> Option<&'static str> {
        (self.turn >= self.setup.turns.unwrap_or(u32::MAX)).then_some("turn-limit")
    }

    fn seats(&self) -> usize {
        self.has_agent.into()
    }

    fn piece(&self, seat: Seat) -> Option<Piece<'_>> {
        (seat.0 < self.seats()).then(|| Piece { name: AGENT_NAME, ..Piece::default() })
    }

    fn text(&self, _: Option<Seat>, _: Terminal) -> String {
        format!("decision {}\n", self.turn)
    }

    fn stage(&self) -> Stage {
        Stage { game: Self::NAME, ..Stage::default() }
    }

    fn pieces(&self, labels: &[String], _: &[Nothing]) -> Scene {
        let role = |label: &String| Role {
            name: AGENT_NAME.to_owned(),
            label: label.clone(),
            color: "blue",
            mark: 'A',
            ..Role::default()
        };
        Scene { turn: self.turn, players: labels.iter().map(role).collect(), ..Scene::default() }
    }

    fn cells(&self, _: impl Iterator<Item = usize>) -> Vec<char> {
        Vec::new()
    }
}

impl Link<NoGame> for Nothing {
    const DECISIONS_PER_TURN: u32 = 1;

    fn schema(_: &Setup) -> Option<Schema> {
        None
    }

    fn new(_: &NoGame, _: Seat) -> Self {
        Self {}
    }

    fn write_input(&mut self, _: &Agent, _: &NoGame, _: Seat) -> soar_sml::Result<()> {
        Ok(())
    }

    fn read_output(
        &mut self,
        _: &Agent,
        _: &mut dyn FnMut(Problem, &dyn fmt::Display),
    ) -> soar_sml::Result<bool> {
        Ok(true)
    }

    /// A decision is all that is asked of the agent, so it is never idle.
    fn take_action(&mut self) -> Option<Self> {
        Some(Self {})
    }

    fn explain(&self, problem: Problem, _: &NoGame, _: Seat) -> String {
        let hint = match problem {
            Problem::OperatorTie | Problem::OperatorConflict => {
                "give preferences that leave one operator or only indifferent ones, or rules that \
                 resolve the impasse in its substate."
            }
            Problem::OperatorNoChange => {
                "an operator stays selected until its proposal stops matching, so applying it must \
                 change something that the proposal tests."
            }
            Problem::StateNoChange => {
                "if the agent has finished, have a rule call (halt). If it is waiting for input, put \
                 `soar wait-snc on` in its file."
            }
            _ => return String::new(),
        };
        format!("Hint: {hint}")
    }
}
