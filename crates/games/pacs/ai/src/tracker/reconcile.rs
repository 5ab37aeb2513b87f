//! After a turn, pruning the pacs' worlds, the team's and the ledger against each other.

use pacs_engine::{CellSet, Maze, PacId};

use super::budget::Room;
use super::deadline::Deadline;
use super::deduction::{Deduction, EnemyPac};
use super::spots::Spots;
use super::sweep::Sweep;
use super::world::{Outsiders, World};

/// The most rounds of pruning in a row. Stopping early is sound.
const ROUNDS: usize = 3;

impl Deduction {
    /// Prunes the worlds and the ledger against each other once, and finds each pac's states.
    pub(super) fn reconcile(&mut self, maze: &Maze, deadline: &mut Deadline) -> Option<()> {
        if !deadline.has_passed() {
            for pac in &mut self.enemies {
                pac.summary = pac.group.summary(&self.ledger);
            }
            self.audit()?;
        }
        self.agree_on_states(maze)
    }

    /// Goes on pruning after [`Deduction::reconcile`]. An approximate team is started again from
    /// the pacs' own worlds if that fits the `room`.
    pub(super) fn settle(
        &mut self,
        maze: &Maze,
        room: Room,
        deadline: &mut Deadline,
    ) -> Option<()> {
        self.prune(maze, deadline)?;
        if self.team.approximate
            && !deadline.has_passed()
            && self.rejoin(room.together / self.enemies.len().max(1))
        {
            self.prune(maze, deadline)?;
        }
        Some(())
    }

    fn prune(&mut self, maze: &Maze, deadline: &mut Deadline) -> Option<()> {
        for _ in 0..ROUNDS {
            if deadline.has_passed() {
                break;
            }
            let (ledger, count) = (self.ledger, self.world_count());
            self.audit()?;
            if self.world_count() < count {
                self.agree_on_states(maze)?;
            }
            // Dropping a few worlds out of many seldom leads to more.
            if self.ledger == ledger && self.world_count() > count - count.div_ceil(8) {
                break;
            }
        }
        Some(())
    }

    fn world_count(&mut self) -> usize {
        self.groups().map(|group| group.worlds.len()).sum()
    }

    /// Prunes worlds by the ledger, and records in it the cells that all or none of them entered.
    fn audit(&mut self) -> Option<()> {
        let Self { ledger, enemies, team, .. } = self;
        let together = team.audit(ledger, &Outsiders::default())?;
        ledger.locate(together.must)?;
        ledger.intact |= ledger.open - together.extent.may;

        for index in 0..enemies.len() {
            let others = outsiders(enemies, |other| other != index);
            enemies[index].summary = enemies[index].group.audit(ledger, &others)?;
        }
        ledger.locate(enemies.iter().fold(CellSet::EMPTY, |all, pac| all | pac.summary.must))?;
        ledger.intact |= ledger.open - outsiders(enemies, |_| true).may;
        Some(())
    }

    /// Records as empty the cells needed to get to where a pac may be, and to the pellets found
    /// missing.
    pub(super) fn trace_back(&mut self, maze: &Maze, sweep: &Sweep) -> Option<()> {
        let mut entered = CellSet::EMPTY;
        for cell in self.ledger.emptied {
            entered |= sweep.way_to(cell)?;
        }
        // If a cell still holds its pellet, so do all those that can only be reached through it.
        // The cell is empty if that would leave too few eaten to explain the opponent's score.
        if let Some(unlocated) = self.ledger.unlocated {
            let uncertain = self.ledger.uncertain();
            let (mut behind, mut reachable) = (vec![0; maze.cell_count()], 0_usize);
            for cell in uncertain {
                let Some(mut way) = sweep.way_to(cell) else { continue };
                way.insert(cell);
                reachable += 1;
                for cell in way & uncertain {
                    behind[cell.index()] += 1;
                }
            }
            entered.extend(
                uncertain.iter().filter(|cell| reachable - behind[cell.index()] < unlocated),
            );
        }
        let Self { floor, enemies, table, .. } = self;
        for (pac, ways) in enemies.iter_mut().zip(&sweep.ways) {
            entered |= sweep.behind(pac)?;
            pac.group.retain(|world| world.avoid(*floor - ways.entered))?;
            if !pac.buried {
                pac.group.rename(pac.id, table.len(), |spots| table.within(spots, &ways.modes))?;
            }
        }
        self.agree_on_states(maze)?;
        self.ledger.locate(entered)
    }

    /// Keeps the states of each pac that both its own worlds and the team's allow.
    fn agree_on_states(&mut self, maze: &Maze) -> Option<()> {
        let Self { enemies, team, table, .. } = self;
        for pac in enemies.iter_mut().filter(|pac| !pac.buried) {
            let [alone, together] =
                [&pac.group, team].map(|group| group.states(pac.id, table, maze.cell_count()));
            pac.states = alone.iter().zip(&together).map(|(&a, &b)| a & b).collect();
            for (group, states) in [(&mut pac.group, alone), (team, together)] {
                if states != pac.states {
                    group.rename(pac.id, table.len(), |spots| table.within(spots, &pac.states))?;
                }
            }
        }
        Some(())
    }

    /// Rebuilds the team's worlds as the product of the pacs' own, if that is small enough.
    fn rejoin(&mut self, room: usize) -> bool {
        let count =
            self.enemies.iter().fold(1_usize, |n, pac| n.saturating_mul(pac.group.worlds.len()));
        if count > room {
            return false;
        }
        let mut worlds = vec![World::new([Spots::NOWHERE; PacId::COUNT], CellSet::EMPTY)];
        for pac in &self.enemies {
            let join = |(mut world, own): (World, &World)| {
                world.must |= own.must;
                world.may |= own.may;
                world.spare += own.spare;
                world.spots[pac.id.index()] = own.spots[pac.id.index()];
                world.weight *= own.weight;
                world
            };
            worlds = worlds
                .iter()
                .flat_map(|&world| pac.group.worlds.iter().map(move |own| (world, own)))
                .map(join)
                .collect();
        }
        self.team.worlds = worlds;
        self.team.approximate = false;
        true
    }
}

fn outsiders(enemies: &[EnemyPac], counts: impl Fn(usize) -> bool) -> Outsiders {
    let extents = (0..enemies.len())
        .filter(|&index| counts(index))
        .map(|index| &enemies[index].summary.extent);
    extents.fold(Outsiders::default(), |all, extent| Outsiders {
        may: all.may | extent.may,
        most_open: all.most_open + extent.most_open,
        most: all.most + extent.most,
    })
}
