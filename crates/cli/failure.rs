//! How the program ends.

use std::{fmt, io, io::Write, path::Path, process::ExitCode};

use eaters_arena::PlayError;
use eaters_files::FileError;
use eaters_game::{PlayerError, SetupError};
use soar_sml::{LocateError, Origin};

pub(crate) type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// How a command that ran to its end came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    /// An agent or a check failed, and the command has said which.
    Failed,
}

impl Verdict {
    pub(crate) fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Passed }
    }
}

impl From<Verdict> for ExitCode {
    fn from(verdict: Verdict) -> Self {
        Self::from(u8::from(verdict == Verdict::Failed))
    }
}

/// Why a command stopped short.
#[derive(Debug)]
pub(crate) enum Failure {
    /// An agent or a check failed.
    Check(String),
    /// The command line or something that it names cannot be used.
    Input(String),
    /// Whoever was reading the results has had enough, as `head` does.
    ReaderLeft,
}

impl Failure {
    pub(crate) fn input(cause: impl fmt::Display) -> Self {
        Self::Input(cause.to_string())
    }

    pub(crate) fn reading(path: &Path, cause: impl fmt::Display) -> Self {
        Self::Input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path, cause: impl fmt::Display) -> Self {
        Self::Input(format!("cannot write {}: {cause}", path.display()))
    }

    pub(crate) fn printing(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ReaderLeft,
            _ => Self::Input(format!("cannot write the results: {cause}")),
        }
    }

    /// Ends the program from any thread. Its workers see it go, and clean up after themselves.
    pub(crate) fn exit(self) -> ! {
        let (status, message) = match self {
            Self::ReaderLeft => std::process::exit(0),
            Self::Check(message) => (1, eaters_classroom::printable(&message)),
            Self::Input(message) => (2, message),
        };
        let label = console::style("error:").for_stderr().red().bold();
        let _ = writeln!(io::stderr(), "{label} {}", eaters_classroom::printable(&message));
        std::process::exit(status)
    }
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        match error {
            PlayError::Load { .. } | PlayError::Broken(_) => Self::Check(error.to_string()),
            _ => Self::input(error),
        }
    }
}

/// An error that always means that the input cannot be used.
trait InputError: fmt::Display {}

impl InputError for FileError {}
impl InputError for PlayerError {}
impl InputError for SetupError {}
impl InputError for eaters_classroom::Error {}

impl<E: InputError> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::input(error)
    }
}

impl From<LocateError> for Failure {
    fn from(error: LocateError) -> Self {
        let how = match error {
            LocateError::NotFound { .. } => "\nTo install it: eaters soar install".into(),
            LocateError::Damaged { ref version, origin: Origin::Cache, .. } => format!(
                "\nTo do that: eaters soar install --version {version}, or offline, \
                 eaters soar install --from WHEEL"
            ),
            LocateError::Offline { .. } | LocateError::Download { .. } => {
                "\nTo install it from that file: eaters soar install --from WHEEL".into()
            }
            _ => String::new(),
        };
        Self::Input(format!("{error}{how}"))
    }
}
