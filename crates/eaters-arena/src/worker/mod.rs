//! Playing games in child processes.

mod blame;
mod client;
mod host;
mod job;
mod probe;
mod protocol;
mod server;

pub use self::{
    client::Worker,
    host::Host,
    job::{Event, Job},
    server::serve,
};
