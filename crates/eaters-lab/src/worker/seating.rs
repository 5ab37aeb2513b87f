//! Games beginning, and players coming, going and being reloaded.

use std::collections::HashSet;

use eaters_arena::{Event, Game, Player, Seat, Source, replay::Entry};
use eaters_engine::Seed;
use soar_sml::{Agent, quote};

use super::{
    player_state::Files,
    reporter::{name_of, seat_of, with_relative_paths},
    session::Session,
};
use crate::{error::Result, page::Origin, protocol::Update};

impl<G: Game> Session<'_, G> {
    pub(super) fn start(&mut self, setup: G::Setup, seed: Seed, players: Vec<Player<G>>) -> Result {
        let kernel = self.game.kernel().cloned();
        self.game = self.scheduler.parent.new_match(&setup, seed, self.options, kernel)?;
        self.scheduler.reporter.player_states.clear();
        self.begin(setup);
        let mut causes = Vec::new();
        for player in players {
            let seat = Seat(self.game.game().seats());
            causes.extend(self.join(player).err().map(|refusal| refusal.0));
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

    pub(super) fn join(&mut self, mut player: Player<G>) -> Result {
        self.game.game().pin(&mut player.entrant);
        let seat = self.game.join(player.clone()).map_err(|error| with_relative_paths(&error))?;
        self.scheduler.reporter.outbox.player_joined(&player);
        self.note_load(seat, "Loaded")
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
            // Rules that the files no longer have are excised, but only once the files are known to
            // load, so that a slip while typing does not cost the agent the rules after it.
            self.scheduler.time(&self.game, Some(seat));
            let loaded = agent.source_in_place(path);
            let state = self.scheduler.reporter.player_state(name);
            if let Err(soar_sml::Error::Source(error)) = loaded {
                state.files = Files::new([&state.files.paths[..], &error.files].concat());
                let errors = with_relative_paths(&format_args!("{error:#}"));
                state.load_error = Some(errors.clone());
                self.scheduler.reporter.trace(name, Origin::Error, &errors);
                return Ok(());
            }
            loaded?;
            excise_rules_of(&agent, &state.files)?;
        }
        self.game.reload(seat)?;
        self.note_load(seat, "Reloaded")
    }

    fn begin(&mut self, setup: G::Setup) {
        self.scheduler.reporter.outbox.game_started(&setup, &self.game);
        for state in self.scheduler.reporter.player_states.values_mut() {
            state.traced.clear();
            state.remarks.clear();
        }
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
        (state.files, state.load_error) = (Files::new(loaded.files.clone()), None);
        state.remarks.clear();

        let rules = agent.rule_names()?.len();
        reporter.trace(name, Origin::Answer, &loaded.echoed);
        let plural = if rules == 1 { "" } else { "s" };
        if rules > 0 || !loaded.files.is_empty() {
            reporter.trace(name, Origin::Lab, &format!("{verb} {rules} rule{plural}."));
        }
        self.check(seat)
    }

    /// Checks an agent's rules, and puts whatever it did not find last time in the trace.
    pub(super) fn check(&mut self, seat: Seat) -> Result {
        let Some(loaded) = self.game.loaded(seat) else { return Ok(()) };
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

fn excise_rules_of(agent: &Agent, files: &Files) -> Result {
    for rule in agent.rule_names()? {
        if agent.rule_location(&rule).is_some_and(|at| files.paths.contains(&at.file)) {
            agent.execute(&format!("production excise {}", quote(&rule)))?;
        }
    }
    Ok(())
}
