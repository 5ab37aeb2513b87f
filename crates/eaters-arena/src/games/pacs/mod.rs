//! Pacs as a [`Game`].
//!
//! ```
//! use std::path::Path;
//! use eaters_arena::{Match, Options, Roster, pacs::{self, Pacs, Setup}};
//!
//! let mut game = Match::<Pacs>::new(&Setup::default(), pacs::seed(-7), Options::default())?;
//! for name in ["greedy", "random"] {
//!     game.join(Roster::new(&[]).player(name, Path::new("."))?)?;
//! }
//! game.play(200)?;
//! assert_eq!(game.outcome()?.winner(), Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
mod belief;
mod command;
mod game;
mod link;
mod native;
mod node;
mod pipes;
mod scene;
mod setup;
mod text;

use std::path::Path;

use eaters_engine::Seed;
use eaters_formats::read_text;
use pacs_engine::{Answer, DrawingError, Ending};

pub use self::{
    action::Action,
    command::Command,
    game::{Entrant, Pacs},
    native::{Builtin, Native},
    setup::{Setup, official_seed, seed},
    text::game_text,
};
use crate::{
    drawing::{Scene, Stage, Terminal},
    error::{PlayError, PlayerError},
    game::{Bot, Game, Piece, Seat, Tracker},
    outcome::Status,
    setup::SetupError,
};

/// The name of the one built-in map.
const OFFICIAL: &str = "official";

impl Game for Pacs {
    const NAME: &'static str = "pacs";
    const TITLE: &'static str = "Pacs";
    const MIN_SEATS: usize = 2;
    const MAX_SEATS: usize = 2;
    const TURNS: u32 = 200;
    const MAX_TURNS: u32 = Self::TURNS;
    const NOBODY_CAN_ACT: Option<&'static str> = None;
    const FOREIGN_KEYS: &[&str] = &[
        "facing",
        "start_score",
        "start",
        "rules",
        "setup",
        "think",
        "position",
        "max_wall_bumps",
    ];
    const EXAMPLES: &[(&str, &[&str])] = &[
        ("forager", &["pacs/forager.soar"]),
        // Its own file only sources these two, which a built-in agent cannot do.
        ("seer", &["pacs/forager.soar", "pacs/beliefs.soar"]),
    ];
    const DEFAULT_PLAYERS: &[&str] = &["seer", "heuristic"];
    const OPEN_SEATS: bool = false;
    const STEPS_BY_DECISION: bool = false;
    const TYPICAL_INPUT: Option<&'static str> = Some("pac");
    const WEB: &[(&str, &str)] =
        &[("drawing.js", include_str!("drawing.js")), ("lab.js", include_str!("lab.js"))];

    type Setup = Setup;
    type Entrant = Entrant;
    type Action = Action;
    type Native = Native;
    type Link = link::PacsLink;

    fn maps() -> Vec<(&'static str, &'static str)> {
        vec![(OFFICIAL, "The maze that the contest's referee makes from the seed")]
    }

    fn on_map(setup: &Setup, map: &Path) -> Result<Setup, SetupError> {
        if map == Path::new(OFFICIAL) {
            return Ok(Setup { board: None, turns: setup.turns });
        }
        Self::on_drawing(setup, &read_text(map)?).map_err(|error| {
            SetupError::new(format!("{}:{}: {error}", map.display(), error.line().unwrap_or(1)))
        })
    }

    fn on_drawing(setup: &Setup, drawing: &str) -> Result<Setup, SetupError> {
        let refuse = |it: DrawingError| SetupError::in_drawing(it.line, &it.cause, &it);
        Ok(Setup { turns: setup.turns, ..Setup::drawn(drawing).map_err(refuse)? })
    }

    fn limit_turns(setup: &mut Setup, turns: Option<u32>) {
        setup.turns = turns.filter(|&turns| turns < Self::TURNS);
    }

    fn settle(setup: &Setup, seed: Seed) -> Setup {
        setup.settled(seed)
    }

    fn seed_text(seed: Seed) -> String {
        official_seed(seed).to_string()
    }

    fn parse_seed(text: &str) -> Option<Seed> {
        text.parse().ok().map(seed)
    }

    fn native_names() -> Vec<&'static str> {
        Builtin::ALL.iter().map(|player| player.name()).collect()
    }

    fn parse_native(word: &str, folder: &Path) -> Option<Result<Native, PlayerError>> {
        match word.strip_prefix("cmd:") {
            Some(line) => Some(Command::new(line, folder).map(Native::Command)),
            None => Builtin::named(word).map(Native::Builtin).map(Ok),
        }
    }

    fn bot(&self, native: &Native, seat: Seat) -> Result<Box<dyn Bot<Self>>, PlayError> {
        Ok(match native {
            Native::Builtin(it) => Box::new(it.player(self.seed.0.rotate_left(1) ^ seat.0 as u64)),
            Native::Command(command) => Box::new(command.start()?),
        })
    }

    fn starts_processes(native: &Native) -> bool {
        matches!(native, Native::Command(_))
    }

    fn start(setup: &Setup, seed: Seed) -> Result<Self, PlayError> {
        let engine = setup.game(seed).map_err(|it| PlayError::Setup(format!("the board, {it}")))?;
        let (seats, turn, last_answers, last_events) = Default::default();
        Ok(Self { engine, seed, seats, turn, turn_limit: setup.turns, last_answers, last_events })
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

    fn text(&self, fog: Option<Seat>, terminal: Terminal) -> String {
        game_text(&self.engine, Self::NAMES, fog.map(Self::side), terminal)
    }

    fn stage(&self) -> Stage {
        scene::stage(self)
    }

    fn pieces(&self, labels: &[String], actions: &[Action]) -> Scene {
        scene::pieces(self, labels, actions)
    }

    fn cells(&self, indices: impl Iterator<Item = usize>) -> Vec<char> {
        indices.map(|index| scene::key(self, index, None)).collect()
    }

    fn tracker(seat: Seat) -> Option<Tracker<Self>> {
        (seat.0 < Self::MAX_SEATS).then(|| Box::new(belief::tracker(seat)) as _)
    }
}
