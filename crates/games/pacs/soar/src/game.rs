//! Pacs as a [`Game`].

use std::fmt;

use eaters_game::{
    BoardError, End, Example, Feature, Game, GameInfo, NoOptions, PlayerStatus, Seat, SeatError,
    Status, TurnLength,
};
use eaters_grid::Seed;
use pacs_engine::{Answer, Ending, Events, Maze, State, View};

use crate::{action::Action, bots::PacsBot, link::PacsLink, setup::Setup};

/// A game of Pacs in progress. The pacs of a seat that nobody has taken stand still.
#[derive(Clone, Debug)]
pub struct Pacs {
    engine: pacs_engine::Game,
    pub(crate) seed: Seed,
    seats: usize,
    /// A drawn board may start late in a game, so this is not always the engine's count.
    turn: u32,
    turn_limit: Option<u32>,
    last_answers: [Answer; 2],
    last_events: Events,
}

impl Pacs {
    /// The names of the players, by seat.
    pub const NAMES: [&str; 2] = ["yellow", "blue"];

    /// The engine's name for a seat. Any after the first is the second.
    pub fn side(seat: Seat) -> pacs_engine::Seat {
        pacs_engine::Seat::BOTH[seat.0.min(1)]
    }

    /// The engine's game.
    pub fn engine(&self) -> &pacs_engine::Game {
        &self.engine
    }

    /// The walls.
    pub fn maze(&self) -> &Maze {
        self.engine.maze()
    }

    /// The whole position, with no fog.
    pub fn state(&self) -> &State {
        self.engine.state()
    }

    /// What the player in a seat is told this turn.
    pub fn view(&self, seat: Seat) -> View {
        self.engine.view(Self::side(seat))
    }

    /// The answers of the latest turn as the referee read them, by seat.
    pub fn last_answers(&self) -> &[Answer; 2] {
        &self.last_answers
    }

    /// What happened in the latest turn.
    pub fn last_events(&self) -> &Events {
        &self.last_events
    }
}

impl fmt::Display for Pacs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.engine.fmt(f)
    }
}

impl Game for Pacs {
    const INFO: GameInfo = GameInfo {
        min_seats: 2,
        max_seats: 2,
        plays_solo: false,
        turns: 200,
        max_turns: 200,
        turn_length: TurnLength::AtMost(500),
        idle_end: None,
        features: &[Feature::Maps],
        examples: &[
            Example { name: "forager", files: &["pacs/forager.soar"] },
            // Its own file only sources these two, which a built-in agent cannot do.
            Example { name: "seer", files: &["pacs/forager.soar", "pacs/beliefs.soar"] },
        ],
        default_players: &["seer", "heuristic"],
        typical_input: Some("pac"),
        signed_seeds: true,
        ..GameInfo::new("pacs", "Pacs")
    };

    type Setup = Setup;
    type StartOptions = NoOptions;
    type Action = Action;
    type Link = PacsLink;
    type BotSpec = PacsBot;

    fn start(setup: &Setup, seed: Seed) -> Result<Self, BoardError> {
        let engine = setup.game(seed);
        Ok(Self {
            engine: engine.map_err(|cause| BoardError::new(format_args!("the board, {cause}")))?,
            seed,
            seats: 0,
            turn: 0,
            turn_limit: setup.turns,
            last_answers: Default::default(),
            last_events: Events::default(),
        })
    }

    fn join(&mut self, _: &NoOptions) -> Result<(), SeatError> {
        if self.seats == Self::INFO.max_seats {
            return Err(SeatError::refused("Pacs is for two players"));
        }
        if self.turn > 0 {
            return Err(SeatError::refused("players of Pacs join before the first turn"));
        }
        self.seats += 1;
        Ok(())
    }

    fn leave(&mut self, seat: Seat) -> Result<(), SeatError> {
        if seat.0 >= self.seats {
            return Err(SeatError::Vacant(seat));
        }
        if seat.0 + 1 < self.seats {
            return Err(SeatError::refused("in Pacs, the second player leaves first"));
        }
        self.seats -= 1;
        Ok(())
    }

    fn step(&mut self, actions: &[Action]) {
        self.last_answers = pacs_engine::Seat::BOTH.map(|side| match actions.get(side.index()) {
            Some(action) => self.engine.parse_answer(side, action.line()),
            None => Answer::default(),
        });
        self.last_events = self.engine.play(&self.last_answers);
        self.turn += 1;
    }

    fn forfeit() -> Action {
        Action::MISSING
    }

    fn turn(&self) -> u32 {
        self.turn
    }

    fn has_turn_limit(&self) -> bool {
        true
    }

    fn end(&self) -> Option<End> {
        let Some(outcome) = self.state().outcome() else {
            let is_cut_short = self.turn_limit.is_some_and(|limit| self.turn >= limit);
            return is_cut_short.then_some(End::TurnLimit);
        };
        Some(match outcome.ending {
            Ending::PlayerOut => End::rule("player-out"),
            Ending::NoPellets => End::rule("pellets-gone"),
            Ending::Unreachable => End::rule("lead-too-great"),
            Ending::TurnLimit => End::TurnLimit,
        })
    }

    fn seats(&self) -> usize {
        self.seats
    }

    fn status(&self, seat: Seat) -> Option<PlayerStatus<'_>> {
        if seat.0 >= self.seats {
            return None;
        }
        let state = self.state();
        let side = Self::side(seat);
        let score =
            state.outcome().map_or(state.score(side), |outcome| outcome.scores[side.index()]);
        let out = match state.status(side) {
            pacs_engine::Status::Playing => None,
            pacs_engine::Status::WipedOut => Some(Status::WipedOut),
            pacs_engine::Status::Invalid => Some(Status::Invalid),
            pacs_engine::Status::TimedOut => Some(Status::TimedOut),
        };
        let name = Self::NAMES[side.index()];
        Some(PlayerStatus { name, score: i64::from(score).into(), out, ..PlayerStatus::default() })
    }
}
