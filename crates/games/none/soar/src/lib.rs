//! No game at all: one agent with empty links, for which a turn is a decision.
//!
//! This crate is internal to eaters, and may change in any release.

#![forbid(unsafe_code)]

use std::fmt;

use eaters_game::{
    Advice, BoardError, Draw, End, Game, GameInfo, GameSetup, LabSupport, Link, NoBots, NoOptions,
    PlayerStatus, Problem, Seat, SeatError, TurnLength,
    drawing::{Frame, Look, PlayerView, Terminal},
    spread_seed,
};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};
use soar_sml::Agent;

const AGENT_NAME: &str = "agent";

/// How long an agent may run. The default is a million decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// The most decisions, if there is a limit.
    pub turns: Option<u32>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { turns: Some(1_000_000) }
    }
}

impl GameSetup<NoGame> for Setup {
    fn limit_turns(&mut self, turns: Option<u32>) {
        self.turns = turns;
    }
}

/// The action of every turn, since there is no world to act in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoAction {}

impl fmt::Display for NoAction {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

/// A run of one Soar agent, as a [`Game`]. It only counts the decisions.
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
    const INFO: GameInfo = GameInfo {
        turns: 10_000,
        turn_length: TurnLength::NoWorld,
        ..GameInfo::new("none", "--game none")
    };

    type Setup = Setup;
    type StartOptions = NoOptions;
    type Action = NoAction;
    type Link = EmptyLinks;
    type BotSpec = NoBots;

    fn start(setup: &Setup, _: Seed) -> Result<Self, BoardError> {
        Ok(Self { setup: *setup, turn: 0, has_agent: false })
    }

    fn join(&mut self, _: &NoOptions) -> Result<(), SeatError> {
        if self.has_agent {
            return Err(SeatError::refused("--game none runs one agent at a time"));
        }
        self.has_agent = true;
        Ok(())
    }

    fn leave(&mut self, seat: Seat) -> Result<(), SeatError> {
        if seat.0 >= self.seats() {
            return Err(SeatError::Vacant(seat));
        }
        self.has_agent = false;
        Ok(())
    }

    fn step(&mut self, _: &[NoAction]) {
        self.turn = self.turn.saturating_add(1);
    }

    fn turn(&self) -> u32 {
        self.turn
    }

    fn has_turn_limit(&self) -> bool {
        self.setup.turns.is_some()
    }

    fn end(&self) -> Option<End> {
        (self.turn >= self.setup.turns.unwrap_or(u32::MAX)).then_some(End::TurnLimit)
    }

    fn seats(&self) -> usize {
        self.has_agent.into()
    }

    fn status(&self, seat: Seat) -> Option<PlayerStatus<'_>> {
        (seat.0 < self.seats())
            .then(|| PlayerStatus { name: AGENT_NAME, ..PlayerStatus::default() })
    }
}

impl Draw for NoGame {
    const WEB: &[(&str, &str)] = &[("lab.js", include_str!("../web/lab.js"))];

    fn text(&self, _: Option<Seat>, _: Terminal) -> String {
        format!("decision {}\n", self.turn)
    }

    fn looks(&self) -> Vec<(char, Look)> {
        Vec::new()
    }

    fn pieces(&self, labels: &[String], _: &[NoAction]) -> Frame {
        let player = |label: &String| PlayerView {
            name: AGENT_NAME.to_owned(),
            label: label.clone(),
            color: "blue",
            mark: 'A',
            ..PlayerView::default()
        };
        Frame { turn: self.turn, players: labels.iter().map(player).collect(), ..Frame::default() }
    }
}

impl LabSupport for NoGame {}

/// Links that nothing writes to or reads from.
#[derive(Debug)]
pub struct EmptyLinks;

impl Link<NoGame> for EmptyLinks {
    fn new(_: &NoGame, _: Seat) -> Self {
        Self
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
    fn take_action(&mut self) -> Option<NoAction> {
        Some(NoAction {})
    }

    fn explain(&self, problem: Problem, _: &NoGame, _: Seat) -> Advice {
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
            _ => return Advice::default(),
        };
        Advice { situation: String::new(), hint: Some(hint) }
    }

    /// A seed that fits is passed on as it is, so that a run repeats that of plain Soar.
    fn soar_seed(seed: Seed) -> u32 {
        seed.0.try_into().unwrap_or_else(|_| spread_seed(seed))
    }
}
