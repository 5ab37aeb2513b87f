//! Games beginning, and players coming and going.

use eaters_arena::{AnySetup, Match};
use eaters_arena::{PlayError, Player, replay::Entry};
use eaters_game::Seat;
use eaters_grid::Seed;
use soar_sml::{Phase, host::ExcisedRules};

use super::{Result, agents, case::is_test, name_of, seat_of, session::Session};
use crate::{error::WorkerError, journal::OnLoadError, protocol::Update};

impl Session<'_> {
    pub(super) fn start(
        &mut self,
        setup: AnySetup,
        seed: Seed,
        players: Vec<Player>,
        on_error: OnLoadError,
    ) -> Result {
        // The journal starts here, so nothing may be left of earlier agents.
        if agents(&self.game).next().is_some() {
            self.kernel.stop_before(Phase::Apply)?;
        }
        let is_test = is_test(&players);
        let first_training = if is_test { self.earlier_games.first().copied() } else { None };
        self.opponents.dismiss();
        let game = Match::new(&setup, first_training.unwrap_or(seed), self.options)?
            .with_kernel(self.kernel.clone());
        let game = game.overseen_by(self.parent.watchdog().clone());
        self.game = game.simulated_by(self.scheduler.simulator(), &setup)?;
        self.scheduler.forget_players();
        self.scheduler.begin_game(&self.game, &setup);
        self.setup = setup;

        let mut causes = Vec::new();
        for player in players {
            let seat = Seat(self.game.game().seats());
            let is_opponent = is_test && seat != Seat(0) && player.source().is_some();
            let seated =
                if is_opponent { self.seat_opponent(player) } else { self.seat(player, on_error) };
            if let Err(error) = seated {
                causes.push(error);
            }
            if self.game.game().seats() == seat.0 {
                // The next player takes its seat, and may crash before any report.
                self.scheduler.send(Update::JoinFailed(seat));
                self.scheduler.flush();
            }
        }
        self.scheduler.report_players(&self.game);
        self.opponents.begin(self.parent, &mut self.game, &self.setup)?;
        if first_training.is_some() {
            self.train(seed)?;
        }
        if causes.is_empty() { Ok(()) } else { Err(WorkerError::NotSeated(causes)) }
    }

    pub(super) fn reset(&mut self, setup: AnySetup, seed: Seed) -> Result {
        self.game.restart(&setup, seed)?;
        self.scheduler.begin_game(&self.game, &setup);
        self.setup = setup;
        self.opponents.begin(self.parent, &mut self.game, &self.setup)?;
        self.check_all()
    }

    pub(super) fn join(&mut self, player: Player) -> Result {
        self.require_no_opponents()?;
        self.seat(player, OnLoadError::Refuse)?;
        self.scheduler.report_players(&self.game);
        Ok(())
    }

    pub(super) fn halt(&mut self, name: &str) -> Result {
        self.game.force_halt(seat_of(&self.game, name)?)?;
        self.scheduler.player(name).was_halted_by_lab = true;
        Ok(())
    }

    pub(super) fn leave(&mut self, name: &str) -> Result {
        self.require_no_opponents()?;
        let seat = seat_of(&self.game, name)?;
        self.game.leave(seat)?;
        self.scheduler.forget_player(name);
        self.scheduler.send(Update::Played(Entry::Leave(seat)));
        if self.game.game().seats() == 0 {
            self.scheduler.stop();
        }
        self.scheduler.report_players(&self.game);
        Ok(())
    }

    /// Each opponent's process has its own copy of the game, which takes no other players.
    fn require_no_opponents(&self) -> Result {
        if self.opponents.is_empty() { Ok(()) } else { Err(WorkerError::PlayersAreFixed) }
    }

    fn seat_opponent(&mut self, mut player: Player) -> Result {
        self.game.game().fix_choices(&mut player.start_options);
        self.game.join_remote(player.clone())?;
        self.scheduler.report_join(&player);
        Ok(())
    }

    fn seat(&mut self, mut player: Player, on_error: OnLoadError) -> Result {
        self.game.game().fix_choices(&mut player.start_options);
        match self.game.join(player.clone()) {
            Ok(seat) => {
                self.scheduler.report_join(&player);
                if let (Some(agent), Some(level)) = (self.game.agent(seat), self.options.trace) {
                    // Given as a command, the level is put back after the trace has been suspended.
                    agent.execute(&format!("trace --level {level}"))?;
                }
                self.note_load(seat)
            }
            Err(PlayError::Load { .. }) if on_error == OnLoadError::SeatAnyway => {
                let seat = self.game.join_unloaded(player.clone())?;
                self.scheduler.report_join(&player);
                let name = name_of(&self.game, seat).to_owned();
                self.reload(&name, ExcisedRules::Restore)
            }
            Err(error) => Err(error.into()),
        }
    }
}
