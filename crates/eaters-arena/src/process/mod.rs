//! The child processes in which Soar agents may hang or crash.
//!
//! A [`Worker`](crate::Worker) starts a [`Program`] and exchanges lines of JSON with it. The child
//! has a scratch folder and [`Limits`], and dies with its parent, taking whatever it has started
//! with it. That contains accidents, not attacks.

mod child;
mod handshake;
pub(crate) mod os;
mod parent;
mod protocol;
mod watchdog;

pub use self::{child::Program, watchdog::Limits};
// The lab's worker is built on these too. They are not part of the stable interface.
#[doc(hidden)]
pub use self::{
    child::{Child, Death, Replies},
    parent::Parent,
    protocol::{Outbox, Reply, Request},
    watchdog::Watchdog,
};
