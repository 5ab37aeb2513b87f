//! The scores over time, sampled ever more thinly as a game goes on.

use eaters_arena::{Game, drawing::Series};

use crate::history::Snapshot;

const MAX_POINTS: u32 = 256;
/// Players who have left keep their lines, up to this many in all.
const MAX_SERIES: usize = 14;

#[derive(Clone, Debug)]
pub(super) struct Chart {
    series: Vec<Series>,
    stride: u32,
}

impl Default for Chart {
    fn default() -> Self {
        Self { series: Vec::new(), stride: 1 }
    }
}

impl Chart {
    /// Takes note of a game that has just had a turn, or a change of players.
    pub(super) fn plot<G: Game>(&mut self, now: &Snapshot<G>, is_turn: bool) {
        let turn = now.game.turn();
        if turn / self.stride >= MAX_POINTS {
            self.stride *= 2;
            for series in &mut self.series {
                series.points.retain(|(turn, _)| turn.is_multiple_of(self.stride));
            }
        }
        if !is_turn || turn.is_multiple_of(self.stride) {
            self.add(now);
        }
    }

    pub(super) fn up_to<G: Game>(&self, now: &Snapshot<G>) -> Vec<Series> {
        let mut chart = self.clone();
        chart.add(now);
        chart.series
    }

    fn add<G: Game>(&mut self, Snapshot { game, labels, actions }: &Snapshot<G>) {
        for role in game.pieces(labels, actions).players() {
            let is_its = |it: &Series| it.name == role.name && it.color == role.color;
            let (name, color, mark) = (role.name.clone(), role.color, role.mark);
            let mut series = match self.series.iter().position(is_its) {
                Some(index) => self.series.remove(index),
                None => Series { name, color, mark, points: Vec::new() },
            };
            series.points.pop_if(|(turn, _)| *turn == game.turn());
            series.points.push((game.turn(), role.score));
            self.series.push(series);
        }
        self.series.drain(..self.series.len().saturating_sub(MAX_SERIES));
    }
}
