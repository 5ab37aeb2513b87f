//! Pacs as a [`Game`].

use eaters_engine::Seed;
use pacs_engine::{Answer, Ending};

use super::{
    action::Action,
    game::{Entrant, Pacs},
    link::PacsLink,
    native::Native,
    setup::{Setup, official_seed},
};
use crate::{
    error::PlayError,
    game::{Game, Piece, Seat},
    outcome::Status,
};

impl Game for Pacs {
    const NAME: &'static str = "pacs";
    const MAX_SEATS: usize = 2;
    const NOBODY_CAN_ACT: Option<&'static str> = None;

    type Setup = Setup;
    type Entrant = Entrant;
    type Action = Action;
    type Native = Native;
    type Link = PacsLink;

    fn start(setup: &Setup, seed: Seed) -> Result<Self, PlayError> {
        let engine = setup.game(seed).map_err(|it| PlayError::Setup(format!("the board, {it}")))?;
        let (seats, turn, last_answers, last_events) = Default::default();
        Ok(Self { engine, seed, seats, turn, turn_limit: setup.turns, last_answers, last_events })
    }

    fn seed_text(seed: Seed) -> String {
        official_seed(seed).to_string()
    }

    fn settle(setup: &Setup, seed: Seed) -> Setup {
        setup.settled(seed)
    }

    fn join(&mut self, _: &Entrant) -> Result<(), PlayError> {
        if self.seats == Self::MAX_SEATS {
            return Err(PlayError::Setup("Pacs is for two players".to_owned()));
        } else if self.turn > 0 {
            return Err(PlayError::Setup("players of Pacs join before the first turn".to_owned()));
        }
        self.seats += 1;
        Ok(())
    }

    fn leave(&mut self, seat: Seat) -> Result<(), PlayError> {
        match self.seats.checked_sub(seat.0) {
            None | Some(0) => return Err(seat.vacancy()),
            Some(1) => self.seats -= 1,
            _ => {
                return Err(PlayError::Setup("in Pacs, the second player leaves first".to_owned()));
            }
        }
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

    fn end(&self) -> Option<&'static str> {
        let is_cut_short = self.turn_limit.is_some_and(|limit| self.turn >= limit);
        let ending = self.state().outcome().map(|outcome| outcome.ending);
        Some(match ending.or(is_cut_short.then_some(Ending::TurnLimit))? {
            Ending::PlayerOut => "player-out",
            Ending::NoPellets => "pellets-gone",
            Ending::Unreachable => "lead-too-great",
            Ending::TurnLimit => "turn-limit",
        })
    }

    fn seats(&self) -> usize {
        self.seats
    }

    fn piece(&self, seat: Seat) -> Option<Piece<'_>> {
        let (state, side) = (self.state(), Self::side(seat));
        let score = state.outcome().map_or(state.score(side), |it| it.scores[side.index()]);
        let out = match state.status(side) {
            pacs_engine::Status::Playing => None,
            pacs_engine::Status::WipedOut => Some(Status::WipedOut),
            pacs_engine::Status::Invalid => Some(Status::Invalid),
            pacs_engine::Status::TimedOut => Some(Status::TimedOut),
        };
        let name = Self::NAMES[side.index()];
        (seat.0 < self.seats).then(|| Piece { name, score: score.into(), out, ..Piece::default() })
    }
}
