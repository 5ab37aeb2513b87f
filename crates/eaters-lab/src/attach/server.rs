//! What the page of an attached lab can ask for.

use std::{
    sync::{Arc, Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use eaters_arena::GameName;
use eaters_game::drawing::{BoardLayout, Frame, PlayerView};
use eaters_sandbox::lock;
use serde::Deserialize;
use soar_sml::inspect::Breakpoint;
use tokio::sync::watch;

use super::{
    AttachConfig, Trouble,
    session::{Order, Request},
    shared::{AgentRow, Shared},
};
use crate::{
    error::{InternalError, LabError, RequestError},
    folders::Folders,
    journal::Typed,
    page::{Answer, Facts, Host, Present, Runner, Seated, Settings, View},
    protocol::{Query, Response},
    server::TraceQuery,
};

type Result<T> = std::result::Result<T, RequestError>;

/// How often a request that waits for the host checks whether that has fallen silent.
const CHECK_EVERY: Duration = Duration::from_millis(100);
/// The panes take at most one part in this many of a running host's time.
const PANES_SHARE: u32 = 50;
const LONGEST_REST: Duration = Duration::from_secs(5);

/// One call of the page's.
#[derive(Debug, Deserialize)]
#[serde(tag = "call", rename_all = "kebab-case")]
pub(crate) enum Call {
    Facts,
    View,
    Trace(TraceQuery),
    Links {
        name: String,
    },
    Look {
        name: String,
        at: Query,
    },
    List {
        folder: String,
        extensions: Vec<String>,
    },
    Run,
    Stop,
    Step,
    EndRun,
    Set(Settings),
    Execute(Typed),
    Break {
        name: String,
        at: Breakpoint,
        on: bool,
    },
    Reload {
        name: String,
    },
    Dismiss,
    /// Any call that needs the lab to own the game, such as going back.
    #[serde(other)]
    Other,
}

pub(crate) struct Server {
    shared: Arc<Shared>,
    folders: Folders,
    requests: mpsc::Sender<Request>,
    /// When a pane may next hold up a running host.
    next_look: Mutex<Instant>,
}

impl Server {
    /// Starts to look for the host.
    pub(crate) fn open(config: &AttachConfig) -> std::result::Result<Self, LabError> {
        let folders = Folders::new(&config.folders)?;
        let shared = Arc::new(Shared::new(config.host_port, config.tell));
        let (requests, receiver) = mpsc::channel();
        let for_thread = Arc::clone(&shared);
        thread::Builder::new().spawn(move || super::follow_host(&for_thread, &receiver))?;
        Ok(Self { shared, folders, requests, next_look: Mutex::new(Instant::now()) })
    }

    /// Gives a receiver that is marked at each change to what the page shows.
    pub(crate) fn changes(&self) -> watch::Receiver<()> {
        self.shared.changes.subscribe()
    }

    pub(crate) fn answer(&self, call: Call) -> Result<Answer> {
        self.shared.note_page();
        let order = match call {
            Call::Facts => return Ok(Answer::Facts(Box::new(facts()))),
            Call::View => return Ok(Answer::View(Box::new(self.view()))),
            Call::Trace(query) => {
                let histories = self.shared.histories();
                let excerpt =
                    histories.get(&query.name).map(|history| history.trace.excerpt(&query));
                return Ok(Answer::Trace(excerpt.unwrap_or_default()));
            }
            Call::Links { name } => {
                self.shared.note_links_tab();
                let links = self.shared.histories().get(&name).map(|history| history.links.clone());
                return Ok(Answer::Links(links.unwrap_or_default().into()));
            }
            Call::Look { name, at } => return self.look(name, at),
            Call::List { folder, extensions } => {
                return Ok(Answer::Listing(self.folders.list(&folder, &extensions)?));
            }
            Call::Set(settings) => {
                self.shared.change(|status| status.settings = Settings { pace: 0, ..settings });
                return Ok(Answer::Done);
            }
            Call::Dismiss => {
                self.shared.change(|status| status.notice = None);
                return Ok(Answer::Done);
            }
            Call::Other => return Err(RequestError::NotWhileAttached),
            Call::Run => Order::Run,
            Call::Stop => Order::Stop,
            Call::Step => Order::Step,
            Call::EndRun => Order::EndRun,
            Call::Execute(typed) => Order::Execute(typed),
            Call::Break { name, at, on } => Order::Break { name, at, on },
            Call::Reload { name } => Order::Reload(name),
        };
        self.shared.status().notice = None;
        self.ask(order).map(|_| Answer::Done)
    }

    fn look(&self, name: String, at: Query) -> Result<Answer> {
        let is_running = || self.shared.status().runner == Runner::Host;
        while is_running() && Instant::now() < *lock(&self.next_look) {
            thread::sleep(CHECK_EVERY / 10);
        }
        let start = Instant::now();
        let response = self.ask(Order::Look { name, at });
        let rest = LONGEST_REST.min(start.elapsed() * PANES_SHARE);
        *lock(&self.next_look) = start + rest;
        Ok(response?.into_pane().ok_or(InternalError::WrongAnswer)?)
    }

    /// Has an order carried out. One that is refused because the host is silent is never carried out.
    fn ask(&self, order: Order) -> Result<Response> {
        let trouble = || self.shared.status().trouble.map(RequestError::Host);
        if let Some(trouble) = trouble() {
            return Err(trouble);
        }
        let (sender, receiver) = mpsc::channel();
        let sender = Arc::new(sender);
        let request = Request { order, reply: Arc::downgrade(&sender) };
        let has_ended = |_| RequestError::Host(Trouble::Ended(self.shared.host_port));
        self.requests.send(request).map_err(has_ended)?;
        loop {
            if let Ok(answer) = receiver.recv_timeout(CHECK_EVERY) {
                return Ok(answer?);
            }
            if let Some(trouble) = trouble() {
                return Err(trouble);
            }
            // A page that is waiting for an answer is open.
            self.shared.note_page();
        }
    }

    fn view(&self) -> View {
        let status = self.shared.status().clone();
        let there = status.agents.iter().filter(|row| row.is_there);
        let conditions: Vec<_> = there.map(|row| row.condition.clone()).collect();
        let player = |row: &AgentRow| PlayerView {
            name: row.condition.name.clone(),
            label: if row.is_there { row.condition.label.clone() } else { String::new() },
            color: "blue",
            mark: 'A',
            ..PlayerView::default()
        };
        let running = matches!(status.runner, Runner::Lab | Runner::Host);
        View {
            game_id: 0,
            replay: None,
            layout: BoardLayout { game: GameName::NoGame.info().name, ..BoardLayout::default() },
            frame: Frame {
                players: status.agents.iter().map(player).collect(),
                ..Frame::default()
            },
            belief: None,
            last: 0,
            series: Vec::new(),
            ending: None,
            present: Present {
                turn: 0,
                is_over: false,
                players: conditions.iter().map(Seated::of).collect(),
                flags: Vec::new(),
            },
            conditions,
            running,
            awaited: None,
            debugger: None,
            map: String::new(),
            seed: String::new(),
            settings: status.settings,
            notice: status.notice,
            hit: if running { None } else { status.hit },
            failure: None,
            death: None,
            case: None,
            host: Some(Host {
                port: self.shared.host_port,
                runner: status.runner,
                trouble: status.trouble.map(|trouble| trouble.to_string()),
            }),
        }
    }
}

fn facts() -> Facts {
    Facts {
        game: GameName::NoGame.info().name,
        title: GameName::NoGame.info().title,
        open_seats: false,
        max_seats: 0,
        maps: Vec::new(),
        palette: None,
        examples: Vec::new(),
        built_in: Vec::new(),
    }
}
