//! Child processes that may hang, crash or misbehave. Nothing here knows of any game.
//!
//! A [`Child`] runs a [`Program`] and exchanges lines of JSON with its [`Parent`], through a
//! [`Connection`]. It has a [`ScratchFolder`], a [`Watchdog`] holds the agents in it to their
//! [`Limits`], and it dies with its parent, taking whatever it has started with it. [`Pipes`] talk to
//! a program of the user's, and a [`JsonProgram`] does so in lines of JSON.
//!
//! This crate is internal to eaters, and may change in any release.

mod child;
mod confinement;
mod connection;
mod eager;
mod exit;
mod handshake;
mod json_program;
mod limits;
mod lock;
mod os;
mod parent;
mod pipes;
mod protocol;
mod scratch;
mod stopwatch;
mod streams;
mod system_error;
mod watchdog;

pub use crate::{
    child::{Cause, Child, Program, Remains, Replies, SpawnError},
    confinement::confine,
    connection::Connection,
    eager::eager_lines,
    exit::Exit,
    json_program::{CommandLine, FaultKind, JsonProgram, Launcher, ProgramFault, set_launcher},
    limits::{DISK_MIB, Limits, MAX_NEW_FILES, Overrun},
    lock::lock,
    os::{real_path, shell},
    parent::{Parent, die, hold_scratch},
    pipes::{NoAnswer, Pipes},
    protocol::{Outbox, Reply, Request},
    scratch::ScratchFolder,
    system_error::SystemError,
    watchdog::{Activity, Watchdog},
};
