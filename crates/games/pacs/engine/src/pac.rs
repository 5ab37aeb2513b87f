//! Players' seats, and the pacs that they own.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use crate::cell::Cell;

/// Which of the two players: the referee's player 0 or player 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Seat {
    /// Player 0.
    First,
    /// Player 1.
    Second,
}

impl Seat {
    /// Both seats, in order.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The seat's number, 0 or 1, for indexing pairs.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The opponent's seat.
    #[inline]
    pub const fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }
}

/// A pac's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Beats scissors.
    Rock,
    /// Beats rock.
    Paper,
    /// Beats paper.
    Scissors,
}

impl Kind {
    /// The three types, each beaten by the next.
    pub const ALL: [Self; 3] = [Self::Rock, Self::Paper, Self::Scissors];

    /// The type that beats this one.
    #[inline]
    pub const fn predator(self) -> Self {
        match self {
            Self::Rock => Self::Paper,
            Self::Paper => Self::Scissors,
            Self::Scissors => Self::Rock,
        }
    }

    /// The type that this one beats.
    #[inline]
    pub const fn prey(self) -> Self {
        self.predator().predator()
    }

    /// Whether a pac of this type kills an enemy of type `other`.
    #[inline]
    pub fn beats(self, other: Self) -> bool {
        other.predator() == self
    }

    /// The protocol's word: `ROCK`, `PAPER` or `SCISSORS`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Rock => "ROCK",
            Self::Paper => "PAPER",
            Self::Scissors => "SCISSORS",
        }
    }

    /// The type with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A pac's number within its team, from 0 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PacId(u8);

impl PacId {
    /// The most pacs that a player can have.
    pub const COUNT: usize = 5;

    /// Every id, in order.
    pub const ALL: [Self; Self::COUNT] = [Self(0), Self(1), Self(2), Self(3), Self(4)];

    /// The id with this number, if it is below [`PacId::COUNT`].
    pub fn new(number: usize) -> Option<Self> {
        Self::ALL.get(number).copied()
    }

    /// The number, for indexing tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The type that a pac with this id starts as.
    pub const fn starting_kind(self) -> Kind {
        Kind::ALL[self.index() % 3]
    }
}

impl fmt::Display for PacId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Names one pac of either player. Keys sort by id, then by seat.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PacKey(u8);

impl PacKey {
    /// The most pacs that a game can have.
    pub const COUNT: usize = 2 * PacId::COUNT;

    /// The pac of `seat` that has this id.
    #[inline]
    pub const fn new(seat: Seat, id: PacId) -> Self {
        Self(2 * id.0 + seat as u8)
    }

    /// Its owner.
    #[inline]
    pub const fn seat(self) -> Seat {
        Seat::BOTH[self.index() % 2]
    }

    /// Its number within its team.
    #[inline]
    pub const fn id(self) -> PacId {
        PacId(self.0 / 2)
    }

    /// Twice the id plus the seat, for indexing tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Debug for PacKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}:{}", self.seat(), self.id())
    }
}

/// A set of pacs of either player, which iterates in the order of their keys.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct PacSet(u16);

impl PacSet {
    /// The set of no pacs.
    pub const EMPTY: Self = Self(0);

    /// The members that belong to `seat`.
    #[inline]
    pub const fn of(self, seat: Seat) -> Self {
        Self(self.0 & (0b01_0101_0101 << seat.index()))
    }

    /// Whether `pac` is in the set.
    #[inline]
    pub const fn contains(self, pac: PacKey) -> bool {
        self.0 >> pac.0 & 1 == 1
    }

    /// Adds `pac`.
    #[inline]
    pub const fn insert(&mut self, pac: PacKey) {
        self.0 |= 1 << pac.0;
    }

    /// The number of pacs.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are no pacs.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The pacs, in order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = PacKey> + Clone {
        std::iter::from_fn(move || {
            (self.0 != 0).then(|| {
                let pac = PacKey(self.0.trailing_zeros() as u8);
                self.0 &= self.0 - 1;
                pac
            })
        })
    }
}

impl BitOr for PacSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for PacSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for PacSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<PacKey> for PacSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = PacKey>>(pacs: I) -> Self {
        Self(pacs.into_iter().fold(0, |bits, pac| bits | 1 << pac.0))
    }
}

impl fmt::Debug for PacSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// A pac's two countdowns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timers {
    /// For how many more turns the pac may take two steps.
    pub speed: u8,
    /// How many turns remain until it can use SPEED or SWITCH.
    pub cooldown: u8,
}

impl Timers {
    /// The timers as SPEED sets them, before the next tick.
    pub const AFTER_SPEED: Self = Self { speed: 6, cooldown: 10 };

    /// The timers as SWITCH sets them, before the next tick.
    pub const AFTER_SWITCH: Self = Self { speed: 0, cooldown: 10 };

    /// Whether the pac may take two steps this turn.
    #[inline]
    pub const fn is_fast(self) -> bool {
        self.speed > 0
    }

    /// Whether the pac may use an ability this turn.
    #[inline]
    pub const fn is_ready(self) -> bool {
        self.cooldown == 0
    }

    /// The timers one turn later.
    #[inline]
    pub const fn ticked(self) -> Self {
        Self { speed: self.speed.saturating_sub(1), cooldown: self.cooldown.saturating_sub(1) }
    }
}

/// Everything about one pac except its name and whether it lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pac {
    /// Where it stands, or where it died.
    pub cell: Cell,
    /// Its type.
    pub kind: Kind,
    /// Its timers, as the coming turn's input shows them.
    pub timers: Timers,
    /// How many cells it advanced last turn. No input shows this, but kills without contact
    /// depend on it.
    pub advanced: u8,
}

impl Pac {
    /// A pac at rest, with its abilities ready.
    pub const fn new(cell: Cell, kind: Kind) -> Self {
        Self { cell, kind, timers: Timers { speed: 0, cooldown: 0 }, advanced: 0 }
    }
}
