//! Understanding agents: reading their memory and rules out of the kernel, and finding their faults.
//!
//! Nothing here changes an agent. `inspect` and `rule` read, `schema` and `datamap` check rules
//! before they run, and `stuck` explains an agent that has stopped making progress.

pub mod inspect;
pub mod rule;
pub mod schema;
pub mod stuck;

pub(crate) mod datamap;
