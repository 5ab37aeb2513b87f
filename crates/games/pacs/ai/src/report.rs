//! The certain part of a belief, as JSON.

use std::time::Duration;

use pacs_engine::{Cell, Maze};
use serde::Serialize;

use crate::belief::{Belief, Enemy};

/// One line of [`track`](crate::track)'s output. It serialises as:
///
/// ```json
/// {"version": 1, "turn": 2, "empty": [[1, 1], [6, 1]], "micros": 40,
///  "enemies": [{"id": 0, "cells": [[6, 1]], "types": ["ROCK"], "cooldowns": [0]}]}
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Report {
    version: u8,
    turn: usize,
    empty: Vec<[u8; 2]>,
    enemies: Vec<EnemyReport>,
    micros: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct EnemyReport {
    id: usize,
    cells: Vec<[u8; 2]>,
    types: Vec<&'static str>,
    cooldowns: Vec<u8>,
}

impl Report {
    /// The report of the belief at the start of `turn`, counted from 1, which took `time` to form.
    pub fn new(maze: &Maze, belief: &Belief, turn: usize, time: Duration) -> Self {
        let xy = |cell: Cell| [maze.point(cell).x, maze.point(cell).y];
        let enemy = |enemy: &Enemy| EnemyReport {
            id: enemy.id().index(),
            cells: enemy.cells().map(|(cell, _)| xy(cell)).collect(),
            types: enemy.kinds().map(|(kind, _)| kind.name()).collect(),
            cooldowns: enemy.cooldowns().collect(),
        };
        Self {
            version: 1,
            turn,
            empty: belief.empty().iter().map(xy).collect(),
            enemies: belief.enemies().iter().map(enemy).collect(),
            micros: time.as_micros().try_into().unwrap_or(u64::MAX),
        }
    }
}
