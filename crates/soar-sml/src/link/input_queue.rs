//! The two routes by which changes to the input link reach Soar.

use std::cell::RefCell;
use std::ffi::{CStr, CString};
use std::mem;
use std::rc::Rc;

use crate::error::Result;
use crate::kernel::Phase;
use crate::kernel::connection::{Connection, Element};
use crate::kernel::ffi::{AgentHandle, RawValue};
use crate::link::output_mirror::OutputMirror;

/// How input gets to the agents, and output from them. They see no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputRoute {
    /// Through functions that Soar exports but does not document. This takes half the time.
    Direct,
    /// Through SML's `input` message.
    Messages,
}

/// The attributes of one `<wme>` in an `input` message.
pub(crate) type Change = Vec<(&'static CStr, CString)>;

#[derive(Default)]
pub(crate) struct InputQueue {
    /// `None` once the agent is being destroyed.
    agent: Option<AgentHandle>,
    unsent: Vec<Change>,
    /// The tags that are to be removed from large objects, in order.
    sought: Vec<i64>,
    /// A halted agent has no more input phases, so Soar would queue its input for ever.
    pub(crate) discarding: bool,
    /// This is kept only for a debugger, since it takes time.
    pub(crate) record: Option<Record>,
}

/// What is needed to have an agent take in its input ahead of time.
pub(crate) struct Record {
    /// Whether anything has been queued since that was last done.
    pub(crate) has_news: bool,
    /// Every change since the agent's last init, until the end of its first decision.
    pub(crate) first_changes: Option<Vec<Change>>,
    /// Whether it has taken in any input ahead of time since that init.
    pub(crate) has_taken_in: bool,
}

impl Record {
    pub(crate) fn new() -> Self {
        Self { has_news: false, first_changes: Some(Vec::new()), has_taken_in: false }
    }

    #[cold]
    fn note(&mut self, change: impl FnOnce() -> Change) {
        self.has_news = true;
        if let Some(changes) = &mut self.first_changes {
            changes.push(change());
        }
    }
}

impl InputQueue {
    pub(crate) fn new(agent: AgentHandle) -> Self {
        Self { agent: Some(agent), ..Self::default() }
    }

    #[inline]
    pub(crate) fn add(&mut self, id: &CStr, attribute: &CStr, value: RawValue<'_>, tag: i64) {
        if let Some(record) = &mut self.record {
            record.note(|| addition(id, attribute, value, tag));
        }
        match self.agent.as_ref().and_then(AgentHandle::direct_input) {
            _ if self.discarding => {}
            Some(direct) => direct.add(id, attribute, value, tag),
            None => self.unsent.push(addition(id, attribute, value, tag)),
        }
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, tag: i64) {
        if let Some(record) = &mut self.record {
            record.note(|| removal(tag));
        }
        match self.agent.as_ref().and_then(AgentHandle::direct_input) {
            _ if self.discarding => {}
            Some(direct) => direct.remove(tag),
            None => self.unsent.push(removal(tag)),
        }
    }

    /// Notes that Soar would have to search a large object for an element that has been removed.
    pub(crate) fn expect_removal(&mut self, tag: i64) {
        if !self.discarding {
            self.sought.push(tag);
        }
    }

    /// Lets Soar find each element at once as it comes to remove it, unless additions to the same
    /// object come first.
    pub(crate) fn prepare_removals(&mut self) {
        while let Some(tag) = self.sought.pop() {
            if let Some(direct) = self.agent.as_ref().and_then(AgentHandle::direct_input) {
                direct.expect_removal(tag);
            }
        }
    }

    /// Has Soar keep a mirror of the output link up to date, and says whether it will.
    pub(crate) fn send_output_to(&mut self, mirror: &Rc<RefCell<OutputMirror>>) -> bool {
        self.agent.as_mut().is_some_and(|agent| agent.send_output_to(mirror))
    }

    /// Forgets what has not been sent, as Soar does with what has when an agent is reinitialised.
    pub(crate) fn reset(&mut self) {
        self.unsent.clear();
        self.sought.clear();
        self.discarding = false;
        if let Some(record) = &mut self.record {
            *record = Record::new();
        }
    }

    /// Queues changes that were made before, for the next `input` message.
    pub(crate) fn repeat(&mut self, changes: &[Change]) {
        self.unsent.extend_from_slice(changes);
    }

    /// Makes the phase `to` the agent's next in place of `from`, and says whether it could.
    pub(crate) fn set_phase(&self, from: Phase, to: Phase) -> bool {
        self.agent.as_ref().is_some_and(|agent| agent.set_phase(from, to))
    }

    /// Gives up the agent, to be destroyed.
    pub(crate) fn close(&mut self) -> Option<AgentHandle> {
        mem::replace(self, Self { discarding: true, ..Self::default() }).agent
    }

    /// The `<wme>` elements that are waiting for an `input` message.
    pub(crate) fn take<'c>(&mut self, connection: &'c Connection) -> Result<Vec<Element<'c>>> {
        let element = |change: Change| {
            let mut wme = connection.element(c"wme")?;
            for (name, value) in change {
                wme = wme.with_attribute(name, &value);
            }
            Ok(wme)
        };
        mem::take(&mut self.unsent).into_iter().map(element).collect()
    }
}

#[cold]
fn removal(tag: i64) -> Change {
    vec![(c"action", c"remove".into()), (c"tag", number(tag))]
}

#[cold]
fn addition(id: &CStr, attribute: &CStr, value: RawValue<'_>, tag: i64) -> Change {
    let (kind, value) = match value {
        RawValue::String(text) => (c"string", text.into()),
        RawValue::Int(int) => (c"int", number(int)),
        RawValue::Float(float) => (c"double", number(float)),
        RawValue::Id(name) => (c"id", name.into()),
    };
    vec![
        (c"action", c"add".into()),
        (c"id", id.into()),
        (c"attr", attribute.into()),
        (c"value", value),
        (c"valtype", kind.into()),
        (c"tag", number(tag)),
    ]
}

fn number(number: impl std::fmt::Debug) -> CString {
    CString::new(format!("{number:?}")).unwrap_or_default()
}
