//! What two successive inputs, and our orders between them, say about the turn.

use pacs_engine::{CellSet, Maze, Orders, PacId, SUPER_VALUE, SeenPac, View};

use super::contact::{Incident, Walk};

/// The facts of one turn. Counts are of pellets, not points, and every set of pellets is part of
/// those that may have been there when the turn began.
#[derive(Clone, Debug)]
pub(super) struct Evidence {
    pub(super) walks: Vec<Walk>,
    pub(super) incidents: Vec<Incident>,
    /// The enemies that are listed after the turn.
    pub(super) theirs: Vec<SeenPac>,
    pub(super) sight: CellSet,
    /// Pellets that are still there.
    pub(super) standing: CellSet,
    /// Pellets that we ate.
    pub(super) ours: CellSet,
    /// Pellets that the opponent has eaten, in this turn or before.
    pub(super) missing: CellSet,
    /// Cells that we entered, where the scores do not tell which of the pellets we got.
    pub(super) disputed: CellSet,
    /// How many of the disputed pellets went to the opponent, in this turn or before.
    pub(super) conceded: usize,
    /// How many pellets the opponent ate in this turn.
    pub(super) gain: usize,
}

impl Evidence {
    /// Gives `None` if no turn leads from `before` to `after`. `open` may have held pellets.
    pub(super) fn gather(
        maze: &Maze,
        open: CellSet,
        (before, orders, after): (&View, &Orders, &View),
    ) -> Option<Self> {
        let walks = Walk::all(maze, before, orders, after)?;
        let entered = open & walks.iter().flat_map(Walk::entered).copied().collect();
        let secured =
            (before.pellets | before.supers) & walks.iter().filter_map(Walk::first_on).collect();
        let (sight, standing) = (after.sight(maze), after.pellets | after.supers);
        let vanished = before.supers - after.supers;

        // With a super pellet among ten cells at most, small ones cannot add up to another.
        let worth = usize::from(SUPER_VALUE);
        let our_points = usize::from(after.my_score.checked_sub(before.my_score)?);
        let our_supers = if entered.is_disjoint(&vanished) { 0 } else { our_points / worth };
        let their_supers = vanished.len().checked_sub(our_supers)?;
        let their_points = usize::from(after.their_score.checked_sub(before.their_score)?);

        let mut evidence = Self {
            incidents: Incident::all(&walks),
            walks,
            theirs: after.theirs.to_vec(),
            sight,
            standing,
            ours: CellSet::EMPTY,
            missing: (open & (sight | vanished)) - standing - entered,
            disputed: CellSet::EMPTY,
            conceded: 0,
            gain: their_points.checked_sub(their_supers * worth)? + their_supers,
        };
        evidence.attribute(entered & vanished, secured, our_supers)?;
        evidence.attribute(entered - vanished, secured, our_points - our_supers * worth)?;
        (standing.is_subset(&open) && standing.is_disjoint(&entered)).then_some(evidence)
    }

    /// Divides `cells` between the players, given that we got `count` pellets from them.
    fn attribute(&mut self, cells: CellSet, secured: CellSet, count: usize) -> Option<()> {
        let (secured, rest) = (cells & secured, cells - secured);
        let won = count.checked_sub(secured.len())?;
        let lost = rest.len().checked_sub(won)?;
        self.ours |= secured;
        match (won, lost) {
            (_, 0) => self.ours |= rest,
            (0, _) => self.missing |= rest,
            _ => {
                self.disputed |= rest;
                self.conceded += lost;
            }
        }
        Some(())
    }

    /// The same facts, for a deduction that knows that only `open` may have held pellets.
    pub(super) fn within(&self, open: CellSet) -> Option<Self> {
        Some(Self {
            missing: self.missing & open,
            disputed: self.disputed & open,
            conceded: self.conceded.checked_sub((self.disputed - open).len())?,
            ..self.clone()
        })
    }

    /// The line of enemy `id`, if it is listed.
    pub(super) fn line(&self, id: PacId) -> Option<&SeenPac> {
        self.theirs.iter().find(|line| line.id == id)
    }

    /// The cells that no enemy had entered when the turn began.
    pub(super) fn intact(&self) -> CellSet {
        self.standing | self.ours
    }
}
