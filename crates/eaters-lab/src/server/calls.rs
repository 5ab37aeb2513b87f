//! What the page can ask for.

use std::{path::Path, sync::Arc};

use eaters_arena::{Player, PlayerKind};
use eaters_files::MapSource;
use eaters_game::{GameSetup, LabSupport, Seat};
use serde::Deserialize;
use serde_json::{Value, json};
use soar_sml::inspect::Breakpoint;

use super::{Server, position::Moment, recording::Recording, saving::Case, trace::TraceQuery};
use crate::{
    error::Result,
    journal::{Change, OnLoadError, Typed},
    page::Settings,
    protocol::{Command, Query},
};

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
    List {
        folder: String,
        extensions: Vec<String>,
    },
    /// The board after a turn, as text.
    Drawing {
        turn: Option<u32>,
    },
    Drawings {
        turn: Option<u32>,
    },
    Position(Moment),

    Run,
    Stop,
    Step,
    Set(Settings),
    Press {
        action: Value,
    },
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
    /// Another game: on a map by name or file, on a drawing, or else on the same map.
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
    Park {
        name: String,
    },
    /// A new worker, with the same players or without the one that ended the last.
    #[serde(rename_all = "camelCase")]
    Restart {
        #[serde(alias = "acquit")]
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

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Choice {
    File(String),
    Named(String),
    Human,
}

impl<G: LabSupport> Server<G> {
    /// Meets a call, which may wait on the worker for as long as that lives.
    pub(crate) fn answer(&self, call: Call) -> Result<Value> {
        let done = |()| Value::Null;
        match call {
            Call::Facts => Ok(json!(self.facts())),
            Call::View { turn, believer } => {
                let mut view = json!(self.view(turn, believer)?);
                // Here and in a trace, a field keeps the name that it had in the first release too.
                view["take"] = view["gameId"].clone();
                Ok(view)
            }
            Call::Trace(wanted) => {
                let state = self.state();
                let excerpt = state.traces.get(&wanted.name).map(|trace| trace.excerpt(&wanted));
                let mut excerpt = json!(excerpt.unwrap_or_default());
                for passage in excerpt["passages"].as_array_mut().into_iter().flatten() {
                    passage["voice"] = passage["origin"].clone();
                }
                Ok(excerpt)
            }
            Call::Look { name, at, turn } => self.look(name, at, turn),
            Call::List { folder, extensions } => {
                Ok(json!(self.folders.list(&folder, &extensions)?))
            }
            Call::Drawing { turn } => {
                let recording = self.state().shown();
                Ok(json!(recording.after(turn)?.game.to_string()))
            }
            Call::Drawings { turn } => Ok(json!(self.drawings(turn)?)),
            Call::Position(moment) => Ok(json!(self.position(&moment)?)),
            Call::Run => self.resume(Command::Run),
            Call::Stop => self.ask(Command::Stop),
            Call::Step => self.resume(Command::Change(Change::Step)),
            Call::Set(settings) => {
                self.shared.change(|state| state.settings = settings);
                self.ask(Command::Set(settings))
            }
            Call::Press { action } => self.ask(Command::Press(serde_json::from_value(action)?)),
            Call::Execute(typed) => self.change(Change::Execute(typed)),
            Call::Break { name, at, on } => self.set_breakpoint(name, at, on),
            Call::GoBack { game_id, turn } => self.go_back(game_id, turn).map(done),
            Call::Reset { seed, map, drawing } => self.reset(&seed, map, drawing).map(done),
            Call::New { player, start_options, seat } => {
                let mut player = self.player(player)?;
                player.start_options = serde_json::from_value(start_options)?;
                self.seat(player, seat).map(done)
            }
            Call::Clone { name } => self.clone_player(&name).map(done),
            Call::Destroy { name } if G::INFO.open_seats => self.change(Change::Leave(name)),
            Call::Destroy { .. } => Err("Every seat is always taken: press New.".into()),
            Call::Reload { name } => self.change(Change::Reload(name)),
            Call::Park { name } => self.change(Change::Park(name)),
            Call::Restart { keep_all } => self.restart(keep_all).map(done),
            Call::Dismiss => Ok(json!(self.shared.change(|state| state.notice.take()))),
            Call::CloseReplay => {
                self.shared.change(|state| state.opened = None);
                Ok(Value::Null)
            }
            Call::SaveMap { file, drawing, replace } => self.save_map(&file, &drawing, replace),
            Call::SaveTest(case) => self.save_test(&case),
        }
    }

    pub(crate) fn open_replay(&self, name: &str, replay: &[u8]) -> Result<Value> {
        let recording = Arc::new(Recording::of_replay(name, replay)?);
        self.shared.change(|state| state.opened = Some(recording));
        // A replay can be watched even when the worker has died.
        Ok(self.ask(Command::Stop).unwrap_or_default())
    }

    /// Whoever plays on has read the notice, such as that of an interrupt.
    fn resume(&self, command: Command<G>) -> Result<Value> {
        self.state().notice = None;
        self.forget_past();
        self.ask(command)
    }

    fn set_breakpoint(&self, name: String, at: Breakpoint, on: bool) -> Result<Value> {
        let conditions = self.state().report.conditions.clone();
        let player = conditions.into_iter().find(|it| it.name == name).ok_or("It has left.")?;
        let mut breakpoints = player.breakpoints;
        breakpoints.retain(|other| *other != at);
        breakpoints.extend(on.then_some(at));
        self.change(Change::SetBreakpoints(name, breakpoints))
    }

    fn reset(&self, seed: &str, map: Option<String>, drawing: Option<String>) -> Result {
        let not_a_seed = || format!("`{seed}` is not a seed: give a whole number.");
        let seed = G::INFO.parse_seed(seed.trim()).ok_or_else(not_a_seed)?;
        let setup = self.state().setup.clone();
        let is_built_in = |map: &str| G::Setup::maps().iter().any(|built_in| built_in.name == map);
        let setup = match (&drawing, &map) {
            (Some(drawing), _) => setup.with_drawing(drawing).map_err(|it| it.with_position())?,
            (_, Some(map)) if is_built_in(map) => {
                setup.with_map(&MapSource::BuiltIn(map.clone()))?
            }
            (_, Some(map)) => setup.with_map(&MapSource::File(self.folders.file(map)?))?,
            (None, None) => setup,
        };
        self.forget_past();
        self.change(Change::Reset(setup.clone(), seed))?;
        self.shared.change(|state| {
            (state.setup, state.seed, state.opened, state.notice) = (setup, seed, None, None);
            state.map = map.unwrap_or_else(|| state.map.clone());
        });
        Ok(())
    }

    /// The page names only built-in players and Soar files, and so cannot start a program.
    fn player(&self, choice: Choice) -> Result<Player<G>> {
        let roster = &self.plan.roster;
        let mut names = roster.names().into_iter();
        match choice {
            Choice::File(path) => {
                let mut player = Player::soar(self.folders.file(&path)?);
                player.label = self.folders.label(Path::new(&player.label));
                Ok(player)
            }
            Choice::Named(name) if names.any(|it| it == name) => {
                Ok(roster.player(&name, self.folders.home())?)
            }
            Choice::Named(name) => Err(format!("There is no built-in player named {name}.").into()),
            Choice::Human if G::INFO.open_seats => Ok(Player::new("human", PlayerKind::Human)),
            Choice::Human => Err("This game cannot be played by hand.".into()),
        }
    }

    fn seat(&self, player: Player<G>, seat: Seat) -> Result {
        if G::INFO.open_seats {
            return self.change(Change::Join(player)).map(drop);
        }
        let before = self.state().report.players.clone();
        let mut players = before.clone();
        if players.len() < G::INFO.max_seats {
            players.push(player);
        } else {
            *players.get_mut(seat.0).ok_or("There is no such seat.")? = player;
        }
        self.start(players, OnLoadError::Refuse)
            .or_else(|refusal| self.start(before, OnLoadError::SeatAnyway).and(Err(refusal)))
    }

    pub(super) fn find_player(&self, name: &str) -> Result<(usize, Player<G>)> {
        let report = &self.state().report;
        let mut seated = report.conditions.iter().zip(&report.players).enumerate();
        let found = seated.find(|(_, (condition, _))| condition.name == name);
        Ok(found.map(|(seat, (_, player))| (seat, player.clone())).ok_or("It has left.")?)
    }

    fn clone_player(&self, name: &str) -> Result {
        let (seat, mut player) = self.find_player(name)?;
        player.start_options = G::StartOptions::default();
        self.seat(player, Seat((seat + 1) % G::INFO.max_seats))
    }

    fn restart(&self, keep_all: bool) -> Result {
        let mut players = self.state().report.players.clone();
        let culprit = self.state().death.as_ref().and_then(|death| death.seat);
        if let Some(seat) = culprit.filter(|seat| !keep_all && seat.0 < players.len()) {
            players.remove(seat.0);
        }
        let conditions = self.state().report.conditions.clone();
        self.start_worker()?;
        self.start(players, OnLoadError::SeatAnyway)?;
        self.restore_breakpoints(conditions)
    }
}
