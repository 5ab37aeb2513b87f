//! The server's side of a lab: one game, which every tab shares.

mod beliefs;
mod calls;
mod chart;
mod connection;
mod past;
mod position;
mod recording;
mod saving;
mod state;
mod trace;
mod view;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use eaters_arena::{Player, PlayerKind, Source};
use eaters_game::{GameSetup, LabSupport};
use eaters_no_game::NoGame;
use tokio::sync::watch;

pub(crate) use self::calls::Call;
use self::{connection::Connection, past::Past, state::State};
use crate::{
    error::{LabError, Result},
    folders::Folders,
    journal::{Change, OnLoadError},
    page::Settings,
    plan::Plan,
    protocol::{Command, WorkerConfig},
};

pub(crate) struct Server<G: LabSupport> {
    plan: Plan<G>,
    folders: Folders,
    shared: Arc<Shared<G>>,
    connection: Mutex<Option<Arc<Connection>>>,
    past: Mutex<Option<Arc<Past<G>>>>,
}

/// What the worker's updates change.
struct Shared<G: LabSupport> {
    state: Mutex<State<G>>,
    changes: watch::Sender<()>,
}

impl<G: LabSupport> Shared<G> {
    /// Changes the state, and tells the pages.
    fn change<T>(&self, change: impl FnOnce(&mut State<G>) -> T) -> T {
        let result = change(&mut lock(&self.state));
        self.changes.send_replace(());
        result
    }
}

/// Nothing here is left half changed by a panic, so a poisoned lock is as good as any.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<G: LabSupport> Server<G> {
    pub(crate) fn open(plan: Plan<G>) -> std::result::Result<Self, LabError> {
        let folders = Folders::new(&plan.folders)?;
        let state = Mutex::new(State::new(&plan).map_err(|it| LabError::Worker(it.0))?);
        let shared = Arc::new(Shared { state, changes: watch::Sender::new(()) });
        let server =
            Self { plan, folders, shared, connection: Mutex::default(), past: Mutex::default() };
        server.start_worker().map_err(|refusal| LabError::Worker(refusal.0))?;
        Ok(server)
    }

    /// Seats the players of the plan. One that does not load is reported on the page: it is not an error.
    pub(crate) fn seat_planned(&self) {
        if let Err(refusal) = self.start(self.plan.players.clone(), OnLoadError::SeatAnyway) {
            tracing::warn!("{}", refusal.0);
            self.shared.change(|state| state.notice = Some(refusal.0));
        }
    }

    /// Marks each change to what the page shows.
    pub(crate) fn changes(&self) -> watch::Receiver<()> {
        self.shared.changes.subscribe()
    }

    pub(crate) fn debugger_port(&self) -> Option<u16> {
        self.state().debugger
    }

    /// The plan of a lab like this one, in which a player's agent runs with no game.
    pub(crate) fn plan_without_game(&self, name: &str) -> Result<Plan<NoGame>> {
        let (_, player) = self.find_player(name)?;
        let source = player.source().ok_or("Only a Soar agent can run with no game.")?;
        let Plan { worker, folders, soar, limits, .. } = self.plan.clone();
        let mut plan = Plan {
            folders,
            soar,
            limits,
            ..Plan::<NoGame>::new(worker, Default::default(), self.state().seed)
        };
        plan.setup.limit_turns(None);
        plan.players.push(Player::new(&player.label, PlayerKind::Soar(source.clone())));
        Ok(plan)
    }

    fn state(&self) -> MutexGuard<'_, State<G>> {
        lock(&self.shared.state)
    }

    /// Ends the worker, if there is one, and starts another.
    pub(crate) fn start_worker(&self) -> Result {
        let mut connection = lock(&self.connection);
        connection.take().inspect(|old| old.close());
        let debugger = self.shared.change(|state| {
            (state.running, state.notice) = (false, None);
            state.debugger
        });
        let (new, port) = self.spawn_worker(debugger)?;
        new.go_live();
        let settings = self.state().settings;
        new.ask(Command::<G>::Set(settings))?;
        *connection = Some(new);
        self.shared.change(|state| (state.debugger, state.death) = (port, None));
        Ok(())
    }

    /// Starts a worker that reloads no files yet, and gives the port of its relay if it has one.
    fn spawn_worker(&self, debugger: Option<u16>) -> Result<(Arc<Connection>, Option<u16>)> {
        let (soar, folder) = (self.plan.soar.clone(), self.folders.home().to_owned());
        let config = WorkerConfig {
            soar,
            folder,
            limits: self.plan.limits,
            debugger,
            settings: Settings { reload_on_save: false, ..self.state().settings },
            think: self.plan.think,
        };
        Connection::start(&self.plan.worker, &config, Arc::clone(&self.shared))
    }

    pub(crate) fn start(&self, players: Vec<Player<G>>, on_error: OnLoadError) -> Result {
        self.forget_past();
        let (setup, seed) = self.shared.change(|state| {
            // A crash while loading must not lose the players that Restart is to bring back.
            state.report.players.clone_from(&players);
            state.report.conditions.clear();
            (state.setup.clone(), state.seed)
        });
        let started = self.change(Change::Start(setup, seed, players, on_error));
        if !G::INFO.has_world() && self.state().report.players.is_empty() {
            // With no game there is always an agent to type commands at.
            self.change(Change::Join(Player::new(
                "",
                PlayerKind::Soar(Source::Text(String::new())),
            )))?;
        }
        started.map(drop)
    }

    fn change(&self, change: Change<G>) -> Result<serde_json::Value> {
        self.ask(Command::Change(change))
    }

    fn ask(&self, command: Command<G>) -> Result<serde_json::Value> {
        let connection = lock(&self.connection).clone();
        connection.ok_or(connection::WORKER_GONE)?.ask(command)
    }
}
