//! The chases that a course may lead to after its first turn.

use pacs_engine::{CellSet, Pac};
use rustc_hash::FxHashMap;

use super::futures::Futures;
use super::route::Odds;
use super::tactics::{Stakes, chase};
use crate::bots::situation::Situation;

/// For how many turns the enemies' futures are sure enough to fight by, and what is left of a chase
/// for each turn until it begins.
const TURNS: usize = 9;
const FADE: f32 = 0.82;

/// How much of a kill or a death it is to be where a chase can be won or lost.
const HUNTING: f32 = 0.4;
const HUNTED: f32 = 0.6;

pub(super) struct Encounters<'a> {
    at: &'a Situation<'a>,
    futures: &'a Futures,
    stakes: Stakes,
    /// By turn, the cells that some enemy may be near.
    near: Vec<CellSet>,
    known: FxHashMap<(usize, Pac), Odds>,
}

impl<'a> Encounters<'a> {
    pub(super) fn new(at: &'a Situation<'a>, futures: &'a Futures) -> Self {
        let near = futures.enemies[..TURNS].iter().map(|enemies| {
            enemies.iter().fold(CellSet::EMPTY, |all, enemy| all | *at.chart.near(enemy.pac.cell))
        });
        let (stakes, known) = (Stakes::new(at), FxHashMap::default());
        Self { at, futures, stakes, near: near.collect(), known }
    }

    /// What one of our pacs stands to win and lose if it ends a turn like this.
    pub(super) fn odds(&mut self, turn: usize, ours: &Pac) -> Odds {
        if !self.near.get(turn).is_some_and(|near| near.contains(ours.cell)) {
            return Odds::default();
        }
        let Self { at, futures, stakes, known, .. } = self;
        *known.entry((turn, *ours)).or_insert_with(|| {
            let mut odds = Odds::default();
            for enemy in &futures.enemies[turn] {
                if at.chart.near(enemy.pac.cell).contains(ours.cell) {
                    let weight = enemy.chance * FADE.powi(turn as i32);
                    odds.prize += weight * HUNTING * stakes.theirs * chase(at, ours, &enemy.pac);
                    odds.risk += weight * HUNTED * stakes.ours * chase(at, &enemy.pac, ours);
                }
            }
            odds
        })
    }
}
