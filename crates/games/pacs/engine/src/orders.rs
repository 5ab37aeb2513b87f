//! What a player tells its pacs to do.

use std::fmt;

use crate::cell::Point;
use crate::pac::{Kind, PacId};

/// One pac's order for a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// Head for this place by a shortest path. It may be a wall.
    Move(Point),
    /// Stand now, and take two steps on each of the next five turns.
    Speed,
    /// Stand now, and become this type at once.
    Switch(Kind),
}

/// A player's orders for a turn. A pac with none stands still.
///
/// They print as an answer line of the protocol, such as `MOVE 0 3 1|SPEED 1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Orders([Option<Order>; PacId::COUNT]);

impl Orders {
    /// No orders.
    pub const NONE: Self = Self([None; PacId::COUNT]);

    /// The order of pac `id`.
    #[inline]
    pub fn get(&self, id: PacId) -> Option<Order> {
        self.0[id.index()]
    }

    /// Gives pac `id` an order, in place of any that it had.
    #[inline]
    pub fn set(&mut self, id: PacId, order: Order) {
        self.0[id.index()] = Some(order);
    }

    /// The orders given, by id.
    pub fn iter(&self) -> impl Iterator<Item = (PacId, Order)> {
        PacId::ALL.into_iter().filter_map(|id| Some((id, self.get(id)?)))
    }
}

impl FromIterator<(PacId, Order)> for Orders {
    fn from_iter<I: IntoIterator<Item = (PacId, Order)>>(given: I) -> Self {
        let mut orders = Self::NONE;
        for (id, order) in given {
            orders.set(id, order);
        }
        orders
    }
}

impl fmt::Display for Orders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bar = "";
        for (id, order) in self.iter() {
            match order {
                Order::Move(Point { x, y }) => write!(f, "{bar}MOVE {id} {x} {y}"),
                Order::Speed => write!(f, "{bar}SPEED {id}"),
                Order::Switch(kind) => write!(f, "{bar}SWITCH {id} {kind}"),
            }?;
            bar = "|";
        }
        Ok(())
    }
}
