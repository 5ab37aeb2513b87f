//! The sound part of the tracker: every pac's worlds, the team's worlds, and what they tell each other.

use pacs_engine::{CellSet, Maze, PacId, SeenPac, View};

use super::evidence::Evidence;
use super::group::{Group, Summary};
use super::moves::Moves;
use super::spots::{Atlas, Spot, Spots};
use super::start::Start;
use super::world::{Ledger, Outsiders, Span, World};
use crate::modes::Modes;

/// The most rounds of pruning after a turn. Stopping early is sound, and more hardly ever help.
const ROUNDS: usize = 4;

/// The work allowed for moving one pac, in its own worlds and in the team's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub(super) alone: usize,
    pub(super) together: usize,
}

/// One enemy pac, taken by itself.
#[derive(Clone, Debug)]
pub(super) struct Suspect {
    pub(super) id: PacId,
    pub(super) alive: bool,
    /// The modes that it may have, indexed by cell.
    pub(super) states: Vec<Modes>,
    pub(super) group: Group,
}

#[derive(Clone, Debug)]
pub(super) struct Deduction {
    pub(super) ledger: Ledger,
    pub(super) suspects: Vec<Suspect>,
    pub(super) team: Group,
    pub(super) atlas: Atlas,
}

/// A pac that was alive when the turn began.
struct Mover {
    id: PacId,
    moves: Moves,
    reach: CellSet,
    able: Span,
}

impl Deduction {
    pub(super) fn new(maze: &Maze, start: Start) -> Self {
        let mut atlas = Atlas::new();
        let mut spots = [Spots::NOWHERE; PacId::COUNT];
        for (name, enemy) in spots.iter_mut().zip(&start.enemies) {
            *name = atlas.list(enemy.spots.iter().copied());
        }
        let world = World::new(spots, start.ledger.open - start.ledger.intact);
        let suspects =
            Vec::from_iter(PacId::ALL.into_iter().zip(start.enemies).map(|(id, enemy)| {
                let group = Group::new(vec![id], vec![world]);
                Suspect {
                    id,
                    alive: enemy.alive,
                    states: group.states(id, &atlas, maze.cell_count()),
                    group,
                }
            }));
        let team = Group::new(suspects.iter().map(|pac| pac.id).collect(), vec![world]);
        Self { ledger: start.ledger, suspects, team, atlas }
    }

    /// Takes in a turn. Gives `None`, and is then of no further use, if nothing explains it.
    pub(super) fn update(
        &mut self,
        maze: &Maze,
        evidence: &Evidence,
        view: &View,
        budget: Budget,
    ) -> Option<()> {
        let mut movers = self.movers(maze, evidence, view)?;
        let intact = evidence.intact();
        for group in self.groups() {
            group.now += 1;
            group.retain(|world| {
                world.avoid(intact)
                    && (evidence.disputed.is_empty()
                        || (world.must & evidence.disputed).len() <= evidence.conceded)
            })?;
        }
        self.ledger.record(evidence)?;
        self.advance_each(&mut movers, evidence, budget.alone)?;
        self.advance_team(&mut movers, evidence, budget.together)?;
        self.reconcile(maze)?;
        if self.team.blurred && self.rejoin(budget.together) {
            self.reconcile(maze)?;
        }
        self.tidy()
    }

    fn groups(&mut self) -> impl Iterator<Item = &mut Group> {
        self.suspects.iter_mut().map(|pac| &mut pac.group).chain([&mut self.team])
    }

    fn movers(&mut self, maze: &Maze, evidence: &Evidence, view: &View) -> Option<Vec<Mover>> {
        let is_new = |line: &SeenPac| {
            self.suspects.get(line.id.index()).is_none_or(|pac| line.is_alive() && !pac.alive)
        };
        if view.theirs.iter().any(is_new) {
            return None;
        }
        let food = self.ledger.open - evidence.intact();
        let mut movers = Vec::new();
        for pac in self.suspects.iter_mut().filter(|pac| pac.alive) {
            let line = view.theirs.iter().find(|line| line.id == pac.id);
            pac.alive = line.is_none_or(SeenPac::is_alive);
            let moves = Moves::new(maze, &pac.states, line, evidence, food);
            movers.push(Mover { id: pac.id, moves, reach: CellSet::EMPTY, able: Span::default() });
        }
        let mut team = Vec::from_iter(movers.iter_mut().map(|mover| &mut mover.moves));
        Moves::cross_examine(maze, &mut team, &evidence.incidents)?;
        movers.iter_mut().for_each(|mover| mover.reach = mover.moves.reach());
        // The tightest goes first, since what it turns out to have eaten binds the others.
        movers.sort_by_cached_key(|mover| mover.reach.len());
        Some(movers)
    }

    /// Moves each pac in its own worlds, where its teammates are known only by their bounds.
    fn advance_each(
        &mut self,
        movers: &mut [Mover],
        evidence: &Evidence,
        budget: usize,
    ) -> Option<()> {
        let mays = Vec::from_iter(self.suspects.iter().map(|pac| {
            (pac.id, pac.group.worlds.iter().fold(CellSet::EMPTY, |may, world| may | world.may))
        }));
        let doubts = Vec::from_iter(movers.iter().map(|mover| {
            let others = mays.iter().filter(|(id, _)| *id != mover.id);
            others.fold(evidence.disputed | rivals(movers, mover.id), |all, (_, may)| all | *may)
        }));
        for (mover, &doubtful) in movers.iter_mut().zip(&doubts) {
            let group = &mut self.suspects[mover.id.index()].group;
            group.fit(&[mover.id], budget, &mut self.atlas);
            mover.able = group.size_up(mover.id, &mut mover.moves, doubtful, &mut self.atlas)?;
        }
        for (index, doubtful) in doubts.into_iter().enumerate() {
            let id = movers[index].id;
            let others = movers.iter().filter(|other| other.id != id).map(|other| other.able).sum();
            let owed = Span::new(evidence.gain, evidence.gain) - others;
            let (mover, group) = (&mut movers[index], &mut self.suspects[id.index()].group);
            group.worlds.iter_mut().for_each(|world| world.owed = owed);
            mover.able =
                group.advance((id, &[]), &mut mover.moves, doubtful, &mut self.atlas, |_| true)?;
        }
        Some(())
    }

    /// Moves the pacs one after another in the team's worlds, where the gain must come out exactly.
    fn advance_team(
        &mut self,
        movers: &mut [Mover],
        evidence: &Evidence,
        budget: usize,
    ) -> Option<()> {
        let Self { team, atlas, ledger, .. } = self;
        let order = Vec::from_iter(movers.iter().map(|mover| mover.id));
        team.fit(&order, budget, atlas);
        team.worlds
            .iter_mut()
            .for_each(|world| world.owed = Span::new(evidence.gain, evidence.gain));
        for index in 1..movers.len() {
            let doubtful = evidence.disputed | rivals(movers, order[index]);
            team.size_up(order[index], &mut movers[index].moves, doubtful, atlas)?;
        }
        for (index, &id) in order.iter().enumerate() {
            let later_reach =
                movers[index + 1..].iter().fold(CellSet::EMPTY, |all, mover| all | mover.reach);
            let due = evidence.missing - later_reach;
            if index > 0 {
                team.fit(&[id], budget, atlas);
            }
            let pacs = (id, &order[index + 1..]);
            team.advance(pacs, &mut movers[index].moves, evidence.disputed, atlas, |world| {
                world.require(due)
                    && ledger.unlocated.is_none_or(|most| (world.must & ledger.open).len() <= most)
            })?;
        }
        let living = Vec::from_iter(self.suspects.iter().filter(|pac| pac.alive).map(|pac| pac.id));
        team.retain(|world| {
            let mut taken = CellSet::EMPTY;
            let apart = living.iter().all(|id| match atlas.get(world.spots[id.index()]) {
                [only] => taken.insert(only.cell),
                _ => true,
            });
            apart
                && (evidence.conceded == 0 || world.most_of(evidence.disputed) >= evidence.conceded)
        })
    }

    /// Prunes pacs by the team and the team by its pacs, and enters what they all agree on.
    fn reconcile(&mut self, maze: &Maze) -> Option<()> {
        for _ in 0..ROUNDS {
            let before =
                (self.ledger, self.groups().map(|group| group.worlds.len()).sum::<usize>());
            self.audit()?;
            self.agree_on_states(maze)?;
            if before == (self.ledger, self.groups().map(|group| group.worlds.len()).sum()) {
                break;
            }
        }
        Some(())
    }

    fn audit(&mut self) -> Option<()> {
        let Self { ledger, suspects, team, .. } = self;
        team.retain(|world| world.audit(ledger, &Outsiders::default()))?;
        let together = team.summary(ledger);
        ledger.locate(together.must)?;
        ledger.intact |= ledger.open - together.extent.may;

        let mut summaries = Vec::from_iter(suspects.iter().map(|pac| pac.group.summary(ledger)));
        for (index, pac) in suspects.iter_mut().enumerate() {
            let outsiders = outsiders(&summaries, |other| other != index);
            pac.group.retain(|world| world.audit(ledger, &outsiders))?;
            summaries[index] = pac.group.summary(ledger);
        }
        ledger.locate(summaries.iter().fold(CellSet::EMPTY, |all, summary| all | summary.must))?;
        ledger.intact |= ledger.open - outsiders(&summaries, |_| true).may;
        Some(())
    }

    fn agree_on_states(&mut self, maze: &Maze) -> Option<()> {
        let Self { suspects, team, atlas, .. } = self;
        for pac in suspects.iter_mut().filter(|pac| pac.alive) {
            let [alone, together] =
                [&pac.group, team].map(|group| group.states(pac.id, atlas, maze.cell_count()));
            pac.states = alone.iter().zip(&together).map(|(&a, &b)| a & b).collect();
            for (group, states) in [(&mut pac.group, alone), (team, together)] {
                if states != pac.states {
                    group.rename(pac.id, atlas.len(), |spots| atlas.within(spots, &pac.states))?;
                }
            }
        }
        Some(())
    }

    /// The way back from a blurred team: once the pacs' own worlds are few, multiplies them out.
    fn rejoin(&mut self, budget: usize) -> bool {
        let count =
            self.suspects.iter().fold(1_usize, |n, pac| n.saturating_mul(pac.group.worlds.len()));
        if count > budget {
            return false;
        }
        let mut worlds = vec![World::new([Spots::NOWHERE; PacId::COUNT], CellSet::EMPTY)];
        for pac in &self.suspects {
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
        self.team.blurred = false;
        true
    }

    /// Forgets what can no longer matter: settled debts, and lists of spots that no world names.
    fn tidy(&mut self) -> Option<()> {
        let ledger = self.ledger;
        self.team.retain(|world| world.require(ledger.debts))?;
        for pac in &self.suspects {
            self.ledger.debts -=
                pac.group.worlds.iter().fold(ledger.debts, |paid, world| paid & world.must);
        }
        let kept = ledger.open | self.ledger.debts;
        self.groups().flat_map(|group| &mut group.worlds).for_each(|world| world.keep_only(kept));

        let old = std::mem::replace(&mut self.atlas, Atlas::new());
        let Self { suspects, team, atlas, .. } = self;
        for pac in suspects {
            // Where a dead pac lies is of no use, and any one place lets its worlds merge freely.
            let grave = (!pac.alive)
                .then(|| atlas.list([Spot { cell: Default::default(), modes: Modes::ANY }]));
            for group in [&mut pac.group, &mut *team] {
                group.rename(pac.id, old.len(), |spots| {
                    grave.unwrap_or_else(|| atlas.list(old.get(spots).iter().copied()))
                })?;
            }
        }
        self.groups().for_each(Group::normalise);
        Some(())
    }
}

impl Ledger {
    fn record(&mut self, evidence: &Evidence) -> Option<()> {
        self.open -= evidence.ours | evidence.disputed;
        self.intact = evidence.standing;
        if let Some(count) = &mut self.unlocated {
            *count = (*count + evidence.gain).checked_sub(evidence.conceded)?;
        }
        self.locate(evidence.missing)
    }

    /// Enters `cells` as emptied by the opponent.
    fn locate(&mut self, cells: CellSet) -> Option<()> {
        let found = cells & self.open;
        self.open -= found;
        self.debts |= found;
        if let Some(count) = &mut self.unlocated {
            *count = count.checked_sub(found.len())?;
        }
        found.is_disjoint(&self.intact).then_some(())
    }
}

/// The cells where a pac other than `id` may have eaten in this turn.
fn rivals(movers: &[Mover], id: PacId) -> CellSet {
    movers
        .iter()
        .filter(|other| other.id != id)
        .fold(CellSet::EMPTY, |all, other| all | other.reach)
}

fn outsiders(summaries: &[Summary], counts: impl Fn(usize) -> bool) -> Outsiders {
    let extents = summaries.iter().enumerate().filter(|(index, _)| counts(*index));
    extents.fold(Outsiders::default(), |all, (_, Summary { extent, .. })| Outsiders {
        may: all.may | extent.may,
        most_open: all.most_open + extent.most_open,
        most: all.most + extent.most,
    })
}
