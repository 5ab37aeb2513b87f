//! The engine, through its public interface.

mod golden;
mod properties;
mod records;
mod rules;
mod text;
