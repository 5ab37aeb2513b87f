//! The command that plays one game of a tournament again.

use eaters_arena::{GameWord, Job, process::Limits};
use eaters_wording::shell::command_line;

/// What every game of a tournament has on its command line.
#[derive(Clone, Debug)]
pub(super) struct RepeatCommand {
    pub(super) game: GameWord,
    /// The name or file of the map, unless it is the usual one.
    pub(super) map: Option<String>,
    pub(super) turns: u32,
}

impl RepeatCommand {
    pub(super) fn of(&self, job: &Job, players: &[String]) -> String {
        let mut words = vec!["eaters".to_owned(), "run".to_owned(), "--isolate".to_owned()];
        // A file whose name starts with a dash would be taken for a flag.
        words.extend(players.iter().map(|player| {
            if player.starts_with('-') { format!("./{player}") } else { player.clone() }
        }));
        let mut add = |flag: &str, value: String| words.extend([flag.to_owned(), value]);
        if self.game != GameWord::default() {
            add("--game", self.game.to_string());
        }
        if let Some(map) = &self.map {
            add("--map", map.clone());
        }
        add("--seed", self.game.name.info().seed_text(job.seed));
        add("--turns", self.turns.to_string());
        let limits = job.limits;
        if let Some(time) = limits.game {
            add("--timeout", time.as_secs_f64().to_string());
            let turn =
                if job.reduced_limit.is_empty() { limits.turn } else { limits.reduced_turn() };
            if turn < time {
                add("--turn-timeout", turn.as_secs_f64().to_string());
            }
        }
        if limits.memory_mib != Limits::default().memory_mib {
            add("--memory", limits.memory_mib.to_string());
        }
        command_line(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }
}
