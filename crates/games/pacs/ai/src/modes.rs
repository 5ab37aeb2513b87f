//! Sets of the types and timers that a pac may have.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign};

use pacs_engine::{Kind, Timers};

/// A set of (type, timers) pairs of a living pac.
///
/// Each type has a lane of 16 bits. Bits 0 to 9 are a slow pac's cooldown, and bits 10 to 14 a
/// fast pac's 1 to 5 turns of speed, so that a whole set goes through a turn in a few shifts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Modes(u64);

const LANE: usize = 16;
const EACH_LANE: u64 = 1 | 1 << LANE | 1 << (2 * LANE);
const FIRST_FAST: usize = 10;
const JUST_SWITCHED: usize = 9;
const JUST_SPED: usize = 14;
/// The cooldown that is left when speed runs out.
const JUST_SLOWED: usize = 4;

impl Modes {
    /// One more than the greatest of [`Modes::indices`].
    pub(crate) const COUNT: usize = 3 * LANE;
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ANY: Self = Self(0x7fff * EACH_LANE);
    pub(crate) const FAST: Self = Self((0b11111 << FIRST_FAST) * EACH_LANE);
    pub(crate) const READY: Self = Self(EACH_LANE);

    pub(crate) fn of(kind: Kind, timers: Timers) -> Self {
        Self::of_kind(kind) & Self::of_timers(timers)
    }

    pub(crate) fn of_kind(kind: Kind) -> Self {
        Self(0x7fff << (LANE * kind as usize))
    }

    /// Timers that no living pac can have are taken as the nearest that it can.
    pub(crate) fn of_timers(timers: Timers) -> Self {
        let bit = match usize::from(timers.speed) {
            0 => usize::from(timers.cooldown).min(JUST_SWITCHED),
            speed => (FIRST_FAST + speed - 1).min(JUST_SPED),
        };
        Self(EACH_LANE << bit)
    }

    pub(crate) fn at(index: usize) -> Self {
        Self(1 << index)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The modes one turn later, with no ability used.
    pub(crate) fn ticked(self) -> Self {
        let (ready, slowing) = (self.0 & EACH_LANE, self.0 & EACH_LANE << FIRST_FAST);
        Self((self.0 ^ ready ^ slowing) >> 1 | ready | slowing >> (FIRST_FAST - JUST_SLOWED))
    }

    /// The modes one turn after a SPEED.
    pub(crate) fn sped(self) -> Self {
        Self((self.0 & EACH_LANE) << JUST_SPED)
    }

    /// The modes one turn after a SWITCH.
    pub(crate) fn switched(self) -> Self {
        let ready = self.0 & EACH_LANE;
        let others = ready << LANE | ready << (2 * LANE) | ready >> LANE | ready >> (2 * LANE);
        Self((others & EACH_LANE) << JUST_SWITCHED)
    }

    /// The modes that become one of these in a turn, with no ability used.
    pub(crate) fn unticked(self) -> Self {
        let last = EACH_LANE << JUST_SWITCHED | EACH_LANE << JUST_SPED;
        let slowed = self.0 & EACH_LANE << JUST_SLOWED;
        Self((self.0 & !last) << 1 | self.0 & EACH_LANE | slowed << (FIRST_FAST - JUST_SLOWED))
    }

    /// The modes that become one of these by SPEED or SWITCH.
    pub(crate) fn before_ability(self) -> Self {
        let others = Self(self.0 >> JUST_SWITCHED).switched().0 >> JUST_SWITCHED;
        Self((self.0 >> JUST_SPED | others) & EACH_LANE)
    }

    /// A number for each member, for indexing tables.
    pub(crate) fn indices(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let index = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(index)
        })
    }

    /// The member with this index.
    pub(crate) fn member(index: usize) -> (Kind, Timers) {
        let bit = (index % LANE) as u8;
        let timers = match bit.checked_sub(FIRST_FAST as u8) {
            None => Timers { speed: 0, cooldown: bit },
            Some(more) => Timers { speed: more + 1, cooldown: more + 1 + JUST_SLOWED as u8 },
        };
        (Kind::ALL[index / LANE], timers)
    }
}

impl BitOr for Modes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Modes {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOrAssign for Modes {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAndAssign for Modes {
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mode_changes_as_the_engine_says() {
        for index in Modes::ANY.indices() {
            let (mode, (kind, timers)) = (Modes::at(index), Modes::member(index));
            assert_eq!(Modes::of(kind, timers), mode);
            assert_eq!(mode.ticked(), Modes::of(kind, timers.ticked()));
            assert_eq!(mode.meets(Modes::FAST), timers.is_fast());

            let switched = |kind| Modes::of(kind, Timers::AFTER_SWITCH.ticked());
            let abilities = (
                Modes::of(kind, Timers::AFTER_SPEED.ticked()),
                switched(kind.prey()) | switched(kind.predator()),
            );
            let expected = if timers.is_ready() { abilities } else { (Modes::NONE, Modes::NONE) };
            assert_eq!((mode.sped(), mode.switched()), expected);

            for next in Modes::ANY.indices().map(Modes::at) {
                assert_eq!(next.unticked().meets(mode), mode.ticked() == next);
                assert_eq!(
                    next.before_ability().meets(mode),
                    next.meets(mode.sped() | mode.switched())
                );
            }
        }
    }
}
