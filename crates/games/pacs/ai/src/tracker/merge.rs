//! Making fewer worlds out of many. Any worlds may be merged: that loses precision, but is sound.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use pacs_engine::{CellSet, PacId};
use rustc_hash::FxBuildHasher;

use super::spots::{SpotTable, Spots};
use super::world::World;

/// A bit for each of the cells that best tell worlds apart, the best one highest.
type Key = u128;

/// About how many worlds are looked at to rank the cells.
const SAMPLE: usize = 128;

/// How many times more room a world gets if it did not enter the cell of a cut. The cell is proved
/// empty only when all such worlds are refuted, which is likelier the less they are merged.
const DISSENT_WEIGHT: usize = 20;

/// Merges worlds that entered the same cells. If more than `limit` remain, it also merges those
/// that differ only in the least informative cells. Says whether it had to.
pub(super) fn merge(
    worlds: &mut Vec<World>,
    limit: usize,
    members: &[PacId],
    table: &mut SpotTable,
) -> bool {
    // If there is room for all, any key that tells different worlds apart will do.
    let hash = |world: &World| Key::from(FxBuildHasher.hash_one(world.must));
    let mut keys = if worlds.len() <= limit {
        worlds.iter().map(hash).zip(0..).collect()
    } else {
        keys(worlds)
    };
    keys.sort_unstable_by_key(|&(key, _)| key);
    let alike = Vec::from_iter(keys.chunk_by(|a, b| a.0 == b.0));
    if alike.len() == worlds.len() && alike.len() <= limit {
        return false;
    }
    let mut clusters = Vec::new();
    divide(&alike, limit, &mut clusters);

    let mut rest = &keys[..];
    let mut merged = Vec::with_capacity(clusters.len());
    let mut names = Vec::new();
    merged.extend(clusters.into_iter().filter_map(|size| {
        let cluster = rest.split_off(..size)?.iter().map(|&(_, index)| &worlds[index as usize]);
        unite(cluster, members, table, &mut names)
    }));
    *worlds = merged;
    alike.len() > limit
}

/// The one world that stands for all of `worlds`, if there are any.
pub(super) fn unite<'a>(
    worlds: impl ExactSizeIterator<Item = &'a World> + Clone,
    members: &[PacId],
    table: &mut SpotTable,
    names: &mut Vec<Spots>,
) -> Option<World> {
    let mut united = combine(worlds.clone())?;
    if worlds.len() > 1 {
        for id in members {
            names.clear();
            names.extend(worlds.clone().map(|world| world.spots[id.index()]));
            names.sort_unstable();
            names.dedup();
            united.spots[id.index()] = table.union(names);
        }
    }
    Some(united)
}

/// Cuts sorted runs of equal keys into at most `limit` clusters, and lists their sizes. Each cut is
/// at the best cell that tells the runs apart, and each side gets its share of the limit.
fn divide(runs: &[&[(Key, u32)]], limit: usize, sizes: &mut Vec<usize>) {
    if runs.len() <= limit {
        sizes.extend(runs.iter().map(|run| run.len()));
    } else if limit <= 1 {
        sizes.push(runs.iter().map(|run| run.len()).sum());
    } else {
        let bit = 1 << (runs[0][0].0 ^ runs[runs.len() - 1][0].0).ilog2();
        let (without, with) = runs.split_at(runs.partition_point(|run| run[0].0 & bit == 0));
        let share = limit * with.len() / (with.len() + DISSENT_WEIGHT * without.len());
        let share = share.max(limit.saturating_sub(without.len())).clamp(1, limit - 1);
        divide(without, limit - share, sizes);
        divide(with, share, sizes);
    }
}

/// Merges everything of some worlds but their spots.
fn combine<'a>(mut worlds: impl ExactSizeIterator<Item = &'a World>) -> Option<World> {
    let mut merged = *worlds.next()?;
    if worlds.len() == 0 {
        return Some(merged);
    }
    let size = |world: &World| world.must.len() as u16 + world.spare;
    let mut most = size(&merged);
    for world in worlds {
        most = most.max(size(world));
        merged.must &= world.must;
        merged.may |= world.may;
        merged.weight += world.weight;
        merged.owed = merged.owed.hull(world.owed);
        for (able, other) in merged.able.iter_mut().zip(world.able) {
            *able = able.hull(other);
        }
    }
    merged.spare = most.min(merged.may.len() as u16) - merged.must.len() as u16;
    Some(merged)
}

/// Each world's key and index. A cell tells more the more worlds entered it: it is proved empty if
/// the few others are refuted, which they cannot be once they are merged with the rest.
fn keys(worlds: &[World]) -> Vec<(Key, u32)> {
    let any = worlds.iter().fold(CellSet::EMPTY, |any, world| any | world.must);
    let telling = any - worlds.iter().fold(any, |all, world| all & world.must);
    let sample = worlds.iter().step_by((worlds.len() / SAMPLE) | 1);
    let mut counts = [0_u32; CellSet::CAPACITY];
    for world in sample {
        for cell in world.must & telling {
            counts[cell.index()] += 1;
        }
    }

    let mut cells = Vec::from_iter(telling);
    cells.sort_by_key(|cell| Reverse(counts[cell.index()]));
    let mut bits: [Key; CellSet::CAPACITY] = [0; CellSet::CAPACITY];
    for (cell, shift) in cells.into_iter().zip((0..Key::BITS).rev()) {
        bits[cell.index()] = 1 << shift;
    }
    let key =
        |world: &World| (world.must & telling).iter().fold(0, |key, cell| key | bits[cell.index()]);
    worlds.iter().map(key).zip(0..).collect()
}
