//! The program, run as its users run it.

mod check;
mod diagnoses;
mod faults;
mod java;
mod learning;
mod pacs;
mod replay;
mod run;
mod soar;
mod support;
