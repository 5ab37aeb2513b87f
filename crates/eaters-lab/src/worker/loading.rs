//! Reloading an agent's files, and checking its rules whenever they change.

use std::{collections::HashSet, path::PathBuf};

use eaters_arena::Source;
use eaters_game::{LabSupport, Seat};
use eaters_wording::counted;
use soar_sml::{Agent, quote};

use super::{Result, agent_named, name_of, player_state::Files, session::Session};
use crate::page::Origin;

impl<G: LabSupport> Session<'_, G> {
    /// Reloads an agent. A fault in its files is reported, since a save has nobody to refuse.
    pub(super) fn reload(&mut self, name: &str) -> Result {
        let (seat, agent) = agent_named(&self.game, name)?;
        let source = self.game.players().nth(seat.0).and_then(|(_, player)| player.source());
        if let Some(Source::File(path)) = source.cloned() {
            self.scheduler.time(&self.game, Some(seat));
            let tried = self.kernel.try_source(&path);
            let known: Vec<_> = self.scheduler.player(name).files.paths().chain([path]).collect();
            if let Err(soar_sml::Error::Source(error)) = tried {
                let files = [known, error.files.clone(), error.missing.clone()].concat();
                let has_loaded =
                    self.game.loaded(seat).is_some_and(|loaded| !loaded.files.is_empty());
                let verb = if has_loaded { "reload" } else { "load" };
                self.note_load_error(name, &format!("did not {verb}: {error:#}"), files);
                return Ok(());
            }
            tried?;
            excise_rules_of(&agent, &known)?;
            if let Err(error) = self.game.reload(seat) {
                self.note_load_error(name, &format!("was loaded only in part: {error}"), known);
                return Ok(());
            }
        } else {
            self.game.reload(seat)?;
        }
        self.note_load(seat, "Reloaded")?;
        if self.scheduler.player(name).was_halted_by_lab {
            agent.execute_with("soar init", |event| {
                self.scheduler.on_event(&mut self.game, event)
            })?;
            let note = "It had been halted, and starts again with an init-soar.";
            self.scheduler.trace(name, Origin::Lab, note);
        }
        Ok(())
    }

    /// Tells of an agent that has been loaded, and watches its files.
    pub(super) fn note_load(&mut self, seat: Seat, verb: &str) -> Result {
        let (Some(loaded), Some(agent)) = (self.game.loaded(seat), self.game.agent(seat)) else {
            return Ok(());
        };
        let name = name_of(&self.game, seat);
        let player = self.scheduler.player(name);
        player.load_error = None;
        player.remarks.clear();
        // A file with no rules edits none, but has still to be checked.
        player.checked_edits = None;

        let rules = agent.rule_names()?.len();
        self.scheduler.trace(name, Origin::Answer, &loaded.echoed);
        if rules > 0 || !loaded.files.is_empty() {
            self.scheduler.trace(name, Origin::Lab, &format!("{verb} {}.", counted(rules, "rule")));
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

fn excise_rules_of(agent: &Agent, files: &[PathBuf]) -> Result {
    for rule in agent.rule_names()? {
        if agent.rule_location(&rule).is_some_and(|at| files.contains(&at.file)) {
            agent.execute(&format!("production excise {}", quote(&rule)))?;
        }
    }
    Ok(())
}
