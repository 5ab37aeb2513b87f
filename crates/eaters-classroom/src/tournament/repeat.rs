//! The command that plays one game of a tournament again.

use eaters_arena::{Job, process::Limits};
use eaters_game::Game;

use eaters_wording::shell::command_line;

/// What every game of a tournament has on its command line.
#[derive(Clone, Debug)]
pub(super) struct RepeatCommand {
    /// The name or file of the map, unless it is the usual one.
    pub(super) map: Option<String>,
    pub(super) turns: u32,
}

impl RepeatCommand {
    pub(super) fn of<G: Game>(&self, job: &Job<G>, players: &[String]) -> String {
        let mut words = vec!["eaters".to_owned(), "run".to_owned(), "--isolate".to_owned()];
        // A file whose name starts with a dash would be taken for a flag.
        let player = |it: &String| if it.starts_with('-') { format!("./{it}") } else { it.clone() };
        words.extend(players.iter().map(player));
        let Limits { game: time, memory_mib, .. } = job.limits;
        let turn =
            if job.reduced_limit.is_empty() { job.limits.turn } else { job.limits.reduced_turn() };
        let is_default_game = G::INFO.name == eaters_arena::GameName::default().as_str();
        let flags = [
            ("--game", (!is_default_game).then(|| G::INFO.name.to_owned())),
            ("--map", self.map.clone()),
            ("--seed", Some(G::INFO.seed_text(job.seed))),
            ("--turns", Some(self.turns.to_string())),
            ("--timeout", time.map(|time| time.as_secs_f64().to_string())),
            ("--turn-timeout", (Some(turn) < time).then(|| turn.as_secs_f64().to_string())),
            (
                "--memory",
                (memory_mib != Limits::default().memory_mib).then(|| memory_mib.to_string()),
            ),
        ];
        words.extend(
            flags.into_iter().filter_map(|(flag, it)| Some([flag.to_owned(), it?])).flatten(),
        );
        command_line(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }
}
