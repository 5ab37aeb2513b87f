//! What one input says by itself, with no earlier turn to go on.

use pacs_engine::{CellSet, Maze, PacId, SeenPac, Timers, View};

use super::ledger::Ledger;
use super::spots::Spot;
use crate::modes::Modes;

pub(super) struct Whereabouts {
    pub(super) alive: bool,
    pub(super) spots: Vec<Spot>,
}

pub(super) struct Start {
    pub(super) ledger: Ledger,
    /// Where each of the enemy's pacs may be, by id.
    pub(super) enemies: Vec<Whereabouts>,
}

impl Start {
    /// The official opening, if `view` can be one: the enemy mirrors us, on a board full of pellets.
    pub(super) fn mirrored(maze: &Maze, view: &View) -> Option<Self> {
        let twin = |(id, pac): (PacId, &SeenPac)| {
            let fresh = SeenPac {
                id,
                cell: pac.cell,
                kind: Some(id.starting_kind()),
                timers: Timers::default(),
            };
            let cell = maze.mirror(pac.cell)?;
            (*pac == fresh).then_some(SeenPac { cell, ..fresh })
        };
        let twins: Vec<_> =
            PacId::ALL.into_iter().zip(&view.mine).map(twin).collect::<Option<_>>()?;
        let starts: CellSet = view.mine.iter().chain(&twins).map(|pac| pac.cell).collect();
        let (open, sight) = (CellSet::from_iter(maze.cells()) - starts, view.sight(maze));
        let is_opening = (view.my_score, view.their_score) == (0, 0)
            && starts.len() == 2 * twins.len()
            && maze.cells().all(|cell| maze.mirror(cell).is_some())
            && twins.iter().filter(|twin| sight.contains(twin.cell)).eq(&view.theirs)
            && view.supers.is_subset(&open)
            && view.pellets == (open & sight) - view.supers;
        is_opening.then(|| Self {
            ledger: Ledger::new(open, open, Some(0)),
            enemies: twins.iter().map(listed).collect(),
        })
    }

    /// Enemies that are not listed may be anywhere out of sight, and so may pellets, within `open`.
    pub(super) fn anywhere(maze: &Maze, view: &View, open: CellSet) -> Self {
        let (sight, intact) = (view.sight(maze), view.pellets | view.supers);
        let hiding = CellSet::from_iter(maze.cells()) - sight - intact;
        let spot = |cell| Spot { cell, modes: Modes::ANY };
        let enemy = |&id: &PacId| match view.theirs.iter().find(|pac| pac.id == id) {
            Some(pac) => listed(pac),
            // With nowhere to hide, there is no such pac: drawn boards may have uneven teams.
            None if hiding.is_empty() => {
                Whereabouts { alive: false, spots: maze.cells().take(1).map(spot).collect() }
            }
            None => Whereabouts { alive: true, spots: hiding.iter().map(spot).collect() },
        };
        let count =
            view.mine.iter().chain(&view.theirs).map(|pac| pac.id.index() + 1).max().unwrap_or(0);
        Self {
            ledger: Ledger::new((open - sight) | intact, intact, None),
            enemies: PacId::ALL[..count].iter().map(enemy).collect(),
        }
    }
}

fn listed(pac: &SeenPac) -> Whereabouts {
    let modes = pac.kind.map_or(Modes::ANY, |kind| Modes::of(kind, pac.timers));
    Whereabouts { alive: pac.is_alive(), spots: vec![Spot { cell: pac.cell, modes }] }
}
