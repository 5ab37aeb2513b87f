//! The connection to a worker.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, mpsc},
    thread,
};

use eaters_arena::process::{Child, Program, Replies, Request};
use eaters_game::LabSupport;
use serde::Serialize;
use serde_json::Value;

use super::{Shared, lock};
use crate::{
    error::Result,
    protocol::{Reply, WorkerConfig},
};

pub(super) const WORKER_GONE: &str = "Soar has stopped. Press Restart.";
/// No page has this many requests waiting, even on an agent that has hung.
const MAX_WAITING: usize = 64;

pub(super) struct Connection {
    channel: Mutex<Channel>,
}

struct Channel {
    /// Until it dies or is closed.
    child: Option<Child>,
    waiting: HashMap<u64, mpsc::Sender<Result<Value>>>,
    next_id: u64,
    /// Until then its updates and its death are nothing to the page.
    is_live: bool,
}

impl Connection {
    /// Starts a worker, and gives the port of its relay if it has one.
    pub(super) fn start<G: LabSupport>(
        program: &Program,
        config: &WorkerConfig,
        shared: Arc<Shared<G>>,
    ) -> Result<(Arc<Self>, Option<u16>)> {
        let (child, replies) = Child::spawn(program, G::INFO.name)?;
        let channel = Mutex::new(Channel {
            child: Some(child),
            waiting: HashMap::new(),
            next_id: 0,
            is_live: false,
        });
        let connection = Arc::new(Self { channel });
        let listener = Arc::clone(&connection);
        thread::Builder::new().spawn(move || listener.listen(replies, &shared))?;
        let port = connection.ask(config)?;
        Ok((connection, serde_json::from_value(port)?))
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
    pub(super) fn ask(&self, command: impl Serialize) -> Result<Value> {
        let (sender, answer) = mpsc::channel();
        {
            let Channel { child, waiting, next_id, .. } = &mut *lock(&self.channel);
            if waiting.len() == MAX_WAITING {
                return Err("Soar is not answering. Press Restart.".into());
            }
            child.as_mut().ok_or(WORKER_GONE)?.send(&Request(*next_id, command))?;
            waiting.insert(*next_id, sender);
            *next_id += 1;
        }
        answer.recv().map_err(|_| WORKER_GONE)?
    }

    fn listen<G: LabSupport>(&self, mut replies: Replies, shared: &Shared<G>) {
        while let Some(reply) = replies.receive::<Reply<G>>() {
            let mut channel = lock(&self.channel);
            if channel.child.is_none() {
                return;
            }
            match reply {
                Reply::Events(_) if !channel.is_live => {}
                Reply::Events(updates) => {
                    shared.change(|state| updates.into_iter().for_each(|it| state.apply(it)))
                }
                // An answer is no change, or the page that asked would ask again for ever.
                Reply::Answer(id, answer) => {
                    drop(channel.waiting.remove(&id).map(|it| it.send(answer)))
                }
            }
        }
        let mut channel = lock(&self.channel);
        if let Some(child) = channel.child.take().filter(|_| channel.is_live) {
            let death = child.into_death(&replies);
            shared.change(|state| state.record_death(death));
        }
        channel.waiting.clear();
    }
}
