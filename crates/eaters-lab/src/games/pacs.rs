//! Pacs in the lab, with the tracker following each player's input.

use std::path::Path;

use eaters_arena::{
    Seat,
    pacs::{self, Pacs, Setup},
};
use eaters_engine::Seed;
use eaters_formats::read_text;
use pacs_ai::{Belief, Effort, Enemy, Tracker};
use pacs_engine::{Cell, Maze};
use serde_json::{Value, json};

use super::Playable;
use crate::error::Result;

const OFFICIAL: &str = "official";

/// One player's tracker, and what it believed after each turn so far. A game has at most 200.
#[derive(Debug, Default)]
pub struct Follower {
    tracker: Option<Tracker>,
    beliefs: Vec<Value>,
}

impl Playable for Pacs {
    const OPEN_SEATS: bool = false;
    const STEPS_BY_DECISION: bool = false;

    type Trackers = [Follower; 2];

    fn maps() -> Vec<(&'static str, &'static str)> {
        vec![(OFFICIAL, "The maze that the contest's referee makes from the seed")]
    }

    fn on_map(setup: &Setup, map: &Path) -> Result<Setup> {
        let mut next = Setup::default();
        if map != Path::new(OFFICIAL) {
            let drawn = Setup::drawn(&read_text(map)?);
            next = drawn.map_err(|it| format!("{}:{}: {}", map.display(), it.line, it.cause))?;
        }
        next.turns = setup.turns;
        Ok(next)
    }

    fn on_drawing(_: &Setup, drawing: &str) -> Result<Setup> {
        Ok(Setup::drawn(drawing)?)
    }

    fn parse_seed(text: &str) -> Option<Seed> {
        text.parse().ok().map(pacs::seed)
    }

    fn as_case(&self, _: Seat) -> Result<(String, toml::Table)> {
        Err("Only a position of Eaters can be saved as a test.".into())
    }

    fn belief(
        followers: &mut [Follower; 2],
        seat: Seat,
        turn: u32,
        game_after: impl Fn(u32) -> Result<Self>,
    ) -> Result<Option<Value>> {
        let Some(Follower { tracker, beliefs }) = followers.get_mut(seat.0) else {
            return Ok(None);
        };
        for next in beliefs.len() as u32..=turn {
            let game = game_after(next)?;
            let view = game.view(seat);
            let belief = match tracker {
                Some(tracker) => tracker.update(&game.last_answers()[seat.0].orders, &view),
                None => tracker.insert(Tracker::new(game.maze(), &view, Effort::Full)).belief(),
            };
            beliefs.push(picture(belief, game.maze()));
        }
        Ok(beliefs.get(turn as usize).cloned())
    }
}

/// Chances are whole percentages, and never 0 for what is possible.
fn picture(belief: &Belief, maze: &Maze) -> Value {
    let percent = |chance: f32| ((chance * 100.0).round() as u8).max(1);
    let spot =
        |(cell, chance): (Cell, f32)| [maze.point(cell).x, maze.point(cell).y, percent(chance)];
    let enemy = |enemy: &Enemy| {
        let kinds =
            enemy.kinds().map(|(kind, chance)| (kind.name().to_lowercase(), percent(chance)));
        json!({
            "id": enemy.id().index(),
            "seen": enemy.in_sight(),
            "cells": enemy.cells().map(spot).collect::<Vec<_>>(),
            "kinds": kinds.collect::<Vec<_>>(),
            "cooldowns": enemy.cooldowns().collect::<Vec<_>>(),
        })
    };
    let maybe = maze.cells().filter(|&cell| !belief.empty().contains(cell));
    json!({
        "pellets": maybe.map(|cell| spot((cell, belief.pellet_chance(cell)))).collect::<Vec<_>>(),
        "enemies": belief.enemies().iter().map(enemy).collect::<Vec<_>>(),
    })
}
