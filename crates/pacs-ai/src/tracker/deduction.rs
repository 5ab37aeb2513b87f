//! The sound part of the tracker: the worlds of each enemy pac, and those of the whole team.

use pacs_engine::{Cell, Maze, PacId};

use super::group::Group;
use super::history::History;
use super::ledger::Ledger;
use super::spots::{Atlas, Spot, Spots};
use super::start::Start;
use super::world::World;
use crate::modes::Modes;

/// One enemy pac, taken by itself.
#[derive(Clone, Debug)]
pub(super) struct Suspect {
    pub(super) id: PacId,
    pub(super) alive: bool,
    /// Whether it was dead already when the turn began.
    pub(super) buried: bool,
    /// The modes that it may have, indexed by cell.
    pub(super) states: Vec<Modes>,
    pub(super) group: Group,
    pub(super) history: History,
}

/// Methods that give an `Option` give `None` when they have ruled out everything.
#[derive(Clone, Debug)]
pub(super) struct Deduction {
    pub(super) ledger: Ledger,
    /// By id.
    pub(super) suspects: Vec<Suspect>,
    pub(super) team: Group,
    /// For how many turns in a row the team has been blurred.
    pub(super) blurred_turns: u32,
    pub(super) atlas: Atlas,
}

impl Deduction {
    pub(super) fn new(maze: &Maze, start: Start) -> Self {
        let mut atlas = Atlas::new();
        let mut spots = [Spots::NOWHERE; PacId::COUNT];
        for (name, enemy) in spots.iter_mut().zip(&start.enemies) {
            *name = atlas.list(enemy.spots.iter().copied());
        }
        let world = World::new(spots, start.ledger.uncertain());
        let mut suspects = Vec::new();
        for (id, enemy) in PacId::ALL.into_iter().zip(start.enemies) {
            let group = Group::new(vec![id], vec![world]);
            let states = group.states(id, &atlas, maze.cell_count());
            let (alive, history) = (enemy.alive, History::new(&states, world.may));
            suspects.push(Suspect { id, alive, buried: !alive, states, group, history });
        }
        let team = Group::new(suspects.iter().map(|pac| pac.id).collect(), vec![world]);
        Self { ledger: start.ledger, suspects, team, blurred_turns: 0, atlas }
    }

    pub(super) fn groups(&mut self) -> impl Iterator<Item = &mut Group> {
        self.suspects.iter_mut().map(|pac| &mut pac.group).chain([&mut self.team])
    }

    /// Ends a turn by forgetting what can no longer matter: cells whose eater is settled, so that
    /// more worlds become equal, and lists of spots that no world names.
    pub(super) fn tidy(&mut self) -> Option<()> {
        let debts = self.ledger.debts;
        self.team.retain(|world| world.require(debts))?;
        for pac in &self.suspects {
            self.ledger.debts -=
                pac.group.worlds.iter().fold(debts, |paid, world| paid & world.must);
        }
        let tracked = self.ledger.tracked();
        self.groups()
            .flat_map(|group| &mut group.worlds)
            .for_each(|world| world.keep_only(tracked));
        self.groups().for_each(Group::normalise);
        self.blurred_turns = if self.team.blurred { self.blurred_turns + 1 } else { 0 };

        let old = std::mem::replace(&mut self.atlas, Atlas::new());
        let Self { suspects, team, atlas, .. } = self;
        for pac in suspects {
            pac.buried = !pac.alive;
            // Where a dead pac lies is of no more use, and one place for all worlds costs least.
            let grave =
                pac.buried.then(|| atlas.list([Spot { cell: Cell::default(), modes: Modes::ANY }]));
            for group in [&mut pac.group, &mut *team] {
                group.rename(pac.id, old.len(), |spots| {
                    grave.unwrap_or_else(|| atlas.carry(&old, spots))
                })?;
            }
        }
        Some(())
    }
}
