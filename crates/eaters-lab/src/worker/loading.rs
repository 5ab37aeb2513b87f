//! Reloading an agent's files, and checking its rules whenever they change.

use std::{collections::HashSet, path::PathBuf};

use eaters_arena::{PlayError, Player, Source};
use eaters_game::Seat;
use eaters_wording::{counted, list};
use soar_sml::host::{ExcisedRules, Reloaded};

use super::{Result, agent_named, name_of, player_state::Files, session::Session};
use crate::page::Origin;

impl Session<'_> {
    /// Fails unless the files of all these players load.
    pub(super) fn try_out(&mut self, players: &[Player]) -> Result {
        for player in players {
            let Some(Source::File(path)) = player.source() else { continue };
            // The spare agent has no seat, so that no player is blamed if it hangs or crashes.
            self.scheduler.time(&self.game, Some(Seat(self.game.game().seats())));
            match self.kernel.try_source(path) {
                Err(soar_sml::Error::Source(error)) => {
                    return Err(PlayError::load(&player.label, format!("{error:#}")).into());
                }
                tried => tried?,
            }
        }
        Ok(())
    }

    /// Reloads an agent. A fault in its files is reported, since a save has nobody to refuse.
    pub(super) fn reload(&mut self, name: &str, excised: ExcisedRules) -> Result {
        let (seat, agent) = agent_named(&self.game, name)?;
        let has_loaded = !agent.sourced_files().is_empty();
        self.scheduler.time(&self.game, Some(seat));
        let reloaded = match self.game.reload(seat, excised) {
            Ok(reloaded) => reloaded,
            Err(soar_sml::Error::Source(error)) => {
                let verb = if has_loaded { "reload" } else { "load" };
                let files = [agent.sourced_files(), error.files.clone(), error.missing.clone()];
                self.note_load_error(name, &format!("did not {verb}: {error:#}"), files.concat());
                return Ok(());
            }
            Err(soar_sml::Error::Command(cause)) => {
                let files = self.scheduler.player(name).files.paths().collect();
                self.note_load_error(name, &format!("was loaded only in part: {cause}"), files);
                return Ok(());
            }
            Err(error) => return Err(error.into()),
        };
        let files = agent.sourced_files();
        if let Some(file) = &reloaded.emptied {
            let file = file.file_name().unwrap_or_default().display();
            let error = format!(
                "was not reloaded: {file} has no rules now, and excising them could discard learnt \
                 values. Press Reload to excise them."
            );
            self.note_load_error(name, &error, files);
            return Ok(());
        }
        self.scheduler.trace(name, Origin::Answer, &reloaded.output);
        self.scheduler.trace(name, Origin::Lab, &account_of(&reloaded, &files));
        self.scheduler.watch(name, Files::new(files));
        self.scheduler.player(name).load_error = None;

        let has_changed = reloaded.loaded + reloaded.excised + reloaded.commands > 0;
        if !has_changed && excised == ExcisedRules::Leave {
            // Only the lines of its rules may have moved, so what it did in play still holds.
            return self.check(seat);
        }
        let player = self.scheduler.player(name);
        player.remarks.clear();
        player.checked_edits = None;
        if player.was_halted_by_lab {
            agent.execute_with("soar init", |event| {
                self.scheduler.on_event(&mut self.game, event)
            })?;
            let note = "It had been halted, and starts again with an init-soar.";
            self.scheduler.trace(name, Origin::Lab, note);
        }
        Ok(())
    }

    /// Tells of an agent that has just been seated, and watches its files.
    pub(super) fn note_load(&mut self, seat: Seat) -> Result {
        let (Some(loaded), Some(agent)) = (self.game.loaded(seat), self.game.agent(seat)) else {
            return Ok(());
        };
        let name = name_of(&self.game, seat);
        let rules = agent.rule_names()?.len();
        self.scheduler.player(name).built_in_rules =
            if loaded.files.is_empty() { rules } else { 0 };
        self.scheduler.trace(name, Origin::Answer, &loaded.echoed);
        if rules > 0 || !loaded.files.is_empty() {
            self.scheduler.trace(name, Origin::Lab, &format!("Loaded {}.", counted(rules, "rule")));
        }
        self.scheduler.watch(name, Files::new(loaded.files.clone()));
        Ok(())
    }

    /// Drops what was found of each agent whose rules have changed, and checks the new ones.
    pub(super) fn notice_edits(&mut self) -> Result {
        for seat in (0..self.game.game().seats()).map(Seat) {
            let Some(agent) = self.game.agent(seat) else { continue };
            let player = self.scheduler.player(name_of(&self.game, seat));
            player.was_halted_by_lab &= agent.is_halted();
            if player.checked_edits != Some(agent.rule_edits()) {
                player.checked_edits = Some(agent.rule_edits());
                player.edited_at_decision = Some(agent.decisions()?);
                player.traced.clear();
                // A typed `source` may have read files that are not watched yet.
                let files = player.files.with(agent.sourced_files());
                self.scheduler.watch(name_of(&self.game, seat), files);
                self.game.rules_changed(seat)?;
                self.check(seat)?;
            }
        }
        Ok(())
    }

    pub(super) fn check_all(&mut self) -> Result {
        for seat in 0..self.game.game().seats() {
            self.check(Seat(seat))?;
        }
        Ok(())
    }

    /// Checks an agent's rules, and puts whatever it did not find last time in the trace.
    fn check(&mut self, seat: Seat) -> Result {
        let Some(loaded) = self.game.loaded(seat) else { return Ok(()) };
        if self.scheduler.is_rebuilding() {
            return Ok(());
        }
        let mut report = self.game.check(seat, &self.setup)?;
        if report.rules == 0 && loaded.files.is_empty() {
            report.findings.clear();
        }
        let remarks: Vec<_> =
            report.findings.iter().chain(&report.warnings).map(ToString::to_string).collect();
        let name = name_of(&self.game, seat);
        let known: HashSet<_> = self.scheduler.player(name).remarks.drain(..).collect();
        for remark in remarks.iter().filter(|remark| !known.contains(*remark)) {
            self.scheduler.trace(name, Origin::Finding, remark);
        }
        self.scheduler.player(name).remarks = remarks;
        Ok(())
    }

    fn note_load_error(&mut self, name: &str, error: &str, files: Vec<PathBuf>) {
        let error = format!("{name} {error}");
        self.scheduler.trace(name, Origin::Error, &error);
        self.scheduler.player(name).load_error = Some(error);
        self.scheduler.watch(name, Files::new(files));
    }
}

/// Says what a reload of these files has done.
pub(crate) fn account_of(reloaded: &Reloaded, files: &[PathBuf]) -> String {
    if files.is_empty() {
        return "It has no files to reload.".to_owned();
    }
    let mut lines = vec![match reloaded.loaded {
        0 => "Reloaded its files, which have no new or changed rule.".to_owned(),
        count => format!("Reloaded {}.", counted(count, "rule")),
    }];
    if reloaded.excised > 0 {
        lines.push(format!("Excised {} that left its files.", counted(reloaded.excised, "rule")));
    }
    if reloaded.commands > 0 {
        lines.push(format!("Executed {}.", counted(reloaded.commands, "new command")));
    }
    if !reloaded.overridden.is_empty() {
        let rules = list(&reloaded.overridden, "and");
        lines.push(format!("Kept what was typed or sourced in place of {rules}."));
    }
    if !reloaded.left_to_script.is_empty() {
        let rules = list(&reloaded.left_to_script, "and");
        lines.push(format!("Did not load {rules}, which a fixture replaces or excises."));
    }
    for file in &reloaded.unreadable {
        let name = file.file_name().unwrap_or_default().display();
        lines.push(format!("Could not read {name}, so its rules stay as they were."));
    }
    lines.join("\n")
}
