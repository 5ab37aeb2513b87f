//! Who plays.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{game::Game, harness::Harness};

/// Where a Soar agent's rules come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// A file, by its absolute path.
    File(PathBuf),
    /// The text of a file.
    Text(String),
}

/// What makes a player's choices.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub enum Mind<G: Game> {
    /// A Soar agent.
    Soar(Source),
    /// One of the game's own kinds of player.
    Native(G::Native),
    /// A person, through [`Match::press`](crate::Match::press).
    Human,
}

/// A player that can be seated in any number of games. A [`Roster`](crate::Roster) finds one by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Player<G: Game> {
    /// What results call it: as a rule, the word that named it.
    pub label: String,
    /// What makes its choices.
    pub mind: Mind<G>,
    /// How it would like to start.
    pub entrant: G::Entrant,
    /// Soar commands for its agent to execute before a worker's game. If one fails, there is no game.
    #[serde(default)]
    pub startup_commands: Vec<String>,
    /// Soar commands for its agent to execute once the game is over.
    pub shutdown_commands: Vec<String>,
    /// What a test feeds its agent, and observes of it.
    #[doc(hidden)]
    #[serde(default)]
    pub harness: Option<Box<Harness>>,
    /// The folder that holds its agent's file and all else that is its own, such as a submission.
    /// An [isolated](crate::Job::isolated) agent gets a copy of that, and nothing more. Without one
    /// it gets whichever files its commands name.
    #[serde(default)]
    pub folder: Option<PathBuf>,
}

impl<G: Game> Player<G> {
    /// A player that starts wherever the game puts it.
    pub fn new(label: impl Into<String>, mind: Mind<G>) -> Self {
        let (entrant, startup_commands, shutdown_commands, harness, folder) = Default::default();
        let label = label.into();
        Self { label, mind, entrant, startup_commands, shutdown_commands, harness, folder }
    }

    /// The Soar agent in a file, which is not read until the agent is seated.
    pub fn soar(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let label = path.display().to_string();
        Self::new(label, Mind::Soar(Source::File(std::path::absolute(&path).unwrap_or(path))))
    }

    /// Files that a config's commands write belong where the user is, not in a worker's scratch folder.
    pub(crate) fn with_shutdown_commands(self, commands: Vec<String>) -> Self {
        let here = std::env::current_dir().ok().filter(|_| !commands.is_empty());
        let cd = here.map(|here| format!("cd {}", soar_sml::quote(&here.to_string_lossy())));
        Self { shutdown_commands: cd.into_iter().chain(commands).collect(), ..self }
    }

    /// Its rules, if it is a Soar agent.
    pub fn source(&self) -> Option<&Source> {
        if let Mind::Soar(source) = &self.mind { Some(source) } else { None }
    }
}
