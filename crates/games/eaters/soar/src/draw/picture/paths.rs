//! Remembering where eaters have been.

use std::collections::{BTreeMap, BTreeSet};

use eaters_engine::{Color, Direction, Motion, Position, World};

/// The ways that each eater has gone. A leg that is travelled again takes no more memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Paths(pub(super) BTreeMap<Color, BTreeSet<Leg>>);

/// A position that can be sorted, so that the same game always gives the same picture.
pub(super) type Spot = [i32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leg {
    Move(Spot, Direction),
    Jump(Spot, Direction),
    Bump(Spot, Direction),
    Teleport(Spot, Spot),
    Start(Spot),
}

impl Paths {
    /// Starts with no paths.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the latest turn. Call it after every step; calling it more often does no harm.
    pub fn record(&mut self, world: &World) {
        self.0.retain(|&color, _| world.eater(color).is_some());
        for eater in world.eaters() {
            let turn = eater.last_turn();
            let from = turn.from.into();
            let legs = self.0.entry(eater.color()).or_insert_with(|| [Leg::Start(from)].into());
            legs.extend(turn.action.motion.map(|motion| match motion {
                _ if turn.bumped => Leg::Bump(from, motion.direction()),
                Motion::Move(way) => Leg::Move(from, way),
                Motion::Jump(way) => Leg::Jump(from, way),
            }));
            if turn.collided {
                let [site, landing] = [turn.reached, eater.position()].map(Position::into);
                legs.insert(Leg::Teleport(site, landing));
            }
        }
    }
}
