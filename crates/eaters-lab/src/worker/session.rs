//! The worker's loop, and the ways in which a game is run.

use std::{env, time::Duration};

use eaters_arena::{AnySetup, Match, Opponents, Options, Pause};
use eaters_game::Seat;
use eaters_grid::Seed;
use eaters_sandbox::Parent;
use soar_sml::{CommandKind, Kernel, Library, Relay, RunEnd, inspect::Breakpoint};

use super::{
    Result, agent_named, agents,
    scheduler::{Queued, Scheduler},
};
use crate::{
    error::WorkerError,
    journal::{Change, Typed},
    page::Origin,
    protocol::{Command, Response, Update, WorkerConfig},
};

/// This is well within an agent's time for a turn, so a frozen debugger is dropped and not the agent.
const DEBUGGER_TIMEOUT: Duration = Duration::from_secs(5);

const INSTEAD_OF_DRAWING_MEMORY: &str = "Soar draws with Graphviz and opens the picture in another \
    program. The Memory tab shows the same here: choose state, semantic or episodes.";
const INSTEAD_OF_DRAWING_A_CHUNK: &str = "Soar draws with Graphviz and opens the picture in another \
    program. The Rules tab shows how a chunk was learnt: choose it there. `explain chunk NAME` \
    and then `explain formation` give the same as text.";

/// A match, and the changes that are made to it. Its methods are spread over the files beside this.
pub(super) struct Session<'p> {
    pub(super) parent: &'p Parent,
    pub(super) kernel: Kernel,
    pub(super) game: Match,
    pub(super) setup: AnySetup,
    pub(super) options: Options,
    /// The seeds of the games that an agent under test plays before the one that is shown.
    pub(super) earlier_games: Vec<Seed>,
    /// The Soar agents that play against an agent under test.
    pub(super) opponents: Opponents,
    pub(super) scheduler: Scheduler<'p>,
}

impl<'p> Session<'p> {
    pub(super) fn open(parent: &'p Parent, config: WorkerConfig) -> Result<Self> {
        let WorkerConfig {
            soar,
            folder,
            limits,
            debugger,
            settings,
            think,
            texts,
            earlier_games,
            ..
        } = config;
        let entered = env::set_current_dir(&folder).and_then(|()| env::current_dir());
        let folder =
            entered.map_err(|cause| WorkerError::NoFolder { folder, cause: cause.into() })?;
        eaters_wording::set_user_folder(&folder);
        let limited = parent.watchdog().limit_memory(limits);
        limited.map_err(|cause| WorkerError::NotLimited(cause.into()))?;
        let looks_for_texts = !texts.is_empty();
        let scheduler = Scheduler::new(parent, settings, limits, texts);
        let opponents = Opponents::new(&soar, limits);
        let kernel = Kernel::new(&Library::at(soar).map_err(eaters_arena::PlayError::from)?)?;
        kernel.set_io_log(scheduler.io_log());
        kernel.keep_records();

        let setup = AnySetup::usual(config.game);
        let mut options = Options::default();
        options.debugging = true;
        options.grace_turns = options.stall_turns;
        options.think = think;
        // As in a test, the lines of a trace must not come between the words of a text.
        options.trace = looks_for_texts.then_some(0);
        let game = Match::new(&setup, Seed(0), options)?;
        let game = game.with_kernel(kernel.clone()).overseen_by(parent.watchdog().clone());
        let mut session =
            Self { parent, kernel, game, setup, options, earlier_games, opponents, scheduler };
        session.open_relay(debugger)?;
        Ok(session)
    }

    pub(super) fn open_relay(&mut self, port: Option<u16>) -> Result {
        let Some(port) = port else { return Ok(()) };
        let relay = Relay::open(&self.kernel, port)?;
        relay.set_patience(DEBUGGER_TIMEOUT);
        relay.accept_input(!self.setup.game().info().has_world());
        self.scheduler.set_relay(relay);
        Ok(())
    }

    pub(super) fn debugger_port(&self) -> Option<u16> {
        self.scheduler.debugger_port()
    }

    /// Serves until Soar fails.
    pub(super) fn serve(&mut self) -> WorkerError {
        loop {
            if let Err(failure) = self.cycle() {
                return failure;
            }
        }
    }

    fn cycle(&mut self) -> Result {
        self.scheduler.wait(&self.game)?;
        if self.scheduler.is_stopping() {
            self.scheduler.report_pause(&self.game)?;
        } else if let Some(Queued { id, command }) = self.scheduler.next_command() {
            // A rebuilt game is only looked at, until it takes over.
            let is_rebuild =
                matches!(command, Command::Rebuild(_) | Command::Examine | Command::CatchUp);
            let response = self.handle(id, command);
            if !is_rebuild {
                self.scheduler.report_pause(&self.game)?;
            }
            self.scheduler.answer(id, response);
        } else if let Some(change) = self.scheduler.due_change(&mut self.game) {
            self.change(None, change)?;
            self.scheduler.report_pause(&self.game)?;
        }
        if self.scheduler.serve_debuggers(&mut self.game)? {
            self.take_in_input(false)?;
            self.notice_edits()?;
            self.scheduler.report_pause(&self.game)?;
        }
        Ok(())
    }

    fn handle(&mut self, id: Option<u64>, command: Command) -> Result<Response> {
        match command {
            Command::Run | Command::Change(Change::Step) if self.game.game().seats() == 0 => {
                return Err(WorkerError::NobodyToPlay);
            }
            Command::Change(change) => self.change(id, change)?,
            Command::Run if self.game.end().is_none() => self.scheduler.start_running(),
            Command::Rebuild(journal) => return self.rebuild(journal).map(Response::Rebuilt),
            Command::Examine => {
                self.check_all()?;
                return self.scheduler.examine(&self.game).map(Response::Report);
            }
            Command::CatchUp => {
                let caught_up = self.scheduler.simulator().borrow_mut().catch_up();
                let diverged = |difference| WorkerError::WorldDiverged(Box::new(difference));
                return caught_up.map(Response::CaughtUp).map_err(diverged);
            }
            Command::TakeOver(settings, debugger) => self.take_over(settings, debugger)?,
            _ => {}
        }
        Ok(Response::Done)
    }

    /// Makes a change, and puts it in the journal.
    fn change(&mut self, id: Option<u64>, change: Change) -> Result {
        self.scheduler.begin_change(&self.game, id, &change);
        let applied = self.apply(change);
        self.scheduler.end_change(&self.game);
        applied
    }

    pub(super) fn apply(&mut self, change: Change) -> Result {
        if let Change::Step | Change::Play | Change::PlayOneTurn = change {
            self.scheduler.leave_breakpoint();
        }
        if let Change::Start(..) | Change::Reset(..) = change {
            // A world's author may have edited it.
            self.scheduler.simulator().borrow_mut().end_program();
        }
        let changes_company = matches!(change, Change::Join(_) | Change::Leave(_));
        let applied = match change {
            Change::Start(setup, seed, players, on_error) => {
                self.start(setup, seed, players, on_error)
            }
            Change::Reset(setup, seed) => self.reset(setup, seed),
            Change::Join(player) => self.join(player),
            Change::Leave(name) => self.leave(&name),
            Change::TryOut(players) => self.try_out(&players),
            Change::Reload(name, excised) => self.reload(&name, excised),
            Change::Halt(name) => self.halt(&name),
            Change::AddBreakpoint(name, breakpoint) => self.add_breakpoint(&name, breakpoint),
            Change::RemoveBreakpoint(name, breakpoint) => {
                self.remove_breakpoint(&name, &breakpoint)
            }
            Change::Execute(typed) => self.execute(&typed),
            Change::Step => self.step(),
            Change::Play => self.play(),
            Change::PlayOneTurn => self.play_one_turn(),
            Change::Outside => Ok(()),
        };
        self.take_in_input(changes_company)?;
        self.notice_edits()?;
        applied
    }

    /// Has the agents' input links show what the board does.
    fn take_in_input(&mut self, has_new_company: bool) -> Result {
        if self.game.take_in_input(has_new_company)? {
            self.scheduler.stop();
            self.report_interrupts()?;
        }
        Ok(())
    }

    fn add_breakpoint(&mut self, name: &str, breakpoint: Breakpoint) -> Result {
        let mut breakpoints = self.scheduler.player(name).breakpoints.clone();
        if !breakpoints.contains(&breakpoint) {
            breakpoints.push(breakpoint);
        }
        self.set_breakpoints(name, breakpoints)
    }

    fn remove_breakpoint(&mut self, name: &str, breakpoint: &Breakpoint) -> Result {
        let mut breakpoints = self.scheduler.player(name).breakpoints.clone();
        breakpoints.retain(|other| other != breakpoint);
        self.set_breakpoints(name, breakpoints)
    }

    fn set_breakpoints(&mut self, name: &str, breakpoints: Vec<Breakpoint>) -> Result {
        let (seat, agent) = agent_named(&self.game, name)?;
        self.scheduler.time(&self.game, Some(seat));
        agent.set_breakpoints(&breakpoints)?;
        self.scheduler.player(name).breakpoints = breakpoints;
        Ok(())
    }

    fn step(&mut self) -> Result {
        self.scheduler.cancel_run();
        // Agents with time to think take it one at a time, which only the match's own turn arranges.
        let run_together = self.options.think == 1 || agents(&self.game).count() == 1;
        match self.first_running_agent() {
            Some(seat) if self.setup.game().info().turn_is_decision() && run_together => {
                self.scheduler.time(&self.game, Some(seat));
                self.kernel.run(1, |event| self.scheduler.on_event(&mut self.game, event))?;
                Ok(())
            }
            _ => self.play_one_turn(),
        }
    }

    /// Plays while Run is in force and nothing else is wanted.
    fn play(&mut self) -> Result {
        let pause = self.game.play_while(&mut |game| self.scheduler.after_turn(game))?;
        self.handle_pause(pause)
    }

    fn play_one_turn(&mut self) -> Result {
        let pause = self.game.play_while(&mut |game| {
            self.scheduler.count_turn(game);
            false
        })?;
        self.handle_pause(pause)
    }

    fn handle_pause(&mut self, pause: Pause) -> Result {
        self.scheduler.take_hits(&self.game);
        if pause != Pause::Asked {
            self.scheduler.stop();
        }
        if pause == Pause::Interrupted { self.report_interrupts() } else { Ok(()) }
    }

    /// Says which agents have interrupted the run that has just ended, and with which rules.
    fn report_interrupts(&mut self) -> Result {
        let interrupts = self.game.take_interrupts()?;
        if !interrupts.is_empty() {
            let sentences: Vec<_> = interrupts.iter().map(ToString::to_string).collect();
            self.scheduler.send(Update::Notice(sentences.join(" ")));
        }
        for interrupt in interrupts {
            let decisions = agent_named(&self.game, &interrupt.agent)?.1.decisions()?;
            let player = self.scheduler.player(&interrupt.agent);
            player.interrupt = Some((decisions, interrupt));
        }
        Ok(())
    }

    fn execute(&mut self, typed: &Typed) -> Result {
        let (seat, agent) = agent_named(&self.game, &typed.name)?;
        self.scheduler.echo(&self.game, typed);
        self.scheduler.flush();
        self.scheduler.time(&self.game, Some(seat));
        let executed =
            agent.execute_with(&typed.line, |event| self.scheduler.on_event(&mut self.game, event));
        let has_failed = executed.is_err();
        if executed.as_ref().is_ok_and(|executed| executed.end == RunEnd::Interrupted) {
            self.report_interrupts()?;
        }

        // A run that the lab stops ends with Soar's note of an interrupt, which is not worth showing.
        let output = executed.map(|executed| match executed.end {
            RunEnd::Stopped => String::new(),
            _ => executed.output,
        });
        self.scheduler.trace_result(&self.game, &typed.name, output);
        if has_failed {
            let advice = match agent.command_kinds(&typed.line).unwrap_or_default()[..] {
                [CommandKind::VisualizeMemory] => INSTEAD_OF_DRAWING_MEMORY,
                [CommandKind::VisualizeExplanation] => INSTEAD_OF_DRAWING_A_CHUNK,
                _ => return Ok(()),
            };
            self.scheduler.trace(&typed.name, Origin::Lab, advice);
        }
        Ok(())
    }

    fn first_running_agent(&self) -> Option<Seat> {
        agents(&self.game).find(|(_, agent)| !agent.is_halted()).map(|(seat, _)| seat)
    }
}
