//! An agent that is ready to play.

use std::{
    collections::BTreeSet,
    io,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use eaters_arena::{Game, Mind, Player, PlayerError, Roster, Source};
use tempfile::TempDir;

use super::{
    Submission,
    error::SubmissionError,
    files::{has_extension, with_slashes},
};
use crate::digest::{digest, digest_of};

/// A player to be tested, or the reason that a submission has none.
#[derive(Debug)]
pub struct Candidate<G: Game> {
    /// What names it on a command line.
    pub(crate) argument: String,
    pub(crate) player: Result<Player<G>, SubmissionError>,
    /// Soar files that came with it, but that it does not load.
    pub(crate) unused: Vec<String>,
    /// Where the paths in messages about it start from.
    base_folder: PathBuf,
    _scratch: Option<TempDir>,
}

impl<G: Game> Candidate<G> {
    /// The player that a command-line argument names, or the one in that folder or zip.
    ///
    /// # Errors
    /// If there is no such thing.
    pub fn named(word: &str, roster: &Roster<G>, entry: Option<&str>) -> Result<Self, PlayerError> {
        match roster.player(word, Path::new("")) {
            Ok(player) if !is_zip(&player) => Ok(player.into()),
            Ok(_) | Err(PlayerError::Folder(_)) => Ok(Self {
                argument: word.to_owned(),
                ..Submission::at(word).with_entry(entry).unpack()
            }),
            Err(error) => Err(error),
        }
    }

    /// Whether it is a Soar agent.
    pub fn needs_soar(&self) -> bool {
        self.player.as_ref().is_ok_and(|player| player.source().is_some())
    }

    /// `message` with the agent's paths as its author knows them, which is the same on every run.
    pub(crate) fn with_short_paths(&self, message: &str) -> String {
        match self.base_folder.parent() {
            Some(_) => {
                message.replace(&format!("{}{MAIN_SEPARATOR}", self.base_folder.display()), "")
            }
            None => message.to_owned(),
        }
    }
}

impl<G: Game> From<Player<G>> for Candidate<G> {
    fn from(player: Player<G>) -> Self {
        let (argument, base_folder) =
            (player.label.clone(), std::env::current_dir().unwrap_or_default());
        Self { argument, player: Ok(player), unused: Vec::new(), base_folder, _scratch: None }
    }
}

impl Submission {
    /// Copies it to a scratch folder, where it can neither see other students' files by accident nor
    /// change its own.
    pub(crate) fn unpack<G: Game>(&self) -> Candidate<G> {
        let unpacked = self.open().and_then(|(files, entry)| {
            let copy = || {
                let scratch = TempDir::with_prefix("eaters-")?;
                let base_folder =
                    if cfg!(unix) { scratch.path().canonicalize()? } else { scratch.path().into() };
                files.write_to(&base_folder).map(|()| (scratch, base_folder))
            };
            let (scratch, base_folder) = copy().map_err(copy_error)?;
            let argument = with_slashes(&entry.file);
            let player =
                Player::new(&argument, Mind::Soar(Source::File(base_folder.join(entry.file))));
            let unused = entry.unused;
            Ok(Candidate {
                argument,
                player: Ok(player),
                unused,
                base_folder,
                _scratch: Some(scratch),
            })
        });
        unpacked.unwrap_or_else(|error| {
            let (argument, unused, base_folder) = Default::default();
            Candidate { argument, player: Err(error), unused, base_folder, _scratch: None }
        })
    }
}

fn copy_error(cause: io::Error) -> SubmissionError {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
    match cause.kind() {
        kind @ (AlreadyExists | InvalidFilename | IsADirectory | NotADirectory) => {
            SubmissionError::Unreadable(format!(
                "one of its files has a name that cannot be used ({kind})"
            ))
        }
        kind => SubmissionError::Unwritable(kind.to_string()),
    }
}

/// It changes whenever the player might, and not when its files are moved.
pub(crate) fn digest_of_player<G: Game>(player: &Player<G>) -> String {
    match &player.mind {
        Mind::Soar(Source::File(path)) => digest(with_all_sourced(path)),
        mind => digest_of(mind),
    }
}

/// The contents of a file on disk, and of all that it loads.
fn with_all_sourced(file: &Path) -> Vec<Vec<u8>> {
    let (mut due, mut seen, mut all) = (vec![file.to_owned()], BTreeSet::new(), Vec::new());
    while let Some(file) = due.pop() {
        if file.is_file() && seen.insert(file.canonicalize().unwrap_or(file.clone())) {
            let contents = std::fs::read(&file).unwrap_or_default();
            due.extend(soar_sml::sourced_files(&file, &contents));
            all.push(contents);
        }
    }
    all
}

/// A roster takes any file for a Soar agent.
pub(crate) fn is_zip<G: Game>(player: &Player<G>) -> bool {
    matches!(player.source(), Some(Source::File(path)) if has_extension(path, &["zip"]))
}
