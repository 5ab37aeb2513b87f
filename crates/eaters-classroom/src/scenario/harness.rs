//! From the keys that concern the agent itself to its test harness.

use std::{collections::BTreeMap, path::PathBuf};

use eaters_arena::{
    GameName,
    harness::{Change, CommandPattern, Harness, Tree, Trigger},
};
use eaters_files::FileError;
use soar_sml::{Excerpt, Location, Script, ScriptError};
use toml::Spanned;

use super::{
    ScenarioFile,
    behaviour::Behaviour,
    checks::Located,
    keys::{CaseKeys, ChangeKeys, ExpectKeys, Key, value},
    reader::{MAX_TURNS, Result},
};

impl ScenarioFile {
    pub(super) fn behaviours(&self, keys: &ExpectKeys) -> Result<Vec<Located<Behaviour>>> {
        let mut texts = keys.prints.iter().chain(&keys.never_prints).chain(keys.conditions());
        if let Some(empty) = texts.find(|text| text.get_ref().is_empty()) {
            return Err(self.error(empty, "an empty text tests nothing"));
        }
        let flag = |key: &Key<bool>, behaviour: fn(bool) -> Behaviour| {
            key.as_ref().map(|key| self.located(key, behaviour(*key.get_ref())))
        };
        let decisions = |key, behaviour: fn(u64) -> Behaviour| {
            self.bound(key, 0..=i64::MAX, |count| behaviour(count.cast_unsigned()))
        };
        let commands = |key: &Key<Vec<CommandPattern>>, behaviour: fn(_) -> Behaviour| {
            let key = key.as_ref().filter(|key| !key.get_ref().is_empty())?;
            Some(self.located(key, behaviour(key.get_ref().clone())))
        };
        let each = |texts: &[Spanned<String>], behaviour: &dyn Fn(String, usize) -> Behaviour| {
            let located = |(index, text): (usize, &Spanned<String>)| {
                self.located(text, behaviour(text.get_ref().clone(), index))
            };
            Vec::from_iter(texts.iter().enumerate().map(located))
        };

        let mut all = Vec::new();
        all.extend(flag(&keys.halts, Behaviour::Halts));
        all.extend(flag(&keys.succeeds, Behaviour::Succeeds));
        all.extend(decisions(&keys.min_decisions, Behaviour::MinDecisions)?);
        all.extend(decisions(&keys.max_decisions, Behaviour::MaxDecisions)?);
        all.extend(each(&keys.prints, &|text, _| Behaviour::Prints(text)));
        all.extend(each(&keys.never_prints, &|text, _| Behaviour::NeverPrints(text)));
        all.extend(commands(&keys.commands, Behaviour::Commands));
        all.extend(commands(&keys.never_commands, Behaviour::NeverCommands));
        if let Some(key) = &keys.only_commands {
            all.push(self.located(key, Behaviour::OnlyCommands(self.steps(key)?)));
        }
        all.extend(each(&keys.memory, &Behaviour::Memory));
        all.extend(each(&keys.ever, &Behaviour::Ever));
        // The harness watches these after those of `ever`.
        all.extend(each(&keys.never, &|text, index| {
            Behaviour::Never(text, keys.ever.len() + index)
        }));
        Ok(all)
    }

    /// For each decision that is to give commands, all of them.
    fn steps(&self, key: &Spanned<Vec<Spanned<Tree>>>) -> Result<Vec<Vec<CommandPattern>>> {
        let step = |step: &Spanned<Tree>| {
            let commands = step.get_ref().values();
            if commands.is_empty() {
                return Err(self.error(step, "a list within this list needs at least one command"));
            }
            let patterns = commands.iter().cloned().map(CommandPattern::try_from);
            patterns.map(|pattern| pattern.map_err(|cause| self.error(step, cause))).collect()
        };
        key.get_ref().iter().map(step).collect()
    }

    pub(super) fn harness(&self, keys: &CaseKeys, game: GameName, turns: u32) -> Result<Harness> {
        let expect = &keys.expect;
        self.warn_of_unknown_commands(expect, game);
        let changes = keys.change.iter().map(|change| self.change(change, turns));
        let expects_a_halt = [&expect.halts, &expect.succeeds].map(value).contains(&Some(true));
        Ok(Harness {
            input: value(&keys.input).unwrap_or_default(),
            changes: changes.collect::<Result<_>>()?,
            commands: value(&expect.commands).unwrap_or_default(),
            never_commands: value(&expect.never_commands).unwrap_or_default(),
            memory: plain(&expect.memory),
            ignores_interrupts: !game.info().has_world() && expects_a_halt,
            coverage: false,
            only_commands: expect.only_commands.as_ref().map(|key| self.steps(key)).transpose()?,
            watched: [plain(&expect.ever), plain(&expect.never)].concat(),
            fixtures: self.fixtures(keys)?,
            functions: self.functions(keys)?,
        })
    }

    /// A misspelt command is never given, and so every agent would pass.
    fn warn_of_unknown_commands(&self, keys: &ExpectKeys, game: GameName) {
        let (Some(understand), Some(key)) = (game.understand(), &keys.never_commands) else {
            return;
        };
        for part in key.get_ref().iter().filter_map(|pattern| pattern.unknown_part(understand)) {
            let (file, line) = (self.path.display(), self.line_at(key.span().start));
            log::warn!(
                "{file}:{line}: {part} means nothing to {}. Is it misspelt?",
                game.info().title
            );
        }
    }

    /// The files of `source`, and then the commands of `soar`.
    pub(super) fn fixtures(&self, keys: &CaseKeys) -> Result<Script> {
        let mut script = Script::default();
        for file in &keys.source {
            let added = script.add_file(self.folder(), file.get_ref());
            added.map_err(|error| self.fixture_error(file, error))?;
        }
        if let Some(commands) = &keys.soar {
            let offset = self.start_of_text(commands);
            let file = PathBuf::from(self.path.file_name().unwrap_or_default());
            let excerpt = Excerpt {
                start: Location { file, line: self.line_at(offset) },
                column: self.column_at(offset),
                text: commands.get_ref().clone(),
            };
            let added = script.add_commands(self.folder(), &excerpt);
            added.map_err(|error| self.fixture_error(commands, error))?;
        }
        Ok(script)
    }

    fn fixture_error(&self, key: &Spanned<String>, error: ScriptError) -> FileError {
        let Some(Location { file, line }) = &error.location else { return self.error(key, error) };
        self.error(key, format!("{}:{line}: {error}", self.folder().join(file).display()))
    }

    fn functions(&self, keys: &CaseKeys) -> Result<BTreeMap<String, String>> {
        let function = |(name, answer): (&String, &Spanned<Tree>)| match answer.get_ref() {
            _ if name.is_empty() || name.contains('\0') => {
                Err(self.error(answer, "this cannot name a function"))
            }
            Tree::Text(text) => Ok((name.clone(), text.clone())),
            _ => Err(self.error(answer, "`exec` always gives a string, so put this in quotes")),
        };
        keys.functions.iter().map(function).collect()
    }

    fn change(&self, table: &Spanned<ChangeKeys>, turns: u32) -> Result<Change> {
        let ChangeKeys { turn, command, status, times, input } = table.get_ref();
        if input.0.is_empty() && status.is_none() {
            return Err(self.error(table, "this changes nothing: give it an `input` or a `status`"));
        }
        if let Some(status) = status.as_ref().filter(|status| status.get_ref().contains('\0')) {
            return Err(self.error(status, "Soar's strings cannot hold a NUL"));
        }
        let trigger = match (self.count(turn, 1..=turns.into())?, command) {
            (Some(_), None) if status.is_some() || times.is_some() => {
                return Err(self.error(table, "`status` and `times` go with a `command`"));
            }
            (Some(turn), None) => Trigger::Turn(turn),
            (None, Some(command)) => Trigger::Command {
                pattern: command.clone(),
                status: value(status),
                times: self.count(times, 1..=MAX_TURNS)?,
            },
            _ => return Err(self.error(table, "give a change either a `turn` or a `command`")),
        };
        Ok(Change { trigger, input: input.clone() })
    }
}

fn plain(texts: &[Spanned<String>]) -> Vec<String> {
    texts.iter().map(|text| text.get_ref().clone()).collect()
}
