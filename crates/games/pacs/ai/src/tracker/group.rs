//! The possible worlds of some of the enemy's pacs: one pac alone, or the whole team.

use pacs_engine::{CellSet, PacId};

use super::hop::Hop;
use super::ledger::Ledger;
use super::merge::{merge, unite};
use super::moves::{Branch, Moves};
use super::span::Span;
use super::spots::{SpotTable, Spots};
use super::world::{Limits, Outsiders, World};
use crate::modes::Modes;

/// How readily a pac takes a branch, by the number of uneaten cells that it enters there.
const APPETITE: [f32; 3] = [0.2, 0.6, 1.0];

/// The size of a world, beyond one for each cell where the moving pac may be.
const WORLD_SIZE: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct Group {
    pub(super) members: Vec<PacId>,
    pub(super) worlds: Vec<World>,
    /// Whether it holds worlds that were merged although they differed.
    pub(super) approximate: bool,
}

/// What holds across a group's worlds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    pub(super) must: CellSet,
    pub(super) extent: Outsiders,
}

impl Summary {
    fn new(ledger: &Ledger) -> Self {
        Self { must: ledger.tracked(), extent: Outsiders::default() }
    }

    fn add(&mut self, world: &World, [most_open, most]: [usize; 2]) {
        self.must &= world.must;
        self.extent.may |= world.may;
        self.extent.most_open = self.extent.most_open.max(most_open);
        self.extent.most = self.extent.most.max(most);
    }
}

impl Group {
    pub(super) fn new(members: Vec<PacId>, worlds: Vec<World>) -> Self {
        Self { members, worlds, approximate: false }
    }

    /// Keeps the worlds that pass, or gives `None` if none does.
    pub(super) fn retain(&mut self, test: impl FnMut(&mut World) -> bool) -> Option<()> {
        self.worlds.retain_mut(test);
        (!self.worlds.is_empty()).then_some(())
    }

    /// How much there is to go over when pac `id` is moved.
    pub(super) fn size(&self, id: PacId, table: &SpotTable) -> usize {
        self.worlds.iter().map(|world| WORLD_SIZE + table.get(world.spots[id.index()]).len()).sum()
    }

    /// Merges equal worlds, and then others until moving any one of `pacs` fits the budget.
    pub(super) fn fit(&mut self, pacs: &[PacId], budget: usize, table: &mut SpotTable) {
        let mut lossless = true;
        loop {
            let size = pacs.iter().map(|&id| self.size(id, table)).max().unwrap_or(0);
            let count = self.worlds.len();
            if count == 1 || (size <= budget && !lossless) {
                return;
            }
            // Merged worlds have more spots each, so a second try aims lower.
            let aim = if lossless { budget } else { budget * 3 / 4 };
            let limit = (count as u64 * aim as u64 / size.max(1) as u64).min(count as u64) as usize;
            self.approximate |= merge(&mut self.worlds, limit, &self.members, table);
            lossless = false;
        }
    }

    /// Plays the turn of pac `id` in the cheapest sound way: it merges all the worlds into one, in
    /// which the pac has made any of its moves, whatever the scores say.
    pub(super) fn drift(&mut self, id: PacId, moves: &Moves, table: &mut SpotTable) -> Option<()> {
        let mut world = unite(self.worlds.iter(), &self.members, table, &mut Vec::new())?;
        world.spots[id.index()] = table.gather(moves.hops().iter().map(Hop::spot));
        world.may |= moves.reach();
        world.spare = (world.spare + 2).min((world.may - world.must).len() as u16);
        (self.worlds, self.approximate) = (vec![world], true);
        (world.spots[id.index()] != Spots::NOWHERE).then_some(())
    }

    /// Records in each world what pac `id` can eat, and gives the bounds over all worlds.
    /// A pellet on a `doubtful` cell may have gone to someone else.
    pub(super) fn bound_gain(
        &mut self,
        id: PacId,
        moves: &mut Moves,
        doubtful: CellSet,
        table: &mut SpotTable,
    ) -> Option<Span> {
        self.retain(|world| {
            let branches = moves.branches(table, world.spots[id.index()], &world.must);
            let able =
                branches.iter().map(|branch| meal(branch, world, &doubtful)).reduce(Span::hull);
            let Some(able) = able else { return false };
            world.able[id.index()] = able;
            true
        })?;
        self.worlds.iter().map(|world| world.able[id.index()]).reduce(Span::hull)
    }

    /// Plays the turn of pac `id` in every world, keeping the branches that leave the pacs in
    /// `later` a gain that they can make, and that pass `test`. Gives how much the pac may have
    /// eaten, and where.
    pub(super) fn advance(
        &mut self,
        (id, later): (PacId, &[PacId]),
        moves: &mut Moves,
        doubtful: CellSet,
        table: &mut SpotTable,
        mut test: impl FnMut(&mut World) -> bool,
    ) -> Option<(Span, CellSet)> {
        let mut children = Vec::with_capacity(4 * self.worlds.len());
        let (mut meals, mut eaten) = (None, CellSet::EMPTY);
        for world in &self.worlds {
            let attainable = later.iter().map(|id| world.able[id.index()]).sum();
            for branch in moves.branches(table, world.spots[id.index()], &world.must) {
                let meal = meal(branch, world, &doubtful);
                let Some(owed) = (world.owed - meal).meet(attainable) else { continue };
                let mut child = World { owed, ..*world };
                child.must.extend(branch.entered.cells().iter().copied());
                child.may |= child.must;
                child.spots[id.index()] = branch.spots;
                child.weight *= APPETITE[branch.entered.cells().len()];
                if test(&mut child) {
                    let meal = meal.meet(world.owed - attainable).unwrap_or(meal);
                    meals = Some(meal.hull(meals.unwrap_or(meal)));
                    if meal.most > 0 {
                        eaten.extend(branch.entered.cells().iter().copied());
                    }
                    children.push(child);
                }
            }
        }
        self.worlds = children;
        Some((meals?, eaten))
    }

    /// The cells entered in any world.
    pub(super) fn may(&self) -> CellSet {
        self.worlds.iter().fold(CellSet::EMPTY, |may, world| may | world.may)
    }

    pub(super) fn summary(&self, ledger: &Ledger) -> Summary {
        let mut summary = Summary::new(ledger);
        for world in &self.worlds {
            summary.add(world, world.extent(ledger));
        }
        summary
    }

    /// Keeps the worlds that agree with the ledger, and sums them up.
    pub(super) fn audit(&mut self, ledger: &Ledger, outsiders: &Outsiders) -> Option<Summary> {
        let (mut summary, limits) = (Summary::new(ledger), Limits::new(ledger, outsiders));
        self.retain(|world| {
            let Some(extent) = world.audit(ledger, &limits) else { return false };
            summary.add(world, extent);
            true
        })?;
        Some(summary)
    }

    /// The modes that pac `id` has in any world, indexed by cell.
    pub(super) fn states(&self, id: PacId, table: &SpotTable, cell_count: usize) -> Vec<Modes> {
        let (mut states, mut met) = (vec![Modes::NONE; cell_count], vec![false; table.len()]);
        for name in self.worlds.iter().map(|world| world.spots[id.index()]) {
            if !std::mem::replace(&mut met[name.index()], true) {
                for spot in table.get(name) {
                    states[spot.cell.index()] |= spot.modes;
                }
            }
        }
        states
    }

    /// Puts `change(spots)` in place of pac `id`'s spots, and drops worlds that leave it nowhere.
    pub(super) fn rename(
        &mut self,
        id: PacId,
        names: usize,
        mut change: impl FnMut(Spots) -> Spots,
    ) -> Option<()> {
        let mut changed = vec![None; names];
        self.retain(|world| {
            let spots = &mut world.spots[id.index()];
            *spots = *changed[spots.index()].get_or_insert_with(|| change(*spots));
            *spots != Spots::NOWHERE
        })
    }

    /// Scales the weights to a sum of 1, leaving none so small that it rounds away.
    pub(super) fn normalise(&mut self) {
        let total: f32 = self.worlds.iter().map(|world| world.weight).sum();
        for world in &mut self.worlds {
            world.weight = (world.weight / total).max(1e-12);
        }
    }
}

/// How many pellets a branch yields in a world.
fn meal(branch: &Branch, world: &World, doubtful: &CellSet) -> Span {
    let entered = branch.entered.cells();
    let sure =
        entered.iter().filter(|&&cell| !world.may.contains(cell) && !doubtful.contains(cell));
    Span::new(sure.count(), entered.len())
}
