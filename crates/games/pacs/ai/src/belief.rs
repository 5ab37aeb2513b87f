//! What a tracker concludes: what is certain, what is possible, and how likely.

use pacs_engine::{Cell, CellSet, Kind, Maze, Pac, PacId};

use crate::modes::Modes;

/// One player's knowledge of the board at the start of a turn.
///
/// The sets are certain. The chances are estimates, but are 0 or 1 only where the sets say so.
/// Methods that take a [`Cell`] may panic if it comes from another maze.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Belief {
    empty: CellSet,
    pellets: CellSet,
    chances: Vec<f32>,
    enemies: Vec<Enemy>,
    /// The chance of being killed, by cell and then by the type of the pac in danger.
    danger: Vec<[f32; 3]>,
}

impl Belief {
    pub(crate) fn new(
        maze: &Maze,
        empty: CellSet,
        pellets: CellSet,
        chances: Vec<f32>,
        enemies: Vec<Enemy>,
    ) -> Self {
        let mut danger = vec![[0.0; 3]; maze.cell_count()];
        for enemy in &enemies {
            for (total, threat) in danger.iter_mut().zip(enemy.threats(maze)) {
                for (total, threat) in total.iter_mut().zip(threat) {
                    *total += (1.0 - *total) * threat.min(1.0);
                }
            }
        }
        Self { empty, pellets, chances, enemies, danger }
    }

    /// The floor cells that are certain to hold no pellet.
    pub fn empty(&self) -> &CellSet {
        &self.empty
    }

    /// The cells that are certain to hold a pellet, small or super.
    pub fn pellets(&self) -> &CellSet {
        &self.pellets
    }

    /// The chance that `cell` holds a pellet. Over the board, these add up to the pellets left.
    pub fn pellet_chance(&self, cell: Cell) -> f32 {
        self.chances[cell.index()]
    }

    /// The living enemies, in sight or not, by id.
    pub fn enemies(&self) -> &[Enemy] {
        &self.enemies
    }

    /// The chance that some enemy is able to kill a pac of type `kind` that enters `cell` in this
    /// turn: by walking there, or by standing there and switching. It is 0 only if none can.
    pub fn danger(&self, cell: Cell, kind: Kind) -> f32 {
        self.danger[cell.index()][kind as usize]
    }
}

/// A cell where an enemy may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub(crate) cell: Cell,
    pub(crate) modes: Modes,
    pub(crate) chance: f32,
}

/// All that is still possible for one living enemy pac.
#[derive(Clone, Debug, PartialEq)]
pub struct Enemy {
    id: PacId,
    in_sight: bool,
    /// The places where it may be, in reading order.
    places: Vec<Place>,
    odds: [f32; Modes::COUNT],
}

impl Enemy {
    pub(crate) fn new(
        id: PacId,
        in_sight: bool,
        places: Vec<Place>,
        odds: [f32; Modes::COUNT],
    ) -> Self {
        Self { id, in_sight, places, odds }
    }

    /// Its number within its team.
    pub fn id(&self) -> PacId {
        self.id
    }

    /// Whether this turn's input lists it.
    pub fn in_sight(&self) -> bool {
        self.in_sight
    }

    /// The cells where it may be, in reading order, with chances that add up to 1.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (Cell, f32)> {
        self.places.iter().map(|place| (place.cell, place.chance))
    }

    /// The types that it may have, with chances that add up to 1.
    pub fn kinds(&self) -> impl Iterator<Item = (Kind, f32)> + use<> {
        let mut chances = [0.0_f32; 3];
        for (pac, chance) in self.states() {
            chances[pac.kind as usize] += chance;
        }
        let possible = self.modes();
        let all = Kind::ALL.into_iter().zip(chances.map(|chance| chance.min(1.0)));
        all.filter(move |&(kind, _)| possible.meets(Modes::of_kind(kind)))
    }

    /// The cooldowns that it may have, rising.
    pub fn cooldowns(&self) -> impl Iterator<Item = u8> + use<> {
        let bits = self
            .modes()
            .indices()
            .fold(0_u16, |bits, index| bits | 1 << Modes::member(index).1.cooldown);
        (0..10).filter(move |cooldown| bits >> cooldown & 1 == 1)
    }

    /// Every possible combination of cell, type and timers, with chances that add up to 1.
    /// [`Pac::advanced`] is not tracked, and is given as 0.
    pub fn states(&self) -> impl Iterator<Item = (Pac, f32)> {
        self.places.iter().flat_map(move |place| {
            let share = place.chance / self.mass(place.modes);
            place.modes.indices().map(move |index| {
                let (kind, timers) = Modes::member(index);
                (Pac { timers, ..Pac::new(place.cell, kind) }, share * self.odds[index])
            })
        })
    }

    /// Whether this cell, type and timers are possible together.
    pub fn may_be(&self, pac: &Pac) -> bool {
        let found = self.places.binary_search_by_key(&pac.cell, |place| place.cell);
        found.is_ok_and(|index| self.places[index].modes.meets(Modes::of(pac.kind, pac.timers)))
    }

    fn modes(&self) -> Modes {
        self.places.iter().fold(Modes::NONE, |all, place| all | place.modes)
    }

    fn mass(&self, modes: Modes) -> f32 {
        modes.indices().map(|index| self.odds[index]).sum()
    }

    /// By cell and victim's type, the chance that this pac can kill there.
    fn threats(&self, maze: &Maze) -> Vec<[f32; 3]> {
        let mut threats = vec![[0.0; 3]; maze.cell_count()];
        for place in &self.places {
            let share = place.chance / self.mass(place.modes);
            for victim in Kind::ALL {
                let killers = Modes::of_kind(victim.predator());
                let mut add =
                    |cell: Cell, mass: f32| threats[cell.index()][victim as usize] += share * mass;
                add(place.cell, self.mass(place.modes & (killers | Modes::READY)));
                let [walking, running] =
                    [killers, killers & Modes::FAST].map(|modes| self.mass(place.modes & modes));
                for &next in maze.neighbours(place.cell) {
                    add(next, walking);
                    for &end in maze.neighbours(next).iter().filter(|&&end| end != place.cell) {
                        add(end, running);
                    }
                }
            }
        }
        threats
    }
}
