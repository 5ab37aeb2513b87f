//! Everything that changes during a game, and how a game ends.

use std::cmp::Ordering;

use crate::cell::{Cell, CellSet};
use crate::pac::{Kind, Pac, PacKey, PacSet, Seat};

/// The turn on which a game stops if nothing has decided it.
pub const LAST_TURN: u16 = 200;

/// The points for a super pellet. A small one is worth 1.
pub const SUPER_VALUE: u16 = 10;

/// Whether a player is still in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// It has a living pac and has always answered properly.
    Playing,
    /// Its last pac has died.
    WipedOut,
    /// It gave a faulty answer.
    Invalid,
    /// It gave no answer.
    TimedOut,
}

impl Status {
    /// One word for it: `ok`, `wiped`, `invalid` or `timeout`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Playing => "ok",
            Self::WipedOut => "wiped",
            Self::Invalid => "invalid",
            Self::TimedOut => "timeout",
        }
    }
}

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// A player's [`Status`] is no longer `Playing`.
    PlayerOut,
    /// Every pellet has been eaten.
    NoPellets,
    /// The lead is greater than the points left.
    Unreachable,
    /// The last turn was played.
    TurnLimit,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Outcome {
    /// What ended it.
    pub ending: Ending,
    /// The final scores by seat, with any award.
    pub scores: [u16; 2],
    /// The player who was given the points left, for being the only one still in.
    pub awarded: Option<Seat>,
}

impl Outcome {
    /// The winner, or `None` for a draw.
    ///
    /// Quirk (a fault is not a loss): only the scores count, so a player who is out can still win.
    pub fn winner(&self) -> Option<Seat> {
        match self.scores[0].cmp(&self.scores[1]) {
            Ordering::Greater => Some(Seat::First),
            Ordering::Less => Some(Seat::Second),
            Ordering::Equal => None,
        }
    }
}

/// The whole position between two turns, with the timers as the coming turn's input shows them.
///
/// It is under 256 bytes and holds no pointer, so copying it is the way to look ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(crate) pellets: CellSet,
    pub(crate) supers: CellSet,
    pub(crate) pacs: [Pac; PacKey::COUNT],
    pub(crate) present: PacSet,
    pub(crate) living: PacSet,
    pub(crate) scores: [u16; 2],
    pub(crate) points_left: u16,
    pub(crate) turns_played: u16,
    pub(crate) out: [Option<Status>; 2],
    pub(crate) ending: Option<Ending>,
}

impl State {
    /// A position with these pellets, no pacs and no score. A cell in both sets holds a super.
    pub fn new(pellets: CellSet, supers: CellSet) -> Self {
        let pellets = pellets - supers;
        Self {
            pellets,
            supers,
            pacs: [Pac::new(Cell(0), Kind::Rock); PacKey::COUNT],
            present: PacSet::EMPTY,
            living: PacSet::EMPTY,
            scores: [0; 2],
            points_left: pellets.len() as u16 + supers.len() as u16 * SUPER_VALUE,
            turns_played: 0,
            out: [None; 2],
            ending: None,
        }
    }

    /// Puts a living pac on the board, in place of any with that key. It eats nothing yet.
    #[inline]
    pub fn place(&mut self, key: PacKey, pac: Pac) {
        self.pacs[key.index()] = pac;
        self.present.insert(key);
        self.living.insert(key);
    }

    /// The pac with this key, living or dead, if the game has one.
    #[inline]
    pub fn pac(&self, key: PacKey) -> Option<&Pac> {
        self.present.contains(key).then(|| &self.pacs[key.index()])
    }

    /// Every pac, living or dead, by id and then seat.
    pub fn pacs(&self) -> impl Iterator<Item = (PacKey, &Pac)> {
        self.present.iter().map(|key| (key, &self.pacs[key.index()]))
    }

    /// The pacs that are alive.
    #[inline]
    pub fn living(&self) -> PacSet {
        self.living
    }

    /// The cells that hold a small pellet.
    #[inline]
    pub fn pellets(&self) -> &CellSet {
        &self.pellets
    }

    /// The cells that hold a super pellet.
    #[inline]
    pub fn supers(&self) -> &CellSet {
        &self.supers
    }

    /// The value of all pellets on the board.
    #[inline]
    pub fn points_left(&self) -> u16 {
        self.points_left
    }

    /// What `seat` has eaten. The closing award is only in the [`Outcome`].
    #[inline]
    pub fn score(&self, seat: Seat) -> u16 {
        self.scores[seat.index()]
    }

    /// How many turns have been played.
    #[inline]
    pub fn turns_played(&self) -> u16 {
        self.turns_played
    }

    /// Whether `seat` is still in, and if not, why.
    #[inline]
    pub fn status(&self, seat: Seat) -> Status {
        let alive = !self.living.of(seat).is_empty();
        self.out[seat.index()].unwrap_or(if alive { Status::Playing } else { Status::WipedOut })
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let ending = self.ending?;
        let awarded = self.award();
        let mut scores = self.scores;
        if let Some(seat) = awarded {
            scores[seat.index()] = scores[seat.index()].saturating_add(self.points_left);
        }
        Some(Outcome { ending, scores, awarded })
    }

    /// Quirk (no award): nothing is given on the last turn, nor when both players are out.
    fn award(&self) -> Option<Seat> {
        let is_in = |seat: Seat| self.status(seat) == Status::Playing;
        if self.turns_played >= LAST_TURN {
            return None;
        }
        Seat::BOTH.into_iter().find(|&seat| is_in(seat) && !is_in(seat.other()))
    }

    /// What has ended the game, if anything has. This is asked after each step.
    pub(crate) fn decision(&self) -> Option<Ending> {
        if Seat::BOTH.into_iter().any(|seat| self.status(seat) != Status::Playing) {
            Some(Ending::PlayerOut)
        } else if self.points_left == 0 {
            Some(Ending::NoPellets)
        } else if self.scores[0].abs_diff(self.scores[1]) > self.points_left {
            Some(Ending::Unreachable)
        } else if self.turns_played >= LAST_TURN {
            Some(Ending::TurnLimit)
        } else {
            None
        }
    }
}
