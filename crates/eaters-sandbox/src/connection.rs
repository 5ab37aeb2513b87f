//! The parent's end of a worker's protocol.

use std::{
    io,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    child::{Child, Replies},
    lock,
    protocol::{Reply, Request},
};

/// Sends numbered requests to a worker, and reads its events and answers. One thread may wait for
/// an answer while others send requests or close the connection.
#[derive(Debug)]
pub struct Connection {
    /// The worker's process, until it is taken.
    child: Mutex<Option<Child>>,
    replies: Mutex<Replies>,
    next_id: AtomicU64,
}

impl Connection {
    /// Connects to a child that has just been spawned.
    pub fn new((child, replies): (Child, Replies)) -> Self {
        Self {
            child: Mutex::new(Some(child)),
            replies: Mutex::new(replies),
            next_id: AtomicU64::new(0),
        }
    }

    /// Sends a request, and gives the number that its answer will have. A worker that has gone shows
    /// in [`Self::next_answer`], so this fails only if the request cannot be written as JSON.
    pub fn send(&self, request: &impl Serialize) -> io::Result<u64> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        if let Some(child) = &mut *lock(&self.child) {
            child.send(&Request(id, request))?;
        }
        Ok(id)
    }

    /// Waits for an answer and gives it with its number, or nothing once the worker has gone. The
    /// `listener` is given the events that come first.
    pub fn next_answer<E: DeserializeOwned, A: DeserializeOwned>(
        &self,
        listener: &mut dyn FnMut(Vec<E>),
    ) -> Option<(u64, A)> {
        let mut replies = lock(&self.replies);
        loop {
            match replies.receive()? {
                Reply::Events(events) => listener(events),
                Reply::Answer(id, answer) => return Some((id, answer)),
            }
        }
    }

    /// The last line that the worker has written since its last reply.
    pub fn last_output(&self) -> String {
        lock(&self.replies).last_output().to_owned()
    }

    /// Gives up the worker's process, to find out how it died, unless that has been done already.
    pub fn take_child(&self) -> Option<Child> {
        lock(&self.child).take()
    }

    /// Ends the worker at once.
    pub fn close(&self) {
        drop(self.take_child());
    }

    /// Asks the worker to exit, and gives it a little while to close its files.
    pub fn shut_down(self) {
        if let Some(mut child) = self.take_child()
            && child.send(&None::<()>).is_ok()
        {
            child.wait_for_exit();
        }
    }
}
