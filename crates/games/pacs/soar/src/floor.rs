//! The maze on the input link. It is built once, and after that only its changes are sent.

use pacs_engine::{Cell, CellSet, Maze, View};
use soar_sml::{InputId, InputLink, Result};

use crate::{gauge::Gauge, words};

#[derive(Debug)]
pub(crate) struct Floor {
    /// Each cell's object on the link, by [`Cell::index`].
    tiles: Vec<Tile>,
    sight: CellSet,
    supers: CellSet,
}

#[derive(Debug)]
struct Tile {
    id: InputId,
    content: Gauge,
    in_sight: Gauge,
}

impl Floor {
    pub(crate) fn build(link: InputLink<'_>, maze: &Maze) -> Result<Self> {
        let (owner, _) = link.add_id(link.root(), "maze")?;
        link.add(owner, "width", maze.width())?;
        link.add(owner, "height", maze.height())?;
        let tiles = maze.cells().map(|cell| Tile::build(link, owner, maze, cell));
        let tiles = tiles.collect::<Result<Vec<_>>>()?;
        for (cell, tile) in maze.cells().zip(&tiles) {
            for (name, way) in words::DIRECTIONS {
                if let Some(next) = maze.neighbour(cell, way) {
                    link.link(tile.id, name, tiles[next.index()].id)?;
                }
            }
        }
        Ok(Self { tiles, sight: CellSet::EMPTY, supers: CellSet::EMPTY })
    }

    pub(crate) fn id(&self, cell: Cell) -> InputId {
        self.tiles[cell.index()].id
    }

    pub(crate) fn update(&mut self, link: InputLink<'_>, maze: &Maze, view: &View) -> Result<()> {
        let sight = view.sight(maze);
        for cell in sight | self.sight {
            let Tile { id, in_sight, .. } = &mut self.tiles[cell.index()];
            in_sight.set(link, *id, "in-sight", words::truth(sight.contains(cell)))?;
        }
        // Super pellets are reported through the fog, and so is their going.
        for cell in sight | view.supers | self.supers {
            let Tile { id, content, .. } = &mut self.tiles[cell.index()];
            let word = match (view.supers.contains(cell), view.pellets.contains(cell)) {
                (true, _) => "super-pellet",
                (_, true) => "pellet",
                _ => "empty",
            };
            content.set(link, *id, "content", word)?;
        }
        self.sight = sight;
        self.supers = view.supers;
        Ok(())
    }
}

impl Tile {
    fn build(link: InputLink<'_>, owner: InputId, maze: &Maze, cell: Cell) -> Result<Self> {
        let (id, _) = link.add_id(owner, "cell")?;
        let at = maze.point(cell);
        link.add(id, "x", at.x)?;
        link.add(id, "y", at.y)?;
        link.add(id, "exits", maze.neighbours(cell).len() as i64)?;
        let mut tile = Self { id, content: Gauge::default(), in_sight: Gauge::default() };
        tile.content.set(link, id, "content", "unknown")?;
        tile.in_sight.set(link, id, "in-sight", words::truth(false))?;
        Ok(tile)
    }
}
