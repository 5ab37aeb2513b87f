//! A game with its players seated, in this process.

mod calls;
mod debugging;
mod options;
mod pace;
mod participant;
mod plain;
mod remote;
mod run;
mod seating;
mod simulation;
mod soar;
mod stall;
mod standing;
mod stops;

use std::{fmt, rc::Rc, sync::Arc};

use eaters_game::{End, Finding, Seat, SeatError};
use eaters_grid::Seed;
use soar_sml::{Agent, Kernel, Loaded, host::Confinement};

pub(crate) use self::remote::{Exchange, Move};
pub use self::{options::Options, run::Pause, simulation::SharedSimulator, stops::Interrupt};
use self::{
    pace::Pace,
    participant::{Controller, Participant},
    remote::{AfterTurn, Replica},
};
use crate::{
    check::CheckReport,
    error::PlayError,
    games::{AnyAction, AnyGame, AnySetup},
    outcome::Outcome,
    player::Player,
    process::Overseer,
};

/// A game with its players seated, in this process.
///
/// Its Soar agents share a kernel, which is started when the first of them joins. A process has one
/// kernel at a time, so a match on another thread waits for this one to be dropped. An agent that
/// hangs or crashes takes the process with it; a [`WorkerHandle`](crate::WorkerHandle) guards against that.
///
/// ```
/// use std::path::Path;
/// use eaters_arena::{AnySetup, GameName, Match, Options, Roster};
/// use eaters_grid::Seed;
///
/// let mut game = Match::new(&AnySetup::usual(GameName::Eaters), Seed(7), Options::default())?;
/// game.join(Roster::new(GameName::Eaters).player("greedy", Path::new("."))?)?;
/// game.play(50)?;
/// assert!(game.outcome()?.standings[0].score > 100.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Match {
    game: AnyGame,
    seed: Seed,
    options: Options,
    pace: Pace,
    participants: Vec<Participant>,
    kernel: Option<Kernel>,
    last_actions: Vec<AnyAction>,
    /// The decisions taken in the turn in progress.
    decisions: u32,
    /// The only agent that the run in progress moves, unless it moves them all.
    alone: Option<Seat>,
    /// Whether an interrupt has ended a run that has no world.
    is_interrupted: bool,
    overseer: Option<Arc<dyn Overseer>>,
    confinement: Option<Confinement>,
    replica: Option<Replica>,
    after_turn: Option<AfterTurn>,
    /// The program that has the game's rules, if one has.
    simulator: Option<SharedSimulator>,
    /// The set-up with what that program said when the game began.
    simulated_setup: Option<AnySetup>,
}

impl Match {
    /// A game with no players yet.
    pub fn new(setup: &AnySetup, seed: Seed, options: Options) -> Result<Self, PlayError> {
        let game = setup.start(seed)?;
        Ok(Self {
            game,
            seed,
            options,
            pace: Pace::of(setup.game().info().turn_length, options.think),
            participants: Vec::new(),
            kernel: None,
            last_actions: Vec::new(),
            decisions: 0,
            alone: None,
            is_interrupted: false,
            overseer: None,
            confinement: None,
            replica: None,
            after_turn: None,
            simulator: None,
            simulated_setup: None,
        })
    }

    /// Gives the match the kernel that its agents will join, in place of one that it finds itself.
    pub fn with_kernel(self, kernel: Kernel) -> Self {
        Self { kernel: Some(kernel), ..self }
    }

    /// Has the match keep an overseer, such as a process's watchdog, told of its agents' work.
    pub fn overseen_by(self, overseer: Arc<impl Overseer + 'static>) -> Self {
        Self { overseer: Some(overseer), ..self }
    }

    /// Confines each Soar agent that joins from now on.
    pub(crate) fn confine_agents(&mut self, confinement: Confinement) {
        self.confinement = Some(confinement);
    }

    /// The game as it stands.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    /// The seed of the game.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    pub(crate) fn options(&self) -> Options {
        self.options
    }

    /// The kernel, once there is one.
    pub fn kernel(&self) -> Option<&Kernel> {
        self.kernel.as_ref()
    }

    /// The players, with their seats.
    pub fn players(&self) -> impl Iterator<Item = (Seat, &Player)> {
        Seat::all().zip(self.participants.iter().map(|participant| &participant.player))
    }

    /// The Soar agent in a seat.
    pub fn agent(&self, seat: Seat) -> Option<Rc<Agent>> {
        Some(Rc::clone(&self.participants.get(seat.0)?.soar()?.agent))
    }

    /// What came of loading the Soar agent in a seat.
    pub fn loaded(&self, seat: Seat) -> Option<&Loaded> {
        Some(&self.participants.get(seat.0)?.soar()?.loaded)
    }

    /// Checks the rules of the Soar agent in a seat against the links of a game set up like this.
    pub fn check(&self, seat: Seat, setup: &AnySetup) -> Result<CheckReport, PlayError> {
        let participant = self.participant(seat)?;
        let Some(soar) = participant.soar() else {
            return Err(PlayError::NotAnAgent(participant.player.label.clone()));
        };
        self.examining(seat, || CheckReport::of(&soar.agent, &soar.loaded, setup.schema()))
    }

    /// What each seat did in the latest turn.
    pub fn last_actions(&self) -> &[AnyAction] {
        &self.last_actions
    }

    /// Gives the action of the human in a seat for the coming turn.
    pub fn press(&mut self, seat: Seat, action: AnyAction) {
        if let Some(Controller::Human(pressed)) =
            self.participants.get_mut(seat.0).map(|participant| &mut participant.controller)
        {
            *pressed = Some(action);
        }
    }

    /// Why the game has ended, if it has.
    pub fn end(&self) -> Option<End> {
        if self.pace == Pace::Plain {
            return self.plain_end();
        }
        if self.replica.as_ref().is_some_and(|replica| replica.is_dismissed) {
            return Some(End::Stopped);
        }
        if let Some(end) = self.game.end() {
            return Some(end);
        }
        let counts_idlers = self.options.debugging || self.game.has_turn_limit();
        let somebody_can_act =
            self.participants.iter().any(|participant| participant.can_act(counts_idlers));
        if somebody_can_act || self.participants.is_empty() {
            None
        } else {
            self.game.info().nobody_can_act()
        }
    }

    /// The mistakes of the agent in a seat so far. Unlike [`standing`](Self::standing), this asks
    /// nothing of Soar, so it leaves out a stall.
    pub fn mistakes(&self, seat: Seat) -> Vec<Finding> {
        let soar = self.participants.get(seat.0).and_then(Participant::soar);
        soar.into_iter().flat_map(|soar| soar.findings()).collect()
    }

    /// How the game has come out so far.
    pub fn outcome(&self) -> Result<Outcome, PlayError> {
        let standings = self.players().map(|(seat, _)| self.standing(seat));
        Ok(Outcome {
            seed: self.seed,
            turns: self.game.turn(),
            end: self.end().unwrap_or(End::Stopped),
            soar_version: self.kernel.as_ref().map(|kernel| kernel.version().to_owned()),
            standings: standings.collect::<Result<_, _>>()?,
        })
    }

    fn participant(&self, seat: Seat) -> Result<&Participant, SeatError> {
        self.participants.get(seat.0).ok_or(SeatError::Vacant(seat))
    }

    /// Does something that an agent could make hang or crash.
    pub(crate) fn working_on<T>(&self, seat: Seat, work: impl FnOnce() -> T) -> T {
        self.report_activity(Some(seat));
        let result = work();
        self.report_activity(None);
        result
    }

    /// Does work of our own on an agent, which takes none of its time. A crash is still put down to it.
    fn examining<T>(&self, seat: Seat, work: impl FnOnce() -> T) -> T {
        // The watchdog blames the agent that was last at work, and counts no time once it has stopped.
        self.report_activity(Some(seat));
        self.report_activity(None);
        work()
    }

    fn report_activity(&self, seat: Option<Seat>) {
        if let Some(overseer) = &self.overseer {
            overseer.set_active(seat, Some(self.game.turn()));
        }
    }
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Match of {:?}", self.game)
    }
}
