//! Who plays.

use std::path::PathBuf;

use eaters_game::CommandLine;
use serde::{Deserialize, Serialize};

use crate::{
    games::{AnyBotSpec, AnyStartOptions},
    harness::Harness,
};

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
pub enum PlayerKind {
    /// A Soar agent.
    Soar(Source),
    /// One of the game's own kinds of player.
    Bot(AnyBotSpec),
    /// A person, through [`Match::press`](crate::Match::press).
    Human,
}

/// A player that can be seated in any number of games. A [`Roster`](crate::Roster) finds one by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    /// What results call it: as a rule, the word that named it.
    pub label: String,
    /// What makes its choices.
    pub kind: PlayerKind,
    /// How it would like to start.
    pub start_options: AnyStartOptions,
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

impl Player {
    /// A player that starts wherever the game puts it.
    pub fn new(label: impl Into<String>, kind: PlayerKind) -> Self {
        Self {
            label: label.into(),
            kind,
            start_options: AnyStartOptions::default(),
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

    /// Gives the player a config's shutdown commands.
    pub(crate) fn shut_down_with(&mut self, mut commands: Vec<String>) {
        // Files that these commands write belong where the user is, not in a worker's scratch folder.
        if !commands.is_empty()
            && let Ok(here) = std::env::current_dir()
        {
            commands.insert(0, format!("cd {}", soar_sml::quote(&here.to_string_lossy())));
        }
        self.shutdown_commands = commands;
    }

    /// The player's rules, if it is a Soar agent.
    pub fn source(&self) -> Option<&Source> {
        if let PlayerKind::Soar(source) = &self.kind { Some(source) } else { None }
    }

    /// The command line of a player that is a program.
    pub fn command(&self) -> Option<CommandLine> {
        if let PlayerKind::Bot(bot) = &self.kind { bot.command() } else { None }
    }
}
