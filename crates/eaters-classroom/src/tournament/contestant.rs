//! The entrants of a tournament.

use std::path::{Path, PathBuf};

use eaters_arena::{Player, Roster, Source};
use eaters_game::{CommandLine, PlayerError};
use soar_sml::host::Project;

use crate::{
    error::Error,
    submission::{
        AgentUnderTest, Student, Submission, digest_of_player, is_project, is_soar, is_zip,
    },
    text::slug,
};

/// A player or a submission in a tournament.
#[derive(Clone, Debug)]
pub struct Contestant {
    pub(super) name: String,
    pub(super) id: Option<String>,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Player(Player),
    Submission(Submission),
}

impl Contestant {
    /// The contestants that a command-line argument names: a player, the agent in a zip or a VisualSoar
    /// project, or every submission in a folder. For `entry` and `results`, see [`Submission`].
    pub fn named(
        word: &str,
        roster: &Roster,
        entry: Option<&str>,
        results: &Path,
    ) -> Result<Vec<Self>, Error> {
        let submissions = match roster.player(word, Path::new("")) {
            Ok(player) if is_zip(&player) => vec![Submission::at(word)],
            Ok(player) => return Ok(vec![player.into()]),
            Err(PlayerError::Folder(folder)) if is_project(&folder) => vec![Submission::at(folder)],
            Err(PlayerError::Folder(folder)) => Submission::all_in(&folder, results)?,
            Err(error) => return Err(error.into()),
        };
        Ok(submissions.into_iter().map(|submission| submission.with_entry(entry).into()).collect())
    }

    /// Whether it is, or should be, a Soar agent.
    pub fn needs_soar(&self) -> bool {
        !matches!(&self.origin, Origin::Player(player) if player.source().is_none())
    }

    pub(super) fn is_submission(&self) -> bool {
        self.submission().is_some()
    }

    pub(super) fn is_built_in(&self) -> bool {
        matches!(&self.origin, Origin::Player(player) if !matches!(player.source(), Some(Source::File(_))))
    }

    /// What names it in another student's command. Many files are called `eater.soar`, so one that
    /// is not named for its student is put in a folder that is.
    pub(super) fn argument_as_opponent(&self, candidate: &AgentUnderTest) -> String {
        let argument = &candidate.argument;
        if self.is_submission() && Path::new(argument).with_extension("") != Path::new(&self.name) {
            format!("{}/{argument}", slug(&self.name))
        } else {
            argument.clone()
        }
    }

    /// Its command line, if it is a program.
    pub(super) fn command(&self) -> Option<CommandLine> {
        if let Origin::Player(player) = &self.origin { player.command() } else { None }
    }

    fn submission(&self) -> Option<&Submission> {
        if let Origin::Submission(submission) = &self.origin { Some(submission) } else { None }
    }

    /// The files and folders that it is loaded from, if it is a Soar agent.
    pub(super) fn soar_paths(&self) -> Vec<PathBuf> {
        match &self.origin {
            Origin::Submission(submission) => submission.paths().map(Into::into).collect(),
            Origin::Player(player) => {
                let Some(Source::File(entry)) = player.source() else { return Vec::new() };
                let Project { files, other_paths, .. } = Project::read(entry);
                let mut paths =
                    Vec::from_iter(files.into_iter().map(|(file, _)| file).chain(other_paths));
                // A program may well read the same data as an agent does.
                paths.retain(|path| is_soar(path));
                paths
            }
        }
    }

    pub(super) fn digest(&self) -> String {
        match &self.origin {
            Origin::Player(player) => digest_of_player(player),
            Origin::Submission(submission) => submission.summary().digest,
        }
    }

    /// Its player, labelled with its name.
    pub(super) fn candidate(&self) -> AgentUnderTest {
        let mut candidate = match &self.origin {
            Origin::Player(player) => player.clone().into(),
            Origin::Submission(submission) => submission.unpack(),
        };
        if let Ok(player) = &mut candidate.player {
            player.label.clone_from(&self.name);
        }
        candidate
    }
}

impl From<Player> for Contestant {
    fn from(player: Player) -> Self {
        Self { name: player.label.clone(), id: None, origin: Origin::Player(player) }
    }
}

impl From<Submission> for Contestant {
    fn from(submission: Submission) -> Self {
        let Student { name, id, .. } = submission.student.clone();
        Self { name, id, origin: Origin::Submission(submission) }
    }
}
