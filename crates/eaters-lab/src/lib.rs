//! The lab: a game and a Soar debugger in one web page.
//!
//! A [`Lab`] is a web server on 127.0.0.1. The game is played in a worker process, where an agent
//! may hang or crash, and the server keeps its history, so the page holds nothing but what it
//! shows. The worker is a program of yours that calls [`serve_worker`].
//!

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

pub use self::{
    error::{LabError, Refusal},
    http::Lab,
    plan::Plan,
    worker::serve_worker,
};
