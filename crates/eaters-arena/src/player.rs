//! Who plays.

use std::path::PathBuf;

use eaters_game::{ConfigPlayer, Control, Game};
use serde::{Deserialize, Serialize};

use crate::harness::Harness;

/// Where a Soar agent's rules come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// The rules are in a file, given by its absolute path.
    File(PathBuf),
    /// The rules are this text.
    Text(String),
}

/// What makes a player's choices.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub enum PlayerKind<G: Game> {
    /// A Soar agent.
    Soar(Source),
    /// One of the game's own kinds of player. Its old name is in the digests of result folders.
    #[serde(rename = "Native")]
    Bot(G::BotSpec),
    /// A person, through [`Match::press`](crate::Match::press).
    Human,
}

/// A player that can be seated in any number of games. A [`Roster`](crate::Roster) finds one by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Player<G: Game> {
    /// What results call it: as a rule, the word that named it.
    pub label: String,
    /// What makes its choices.
    pub kind: PlayerKind<G>,
    /// How it would like to start.
    pub start_options: G::StartOptions,
    /// Soar commands for its agent to execute before a worker's game. If one fails, there is no game.
    pub startup_commands: Vec<String>,
    /// Soar commands for its agent to execute once the game is over.
    pub shutdown_commands: Vec<String>,
    /// What a test feeds its agent, and observes of it.
    pub harness: Option<Box<Harness>>,
    /// The folder that holds its agent's file and all else that is its own, such as a submission.
    /// An [isolated](crate::Job::isolated) agent gets a copy of that, and nothing more. Without one
    /// it gets whichever files its commands name.
    pub folder: Option<PathBuf>,
}

impl<G: Game> Player<G> {
    /// A player that starts wherever the game puts it.
    pub fn new(label: impl Into<String>, kind: PlayerKind<G>) -> Self {
        Self {
            label: label.into(),
            kind,
            start_options: G::StartOptions::default(),
            startup_commands: Vec::new(),
            shutdown_commands: Vec::new(),
            harness: None,
            folder: None,
        }
    }

    /// The Soar agent in a file, which is not read until the agent is seated.
    pub fn soar(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let label = path.display().to_string();
        Self::new(label, PlayerKind::Soar(Source::File(std::path::absolute(&path).unwrap_or(path))))
    }

    /// The player's rules, if it is a Soar agent.
    pub fn source(&self) -> Option<&Source> {
        if let PlayerKind::Soar(source) = &self.kind { Some(source) } else { None }
    }
}

impl<G: Game> From<ConfigPlayer<G>> for Player<G> {
    fn from(listed: ConfigPlayer<G>) -> Self {
        let player = match listed.control {
            Control::Agent(path) => Self::soar(path),
            Control::Script(path, script) => {
                Self::new(format!("script:{}", path.display()), PlayerKind::Bot(script))
            }
            Control::Human => Self::new("human", PlayerKind::Human),
        };
        let mut shutdown_commands = listed.shutdown_commands;
        // Files that these commands write belong where the user is, not in a worker's scratch folder.
        if !shutdown_commands.is_empty()
            && let Ok(here) = std::env::current_dir()
        {
            shutdown_commands.insert(0, format!("cd {}", soar_sml::quote(&here.to_string_lossy())));
        }
        Self { start_options: listed.start_options, shutdown_commands, ..player }
    }
}
