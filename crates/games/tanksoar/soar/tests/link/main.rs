//! The links, against the real kernel.

mod golden;
mod joining;
mod puppet;
#[path = "../../../engine/tests/engine/recorded.rs"]
mod recorded;
