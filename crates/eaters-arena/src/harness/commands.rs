//! Comparing the commands on the output link with those that are expected.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Command, Identifier, Result};

use super::{
    CommandPattern, Harness,
    index::PatternIndex,
    pairing::Pairing,
    pattern::{Given, Lookup},
};
use eaters_game::Understand;

/// How many commands are kept, to show in a failure.
const SHOWN_COMMANDS: usize = 8;

/// What was seen of an agent's commands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandsSeen {
    /// How many it gave.
    pub count: u64,
    /// How many of [`Harness::commands`] were among them, in order.
    pub matched: usize,
    /// The first that was one of [`Harness::never_commands`].
    pub forbidden: Option<String>,
    /// How many steps of [`Harness::only_commands`] it followed.
    pub steps_followed: usize,
    /// The commands of the first decision that departed from those steps.
    pub departure: Option<Vec<String>>,
    /// The last few that it gave.
    pub latest: VecDeque<String>,
}

/// The patterns of a [`Harness`], in the game's own spelling.
struct Expected {
    /// How the game reads a command, unless there is no game.
    understand: Option<Understand>,
    in_order: Vec<CommandPattern>,
    forbidden: PatternIndex,
    steps: Option<Vec<Vec<CommandPattern>>>,
}

impl Expected {
    fn new(harness: &Harness, understand: Option<Understand>) -> Self {
        let respell = |patterns: &Vec<CommandPattern>| match understand {
            Some(understand) => patterns.iter().map(|each| each.understood(understand)).collect(),
            None => patterns.clone(),
        };
        Self {
            understand,
            in_order: respell(&harness.commands),
            forbidden: PatternIndex::new(respell(&harness.never_commands).into_iter().enumerate()),
            steps: harness.only_commands.as_ref().map(|steps| steps.iter().map(respell).collect()),
        }
    }

    /// Adds the commands of one decision to what has been seen. Their order is Soar's accident, so
    /// any order will do.
    fn compare(&self, mut written: Vec<Given<'_>>, seen: &mut CommandsSeen) {
        // A game passes over a command that comes with a status, as one that it has answered.
        written.retain(|command| self.understand.is_none() || !command.has_status());
        if written.is_empty() {
            return;
        }
        let commands: Vec<_> = written.iter().map(|command| self.note(command, seen)).collect();

        let mut pairing = Pairing::new(commands.len());
        let fits =
            |pattern: usize, command: usize| self.in_order[pattern].matches(&commands[command]);
        while seen.matched < self.in_order.len() && pairing.add(seen.matched, &fits) {
            seen.matched += 1;
        }

        if let (Some(steps), None) = (&self.steps, &seen.departure) {
            if steps.get(seen.steps_followed).is_some_and(|step| is_exactly(step, &commands)) {
                seen.steps_followed += 1;
            } else {
                let shown = written.iter().take(SHOWN_COMMANDS);
                seen.departure = Some(shown.map(Given::describe).collect());
            }
        }
    }

    /// Counts a command, sees whether it is forbidden, and gives it in the game's own spelling.
    fn note<'a>(&self, written: &Given<'a>, seen: &mut CommandsSeen) -> Given<'a> {
        let meaning = self.understand.and_then(|read| read(written.name, &written.parameters));
        let command =
            meaning.as_ref().map_or(written.clone(), |meant| written.as_understood(meant));
        let obeyed = meaning.map(|meaning| written.as_obeyed(&meaning));
        let text = written.describe();
        let is_forbidden = |command: &Given<'_>| self.forbidden.first_match(command).is_some();
        if seen.forbidden.is_none() && (is_forbidden(&command) || obeyed.iter().any(is_forbidden)) {
            seen.forbidden = Some(text.clone());
        }
        seen.count += 1;
        if seen.latest.len() == SHOWN_COMMANDS {
            seen.latest.pop_front();
        }
        seen.latest.push_back(text);
        command
    }
}

fn is_exactly(step: &[CommandPattern], commands: &[Given<'_>]) -> bool {
    let fits = |pattern: usize, command: usize| step[pattern].matches(&commands[command]);
    step.len() == commands.len() && Pairing::is_complete(step.len(), &fits)
}

/// Follows an agent's output link through one game.
pub(super) struct CommandLog {
    expected: Expected,
    seen: CommandsSeen,
    /// The input link's generation when a command was last read. Time tags start again with each.
    generation: u64,
    next_timetag: u64,
}

impl CommandLog {
    pub(super) fn new(harness: &Harness, understand: Option<Understand>) -> Self {
        let expected = Expected::new(harness, understand);
        Self { expected, seen: CommandsSeen::default(), generation: 0, next_timetag: 0 }
    }

    fn next_timetag(&self, agent: &Agent) -> u64 {
        if self.generation == agent.input().generation() { self.next_timetag } else { 0 }
    }

    /// Notes the new commands, and leaves them for the game to read too.
    pub(super) fn read(&mut self, agent: &Agent) -> Vec<Command> {
        let output = agent.output();
        let commands = output.commands_from(self.next_timetag(agent));
        if let Some(last) = commands.last() {
            self.generation = agent.input().generation();
            self.next_timetag = last.timetag() + 1;
            let lookup: Lookup<'_> = &|id| output.attributes(id);
            let given = commands.iter().map(|each| Given::new(each.name(), each.value(), lookup));
            self.expected.compare(given.collect(), &mut self.seen);
        }
        commands
    }

    /// What has been seen, with the commands of a decision that halted, and so had no output phase
    /// to report them.
    pub(super) fn seen(&self, agent: &Agent, harness: &Harness) -> Result<CommandsSeen> {
        let mut seen = self.seen.clone();
        if !agent.is_halted() || !harness.expects_commands() {
            return Ok(seen);
        }
        let elements =
            |id| agent.memory(id, 1, usize::MAX).map_or(Vec::new(), |memory| memory.wmes);
        let child = |id: Option<Identifier>, name: &str| {
            elements(id?).into_iter().find(|element| element.attribute == name)?.value.as_id()
        };
        let top = agent.goals()?.next().transpose()?.map(|goal| goal.state);
        let mut last = child(child(top, "io"), "output-link").map(elements).unwrap_or_default();
        last.sort_by_key(|element| element.timetag);
        last.retain(|element| element.timetag >= self.next_timetag(agent));
        let lookup: Lookup<'_> =
            &|id| elements(id).into_iter().map(|wme| (wme.attribute, wme.value)).collect();
        let given = last.iter().map(|wme| Given::new(&wme.attribute, &wme.value, lookup));
        self.expected.compare(given.collect(), &mut seen);
        Ok(seen)
    }
}
