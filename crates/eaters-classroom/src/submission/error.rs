//! Why a submission has no agent to play.

use std::{io, sync::Arc};

use zip::result::ZipError;

/// Why a submission has no agent to play. It displays as a message for the student.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum SubmissionError {
    #[error("There is no .soar file in the submission.")]
    NoEntry,
    #[error("The submission is text typed into the site, or a link, and not a .soar file.")]
    TextOrLink,
    #[error(transparent)]
    Ambiguous(#[from] Doubt),
    #[error("The submission cannot be used: {0}.")]
    Unreadable(#[from] Damage),
    /// No fault of the student's: a full disk, say, or a file that the instructor may not read.
    #[error("This machine could not copy the submission: {0}.")]
    Machine(io::ErrorKind),
}

impl From<io::Error> for SubmissionError {
    fn from(cause: io::Error) -> Self {
        Self::Machine(cause.kind())
    }
}

/// Why what a student sent cannot be unpacked.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Damage {
    #[error("it unpacks to more than {0} MiB")]
    TooLarge(u64),
    #[error("it has more than {0} files")]
    TooManyFiles(usize),
    #[error("no file here can have the name {0:?}")]
    ImpossibleName(String),
    /// Some file systems refuse more names than are known beforehand.
    #[error("one of its files has a name that cannot be used")]
    RefusedName,
    #[error("{file}: {fault}")]
    InZip { file: String, fault: ZipFault },
}

/// What is wrong with a zip, or with a file in it.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum ZipFault {
    #[error("it is cut short, damaged or not a zip")]
    NotAZip,
    #[error("a path in it is too long")]
    PathTooLong,
    #[error("`{0}` leads out of the zip")]
    LeadsOut(String),
    /// The zip is sound, and another program may open it.
    #[error("it has a password, or is compressed in an unusual way")]
    Unsupported,
    #[error(transparent)]
    Corrupt(Arc<ZipError>),
}

impl From<ZipError> for ZipFault {
    fn from(cause: ZipError) -> Self {
        match cause {
            ZipError::UnsupportedArchive(_) => Self::Unsupported,
            cause => Self::Corrupt(Arc::new(cause)),
        }
    }
}

/// An upload, or a file in one, that may hold work but cannot be graded as it is.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Unopened {
    #[error(transparent)]
    Damaged(Damage),
    #[error("{0}: of archives, only zips are unpacked, and only two deep")]
    Archive(String),
    #[error("{0}: it is not a plain .soar file")]
    Misnamed(String),
}

/// What is unclear about a submission, so that only its instructor can say what to grade.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Doubt {
    #[error(
        "The entry file is ambiguous: it could be {}. Keep one of them, or have one source the rest.",
        .0.join(" or ")
    )]
    Entry(Vec<String>),
    #[error("The latest work is ambiguous: it could be {}. Keep one of them.", .0.join(" or "))]
    Upload(Vec<String>),
    #[error(
        "The entry file is ambiguous: it could be {}. If the second is the {helper} that the first \
         sources, rename it. If not, remove one of them.",
        .entries.join(" or ")
    )]
    Helper { entries: [String; 2], helper: String },
    #[error(
        "The latest {name} is ambiguous: it could be {}. Keep one of them.",
        .versions.join(" or ")
    )]
    Version { name: String, versions: Vec<String> },
    #[error(
        "The place of {file} is ambiguous: it could be {}. Send the whole agent in one zip.",
        .places.join(" or ")
    )]
    Place { file: String, places: [String; 2] },
    #[error(
        "The latest work is ambiguous: it could be {readable}, or an upload that cannot be used \
         ({cause}). Keep one of them."
    )]
    Unusable { readable: String, cause: Unopened },
    #[error(
        "The work is ambiguous: it may be in an upload that cannot be used ({0}). Unpack that."
    )]
    OnlyUnusable(Unopened),
}
