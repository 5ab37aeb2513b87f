//! Games beginning, and players coming, going and being reloaded.

use eaters_arena::{
    Player, Seat, Source,
    replay::{Entry, Opening},
};
use eaters_engine::Seed;
use soar_sml::{Agent, quote};

use super::{
    dossier::Files,
    reporter::{name_of, nearby, seat_of},
    session::{Session, new_match},
};
use crate::{
    error::Result,
    games::Playable,
    protocol::{News, Note, Voice},
};

impl<G: Playable> Session<'_, G> {
    pub(super) fn start(&mut self, setup: G::Setup, seed: Seed, players: Vec<Player<G>>) -> Result {
        self.game = new_match(self.parent(), self.game.kernel().cloned(), &setup, seed)?;
        self.desk.reporter.dossiers.clear();
        self.begin(setup);
        let mut causes = Vec::new();
        for player in players {
            let seat = Seat(self.game.game().seats());
            causes.extend(self.join(player).err().map(|refusal| refusal.0));
            if self.game.game().seats() == seat.0 {
                // The next player takes its seat, and may crash before any report.
                self.desk.reporter.tell(News::Unseated(seat));
                self.desk.reporter.flush();
            }
        }
        if causes.is_empty() { Ok(()) } else { Err(causes.join("\n").into()) }
    }

    pub(super) fn reset(&mut self, setup: G::Setup, seed: Seed) -> Result {
        self.game.restart(&setup, seed)?;
        self.begin(setup);
        for seat in (0..self.game.game().seats()).map(Seat) {
            self.announce_entry(seat);
            self.check(seat)?;
        }
        Ok(())
    }

    pub(super) fn join(&mut self, mut player: Player<G>) -> Result {
        self.game.game().pin(&mut player.entrant);
        let seat = self.game.join(player).map_err(|error| nearby(&error))?;
        self.announce_entry(seat);
        self.note_load(seat, "Loaded")
    }

    pub(super) fn leave(&mut self, name: &str) -> Result {
        let seat = seat_of(&self.game, name)?;
        self.game.leave(seat)?;
        self.pressed.clear();
        self.desk.reporter.dossiers.remove(name);
        self.desk.reporter.tell(News::Entry(Entry::Leave(seat)));
        self.desk.running &= self.game.game().seats() > 0;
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
            self.desk.clock(&self.game, Some(seat));
            let loaded = agent.source(path);
            let dossier = self.desk.reporter.dossier(name);
            if let Err(soar_sml::Error::Source(error)) = loaded {
                dossier.files = Files::new([&dossier.files.paths[..], &error.files].concat());
                dossier.load_error = Some(nearby(&error));
                self.desk.reporter.say(name, Voice::Error, &nearby(&error));
                return Ok(());
            }
            loaded?;
            excise_rules_of(&agent, &dossier.files)?;
        }
        self.game.reload(seat)?;
        self.note_load(seat, "Reloaded")
    }

    fn begin(&mut self, setup: G::Setup) {
        let soar = self.game.kernel().map(|kernel| kernel.version());
        self.desk.reporter.tell(News::Began(Opening::new(&setup, self.game.seed(), soar)));
        for dossier in self.desk.reporter.dossiers.values_mut() {
            dossier.told.clear();
            dossier.loaded_at = 0;
        }
        self.desk.stop();
        self.pressed.clear();
        self.setup = setup;
    }

    fn announce_entry(&mut self, seat: Seat) {
        if let Some((_, Player { label, entrant, .. })) = self.game.players().nth(seat.0) {
            let entry = Entry::Join { player: label.clone(), entrant: entrant.clone() };
            self.desk.reporter.tell(News::Entry(entry));
        }
    }

    fn note_load(&mut self, seat: Seat, verb: &str) -> Result {
        let (Some(loaded), Some(agent)) = (self.game.loaded(seat), self.game.agent(seat)) else {
            return Ok(());
        };
        let (name, reporter) = (name_of(&self.game, seat), &mut self.desk.reporter);
        let dossier = reporter.dossier(name);
        (dossier.files, dossier.load_error) = (Files::new(loaded.files.clone()), None);
        dossier.loaded_at = self.game.game().turn();
        let rules = agent.rule_names()?.len();
        reporter.say(name, Voice::Answer, &loaded.echoed);
        let plural = if rules == 1 { "" } else { "s" };
        reporter.say(name, Voice::Lab, &format!("{verb} {rules} rule{plural}."));
        self.check(seat)
    }

    fn check(&mut self, seat: Seat) -> Result {
        if self.game.agent(seat).is_none() {
            return Ok(());
        }
        let (name, reporter) = (name_of(&self.game, seat), &mut self.desk.reporter);
        let remarks = self.game.check(seat, &self.setup)?.remarks.into_iter();
        let notes: Vec<_> = remarks.map(|it| Note { turn: None, message: nearby(&it) }).collect();
        notes.iter().for_each(|note| reporter.say(name, Voice::Finding, &note.message));
        reporter.dossier(name).remarks = notes;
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
