//! The scores over time, sampled ever more thinly as a game goes on.

use eaters_game::{Seat, drawing::Series};

use crate::history::Snapshot;

const MAX_POINTS: u32 = 256;
/// Players who have left keep their lines, up to this many in all.
const MAX_LINES: usize = 14;

#[derive(Clone, Debug)]
pub(super) struct Chart {
    /// The lines are in the order of joining, so those that have not ended follow the seats.
    lines: Vec<Line>,
    stride: u32,
}

#[derive(Clone, Debug)]
struct Line {
    series: Series,
    has_ended: bool,
}

impl Default for Chart {
    fn default() -> Self {
        Self { lines: Vec::new(), stride: 1 }
    }
}

impl Chart {
    /// Takes note of a game that has just had a turn, or a change of players.
    pub(super) fn plot(&mut self, now: &Snapshot, is_turn: bool) {
        let turn = now.game.turn();
        if turn / self.stride >= MAX_POINTS {
            self.stride *= 2;
            for Line { series: Series { points, .. }, has_ended } in &mut self.lines {
                let (first, last) = (points.first().copied(), points.last().copied());
                let is_an_end = |point| Some(point) == first || *has_ended && Some(point) == last;
                points.retain(|&point| point.0.is_multiple_of(self.stride) || is_an_end(point));
            }
        }
        if !is_turn || turn.is_multiple_of(self.stride) {
            self.add(now);
        }
    }

    /// Ends the line of a player who is about to leave. Whoever takes its name gets another.
    pub(super) fn end_line(&mut self, now: &Snapshot, Seat(seat): Seat) {
        self.add(now);
        if let Some(line) = self.seated().nth(seat) {
            line.has_ended = true;
        }
    }

    pub(super) fn up_to(&self, now: &Snapshot) -> Vec<Series> {
        let mut chart = self.clone();
        chart.add(now);
        chart.lines.into_iter().map(|line| line.series).collect()
    }

    fn seated(&mut self) -> impl Iterator<Item = &mut Line> {
        self.lines.iter_mut().filter(|line| !line.has_ended)
    }

    fn add(&mut self, Snapshot { game, labels, actions }: &Snapshot) {
        let frame = game.pieces(labels, actions);
        for player in frame.players.iter().skip(self.seated().count()) {
            let name = player.name.clone();
            let series =
                Series { name, color: player.color, mark: player.mark, points: Vec::new() };
            self.lines.push(Line { series, has_ended: false });
        }
        for (Line { series, .. }, player) in self.seated().zip(&frame.players) {
            series.points.pop_if(|(turn, _)| *turn == game.turn());
            series.points.push((game.turn(), player.score));
        }
        if self.lines.len() > MAX_LINES
            && let Some(oldest) = self.lines.iter().position(|line| line.has_ended)
        {
            self.lines.remove(oldest);
        }
    }
}
