//! What can go wrong once Soar has been found.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::syntax::diagnostic::Diagnostic;

/// The result of a call into Soar.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call into Soar failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The library could not be loaded, or is not Soar.
    #[error("cannot load Soar from {}: {cause}\n{}", .path.display(), load_advice(.cause))]
    Load {
        /// The library.
        path: PathBuf,
        /// What the system's loader said.
        cause: String,
    },

    /// This process has already loaded a different library.
    #[error("a process can load only one Soar, and this one has loaded {}", .0.display())]
    OtherLibraryLoaded(PathBuf),

    /// This thread already has a kernel, or an agent of one.
    #[error("this thread already has a Soar kernel; drop it and its agents before making another")]
    KernelExists,

    /// Soar threw a C++ exception, most likely for lack of memory. The process cannot use it again.
    #[error("Soar failed and cannot be used again in this process: {0}")]
    Exception(String),

    /// The name is empty, or another agent has it.
    #[error("an agent needs a name of its own, which {0:?} is not")]
    AgentName(String),

    /// Soar takes commands only through an agent, and there is none.
    #[error("the kernel has no agent yet")]
    NoAgent,

    /// This cannot be done from inside a run.
    #[error("`{0}` has to wait until the run has stopped")]
    Running(String),

    /// Soar refused a command. This is what it said.
    #[error("{0}")]
    Command(String),

    /// A file of rules did not load.
    #[error(transparent)]
    Source(Box<SourceError>),

    /// A [`Relay`](crate::Relay) cannot have its port, or the kernel has a relay already.
    #[error("cannot listen for debuggers on 127.0.0.1:{port}: {cause}")]
    Listen {
        /// The port that was asked for.
        port: u16,
        /// What the system said.
        cause: std::io::Error,
    },

    /// Another program's kernel cannot be reached, or can no longer be.
    #[error(transparent)]
    Remote(#[from] crate::host::RemoteError),

    /// Soar's strings end at a NUL character, and this text holds one.
    #[error("Soar cannot take text that holds a NUL character")]
    Nul,

    /// Soar has no symbol for NaN or infinity.
    #[error("Soar cannot take the number {0}")]
    NotFinite(f64),

    /// The handle was removed, is from before an init, or belongs to another agent.
    #[error("that part of the input link was removed, or belongs to another agent")]
    StaleHandle,

    /// A link to an identifier can be removed, but not given a value.
    #[error("only a constant on the input link can be replaced")]
    NotAConstant,

    /// SML has no way to share the input link's own identifier.
    #[error("nothing on the input link can link back to its root")]
    LinkToRoot,
}

fn load_advice(cause: &str) -> &'static str {
    if cause.contains("VCRUNTIME140.dll") {
        "Install Microsoft's Visual C++ runtime, which has it: \
         https://aka.ms/vs/17/release/vc_redist.x64.exe"
    } else {
        "Name the library of Soar 9.6.3 or later for this platform, or name none."
    }
}

impl From<std::ffi::NulError> for Error {
    fn from(_: std::ffi::NulError) -> Self {
        Self::Nul
    }
}

/// A line of a file. It displays as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The file's absolute path, or its path in the folder to which the agent is confined.
    pub file: PathBuf,
    /// The line, counted from 1.
    pub line: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", eaters_wording::shown(&self.file).display(), self.line)
    }
}

/// Why a file did not load. The rules before the first fault stay loaded.
///
/// It displays as that fault. The alternate form, `{:#}`, lists all its
/// [`diagnostics`](Self::diagnostics).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub struct SourceError {
    /// The cause of the first fault.
    pub reason: String,
    /// What to write instead, if that is known.
    pub advice: Option<String>,
    /// Where the faulty command starts; `None` if the outermost file could not be read.
    pub location: Option<Location>,
    /// The `source` commands that led there, innermost first.
    pub sourced_from: Vec<Location>,
    /// The files read so far.
    pub files: Vec<PathBuf>,
    /// The files and folders that were named but could not be read.
    pub missing: Vec<PathBuf>,
    /// Every error in them, up to a hundred. None if the outermost file could not be read.
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() && !self.diagnostics.is_empty() {
            let all: Vec<_> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
            return f.write_str(&all.join("\n"));
        }
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.reason)?;
        for location in &self.sourced_from {
            write!(f, "\n  sourced from {location}")?;
        }
        if let Some(advice) = &self.advice {
            write!(f, "\n{advice}")?;
        }
        Ok(())
    }
}
