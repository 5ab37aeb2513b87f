//! The connection to a worker.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, mpsc},
    thread,
};

use eaters_arena::process::Death;
use eaters_game::LabSupport;
use eaters_sandbox::{Child, Program, Replies, Request};
use serde::Serialize;

use super::{Result, Shared, lock, state::State};
use crate::{
    error::{InternalError, RequestError, WorkerError},
    journal::Change,
    protocol::{Command, Reply, Response, Update, WorkerConfig},
};

/// No page has this many requests waiting, even on an agent that has hung.
const MAX_WAITING: usize = 64;

pub(super) struct Connection<G: LabSupport> {
    channel: Mutex<Channel<G>>,
}

struct Channel<G: LabSupport> {
    /// The worker, until it dies or is closed.
    child: Option<Child>,
    waiting: HashMap<u64, Waiting<G>>,
    next_id: u64,
    /// Whether its game is the one that the page shows. If not, its updates and death are ignored.
    is_live: bool,
}

/// A request that has not been answered.
struct Waiting<G: LabSupport> {
    sender: mpsc::Sender<Result<Response, WorkerError>>,
    /// The change that it asks for, which goes in the journal when the worker begins it.
    change: Option<Change<G>>,
}

impl<G: LabSupport> Connection<G> {
    /// Starts a worker, and gives the port of its relay if it has one.
    pub(super) fn start(
        program: &Program,
        config: &WorkerConfig,
        shared: Arc<Shared<G>>,
    ) -> Result<(Arc<Self>, Option<u16>)> {
        let (child, replies) =
            Child::spawn(program, G::INFO.name).map_err(RequestError::WorkerNotStarted)?;
        let channel =
            Channel { child: Some(child), waiting: HashMap::new(), next_id: 0, is_live: false };
        let connection = Arc::new(Self { channel: Mutex::new(channel) });
        let listener = Arc::clone(&connection);
        thread::Builder::new()
            .spawn(move || listener.listen(replies, &shared))
            .map_err(InternalError::from)?;
        match connection.request(config, None)? {
            Response::Ready { debugger_port } => Ok((connection, debugger_port)),
            _ => Err(InternalError::WrongAnswer.into()),
        }
    }

    /// Makes its game the one that the page shows.
    pub(super) fn go_live(&self) {
        lock(&self.channel).is_live = true;
    }

    pub(super) fn close(&self) {
        let mut channel = lock(&self.channel);
        channel.child = None;
        channel.waiting.clear();
    }

    /// Sends a command, and waits for it to be carried out or for the worker to die.
    pub(super) fn ask(&self, command: Command<G>) -> Result<Response> {
        let change =
            if let Command::Change(change) = &command { Some(change.clone()) } else { None };
        self.request(&command, change)
    }

    fn request(&self, request: &impl Serialize, change: Option<Change<G>>) -> Result<Response> {
        let (sender, receiver) = mpsc::channel();
        lock(&self.channel).send(request, Waiting { sender, change })?;
        let response = receiver.recv().map_err(|_| RequestError::WorkerGone)?;
        Ok(response?)
    }

    fn listen(&self, mut replies: Replies, shared: &Shared<G>) {
        while let Some(reply) = replies.receive::<Reply<G>>() {
            let mut channel = lock(&self.channel);
            if channel.child.is_none() {
                return;
            }
            match reply {
                Reply::Events(updates) if channel.is_live => {
                    shared.change(|state| channel.apply(updates, state));
                }
                Reply::Events(_) => {}
                // The pages are not told of an answer. They would ask again, and so on for ever.
                Reply::Answer(id, response) => channel.answer(id, response),
            }
        }
        let mut channel = lock(&self.channel);
        if let Some(child) = channel.child.take()
            && channel.is_live
        {
            let death = Death::of(child, &replies);
            shared.change(|state| state.record_death(death));
        }
        channel.waiting.clear();
    }
}

impl<G: LabSupport> Channel<G> {
    fn send(&mut self, request: &impl Serialize, waiting: Waiting<G>) -> Result {
        if self.waiting.len() == MAX_WAITING {
            return Err(RequestError::WorkerBusy);
        }
        let child = self.child.as_mut().ok_or(RequestError::WorkerGone)?;
        child.send(&Request(self.next_id, request)).map_err(InternalError::from)?;
        self.waiting.insert(self.next_id, waiting);
        self.next_id += 1;
        Ok(())
    }

    fn apply(&mut self, updates: Vec<Update<G>>, state: &mut State<G>) {
        for update in updates {
            state.apply(update, |id| self.waiting.get_mut(&id)?.change.take());
        }
    }

    fn answer(&mut self, id: u64, response: Result<Response, WorkerError>) {
        if let Some(waiting) = self.waiting.remove(&id) {
            // Sending fails only if whoever asked has stopped waiting.
            let _ = waiting.sender.send(response);
        }
    }
}
