//! The protocol of every worker: numbered requests go in, and events and answers come out.

use serde::{Deserialize, Serialize};

use crate::parent::Parent;

/// A command for a child, with a number that its answer repeats.
#[derive(Debug, Serialize, Deserialize)]
pub struct Request<C>(pub u64, pub C);

/// A message from a child.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply<E, A> {
    /// What has happened since its last message.
    Events(Vec<E>),
    /// The result of the request with this number.
    Answer(u64, A),
}

/// Collects a child's events, so that a fast game sends many in one message.
#[derive(Debug)]
pub struct Outbox<'p, E> {
    parent: &'p Parent,
    unsent: Vec<E>,
}

impl<'p, E: Serialize> Outbox<'p, E> {
    /// Makes an outbox with no events in it.
    pub fn new(parent: &'p Parent) -> Self {
        Self { parent, unsent: Vec::new() }
    }

    /// Adds an event to the next message.
    pub fn push(&mut self, event: impl Into<E>) {
        self.unsent.push(event.into());
    }

    /// Adds several events to the next message.
    pub fn extend<T: Into<E>>(&mut self, events: impl IntoIterator<Item = T>) {
        self.unsent.extend(events.into_iter().map(Into::into));
    }

    /// Sends the events, if there are any.
    pub fn flush(&mut self) {
        if !self.unsent.is_empty() {
            self.parent.send(&Reply::<E, ()>::Events(std::mem::take(&mut self.unsent)));
        }
    }

    /// Answers a request, after the events that led up to the answer.
    pub fn answer(&mut self, id: u64, answer: impl Serialize) {
        self.flush();
        self.parent.send(&Reply::<E, _>::Answer(id, answer));
    }
}
