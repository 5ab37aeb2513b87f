//! The tracker and the bots, through their public interface.

mod bots;
mod brute_force;
mod chaos;
mod deadline;
mod evidence;
mod records;
mod soundness;
mod streams;
