//! Passing calls from clients to the kernel, and events from the kernel to clients.
//!
//! Each can set off the other, to any depth, so no borrow is held across either.

use std::cell::{Cell, RefCell};
use std::net::TcpListener;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::Polled;
use super::calls::{self, Call};
use super::client::Client;
use crate::kernel::connection::Node;
use crate::kernel::message;
use crate::kernel::run::{self, Callback};
use crate::kernel::session::{Observer, Session};
use crate::kernel::subscriptions::Topic;
use crate::remote::xml::Tree;

const MAX_CLIENTS: usize = 16;
/// So that a client that never pauses cannot starve the host.
const CALLS_PER_TURN: usize = 64;
/// Events inside calls inside events. Real clients go two deep.
const MAX_NESTING: usize = 16;

pub(super) struct Hub {
    listener: TcpListener,
    clients: RefCell<Vec<Rc<Client>>>,
    accepted: Cell<u64>,
    /// The client whose command is running the agents.
    runner: RefCell<Option<Rc<Client>>>,
    /// How many of the kernel's messages are being passed on, one inside another.
    nesting: Cell<usize>,
    pub(super) patience: Cell<Duration>,
    pub(super) polled: Cell<Polled>,
    pub(super) accepts_input: Cell<bool>,
}

impl Hub {
    pub(super) fn new(listener: TcpListener) -> Self {
        Self {
            listener,
            clients: RefCell::default(),
            accepted: Cell::default(),
            runner: RefCell::default(),
            nesting: Cell::default(),
            patience: Cell::new(Duration::from_secs(10)),
            polled: Cell::default(),
            accepts_input: Cell::default(),
        }
    }

    pub(super) fn clients(&self) -> Vec<Rc<Client>> {
        self.clients.borrow().clone()
    }

    /// Admits new clients, and answers the calls that are waiting.
    pub(super) fn serve(&self, session: &Session, callback: Callback<'_>) {
        for (stream, _) in (0..MAX_CLIENTS).map_while(|_| self.listener.accept().ok()) {
            let mut clients = self.clients.borrow_mut();
            if clients.len() < MAX_CLIENTS {
                let number = self.accepted.replace(self.accepted.get() + 1);
                clients.extend(Client::new(number, stream).map(Rc::new));
            }
        }
        for client in self.clients() {
            for frame in (0..CALLS_PER_TURN).map_while(|_| client.receive(None)) {
                self.handle(session, &client, frame, callback);
            }
            if client.has_never_spoken_in(self.patience.get()) {
                client.close("it connected and said nothing");
            }
        }
        self.sweep(session);
    }

    /// Forgets the clients that have gone.
    pub(super) fn sweep(&self, session: &Session) {
        for gone in self.clients.borrow_mut().extract_if(.., |client| !client.is_open()) {
            session.subscriptions.borrow_mut().forget_subscriber(gone.subscriber);
        }
    }

    fn handle(
        &self,
        session: &Session,
        client: &Rc<Client>,
        frame: Vec<u8>,
        callback: Callback<'_>,
    ) {
        let parsed = if frame.contains(&0) { None } else { Tree::parse(&frame) };
        let Some(parsed) = parsed else { return client.close("it sent malformed XML") };
        let message = Node::Remote(&parsed);
        if message.attribute(c"doctype") == b"response" {
            return client.unanswered.set(client.unanswered.get().saturating_sub(1));
        }
        let Some(command) = message::child(message, "command") else {
            return client.close("it sent a call with no command");
        };

        let could_run = !session.busy.get();
        if could_run {
            self.runner.replace(Some(Rc::clone(client)));
        }
        let call = Call { session, client, command, hub: self };
        let answer = call.answer(callback);
        if could_run {
            self.runner.take();
        }
        client.send(&calls::response(&message.string(c"id"), answer), self.deadline());
    }

    /// Sends an event, and serves the client until it has dealt with it, as Soar itself does.
    fn deliver(&self, session: &Session, client: &Rc<Client>, event: &[u8]) {
        let deadline = self.deadline();
        let earlier = client.unanswered.replace(client.unanswered.get() + 1);
        client.send(event, deadline);
        while client.unanswered.get() > earlier
            && let Some(frame) = client.receive(Some(deadline))
        {
            self.handle(session, client, frame, &mut run::carry_on);
        }
    }

    fn forward(&self, session: &Session, message: Node<'_>, command: Node<'_>) {
        let argument = |name| String::from_utf8_lossy(message::argument(command, name));
        let event = match command.attribute(c"name") {
            b"output" | b"output_init" => "output-phase".into(),
            _ => argument("eventid"),
        };
        let topics = [Topic::new(Some(&argument("agent")), &event), Topic::new(None, &event)];
        let mut xml = None;
        for client in self.clients() {
            let wants = |topic| session.subscriptions.borrow().wants(client.subscriber, topic);
            if self.nesting.get() > MAX_NESTING {
                client.close("its event handlers set each other off without end");
            } else if client.is_open() && topics.iter().any(wants) {
                self.deliver(session, &client, xml.get_or_insert_with(|| message.to_xml()));
            }
        }
        if event == "after-all-output-phases" {
            self.serve(session, &mut run::carry_on);
            if self.runner.borrow().as_ref().is_some_and(|runner| !runner.is_open()) {
                calls::stop(session);
            }
        }
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.patience.get()
    }
}

impl Observer for Hub {
    fn on_message(&self, session: &Session, message: Node<'_>) {
        let Some(command) = message.children().next() else { return };
        // Soar is in the middle of something, even if that is not a run, so clients may only look.
        let was_busy = session.busy.replace(true);
        self.nesting.set(self.nesting.get() + 1);
        self.forward(session, message, command);
        self.nesting.set(self.nesting.get() - 1);
        session.busy.set(was_busy);
        session.stopping.set(was_busy && session.stopping.get());
    }
}
