//! The worker's loop, and the ways in which a game is run.

use std::{rc::Rc, time::Duration};

use eaters_arena::{
    Game, Match, Options, Pause, Seat,
    process::{Parent, Request},
};
use eaters_engine::Seed;

use soar_sml::{Kernel, Library, Relay, RunEnd};

use super::{
    keys::humans,
    reporter::{name_of, seat_of},
    run_state::RunState,
    scheduler::Scheduler,
};
use crate::{
    error::{Refusal, Result},
    page::Origin,
    protocol::{Command, Update, WorkerConfig},
};

/// Well within an agent's time for a turn, so that a frozen debugger is dropped and not the agent.
const DEBUGGER_TIMEOUT: Duration = Duration::from_secs(5);

/// The typed commands after which an agent's rules are checked again.
const RULE_COMMANDS: [&str; 6] = ["excise", "gp", "load", "production", "source", "sp"];

pub(super) struct Session<'p, G: Game> {
    pub(super) game: Match<G>,
    pub(super) setup: G::Setup,
    pub(super) options: Options,
    pub(super) scheduler: Scheduler<'p, G>,
    debuggers: usize,
}

impl<'p, G: Game> Session<'p, G> {
    pub(super) fn open(parent: &'p Parent, config: WorkerConfig) -> Result<Self> {
        let WorkerConfig { soar, folder, limits, debugger, settings, think } = config;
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
        let (setup, mut options) = (G::Setup::default(), Options::default());
        (options.debugging, options.grace_turns, options.think) =
            (true, options.stall_turns, think);
        let game = parent.new_match(&setup, Seed(0), options, kernel)?;
        Ok(Self { game, setup, options, scheduler, debuggers: 0 })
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
        let Scheduler { state, queue, keys, .. } = &self.scheduler;
        let timeout = match state {
            _ if !queue.is_empty() => Duration::ZERO,
            RunState::Running => self.scheduler.time_to_next_turn(),
            _ if !keys.waiting.is_empty() => Duration::ZERO,
            _ => Duration::MAX,
        };
        self.scheduler.receive(&self.game, timeout)?;

        if self.scheduler.state.must_end() {
            self.finish_and_report()?;
        } else if let Some(Request(id, command)) = self.scheduler.queue.pop_front() {
            let answer = self.handle(command);
            self.finish_and_report()?;
            self.scheduler.reporter.outbox.answer(id, answer);
        } else {
            self.play_if_due()?;
        }
        self.serve_debuggers()
    }

    fn play_if_due(&mut self) -> Result {
        let took_key = self.scheduler.keys.deal(&mut self.game);
        let all_have_chosen = self.scheduler.keys.undecided(&self.game).is_none();
        match self.scheduler.state {
            RunState::AwaitingKey(_) if all_have_chosen => self.scheduler.state = RunState::Running,
            RunState::Running if self.scheduler.time_to_next_turn().is_zero() => self.run()?,
            RunState::Stopped if !took_key => self.scheduler.keys.waiting.clear(),
            RunState::Stopped if all_have_chosen => {
                self.step_turn()?;
                self.finish_and_report()?;
            }
            _ => {}
        }
        Ok(())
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
                if self.game.end().is_none() {
                    self.scheduler.state = RunState::Running;
                }
                Ok(())
            }
            Command::Step => self.step(),
            Command::Execute { name, line } => self.execute(&name, &line),
            Command::Stop | Command::Set(_) | Command::Press(_) | Command::Look { .. } => Ok(()),
        }
    }

    /// Plays while Run is in force and nothing else is wanted.
    fn run(&mut self) -> Result {
        let pause = if self.has_running_agent() && humans(&self.game).next().is_none() {
            self.game.play_while(|game| self.scheduler.after_turn(game))?
        } else {
            self.step_turn()?
        };
        if pause == Pause::Interrupted {
            self.scheduler
                .reporter
                .outbox
                .push(Update::Notice("A rule interrupted the run.".to_owned()));
        }
        if pause != Pause::Asked {
            self.scheduler.state.stop();
        }
        let has_only_bots = !self.has_running_agent() && humans(&self.game).next().is_none();
        if self.scheduler.state.is_running() && has_only_bots {
            // Built-in players give nothing to examine between their turns.
            return Ok(());
        }
        self.finish_and_report()
    }

    fn step(&mut self) -> Result {
        self.scheduler.state = RunState::Stopped;
        // Agents with time to think take it one at a time, which only the match's own turn arranges.
        let agents = self.game.players().filter(|(_, player)| player.source().is_some()).count();
        let by_decision = G::STEPS_BY_DECISION && (self.options.think == 1 || agents == 1);
        let kernel = self.game.kernel().filter(|_| by_decision && self.has_running_agent());
        match kernel.cloned() {
            Some(kernel) => {
                self.scheduler.time(&self.game, self.first_agent());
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
        self.scheduler.reporter.outbox.flush();
        self.scheduler.time(&self.game, Some(seat));
        let executed =
            agent.execute_with(line, |event| self.scheduler.on_event(&mut self.game, event));

        // A run that the lab stops ends with Soar's note of an interrupt, which is not worth showing.
        let output = |it: soar_sml::Executed| match it.end {
            RunEnd::Stopped => String::new(),
            _ => it.output,
        };
        self.scheduler.print(&self.game, seat, executed.map(output));
        if line.split_whitespace().next().is_some_and(|verb| RULE_COMMANDS.contains(&verb)) {
            self.check(seat)?;
        }
        Ok(())
    }

    fn serve_debuggers(&mut self) -> Result {
        let Some(relay) = self.scheduler.relay.clone() else { return Ok(()) };
        let mut has_run = false;
        let polled = relay.poll(|event| {
            has_run = true;
            self.scheduler.on_event(&mut self.game, event)
        })?;
        if polled.stop {
            self.scheduler.stop();
        }
        let came_or_went =
            std::mem::replace(&mut self.debuggers, relay.clients()) != relay.clients();
        if polled.commands > 0 || came_or_went || has_run {
            self.finish_and_report()?;
        }
        Ok(())
    }

    /// Tidies up after a run or a request, and reports how things stand.
    fn finish_and_report(&mut self) -> Result {
        let undecided = self.scheduler.keys.undecided(&self.game);
        self.scheduler.state.settle(undecided.map(|seat| name_of(&self.game, seat)))?;
        self.scheduler.time(&self.game, None);
        // Stop is answered before the players are examined, which can be slow.
        self.scheduler.reporter.collect_printed(&self.game);
        self.scheduler.reporter.outbox.push(Update::Running(self.scheduler.state.is_running()));
        self.scheduler.reporter.outbox.flush();
        for (seat, _) in self.game.players() {
            if let Some(agent) = self.game.agent(seat) {
                self.scheduler
                    .reporter
                    .player_state(name_of(&self.game, seat))
                    .timetags
                    .update(&agent)?;
            }
        }
        self.scheduler.report(&self.game)
    }

    fn first_agent(&self) -> Option<Seat> {
        let is_running =
            |&seat: &Seat| self.game.agent(seat).is_some_and(|agent| !agent.is_halted());
        self.game.players().map(|(seat, _)| seat).find(is_running)
    }

    fn has_running_agent(&self) -> bool {
        self.first_agent().is_some()
    }
}
