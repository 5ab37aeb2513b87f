//! The referee's end: reading a player's answer.

use crate::cell::Point;
use crate::maze::Maze;
use crate::orders::{Order, Orders};
use crate::pac::{Kind, PacId};
use crate::view::View;

/// How much of a faulty order a [`Fault`] quotes.
const QUOTED_CHARS: usize = 60;

/// A player's answer to one turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// The orders that count: all those before any fault.
    pub orders: Orders,
    /// What puts the player out, if anything does.
    pub fault: Option<Fault>,
}

/// Why an answer puts its player out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// There was no line in time.
    #[error("no answer")]
    NoAnswer,
    /// One order of the line is not allowed.
    #[error("invalid order {order:?}: {cause}")]
    Invalid {
        /// The start of that order's text.
        order: String,
        /// What is wrong with it.
        cause: FaultCause,
    },
}

/// What is wrong with an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FaultCause {
    /// It does not start with a known word and a number.
    #[error("expected MOVE, SPEED, SWITCH or WAIT, then a pac's id")]
    UnknownWord,
    /// The number is not the id of one of the player's pacs.
    #[error("the player has no pac with that id")]
    NoSuchPac,
    /// The pac was given an order earlier in the line.
    #[error("pac {0} already has an order this turn")]
    SecondOrder(PacId),
    /// The rest does not fit the word.
    #[error("expected {0}")]
    Malformed(&'static str),
    /// A MOVE's target is off the board.
    #[error("the target is off the board, which is {width} by {height}")]
    OffBoard {
        /// The board's width.
        width: u8,
        /// The board's height.
        height: u8,
    },
}

impl From<Orders> for Answer {
    fn from(orders: Orders) -> Self {
        Self { orders, fault: None }
    }
}

impl Answer {
    /// The answer of a player who gave none.
    pub const MISSING: Self = Self { orders: Orders::NONE, fault: Some(Fault::NoAnswer) };

    /// Reads `line` as the referee would, for the player who was shown `view`.
    pub fn parse(line: &str, maze: &Maze, view: &View) -> Self {
        Self::parse_for(line, maze, |id| {
            Some(view.mine.iter().find(|pac| pac.id == id)?.is_alive())
        })
    }

    /// Reads `line` for any player. `is_alive` gives `None` for an id that the player does not have.
    pub(crate) fn parse_for(
        line: &str,
        maze: &Maze,
        is_alive: impl Fn(PacId) -> Option<bool>,
    ) -> Self {
        let mut answer = Self::default();
        for piece in pieces(line).map(|piece| piece.trim_matches(|c| c <= ' ')) {
            if piece.is_empty() {
                continue;
            }
            if let Err(cause) = read_order(piece, maze, &is_alive, &mut answer.orders) {
                let order = piece.chars().take(QUOTED_CHARS).collect();
                answer.fault = Some(Fault::Invalid { order, cause });
                break;
            }
        }
        answer
    }
}

/// Splits a line at each `|`. The search of `str::split` costs more to start than these short pieces
/// do to read.
fn pieces(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = line.bytes().position(|byte| byte == b'|').unwrap_or(line.len());
        let (piece, rest) = Some(line).filter(|line| !line.is_empty())?.split_at(end);
        line = rest.strip_prefix('|').unwrap_or(rest);
        Some(piece)
    })
}

#[derive(Clone, Copy)]
enum Verb {
    Move,
    Speed,
    Switch,
    Wait,
    Message,
}

const VERBS: [(&str, Verb); 5] = [
    ("MOVE", Verb::Move),
    ("SPEED", Verb::Speed),
    ("SWITCH", Verb::Switch),
    ("WAIT", Verb::Wait),
    ("MSG", Verb::Message),
];

/// Quirk (WAIT, MSG and the dead): WAIT is legal only before its pac's order, MSG never is, and
/// anything at all may be said to a dead pac.
fn read_order(
    piece: &str,
    maze: &Maze,
    is_alive: impl Fn(PacId) -> Option<bool>,
    orders: &mut Orders,
) -> Result<(), FaultCause> {
    let mut text = Scanner(piece.as_bytes());
    let verb = VERBS.iter().find(|(word, _)| text.word(word)).map(|&(_, verb)| verb);
    let number = text.gap().and_then(|()| text.digits());
    let (verb, number) = verb.zip(number).ok_or(FaultCause::UnknownWord)?;
    let id = PacId::new(number).ok_or(FaultCause::NoSuchPac)?;
    if !is_alive(id).ok_or(FaultCause::NoSuchPac)? {
        return Ok(());
    }
    if orders.get(id).is_some() {
        return Err(FaultCause::SecondOrder(id));
    }
    let order = match verb {
        Verb::Move => {
            let target = text.coordinate().and_then(|x| Some((x, text.coordinate()?)));
            let (x, y) = target.ok_or(FaultCause::Malformed("`MOVE id x y`"))?;
            let (width, height) = (maze.width(), maze.height());
            if x >= usize::from(width) || y >= usize::from(height) {
                return Err(FaultCause::OffBoard { width, height });
            }
            Some(Order::Move(Point::new(x as u8, y as u8)))
        }
        Verb::Switch => {
            let kind =
                text.gap().and_then(|()| Kind::ALL.into_iter().find(|kind| text.word(kind.name())));
            let expected = "`SWITCH id` and ROCK, PAPER or SCISSORS";
            Some(Order::Switch(kind.ok_or(FaultCause::Malformed(expected))?))
        }
        Verb::Speed => Some(Order::Speed),
        Verb::Wait => None,
        Verb::Message => return Err(FaultCause::Malformed("an order: text may only follow one")),
    };
    if !text.0.is_empty() {
        text.gap().ok_or(FaultCause::Malformed("a space between the order and any text"))?;
        if !piece.is_ascii() && piece.contains(['\u{85}', '\u{2028}', '\u{2029}'])
            || text.0.iter().any(|byte| matches!(byte, b'\r' | b'\n'))
        {
            return Err(FaultCause::Malformed("no line break in the text"));
        }
    }
    if let Some(order) = order {
        orders.set(id, order);
    }
    Ok(())
}

/// The unread part of an order.
struct Scanner<'a>(&'a [u8]);

impl Scanner<'_> {
    /// Takes the next byte, if it is `wanted`.
    #[inline]
    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (&byte, rest) = self.0.split_first().filter(|(byte, _)| wanted(**byte))?;
        self.0 = rest;
        Some(byte)
    }

    /// Takes `word` in any letter case, trying the usual one first.
    #[inline]
    fn word(&mut self, word: &str) -> bool {
        let same =
            |start: &[u8]| start == word.as_bytes() || start.eq_ignore_ascii_case(word.as_bytes());
        let found = self.0.split_at_checked(word.len()).filter(|(start, _)| same(start));
        let Some((_, rest)) = found else { return false };
        self.0 = rest;
        true
    }

    #[inline(always)]
    fn gap(&mut self) -> Option<()> {
        let is_space = |byte: u8| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c);
        self.take(is_space)?;
        while self.take(is_space).is_some() {}
        Some(())
    }

    /// A number. Large ones are capped, which leaves them too large for any id or board.
    #[inline(always)]
    fn digits(&mut self) -> Option<usize> {
        let mut digit = || self.take(|byte| byte.is_ascii_digit()).map(|d| usize::from(d - b'0'));
        let mut number = digit()?;
        while let Some(units) = digit() {
            number = (number * 10 + units).min(9999);
        }
        Some(number)
    }

    /// A gap and a signed number, with anything below zero moved far off the board.
    #[inline(always)]
    fn coordinate(&mut self) -> Option<usize> {
        self.gap()?;
        let negative = self.take(|byte| byte == b'-').is_some();
        self.digits().map(|n| if negative && n > 0 { usize::MAX } else { n })
    }
}
