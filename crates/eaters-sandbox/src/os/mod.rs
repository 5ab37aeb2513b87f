//! All that differs between platforms.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
#[allow(unsafe_code, reason = "no crate limits the memory of a job object")]
mod windows;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

/// The memory in use, unless the system is sure to enforce the limit. macOS and Wine do not.
pub(crate) fn unlimited_memory() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return None;
    #[cfg(not(target_os = "linux"))]
    memory_stats::memory_stats().map(|stats| stats.physical_mem as u64)
}

/// Whether the main thread is asleep of its own accord. Only Linux says.
pub(crate) fn main_thread_sleeps() -> Option<bool> {
    let stat = cfg!(target_os = "linux").then(|| std::fs::read("/proc/self/stat"))?.ok()?;
    let after_name = stat.rsplit(|&byte| byte == b')').next()?;
    Some(after_name.starts_with(b" S"))
}

/// An absolute path with no `..` in it, nor any link that would change where a `..` leads.
pub fn real_path(path: &std::path::Path) -> std::io::Result<std::path::PathBuf> {
    if cfg!(windows) { std::path::absolute(path) } else { path.canonicalize() }
}

/// Every child is started while this is held. macOS makes a pipe and marks it close-on-exec in two
/// steps, and a child that another thread started between them would hold it open for good.
pub(crate) fn spawning() -> MutexGuard<'static, ()> {
    static SPAWNING: Mutex<()> = Mutex::new(());
    SPAWNING.lock().unwrap_or_else(PoisonError::into_inner)
}
