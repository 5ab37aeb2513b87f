//! Directions as a tank has them.

use eaters_grid::Direction;

/// A direction from a tank's own point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    Forward,
    Right,
    Backward,
    Left,
}

impl Side {
    /// The four sides, clockwise from the front.
    pub const ALL: [Self; 4] = [Self::Forward, Self::Right, Self::Backward, Self::Left];

    /// The word that agents use.
    pub const fn name(self) -> &'static str {
        ["forward", "right", "backward", "left"][self as usize]
    }

    /// Where this side of a tank with that facing points.
    pub const fn of(self, facing: Direction) -> Direction {
        Direction::ALL[(facing as usize + self as usize) % 4]
    }

    /// The side of a tank with that facing that points in `direction`.
    pub const fn toward(direction: Direction, facing: Direction) -> Self {
        Self::ALL[(direction as usize + 4 - facing as usize) % 4]
    }
}
