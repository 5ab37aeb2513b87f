//! What the tracker believes, for the lab's page.

use pacs_ai::{Belief, Effort, Enemy, Tracker};
use pacs_engine::{Cell, Maze};
use serde_json::{Value, json};

use super::Pacs;
use crate::game::Seat;

pub(super) fn tracker(seat: Seat) -> impl FnMut(&Pacs) -> Value {
    let mut tracker: Option<Tracker> = None;
    move |game| {
        let view = game.view(seat);
        let belief = match &mut tracker {
            Some(tracker) => tracker.update(&game.last_answers()[seat.0].orders, &view),
            none => none.insert(Tracker::new(game.maze(), &view, Effort::Full)).belief(),
        };
        picture(belief, game.maze())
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
