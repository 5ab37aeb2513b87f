//! What the server knows, and how the worker's news changes it.

use std::{collections::HashMap, sync::Arc};

use eaters_arena::{
    Seat,
    process::Death,
    replay::{Entry, Opening},
};
use eaters_engine::Seed;
use serde::Serialize;

use super::{take::Take, trace::Trace};
use crate::{
    error::Result,
    games::Playable,
    plan::Plan,
    protocol::{News, Report, Settings},
};

pub(super) struct State<G: Playable> {
    pub(super) setup: G::Setup,
    pub(super) map: String,
    pub(super) seed: Seed,
    pub(super) settings: Settings,
    pub(super) debugger: Option<u16>,
    pub(super) live: Arc<Take<G>>,
    /// A replay, which is shown in place of the live game until it is closed.
    pub(super) opened: Option<Arc<Take<G>>>,
    pub(super) running: bool,
    pub(super) report: Report<G>,
    pub(super) traces: HashMap<String, Trace>,
    pub(super) notice: Option<String>,
    pub(super) death: Option<Obituary>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Obituary {
    message: String,
    /// The player at fault, if it had a seat.
    pub(super) seat: Option<Seat>,
    player: Option<String>,
}

impl<G: Playable> State<G> {
    pub(super) fn new(plan: &Plan<G>) -> Result<Self> {
        Ok(Self {
            setup: plan.setup.clone(),
            map: plan.map.clone(),
            seed: plan.seed,
            settings: Settings::default(),
            debugger: plan.debugger,
            live: Arc::new(Take::live(Opening::new(&plan.setup, plan.seed, None))?),
            opened: None,
            running: false,
            report: Report::default(),
            traces: HashMap::new(),
            notice: None,
            death: None,
        })
    }

    /// The game that the page shows.
    pub(super) fn shown(&self) -> Arc<Take<G>> {
        Arc::clone(self.opened.as_ref().unwrap_or(&self.live))
    }

    pub(super) fn hear(&mut self, news: News<G>) {
        if let Err(refusal) = self.take_in(news) {
            self.notice = Some(format!("The game cannot be recorded: {}", refusal.0));
        }
    }

    fn take_in(&mut self, news: News<G>) -> Result {
        match news {
            News::Began(opening) => {
                self.traces.clear();
                self.report.ending = None;
                self.live = Arc::new(Take::live(opening)?);
            }
            News::Entry(entry) => {
                if let Entry::Leave(seat) = entry {
                    self.traces.remove(&self.live.name(seat).unwrap_or_default());
                }
                self.live.record(entry)?;
            }
            News::Said { name, voice, text } => {
                self.traces.entry(name).or_default().push(self.live.turn(), voice, &text);
            }
            News::Report(report) => self.report = report,
            News::Unseated(Seat(seat)) if seat < self.report.players.len() => {
                self.report.players.remove(seat);
            }
            News::Running(running) => self.running = running,
            News::Notice(notice) => self.notice = Some(notice),
            News::Done(..) | News::Unseated(_) => {}
        }
        Ok(())
    }

    pub(super) fn mourn(&mut self, Death { seat, finding, .. }: Death) {
        let player = seat.and_then(|seat| self.report.players.get(seat.0));
        let (seat, player) = (player.and(seat), player.map(|player| player.label.clone()));
        self.death = Some(Obituary { message: finding.message, seat, player });
        self.running = false;
    }
}
