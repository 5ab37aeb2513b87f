//! All that a world's program has been asked and has answered, so that a debugger can go back.

use std::{collections::VecDeque, fmt};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{WorldFailure, when};

/// A difference is shown with this many characters before it, and twice as many in all.
const CONTEXT: usize = 60;

type Answer = Result<String, WorldFailure>;

/// A line that a program was sent, and its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exchange {
    pub(super) turn: u32,
    pub(super) question: String,
    pub(super) answer: Answer,
}

impl Exchange {
    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.question.len() + self.answer.as_ref().map_or(0, String::len)
    }

    /// How another answer to the same question differs. Spacing and the order of keys do not count.
    pub(super) fn difference(&self, answer: &Answer) -> Option<Difference> {
        let parsed = |line: &str| serde_json::from_str::<Value>(line).ok();
        let is_same = match (&self.answer, answer) {
            (Ok(before), Ok(now)) => before == now || parsed(before) == parsed(now),
            (before, now) => before.is_err() && now.is_err(),
        };
        let (turn, before, now) = (self.turn, &self.answer, answer);
        (!is_same).then(|| Difference { turn, before: before.clone(), now: now.clone() })
    }
}

/// A program has been asked the same as before, and has answered otherwise. It displays as a clause,
/// and then the evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    turn: u32,
    before: Answer,
    now: Answer,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let alike = match (&self.before, &self.now) {
            (Ok(before), Ok(now)) => {
                before.chars().zip(now.chars()).take_while(|(one, other)| one == other).count()
            }
            _ => 0,
        };
        let shown = |answer: &Answer| match answer {
            Ok(line) => excerpt(line, alike.saturating_sub(CONTEXT)),
            Err(failure) => failure.to_string(),
        };
        write!(
            f,
            "the world answered differently {}, though it was told the same.\nBefore: {}\nNow: {}\n\
             Unless it has been edited, it depends on more than its seed, its settings and the commands",
            when(self.turn),
            shown(&self.before),
            shown(&self.now)
        )
    }
}

impl std::error::Error for Difference {}

fn excerpt(line: &str, start: usize) -> String {
    let mut characters = line.chars().skip(start);
    let part: String = characters.by_ref().take(2 * CONTEXT).collect();
    let dots = |is_cut: bool| if is_cut { "..." } else { "" };
    format!("{}{part}{}", dots(start > 0), dots(characters.next().is_some()))
}

#[derive(Debug, Default)]
pub(super) struct Transcript {
    /// The exchanges with the program that nobody has taken yet.
    news: Vec<Exchange>,
    /// What came next when the game was first played.
    expected: VecDeque<Exchange>,
    /// While the answers are taken from `expected`: those that have been taken.
    followed: Option<Vec<Exchange>>,
    /// The index in `followed` at which the present game begins.
    game_start: usize,
    /// How many have been taken, which is still known once the script has been left.
    followed_count: usize,
    difference: Option<Difference>,
}

impl Transcript {
    pub(super) fn scripted(exchanges: Vec<Exchange>) -> Self {
        Self { expected: exchanges.into(), followed: Some(Vec::new()), ..Self::default() }
    }

    pub(super) fn is_scripted(&self) -> bool {
        self.followed.is_some()
    }

    pub(super) fn begin_game(&mut self) {
        match &self.followed {
            Some(followed) => self.game_start = followed.len(),
            None => self.expected.clear(),
        }
    }

    /// The script's next answer, unless that was to another question.
    pub(super) fn follow(&mut self, question: &str) -> Option<Answer> {
        let next = self.expected.pop_front().filter(|next| next.question == question)?;
        let answer = next.answer.clone();
        self.followed.as_mut()?.push(next);
        self.followed_count += 1;
        Some(answer)
    }

    /// The exchanges of the present game that have been followed.
    pub(super) fn present_game(&self) -> &[Exchange] {
        self.followed.as_ref().map_or(&[], |followed| &followed[self.game_start..])
    }

    /// Leaves the answers to the program from now on, and says how many have been followed.
    pub(super) fn leave_script(&mut self) -> usize {
        self.followed = None;
        self.followed_count
    }

    /// Adds an exchange with the program. It is compared with the first time, for as long as the
    /// game goes as it did then.
    pub(super) fn add(&mut self, exchange: Exchange) {
        let earlier = self.expected.pop_front().filter(|next| next.question == exchange.question);
        match earlier.map(|earlier| earlier.difference(&exchange.answer)) {
            Some(None) => {}
            Some(difference) => {
                self.difference = difference;
                self.expected.clear();
            }
            None => self.expected.clear(),
        }
        self.news.push(exchange);
    }

    pub(super) fn take_news(&mut self) -> Vec<Exchange> {
        std::mem::take(&mut self.news)
    }

    pub(super) fn take_difference(&mut self) -> Option<Difference> {
        self.difference.take()
    }
}
