//! The lab: a game and a Soar debugger in one web page.
//!
//! This crate is internal to the `eaters` program, and may change in any release. So may its routes
//! and their JSON, which serve only its own page.
//!
//! A [`Lab`] is a web server on 127.0.0.1. The game is played in a worker process, where an agent
//! may hang or crash, and the server keeps its history, so the page holds nothing but what it
//! shows. The worker is a program that calls [`serve`].

#![forbid(unsafe_code)]

mod attach;
mod config;
mod error;
mod folders;
mod history;
mod http;
mod journal;
mod page;
mod protocol;
mod server;
mod worker;

pub use self::{
    attach::AttachConfig,
    config::{Judge, LabCase, LabConfig},
    error::LabError,
    http::{AttachedLab, Lab, PagePort},
    page::Expected,
    protocol::ROLE,
    worker::serve,
};
