//! An agent that is ready to play.

use std::{
    collections::HashMap,
    fs, io,
    path::{Component, Path, PathBuf},
};

use eaters_arena::{Player, PlayerKind, Roster, Source};
use eaters_game::PlayerError;
use eaters_sandbox::ScratchFolder;
use soar_sml::host::Project;

use super::{
    Handout, Submission, Work,
    account::Account,
    error::{Damage, SubmissionError},
    paths,
};
use crate::digest::{digest, digest_of};

/// A player to be tested, or the reason that a submission has none.
#[derive(Debug)]
pub struct AgentUnderTest {
    /// What names it on a command line.
    pub(crate) argument: String,
    pub(crate) player: Result<Player, SubmissionError>,
    pub(crate) account: Account,
    _scratch: Option<ScratchFolder>,
}

impl AgentUnderTest {
    /// The player that a command-line argument names, or the one in that folder or zip.
    pub fn named(
        word: &str,
        roster: &Roster,
        entry: Option<&str>,
        handout: &Handout,
    ) -> Result<Self, PlayerError> {
        match roster.player(word, Path::new("")) {
            Ok(player) if !is_zip(&player) => Ok(player.into()),
            Ok(_) | Err(PlayerError::Folder(_)) => Ok(Self {
                argument: word.to_owned(),
                ..Submission::at(word).with_entry(entry).with_handout(handout).unpack()
            }),
            Err(error) => Err(error),
        }
    }

    fn new(argument: String, player: Result<Player, SubmissionError>) -> Self {
        let account = Account::default();
        Self { argument, player, account, _scratch: None }
    }

    /// The player as the lab can load it, unless its files are in a zip or have no entry.
    pub fn into_editable_player(self) -> Result<Player, String> {
        let player = self.player.map_err(|error| error.to_string())?;
        let (Some(copy), Some(Source::File(file))) = (&player.folder, player.source()) else {
            return Ok(player);
        };
        let own = Path::new(&self.argument).join(file.strip_prefix(copy).unwrap_or(file));
        if !own.is_file() {
            return Err(format!(
                "unpack {}, and name the Soar file that loads the agent",
                self.argument
            ));
        }
        Ok(Player::soar(own))
    }

    /// Whether it is a Soar agent.
    pub fn needs_soar(&self) -> bool {
        self.player.as_ref().is_ok_and(|player| player.source().is_some())
    }

    /// Why it did not load, with the cure if a file is there under another name.
    pub(crate) fn explain_load_error(&self, cause: &str) -> String {
        let Some(advice) = &self.account.advice else { return cause.to_owned() };
        let (first_line, rest) = cause.split_at(cause.find('\n').unwrap_or(cause.len()));
        format!("{first_line}. {advice}{rest}")
    }

    /// The path of one of its files from the working directory, or from the top of its zip.
    pub(crate) fn own_path(&self, file: &Path) -> PathBuf {
        let folder = Path::new(&self.argument);
        let path =
            if folder.is_dir() { folder.join(file) } else { eaters_wording::shown(file).into() };
        path.components().filter(|part| *part != Component::CurDir).collect()
    }
}

impl From<Player> for AgentUnderTest {
    fn from(player: Player) -> Self {
        Self::new(player.label.clone(), Ok(player))
    }
}

impl Submission {
    /// Copies it to a scratch folder, where it can neither see other students' files by accident nor
    /// change its own.
    pub(crate) fn unpack(&self) -> AgentUnderTest {
        self.try_unpack().unwrap_or_else(|error| AgentUnderTest::new(String::new(), Err(error)))
    }

    fn try_unpack(&self) -> Result<AgentUnderTest, SubmissionError> {
        let Work { files, argument, account, .. } = self.open()?;
        let scratch = ScratchFolder::new()?;
        files.write_to(scratch.path()).map_err(copy_error)?;
        let source = Source::File(scratch.path().join(files.entry));
        let mut player = Player::new(&argument, PlayerKind::Soar(source));
        player.folder = Some(scratch.path().to_owned());
        Ok(AgentUnderTest { player: Ok(player), argument, account, _scratch: Some(scratch) })
    }
}

fn copy_error(cause: io::Error) -> SubmissionError {
    match cause.kind() {
        io::ErrorKind::InvalidFilename => Damage::RefusedName.into(),
        kind => SubmissionError::Machine(kind),
    }
}

/// It changes whenever the player might, and not when its files are moved.
pub(crate) fn digest_of_player(player: &Player) -> String {
    match &player.kind {
        PlayerKind::Soar(Source::File(path)) => digest_of_project(path),
        // Folders of results have a bot under this name.
        PlayerKind::Bot(bot) => digest_of(&HashMap::from([("Native", bot.stored())])),
        kind => digest_of(kind),
    }
}

fn digest_of_project(entry: &Path) -> String {
    let Project { files, other_paths, .. } = Project::read(entry);
    let own = digest(files.iter().map(|(_, contents)| contents));
    let others = other_paths.into_iter().filter(|path| path.is_file());
    let others = Vec::from_iter(others.flat_map(fs::read));
    // With no other files, the digest stays what it is in older folders.
    if others.is_empty() { own } else { digest([own, digest(others)]) }
}

/// A roster takes any file for a Soar agent.
pub(crate) fn is_zip(player: &Player) -> bool {
    matches!(player.source(), Some(Source::File(path)) if paths::is_zip(path))
}
