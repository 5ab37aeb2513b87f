//! The program, run as its users run it.

mod check;
mod class;
mod diagnoses;
mod downloads;
mod experiments;
mod faults;
mod grading;
mod harness;
mod isolation;
mod java;
mod labs;
mod learning;
mod manual;
mod new;
mod no_game;
mod pacs;
mod platforms;
mod replay;
mod result_folders;
mod run;
mod scenarios;
mod soar;
mod support;
mod tanksoar;
mod thinking;
mod tournaments;
