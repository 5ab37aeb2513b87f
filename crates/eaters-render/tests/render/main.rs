//! What the charts and pages show, and that users' words stay words.

mod curves;
mod pages;
