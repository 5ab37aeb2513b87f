//! An agent's trace, of which the latest few megabytes are kept.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicU64, Ordering},
};

use serde::Deserialize;

use crate::page::{Excerpt, Origin, Passage};

/// This holds a thousand turns of a tutorial's agent at watch level 4.
const MAX_BYTES: usize = 8 << 20;
/// LZ4 looks back this far for a repeat, so larger blocks would be no smaller.
const BLOCK_BYTES: usize = 64 << 10;
const MAX_LINES_SHOWN: usize = 5000;
const MAX_LINE_CHARS: usize = 2000;

static PASSAGES: AtomicU64 = AtomicU64::new(0);

/// Passages that are compressed together. A trace repeats itself from turn to turn, so they take
/// far less memory than each would alone.
#[derive(Debug)]
struct Block {
    headings: Box<[Heading]>,
    lz4: Box<[u8]>,
}

/// A [`Passage`] with the length of its text in place of the text.
#[derive(Debug)]
struct Heading {
    id: u64,
    turn: u32,
    origin: Origin,
    length: usize,
}

/// What a passage with a text of this length counts towards [`MAX_BYTES`].
fn size(length: usize) -> usize {
    size_of::<Heading>() + length
}

impl Block {
    fn of(passages: &[Passage]) -> Self {
        let heading = |&Passage { id, turn, origin, ref text }: &Passage| Heading {
            id,
            turn,
            origin,
            length: text.len(),
        };
        let text: String = passages.iter().map(|passage| &*passage.text).collect();
        let lz4 = lz4_flex::block::compress(text.as_bytes()).as_slice().into();
        Self { headings: passages.iter().map(heading).collect(), lz4 }
    }

    fn size(&self) -> usize {
        self.headings.iter().map(|heading| size(heading.length)).sum()
    }

    fn starts_by(&self, turn: u32) -> bool {
        self.headings.first().is_some_and(|first| first.turn <= turn)
    }

    fn passages(&self) -> Vec<Passage> {
        let length = self.headings.iter().map(|heading| heading.length).sum();
        let bytes = lz4_flex::block::decompress(&self.lz4, length).unwrap_or_default();
        let mut rest = str::from_utf8(&bytes).unwrap_or_default();
        let mut passages = Vec::new();
        for &Heading { id, turn, origin, length } in &self.headings {
            let text;
            (text, rest) = rest.split_at_checked(length).unwrap_or_default();
            passages.push(Passage { id, turn, origin, text: text.to_owned() });
        }
        passages
    }
}

#[derive(Debug, Default)]
pub(crate) struct Trace {
    blocks: VecDeque<Block>,
    block_bytes: usize,
    /// The passages after those, which do not fill a block yet.
    loose: Vec<Passage>,
    loose_bytes: usize,
    /// The passages after those, whose turn is not known yet.
    recent: Vec<Passage>,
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
        for passage in self.recent.drain(..) {
            self.loose_bytes += size(passage.text.len());
            self.loose.push(Passage { turn, ..passage });
        }
        if self.loose_bytes < BLOCK_BYTES {
            return;
        }
        self.blocks.push_back(Block::of(&std::mem::take(&mut self.loose)));
        self.block_bytes += std::mem::take(&mut self.loose_bytes);
        while let Some(oldest) = self.blocks.front()
            && self.block_bytes - oldest.size() >= MAX_BYTES
        {
            self.block_bytes -= oldest.size();
            self.forgotten = oldest.headings.last().map(|last| last.turn);
            self.blocks.pop_front();
        }
    }

    /// Drops what came after a turn.
    pub(super) fn truncate(&mut self, turn: u32) {
        self.recent.clear();
        self.blocks.retain(|block| block.starts_by(turn));
        if let Some(last) = self.blocks.pop_back() {
            self.loose.splice(..0, last.passages());
        }
        self.loose.retain(|passage| passage.turn <= turn);
        self.block_bytes = self.blocks.iter().map(Block::size).sum();
        self.loose_bytes = self.loose.iter().map(|passage| size(passage.text.len())).sum();
        self.forgotten = self.forgotten.map(|forgotten| forgotten.min(turn));
    }

    pub(crate) fn excerpt(&self, wanted: &TraceQuery) -> Excerpt {
        let last_turn = wanted.turn.unwrap_or(u32::MAX);
        let end = self.blocks.partition_point(|block| block.starts_by(last_turn));
        let recent = if wanted.turn.is_none() { &self.recent[..] } else { &[] };
        let search = wanted.search.to_lowercase();
        let holds = |text: &str| search.is_empty() || text.to_lowercase().contains(&search);
        let mut lines_left = wanted.lines.min(MAX_LINES_SHOWN);
        let mut excerpt = Excerpt { forgotten: self.forgotten, ..Excerpt::default() };
        let earlier = self.blocks.range(..end).flat_map(Block::passages);
        let passages = earlier.chain(self.loose.iter().chain(recent).cloned()).rev();
        let passages = passages.filter(|passage| passage.turn <= last_turn);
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
        assert_eq!((trace.blocks.len(), trace.forgotten), (8, Some(11)));
    }

    #[test]
    fn a_turn_in_the_middle_of_a_block_can_be_shown_and_gone_back_to() {
        let mut trace = Trace::default();
        let line = |turn: u32| format!("é{turn:>999}");
        for turn in 0..200 {
            trace.push(turn, Origin::Soar, &line(turn));
            trace.end_turn(turn);
        }
        assert_eq!(trace.blocks.len(), 3);
        for turn in [199, 195, 150, 64, 63, 62, 0] {
            let expected: Vec<_> = (0..=turn).map(line).collect();
            assert_eq!(texts(&trace, Some(turn), "", 999), expected, "turn {turn}");
            trace.truncate(turn);
            assert_eq!(texts(&trace, None, "", 999), expected, "turn {turn}");
        }
    }
}
