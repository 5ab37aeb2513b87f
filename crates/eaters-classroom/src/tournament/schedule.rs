//! Who plays whom.

use std::{fmt, ops::Range};

use eaters_grid::Seed;
use serde::{Deserialize, Serialize};

use crate::digest::game_seed;

/// A batch has at most this many seeds, so that even two players' games spread over many cores.
const MAX_BATCH_SEEDS: u32 = 10;

/// Who plays whom. Each table plays each of its seeds once for every rotation of its seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Everyone plays every seed alone.
    Solo,
    /// Every pair plays every seed.
    RoundRobin,
    /// For each seed, the players are drawn into tables of up to this many, as even as can be.
    Tables(usize),
}

impl Format {
    /// The most players at a table.
    pub const MAX_TABLE: usize = 6;

    pub(super) fn seats(self) -> usize {
        match self {
            Self::Solo => 1,
            Self::RoundRobin => 2,
            Self::Tables(size) => size,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Solo => f.write_str("solo on common maps"),
            Self::RoundRobin => f.write_str("round robin"),
            Self::Tables(size) => write!(f, "tables of up to {size}"),
        }
    }
}

/// One piece of work: a table playing some rounds. Round k has the tournament's seed plus k.
#[derive(Debug, PartialEq)]
pub(super) struct Batch {
    /// The indices of its players.
    pub(super) table: Vec<usize>,
    pub(super) rounds: Range<u32>,
}

pub(super) fn schedule(format: Format, names: &[&str], seed: Seed, rounds: u32) -> Vec<Batch> {
    let all = 0..names.len();
    let tables: Vec<Vec<usize>> = match format {
        Format::Solo => all.map(|player| vec![player]).collect(),
        Format::RoundRobin => all.flat_map(|b| (0..b).map(move |a| vec![a, b])).collect(),
        Format::Tables(size) if names.len() <= size => vec![all.collect()],
        Format::Tables(size) => {
            return (0..rounds).flat_map(|round| draw_tables(names, size, seed, round)).collect();
        }
    };
    let blocks = (0..rounds)
        .step_by(MAX_BATCH_SEEDS as usize)
        .map(|first| first..rounds.min(first + MAX_BATCH_SEEDS));
    let tables = tables.iter().filter(|table| table.len() >= format.seats().min(2));
    tables
        .flat_map(|table| blocks.clone().map(|rounds| Batch { table: table.clone(), rounds }))
        .collect()
}

/// Draws one round's tables. With tables of two, an odd player out has a bye.
fn draw_tables(names: &[&str], size: usize, seed: Seed, round: u32) -> Vec<Batch> {
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by_cached_key(|&player| game_seed(seed, names[player], round));
    let tables = names.len().div_ceil(size);
    let table = |first| order.iter().copied().skip(first).step_by(tables).collect::<Vec<_>>();
    let tables = (0..tables).map(table).filter(|table| table.len() > 1);
    tables.map(|table| Batch { table, rounds: round..round + 1 }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyone_sits_at_one_even_table_in_each_round() {
        let names: Vec<_> = (0..20).map(|player| player.to_string()).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        for (players, size) in (2..=20).flat_map(|players| (3..=6).map(move |size| (players, size)))
        {
            let batches = schedule(Format::Tables(size), &names[..players], Seed(3), 12);
            for round in 0..12 {
                let tables = batches
                    .iter()
                    .filter(|batch| batch.rounds.contains(&round))
                    .map(|batch| &batch.table);
                let mut seated: Vec<_> = tables.clone().flatten().copied().collect();
                seated.sort();
                assert!(seated.into_iter().eq(0..players));
                let least = tables.clone().map(Vec::len).min();
                let most = tables.map(Vec::len).max();
                assert!(most <= Some(size) && most <= least.map(|least| least + 1));
            }
        }
    }
}
