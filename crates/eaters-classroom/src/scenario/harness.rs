//! From the keys that concern the agent itself to its test harness.

use eaters_arena::harness::{Change, CommandPattern, Harness, Tree, Trigger};
use eaters_game::Game;
use toml::Spanned;

use super::{
    Behaviour, ScenarioFile,
    file::{CaseKeys, ChangeKeys, ExpectKeys},
    reader::{MAX_TURNS, Result},
};

impl ScenarioFile {
    pub(super) fn behaviours(&self, keys: &ExpectKeys) -> Result<Vec<Behaviour>> {
        let count = |key| Ok(self.within(key, 0..=i64::MAX)?.map(i64::cast_unsigned));
        let mut all = Vec::from_iter(keys.halts.map(Behaviour::Halts));
        all.extend(count(&keys.min_decisions)?.map(Behaviour::MinDecisions));
        all.extend(count(&keys.max_decisions)?.map(Behaviour::MaxDecisions));
        let mut texts = keys.prints.iter().chain(&keys.never_prints).chain(keys.conditions());
        if let Some(empty) = texts.find(|text| text.get_ref().is_empty()) {
            return Err(self.error(empty, "an empty text tests nothing"));
        }
        all.extend(plain(&keys.prints).into_iter().map(Behaviour::Prints));
        all.extend(plain(&keys.never_prints).into_iter().map(Behaviour::NeverPrints));
        if !keys.commands.is_empty() {
            all.push(Behaviour::Commands(keys.commands.clone()));
        }
        if !keys.never_commands.is_empty() {
            all.push(Behaviour::NeverCommands(keys.never_commands.clone()));
        }
        let conditions = plain(&keys.memory).into_iter().zip(0..);
        all.extend(conditions.map(|(condition, index)| Behaviour::Memory(condition, index)));
        all.extend(self.only_commands(keys)?.map(Behaviour::OnlyCommands));
        let wanted = plain(&keys.ever).into_iter().zip(0..);
        all.extend(wanted.map(|(condition, index)| Behaviour::Ever(condition, index)));
        let unwanted = plain(&keys.never).into_iter().zip(keys.ever.len()..);
        all.extend(unwanted.map(|(condition, index)| Behaviour::Never(condition, index)));
        Ok(all)
    }

    /// For each decision that is to give commands, all of them.
    fn only_commands(&self, keys: &ExpectKeys) -> Result<Option<Vec<Vec<CommandPattern>>>> {
        let step = |step: &Spanned<Tree>| {
            let commands = step.get_ref().values();
            if commands.is_empty() {
                return Err(self.error(step, "a list within this list needs at least one command"));
            }
            let patterns = commands.iter().cloned().map(CommandPattern::try_from);
            patterns.map(|pattern| pattern.map_err(|cause| self.error(step, cause))).collect()
        };
        keys.only_commands
            .as_ref()
            .map(|steps| steps.get_ref().iter().map(step).collect())
            .transpose()
    }

    pub(super) fn harness<G: Game>(&self, keys: &CaseKeys, turns: u32) -> Result<Harness> {
        let changes = keys.change.iter().map(|change| self.change(change, turns));
        Ok(Harness {
            input: keys.input.clone().map(Spanned::into_inner).unwrap_or_default(),
            changes: changes.collect::<Result<_>>()?,
            commands: keys.expect.commands.clone(),
            never_commands: keys.expect.never_commands.clone(),
            memory: plain(&keys.expect.memory),
            ignores_interrupts: !G::INFO.has_world() && keys.expect.halts == Some(true),
            coverage: false,
            only_commands: self.only_commands(&keys.expect)?,
            watched: [plain(&keys.expect.ever), plain(&keys.expect.never)].concat(),
        })
    }

    fn change(&self, table: &Spanned<ChangeKeys>, turns: u32) -> Result<Change> {
        let ChangeKeys { turn, command, status, times, input } = table.get_ref();
        if input.0.is_empty() && status.is_none() {
            return Err(self.error(table, "this changes nothing: give it an `input` or a `status`"));
        }
        if let Some(status) = status.as_ref().filter(|status| status.get_ref().contains('\0')) {
            return Err(self.error(status, "Soar's strings cannot hold a NUL"));
        }
        let trigger = match (self.within(turn, 1..=turns.into())?, command) {
            (Some(_), None) if status.is_some() || times.is_some() => {
                return Err(self.error(table, "`status` and `times` go with a `command`"));
            }
            (Some(turn), None) => Trigger::Turn(turn as u32),
            (None, Some(command)) => Trigger::Command {
                pattern: command.clone(),
                status: status.clone().map(Spanned::into_inner),
                times: self.within(times, 1..=MAX_TURNS)?.map(|times| times as u32),
            },
            _ => return Err(self.error(table, "give a change either a `turn` or a `command`")),
        };
        Ok(Change { trigger, input: input.clone() })
    }
}

fn plain(texts: &[Spanned<String>]) -> Vec<String> {
    texts.iter().map(|text| text.get_ref().clone()).collect()
}
