//! The two ends of a child process in which Soar agents may hang or crash.
//!
//! [`Worker`](crate::Worker) is built on these, and is all that most programs need. A parent starts
//! a [`Child`]; the child calls [`Parent::connect`]; then they exchange messages as lines of JSON.
//! The child has a scratch folder, a memory limit and a [`Clock`], and dies with its parent, taking
//! whatever it has started with it. That contains accidents, not attacks.

mod child;
mod clock;
mod handshake;
pub(crate) mod os;
mod parent;

pub use self::{
    child::{Child, Death, Program, Replies},
    clock::{Clock, Limits},
    parent::Parent,
};
