//! The worker's loop, and the ways in which a game is run.

use std::{rc::Rc, time::Duration};

use eaters_arena::{
    Match, Options, Pause,
    process::{Parent, Request},
};
use eaters_game::{LabSupport, Seat};
use eaters_grid::Seed;
use serde_json::Value;
use soar_sml::{Kernel, Library, Relay, RunEnd, inspect::Breakpoint};

use super::{
    keys::humans,
    recorder::checksum,
    reporter::{name_of, seat_of},
    run_state::RunState,
    scheduler::Scheduler,
};
use crate::{
    error::{Refusal, Result},
    journal::{Change, Record, Typed},
    page::Origin,
    protocol::{Command, Update, WorkerConfig},
};

/// Well within an agent's time for a turn, so that a frozen debugger is dropped and not the agent.
const DEBUGGER_TIMEOUT: Duration = Duration::from_secs(5);

const INSTEAD_OF_VISUALIZE: &str = "Soar draws with Graphviz and opens the picture in another program. \
    The Memory tab shows the same here: choose state, semantic or episodes.";

pub(super) struct Session<'p, G: LabSupport> {
    pub(super) game: Match<G>,
    pub(super) setup: G::Setup,
    pub(super) options: Options,
    pub(super) scheduler: Scheduler<'p, G>,
    debuggers: usize,
}

impl<'p, G: LabSupport> Session<'p, G> {
    pub(super) fn open(parent: &'p Parent, config: WorkerConfig) -> Result<Self> {
        let WorkerConfig { soar, folder, limits, debugger, settings, think } = config;
        std::env::set_current_dir(folder)?;
        parent.watchdog().limit_memory(limits)?;
        let kernel = soar.map(|path| Result::Ok(Kernel::new(&Library::at(path)?)?)).transpose()?;
        let scheduler = Scheduler::new(parent, settings, limits);
        let (setup, mut options) = (G::Setup::default(), Options::default());
        (options.debugging, options.grace_turns, options.think) =
            (true, options.stall_turns, think);
        let game = parent.new_match(&setup, Seed(0), options, kernel)?;
        let mut session = Self { game, setup, options, scheduler, debuggers: 0 };
        session.open_relay(debugger)?;
        Ok(session)
    }

    pub(super) fn open_relay(&mut self, port: Option<u16>) -> Result {
        let Some(port) = port else { return Ok(()) };
        let relay = Relay::open(&self.game.start_kernel()?, port)?;
        relay.set_patience(DEBUGGER_TIMEOUT);
        self.scheduler.relay = Some(Rc::new(relay));
        Ok(())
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
            // A rebuilt game is only looked at, until it takes over.
            let is_rebuild = matches!(command, Command::Rebuild(_));
            let answer = self.handle(command);
            if !is_rebuild {
                self.finish_and_report()?;
            }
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
                self.change(Change::PlayOneTurn)?;
                self.finish_and_report()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn handle(&mut self, command: Command<G>) -> Result<Value> {
        match command {
            Command::Run | Command::Change(Change::Step) if self.game.game().seats() == 0 => {
                return Err("There is nobody to play: press New.".into());
            }
            Command::Change(change) => self.change(change)?,
            Command::Run if self.game.end().is_none() => self.scheduler.state = RunState::Running,
            Command::Rebuild(journal) => return self.rebuild(journal),
            Command::TakeOver(settings, debugger) => self.take_over(settings, debugger)?,
            _ => {}
        }
        Ok(Value::Null)
    }

    /// Makes a change, and puts it in the journal.
    fn change(&mut self, change: Change<G>) -> Result {
        let Scheduler { recorder, reporter, .. } = &mut self.scheduler;
        recorder.begin(&self.game, change.clone(), &mut reporter.outbox);
        let applied = self.apply(change);
        self.scheduler.recorder.record_io(&mut self.scheduler.reporter.outbox);
        if let Ok(checksum) = checksum(&self.game) {
            self.scheduler.record(Record::Ended(checksum.value));
        }
        applied
    }

    pub(super) fn apply(&mut self, change: Change<G>) -> Result {
        if !matches!(change, Change::Execute(_) | Change::SetBreakpoints(..)) {
            self.scheduler.hit = None;
        }
        let applied = match change {
            Change::Start(setup, seed, players, on_error) => {
                self.start(setup, seed, players, on_error)
            }
            Change::Reset(setup, seed) => self.reset(setup, seed),
            Change::Join(player) => self.join(player),
            Change::Leave(name) => self.leave(&name),
            Change::Reload(name) => self.reload(&name),
            Change::Park(name) => self.park(&name),
            Change::SetBreakpoints(name, breakpoints) => self.set_breakpoints(&name, breakpoints),
            Change::Execute(typed) => self.execute(&typed),
            Change::Step => self.step(),
            Change::Play => {
                let pause = self.game.play_while(|game| self.scheduler.after_turn(game))?;
                self.heed_pause(pause);
                Ok(())
            }
            Change::PlayOneTurn => self.step_turn(),
            Change::Outside => Ok(()),
        };
        self.notice_edits().and(applied)
    }

    /// Plays while Run is in force and nothing else is wanted.
    fn run(&mut self) -> Result {
        let has_human = humans(&self.game).next().is_some();
        self.change(if has_human { Change::PlayOneTurn } else { Change::Play })?;
        self.finish_and_report()
    }

    fn heed_pause(&mut self, pause: Pause) {
        if !self.take_hits() && pause == Pause::Interrupted {
            let notice = Update::Notice("A rule interrupted the run.".to_owned());
            self.scheduler.reporter.outbox.push(notice);
        }
        if pause != Pause::Asked {
            self.scheduler.state.stop();
        }
    }

    fn set_breakpoints(&mut self, name: &str, breakpoints: Vec<Breakpoint>) -> Result {
        let seat = seat_of(&self.game, name)?;
        self.scheduler.time(&self.game, Some(seat));
        self.game
            .agent(seat)
            .ok_or("Only a Soar agent has breakpoints.")?
            .set_breakpoints(&breakpoints)?;
        self.scheduler.reporter.player_state(name).breakpoints = breakpoints;
        Ok(())
    }

    /// Ends the run and says why, if an agent has come to a breakpoint.
    pub(super) fn take_hits(&mut self) -> bool {
        let mut hits = Vec::new();
        for (seat, _) in self.game.players() {
            let Some(hit) = self.game.agent(seat).and_then(|it| it.take_breakpoint_hit()) else {
                continue;
            };
            let name = name_of(&self.game, seat);
            self.scheduler.reporter.collect_printed(&self.game);
            self.scheduler.reporter.trace(name, Origin::Lab, &format!("Breakpoint: {hit}."));
            hits.push(format!("{name} is at a breakpoint: {hit}."));
        }
        if !hits.is_empty() {
            self.scheduler.hit = Some(hits.join("\n"));
            self.scheduler.stop();
        }
        !hits.is_empty()
    }

    fn step(&mut self) -> Result {
        self.scheduler.state = RunState::Stopped;
        // Agents with time to think take it one at a time, which only the match's own turn arranges.
        let agents = self.game.players().filter(|(_, player)| player.source().is_some()).count();
        let by_decision = G::INFO.turn_is_decision() && (self.options.think == 1 || agents == 1);
        let kernel = self.game.kernel().filter(|_| by_decision && self.has_running_agent());
        match kernel.cloned() {
            Some(kernel) => {
                self.scheduler.time(&self.game, self.first_agent());
                kernel.run(1, |event| self.scheduler.on_event(&mut self.game, event))?;
            }
            None => self.step_turn()?,
        }
        Ok(())
    }

    fn step_turn(&mut self) -> Result {
        let pause = self.game.play_while(|game| {
            self.scheduler.count_turn(game);
            false
        })?;
        self.heed_pause(pause);
        Ok(())
    }

    fn execute(&mut self, typed: &Typed) -> Result {
        let seat = seat_of(&self.game, &typed.name)?;
        let agent = self.game.agent(seat).ok_or("Only a Soar agent has a command line.")?;
        self.scheduler.echo(&self.game, typed);
        self.scheduler.reporter.outbox.flush();
        self.scheduler.time(&self.game, Some(seat));
        let executed =
            agent.execute_with(&typed.line, |event| self.scheduler.on_event(&mut self.game, event));
        let has_not_drawn = executed.is_err() && typed.line.trim_start().starts_with("vis");

        // A run that the lab stops ends with Soar's note of an interrupt, which is not worth showing.
        let output = |it: soar_sml::Executed| match it.end {
            RunEnd::Stopped => String::new(),
            _ => it.output,
        };
        self.scheduler.print(&self.game, seat, executed.map(output));
        if has_not_drawn {
            self.scheduler.reporter.trace(&typed.name, Origin::Lab, INSTEAD_OF_VISUALIZE);
        }
        Ok(())
    }

    fn serve_debuggers(&mut self) -> Result {
        let Some(relay) = self.scheduler.relay.clone() else { return Ok(()) };
        let mut has_run = false;
        let polled = relay.poll(|event| {
            has_run = true;
            self.scheduler.recorder.note_outsider(&self.game, &mut self.scheduler.reporter.outbox);
            self.scheduler.on_event(&mut self.game, event)
        })?;
        self.scheduler.heed(&self.game, polled);
        let came_or_went =
            std::mem::replace(&mut self.debuggers, relay.clients()) != relay.clients();
        if polled.commands > 0 || came_or_went || has_run {
            self.notice_edits()?;
            self.finish_and_report()?;
        }
        Ok(())
    }

    /// Tidies up after a run or a request, and reports how things stand.
    fn finish_and_report(&mut self) -> Result {
        self.take_hits();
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
