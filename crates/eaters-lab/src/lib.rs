//! The lab: a game and a Soar debugger in one web page.
//!
//! A [`Lab`] is a web server on 127.0.0.1. The game is played in a worker process, where an agent
//! may hang or crash, and the server keeps its history, so the page holds nothing but what it
//! shows. The worker is a program of yours that calls [`serve_worker`].
//!
//! ```no_run
//! use eaters_arena::{Roster, eaters::Setup, process::Program};
//! use eaters_engine::{Seed, World};
//! use eaters_lab::{Lab, Plan};
//!
//! if std::env::args().any(|argument| argument == "worker") {
//!     return Ok(eaters_lab::serve_worker()?);
//! }
//! let worker = Program::new(std::env::current_exe()?, ["worker"]);
//! let mut plan = Plan::<World>::new(worker, Setup::default(), Seed(7));
//! plan.players.push(Roster::new(&[]).player("greedy", ".".as_ref())?);
//!
//! let lab = Lab::open(plan)?;
//! println!("Open {}", lab.url());
//! lab.serve()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The routes and their JSON serve the page of the same release, and are not an interface.

#![forbid(unsafe_code)]

mod error;
mod folders;
mod history;
mod http;
mod journal;
mod page;
mod plan;
mod protocol;
mod server;
mod worker;

pub use eaters_arena::Game as Playable;

pub use self::{
    error::{LabError, Refusal},
    http::Lab,
    plan::Plan,
    worker::serve_worker,
};
