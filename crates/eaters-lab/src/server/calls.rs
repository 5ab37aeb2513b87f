//! What the page can ask for.

use std::sync::Arc;

use eaters_arena::{AnyAction, AnyStartOptions};
use eaters_game::Seat;
use serde::Deserialize;
use serde_json::Value;
use soar_sml::{host::ExcisedRules, inspect::Breakpoint};

use super::{
    Result, Server, players::Choice, position::PositionQuery, recording::Recording, scenario::Case,
    trace::TraceQuery,
};
use crate::{
    error::RequestError,
    journal::{Change, Typed},
    page::{Answer, Settings},
    protocol::{Command, Key, Query},
};

/// One call of the page's. Actions and start options stay JSON until the game's types read them,
/// so that this is compiled once and not for each game.
#[derive(Debug, Deserialize)]
#[serde(tag = "call", rename_all = "kebab-case")]
pub(crate) enum Call {
    Facts,
    View {
        turn: Option<u32>,
        believer: Option<Seat>,
    },
    Trace(TraceQuery),
    Look {
        name: String,
        at: Query,
        turn: Option<u32>,
    },
    /// Plays the game again as far as an earlier turn, so that a view of that turn is complete.
    Visit {
        turn: u32,
    },
    /// Asks what an agent would lose by a rewind to an earlier turn.
    WorkSince {
        name: String,
        turn: u32,
    },
    List {
        folder: String,
        extensions: Vec<String>,
    },
    Drawings {
        turn: Option<u32>,
    },
    Position(PositionQuery),

    Run,
    Stop,
    Step,
    Set(Settings),
    Press(Key<Value>),
    Execute(Typed),
    /// Sets a breakpoint, or clears it.
    Break {
        name: String,
        at: Breakpoint,
        on: bool,
    },
    #[serde(rename_all = "camelCase")]
    GoBack {
        game_id: u64,
        turn: u32,
    },
    /// Starts another game: on a map by name or file, on a drawing, or else on the same map.
    Reset {
        seed: String,
        map: Option<String>,
        drawing: Option<String>,
    },
    /// In a game whose seats are always taken, the player takes `seat` and the game starts again.
    New {
        player: Choice,
        #[serde(rename = "entrant")]
        start_options: Value,
        seat: Seat,
    },
    Clone {
        name: String,
    },
    Destroy {
        name: String,
    },
    Reload {
        name: String,
    },
    Halt {
        name: String,
    },
    /// Starts a new worker, with the same players or without the one that ended the last.
    #[serde(rename_all = "camelCase")]
    Restart {
        keep_all: bool,
    },
    Dismiss,
    CloseReplay,

    SaveMap {
        file: String,
        drawing: String,
        replace: bool,
    },
    SaveTest(Case),
}

impl Server {
    /// Meets a call, which may wait on the worker for as long as that lives.
    pub(crate) fn answer(&self, call: Call) -> Result<Answer> {
        let done = |()| Answer::Done;
        match call {
            Call::Facts => Ok(Answer::Facts(Box::new(self.facts()))),
            Call::View { turn, believer } => Ok(Answer::View(Box::new(self.view(turn, believer)?))),
            Call::Trace(query) => Ok(Answer::Trace(self.trace(&query))),
            Call::Look { name, at, turn } => self.look(name, at, turn),
            Call::Visit { turn } => self.visit(turn).map(done),
            Call::WorkSince { name, turn } => self.work_since(name, turn),
            Call::List { folder, extensions } => {
                Ok(Answer::Listing(self.folders.list(&folder, &extensions)?))
            }
            Call::Drawings { turn } => self.drawings(turn).map(Answer::Drawings),
            Call::Position(query) => self.position(&query).map(Answer::Position),

            Call::Run => self.resume(Command::Run).map(done),
            Call::Stop => self.command(Command::Stop).map(done),
            Call::Step => self.resume(Command::Change(Change::Step)).map(done),
            Call::Set(settings) => {
                self.shared.change(|state| state.settings = settings);
                self.command(Command::Set(settings)).map(done)
            }
            Call::Press(Key::Action(action)) => {
                let action =
                    AnyAction::read(self.game(), &action).map_err(RequestError::Malformed)?;
                self.command(Command::Press(Key::Action(action))).map(done)
            }
            Call::Press(Key::Switch(name)) => {
                self.command(Command::Press(Key::Switch(name))).map(done)
            }
            Call::Execute(typed) => self.change(Change::Execute(typed)).map(done),
            Call::Break { name, at, on: true } => {
                self.change(Change::AddBreakpoint(name, at)).map(done)
            }
            Call::Break { name, at, on: false } => {
                self.change(Change::RemoveBreakpoint(name, at)).map(done)
            }
            Call::GoBack { game_id, turn } => self.go_back(game_id, turn).map(done),
            Call::Reset { seed, map, drawing } => self.reset(&seed, map, drawing).map(done),
            Call::New { player, start_options, seat } => {
                let options = AnyStartOptions::read(self.game(), &start_options);
                self.add_player(player, options.map_err(RequestError::Malformed)?, seat).map(done)
            }
            Call::Clone { name } => self.clone_player(&name).map(done),
            Call::Destroy { name } => self.remove_player(name).map(done),
            Call::Reload { name } => {
                self.change(Change::Reload(name, ExcisedRules::Restore)).map(done)
            }
            Call::Halt { name } => self.change(Change::Halt(name)).map(done),
            Call::Restart { keep_all } => self.restart(keep_all).map(done),
            Call::Dismiss => {
                self.shared.change(|state| state.notice = None);
                Ok(Answer::Done)
            }
            Call::CloseReplay => {
                self.shared.change(|state| state.opened = None);
                Ok(Answer::Done)
            }

            Call::SaveMap { file, drawing, replace } => {
                self.save_map(&file, &drawing, replace).map(Answer::SavedMap)
            }
            Call::SaveTest(case) => self.save_test(&case).map(Answer::SavedTest),
        }
    }

    pub(crate) fn open_replay(&self, name: &str, replay: &[u8]) -> Result {
        let recording = Arc::new(Recording::of_replay(self.game(), name, replay)?);
        self.shared.change(|state| state.opened = Some(recording));
        // A replay can be watched even when the worker has died.
        let _ = self.command(Command::Stop);
        Ok(())
    }

    /// Plays on. Whoever does that has read the notice, such as that of an interrupt.
    fn resume(&self, command: Command) -> Result {
        self.state().notice = None;
        self.forget_past();
        self.command(command)
    }
}
