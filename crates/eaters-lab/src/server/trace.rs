//! An agent's trace, of which the latest few megabytes are kept.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicU64, Ordering},
};

use serde::Deserialize;

use crate::page::{Excerpt, Origin, Passage};

/// This holds a thousand turns of a tutorial's agent at watch level 4.
const MAX_BYTES: usize = 8 << 20;
const MAX_LINES_SHOWN: usize = 5000;
const MAX_LINE_CHARS: usize = 2000;

static PASSAGES: AtomicU64 = AtomicU64::new(0);

/// A [`Passage`] as it is kept. A trace repeats itself, so this takes a fraction of the memory.
#[derive(Debug)]
struct Compressed {
    id: u64,
    turn: u32,
    origin: Origin,
    length: usize,
    lz4: Box<[u8]>,
}

impl Compressed {
    fn size(&self) -> usize {
        size_of::<Self>() + self.length
    }

    fn passage(&self) -> Passage {
        let Self { id, turn, origin, length, ref lz4 } = *self;
        let bytes = lz4_flex::block::decompress(lz4, length).unwrap_or_default();
        Passage { id, turn, origin, text: String::from_utf8(bytes).unwrap_or_default() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Trace {
    passages: VecDeque<Compressed>,
    /// The passages after those, whose turn is not known yet.
    recent: Vec<Passage>,
    bytes: usize,
    /// The latest turn of which something has been dropped.
    forgotten: Option<u32>,
}

/// The part of a trace that the page wants.
#[derive(Debug, Deserialize)]
pub(crate) struct TraceQuery {
    pub(crate) name: String,
    /// The last turn that is wanted, unless it is the latest.
    turn: Option<u32>,
    /// The text that each line must hold, in any letter case.
    search: String,
    /// How many of the last lines are wanted.
    lines: usize,
}

impl Trace {
    /// Adds some text while this is the latest turn.
    pub(crate) fn push(&mut self, turn: u32, origin: Origin, text: &str) {
        let text = text.trim_matches('\n');
        match self.recent.last_mut() {
            // What Soar prints before and after a turn is played takes less memory as one passage.
            Some(last) if last.origin == Origin::Soar && origin == Origin::Soar => {
                last.text.push('\n');
                last.text.push_str(text);
            }
            _ => {
                let id = PASSAGES.fetch_add(1, Ordering::Relaxed);
                self.recent.push(Passage { id, turn, origin, text: text.to_owned() });
            }
        }
    }

    /// Notes that all that has been added so far belongs to this turn or an earlier one.
    pub(crate) fn end_turn(&mut self, turn: u32) {
        for Passage { id, origin, text, .. } in self.recent.drain(..) {
            let lz4 = lz4_flex::block::compress(text.as_bytes()).as_slice().into();
            let passage = Compressed { id, turn, origin, length: text.len(), lz4 };
            self.bytes += passage.size();
            self.passages.push_back(passage);
        }
        while self.bytes > MAX_BYTES
            && self.passages.len() > 1
            && let Some(oldest) = self.passages.pop_front()
        {
            self.bytes -= oldest.size();
            self.forgotten = Some(oldest.turn);
        }
    }

    /// Drops what came after a turn.
    pub(super) fn truncate(&mut self, turn: u32) {
        self.recent.clear();
        self.passages.retain(|passage| passage.turn <= turn);
        self.bytes = self.passages.iter().map(Compressed::size).sum();
        self.forgotten = self.forgotten.map(|forgotten| forgotten.min(turn));
    }

    pub(crate) fn excerpt(&self, wanted: &TraceQuery) -> Excerpt {
        let last_turn = wanted.turn.unwrap_or(u32::MAX);
        let end = self.passages.partition_point(|passage| passage.turn <= last_turn);
        let recent = if wanted.turn.is_none() { &self.recent[..] } else { &[] };
        let search = wanted.search.to_lowercase();
        let holds = |text: &str| search.is_empty() || text.to_lowercase().contains(&search);
        let mut lines_left = wanted.lines.min(MAX_LINES_SHOWN);
        let mut excerpt = Excerpt { forgotten: self.forgotten, ..Excerpt::default() };
        let earlier = self.passages.range(..end).rev().map(Compressed::passage);
        let passages = recent.iter().rev().cloned().chain(earlier);
        for passage in passages.filter(|passage| holds(&passage.text)) {
            let mut found = passage.text.lines().rev().filter(|line| holds(line));
            let mut lines: Vec<_> = found.by_ref().take(lines_left).map(shortened).collect();
            lines_left -= lines.len();
            lines.reverse();
            if !lines.is_empty() {
                excerpt.passages.push(Passage { text: lines.join("\n"), ..passage });
            }
            if found.next().is_some() {
                excerpt.more = wanted.lines < MAX_LINES_SHOWN;
                excerpt.forgotten = None;
                break;
            }
        }
        excerpt.passages.reverse();
        excerpt
    }
}

fn shortened(line: &str) -> String {
    let cut = line.char_indices().nth(MAX_LINE_CHARS);
    cut.map_or_else(|| line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(trace: &Trace, turn: Option<u32>, search: &str, lines: usize) -> Vec<String> {
        let wanted = TraceQuery { name: String::new(), turn, search: search.into(), lines };
        trace.excerpt(&wanted).passages.into_iter().map(|passage| passage.text).collect()
    }

    #[test]
    fn an_excerpt_is_the_last_lines_that_match_up_to_a_turn() {
        let mut trace = Trace::default();
        for turn in 1..=3 {
            trace.push(turn, Origin::Soar, &format!("\nMove {turn}\n"));
            trace.push(turn, Origin::Soar, &format!("wait {turn}\n"));
            trace.end_turn(turn);
        }
        assert_eq!(texts(&trace, None, "", 3), ["wait 2", "Move 3\nwait 3"]);
        assert_eq!(texts(&trace, Some(2), "mOVE", 9), ["Move 1", "Move 2"]);
    }

    #[test]
    fn the_oldest_turns_are_forgotten() {
        let mut trace = Trace::default();
        for turn in 0..20 {
            trace.push(turn, Origin::Soar, &"x".repeat(1 << 20));
            trace.end_turn(turn);
        }
        assert!(trace.bytes <= MAX_BYTES);
        assert_eq!(trace.forgotten, Some(12));
    }
}
