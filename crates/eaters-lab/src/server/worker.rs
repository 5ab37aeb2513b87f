//! A worker as the server uses it: its updates go to the state, and its answers to whoever asked.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, mpsc},
    thread,
};

use eaters_arena::process::Death;
use eaters_sandbox::{Child, Connection, Program, lock};
use serde::Serialize;

use super::{Result, Shared};
use crate::{
    error::{InternalError, RequestError, WorkerError},
    journal::Change,
    protocol::{Command, ROLE, Response, Update, WorkerConfig},
};

/// No page has this many requests waiting, even on an agent that has hung.
const MAX_WAITING: usize = 64;

pub(super) struct Worker {
    connection: Connection,
    requests: Mutex<Requests>,
}

struct Requests {
    waiting: HashMap<u64, Waiting>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Its game is not the one that the page shows, so its updates and its death are ignored.
    Spare,
    Live,
    Gone,
}

/// A request that has not been answered.
struct Waiting {
    sender: mpsc::Sender<Result<Response, WorkerError>>,
    /// The change that it asks for, which goes in the journal when the worker begins it.
    change: Option<Change>,
}

impl Worker {
    /// Starts a worker, and gives the port of its relay if it has one.
    pub(super) fn start(
        program: &Program,
        config: &WorkerConfig,
        shared: Arc<Shared>,
    ) -> Result<(Arc<Self>, Option<u16>)> {
        let child = Child::spawn(program, ROLE).map_err(RequestError::WorkerNotStarted)?;
        let requests = Mutex::new(Requests { waiting: HashMap::new(), stage: Stage::Spare });
        let worker = Arc::new(Self { connection: Connection::new(child), requests });
        let listener = Arc::clone(&worker);
        thread::Builder::new()
            .spawn(move || listener.listen(&shared))
            .map_err(InternalError::from)?;
        match worker.request(config, None)? {
            Response::Ready { debugger_port } => Ok((worker, debugger_port)),
            _ => Err(InternalError::WrongAnswer.into()),
        }
    }

    /// Makes its game the one that the page shows.
    pub(super) fn go_live(&self) {
        let mut requests = lock(&self.requests);
        if requests.stage == Stage::Spare {
            requests.stage = Stage::Live;
        }
    }

    pub(super) fn close(&self) {
        let mut requests = lock(&self.requests);
        requests.stage = Stage::Gone;
        requests.waiting.clear();
        self.connection.close();
    }

    /// Sends a command, and waits for it to be carried out or for the worker to die.
    pub(super) fn ask(&self, command: Command) -> Result<Response> {
        let change =
            if let Command::Change(change) = &command { Some(change.clone()) } else { None };
        self.request(&command, change)
    }

    fn request(&self, request: &impl Serialize, change: Option<Change>) -> Result<Response> {
        let (sender, receiver) = mpsc::channel();
        let mut requests = lock(&self.requests);
        if requests.stage == Stage::Gone {
            return Err(RequestError::WorkerGone);
        }
        if requests.waiting.len() == MAX_WAITING {
            return Err(RequestError::WorkerBusy);
        }
        let id = self.connection.send(request).map_err(InternalError::from)?;
        requests.waiting.insert(id, Waiting { sender, change });
        drop(requests);
        let response = receiver.recv().map_err(|_| RequestError::WorkerGone)?;
        Ok(response?)
    }

    fn listen(&self, shared: &Shared) {
        let mut apply = |updates| self.apply(updates, shared);
        // The pages are not told of an answer. They would ask again, and so on for ever.
        while let Some((id, response)) = self.connection.next_answer(&mut apply) {
            if let Some(waiting) = lock(&self.requests).waiting.remove(&id) {
                // Sending fails only if whoever asked has stopped waiting.
                let _ = waiting.sender.send(response);
            }
        }
        let mut requests = lock(&self.requests);
        if let Some(child) = self.connection.take_child()
            && requests.stage == Stage::Live
        {
            let death = Death::of(child, &self.connection.last_output());
            shared.change(|state| state.record_death(death));
        }
        requests.stage = Stage::Gone;
        requests.waiting.clear();
    }

    fn apply(&self, updates: Vec<Update>, shared: &Shared) {
        let mut requests = lock(&self.requests);
        if requests.stage != Stage::Live {
            return;
        }
        shared.change(|state| {
            for update in updates {
                state.apply(update, |id| requests.waiting.get_mut(&id)?.change.take());
            }
        });
    }
}
