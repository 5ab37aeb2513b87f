//! The worker's loop, and the ways in which a game is run.

use std::{collections::HashSet, rc::Rc, sync::Arc, time::Duration};

use eaters_arena::{Match, Mind, Options, Pause, Seat, process::Parent};
use eaters_engine::Seed;
use serde_json::{Value, json};
use soar_sml::{Kernel, Library, Relay, RunEnd};

use super::{
    reporter::{name_of, seat_of},
    scheduler::Scheduler,
};
use crate::{
    error::{Refusal, Result},
    games::Playable,
    protocol::{Command, Origin, Request, Update, WorkerConfig},
};

/// Well within an agent's time for a turn, so that a frozen debugger is dropped and not the agent.
const DEBUGGER_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Session<'p, G: Playable> {
    parent: &'p Parent,
    pub(super) game: Match<G>,
    pub(super) setup: G::Setup,
    pub(super) scheduler: Scheduler<'p, G>,
    /// The humans who have chosen their action for the coming turn.
    pub(super) pressed: HashSet<Seat>,
    debuggers: usize,
}

pub(super) fn new_match<G: Playable>(
    parent: &Parent,
    kernel: Option<Kernel>,
    setup: &G::Setup,
    seed: Seed,
) -> Result<Match<G>> {
    let (mut options, watchdog) = (Options::default(), Arc::clone(parent.watchdog()));
    options.debugging = true;
    let game = Match::new(setup, seed, options)?;
    let game = game.overseen_by(move |seat, turns| watchdog.set_active(seat, turns));
    Ok(kernel.into_iter().fold(game, Match::with_kernel))
}

impl<'p, G: Playable> Session<'p, G> {
    pub(super) fn open(parent: &'p Parent, config: WorkerConfig) -> Result<Self> {
        let WorkerConfig { soar, folder, limits, debugger, settings } = config;
        std::env::set_current_dir(folder)?;
        parent.watchdog().limit_memory(limits)?;
        let library = match (soar, debugger) {
            (Some(path), _) => Some(Library::at(path)?),
            (None, Some(_)) => Some(Library::find()?),
            (None, None) => None,
        };
        let kernel = library.as_ref().map(Kernel::new).transpose()?;
        let mut scheduler = Scheduler::new(parent, settings, limits);
        if let (Some(kernel), Some(port)) = (&kernel, debugger) {
            let relay = Relay::open(kernel, port)?;
            relay.set_patience(DEBUGGER_TIMEOUT);
            scheduler.relay = Some(Rc::new(relay));
        }
        let setup = G::Setup::default();
        let game = new_match(parent, kernel, &setup, Seed(0))?;
        scheduler.answer(0, Ok(json!(scheduler.relay.as_ref().map(|relay| relay.port()))));
        Ok(Self { parent, game, setup, scheduler, pressed: HashSet::new(), debuggers: 0 })
    }

    pub(super) fn parent(&self) -> &'p Parent {
        self.parent
    }

    /// Serves until Soar fails.
    pub(super) fn serve(&mut self) -> Refusal {
        loop {
            if let Err(failure) = self.cycle() {
                return failure;
            }
        }
    }

    fn cycle(&mut self) -> Result {
        let was_running = self.scheduler.running;
        let is_ready =
            self.scheduler.running && (self.scheduler.awaited.is_none() || self.has_keys());
        let timeout = if is_ready { self.scheduler.time_to_next_turn() } else { Duration::MAX };
        let is_busy =
            !self.scheduler.queue.is_empty() || (self.has_keys() && !self.scheduler.running);
        self.scheduler.receive(&self.game, if is_busy { Duration::ZERO } else { timeout })?;
        self.scheduler.stopping = false;

        if let Some(Request { id, command }) = self.scheduler.queue.pop_front() {
            let answer = self.handle(command).map(|()| Value::Null);
            self.finish_and_report()?;
            self.scheduler.answer(id, answer);
        } else if self.take_keys() {
            self.step_turn()?;
            self.finish_and_report()?;
        } else if self.scheduler.running
            && self.scheduler.awaited.is_none()
            && self.scheduler.time_to_next_turn().is_zero()
        {
            self.run()?;
        } else if was_running && !self.scheduler.running {
            self.finish_and_report()?;
        }
        self.serve_debuggers()
    }

    fn handle(&mut self, command: Command<G>) -> Result {
        match command {
            Command::Start(setup, seed, players) => self.start(setup, seed, players),
            Command::Reset(setup, seed) => self.reset(setup, seed),
            Command::Join(player) => self.join(player),
            Command::Leave(name) => self.leave(&name),
            Command::Reload(name) => self.reload(&name),
            Command::Park(name) => Ok(self.game.park(seat_of(&self.game, &name)?)?),
            Command::Run | Command::Step if self.game.game().seats() == 0 => {
                Err("There is nobody to play: press New.".into())
            }
            Command::Run => {
                self.scheduler.running = self.game.end().is_none();
                Ok(())
            }
            Command::Step => self.step(),
            Command::Execute { name, line } => self.execute(&name, &line),
            Command::Stop | Command::Set(_) | Command::Press(_) | Command::Look { .. } => Ok(()),
        }
    }

    /// Plays while Run is in force and nothing else is wanted.
    fn run(&mut self) -> Result {
        let pause = if self.has_awake_agent() && self.humans().next().is_none() {
            self.game.play_while(|game| self.scheduler.after_turn(game))?
        } else {
            self.step_turn()?
        };
        if pause == Pause::Interrupted {
            self.scheduler.reporter.send(Update::Notice("A rule interrupted the run.".to_owned()));
        }
        self.scheduler.running &= pause == Pause::Asked;
        if self.scheduler.running && !self.has_awake_agent() && self.humans().next().is_none() {
            // Built-in players give nothing to examine between their turns.
            self.scheduler.turns_run = 0;
            return Ok(());
        }
        self.finish_and_report()
    }

    fn step(&mut self) -> Result {
        self.scheduler.running = false;
        let kernel = self.game.kernel().filter(|_| G::STEPS_BY_DECISION && self.has_awake_agent());
        match kernel.cloned() {
            Some(kernel) => {
                self.scheduler.start_timing(&self.game, self.first_agent());
                kernel.run(1, |event| self.scheduler.on_event(&mut self.game, event))?;
            }
            None => drop(self.step_turn()?),
        }
        Ok(())
    }

    fn step_turn(&mut self) -> Result<Pause> {
        Ok(self.game.play_while(|game| {
            self.scheduler.count_turn(game);
            false
        })?)
    }

    fn execute(&mut self, name: &str, line: &str) -> Result {
        let seat = seat_of(&self.game, name)?;
        let agent = self.game.agent(seat).ok_or("Only a Soar agent has a command line.")?;
        self.scheduler.reporter.trace(name, Origin::Typed, line);
        self.scheduler.reporter.flush();
        self.scheduler.start_timing(&self.game, Some(seat));
        let executed =
            agent.execute_with(line, |event| self.scheduler.on_event(&mut self.game, event));
        self.scheduler.running &= self.scheduler.turns_run == 0;
        // A run that the lab stops ends with Soar's note of an interrupt, which is not worth showing.
        let output = |it: soar_sml::Executed| match it.end {
            RunEnd::Stopped => String::new(),
            _ => it.output,
        };
        self.scheduler.print(&self.game, seat, executed.map(output));
        Ok(())
    }

    fn serve_debuggers(&mut self) -> Result {
        let Some(relay) = self.scheduler.relay.clone() else { return Ok(()) };
        let polled = relay.poll(|event| self.scheduler.on_event(&mut self.game, event))?;
        if polled.stop || self.scheduler.turns_run > 0 {
            self.scheduler.stop();
        }
        let came_or_went =
            std::mem::replace(&mut self.debuggers, relay.clients()) != relay.clients();
        if polled.commands > 0 || came_or_went || self.scheduler.is_stale {
            self.finish_and_report()?;
        }
        Ok(())
    }

    /// Tidies up after a run or a request, and reports how things stand.
    fn finish_and_report(&mut self) -> Result {
        std::mem::replace(&mut self.scheduler.failure, Ok(()))?;
        self.scheduler.start_timing(&self.game, None);
        self.scheduler.stopping = false;
        if std::mem::take(&mut self.scheduler.turns_run) > 0 {
            self.pressed.clear();
        }
        let awaited = self.unpressed_human().filter(|_| self.scheduler.running);
        self.scheduler.awaited = awaited.map(|seat| name_of(&self.game, seat).to_owned());
        // Stop is answered before the players are examined, which can be slow.
        self.scheduler.reporter.collect_printed(&self.game);
        self.scheduler.reporter.send(Update::Running(self.scheduler.running));
        self.scheduler.reporter.flush();
        for (seat, _) in self.game.players() {
            if let Some(agent) = self.game.agent(seat) {
                self.scheduler
                    .reporter
                    .player_state(name_of(&self.game, seat))
                    .timetags
                    .update(&agent);
            }
        }
        self.scheduler.report(&self.game)
    }

    /// Gives keys to the humans in the order of their seats, and says whether that calls for a turn
    /// of a game that is not running.
    fn take_keys(&mut self) -> bool {
        let mut took_one = false;
        while let Some(seat) = self.unpressed_human()
            && let Some(key) = self.scheduler.keys.pop_front()
        {
            self.game.press(seat, key);
            self.pressed.insert(seat);
            took_one = true;
        }
        let all_have_chosen = self.unpressed_human().is_none();
        if all_have_chosen {
            self.scheduler.awaited = None;
        }
        if !self.scheduler.running && !took_one {
            self.scheduler.keys.clear();
        }
        took_one && all_have_chosen && !self.scheduler.running
    }

    fn has_keys(&self) -> bool {
        !self.scheduler.keys.is_empty()
    }

    fn humans(&self) -> impl Iterator<Item = Seat> {
        self.game.players().filter(|(_, it)| matches!(it.mind, Mind::Human)).map(|(seat, _)| seat)
    }

    fn unpressed_human(&self) -> Option<Seat> {
        self.humans().find(|seat| !self.pressed.contains(seat))
    }

    fn first_agent(&self) -> Option<Seat> {
        let is_awake = |&seat: &Seat| self.game.agent(seat).is_some_and(|agent| !agent.is_halted());
        self.game.players().map(|(seat, _)| seat).find(is_awake)
    }

    fn has_awake_agent(&self) -> bool {
        self.first_agent().is_some()
    }
}
