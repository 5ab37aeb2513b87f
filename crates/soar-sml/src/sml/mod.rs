//! Speaking SML: running a kernel and its agents.
//!
//! From the bottom up: `ffi` owns Soar's pointers, `message` builds requests and reads replies, and
//! `session` holds what a kernel and its agents share. `kernel` and `agent` are the public handles.
//! `link` carries input and output, `shell` executes what users write, and `relay` lets debuggers in.

pub(crate) mod agent;
pub(crate) mod breaking;
mod elaborations;
pub(crate) mod ffi;
pub(crate) mod kernel;
pub(crate) mod link;
pub(crate) mod message;
mod printed;
pub(crate) mod relay;
pub(crate) mod run;
pub(crate) mod session;
pub(crate) mod shell;
mod subscriptions;
pub(crate) mod value;
