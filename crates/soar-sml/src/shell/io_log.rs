//! What commands take from outside Soar, so that they can be executed again to the same effect.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};

use serde::{Deserialize, Serialize};

/// The files that were read and the seeds that were drawn, in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Io {
    reads: VecDeque<Result<String, String>>,
    /// What was done that cannot be done again, such as "a rule uses `timestamp`".
    pub unrepeatable: Option<String>,
}

impl Io {
    /// The bytes of text that it holds.
    pub fn size(&self) -> usize {
        self.reads.iter().flatten().map(String::len).sum()
    }

    /// Whether there is nothing in it.
    pub fn is_empty(&self) -> bool {
        self.reads.is_empty() && self.unrepeatable.is_none()
    }

    /// Adds what came after it.
    pub fn append(&mut self, mut later: Self) {
        self.reads.append(&mut later.reads);
        self.unrepeatable = self.unrepeatable.take().or(later.unrepeatable);
    }
}

/// Records the [`Io`] of a kernel's commands, or plays it back to them.
#[derive(Debug, Default)]
pub struct IoLog {
    io: RefCell<Io>,
    is_replaying: Cell<bool>,
    has_diverged: Cell<bool>,
}

impl IoLog {
    /// What has been recorded since this was last called.
    pub fn take(&self) -> Io {
        self.io.take()
    }

    /// Does `work` with this in place of the real files. Commands that write files are skipped.
    /// Gives nothing if the commands wanted anything else.
    pub fn replay<T>(&self, io: Io, work: impl FnOnce() -> T) -> Option<T> {
        self.io.replace(io);
        self.is_replaying.set(true);
        let result = work();
        self.is_replaying.set(false);
        self.io.take();
        (!self.has_diverged.replace(false)).then_some(result)
    }

    pub(super) fn is_replaying(&self) -> bool {
        self.is_replaying.get()
    }

    pub(super) fn read(
        &self,
        read: impl FnOnce() -> Result<String, String>,
    ) -> Result<String, String> {
        let reads = &mut self.io.borrow_mut().reads;
        if !self.is_replaying() {
            let result = read();
            reads.push_back(result.clone());
            return result;
        }
        reads.pop_front().unwrap_or_else(|| {
            self.has_diverged.set(true);
            Err("it was not recorded".to_owned())
        })
    }

    /// Takes note of a file that Soar is about to read for itself, which must not have changed.
    pub(super) fn expect_same(&self, contents: Option<Vec<u8>>) {
        let mut hasher = DefaultHasher::new();
        contents.hash(&mut hasher);
        let checksum = Ok(hasher.finish().to_string());
        if self.read(|| checksum.clone()) != checksum {
            self.has_diverged.set(true);
        }
    }

    /// A random seed, where Soar would have drawn its own.
    pub(super) fn seed(&self) -> String {
        self.read(|| Ok((RandomState::new().hash_one(()) as u32).to_string())).unwrap_or_default()
    }

    pub(super) fn note_unrepeatable(&self, what: String) {
        self.io.borrow_mut().unrepeatable.get_or_insert(what);
    }
}
