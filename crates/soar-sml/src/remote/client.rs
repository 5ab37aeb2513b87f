//! Calls to another program's kernel, and the events that it sends.
//!
//! The kernel waits for the acknowledgement of each event, and serves our calls meanwhile. So an
//! event that is not acknowledged *holds* it still. If our process dies, it simply goes on.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use super::is_resting_point;
use super::wire::{RemoteError, Wire};
use super::xml::Tree;
use crate::kernel::connection::{Listen, Node};
use crate::kernel::message;

type Result<T = ()> = std::result::Result<T, RemoteError>;

/// After this long without an answer, the kernel is reported as silent.
const SILENCE: Duration = Duration::from_secs(2);
/// Events inside calls inside events. A real kernel goes three deep.
const MAX_NESTING: usize = 16;

pub(crate) struct Client {
    /// The wire, or why it has been given up.
    wire: RefCell<Result<Wire>>,
    calls: Cell<u64>,
    /// The calls whose replies are awaited, each with its reply if that has come.
    awaited: RefCell<Vec<(String, Option<Tree>)>>,
    /// The numbers of the events that hold the kernel, outermost first.
    holds: RefCell<Vec<Vec<u8>>>,
    is_held: Cell<bool>,
    /// The event of a run that holds the kernel, until somebody takes it.
    resting_point: RefCell<Option<Tree>>,
    /// Whether the kernel has sent an event of its own accord since somebody last asked.
    pub(super) has_stirred: Cell<bool>,
    on_silence: Box<dyn Fn(bool)>,
}

impl Client {
    pub(super) fn connect(port: u16, on_silence: Box<dyn Fn(bool)>) -> Result<Self> {
        Ok(Self {
            wire: RefCell::new(Ok(Wire::connect(port)?)),
            calls: Cell::default(),
            awaited: RefCell::default(),
            holds: RefCell::default(),
            is_held: Cell::default(),
            resting_point: RefCell::default(),
            has_stirred: Cell::default(),
            on_silence,
        })
    }

    /// Makes a call and returns the reply. `listen` may make calls in its turn.
    pub(crate) fn call(&self, call: Tree, listen: Listen<'_, '_>) -> Result<Tree> {
        let id = self.send(call)?;
        if self.awaited.borrow().len() == MAX_NESTING {
            return self.with_wire(|_| Err(RemoteError::Malformed));
        }
        self.awaited.borrow_mut().push((id, None));
        loop {
            if let Some((_, Some(reply))) =
                self.awaited.borrow_mut().pop_if(|(_, reply)| reply.is_some())
            {
                return Ok(reply);
            }
            self.handle(self.next_message()?, listen)?;
        }
    }

    /// Deals with one message, if one comes within a few milliseconds.
    pub(super) fn poll(&self, listen: Listen<'_, '_>) -> Result {
        match self.with_wire(Wire::receive)? {
            Some(message) => self.handle(message, listen),
            None => Ok(()),
        }
    }

    /// Sends a call that has the kernel send us `pause_event`, and holds the kernel in that. It does
    /// not if the kernel was caught in the middle of something, such as printing.
    pub(super) fn try_to_hold(
        &self,
        call: Tree,
        pause_event: &str,
        listen: Listen<'_, '_>,
    ) -> Result {
        let id = self.send(call)?;
        let mut earlier_events = Vec::new();
        loop {
            let message = self.next_message()?;
            if message.attribute(b"doctype") == b"response" {
                // A relay accepts the call and sends no event.
                if message.attribute(b"ack") == id.as_bytes() {
                    break;
                }
                continue;
            }
            // Soar waits a second for an acknowledgement that comes out of order, so all must wait.
            self.hold(&message)?;
            if event_name(&message) == pause_event.as_bytes() {
                break;
            }
            earlier_events.push(message);
        }
        self.is_held.set(true);
        for event in earlier_events {
            self.has_stirred.set(true);
            if !is_resting_point(event_name(&event)) {
                listen(Node::Remote(&event));
                return self.release();
            }
            self.resting_point.replace(Some(event));
        }
        Ok(())
    }

    pub(super) fn is_held(&self) -> bool {
        self.is_held.get()
    }

    pub(super) fn take_resting_point(&self) -> Option<Tree> {
        self.resting_point.take()
    }

    /// Lets the kernel go on.
    pub(super) fn release(&self) -> Result {
        self.is_held.set(false);
        self.resting_point.take();
        self.holds.take().iter().rev().try_for_each(|id| self.acknowledge(id))
    }

    /// Closes the connection, so that every later use of it fails.
    pub(super) fn close(&self) {
        *self.wire.borrow_mut() = Err(RemoteError::Closed);
    }

    fn handle(&self, message: Tree, listen: Listen<'_, '_>) -> Result {
        if message.attribute(b"doctype") == b"response" {
            let mut awaited = self.awaited.borrow_mut();
            let ack = message.attribute(b"ack");
            if let Some((_, reply)) = awaited.iter_mut().find(|(id, _)| id.as_bytes() == ack) {
                *reply = Some(message);
            }
            return Ok(());
        }
        // The events of a kernel that is held come of our own calls, such as a run.
        if !self.is_held() {
            self.has_stirred.set(true);
            if is_resting_point(event_name(&message)) {
                self.hold(&message)?;
                self.is_held.set(true);
                self.resting_point.replace(Some(message));
                return Ok(());
            }
        }
        listen(Node::Remote(&message));
        self.acknowledge(message.attribute(b"id"))
    }

    fn hold(&self, event: &Tree) -> Result {
        if self.holds.borrow().len() == MAX_NESTING {
            return self.with_wire(|_| Err(RemoteError::Malformed));
        }
        self.holds.borrow_mut().push(event.attribute(b"id").to_vec());
        Ok(())
    }

    /// Sends a call under a new number, and gives that number.
    fn send(&self, mut call: Tree) -> Result<String> {
        self.calls.update(|calls| calls + 1);
        let id = self.calls.get().to_string();
        call.set_attribute(b"id", id.as_bytes());
        self.with_wire(|wire| wire.send(&call.to_xml()))?;
        Ok(id)
    }

    fn acknowledge(&self, id: &[u8]) -> Result {
        let mut response = Tree::new(b"sml");
        response.set_attribute(b"doctype", b"response");
        response.set_attribute(b"ack", id);
        self.with_wire(|wire| wire.send(&response.to_xml()))
    }

    /// Waits for as long as it takes. A kernel that is held is not silent, but at work for us.
    fn next_message(&self) -> Result<Tree> {
        let start = Instant::now();
        let mut is_silent = false;
        loop {
            if let Some(message) = self.with_wire(Wire::receive)? {
                if is_silent {
                    (self.on_silence)(false);
                }
                return Ok(message);
            }
            if !is_silent && !self.is_held() && start.elapsed() > SILENCE {
                is_silent = true;
                (self.on_silence)(true);
            }
        }
    }

    /// Uses the wire, and gives it up at its first failure.
    fn with_wire<T>(&self, action: impl FnOnce(&mut Wire) -> Result<T>) -> Result<T> {
        let mut wire = self.wire.borrow_mut();
        let result = wire.as_mut().map_err(|error| *error).and_then(action);
        if let Err(error) = &result {
            *wire = Err(*error);
        }
        result
    }
}

pub(super) fn event_name(message: &Tree) -> &[u8] {
    let command = Node::Remote(message).children().next();
    command.map_or(&[], |command| message::argument(command, "eventid"))
}
