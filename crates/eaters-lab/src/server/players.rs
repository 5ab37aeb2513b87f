//! Seating the players that the page asks for.

use std::path::Path;

use eaters_arena::{AnySetup, AnyStartOptions, GameName, Player, PlayerKind, Roster, Source};
use eaters_game::Seat;
use serde::Deserialize;

use super::{Result, Server};
use crate::{
    config::LabConfig,
    error::{RequestError, WorkerError},
    journal::{Change, OnLoadError},
    page::{PlayerCondition, Work},
    protocol::{Command, Query, Response},
};

/// A player as the page names it. That is never a command line, so the page cannot start a program.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Choice {
    File(String),
    Named(String),
    Human,
}

impl Server {
    /// Seats the config's players. One that does not load is reported on the page.
    pub(crate) fn seat_first_players(&self) {
        if let Err(error) = self.start(self.config.players.clone(), OnLoadError::SeatAnyway) {
            log::warn!("{error}");
            self.shared.change(|state| state.notice = Some(error.to_string()));
        }
    }

    /// Starts the game again, with these players loaded afresh.
    pub(crate) fn start(&self, players: Vec<Player>, on_error: OnLoadError) -> Result {
        self.forget_past();
        let (setup, seed) = self.shared.change(|state| {
            // A crash while loading must not lose the players that Restart is to bring back.
            state.players.clone_from(&players);
            state.report.conditions.clear();
            (state.setup.clone(), state.seed)
        });
        let started = self.change(Change::Start(setup, seed, players, on_error));
        if !self.game().info().has_world() && self.state().players.is_empty() {
            // With no game there is always an agent to type commands at.
            self.change(Change::Join(Player::new(
                "",
                PlayerKind::Soar(Source::Text(String::new())),
            )))?;
        }
        started
    }

    /// The config of a lab like this one, in which a player's agent runs with no game.
    pub(crate) fn config_without_game(&self, name: &str) -> Result<LabConfig> {
        let (_, player) = self.find_player(name)?;
        let source = player.source().ok_or_else(|| WorkerError::NotAnAgent(name.to_owned()))?;
        let mut setup = AnySetup::usual(GameName::NoGame);
        setup.limit_turns(None);
        Ok(LabConfig {
            worker: self.config.worker.clone(),
            setup,
            map: String::new(),
            seed: self.state().seed,
            players: vec![Player::new(&player.label, PlayerKind::Soar(source.clone()))],
            roster: Roster::new(GameName::NoGame),
            folders: self.config.folders.clone(),
            soar: self.config.soar.clone(),
            limits: self.config.limits,
            port: 0,
            debugger: None,
            think: 1,
            case: None,
        })
    }

    /// Whether any agent has something that is in none of its files.
    pub(crate) fn has_unsaved_work(&self) -> bool {
        let players = self.state().report.conditions.clone();
        players.into_iter().any(|player| {
            let response = self.ask(Command::Look { name: player.name, at: Query::Work });
            matches!(response, Ok(Response::Work(work)) if work != Work::default())
        })
    }

    pub(super) fn add_player(
        &self,
        choice: Choice,
        start_options: AnyStartOptions,
        seat: Seat,
    ) -> Result {
        let mut player = self.chosen_player(choice)?;
        player.start_options = start_options;
        self.seat(player, seat)
    }

    pub(super) fn clone_player(&self, name: &str) -> Result {
        let (Seat(seat), mut player) = self.find_player(name)?;
        player.start_options = AnyStartOptions::default();
        self.seat(player, Seat((seat + 1) % self.game().info().max_seats))
    }

    pub(super) fn remove_player(&self, name: String) -> Result {
        if !self.game().info().open_seats {
            return Err(RequestError::SeatsAreFixed);
        }
        self.change(Change::Leave(name))
    }

    /// Starts a new worker. The player that ended the last is left out, unless `keep_all`.
    pub(super) fn restart(&self, keep_all: bool) -> Result {
        let mut players = self.state().players.clone();
        let culprit = self.state().death.as_ref().and_then(|death| death.seat);
        if let Some(Seat(seat)) = culprit
            && !keep_all
            && seat < players.len()
        {
            players.remove(seat);
        }
        let conditions = self.state().report.conditions.clone();
        self.start_worker()?;
        self.start(players, OnLoadError::SeatAnyway)?;
        self.restore_breakpoints(&conditions)
    }

    /// Gives a new worker's agents the breakpoints that they had in the old one.
    pub(super) fn restore_breakpoints(&self, old_players: &[PlayerCondition]) -> Result {
        let new_players = self.state().report.conditions.clone();
        for new in new_players {
            let is_same = |old: &&PlayerCondition| old.name == new.name && old.label == new.label;
            let Some(old) = old_players.iter().find(is_same) else { continue };
            for breakpoint in &new.breakpoints {
                if !old.breakpoints.contains(breakpoint) {
                    self.change(Change::RemoveBreakpoint(new.name.clone(), breakpoint.clone()))?;
                }
            }
            for breakpoint in &old.breakpoints {
                if !new.breakpoints.contains(breakpoint) {
                    self.change(Change::AddBreakpoint(new.name.clone(), breakpoint.clone()))?;
                }
            }
        }
        Ok(())
    }

    fn chosen_player(&self, choice: Choice) -> Result<Player> {
        match choice {
            Choice::File(path) => {
                let mut player = Player::soar(self.folders.file(&path)?);
                player.label = self.folders.label(Path::new(&player.label));
                Ok(player)
            }
            Choice::Named(name) if self.config.roster.names().contains(&&*name) => {
                Ok(self.config.roster.player(&name, self.folders.home())?)
            }
            Choice::Named(name) => Err(RequestError::UnknownPlayer(name)),
            Choice::Human if self.game().info().open_seats => {
                Ok(Player::new("human", PlayerKind::Human))
            }
            Choice::Human => Err(RequestError::NoHumans),
        }
    }

    /// Adds a player. Where every seat is always taken, it takes `seat` and the game starts again.
    fn seat(&self, player: Player, seat: Seat) -> Result {
        if self.game().info().open_seats {
            return self.change(Change::Join(player));
        }
        let before = self.state().players.clone();
        let mut players = before.clone();
        if players.len() < self.game().info().max_seats {
            players.push(player);
        } else {
            *players.get_mut(seat.0).ok_or(RequestError::NoSuchSeat)? = player;
        }
        // Starting again discards the agents that are there, so nothing is to be refused after that.
        self.change(Change::TryOut(players.clone()))?;
        let started = self.start(players, OnLoadError::Refuse);
        if started.is_err() {
            self.start(before, OnLoadError::SeatAnyway)?;
        }
        started
    }

    fn find_player(&self, name: &str) -> Result<(Seat, Player)> {
        let state = self.state();
        let seat = state.report.conditions.iter().position(|condition| condition.name == name);
        let found = seat.and_then(|seat| Some((Seat(seat), state.players.get(seat)?.clone())));
        found.ok_or_else(|| RequestError::PlayerLeft(name.to_owned()))
    }
}
