//! The worker's loop, and the ways in which a game is run.

use std::{collections::HashSet, rc::Rc, sync::Arc, time::Duration};

use eaters_arena::{Match, Mind, Options, Pause, Seat, process::Parent};
use eaters_engine::Seed;
use serde_json::{Value, json};
use soar_sml::{Kernel, Library, Relay, RunEnd};

use super::{
    desk::Desk,
    reporter::{name_of, seat_of},
};
use crate::{
    error::{Refusal, Result},
    games::Playable,
    protocol::{Briefing, News, Order, Request, Voice},
};

/// Well within an agent's time for a turn, so that a frozen debugger is dropped and not the agent.
const DEBUGGER_PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Session<'p, G: Playable> {
    parent: &'p Parent,
    pub(super) game: Match<G>,
    pub(super) setup: G::Setup,
    pub(super) desk: Desk<'p, G>,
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
    let (mut options, clock) = (Options::default(), Arc::clone(parent.clock()));
    options.debugging = true;
    let game = Match::new(setup, seed, options)?;
    let game = game.overseen_by(move |seat, turns| clock.tell(seat, turns));
    Ok(kernel.into_iter().fold(game, Match::with_kernel))
}

impl<'p, G: Playable> Session<'p, G> {
    pub(super) fn open(parent: &'p Parent, briefing: Briefing) -> Result<Self> {
        let Briefing { soar, folder, limits, debugger, settings } = briefing;
        std::env::set_current_dir(folder)?;
        parent.clock().limit_memory(limits)?;
        let library = match (soar, debugger) {
            (Some(path), _) => Some(Library::at(path)?),
            (None, Some(_)) => Some(Library::find()?),
            (None, None) => None,
        };
        let kernel = library.as_ref().map(Kernel::new).transpose()?;
        let mut desk = Desk::new(parent, settings, limits);
        if let (Some(kernel), Some(port)) = (&kernel, debugger) {
            let relay = Relay::open(kernel, port)?;
            relay.set_patience(DEBUGGER_PATIENCE);
            desk.relay = Some(Rc::new(relay));
        }
        let setup = G::Setup::default();
        let game = new_match(parent, kernel, &setup, Seed(0))?;
        desk.answer(0, Ok(json!(desk.relay.as_ref().map(|relay| relay.port()))));
        Ok(Self { parent, game, setup, desk, pressed: HashSet::new(), debuggers: 0 })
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
        let was_running = self.desk.running;
        let is_ready = self.desk.running && (self.desk.awaited.is_none() || self.has_keys());
        let patience = if is_ready { self.desk.rest() } else { Duration::MAX };
        let is_busy = !self.desk.queue.is_empty() || (self.has_keys() && !self.desk.running);
        self.desk.receive(&self.game, if is_busy { Duration::ZERO } else { patience })?;
        self.desk.stopping = false;

        if let Some(Request { id, order }) = self.desk.queue.pop_front() {
            let answer = self.obey(order).map(|()| Value::Null);
            self.settle()?;
            self.desk.answer(id, answer);
        } else if self.take_keys() {
            self.step_turn()?;
            self.settle()?;
        } else if self.desk.running && self.desk.awaited.is_none() && self.desk.rest().is_zero() {
            self.run()?;
        } else if was_running && !self.desk.running {
            self.settle()?;
        }
        self.serve_debuggers()
    }

    fn obey(&mut self, order: Order<G>) -> Result {
        match order {
            Order::Start(setup, seed, players) => self.start(setup, seed, players),
            Order::Reset(setup, seed) => self.reset(setup, seed),
            Order::Join(player) => self.join(player),
            Order::Leave(name) => self.leave(&name),
            Order::Reload(name) => self.reload(&name),
            Order::Park(name) => Ok(self.game.park(seat_of(&self.game, &name)?)?),
            Order::Run | Order::Step if self.game.game().seats() == 0 => {
                Err("There is nobody to play: press New.".into())
            }
            Order::Run => {
                self.desk.running = self.game.end().is_none();
                Ok(())
            }
            Order::Step => self.step(),
            Order::Execute { name, line } => self.execute(&name, &line),
            Order::Stop | Order::Set(_) | Order::Press(_) | Order::Look { .. } => Ok(()),
        }
    }

    /// Plays while Run is in force and nothing else is wanted.
    fn run(&mut self) -> Result {
        let pause = if self.has_awake_agent() && self.humans().next().is_none() {
            self.game.play_while(|game| self.desk.after_turn(game))?
        } else {
            self.step_turn()?
        };
        if pause == Pause::Interrupted {
            self.desk.reporter.tell(News::Notice("A rule interrupted the run.".to_owned()));
        }
        self.desk.running &= pause == Pause::Asked;
        if self.desk.running && !self.has_awake_agent() && self.humans().next().is_none() {
            // Built-in players give nothing to examine between their turns.
            self.desk.turns_run = 0;
            return Ok(());
        }
        self.settle()
    }

    fn step(&mut self) -> Result {
        self.desk.running = false;
        let kernel = self.game.kernel().filter(|_| G::STEPS_BY_DECISION && self.has_awake_agent());
        match kernel.cloned() {
            Some(kernel) => {
                self.desk.clock(&self.game, self.first_agent());
                kernel.run(1, |event| self.desk.hear(&mut self.game, event))?;
            }
            None => drop(self.step_turn()?),
        }
        Ok(())
    }

    fn step_turn(&mut self) -> Result<Pause> {
        Ok(self.game.play_while(|game| {
            self.desk.count_turn(game);
            false
        })?)
    }

    fn execute(&mut self, name: &str, line: &str) -> Result {
        let seat = seat_of(&self.game, name)?;
        let agent = self.game.agent(seat).ok_or("Only a Soar agent has a command line.")?;
        self.desk.reporter.say(name, Voice::Typed, line);
        self.desk.reporter.flush();
        self.desk.clock(&self.game, Some(seat));
        let executed = agent.execute_with(line, |event| self.desk.hear(&mut self.game, event));
        self.desk.running &= self.desk.turns_run == 0;
        // A run that the lab stops ends with Soar's note of an interrupt, which is no news.
        let output = |it: soar_sml::Executed| match it.end {
            RunEnd::Stopped => String::new(),
            _ => it.output,
        };
        self.desk.print(&self.game, seat, executed.map(output));
        Ok(())
    }

    fn serve_debuggers(&mut self) -> Result {
        let Some(relay) = self.desk.relay.clone() else { return Ok(()) };
        let polled = relay.poll(|event| self.desk.hear(&mut self.game, event))?;
        if polled.stop || self.desk.turns_run > 0 {
            self.desk.stop();
        }
        let came_or_went =
            std::mem::replace(&mut self.debuggers, relay.clients()) != relay.clients();
        if polled.commands > 0 || came_or_went || self.desk.is_stale {
            self.settle()?;
        }
        Ok(())
    }

    /// Tidies up after a run or a request, and reports how things stand.
    fn settle(&mut self) -> Result {
        std::mem::replace(&mut self.desk.failure, Ok(()))?;
        self.desk.clock(&self.game, None);
        self.desk.stopping = false;
        if std::mem::take(&mut self.desk.turns_run) > 0 {
            self.pressed.clear();
        }
        let awaited = self.unpressed_human().filter(|_| self.desk.running);
        self.desk.awaited = awaited.map(|seat| name_of(&self.game, seat).to_owned());
        // Stop is answered before the players are examined, which can be slow.
        self.desk.reporter.traces(&self.game);
        self.desk.reporter.tell(News::Running(self.desk.running));
        self.desk.reporter.flush();
        for (seat, _) in self.game.players() {
            if let Some(agent) = self.game.agent(seat) {
                self.desk.reporter.dossier(name_of(&self.game, seat)).timetags.update(&agent);
            }
        }
        self.desk.report(&self.game)
    }

    /// Gives keys to the humans in the order of their seats, and says whether that calls for a turn
    /// of a game that is not running.
    fn take_keys(&mut self) -> bool {
        let mut took_one = false;
        while let Some(seat) = self.unpressed_human()
            && let Some(key) = self.desk.keys.pop_front()
        {
            self.game.press(seat, key);
            self.pressed.insert(seat);
            took_one = true;
        }
        let all_have_chosen = self.unpressed_human().is_none();
        if all_have_chosen {
            self.desk.awaited = None;
        }
        if !self.desk.running && !took_one {
            self.desk.keys.clear();
        }
        took_one && all_have_chosen && !self.desk.running
    }

    fn has_keys(&self) -> bool {
        !self.desk.keys.is_empty()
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
