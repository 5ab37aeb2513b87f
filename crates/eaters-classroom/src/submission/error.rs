//! Why a submission has no agent to play.

/// Why a submission has no agent to play. It displays as a message for the student.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SubmissionError {
    #[error("There is no .soar file in the submission. Of archives, only zips are unpacked.")]
    NoEntry,
    #[error("The submission is text typed into the site, or a link, and not a .soar file.")]
    TextOrLink,
    #[error(transparent)]
    Ambiguous(#[from] Doubt),
    #[error("The submission cannot be used: {0}.")]
    Unreadable(String),
    /// No fault of the student's: a full disk, say, or a file that the instructor may not read.
    #[error("This machine could not copy the submission: {0}.")]
    Machine(String),
}

/// What is unclear about a submission, so that only its instructor can say what to grade.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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
    Damaged { readable: String, cause: String },
}
