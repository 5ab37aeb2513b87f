//! What the server knows, and how the worker's updates change it.

use std::{collections::HashMap, sync::Arc};

use eaters_arena::{
    Event,
    process::Death,
    replay::{Entry, Opening},
};
use eaters_game::{LabSupport, Seat};
use eaters_grid::Seed;

use super::{recording::Recording, trace::Trace};
use crate::{
    error::Result,
    journal::Journal,
    page::{Settings, WorkerDeath},
    plan::Plan,
    protocol::{Report, Update},
};

pub(super) struct State<G: LabSupport> {
    pub(super) setup: G::Setup,
    pub(super) map: String,
    pub(super) seed: Seed,
    pub(super) settings: Settings,
    pub(super) debugger: Option<u16>,
    pub(super) live: Arc<Recording<G>>,
    /// A replay, which is shown in place of the live game until it is closed.
    pub(super) opened: Option<Arc<Recording<G>>>,
    pub(super) journal: Journal<G>,
    pub(super) running: bool,
    pub(super) report: Report<G>,
    pub(super) traces: HashMap<String, Trace>,
    pub(super) notice: Option<String>,
    pub(super) death: Option<WorkerDeath>,
}

impl<G: LabSupport> State<G> {
    pub(super) fn new(plan: &Plan<G>) -> Result<Self> {
        Ok(Self {
            setup: plan.setup.clone(),
            map: plan.map.clone(),
            seed: plan.seed,
            settings: Settings {
                pace: if G::INFO.has_world() { 200 } else { 0 },
                reload_on_save: true,
            },
            debugger: plan.debugger,
            live: Arc::new(Recording::live(Opening::new(&plan.setup, plan.seed, None))?),
            opened: None,
            journal: Journal::default(),
            running: false,
            report: Report::default(),
            traces: HashMap::new(),
            notice: None,
            death: None,
        })
    }

    /// The game that the page shows.
    pub(super) fn shown(&self) -> Arc<Recording<G>> {
        Arc::clone(self.opened.as_ref().unwrap_or(&self.live))
    }

    pub(super) fn apply(&mut self, update: Update<G>) {
        if let Err(refusal) = self.try_apply(update) {
            self.notice = Some(format!("The game cannot be recorded: {}", refusal.0));
        }
    }

    fn try_apply(&mut self, update: Update<G>) -> Result {
        match update {
            Update::Game(Event::Opening(opening)) => {
                self.traces.clear();
                self.journal.begin_game();
                self.report.ending = None;
                self.live = Arc::new(Recording::live(opening)?);
            }
            Update::Game(Event::Entry(entry)) => {
                let is_join = matches!(entry, Entry::Join { .. });
                self.live.record(entry)?;
                // One who has left keeps its trace, until another takes its name.
                if is_join {
                    self.traces.remove(&self.live.last_name().unwrap_or_default());
                }
            }
            Update::Trace { name, origin, text } => {
                self.traces.entry(name).or_default().push(self.live.turn(), origin, &text);
            }
            Update::Journal(record) => self.journal.record(record),
            Update::Report(report) => self.report = report,
            Update::JoinFailed(Seat(seat)) if seat < self.report.players.len() => {
                self.report.players.remove(seat);
            }
            Update::Running(running) => self.running = running,
            Update::Notice(notice) => self.notice = Some(notice),
            Update::Game(_) | Update::JoinFailed(_) => {}
        }
        Ok(())
    }

    pub(super) fn record_death(&mut self, Death { seat, finding, .. }: Death) {
        let player = seat.and_then(|seat| self.report.players.get(seat.0));
        let (seat, player) = (player.and(seat), player.map(|player| player.label.clone()));
        self.death = Some(WorkerDeath { message: finding.message, seat, player });
        self.running = false;
    }
}
