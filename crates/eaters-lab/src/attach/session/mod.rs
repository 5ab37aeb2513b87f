//! One connection to the host: following its runs, and pausing them.
//!
//! The lab stops a run of the host's by holding the kernel at a point of that run. So the host's
//! program is none the wiser, and takes the same decisions as it would have.

mod orders;

use std::{
    collections::VecDeque,
    sync::mpsc,
    time::{Duration, Instant},
};

use soar_sml::{
    Phase,
    host::{Printing, RemoteError, RemoteKernel, RestingPoint},
};

use self::orders::OwnRun;
pub(super) use self::orders::{Order, Request};
use super::{
    followed::{Followed, Roster},
    links::Budget,
    shared::{Record, Shared},
};
use crate::page::Runner;

type Result<T = ()> = soar_sml::Result<T>;

/// How often the traces are passed to the page, and the like.
const CHORES_EVERY: Duration = Duration::from_millis(50);
/// How often the agents' decisions are counted while anything happens. An idle host is asked
/// nothing, since a kernel in its own thread spins for a second after each message.
const GLANCE_EVERY: Duration = Duration::from_millis(300);
/// A host that runs a step at a time counts as running for this long after each.
const LINGER: Duration = Duration::from_millis(1200);

/// Where the host's run is to be paused.
#[derive(PartialEq)]
enum Pause {
    /// It is not to be.
    Never,
    /// After the next decision of the agent with this name, or else of any.
    AfterDecision(Option<String>),
    /// It is paused, after a phase of the agent with this name.
    Now(String),
}

/// How much of what the page shows of the agents may be out of date.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Staleness {
    Fresh,
    Diagnoses,
    All,
}

pub(super) struct Session<'a> {
    remote: &'a RemoteKernel,
    shared: &'a Shared,
    requests: &'a mpsc::Receiver<Request>,
    /// The requests that came during a run of the lab's own, and must wait for its end.
    queue: VecDeque<Request>,
    roster: &'a mut Roster,
    pause: Pause,
    own_run: Option<OwnRun>,
    /// When the host was last found to be running, unless it has been idle for a while since.
    host_ran: Option<Instant>,
    /// When the user asked the host's run to end, until it has been found to have.
    ending: Option<Instant>,
    hit: Option<String>,
    staleness: Staleness,
    budget: Budget,
    /// Whether the kernel is to report the end of each decision, for a look at the links.
    follows_outputs: bool,
    is_page_open: bool,
    last_chores: Instant,
    last_glance: Instant,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        remote: &'a RemoteKernel,
        shared: &'a Shared,
        requests: &'a mpsc::Receiver<Request>,
        roster: &'a mut Roster,
    ) -> Self {
        Self {
            remote,
            shared,
            requests,
            queue: VecDeque::new(),
            roster,
            pause: Pause::Never,
            own_run: None,
            host_ran: None,
            ending: None,
            hit: None,
            staleness: Staleness::All,
            budget: Budget::new(),
            follows_outputs: false,
            is_page_open: shared.is_page_open(),
            last_chores: Instant::now(),
            last_glance: Instant::now(),
        }
    }

    /// Serves the page and follows the host, until the connection ends.
    pub(super) fn serve(&mut self) -> RemoteError {
        let mut result = self.start();
        loop {
            match result {
                Ok(()) => {}
                Err(soar_sml::Error::Remote(cause)) => return cause,
                // The host may have destroyed an agent just as the lab was asking about it.
                Err(error) => log::info!("the host refused a question: {error}"),
            }
            // The host is let go whatever has gone wrong.
            let worked = self.work();
            result = self.follow().and(self.release()).and(worked);
        }
    }

    fn start(&mut self) -> Result {
        let glanced = self.follow().and_then(|()| self.glance());
        self.shared.set_trouble(None);
        glanced
    }

    /// Waits a few milliseconds for the host unless there is more to do, and does what is due.
    fn work(&mut self) -> Result {
        if !self.is_own_run_due() {
            self.remote.poll()?;
        }
        self.follow()?;
        if let Some(request) = self.queue.pop_front().or_else(|| self.requests.try_recv().ok()) {
            self.meet(request)?;
        }
        if self.is_own_run_due() {
            self.run_on()?;
        }
        if self.last_chores.elapsed() >= CHORES_EVERY {
            self.last_chores = Instant::now();
            self.do_chores()?;
        }
        Ok(())
    }

    /// Has the kernel to ourselves, until it is released at the end of this round of work.
    fn hold(&mut self) -> Result {
        self.remote.hold()?;
        self.follow()
    }

    fn release(&mut self) -> Result {
        if self.is_paused() { Ok(()) } else { self.remote.release() }
    }

    fn is_paused(&self) -> bool {
        matches!(self.pause, Pause::Now(..))
    }

    /// Deals with all that the host has done since this was last called.
    fn follow(&mut self) -> Result {
        if self.remote.take_activity() {
            self.staleness = Staleness::All;
        }
        if self.roster.update(self.remote.agents()) {
            self.staleness = Staleness::All;
            if let Pause::AfterDecision(_) = self.pause {
                self.set_pause(Pause::AfterDecision(None))?;
            }
            if self.roster.has_breakpoints() {
                self.remote.hold()?;
                self.apply_breakpoints()?;
            }
        }
        // A host that has its trace off sends nothing else to show that it has begun to run.
        let wants_outputs = self.wants_links() || self.host_ran.is_none();
        if wants_outputs != self.follows_outputs {
            self.follows_outputs = wants_outputs;
            self.staleness = Staleness::All;
            self.remote.follow_outputs(wants_outputs)?;
        }
        let Some(point) = self.remote.take_resting_point()? else { return Ok(()) };
        self.host_ran = Some(Instant::now());
        match point {
            RestingPoint::AfterOutput if self.follows_outputs => self.look_at_links(true),
            RestingPoint::AfterPhase(agent, phase) => self.after_phase(agent, phase),
            _ => Ok(()),
        }
    }

    /// Whether to look at the links after each decision, which is rationed unless somebody is debugging.
    fn wants_links(&mut self) -> bool {
        self.budget.allows_looks()
            || self.pause != Pause::Never
            || self.is_page_open && self.roster.has_breakpoints()
            || self.shared.is_links_tab_open()
    }

    fn read_settings(&mut self) -> Result {
        self.roster.agents.iter_mut().try_for_each(Followed::read_settings)
    }

    fn after_phase(&mut self, agent: String, phase: Phase) -> Result {
        let is_hit = self.roster.agents.iter().any(Followed::is_at_breakpoint);
        let is_due = match &self.pause {
            Pause::AfterDecision(Some(name)) if *name != agent => {
                self.roster.find(name).is_ok_and(|(awaited, _)| awaited.is_halted())
            }
            Pause::AfterDecision(_) => true,
            Pause::Never | Pause::Now(..) => false,
        };
        if is_hit || is_due && phase == Phase::Decide {
            self.own_run = None;
            if phase == Phase::Decide {
                self.remote.finish_decide_phase(&agent)?;
            }
            self.hit = self.roster.take_hits();
            self.set_pause(Pause::Now(agent))?;
            self.glance()?;
        }
        Ok(())
    }

    fn set_pause(&mut self, pause: Pause) -> Result {
        if self.is_paused() {
            self.hit = None;
            self.host_ran = Some(Instant::now());
        }
        self.pause = pause;
        self.staleness = Staleness::All;
        self.remote.follow_decisions(matches!(self.pause, Pause::AfterDecision(_)))
    }

    /// Puts the agents' breakpoints in force, or out of force while no page could show a hit.
    fn apply_breakpoints(&mut self) -> Result {
        for followed in &self.roster.agents {
            let Some(agent) = &followed.agent else { continue };
            agent.set_breakpoints(if self.is_page_open {
                &followed.player.breakpoints
            } else {
                &[]
            })?;
        }
        Ok(())
    }

    fn look_at_links(&mut self, is_after_output: bool) -> Result {
        for followed in &mut self.roster.agents {
            let Some(agent) = &followed.agent else { continue };
            if is_after_output {
                self.budget.spend(&followed.links);
            }
            if followed.printing == Printing::AlsoToConsole {
                continue;
            }
            let decision =
                if is_after_output { agent.decisions()? } else { agent.input_phases()? };
            if let Some(changes) = followed.links.look(agent, decision)? {
                self.roster.records.push((agent.name().to_owned(), Record::Links(changes)));
            }
        }
        Ok(())
    }

    fn do_chores(&mut self) -> Result {
        self.pass_on_records();
        self.follow_page()?;
        self.reload_saved_files()?;
        let is_wanted = match self.staleness {
            Staleness::All => true,
            _ if self.runner() == Runner::Host => true,
            Staleness::Diagnoses => self.is_page_open,
            Staleness::Fresh => false,
        };
        // A host that starts another run at once is no longer watched so closely.
        self.ending.take_if(|asked| asked.elapsed() > LINGER);
        if self.ending.is_some() || is_wanted && self.last_glance.elapsed() >= GLANCE_EVERY {
            self.hold()?;
            self.glance()?;
        }
        Ok(())
    }

    /// Lets the host go when the last page has closed, and sets the breakpoints again when one opens.
    fn follow_page(&mut self) -> Result {
        if self.is_page_open == self.shared.is_page_open() {
            return Ok(());
        }
        self.is_page_open = !self.is_page_open;
        if self.roster.has_breakpoints() {
            self.hold()?;
            self.apply_breakpoints()?;
        }
        if !self.is_page_open && self.pause != Pause::Never {
            if self.is_paused() {
                let notice = "No page was open, so the lab let the host run on.";
                self.shared.change(|status| status.notice = Some(notice.to_owned()));
            }
            self.set_pause(Pause::Never)?;
        }
        Ok(())
    }

    /// Brings the page up to date. The kernel must be held.
    fn glance(&mut self) -> Result {
        self.staleness = Staleness::Diagnoses;
        let read = self.read_conditions();
        self.last_glance = Instant::now();
        self.publish(self.runner());
        read
    }

    fn read_conditions(&mut self) -> Result {
        let has_decided = self.glance_at_agents()?;
        let is_running = self.remote.is_running()?;
        if !is_running && self.ending.take().is_some() {
            self.host_ran = None;
        } else if has_decided || is_running {
            self.host_ran = Some(Instant::now());
            if !self.is_paused() {
                self.hit = None;
            }
        }
        self.host_ran.take_if(|ran| ran.elapsed() > LINGER);
        if matches!(self.runner(), Runner::Host | Runner::Lab) {
            return Ok(());
        }
        self.read_settings()?;
        self.look_at_links(false)?;
        if self.is_page_open {
            self.staleness = Staleness::Fresh;
            for followed in &mut self.roster.agents {
                followed.examine()?;
            }
        }
        Ok(())
    }

    /// Says whether any agent has made decisions since the last time.
    fn glance_at_agents(&mut self) -> Result<bool> {
        let mut has_run = false;
        for followed in &mut self.roster.agents {
            has_run |= followed.glance()?;
        }
        Ok(has_run)
    }

    fn runner(&self) -> Runner {
        if self.is_paused() {
            Runner::PausedHost
        } else if self.host_ran.is_some() {
            Runner::Host
        } else if self.own_run.is_some() {
            Runner::Lab
        } else {
            Runner::Nobody
        }
    }

    fn publish(&mut self, runner: Runner) {
        self.pass_on_records();
        self.shared.change(|status| {
            status.runner = runner;
            status.agents = self.roster.rows();
            status.hit.clone_from(&self.hit);
        });
    }

    fn pass_on_records(&mut self) {
        self.roster.trace_printed();
        self.shared.add_records(&mut self.roster.records);
    }
}
