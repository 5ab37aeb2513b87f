//! Playing games in child processes.

mod blame;
mod client;
mod confinement;
mod connection;
mod host;
mod job;
mod probe;
mod referee;
mod server;
mod task;

pub use self::{
    client::Worker,
    host::Host,
    job::{Event, Job},
    server::serve,
};
