//! A player in a seat, and its record in the game so far.

use eaters_game::{Finding, Seat, Status};

use crate::{
    games::{AnyAction, AnyBot, AnyGame},
    matches::{remote::Move, soar::SoarPlayer},
    player::Player,
};

pub(super) enum Controller {
    Soar(Box<SoarPlayer>),
    Bot(AnyBot),
    /// A person, with the action that was pressed for the coming turn.
    Human(Option<AnyAction>),
    /// A Soar agent in another process.
    Remote(Move),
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

pub(super) struct Participant {
    pub(super) player: Player,
    pub(super) controller: Controller,
    pub(super) counts: Counts,
}

impl Participant {
    pub(super) fn soar(&self) -> Option<&SoarPlayer> {
        if let Controller::Soar(soar) = &self.controller { Some(soar) } else { None }
    }

    pub(super) fn soar_mut(&mut self) -> Option<&mut SoarPlayer> {
        if let Controller::Soar(soar) = &mut self.controller { Some(soar) } else { None }
    }

    pub(super) fn is_running_agent(&self) -> bool {
        self.soar().is_some_and(SoarPlayer::is_running)
    }

    /// Whether it can still do anything. `counts_idlers` counts a player that has run out of actions,
    /// or a person who may not be there.
    pub(super) fn can_act(&self, counts_idlers: bool) -> bool {
        match &self.controller {
            Controller::Soar(soar) => soar.is_running(),
            Controller::Bot(bot) => counts_idlers || !bot.is_spent(),
            Controller::Human(_) => counts_idlers,
            Controller::Remote(next) => next.is_running,
            Controller::Disqualified(..) => false,
        }
    }

    /// The player's action in the coming turn, unless no command of its own is carried out.
    pub(super) fn act(&mut self, game: &AnyGame, seat: Seat) -> Option<AnyAction> {
        match &mut self.controller {
            Controller::Soar(soar) => {
                soar.ready = false;
                soar.decisions = 0;
                soar.link.take_action()
            }
            Controller::Bot(bot) => Some(bot.act(game, seat)).filter(|action| !action.is_idle()),
            Controller::Human(action) | Controller::Remote(Move { action, .. }) => action.take(),
            Controller::Disqualified(..) => None,
        }
    }

    /// The action of a turn in which no command of the player's own is carried out.
    pub(super) fn idle_action(&self, game: &AnyGame) -> AnyAction {
        match self.controller {
            Controller::Disqualified(..) => game.forfeit(),
            _ => AnyAction::default(),
        }
    }
}

impl Counts {
    /// Counts the turn with this number, from 1.
    pub(super) fn add_turn(&mut self, turn: u32, has_acted: bool) {
        if has_acted {
            self.last_active = turn;
            self.has_acted = true;
        } else {
            self.idle_turns += 1;
        }
    }
}
