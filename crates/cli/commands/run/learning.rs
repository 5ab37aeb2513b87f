//! Keeping what an agent learns, and saving it.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use eaters_arena::{Player, Source, WorkerHandle};
use eaters_game::Seat;
use soar_sml::{host::Project, quote, rule::Learnt};

use crate::{
    failure::{Failure, Result},
    output,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Learning")]
pub(super) struct LearningFlags {
    /// Carry each Soar agent through all the games, with init-soar between them, so that it keeps
    /// what it learns.
    #[arg(long)]
    keep_agent: bool,
    /// Save the first Soar agent, with what it has learnt, as a file that can be played. This
    /// implies --keep-agent.
    #[arg(long, value_name = "FILE")]
    pub(super) save_rules: Option<PathBuf>,
}

fn first_agent(players: &[Player]) -> Option<(Seat, &Source)> {
    (0..).map(Seat).zip(players).find_map(|(seat, player)| Some((seat, player.source()?)))
}

/// Whether a file holds anything but an agent that was saved earlier.
fn is_precious(path: &Path) -> bool {
    // To read a pipe or a terminal would be to wait for it.
    let bytes = if path.is_file() { std::fs::read(path).unwrap_or_default() } else { Vec::new() };
    let text = String::from_utf8_lossy(&bytes);
    !text.trim().is_empty() && !text.lines().any(|line| line == Learnt::HEADING)
}

impl LearningFlags {
    pub(super) fn keeps_agents(&self) -> bool {
        self.keep_agent || self.save_rules.is_some()
    }

    /// Refuses now whatever would lose the training at its end.
    pub(super) fn check(&self, players: &[Player], series: u64) -> Result {
        let Some(path) = &self.save_rules else { return Ok(()) };
        for index in 0..series {
            Self::check_file(&output::numbered(path, index, series), players)?;
        }
        Ok(())
    }

    fn check_file(path: &Path, players: &[Player]) -> Result {
        let is_the_agent = |player: &Player| match (player.source(), path.canonicalize()) {
            (Some(Source::File(own)), Ok(path)) => Project::read(own)
                .files
                .iter()
                .any(|(own, _)| own.canonicalize().is_ok_and(|own| own == path)),
            _ => false,
        };
        if first_agent(players).is_none() {
            Err(Failure::input("--save-rules needs a Soar agent among the players"))
        } else if players.iter().any(is_the_agent) {
            Err(Failure::writing(path, "it is an agent's own file, which the saved one sources"))
        } else if is_precious(path) {
            Err(Failure::writing(path, "it holds something that --save-rules did not write"))
        } else {
            output::reserve(path)
        }
    }

    /// Saves the first agent that a worker has kept through one of `count` series.
    pub(super) fn save(
        &self,
        worker: &mut WorkerHandle,
        players: &[Player],
        series: u64,
        count: u64,
    ) -> Result {
        let (Some(path), Some((seat, source))) = (&self.save_rules, first_agent(players)) else {
            return Ok(());
        };
        let path = &output::numbered(path, series, count);
        let agent = match source {
            Source::File(own) => commands_to_load(own, path),
            Source::Text(rules) => rules.clone(),
        };
        let Learnt { text, omissions } = worker.learnt(seat)?;
        output::save(path, format!("{agent}\n\n{text}"))?;
        for omission in omissions {
            log::warn!("{} leaves out {omission}", path.display());
        }
        Ok(())
    }
}

/// The commands with which the file `saved` loads `agent`, wherever the two are moved together.
fn commands_to_load(agent: &Path, saved: &Path) -> String {
    let folder_of = |file: &Path| {
        let folder = Path::new(".").join(file.parent().unwrap_or(file));
        folder.canonicalize().unwrap_or(folder)
    };
    let [from, to] = [saved, agent].map(folder_of);
    let folder = match pathdiff::diff_paths(&to, &from) {
        // On Windows, no relative path leads to another drive.
        Some(path) if from.components().next() == to.components().next() => {
            path.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
        }
        _ => agent.parent().unwrap_or(agent).to_string_lossy().into_owned(),
    };
    let name = agent.file_name().unwrap_or_default().to_string_lossy();
    match folder.as_str() {
        "" => format!("source {}", quote(&name)),
        // Its databases are to be found beside it, also during the run.
        _ if Project::read(agent).writes_files => {
            format!("cd {}\nsource {}", quote(&folder), quote(&name))
        }
        _ => format!("source {}", quote(&format!("{folder}/{name}"))),
    }
}
