//! One game after another, in which the caller has the first seat.

use std::{path::PathBuf, sync::Arc};

use eaters_arena::{AnyAction, AnySetup, GameName, Match, Options, PlayError, Player, PlayerKind};
use eaters_game::{End, Game, JsonLink, Score, Seat, SeatError, Status};
use eaters_grid::Seed;
use eaters_sandbox::Watchdog;
use eaters_soar::{EaterJsonLink, Eaters};
use serde::{Deserialize, Serialize};
use soar_sml::{Kernel, Library};

const CALLER: Seat = Seat(0);

/// What all the games have in common.
#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) setup: AnySetup,
    pub(super) opponents: Vec<Player>,
    /// Soar's library, if an opponent needs it.
    pub(super) soar: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Request {
    Reset(Seed),
    Step(<Eaters as Game>::Action),
    Draw,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Answer {
    /// What a `cmd:` player would be sent as its input.
    Input(serde_json::Value),
    /// The game is over.
    Last {
        input: serde_json::Value,
        end: End,
        eaters: Vec<FinalStanding>,
    },
    Board(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct FinalStanding {
    name: String,
    player: String,
    score: Score,
    status: Status,
    diagnosis: Option<String>,
}

pub(super) struct Session {
    plan: Plan,
    watchdog: Option<Arc<Watchdog>>,
    game: Option<(Match, EaterJsonLink)>,
    kernel: Option<Kernel>,
}

impl Session {
    pub(super) fn new(plan: Plan, watchdog: Option<Arc<Watchdog>>) -> Self {
        Self { plan, watchdog, game: None, kernel: None }
    }

    pub(super) fn answer(&mut self, request: Request) -> Result<Answer, PlayError> {
        if let Request::Reset(seed) = request {
            self.reset(seed)?;
        }
        let (game, link) = self.game.as_mut().ok_or(SeatError::Vacant(CALLER))?;
        match request {
            Request::Reset(_) => {}
            Request::Draw => return Ok(Answer::Board(game.game().to_string())),
            Request::Step(action) => {
                game.press(CALLER, AnyAction::new(GameName::Eaters, action));
                game.play(1)?;
            }
        }
        let input = link.input(game.game().get(), CALLER);
        let Some(end) = game.end() else { return Ok(Answer::Input(input)) };
        let standings = game.outcome()?.standings.into_iter();
        let eaters = standings.map(|standing| FinalStanding {
            diagnosis: standing.diagnosis(),
            name: standing.name,
            player: standing.player,
            score: standing.score,
            status: standing.status,
        });
        Ok(Answer::Last { input, end, eaters: eaters.collect() })
    }

    fn reset(&mut self, seed: Seed) -> Result<(), PlayError> {
        // The names of the last game's agents are needed again.
        self.game = None;
        let mut game = Match::new(&self.plan.setup, seed, Options::default())?;
        if let Some(watchdog) = &self.watchdog {
            game = game.overseen_by(Arc::clone(watchdog));
        }
        if let (None, Some(library)) = (&self.kernel, &self.plan.soar) {
            self.kernel = Some(Kernel::new(&Library::at(library)?)?);
        }
        if let Some(kernel) = &self.kernel {
            game = game.with_kernel(kernel.clone());
        }
        game.join(Player::new("gymnasium", PlayerKind::Human))?;
        for opponent in &self.plan.opponents {
            let seat = game.join(opponent.clone())?;
            if let Some(agent) = game.agent(seat) {
                agent.mute()?;
            }
        }
        let link = EaterJsonLink::new(game.game().get(), CALLER);
        self.game = Some((game, link));
        Ok(())
    }
}
