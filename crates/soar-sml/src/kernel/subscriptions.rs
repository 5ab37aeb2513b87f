//! Who wants which events. The kernel sees one connection, which the host and its debuggers share.

use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subscriber {
    Host,
    /// The host, to move to an agent's folder while Soar works on that agent.
    Directory,
    /// The host, to learn which rule has called a function that the agent lacks.
    Functions,
    /// The host, to find where a debugger's steps would stop.
    Moments,
    /// The host, to learn that a rule has done what cannot be repeated.
    IoLog,
    /// We, as a client of another program's kernel, to find where its runs can rest.
    Remote,
    Client(u64),
}

/// An event of one agent, or of the whole kernel.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Topic {
    pub(crate) agent: Option<String>,
    pub(crate) event: String,
}

impl Topic {
    pub(crate) fn new(agent: Option<&str>, event: &str) -> Self {
        Self { agent: agent.map(str::to_owned), event: event.to_owned() }
    }
}

/// Has an entry for each topic that the kernel sends, even if nobody is left who wants it.
#[derive(Default)]
pub(crate) struct Subscriptions(HashMap<Topic, Vec<Subscriber>>);

impl Subscriptions {
    pub(crate) fn is_registered(&self, topic: &Topic) -> bool {
        self.0.contains_key(topic)
    }

    pub(crate) fn wants(&self, who: Subscriber, topic: &Topic) -> bool {
        self.0.get(topic).is_some_and(|subscribers| subscribers.contains(&who))
    }

    pub(crate) fn set(&mut self, topic: Topic, who: Subscriber, on: bool) {
        if on {
            let subscribers = self.0.entry(topic).or_default();
            if !subscribers.contains(&who) {
                subscribers.push(who);
            }
        } else if let Some(subscribers) = self.0.get_mut(&topic) {
            subscribers.retain(|&other| other != who);
        }
    }

    pub(crate) fn forget_subscriber(&mut self, who: Subscriber) {
        for subscribers in self.0.values_mut() {
            subscribers.retain(|&other| other != who);
        }
    }

    pub(crate) fn forget_agent(&mut self, agent: &str) {
        self.0.retain(|topic, _| topic.agent.as_deref() != Some(agent));
    }

    pub(crate) fn has_unwanted(&self) -> bool {
        self.0.values().any(Vec::is_empty)
    }

    pub(crate) fn take_unwanted(&mut self) -> Vec<Topic> {
        let unwanted = self.0.iter().filter(|(_, subscribers)| subscribers.is_empty());
        let unwanted = unwanted.map(|(topic, _)| topic.clone()).collect();
        self.0.retain(|_, subscribers| !subscribers.is_empty());
        unwanted
    }
}
