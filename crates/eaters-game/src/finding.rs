//! What there is to tell a player's author.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A kind of thing that goes wrong with players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Problem {
    /// It stalled because nothing chooses among several operators.
    OperatorTie,
    /// It stalled because its preferences contradict each other.
    OperatorConflict,
    /// It stalled with one operator selected for good.
    OperatorNoChange,
    /// It stalled because no operator is proposed.
    StateNoChange,
    /// Its rules worked in each substate, but only ever made another, down to Soar's depth limit.
    DepthLimit,
    /// It stalled with no impasse: it decides, but gives no command.
    NoCommand,
    /// It interrupted Soar, in a game where it then idles.
    Interrupt,
    /// It halted, in a game where that is worth a word.
    Halt,
    /// It gave a command that the game does not have.
    UnknownCommand,
    /// It gave a known command in a form that the game cannot carry out.
    MalformedCommand,
    /// It gave a constant in place of a command.
    ConstantCommand,
    /// It gave two commands where one is allowed.
    SecondCommand,
    /// It does not remove its finished commands.
    PileUp,
    /// Two of its rules have one name.
    RuleReplaced,
    /// It crashed, or ran out of memory.
    Crash,
    /// It took too long.
    TimeOut,
    /// Its rules were still firing when Soar cut a phase short at `soar max-elaborations`.
    MaxElaborations,
    /// Soar could not use the file that it named for its semantic or episodic memory.
    LostDatabase,
    /// None of its rules uses the input link or the output link, so it is not made for a game.
    UnusedLinks,
    /// One of its rules called `(exec ...)`, and nothing answered.
    UnansweredCall,
    /// One of its rules called `(failed)`.
    Failed,
    /// One of its rules called `(succeeded)`. Nothing is wrong, but it says why the agent halted.
    Succeeded,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::OperatorTie => "operator tie",
            Self::OperatorConflict => "operator conflict",
            Self::OperatorNoChange => "operator no-change",
            Self::StateNoChange => "state no-change",
            Self::DepthLimit => "depth limit",
            Self::NoCommand => "no command given",
            Self::Interrupt => "interrupt",
            Self::Halt => "halt",
            Self::UnknownCommand => "unknown command",
            Self::MalformedCommand => "malformed command",
            Self::ConstantCommand => "constant in place of a command",
            Self::SecondCommand => "second command in a turn",
            Self::PileUp => "commands pile up",
            Self::RuleReplaced => "rules with one name",
            Self::Crash => "crash",
            Self::TimeOut => "time-out",
            Self::LostDatabase => "database not used",
            Self::MaxElaborations => "max-elaborations",
            Self::UnusedLinks => "links not used",
            Self::UnansweredCall => "unanswered call",
            Self::Failed => "called (failed)",
            Self::Succeeded => "called (succeeded)",
        })
    }
}

/// One thing that went wrong with a player. It displays as the message for the player's author,
/// which may run to several lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "ShownFinding", into = "ShownFinding")]
pub struct Finding {
    /// What kind of thing went wrong.
    pub problem: Problem,
    /// The turn on which it began, from 1, unless that was before the game.
    pub turn: Option<u32>,
    /// What happened, and why.
    pub cause: String,
    /// What the player was doing and sensing at the time.
    pub view: Option<String>,
    /// What its author could do about it, as a clause that follows "Hint: ".
    pub hint: Option<String>,
}

impl Finding {
    /// A finding with no view and no hint.
    pub fn new(problem: Problem, turn: Option<u32>, cause: impl Into<String>) -> Self {
        Self { problem, turn, cause: cause.into(), view: None, hint: None }
    }

    /// Gives the finding a hint.
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        if let Some(view) = &self.view {
            write!(f, "\n{view}")?;
        }
        if let Some(hint) = &self.hint {
            write!(f, "\nHint: {hint}")?;
        }
        Ok(())
    }
}

/// The first mistake of each kind that a player has made in a game.
#[derive(Debug, Default)]
pub struct Mistakes(pub Vec<Finding>);

impl Mistakes {
    /// Adds a mistake, which is a clause that follows "On turn 3, ", unless there is one of its kind.
    pub fn note(&mut self, problem: Problem, turn: u32, mistake: &dyn fmt::Display) {
        if self.0.iter().all(|earlier| earlier.problem != problem) {
            self.0.push(Finding::new(problem, Some(turn), format!("On turn {turn}, {mistake}.")));
        }
    }
}

/// A finding as `--json` prints it, and as result folders and replays store it. One that is read
/// back has its whole message as its cause.
#[derive(Serialize, Deserialize)]
struct ShownFinding {
    problem: Problem,
    turn: Option<u32>,
    message: String,
}

impl From<Finding> for ShownFinding {
    fn from(finding: Finding) -> Self {
        Self { problem: finding.problem, turn: finding.turn, message: finding.to_string() }
    }
}

impl From<ShownFinding> for Finding {
    fn from(shown: ShownFinding) -> Self {
        Self::new(shown.problem, shown.turn, shown.message)
    }
}
