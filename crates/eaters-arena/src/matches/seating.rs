//! Players coming, going and starting again.

use eaters_game::{BotError, Finding, Seat, Status};
use eaters_grid::Seed;
use soar_sml::{
    Kernel, Library, Phase,
    host::{ExcisedRules, Reloaded},
};

use super::{
    Match,
    participant::{Controller, Counts, Participant},
    soar::SoarPlayer,
};
use crate::{
    error::PlayError,
    games::{AnyBot, AnyBotSpec, AnyGame, AnySetup},
    harness,
    player::{Player, PlayerKind, Source},
};

impl Match {
    /// Seats a player, between any two turns.
    ///
    /// # Errors
    /// If there is no room for it, or it does not load. The match is then as it was.
    pub fn join(&mut self, player: Player) -> Result<Seat, PlayError> {
        let kind = player.kind.clone();
        self.join_as(player, &kind)
    }

    /// Seats a Soar agent with no rules, until it is [reloaded](Self::reload).
    pub fn join_unloaded(&mut self, player: Player) -> Result<Seat, PlayError> {
        self.join_as(player, &PlayerKind::Soar(Source::Text(String::new())))
    }

    fn join_as(&mut self, player: Player, kind: &PlayerKind) -> Result<Seat, PlayError> {
        let game = self.joined_by(&player)?;
        let seat = Seat(self.participants.len());
        let controller = self.start_controller(&player, kind, &game, seat)?;
        self.add(game, player, controller)
    }

    /// The kernel, which is found and started if there is none yet.
    pub fn start_kernel(&mut self) -> Result<Kernel, PlayError> {
        let kernel = match &mut self.kernel {
            Some(kernel) => kernel,
            none => none.insert(Kernel::new(&Library::find()?)?),
        };
        Ok(kernel.clone())
    }

    /// Seats a player that cannot be loaded without a crash or a hang.
    pub(crate) fn join_disqualified(
        &mut self,
        player: Player,
        status: Status,
        cause: Finding,
    ) -> Result<Seat, PlayError> {
        self.add(self.joined_by(&player)?, player, Controller::Disqualified(status, cause))
    }

    /// Stops a player from acting, and leaves its pieces in the game.
    pub(crate) fn disqualify(&mut self, seat: Seat, status: Status, cause: Finding) {
        if let Some(participant) = self.participants.get_mut(seat.0) {
            participant.controller = Controller::Disqualified(status, cause);
        }
    }

    /// Removes a player, between any two turns. Those after it move up a seat.
    ///
    /// # Errors
    /// If there is no such seat, or the game does not let players leave.
    pub fn leave(&mut self, seat: Seat) -> Result<Player, PlayError> {
        self.game.leave(seat)?;
        let Participant { player, .. } = self.participants.remove(seat.0);
        self.last_actions.clear();
        self.write_inputs()?;
        Ok(player)
    }

    /// Brings the agent in a seat up to date with its files, as [`soar_sml::Agent::reload`] does.
    pub fn reload(&mut self, seat: Seat, excised: ExcisedRules) -> soar_sml::Result<Reloaded> {
        let Some(agent) = self.agent(seat) else { return Ok(Reloaded::default()) };
        let main = match self.participants[seat.0].player.source() {
            Some(Source::File(path)) => Some(path.as_path()),
            _ => None,
        };
        let generation = agent.input().generation();
        let reloaded = self.working_on(seat, || agent.reload(main, excised));
        let Some(soar) = self.participants[seat.0].soar_mut() else { return reloaded };
        if let (Ok(_), Some(harness)) = (&reloaded, &mut soar.harness) {
            harness.equip(&agent)?;
            harness.write_input(&agent, self.game.turn().saturating_add(1))?;
        }
        // `excise --all` in a file empties the input link.
        if agent.input().generation() != generation {
            soar.link.write_input(&agent, &self.game, seat)?;
        }
        if let Ok(Reloaded { main: Some(loaded), .. }) = &reloaded {
            soar.loaded = loaded.clone();
        }
        agent.update_warnings(&mut soar.loaded)?;
        reloaded
    }

    /// Forgets what was found wrong with an agent's old rules, once commands have changed them.
    pub fn rules_changed(&mut self, seat: Seat) -> Result<(), PlayError> {
        let Some(participant) = self.participants.get_mut(seat.0) else { return Ok(()) };
        participant.counts.loaded_at = self.game.turn();
        let Some(soar) = participant.soar_mut() else { return Ok(()) };
        soar.forget_findings();
        Ok(soar.agent.update_warnings(&mut soar.loaded)?)
    }

    /// Starts another game with the same players. Agents get an `init-soar`, so they keep their
    /// rules and whatever they have learnt.
    ///
    /// # Errors
    /// If the players do not fit the new game. The match is then as it was.
    pub fn restart(&mut self, setup: &AnySetup, seed: Seed) -> Result<(), PlayError> {
        let mut game = self.start_game(setup, seed)?;
        for participant in &self.participants {
            game.join(&participant.player.start_options)?;
        }
        self.game = game;
        self.seed = seed;
        self.decisions = 0;
        self.is_interrupted = false;
        if let Some(replica) = &mut self.replica {
            replica.is_dismissed = false;
        }
        self.last_actions.clear();
        for (participant, seat) in self.participants.iter_mut().zip(Seat::all()) {
            participant.counts = Counts::default();
            match (&mut participant.controller, &participant.player.kind) {
                (Controller::Soar(soar), _) => soar.restart(&self.game, seat)?,
                (Controller::Bot(bot), PlayerKind::Bot(spec)) => {
                    let is_kept = bot.play_again(&self.game, seat);
                    if !is_kept {
                        *bot = start_bot(spec, &participant.player.label, &self.game, seat)?;
                    }
                }
                (Controller::Human(pressed), _) => *pressed = None,
                _ => {}
            }
        }
        self.write_inputs()?;
        self.prepare_kernel()
    }

    fn start_controller(
        &mut self,
        player: &Player,
        kind: &PlayerKind,
        game: &AnyGame,
        seat: Seat,
    ) -> Result<Controller, PlayError> {
        let source = match kind {
            PlayerKind::Human => return Ok(Controller::Human(None)),
            PlayerKind::Bot(spec) => {
                return start_bot(spec, &player.label, game, seat).map(Controller::Bot);
            }
            PlayerKind::Soar(source) => source,
        };
        let kernel = self.start_kernel()?;
        // An earlier agent's `alias` would change this one's file. Those typed in a debugger stay.
        let has_agent = self.participants.iter().any(|participant| participant.soar().is_some());
        if has_agent && (!self.options.debugging || game.turn() == 0) {
            kernel.restore_defaults()?;
        }
        let mut soar = SoarPlayer::new(&kernel, game, seat, &self.options)?;
        self.pass_on_calls(&soar.agent);
        if let Some(confinement) = &self.confinement {
            soar.agent.confine(confinement.clone())?;
        }
        if let Some(overseer) = &self.overseer {
            overseer.set_active(Some(seat), None);
        }
        let harness = player.harness.clone();
        soar.harness =
            harness.map(|harness| harness::Session::new(harness, game.name().understand()));
        // An agent that joins without its rules gets its fixtures when it gets those.
        let has_rules = player.source() == Some(source);
        let loaded = if has_rules { soar.load(&player.label, source) } else { Ok(()) };
        self.report_activity(None);
        loaded?;
        if let Some(overseer) = &self.overseer {
            for folder in soar.agent.working_folders() {
                overseer.agent_works_in(&folder);
            }
        }
        if self.turn_ends_at_decision() && player.harness.is_none() {
            soar.agent.announce_decisions()?;
        }
        if let Some(level) = self.options.trace {
            soar.agent.set_trace_level(level)?;
        }
        Ok(Controller::Soar(Box::new(soar)))
    }

    /// A copy of the game with one more player, which leaves the match as it is.
    pub(super) fn joined_by(&self, player: &Player) -> Result<AnyGame, PlayError> {
        let mut game = self.game.clone();
        game.join(&player.start_options)?;
        Ok(game)
    }

    pub(super) fn add(
        &mut self,
        game: AnyGame,
        player: Player,
        controller: Controller,
    ) -> Result<Seat, PlayError> {
        let counts =
            Counts { last_active: game.turn(), loaded_at: game.turn(), ..Counts::default() };
        self.game = game;
        self.participants.push(Participant { player, controller, counts });
        self.last_actions.clear();
        self.write_inputs()?;
        self.prepare_kernel()?;
        Ok(Seat(self.participants.len() - 1))
    }

    /// Sets the kernel up for the game. This comes after every load, since a file can change these settings.
    fn prepare_kernel(&self) -> Result<(), PlayError> {
        let agents = self.participants.iter().filter_map(Participant::soar).count();
        let Some(kernel) = &self.kernel else { return Ok(()) };
        if agents == 0 {
            return Ok(());
        }
        if !self.options.debugging || self.runs_agents_alone() || self.is_test() {
            // A run then stops between decisions.
            kernel.stop_before(Phase::Input)?;
        }
        if self.game.turn() == 0 {
            let index = self.replica.as_ref().map_or(0, |replica| replica.index);
            kernel.seed(self.game.name().soar_seed(Seed(self.seed.0 ^ index << 56)))?;
        }
        self.tell_agents_apart(true)
    }

    /// Turns off, or on again, the events that tell the overseer which agent is at work. Without them
    /// runs are faster, and all the agents' time counts as the first's. A lone agent needs none.
    pub fn tell_agents_apart(&self, on: bool) -> Result<(), PlayError> {
        let Some(kernel) = &self.kernel else { return Ok(()) };
        let agents = self.participants.iter().filter_map(Participant::soar).count();
        Ok(kernel.announce_phases(on && agents > 1 && self.overseer.is_some())?)
    }
}

fn start_bot(
    spec: &AnyBotSpec,
    label: &str,
    game: &AnyGame,
    seat: Seat,
) -> Result<AnyBot, PlayError> {
    let refuse = |cause: BotError| PlayError::load(label, cause);
    spec.start(game, seat).map_err(refuse)
}
