//! The links, as the real kernel holds them.

mod commands;
mod golden;
mod input;
mod puppet;
