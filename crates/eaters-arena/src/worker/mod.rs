//! Playing games in child processes.
//!
//! A [`WorkerPool`] makes [`WorkerHandle`]s. Each gives [`Job`]s to a child process, in which a
//! `WorkerProcess` plays them.

mod asking;
mod blame;
mod confinement;
mod error;
mod handle;
mod job;
mod opponents;
mod pool;
mod probe;
mod process;
mod referee;
mod task;

pub use self::{
    asking::Failure as WorkerFailure,
    error::WorkerError,
    handle::WorkerHandle,
    job::{Event, Job, Reporting},
    opponents::Opponents,
    pool::WorkerPool,
    process::{TASKS_PER_PROCESS, serve},
};
