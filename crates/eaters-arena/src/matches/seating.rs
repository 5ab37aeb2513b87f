//! Players coming, going and starting again.

use eaters_engine::Seed;
use soar_sml::{Kernel, Library, Phase};

use super::{
    Match,
    occupant::{Occupant, Record, Seated},
    soar::SoarMind,
};
use crate::{
    error::PlayError,
    finding::Finding,
    game::{Game, Native, Seat},
    outcome::Status,
    player::{Mind, Player},
};

impl<G: Game> Match<G> {
    /// Seats a player, between any two turns.
    ///
    /// # Errors
    /// If there is no room for it, or it does not load. The match is then as it was.
    pub fn join(&mut self, player: Player<G>) -> Result<Seat, PlayError> {
        let mut game = self.game.clone();
        game.join(&player.entrant)?;
        let seat = Seat(self.occupants.len());
        let mind = self.wake(&player, &game, seat)?;
        self.sit(game, player, mind)
    }

    /// Seats a player that cannot be loaded without a crash or a hang.
    pub(crate) fn join_benched(
        &mut self,
        player: Player<G>,
        status: Status,
        cause: Finding,
    ) -> Result<Seat, PlayError> {
        let mut game = self.game.clone();
        game.join(&player.entrant)?;
        self.sit(game, player, Seated::Benched(status, cause))
    }

    /// Takes a player's mind away, and leaves the rest of it in the game.
    pub(crate) fn bench(&mut self, seat: Seat, status: Status, cause: Finding) {
        if let Some(occupant) = self.occupants.get_mut(seat.0) {
            occupant.mind = Seated::Benched(status, cause);
        }
    }

    /// Removes a player, between any two turns. Those after it move up a seat.
    ///
    /// # Errors
    /// If there is no such seat, or the game does not let players leave.
    pub fn leave(&mut self, seat: Seat) -> Result<Player<G>, PlayError> {
        self.game.leave(seat)?;
        let Occupant { player, .. } = self.occupants.remove(seat.0);
        self.last_actions.clear();
        self.show_agents()?;
        Ok(player)
    }

    /// Loads an agent's rules again, over those that it has. Its situation is kept.
    ///
    /// # Errors
    /// If there is no such seat, or the rules do not load. Those before the fault stay loaded.
    pub fn reload(&mut self, seat: Seat) -> Result<(), PlayError> {
        self.oversee(Some(seat));
        let Occupant { player, mind, .. } = self.occupants.get_mut(seat.0).ok_or(seat.vacancy())?;
        let loaded = match (mind, player.source()) {
            (Seated::Soar(mind), Some(source)) => {
                let generation = mind.agent.input().generation();
                let loaded = mind.load(&player.label, source);
                // `excise --all` in a file empties the input link.
                if mind.agent.input().generation() != generation {
                    mind.sense(&self.game, seat)?;
                }
                loaded
            }
            _ => Ok(()),
        };
        self.oversee(None);
        loaded
    }

    /// Starts another game with the same players. Agents get an `init-soar`, so they keep their
    /// rules and whatever they have learnt.
    ///
    /// # Errors
    /// If the players do not fit the new game. The match is then as it was.
    pub fn restart(&mut self, setup: &G::Setup, seed: Seed) -> Result<(), PlayError> {
        let mut game = G::start(setup, seed)?;
        self.occupants.iter().try_for_each(|occupant| game.join(&occupant.player.entrant))?;
        (self.game, self.seed, self.decisions) = (game, seed, 0);
        self.last_actions.clear();
        for (occupant, seat) in self.occupants.iter_mut().zip((0..).map(Seat)) {
            occupant.record = Record::default();
            match (&mut occupant.mind, &occupant.player.mind) {
                (Seated::Soar(mind), _) => mind.restart(&self.game, seat)?,
                (Seated::Bot(bot), Mind::Native(native)) => *bot = native.bot(&self.game, seat)?,
                (Seated::Human(pressed), _) => *pressed = None,
                _ => {}
            }
        }
        self.show_agents()?;
        self.prepare_kernel()
    }

    fn wake(&mut self, player: &Player<G>, game: &G, seat: Seat) -> Result<Seated<G>, PlayError> {
        let source = match &player.mind {
            Mind::Human => return Ok(Seated::Human(None)),
            Mind::Native(native) => return native.bot(game, seat).map(Seated::Bot),
            Mind::Soar(source) => source,
        };
        let kernel = match &mut self.kernel {
            Some(kernel) => kernel,
            none => none.insert(Kernel::new(&Library::find()?)?),
        };
        let mut mind = SoarMind::new(kernel, game, seat, &self.options)?;
        self.overseer.iter().for_each(|overseer| overseer(Some(seat), None));
        let loaded = mind.load(&player.label, source);
        self.oversee(None);
        loaded?;
        if let Some(level) = self.options.trace {
            mind.agent.set_trace_level(level)?;
        }
        Ok(Seated::Soar(Box::new(mind)))
    }

    fn sit(&mut self, game: G, player: Player<G>, mind: Seated<G>) -> Result<Seat, PlayError> {
        let record = Record { last_active: game.turn(), ..Record::default() };
        self.game = game;
        self.occupants.push(Occupant { player, mind, record });
        self.last_actions.clear();
        self.show_agents()?;
        self.prepare_kernel()?;
        Ok(Seat(self.occupants.len() - 1))
    }

    /// Comes after every load, since a file can change these settings.
    fn prepare_kernel(&self) -> Result<(), PlayError> {
        let agents = self.occupants.iter().filter_map(Occupant::soar).count();
        let Some(kernel) = self.kernel.as_ref().filter(|_| agents > 0) else { return Ok(()) };
        if !self.options.debugging {
            // Each decision is then one whole turn.
            kernel.stop_before(Phase::Input)?;
        }
        if self.game.turn() == 0 {
            kernel.seed(soar_seed(self.seed))?;
        }
        // A lone agent is the only suspect, and saves the cost of an event for each phase.
        Ok(kernel.announce_phases(agents > 1 && self.overseer.is_some())?)
    }
}

/// Spreads all 64 bits of a seed over the positive numbers that `decide srand` takes.
fn soar_seed(seed: Seed) -> u32 {
    ((seed.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33) as u32).max(1)
}
