//! What an agent has printed and nobody has read yet.

use std::mem;

use crate::kernel::notices::Stop;

/// At least this much of the newest text is kept, and at most twice as much.
const KEPT_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Printed {
    bytes: Vec<u8>,
    dropped: usize,
}

impl Printed {
    pub(crate) fn push(&mut self, text: &[u8]) {
        let (skipped, text) = text.split_at(text.len().saturating_sub(KEPT_BYTES));
        if !skipped.is_empty() || self.bytes.len() + text.len() > 2 * KEPT_BYTES {
            let excess = self.bytes.len() + text.len() - KEPT_BYTES;
            self.bytes.drain(..excess);
            self.dropped += excess + skipped.len();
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

    pub(crate) fn take(&mut self) -> String {
        let text = String::from_utf8_lossy(&self.bytes).into_owned();
        self.bytes.clear();
        match mem::take(&mut self.dropped) {
            0 => text,
            dropped => format!("[{dropped} bytes of earlier output were dropped]\n{text}"),
        }
    }
}
