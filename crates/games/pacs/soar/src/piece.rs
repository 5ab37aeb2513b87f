//! Pacs on the input link, whether the agent's own or enemies in sight.

use pacs_engine::{Cell, Kind, Maze, PacId, SeenPac};
use soar_sml::{Constant, InputId, InputLink, InputWme, Result};

use crate::{floor::Floor, gauge::Gauge, words};

/// One player's pacs. Each keeps its identifier for as long as it is on the link.
#[derive(Debug)]
pub(crate) struct Team {
    /// What leads to each of them, from the link and from its cell.
    attribute: &'static str,
    pieces: [Option<Piece>; PacId::COUNT],
}

#[derive(Debug)]
pub(crate) struct Piece {
    pub(crate) id: InputId,
    holder: InputWme,
    /// Its cell, with the links there and back.
    place: Option<(Cell, [InputWme; 2])>,
    gauges: [Gauge; 7],
    pub(crate) order: Gauge,
    pub(crate) blocked: Gauge,
}

impl Team {
    pub(crate) fn new(attribute: &'static str) -> Self {
        Self { attribute, pieces: Default::default() }
    }

    pub(crate) fn piece(&mut self, id: PacId) -> Option<&mut Piece> {
        self.pieces[id.index()].as_mut()
    }

    /// Shows the living among `pacs`, and takes all others away.
    pub(crate) fn update(
        &mut self,
        link: InputLink<'_>,
        maze: &Maze,
        floor: &Floor,
        pacs: &[SeenPac],
    ) -> Result<()> {
        for (id, slot) in PacId::ALL.into_iter().zip(&mut self.pieces) {
            let seen = pacs.iter().find(|pac| pac.id == id);
            let Some((pac, kind)) = seen.and_then(|pac| Some((pac, pac.kind?))) else {
                if let Some(piece) = slot.take() {
                    piece.remove(link)?;
                }
                continue;
            };
            let piece = match slot {
                Some(piece) => piece,
                none => none.insert(Piece::add(link, self.attribute, id)?),
            };
            piece.describe(link, maze, pac, kind)?;
            if piece.cell() != Some(pac.cell) {
                piece.lift(link)?;
                let tile = floor.id(pac.cell);
                let there = link.link(piece.id, "cell", tile)?;
                piece.place = Some((pac.cell, [there, link.link(tile, self.attribute, piece.id)?]));
            }
        }
        Ok(())
    }
}

impl Piece {
    fn add(link: InputLink<'_>, attribute: &str, number: PacId) -> Result<Self> {
        let (id, holder) = link.add_id(link.root(), attribute)?;
        link.add(id, "id", number.index() as i64)?;
        Ok(Self {
            id,
            holder,
            place: None,
            gauges: Default::default(),
            order: Gauge::default(),
            blocked: Gauge::default(),
        })
    }

    pub(crate) fn cell(&self) -> Option<Cell> {
        self.place.map(|(cell, _)| cell)
    }

    fn describe(
        &mut self,
        link: InputLink<'_>,
        maze: &Maze,
        pac: &SeenPac,
        kind: Kind,
    ) -> Result<()> {
        let at = maze.point(pac.cell);
        let values: [(&str, Constant<'static>); 7] = [
            ("x", at.x.into()),
            ("y", at.y.into()),
            ("type", words::kind(kind).into()),
            ("beats", words::kind(kind.prey()).into()),
            ("loses-to", words::kind(kind.predator()).into()),
            ("fast-turns", pac.timers.speed.into()),
            ("cooldown", pac.timers.cooldown.into()),
        ];
        for (gauge, (name, value)) in self.gauges.iter_mut().zip(values) {
            gauge.set(link, self.id, name, value)?;
        }
        Ok(())
    }

    fn lift(&mut self, link: InputLink<'_>) -> Result<()> {
        if let Some((_, [there, back])) = self.place.take() {
            link.remove(there)?;
            link.remove(back)?;
        }
        Ok(())
    }

    fn remove(mut self, link: InputLink<'_>) -> Result<()> {
        self.lift(link)?;
        link.remove(self.holder)
    }
}
