//! Coming to the game of a case as `eaters test` does.

use eaters_arena::Player;
use eaters_grid::Seed;
use eaters_wording::counted;

use super::{Result, agents, name_of, session::Session};
use crate::{page::Origin, protocol::Update};

/// Whether the first of these players is the agent under test.
pub(super) fn is_test(players: &[Player]) -> bool {
    players.first().is_some_and(|player| player.harness.is_some())
}

impl Session<'_> {
    /// Plays the case's earlier games unseen, the first of which has begun, and then begins the game
    /// with this seed.
    pub(super) fn train(&mut self, seed: Seed) -> Result {
        let games = self.earlier_games.len();
        self.suspend_traces(true)?;
        for (index, &earlier) in self.earlier_games.iter().enumerate() {
            let progress = format!("Training: game {} of {games}.", index + 1);
            self.scheduler.send(Update::Notice(progress));
            self.scheduler.flush();
            self.scheduler.renew_limits();
            if index > 0 {
                self.game.restart(&self.setup, earlier)?;
                self.opponents.begin(self.parent, &mut self.game, &self.setup)?;
            }
            self.game.play_unattended()?;
            if self.game.failure().is_some() {
                break;
            }
        }
        let failure = self.game.failure();
        self.suspend_traces(false)?;
        self.scheduler.send(Update::NoNotice);
        self.reset(self.setup.clone(), seed)?;
        if let Some(failure) = failure {
            self.scheduler.send(Update::Notice(format!("The training was cut short. {failure}")));
            return Ok(());
        }

        let note = format!(
            "It has played {} first, as in the test. Start afresh trains it again.",
            counted(games, "game")
        );
        for (seat, _) in agents(&self.game) {
            self.scheduler.trace(name_of(&self.game, seat), Origin::Lab, &note);
        }
        Ok(())
    }
}
