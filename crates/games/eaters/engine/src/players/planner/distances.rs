//! How far apart a district's cells are.

use super::cells::{Cells, Spot};

pub(super) const UNREACHABLE: u8 = u8::MAX;

/// Shortest ways, in moves, worked out when first asked for.
#[derive(Clone, Debug)]
pub(super) struct Distances {
    open: Cells,
    /// How many moves a jump counts as.
    jump: u8,
    known: [bool; 256],
    from: Vec<[u8; 256]>,
}

impl Default for Distances {
    fn default() -> Self {
        Self { open: Cells::NONE, jump: 0, known: [false; 256], from: vec![[0; 256]; 256] }
    }
}

impl Distances {
    pub(super) fn update(&mut self, open: Cells, jump: u8) {
        if (open, jump) != (self.open, self.jump) {
            self.open = open;
            self.jump = jump;
            self.known = [false; 256];
        }
    }

    #[inline]
    pub(super) fn between(&mut self, a: Spot, b: Spot) -> u8 {
        if !self.known[usize::from(a)] {
            // Most pairs that a tour asks about are neighbours.
            if matches!(a.abs_diff(b), 1 | 16) {
                return 1;
            }
            self.flood(a);
        }
        self.from[usize::from(a)][usize::from(b)]
    }

    #[cold]
    fn flood(&mut self, start: Spot) {
        // The latest rings of equal distance: more of them than a jump ever counts as.
        let mut rings = [Cells::NONE; 32];
        let ring = |distance: u8| usize::from(distance % 32);
        rings[0].set(start, true);
        let mut left = self.open - rings[0];
        let mut furthest = 0;

        let row = &mut self.from[usize::from(start)];
        row.fill(UNREACHABLE);
        row[usize::from(start)] = 0;
        for distance in 1..UNREACHABLE {
            if left == Cells::NONE || distance - furthest > self.jump {
                break;
            }
            let jumped = rings[ring(distance.wrapping_sub(self.jump))].spread(2);
            let reached = (rings[ring(distance - 1)].spread(1) | jumped) & left;
            reached.visit(|spot| {
                row[usize::from(spot)] = distance;
                furthest = distance;
            });
            rings[ring(distance)] = reached;
            left = left - reached;
        }
        self.known[usize::from(start)] = true;
    }
}
