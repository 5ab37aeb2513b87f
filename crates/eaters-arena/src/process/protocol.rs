//! The protocol of every worker: numbered requests go in, and events and answers come out.

use std::sync::Arc;

use eaters_game::Game;
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};
use soar_sml::Kernel;

use super::Parent;
use crate::{
    Event, Match, Options, PlayError, Player,
    replay::{Entry, Opening},
};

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
    /// An empty one.
    pub fn new(parent: &'p Parent) -> Self {
        Self { parent, unsent: Vec::new() }
    }

    /// Adds an event to the next message.
    pub fn push(&mut self, event: impl Into<E>) {
        self.unsent.push(event.into());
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

    /// Begins a replay, with the players that are seated already.
    pub fn game_started<G: Game>(&mut self, setup: &G::Setup, game: &Match<G>)
    where
        E: From<Event<G>>,
    {
        let soar = game.kernel().map(Kernel::version);
        self.push(Event::Opening(Opening::new(setup, game.seed(), soar)));
        game.players().for_each(|(_, player)| self.player_joined(player));
    }

    /// Adds a player to the replay.
    pub fn player_joined<G: Game>(&mut self, Player { label, start_options, .. }: &Player<G>)
    where
        E: From<Event<G>>,
    {
        self.push(Event::Entry(Entry::Join {
            player: label.clone(),
            start_options: start_options.clone(),
        }));
    }

    /// Adds the latest turn to the replay.
    pub fn turn_played<G: Game>(&mut self, game: &Match<G>)
    where
        E: From<Event<G>>,
    {
        self.push(Event::Entry(Entry::Turn(game.last_actions().to_vec())));
    }
}

impl Parent {
    /// A match whose agents are timed by this process's watchdog.
    ///
    /// # Errors
    /// If the set-up describes no game.
    pub fn new_match<G: Game>(
        &self,
        setup: &G::Setup,
        seed: Seed,
        options: Options,
        kernel: Option<Kernel>,
    ) -> Result<Match<G>, PlayError> {
        let game = Match::new(setup, seed, options)?.with_watchdog(Arc::clone(self.watchdog()));
        Ok(kernel.into_iter().fold(game, Match::with_kernel))
    }
}
