//! A program's standard input and output, used so that neither can block a game.

#[cfg(unix)]
mod polled;
#[cfg(not(unix))]
mod threaded;

#[cfg(unix)]
pub(crate) use self::polled::Streams;
#[cfg(not(unix))]
pub(crate) use self::threaded::Streams;

/// The most bytes that are read at once.
pub(crate) const CHUNK_BYTES: usize = 16 << 10;

/// Why nothing has been read.
#[derive(Debug)]
pub(crate) enum Silence {
    /// Nothing has come in time.
    TimedOut,
    /// The program's output has ended.
    Closed,
}
