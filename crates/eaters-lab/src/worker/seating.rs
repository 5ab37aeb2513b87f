//! Games beginning, and players coming, going and being reloaded.

use std::{collections::HashSet, path::PathBuf, rc::Rc};

use eaters_arena::{Event, PlayError, Player, Source, replay::Entry};
use eaters_game::{LabSupport, Seat};
use eaters_grid::Seed;
use eaters_wording::counted;
use soar_sml::{Agent, Phase, quote};

use super::{
    player_state::Files,
    reporter::{name_of, seat_of, with_relative_paths},
    session::Session,
};
use crate::{
    error::Result,
    journal::{OnLoadError, Record},
    page::Origin,
    protocol::Update,
};

impl<G: LabSupport> Session<'_, G> {
    pub(super) fn start(
        &mut self,
        setup: G::Setup,
        seed: Seed,
        players: Vec<Player<G>>,
        on_error: OnLoadError,
    ) -> Result {
        let kernel = self.game.kernel().cloned();
        // The journal starts here, so nothing may be left of earlier agents. With none, this fails.
        let _ = kernel.as_ref().map(|kernel| kernel.stop_before(Phase::Apply));
        self.game = self.scheduler.parent.new_match(&setup, seed, self.options, kernel)?;
        self.scheduler.reporter.player_states.clear();
        self.begin(setup);
        let mut causes = Vec::new();
        for player in players {
            let seat = Seat(self.game.game().seats());
            causes.extend(self.seat(player, on_error).err().map(|refusal| refusal.0));
            if self.game.game().seats() == seat.0 {
                // The next player takes its seat, and may crash before any report.
                self.scheduler.reporter.outbox.push(Update::JoinFailed(seat));
                self.scheduler.reporter.outbox.flush();
            }
        }
        if causes.is_empty() { Ok(()) } else { Err(causes.join("\n").into()) }
    }

    pub(super) fn reset(&mut self, setup: G::Setup, seed: Seed) -> Result {
        self.game.restart(&setup, seed)?;
        self.begin(setup);
        (0..self.game.game().seats()).map(Seat).try_for_each(|seat| self.check(seat))
    }

    pub(super) fn join(&mut self, player: Player<G>) -> Result {
        self.seat(player, OnLoadError::Refuse)
    }

    fn seat(&mut self, mut player: Player<G>, on_error: OnLoadError) -> Result {
        self.game.game().fix_choices(&mut player.start_options);
        if player.source().is_some() {
            self.game.start_kernel()?.set_io_log(Rc::clone(&self.scheduler.recorder.io_log));
        }
        match self.game.join(player.clone()) {
            Ok(seat) => {
                self.scheduler.reporter.outbox.player_joined(&player);
                self.note_load(seat, "Loaded")
            }
            Err(PlayError::Load { .. }) if on_error == OnLoadError::SeatAnyway => {
                let seat = self.game.join_unloaded(player.clone())?;
                self.scheduler.reporter.outbox.player_joined(&player);
                let name = name_of(&self.game, seat).to_owned();
                self.reload(&name)
            }
            Err(error) => Err(with_relative_paths(&error).into()),
        }
    }

    pub(super) fn park(&mut self, name: &str) -> Result {
        self.game.force_halt(seat_of(&self.game, name)?)?;
        self.scheduler.reporter.player_state(name).is_parked = true;
        Ok(())
    }

    pub(super) fn leave(&mut self, name: &str) -> Result {
        let seat = seat_of(&self.game, name)?;
        self.game.leave(seat)?;
        self.scheduler.keys.next_turn();
        self.scheduler.reporter.player_states.remove(name);
        self.scheduler.reporter.outbox.push(Event::Entry(Entry::Leave(seat)));
        if self.game.game().seats() == 0 {
            self.scheduler.stop();
        }
        Ok(())
    }

    /// A fault in the files is not a refusal, since a save has nobody to refuse: it is reported.
    pub(super) fn reload(&mut self, name: &str) -> Result {
        let seat = seat_of(&self.game, name)?;
        let agent = self.game.agent(seat).ok_or("Only a Soar agent can be reloaded.")?;
        let source = self.game.players().nth(seat.0).and_then(|(_, it)| it.source().cloned());
        if let Some(Source::File(path)) = source {
            self.scheduler.time(&self.game, Some(seat));
            let tried = self.game.start_kernel()?.try_source(&path);
            let known = self.scheduler.reporter.player_state(name).files.paths();
            let known: Vec<_> = known.chain([path]).collect();
            if let Err(soar_sml::Error::Source(error)) = tried {
                let files = [known, error.files.clone(), error.missing.clone()].concat();
                let has_loaded = self.game.loaded(seat).is_some_and(|it| !it.files.is_empty());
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
        if self.scheduler.reporter.player_state(name).is_parked {
            agent.execute_with("soar init", |it| self.scheduler.on_event(&mut self.game, it))?;
            let note = "It had been halted, and starts again with an init-soar.";
            self.scheduler.reporter.trace(name, Origin::Lab, note);
        }
        Ok(())
    }

    fn note_load_error(&mut self, name: &str, error: &str, files: Vec<PathBuf>) {
        let error = with_relative_paths(&format_args!("{name} {error}"));
        self.scheduler.reporter.trace(name, Origin::Error, &error);
        self.scheduler.reporter.player_state(name).load_error = Some(error);
        self.watch(name, files);
    }

    fn watch(&mut self, name: &str, paths: Vec<PathBuf>) {
        let files = Files::new(paths);
        self.scheduler.record(Record::Loaded(name.to_owned(), files.loaded.clone()));
        self.scheduler.reporter.player_state(name).files = files;
    }

    fn begin(&mut self, setup: G::Setup) {
        self.scheduler.reporter.outbox.game_started(&setup, &self.game);
        for state in self.scheduler.reporter.player_states.values_mut() {
            state.traced.clear();
            state.remarks.clear();
        }
        self.scheduler.recorder.decisions = 0;
        self.scheduler.stop();
        self.scheduler.keys.next_turn();
        self.setup = setup;
    }

    fn note_load(&mut self, seat: Seat, verb: &str) -> Result {
        let (Some(loaded), Some(agent)) = (self.game.loaded(seat), self.game.agent(seat)) else {
            return Ok(());
        };
        let (name, reporter) = (name_of(&self.game, seat), &mut self.scheduler.reporter);
        let state = reporter.player_state(name);
        state.load_error = None;
        state.remarks.clear();

        let rules = agent.rule_names()?.len();
        reporter.trace(name, Origin::Answer, &loaded.echoed);
        if rules > 0 || !loaded.files.is_empty() {
            reporter.trace(name, Origin::Lab, &format!("{verb} {}.", counted(rules, "rule")));
        }
        let (name, files) = (name.to_owned(), loaded.files.clone());
        self.watch(&name, files);
        // A file with no rules edits none, but has still to be checked.
        self.scheduler.reporter.player_state(&name).rule_edits = u64::MAX;
        Ok(())
    }

    /// Drops what was found of each agent whose rules have changed, and checks the new ones.
    pub(super) fn notice_edits(&mut self) -> Result {
        for seat in (0..self.game.game().seats()).map(Seat) {
            let Some(agent) = self.game.agent(seat) else { continue };
            let state = self.scheduler.reporter.player_state(name_of(&self.game, seat));
            state.is_parked &= agent.is_halted();
            if std::mem::replace(&mut state.rule_edits, agent.rule_edits()) != agent.rule_edits() {
                state.edited_at_decision = Some(agent.decisions()?);
                state.traced.clear();
                self.game.rules_changed(seat)?;
                self.check(seat)?;
            }
        }
        Ok(())
    }

    /// Checks an agent's rules, and puts whatever it did not find last time in the trace.
    pub(super) fn check(&mut self, seat: Seat) -> Result {
        let loaded = self.game.loaded(seat).filter(|_| self.scheduler.recorder.script.is_none());
        let Some(loaded) = loaded else { return Ok(()) };
        let (name, reporter) = (name_of(&self.game, seat), &mut self.scheduler.reporter);
        let mut checkup = self.game.check(seat, &self.setup)?;
        if checkup.rules == 0 && loaded.files.is_empty() {
            checkup.remarks.clear();
        }
        let remarks: Vec<_> =
            checkup.remarks.iter().chain(&checkup.warnings).map(with_relative_paths).collect();
        let known = std::mem::replace(&mut reporter.player_state(name).remarks, remarks.clone());
        let known: HashSet<_> = known.into_iter().collect();
        for remark in remarks.iter().filter(|remark| !known.contains(*remark)) {
            reporter.trace(name, Origin::Finding, remark);
        }
        Ok(())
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
