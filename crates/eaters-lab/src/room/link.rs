//! The line to a worker.

use std::{
    collections::HashMap,
    marker::PhantomData,
    sync::{Arc, Mutex, mpsc},
    thread,
};

use eaters_arena::process::{Child, Program, Replies};
use serde::Serialize;
use serde_json::Value;

use super::{Shared, lock};
use crate::{
    error::Result,
    games::Playable,
    protocol::{Briefing, News, Order, Request},
};

pub(super) const GONE: &str = "Soar has stopped. Press Restart.";
/// No page has this many requests waiting, even on an agent that has hung.
const MAX_WAITING: usize = 64;

pub(super) struct Link<G> {
    line: Mutex<Line>,
    game: PhantomData<G>,
}

struct Line {
    /// Until it dies or is dismissed.
    child: Option<Child>,
    waiting: HashMap<u64, mpsc::Sender<Result<Value>>>,
    next_id: u64,
}

impl<G: Playable> Link<G> {
    /// Starts a worker, and gives the port of its relay if it has one.
    pub(super) fn start(
        program: &Program,
        briefing: &Briefing,
        shared: Arc<Shared<G>>,
    ) -> Result<(Arc<Self>, Option<u16>)> {
        let (child, replies) = Child::spawn(program, G::NAME)?;
        let line = Mutex::new(Line { child: Some(child), waiting: HashMap::new(), next_id: 0 });
        let link = Arc::new(Self { line, game: PhantomData });
        let listener = Arc::clone(&link);
        thread::Builder::new().spawn(move || listener.listen(replies, &shared))?;
        let port = link.exchange(|_| briefing)?;
        Ok((link, serde_json::from_value(port)?))
    }

    /// Gives an order, and waits for it to be carried out or for the worker to die.
    pub(super) fn ask(&self, order: Order<G>) -> Result<Value> {
        self.exchange(|id| Request { id, order })
    }

    pub(super) fn dismiss(&self) {
        let mut line = lock(&self.line);
        line.child = None;
        line.waiting.clear();
    }

    fn exchange<T: Serialize>(&self, request: impl FnOnce(u64) -> T) -> Result<Value> {
        let (sender, answer) = mpsc::channel();
        {
            let Line { child, waiting, next_id } = &mut *lock(&self.line);
            if waiting.len() == MAX_WAITING {
                return Err("Soar is not answering. Press Restart.".into());
            }
            child.as_mut().ok_or(GONE)?.send(&request(*next_id))?;
            waiting.insert(*next_id, sender);
            *next_id += 1;
        }
        answer.recv().map_err(|_| GONE)?
    }

    fn listen(&self, mut replies: Replies, shared: &Shared<G>) {
        while let Some(batch) = replies.receive::<Vec<News<G>>>() {
            let mut line = lock(&self.line);
            if line.child.is_none() {
                return;
            }
            for news in batch {
                match news {
                    // An answer is no change, or the page that asked would ask again for ever.
                    News::Done(id, answer) => {
                        drop(line.waiting.remove(&id).map(|it| it.send(answer)))
                    }
                    news => shared.change(|state| state.hear(news)),
                }
            }
        }
        let mut line = lock(&self.line);
        if let Some(child) = line.child.take() {
            let death = child.autopsy(&replies);
            shared.change(|state| state.mourn(death));
        }
        line.waiting.clear();
    }
}
