//! Why a submission has no agent to play.

/// Why a submission has no agent to play. It displays as a message for the student.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SubmissionError {
    #[error("There is no .soar file in the submission. Of archives, only zips are unpacked.")]
    NoEntry,
    #[error(
        "The entry file is ambiguous: it could be {}. Keep one of them, or have one source the rest.",
        .0.join(" or ")
    )]
    Ambiguous(Vec<String>),
    #[error("The submission cannot be used: {0}.")]
    Unreadable(String),
    /// This may be the machine's fault, such as a full disk.
    #[error("The submission could not be copied to a scratch folder: {0}.")]
    Unwritable(String),
}
