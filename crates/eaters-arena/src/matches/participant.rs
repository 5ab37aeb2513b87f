//! A player in a seat, and its record in the game so far.

use crate::{
    error::PlayError,
    finding::Finding,
    game::{Bot, Game, Link, Seat},
    matches::{remote::Move, soar::SoarPlayer, stall},
    outcome::{Standing, Status},
    player::Player,
};

pub(super) enum Controller<G: Game> {
    Soar(Box<SoarPlayer<G>>),
    Bot(Box<dyn Bot<G>>),
    /// With the action that was pressed for the coming turn.
    Human(Option<G::Action>),
    /// A Soar agent in another process.
    Remote(Move<G>),
    /// It has crashed or hung, or did so at this point when the game was last tried.
    Disqualified(Status, Finding),
}

#[derive(Default)]
pub(super) struct Counts {
    /// The latest turn on which a command of its own was carried out, or else on which it joined.
    pub(super) last_active: u32,
    /// The turns that had been played when it last got its rules, or an init from a debugger.
    pub(super) loaded_at: u32,
    pub(super) has_acted: bool,
    pub(super) idle_turns: u32,
    pub(super) wall_bumps: u32,
}

pub(super) struct Participant<G: Game> {
    pub(super) player: Player<G>,
    pub(super) controller: Controller<G>,
    pub(super) counts: Counts,
}

impl<G: Game> Participant<G> {
    pub(super) fn soar(&self) -> Option<&SoarPlayer<G>> {
        if let Controller::Soar(soar) = &self.controller { Some(soar) } else { None }
    }

    pub(super) fn soar_mut(&mut self) -> Option<&mut SoarPlayer<G>> {
        if let Controller::Soar(soar) = &mut self.controller { Some(soar) } else { None }
    }

    pub(super) fn is_running_agent(&self) -> bool {
        self.soar().is_some_and(SoarPlayer::is_running)
    }

    /// `counts_idlers` counts a player that has run out of actions, or a person who may not be there.
    pub(super) fn can_act(&self, counts_idlers: bool) -> bool {
        match &self.controller {
            Controller::Soar(soar) => soar.is_running(),
            Controller::Bot(bot) => counts_idlers || !bot.is_spent(),
            Controller::Human(_) => counts_idlers,
            Controller::Remote(next) => next.is_running,
            Controller::Disqualified(..) => false,
        }
    }

    /// Why its agent runs no more, as the end of a run with no world.
    pub(super) fn why_stopped(&self) -> Option<&'static str> {
        match &self.controller {
            Controller::Soar(soar) if soar.stall.is_some() => Some("stalled"),
            Controller::Soar(soar) if !soar.is_running() => Some("halted"),
            Controller::Soar(soar) if soar.harness.as_ref().is_some_and(|it| it.is_finished) => {
                Some("interrupted")
            }
            Controller::Disqualified(Status::TimedOut, _) => Some("timed-out"),
            Controller::Disqualified(..) => Some("crashed"),
            _ => None,
        }
    }

    pub(super) fn act(&mut self, game: &G, seat: Seat) -> G::Action {
        let does_something = |action: &G::Action| *action != G::Action::default();
        let action = match &mut self.controller {
            Controller::Soar(soar) => {
                (soar.ready, soar.decisions) = (false, 0);
                soar.link.take_action()
            }
            Controller::Bot(bot) => Some(bot.act(game, seat)).filter(does_something),
            Controller::Human(action) | Controller::Remote(Move { action, .. }) => action.take(),
            Controller::Disqualified(..) => {
                self.counts.idle_turns += 1;
                return G::forfeit();
            }
        };
        if action.is_some() {
            (self.counts.last_active, self.counts.has_acted) = (game.turn() + 1, true);
        } else {
            self.counts.idle_turns += 1;
        }
        action.unwrap_or_default()
    }

    pub(super) fn standing(
        &self,
        game: &G,
        seat: Seat,
        stall_turns: u32,
        grace_turns: u32,
    ) -> Result<Standing, PlayError> {
        let piece = game.piece(seat).unwrap_or_default();
        let Counts { last_active, loaded_at, has_acted, idle_turns, wall_bumps } = self.counts;
        let silent_turns = game.turn() - last_active;
        let is_silent = silent_turns >= if has_acted { stall_turns.max(1) } else { 1 };
        let may_wait = G::Link::RUNS_ALONE && has_acted;
        let is_new = game.turn() - loaded_at < grace_turns;
        // Its new rules have had no decision in which to leave the substates of the old ones.
        let is_untried = is_new && game.turn() == loaded_at;
        let never_acted = self.soar().filter(|_| G::HAS_WORLD && !has_acted);
        let notice =
            never_acted.map(|soar| stall::unused_links(&soar.agent)).transpose()?.flatten();
        let (status, cause) = match &self.controller {
            Controller::Disqualified(status, cause) => (Some(*status), Some(cause.clone())),
            Controller::Bot(bot) => bot.fault().unzip(),
            Controller::Human(_) | Controller::Remote(_) => (None, None),
            Controller::Soar(soar) if soar.stall.is_some() => {
                (Some(Status::Stalled), soar.stall.clone())
            }
            Controller::Soar(soar) if !soar.is_running() => (Some(Status::Halted), None),
            Controller::Soar(_) if is_untried => (None, None),
            Controller::Soar(soar) if soar.unsettled_decisions() >= stall_turns.max(1) => {
                (Some(Status::Stalled), Some(soar.diagnose(game, seat, game.turn())?))
            }
            Controller::Soar(soar) if notice.is_some() && soar.agent.stuck()?.is_none() => {
                (None, None)
            }
            Controller::Soar(soar) if may_wait && is_silent && stall::is_waiting(&soar.agent)? => {
                (None, None)
            }
            Controller::Soar(soar)
                if is_silent && (!is_new || soar.agent.is_at_depth_limit()?) =>
            {
                (Some(Status::Stalled), Some(soar.diagnose(game, seat, last_active + 1)?))
            }
            Controller::Soar(soar) if !G::HAS_WORLD && soar.agent.is_at_depth_limit()? => {
                (Some(Status::Stalled), Some(soar.diagnose(game, seat, game.turn())?))
            }
            Controller::Soar(_) => (None, None),
        };
        let others = self.soar().into_iter().flat_map(SoarPlayer::findings);
        let turns = Some(game.turn()).filter(|_| !G::HAS_WORLD);
        let observe =
            |soar: &SoarPlayer<G>| Some(soar.harness.as_ref()?.observe(&soar.agent, turns));
        Ok(Standing {
            soar: None,
            observed: self.soar().and_then(observe).transpose()?.map(Box::new),
            name: piece.name.to_owned(),
            player: self.player.label.clone(),
            score: piece.score,
            position: piece.position,
            status: status.or(piece.out).unwrap_or(Status::Playing),
            wall_bumps,
            idle_turns,
            stats: G::STATS.iter().map(|&name| name.to_owned()).zip(game.stats(seat)).collect(),
            findings: cause.into_iter().chain(notice).chain(others).collect(),
        })
    }
}
