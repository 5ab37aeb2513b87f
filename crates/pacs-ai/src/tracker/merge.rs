//! Making fewer worlds out of many. Any worlds may be merged: that loses detail, never the truth.

use std::cmp::Reverse;

use pacs_engine::{CellSet, PacId};

use super::spots::Atlas;
use super::world::World;

/// A bit for each of the cells that best tell worlds apart, the best one highest.
type Key = u128;

/// Merges worlds that entered the same cells. If more than `limit` remain, it also merges those
/// that differ only in the least telling cells. Says whether it had to.
pub(super) fn merge(
    worlds: &mut Vec<World>,
    limit: usize,
    members: &[PacId],
    atlas: &mut Atlas,
    stamps: &[u16],
) -> bool {
    if worlds.len() < 2 {
        return false;
    }
    let mut keys = keys(worlds, stamps);
    keys.sort_unstable();

    // Neighbours in this order differ first at some bit. The most significant breaks are kept.
    let depth = |pair: &[(Key, u32)]| (pair[0].0 ^ pair[1].0).leading_zeros() as usize;
    let mut breaks = [0; Key::BITS as usize + 1];
    keys.windows(2).for_each(|pair| breaks[depth(pair)] += 1);
    breaks[Key::BITS as usize] = 0;
    let (mut room, mut blurred) = (limit.saturating_sub(1), false);
    for count in &mut breaks {
        blurred |= *count > room;
        *count = room.min(*count);
        room -= *count;
    }

    let mut merged = Vec::with_capacity(limit.min(worlds.len()));
    let (mut names, mut first) = (Vec::new(), 0);
    for end in 1..=keys.len() {
        if end < keys.len() {
            let left = &mut breaks[depth(&keys[end - 1..=end])];
            let Some(fewer) = left.checked_sub(1) else { continue };
            *left = fewer;
        }
        let run = keys[first..end].iter().map(|&(_, index)| &worlds[index as usize]);
        let mut world = worlds[keys[first].1 as usize];
        if run.len() > 1 {
            world = combine(world, run.clone().skip(1));
            for id in members {
                names.clear();
                names.extend(run.clone().map(|world| world.spots[id.index()]));
                names.sort_unstable();
                names.dedup();
                world.spots[id.index()] = atlas.union(&names);
            }
        }
        merged.push(world);
        first = end;
    }
    *worlds = merged;
    blurred
}

/// Everything of a merged world but its spots.
fn combine<'a>(mut merged: World, others: impl Iterator<Item = &'a World>) -> World {
    let size = |world: &World| world.must.len() as u16 + world.spare;
    let mut most = size(&merged);
    for world in others {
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
    merged
}

/// Each world's key and index. A cell tells more the more evenly it splits the worlds.
fn keys(worlds: &[World], stamps: &[u16]) -> Vec<(Key, u32)> {
    let common = worlds.iter().fold(worlds[0].must, |common, world| common & world.must);
    let (mut counts, mut telling) = ([0; CellSet::CAPACITY], CellSet::EMPTY);
    for world in worlds {
        telling |= world.must - common;
        (world.must - common).iter().for_each(|cell| counts[cell.index()] += 1);
    }
    let mut cells = Vec::from_iter(telling);
    let now = *stamps.iter().max().unwrap();
    let decay = 1.0_f32;
    cells.sort_by_cached_key(|cell| {
        Reverse(
            (counts[cell.index()].min(worlds.len() - counts[cell.index()]) as f32
                * decay.powi((now - stamps[cell.index()]).into()))
            .to_bits(),
        )
    });
    let mut bits: [Key; CellSet::CAPACITY] = [0; CellSet::CAPACITY];
    for (cell, shift) in cells.into_iter().zip((0..Key::BITS).rev()) {
        bits[cell.index()] = 1 << shift;
    }
    let key =
        |world: &World| (world.must - common).iter().fold(0, |key, cell| key | bits[cell.index()]);
    worlds.iter().map(key).zip(0..).collect()
}
