//! What the thread that talks to the host has found, for the page to read.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use eaters_sandbox::lock;
use tokio::sync::watch;

use super::Trouble;
use crate::{
    page::{LinkChanges, Origin, PlayerCondition, Runner, Settings},
    server::Trace,
};

/// A page counts as open for this long after it was last heard of, which covers a reload.
const PAGE_GRACE: Duration = Duration::from_secs(5);
/// An open Links tab asks again more often than this while anything changes.
const LINKS_GRACE: Duration = Duration::from_secs(2);
const MAX_LINK_CHANGES: usize = 100;

pub(super) struct Shared {
    pub(super) host_port: u16,
    pub(super) changes: watch::Sender<()>,
    tell: fn(&str),
    status: Mutex<Status>,
    /// A search of a trace holds this for a while, so the host's thread only ever tries to lock it.
    histories: Mutex<HashMap<String, History>>,
    page_seen: Mutex<Option<Instant>>,
    links_tab_seen: Mutex<Option<Instant>>,
}

#[derive(Clone)]
pub(super) struct Status {
    pub(super) trouble: Option<Trouble>,
    pub(super) runner: Runner,
    pub(super) agents: Vec<AgentRow>,
    /// The breakpoint that the agents stand at.
    pub(super) hit: Option<String>,
    pub(super) notice: Option<String>,
    pub(super) settings: Settings,
}

/// An agent that the host has, or has had.
#[derive(Clone)]
pub(super) struct AgentRow {
    pub(super) condition: PlayerCondition,
    pub(super) is_there: bool,
}

/// What is kept of the agents that have had one name.
#[derive(Default)]
pub(super) struct History {
    pub(super) trace: Trace,
    /// The latest changes to the links, newest first.
    pub(super) links: VecDeque<LinkChanges>,
}

/// A change to a [`History`].
pub(super) enum Record {
    Trace(Origin, String),
    Links(LinkChanges),
    Forget,
}

impl Shared {
    pub(super) fn new(host_port: u16, tell: fn(&str)) -> Self {
        let status = Status {
            trouble: Some(Trouble::Connecting(host_port)),
            runner: Runner::Nobody,
            agents: Vec::new(),
            hit: None,
            notice: None,
            settings: Settings { pace: 0, reload_on_save: false },
        };
        Self {
            host_port,
            changes: watch::Sender::new(()),
            tell,
            status: Mutex::new(status),
            histories: Mutex::default(),
            page_seen: Mutex::default(),
            links_tab_seen: Mutex::default(),
        }
    }

    pub(super) fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.status)
    }

    /// Changes the status, and tells the pages.
    pub(super) fn change(&self, change: impl FnOnce(&mut Status)) {
        change(&mut self.status());
        self.changes.send_replace(());
    }

    /// Tells the pages and the terminal, if this is news.
    pub(super) fn set_trouble(&self, trouble: Option<Trouble>) {
        let earlier = std::mem::replace(&mut self.status().trouble, trouble);
        if earlier == trouble {
            return;
        }
        self.changes.send_replace(());
        match (earlier, trouble) {
            // A host may fall silent between any two of its runs, so only the page is told.
            (_, Some(Trouble::Silent(_))) | (Some(Trouble::Silent(_)), None) => {}
            (_, Some(trouble)) => (self.tell)(&trouble.to_string()),
            (_, None) => (self.tell)(&format!("Attached to Soar on port {}.", self.host_port)),
        }
    }

    pub(super) fn lose_host(&self, trouble: Trouble, agents: Vec<AgentRow>) {
        let mut status = self.status();
        status.runner = Runner::Nobody;
        status.agents = agents;
        status.hit = None;
        drop(status);
        self.set_trouble(Some(trouble));
    }

    pub(super) fn histories(&self) -> MutexGuard<'_, HashMap<String, History>> {
        lock(&self.histories)
    }

    /// Moves records to the histories of the agents that they name, unless a page is reading those.
    pub(super) fn add_records(&self, records: &mut Vec<(String, Record)>) {
        if records.is_empty() {
            return;
        }
        let Ok(mut histories) = self.histories.try_lock() else { return };
        for (name, record) in records.drain(..) {
            match record {
                Record::Trace(origin, text) => {
                    let trace = &mut histories.entry(name).or_default().trace;
                    // Nobody has played a turn.
                    trace.push(0, origin, &text);
                    trace.end_turn(0);
                }
                Record::Links(changes) => {
                    let links = &mut histories.entry(name).or_default().links;
                    links.truncate(MAX_LINK_CHANGES - 1);
                    links.push_front(changes);
                }
                Record::Forget => drop(histories.remove(&name)),
            }
        }
        drop(histories);
        self.changes.send_replace(());
    }

    pub(super) fn note_links_tab(&self) {
        *lock(&self.links_tab_seen) = Some(Instant::now());
    }

    pub(super) fn is_links_tab_open(&self) -> bool {
        lock(&self.links_tab_seen).is_some_and(|seen| seen.elapsed() < LINKS_GRACE)
    }

    pub(super) fn note_page(&self) {
        *lock(&self.page_seen) = Some(Instant::now());
    }

    pub(super) fn is_page_open(&self) -> bool {
        if self.changes.receiver_count() > 0 {
            self.note_page();
        }
        lock(&self.page_seen).is_some_and(|seen| seen.elapsed() < PAGE_GRACE)
    }
}
