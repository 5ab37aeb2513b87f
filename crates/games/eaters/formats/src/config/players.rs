//! The eaters of a config.

use std::path::PathBuf;

use eaters_engine::{Action, Newcomer};
use eaters_files::{
    FileError, Source,
    java::{Control, PlayerEntry},
};

use crate::script;

/// One player of a [`Config`](crate::Config).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerConfig {
    /// Its id in the file.
    pub id: String,
    /// Its eater, which always has a colour. If a random wall or another eater takes its position,
    /// it starts anywhere.
    pub eater: Newcomer,
    /// Who plays it.
    pub controller: Controller,
    /// Soar commands to run when its agent is removed.
    pub shutdown_commands: Vec<String>,
}

/// Who plays an eater.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Controller {
    /// The Soar agent in a file, which exists.
    Productions(PathBuf),
    /// A script.
    Script {
        /// Its file.
        path: PathBuf,
        /// What it does each turn.
        actions: Vec<Action>,
    },
    /// Someone at the keyboard.
    Human,
}

impl PlayerConfig {
    pub(super) fn read(config: &Source<'_>, entry: PlayerEntry) -> Result<Self, FileError> {
        let PlayerEntry { id, start, control, shutdown_commands } = entry;
        let mut eater = Newcomer::default().with_score(start.score);
        eater.name = start.name;
        eater.color = start.color;
        eater.facing = start.facing;
        if let Some(position) = start.position {
            eater = eater.preferring(position);
        }
        let controller = match control {
            Control::Productions(path) => Controller::Productions(path),
            Control::Script(path) => {
                Controller::Script { actions: script::read(&config.open(&path)?)?, path }
            }
            Control::Human => Controller::Human,
        };
        Ok(Self { id, eater, controller, shutdown_commands })
    }
}
