//! Tests, grades and ranks the players of any game.
//!
//! A scenario says which games an agent must play, and what is expected of it:
//!
//! ```
//! use eaters_arena::{GameName, Roster};
//! use eaters_classroom::ScenarioFile;
//!
//! let text = r#"
//!     [[case]]
//!     name = "eats its way east"
//!     board = '#@nnb#'
//!     turns = 3
//!     expect = { min_score = 20, position = [4, 0] }"#;
//! let scenario = ScenarioFile::parse("first.toml", text)?.scenario(&Roster::new(GameName::Eaters))?;
//! assert!(scenario.case_names().eq(["eats its way east"]));
//!
//! let slip = ScenarioFile::parse("first.toml", text.replace("turns", "turn")).unwrap_err();
//! assert_eq!(slip.line(), Some(5));
//! # Ok::<(), eaters_files::FileError>(())
//! ```
//!
//! - A [`ScenarioRun`] puts one [`AgentUnderTest`] through a [`Scenario`], and gives a [`Report`], which can
//!   become [`junit`] or [`gradescope`] files.
//! - [`grade`] puts a class of [`Submission`]s through one, and writes a [`Gradebook`] and pages.
//! - A [`Tournament`] plays players against each other, and writes a [`Leaderboard`].
//!
//! The last two keep their results in a folder, from which a [`Run`] resumes. They can be divided
//! into [`Shard`]s, which [`merge`] puts together again. All games are played by the workers of an
//! [`eaters_arena::WorkerPool`], where an agent may hang or crash.

#![forbid(unsafe_code)]

mod digest;
mod error;
mod export;
mod folder;
mod grading;
mod limits;
mod merge;
mod pages;
mod programs;
mod scenario;
mod shard;
mod sites;
mod submission;
mod testing;
mod text;
mod tournament;

pub use self::{
    error::Error,
    export::{gradescope, junit},
    folder::{Done, FolderFault, Run},
    grading::{Grade, Gradebook, Outcome, grade},
    merge::{Merged, merge},
    scenario::{CaseGame, Check, Expectations, Scenario, ScenarioFile},
    shard::{ParseShardError, Shard},
    sites::{FilledWorksheet, SITE_FILES, Worksheet, WorksheetFault},
    submission::{AgentUnderTest, Handout, Student, Submission},
    testing::{
        CaseError, CaseResult, Conditions, Coverage, FailedGame, FileCoverage, Report, RuleFirings,
        ScenarioError, ScenarioRun, Verdict,
    },
    text::{printable, spreadsheet_text},
    tournament::{
        Absentee, Comparison, Contestant, Estimate, Format, Leaderboard, Placing, Tournament,
        TournamentError,
    },
};
