//! What one player knows at the start of a turn.

use crate::cell::{Cell, CellSet};
use crate::maze::Maze;
use crate::pac::{Kind, PacId, PacKey, PacSet, Seat, Timers};
use crate::state::State;

/// One pac, as a player's input lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SeenPac {
    /// Its number within its team.
    pub id: PacId,
    /// Where it stands, or where it died.
    pub cell: Cell,
    /// Its type, or `None` if it is dead.
    pub kind: Option<Kind>,
    /// Its timers. A dead pac keeps those it had when it died.
    pub timers: Timers,
}

impl SeenPac {
    /// Whether it is alive.
    pub fn is_alive(&self) -> bool {
        self.kind.is_some()
    }
}

/// All that a player is told on one turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// The player's score.
    pub my_score: u16,
    /// The opponent's score.
    pub their_score: u16,
    /// The player's pacs, living or dead, by id.
    pub mine: Vec<SeenPac>,
    /// The living enemies in sight and all dead ones, by id.
    pub theirs: Vec<SeenPac>,
    /// The small pellets in sight.
    pub pellets: CellSet,
    /// Every super pellet left, in sight or not.
    pub supers: CellSet,
}

impl View {
    /// The player's living pacs.
    pub fn my_living(&self) -> impl Iterator<Item = &SeenPac> {
        self.mine.iter().filter(|pac| pac.is_alive())
    }

    /// The cells in sight.
    pub fn sight(&self, maze: &Maze) -> CellSet {
        self.my_living().fold(CellSet::EMPTY, |seen, pac| seen | maze.sight(pac.cell))
    }
}

impl State {
    /// The cells that the living pacs of `seat` see.
    pub fn sight(&self, maze: &Maze, seat: Seat) -> CellSet {
        let cells = self.living.of(seat).iter().map(|key| self.pacs[key.index()].cell);
        cells.fold(CellSet::EMPTY, |seen, cell| seen | maze.sight(cell))
    }

    /// What `seat` is told this turn: the same as its input text holds.
    pub fn view(&self, maze: &Maze, seat: Seat) -> View {
        let sight = self.sight(maze, seat);
        let listed = self.listed(&sight);
        let team = |of: Seat| listed.of(of).iter().map(|key| self.seen(key));
        View {
            my_score: self.score(seat),
            their_score: self.score(seat.other()),
            mine: team(seat).collect(),
            theirs: team(seat.other()).collect(),
            pellets: self.pellets & sight,
            supers: self.supers,
        }
    }

    /// Quirk (the dead leak): a dead pac's cell and timers are shown to both players for good.
    pub(crate) fn listed(&self, sight: &CellSet) -> PacSet {
        let hidden = self.living.iter().filter(|key| !sight.contains(self.pacs[key.index()].cell));
        self.present - hidden.collect()
    }

    pub(crate) fn seen(&self, key: PacKey) -> SeenPac {
        let pac = &self.pacs[key.index()];
        let kind = self.living.contains(key).then_some(pac.kind);
        SeenPac { id: key.id(), cell: pac.cell, kind, timers: pac.timers }
    }
}
