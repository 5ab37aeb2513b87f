//! The commands that play a failed game again.

use eaters_arena::process::Limits;
use eaters_grid::Seed;
use eaters_wording::shell::command_line;

use super::{CaseError, case_runner::CaseRunner, games::Games};

impl CaseRunner<'_> {
    /// The command that tests the agent again up to the game with this number, from 1.
    pub(super) fn repeat_command(&self, number: usize, games: &Games) -> String {
        // A learner's first games may meet a mean that all of them together miss.
        let needs_all = self.case.training > 0
            && self.case.expectations.concern_all_games()
            && games.case_error().is_none();
        let seeds = if needs_all { self.seeds() } else { self.seeds_up_to(number) };
        let seeds = Vec::from_iter(seeds.iter().map(Seed::to_string)).join(",");
        let (scenario, case) = (self.reader.scenario.to_string_lossy(), self.case.argument());
        let words = ["eaters", "test", &scenario, "--agent", self.reader.agent, "--case", &case];
        let command = command_line(&[&words[..], &["--game-seed", &seeds]].concat());

        let mut limits = self.conditions.limits;
        if games.had_reduced_limit && games.case_error() == Some(CaseError::TimedOut) {
            limits = self.limits();
            limits.turn = limits.reduced_turn();
        }
        command + &flags_for(limits)
    }

    /// The command that opens a game in the lab, given its number from 1, or 0 if it was in training.
    pub(super) fn lab_command(&self, number: usize, seed: Seed) -> String {
        let (scenario, case) = (self.reader.scenario.to_string_lossy(), self.case.argument());
        let mut words = vec!["eaters", "lab", "--scenario", &scenario, "--case", &case];
        words.extend(["--agent", self.reader.agent]);
        let seed_text = self.game().seed_text(seed);
        let seeds = self.seeds_up_to(number);
        let list = Vec::from_iter(seeds.iter().map(Seed::to_string)).join(",");
        if seeds.len() > 1 {
            // An agent that is trained goes on learning from the case's own games.
            words.extend(["--game-seed", &list]);
        } else if seed != self.case.usual_seed() {
            words.extend(["--seed", &seed_text]);
        }
        command_line(&words)
    }
}

/// The flags that set these limits, each after a space.
fn flags_for(limits: Limits) -> String {
    let mut flags = String::new();
    if let Some(time) = limits.game {
        flags += &format!(" --timeout {}", time.as_secs_f64());
        if limits.turn < time {
            flags += &format!(" --turn-timeout {}", limits.turn.as_secs_f64());
        }
    }
    if limits.memory_mib != Limits::default().memory_mib {
        flags += &format!(" --memory {}", limits.memory_mib);
    }
    flags
}
