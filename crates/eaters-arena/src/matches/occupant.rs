//! A player in a seat, and its record in the game so far.

use crate::{
    error::PlayError,
    finding::Finding,
    game::{Bot, Game, Link, Seat},
    matches::soar::SoarMind,
    outcome::{Standing, Status},
    player::Player,
};

pub(super) enum Seated<G: Game> {
    Soar(Box<SoarMind<G>>),
    Bot(Box<dyn Bot<G>>),
    /// With the action that was pressed for the coming turn.
    Human(Option<G::Action>),
    /// It crashed or hung at this point when the game was last tried.
    Benched(Status, Finding),
}

#[derive(Default)]
pub(super) struct Record {
    /// The latest turn on which a command of its own was carried out, or else on which it joined.
    pub(super) last_active: u32,
    pub(super) has_acted: bool,
    pub(super) idle_turns: u32,
    pub(super) wall_bumps: u32,
}

pub(super) struct Occupant<G: Game> {
    pub(super) player: Player<G>,
    pub(super) mind: Seated<G>,
    pub(super) record: Record,
}

impl<G: Game> Occupant<G> {
    pub(super) fn soar(&self) -> Option<&SoarMind<G>> {
        if let Seated::Soar(mind) = &self.mind { Some(mind) } else { None }
    }

    pub(super) fn soar_mut(&mut self) -> Option<&mut SoarMind<G>> {
        if let Seated::Soar(mind) = &mut self.mind { Some(mind) } else { None }
    }

    pub(super) fn is_awake_agent(&self) -> bool {
        self.soar().is_some_and(SoarMind::is_awake)
    }

    /// `patient` counts a player that has run out of actions, or a person who may not be there.
    pub(super) fn can_act(&self, patient: bool) -> bool {
        match &self.mind {
            Seated::Soar(mind) => mind.is_awake(),
            Seated::Bot(bot) => patient || !bot.is_spent(),
            Seated::Human(_) => patient,
            Seated::Benched(..) => false,
        }
    }

    pub(super) fn act(&mut self, game: &G, seat: Seat) -> G::Action {
        let does_something = |action: &G::Action| *action != G::Action::default();
        let action = match &mut self.mind {
            Seated::Soar(mind) => {
                mind.ready = false;
                mind.link.take_action()
            }
            Seated::Bot(bot) => Some(bot.act(game, seat)).filter(does_something),
            Seated::Human(pressed) => pressed.take(),
            Seated::Benched(..) => {
                self.record.idle_turns += 1;
                return G::forfeit();
            }
        };
        if action.is_some() {
            (self.record.last_active, self.record.has_acted) = (game.turn() + 1, true);
        } else {
            self.record.idle_turns += 1;
        }
        action.unwrap_or_default()
    }

    pub(super) fn standing(
        &self,
        game: &G,
        seat: Seat,
        stall_turns: u32,
    ) -> Result<Standing, PlayError> {
        let piece = game.piece(seat).unwrap_or_default();
        let Record { last_active, has_acted, idle_turns, wall_bumps } = self.record;
        let silent_turns = game.turn() - last_active;
        let is_silent = silent_turns >= if has_acted { stall_turns.max(1) } else { 1 };
        let (status, cause) = match &self.mind {
            Seated::Benched(status, cause) => (Some(*status), Some(cause.clone())),
            Seated::Bot(bot) => bot.fault().unzip(),
            Seated::Human(_) => (None, None),
            Seated::Soar(mind) if mind.stall.is_some() => {
                (Some(Status::Stalled), mind.stall.clone())
            }
            Seated::Soar(mind) if !mind.is_awake() => (Some(Status::Halted), None),
            Seated::Soar(mind) if is_silent => {
                (Some(Status::Stalled), Some(mind.diagnose(game, seat, last_active + 1)?))
            }
            Seated::Soar(_) => (None, None),
        };
        let others = self.soar().into_iter().flat_map(SoarMind::findings);
        Ok(Standing {
            name: piece.name.to_owned(),
            player: self.player.label.clone(),
            score: piece.score,
            position: piece.position,
            status: status.or(piece.out).unwrap_or(Status::Playing),
            wall_bumps,
            idle_turns,
            findings: cause.into_iter().chain(others).collect(),
        })
    }
}
