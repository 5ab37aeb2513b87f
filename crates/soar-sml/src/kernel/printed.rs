//! What an agent has printed and nobody has read yet.

use std::mem;

use crate::kernel::notices::Stop;

/// At least this much of the newest text is kept, and at most twice as much.
const KEPT_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Printed {
    bytes: Vec<u8>,
    dropped: usize,
    /// How many of the bytes come before the mark, if there is one.
    mark: Option<usize>,
}

impl Printed {
    pub(crate) fn push(&mut self, text: &[u8]) {
        let (skipped, text) = text.split_at(text.len().saturating_sub(KEPT_BYTES));
        if !skipped.is_empty() || self.bytes.len() + text.len() > 2 * KEPT_BYTES {
            let excess = self.bytes.len() + text.len() - KEPT_BYTES;
            self.bytes.drain(..excess);
            self.dropped += excess + skipped.len();
            self.mark = self.mark.map(|mark| mark.saturating_sub(excess));
        }
        self.bytes.extend_from_slice(text);
    }

    pub(crate) fn remove_reason_for(&mut self, stop: Stop) {
        stop.remove_reason(&mut self.bytes);
    }

    /// Whether it should be read soon, lest text be dropped.
    pub(crate) fn is_filling_up(&self) -> bool {
        self.bytes.len() > KEPT_BYTES / 4
    }

    /// Marks the start of the phase that is beginning, unless there is a mark already.
    pub(crate) fn mark_phase(&mut self) {
        // Soar has by now printed the heading of that phase, if phases are traced.
        let text = self.bytes.trim_ascii_end();
        let last_line = text.iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
        let has_heading = text.ends_with(b" Phase ---");
        self.mark.get_or_insert(if has_heading { last_line } else { self.bytes.len() });
    }

    pub(crate) fn take(&mut self) -> String {
        self.mark = None;
        self.take_to_mark()
    }

    pub(crate) fn take_to_mark(&mut self) -> String {
        let end = self.mark.take().unwrap_or(usize::MAX).min(self.bytes.len());
        let text = String::from_utf8_lossy(&self.bytes[..end]).into_owned();
        self.bytes.drain(..end);
        match mem::take(&mut self.dropped) {
            0 => text,
            dropped => format!("[{dropped} bytes of earlier output were dropped]\n{text}"),
        }
    }
}
