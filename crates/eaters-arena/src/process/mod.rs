//! The child processes in which Soar agents may hang or crash.
//!
//! A [`Worker`](crate::Worker) starts a [`Program`] and exchanges lines of JSON with it. The child
//! has a scratch folder and [`Limits`], and dies with its parent, taking whatever it has started
//! with it. An [isolated](crate::Job::isolated) agent is also confined to a copy of its files.

mod child;
mod handshake;
mod limits;
mod parent;
mod protocol;
pub(crate) mod sandbox;
mod stopwatch;
mod watchdog;

pub(crate) use eaters_sandbox::os;

pub(crate) use self::parent::{die, hold_scratch};
pub(crate) use self::{child::FILES, limits::Overrun};
pub use self::{child::Program, limits::Limits, sandbox::not_enforced};
// The lab's worker is built on these too. They are not part of the stable interface.
#[doc(hidden)]
pub use self::{
    child::{Child, Death, Replies},
    parent::Parent,
    protocol::{Outbox, Reply, Request},
    watchdog::Watchdog,
};
