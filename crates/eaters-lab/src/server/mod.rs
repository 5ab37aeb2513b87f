//! The server's side of a lab: one game, which every tab shares.

mod beliefs;
mod calls;
mod chart;
mod maps;
mod past;
mod players;
mod position;
mod recording;
mod scenario;
mod state;
mod trace;
mod view;
mod worker;

use std::sync::{Arc, Mutex, MutexGuard};

use eaters_arena::GameName;
use eaters_sandbox::lock;
use tokio::sync::watch;

use self::{past::Past, state::State, worker::Worker};
pub(crate) use self::{
    scenario::ScenarioError,
    trace::{Trace, TraceQuery},
};
use crate::{
    config::LabConfig,
    error::{LabError, RequestError},
    folders::Folders,
    journal::Change,
    page::Settings,
    protocol::{Command, Response, WorkerConfig},
};

type Result<T = (), E = RequestError> = std::result::Result<T, E>;

pub(crate) struct Server {
    config: LabConfig,
    folders: Folders,
    shared: Arc<Shared>,
    worker: Mutex<Option<Arc<Worker>>>,
    past: Mutex<Option<Arc<Past>>>,
}

/// What the worker's updates change.
struct Shared {
    state: Mutex<State>,
    changes: watch::Sender<()>,
}

impl Shared {
    /// Changes the state, and tells the pages.
    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut lock(&self.state));
        self.changes.send_replace(());
        result
    }
}

impl Server {
    pub(crate) fn open(config: LabConfig) -> Result<Self, LabError> {
        let folders = Folders::new(&config.folders)?;
        let state = State::new(&config).map_err(|cause| LabError::Start(cause.into()))?;
        let shared = Arc::new(Shared { state: Mutex::new(state), changes: watch::Sender::new(()) });
        let server =
            Self { config, folders, shared, worker: Mutex::default(), past: Mutex::default() };
        server.start_worker().map_err(|cause| LabError::Start(cause.into()))?;
        Ok(server)
    }

    /// Gives a receiver that is marked at each change to what the page shows.
    pub(crate) fn changes(&self) -> watch::Receiver<()> {
        self.shared.changes.subscribe()
    }

    pub(crate) fn game(&self) -> GameName {
        self.config.setup.game()
    }

    pub(crate) fn debugger_port(&self) -> Option<u16> {
        self.state().debugger
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.shared.state)
    }

    /// Ends the worker, if there is one, and starts another.
    pub(crate) fn start_worker(&self) -> Result {
        let mut worker = lock(&self.worker);
        if let Some(old) = worker.take() {
            old.close();
        }
        let debugger = self.shared.change(|state| {
            state.running = false;
            state.notice = None;
            state.debugger
        });
        let (new, port) = self.spawn_worker(debugger)?;
        new.go_live();
        let settings = self.state().settings;
        new.ask(Command::Set(settings))?;
        *worker = Some(new);
        self.shared.change(|state| {
            state.debugger = port;
            state.death = None;
        });
        Ok(())
    }

    /// Starts a worker that reloads no files yet, and gives the port of its relay if it has one.
    fn spawn_worker(&self, debugger: Option<u16>) -> Result<(Arc<Worker>, Option<u16>)> {
        let config = WorkerConfig {
            game: self.game(),
            soar: self.config.soar.clone(),
            folder: self.folders.home().to_owned(),
            limits: self.config.limits,
            debugger,
            settings: Settings { reload_on_save: false, ..self.state().settings },
            think: self.config.think,
            texts: self.config.case.iter().flat_map(|case| case.texts.clone()).collect(),
            earlier_games: self
                .config
                .case
                .iter()
                .flat_map(|case| case.earlier_games.clone())
                .collect(),
        };
        Worker::start(&self.config.worker, &config, Arc::clone(&self.shared))
    }

    /// Has the worker make a change, and waits until it has.
    fn change(&self, change: Change) -> Result {
        self.command(Command::Change(change))
    }

    /// Has the worker carry out a command that gives nothing back.
    fn command(&self, command: Command) -> Result {
        self.ask(command)?;
        Ok(())
    }

    fn ask(&self, command: Command) -> Result<Response> {
        let worker = lock(&self.worker).clone();
        worker.ok_or(RequestError::WorkerGone)?.ask(command)
    }
}
