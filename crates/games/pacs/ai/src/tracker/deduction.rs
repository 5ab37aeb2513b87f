//! The sound part of the tracker: the worlds of each enemy pac, and those of the whole team.

use pacs_engine::{Cell, CellSet, Maze, PacId};

use super::group::{Group, Summary};
use super::ledger::Ledger;
use super::spots::{Spot, SpotTable, Spots};
use super::start::Start;
use super::world::World;
use crate::modes::Modes;

/// One enemy pac, taken by itself.
#[derive(Clone, Debug)]
pub(super) struct EnemyPac {
    pub(super) id: PacId,
    pub(super) alive: bool,
    /// Whether it was dead already when the turn began.
    pub(super) buried: bool,
    /// The modes that it may have, indexed by cell.
    pub(super) states: Vec<Modes>,
    pub(super) group: Group,
    /// What held across its worlds when they were last pruned.
    pub(super) summary: Summary,
}

/// All that has been deduced so far. Methods that give an `Option` give `None` when they have ruled
/// out everything.
#[derive(Clone, Debug)]
pub(super) struct Deduction {
    /// All the cells of the maze.
    pub(super) floor: CellSet,
    pub(super) ledger: Ledger,
    /// The enemy's pacs, by id.
    pub(super) enemies: Vec<EnemyPac>,
    pub(super) team: Group,
    /// For how many turns in a row the team has been approximate.
    pub(super) approximate_turns: u32,
    /// Whether the team has ever been approximate, so that a replay may know more.
    pub(super) merged: bool,
    pub(super) table: SpotTable,
}

impl Deduction {
    pub(super) fn new(maze: &Maze, start: Start) -> Self {
        let mut table = SpotTable::new();
        let mut spots = [Spots::NOWHERE; PacId::COUNT];
        for (name, enemy) in spots.iter_mut().zip(&start.enemies) {
            *name = table.list(enemy.spots.iter().copied());
        }
        let world = World::new(spots, start.ledger.uncertain());
        let mut enemies = Vec::new();
        for (id, enemy) in PacId::ALL.into_iter().zip(start.enemies) {
            let group = Group::new(vec![id], vec![world]);
            let states = group.states(id, &table, maze.cell_count());
            let (alive, summary) = (enemy.alive, group.summary(&start.ledger));
            enemies.push(EnemyPac { id, alive, buried: !alive, states, group, summary });
        }
        let team = Group::new(enemies.iter().map(|pac| pac.id).collect(), vec![world]);
        Self {
            floor: maze.cells().collect(),
            ledger: start.ledger,
            enemies,
            team,
            approximate_turns: 0,
            merged: false,
            table,
        }
    }

    pub(super) fn groups(&mut self) -> impl Iterator<Item = &mut Group> {
        self.enemies.iter_mut().map(|pac| &mut pac.group).chain([&mut self.team])
    }

    /// Ends a turn by forgetting what can no longer matter: cells whose eater is known, so that
    /// more worlds become equal, and lists of spots that no world names.
    pub(super) fn tidy(&mut self) -> Option<()> {
        let unattributed = self.ledger.unattributed;
        self.team.retain(|world| world.require(unattributed))?;
        for pac in &self.enemies {
            self.ledger.unattributed -=
                pac.group.worlds.iter().fold(unattributed, |eaten, world| eaten & world.must);
        }
        let tracked = self.ledger.tracked();
        for group in self.groups() {
            for world in &mut group.worlds {
                world.keep_only(tracked);
            }
            group.normalise();
        }
        self.approximate_turns = if self.team.approximate { self.approximate_turns + 1 } else { 0 };

        let old = std::mem::replace(&mut self.table, SpotTable::new());
        let Self { enemies, team, table, .. } = self;
        for pac in enemies {
            pac.buried = !pac.alive;
            // A dead pac's cell no longer matters, so all worlds get the same one and merge more easily.
            let grave =
                pac.buried.then(|| table.list([Spot { cell: Cell::default(), modes: Modes::ANY }]));
            for group in [&mut pac.group, &mut *team] {
                group.rename(pac.id, old.len(), |spots| {
                    grave.unwrap_or_else(|| table.carry(&old, spots))
                })?;
            }
        }
        Some(())
    }
}
