//! What the server knows, and how the worker's updates change it.

use std::{collections::HashMap, sync::Arc};

use eaters_arena::{
    AnySetup, Player,
    process::Death,
    replay::{Entry, Opening},
};
use eaters_game::Seat;
use eaters_grid::Seed;

use super::{recording::Recording, trace::Trace};
use crate::{
    config::LabConfig,
    error::InternalError,
    journal::{Change, Journal},
    page::{Settings, WorkerDeath},
    protocol::{Report, Update},
};

pub(super) struct State {
    pub(super) setup: AnySetup,
    pub(super) map: String,
    pub(super) seed: Seed,
    pub(super) settings: Settings,
    pub(super) debugger: Option<u16>,
    pub(super) live: Arc<Recording>,
    /// A replay, which is shown in place of the live game until it is closed.
    pub(super) opened: Option<Arc<Recording>>,
    pub(super) journal: Journal,
    pub(super) running: bool,
    /// The players that a new worker is to seat, if this one dies.
    pub(super) players: Vec<Player>,
    pub(super) report: Report,
    pub(super) traces: HashMap<String, Trace>,
    pub(super) notice: Option<String>,
    pub(super) death: Option<WorkerDeath>,
}

impl State {
    pub(super) fn new(config: &LabConfig) -> Result<Self, InternalError> {
        Ok(Self {
            setup: config.setup.clone(),
            map: config.map.clone(),
            seed: config.seed,
            settings: Settings {
                pace: if config.setup.game().info().has_world() { 200 } else { 0 },
                reload_on_save: true,
            },
            debugger: config.debugger,
            live: Arc::new(Recording::live(Opening::new(&config.setup, config.seed, None))?),
            opened: None,
            journal: Journal::default(),
            running: false,
            players: Vec::new(),
            report: Report::default(),
            traces: HashMap::new(),
            notice: None,
            death: None,
        })
    }

    /// The game that the page shows.
    pub(super) fn shown(&self) -> Arc<Recording> {
        Arc::clone(self.opened.as_ref().unwrap_or(&self.live))
    }

    /// Takes in an update. `requested` gives the change that a request asked for, by its number.
    pub(super) fn apply(&mut self, update: Update, requested: impl FnOnce(u64) -> Option<Change>) {
        match update {
            Update::BeganRequest { id, turn } => {
                if let Some(change) = requested(id) {
                    self.journal.begin(turn, change);
                }
            }
            Update::BeganOwnChange { change, turn } => self.journal.begin(turn, change),
            Update::Logged(log) => self.journal.log(self.live.turn(), log),
            Update::Checksum(checksum) => self.journal.add_checksum(checksum),
            Update::Exchanged(exchanges) => self.journal.add_exchanges(self.live.turn(), exchanges),
            Update::GameStarted(opening) => self.begin_game(opening),
            Update::Played(entry) => self.record(entry),
            Update::Seated(players) => self.players = players,
            Update::JoinFailed(Seat(seat)) => {
                if seat < self.players.len() {
                    self.players.remove(seat);
                }
            }
            Update::Trace { name, origin, text } => {
                self.traces.entry(name).or_default().push(self.live.turn(), origin, &text);
            }
            Update::Rested => {
                let turn = self.live.turn();
                for trace in self.traces.values_mut() {
                    trace.end_turn(turn);
                }
            }
            Update::Report(report) => self.report = report,
            Update::Running(running) => self.running = running,
            Update::Notice(notice) => self.notice = Some(notice),
            Update::NoNotice => self.notice = None,
        }
    }

    pub(super) fn record_death(&mut self, death: Death) {
        let seat = death.seat.filter(|seat| seat.0 < self.players.len());
        let player = seat.map(|seat| self.players[seat.0].label.clone());
        self.death = Some(WorkerDeath { message: death.finding().to_string(), seat, player });
        self.running = false;
    }

    fn begin_game(&mut self, opening: Opening) {
        self.traces.clear();
        self.journal.begin_game();
        self.report.ending = None;
        match Recording::live(opening) {
            Ok(recording) => self.live = Arc::new(recording),
            Err(cause) => self.note_recording_failure(&cause),
        }
    }

    fn record(&mut self, entry: Entry) {
        let is_join = matches!(entry, Entry::Join { .. });
        if let Err(cause) = self.live.record(entry) {
            self.note_recording_failure(&cause);
        } else if is_join && let Some(name) = self.live.last_name() {
            // A player who has left keeps its trace, until another takes its name.
            self.traces.remove(&name);
        }
    }

    fn note_recording_failure(&mut self, cause: &InternalError) {
        self.notice = Some(format!("The game cannot be recorded: {cause}"));
    }
}
