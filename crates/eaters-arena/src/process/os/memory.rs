//! A limit on memory for systems that will not enforce one: macOS, and Wine.

use std::{
    io::{self, Write},
    sync::atomic::{AtomicU64, Ordering},
    thread,
    time::Duration,
};

static LIMIT: AtomicU64 = AtomicU64::new(0);

/// From now on, this process ends soon after it has more than `bytes` in memory.
pub(super) fn watch(bytes: u64) -> io::Result<()> {
    if LIMIT.swap(bytes.max(1), Ordering::Relaxed) == 0 {
        thread::Builder::new().spawn(|| {
            let in_use = || memory_stats::memory_stats().map_or(0, |it| it.physical_mem as u64);
            while in_use() <= LIMIT.load(Ordering::Relaxed) {
                thread::sleep(Duration::from_millis(10));
            }
            // The parent knows these words from Rust's own allocator.
            let _ = io::stderr().write_all(b"\nmemory allocation past the limit\n");
            std::process::abort()
        })?;
    }
    Ok(())
}
