//! Every path that each pac may have taken.
//!
//! Merging worlds forgets which cell led to which. The history keeps that, as the possible moves
//! of each turn, so that later evidence prunes them: a pellet seen now rules out every path across it.

use pacs_engine::{CellSet, PacId};

use super::advance::Mover;
use super::budget::Budget;
use super::deadline::Deadline;
use super::deduction::{Deduction, EnemyPac};
use super::evidence::Evidence;
use super::hop::Hop;
use super::sweep::Sweep;
use crate::modes::Modes;

/// What one pac may have done in one turn. A pac that was dead already has no hops.
#[derive(Clone, Debug, Default)]
pub(super) struct Stage {
    pub(super) hops: Vec<Hop>,
    /// The cells where one of the hops may find a pellet.
    pub(super) food: CellSet,
    /// The cells where the pac may have eaten.
    pub(super) edible: CellSet,
    /// The most pellets that the pac can have eaten.
    pub(super) most: usize,
    /// The cells that turned out not to have been entered, whose hops are still to be dropped.
    refuted: CellSet,
}

/// What the opponent may have done in one turn.
#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub(super) stages: [Stage; PacId::COUNT],
    pub(super) gain: usize,
    pub(super) disputed: CellSet,
}

impl Turn {
    /// The cells where a pac other than `id` may have eaten.
    pub(super) fn edible_for_others(&self, id: PacId) -> CellSet {
        let others = PacId::ALL.into_iter().filter(|&other| other != id);
        others.fold(CellSet::EMPTY, |all, other| all | self.stages[other.index()].edible)
    }

    fn size(&self) -> usize {
        self.stages.iter().map(|stage| stage.hops.len()).sum()
    }
}

#[derive(Clone, Debug)]
pub(super) struct History {
    /// All the turns but the first `forgotten` ones.
    turns: Vec<Turn>,
    forgotten: usize,
    /// The pass over the first turns, which are not reviewed.
    early: Sweep,
    /// A new pass over those turns, with what has been learnt since, to take the place of `early`.
    again: Option<Sweep>,
}

impl History {
    pub(super) fn new(start: &Deduction) -> Self {
        Self { turns: Vec::new(), forgotten: 0, early: Sweep::new(start, 0), again: None }
    }

    /// Adds a turn, before the `movers` have been narrowed by the scores.
    pub(super) fn push(&mut self, movers: &[Mover], evidence: &Evidence) {
        let mut stages: [Stage; PacId::COUNT] = Default::default();
        for mover in movers {
            stages[mover.id.index()] = Stage {
                hops: mover.moves.hops().to_vec(),
                food: mover.reach,
                edible: mover.reach,
                most: evidence.gain,
                refuted: CellSet::EMPTY,
            };
        }
        self.turns.push(Turn { stages, gain: evidence.gain, disputed: evidence.disputed });
    }

    /// The hops of pac `id` in the turn with this index.
    pub(super) fn hops(&self, turn: usize, id: PacId) -> &[Hop] {
        &self.turns[turn - self.forgotten].stages[id.index()].hops
    }

    /// Rules out the paths so far that entered any of `intact`, as of the next [`History::purge`].
    pub(super) fn avoid(&mut self, intact: CellSet) {
        for stage in self.turns.iter_mut().flat_map(|turn| &mut turn.stages) {
            stage.refuted |= stage.food & intact;
            stage.food -= intact;
            stage.edible -= intact;
        }
    }

    /// Keeps the hops of a turn that agree with the deduction that has just taken it in.
    pub(super) fn narrow(&mut self, turn: usize, movers: &[Mover], deduction: &Deduction) {
        for mover in movers {
            let states = &deduction.enemies[mover.id.index()].states;
            let stage = &mut self.turns[turn - self.forgotten].stages[mover.id.index()];
            stage.edible &= mover.reach;
            stage.most = stage.most.min(mover.able.most as usize);
            stage.hops.retain_mut(|hop| {
                hop.ending &= states[hop.end().index()];
                let meal = hop.within(&stage.edible).food_count();
                !hop.ending.is_empty() && meal as i8 >= mover.able.least
            });
        }
    }

    /// The number of hops that a review goes over.
    pub(super) fn size(&self) -> usize {
        self.turns[self.early.turns - self.forgotten..].iter().map(Turn::size).sum()
    }

    /// The modes, indexed by cell, in which pac `id` can begin the turn with this index.
    pub(super) fn departures(&self, turn: usize, id: PacId, cell_count: usize) -> Vec<Modes> {
        let mut states = vec![Modes::NONE; cell_count];
        for hop in self.hops(turn, id) {
            states[hop.start().index()] |= hop.departure();
        }
        states
    }

    /// Drops the hops that have been ruled out, as far as there is time.
    pub(super) fn purge(&mut self, deadline: &mut Deadline) {
        for stage in self.turns.iter_mut().flat_map(|turn| &mut turn.stages) {
            if !stage.refuted.is_empty() && !deadline.has_passed() {
                let refuted = std::mem::take(&mut stage.refuted);
                stage.hops.retain(|hop| hop.within(&refuted).food_count() == 0);
            }
        }
    }

    /// Forgets the first `turns` turns, which `base` has taken in, and moves later ones into the
    /// early pass until the rest fit the budget. It also takes the new pass over the early
    /// turns further, and gives the number of hops that this crossed.
    pub(super) fn shorten(
        &mut self,
        (base, turns): (&Deduction, usize),
        budget: Budget,
        deadline: &mut Deadline,
    ) -> usize {
        if deadline.has_passed() {
            return 0;
        }
        self.turns.drain(..turns - self.forgotten);
        self.forgotten = turns;
        self.again.take_if(|again| again.turns < turns);
        if self.early.turns <= turns {
            self.early = Sweep::new(base, turns);
        }

        let mut crossed = 0;
        while self.early.turns > turns && crossed < budget.old_hops && !deadline.has_passed() {
            let again = self.again.get_or_insert_with(|| Sweep::new(base, turns));
            let turn = &mut self.turns[again.turns - turns];
            crossed += turn.size();
            again.cross(turn);
            if let Some(again) = self.again.take_if(|again| again.turns == self.early.turns) {
                self.early = again;
                break;
            }
        }
        let mut size = self.size();
        while size > budget.hops && !deadline.has_passed() {
            let oldest = &mut self.turns[self.early.turns - turns];
            size -= oldest.size();
            self.early.cross(oldest);
        }
        crossed
    }

    /// Goes over the paths that lead to what is known `now`. Gives `None` if the deadline passes.
    pub(super) fn review(&mut self, now: &Deduction, deadline: &mut Deadline) -> Option<Sweep> {
        let turns = &mut self.turns[self.early.turns - self.forgotten..];
        for pac in &now.enemies {
            lead_to(turns, pac, deadline)?;
        }
        let late = now.ledger.emptied - self.early.eaten();
        for pac in &now.enemies {
            let owed = turns.iter().fold(late, |owed, turn| owed - turn.edible_for_others(pac.id));
            if !owed.is_empty() {
                lead_through(turns, pac, owed, deadline)?;
            }
        }
        let mut sweep = self.early.clone();
        for turn in turns {
            if deadline.has_passed() {
                return None;
            }
            sweep.cross(turn);
        }
        Some(sweep)
    }
}

/// The stages of a pac up to its death.
fn stages(turns: &mut [Turn], id: PacId) -> Vec<&mut Stage> {
    let all = turns.iter_mut().map(|turn| &mut turn.stages[id.index()]);
    all.take_while(|stage| !stage.hops.is_empty()).collect()
}

/// Keeps the paths that end in one of the pac's states. Gives `None` if the deadline passes.
fn lead_to(turns: &mut [Turn], pac: &EnemyPac, deadline: &mut Deadline) -> Option<()> {
    let (mut after, mut before) = (pac.states.clone(), pac.states.clone());
    for stage in stages(turns, pac.id).into_iter().rev() {
        if deadline.has_passed() {
            return None;
        }
        before.fill(Modes::NONE);
        let mut entered = [false; CellSet::CAPACITY + 1];
        stage.hops.retain_mut(|hop| {
            hop.ending &= after[hop.end().index()];
            if hop.ending.is_empty() {
                return false;
            }
            before[hop.start().index()] |= hop.departure();
            for cell in hop.food_or(CellSet::CAPACITY) {
                entered[cell] = true;
            }
            true
        });
        stage.food = stage.food.iter().filter(|cell| entered[cell.index()]).collect();
        stage.edible &= stage.food;
        std::mem::swap(&mut after, &mut before);
    }
    Some(())
}

/// Keeps the hops before or after which the pac can eat each pellet of `owed`. Gives `None` if the
/// deadline passes.
fn lead_through(
    turns: &mut [Turn],
    pac: &EnemyPac,
    owed: CellSet,
    deadline: &mut Deadline,
) -> Option<()> {
    // Each pellet has a bit of one word, for speed. Leaving out the ones that do not fit is sound.
    let pellets = Vec::from_iter(owed.iter().zip((0..u64::BITS).map(|bit| 1_u64 << bit)));
    let all = pellets.iter().fold(0, |all, (_, bit)| all | bit);
    let meals = |edible: CellSet| {
        let mut bits = vec![0; CellSet::CAPACITY + 1];
        for &(cell, bit) in pellets.iter().filter(|&&(cell, _)| edible.contains(cell)) {
            bits[cell.index()] = bit;
        }
        move |hop: &Hop| {
            let [first, second] = hop.food_or(CellSet::CAPACITY);
            bits[first] | bits[second]
        }
    };

    // For each time and cell, the pellets that the pac may have eaten on its way there.
    let stages = stages(turns, pac.id);
    let mut behind = vec![vec![0; pac.states.len()]; stages.len() + 1];
    for (time, stage) in stages.iter().enumerate() {
        let meal = meals(stage.edible);
        for hop in &stage.hops {
            behind[time + 1][hop.end().index()] |= behind[time][hop.start().index()] | meal(hop);
        }
    }
    let mut ahead = vec![0; pac.states.len()];
    for (stage, behind) in stages.into_iter().zip(&behind).rev() {
        if deadline.has_passed() {
            return None;
        }
        let (meal, after) = (meals(stage.edible), ahead.clone());
        ahead.fill(0);
        stage.hops.retain(|hop| {
            let rest = meal(hop) | after[hop.end().index()];
            let complete = behind[hop.start().index()] | rest == all;
            if complete {
                ahead[hop.start().index()] |= rest;
            }
            complete
        });
    }
    Some(())
}
