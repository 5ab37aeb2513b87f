//! A tracker's beliefs on the input link. All of them are reached through a `^belief`.

use std::collections::BTreeMap;

use pacs_ai::{Belief, Enemy};
use pacs_engine::{Cell, CellSet, Kind, Maze, PacId};
use soar_sml::{InputId, InputLink, InputWme, Result};

use crate::{floor::Floor, gauge::Gauge, words};

#[derive(Debug)]
pub(crate) struct Beliefs {
    id: InputId,
    /// What is believed of each cell, by [`Cell::index`].
    cells: Vec<CellBelief>,
    suspects: [Option<Suspect>; PacId::COUNT],
}

#[derive(Debug)]
struct CellBelief {
    id: InputId,
    pellet: Gauge,
    enemy: Gauge,
    danger: ByKind,
}

/// A living enemy, in sight or not.
#[derive(Debug)]
struct Suspect {
    id: InputId,
    holder: InputWme,
    types: ByKind,
    least_cooldown: Gauge,
    cells: CellLinks,
    likeliest: CellLinks,
}

impl Beliefs {
    pub(crate) fn build(link: InputLink<'_>, maze: &Maze, floor: &Floor) -> Result<Self> {
        let on_cell = |cell| {
            let (id, _) = link.add_id(floor.id(cell), "belief")?;
            let danger = ByKind::add(link, id, "danger")?;
            Ok(CellBelief { id, pellet: Gauge::default(), enemy: Gauge::default(), danger })
        };
        let cells = maze.cells().map(on_cell).collect::<Result<_>>()?;
        Ok(Self { id: link.add_id(link.root(), "belief")?.0, cells, suspects: Default::default() })
    }

    pub(crate) fn update(
        &mut self,
        link: InputLink<'_>,
        maze: &Maze,
        floor: &Floor,
        belief: &Belief,
    ) -> Result<()> {
        let mut enemies = vec![None; maze.cell_count()];
        for enemy in belief.enemies() {
            for (cell, chance) in enemy.cells() {
                let (total, is_sure) = enemies[cell.index()].get_or_insert((0.0, false));
                *total += chance;
                *is_sure |= enemy.cells().len() == 1;
            }
        }
        for (cell, shown) in maze.cells().zip(&mut self.cells) {
            let pellet = percent(belief.pellet_chance(cell), belief.pellets().contains(cell));
            let pellet = if belief.empty().contains(cell) { 0 } else { pellet };
            shown.pellet.set(link, shown.id, "pellet", pellet)?;
            let enemy = enemies[cell.index()].map_or(0, |(chance, sure)| percent(chance, sure));
            shown.enemy.set(link, shown.id, "enemy", enemy)?;
            shown.danger.set(link, |kind| match belief.danger(cell, kind) {
                0.0 => 0,
                chance => percent(chance, chance >= 1.0),
            })?;
        }
        for (id, slot) in PacId::ALL.into_iter().zip(&mut self.suspects) {
            match (belief.enemies().iter().find(|enemy| enemy.id() == id), slot) {
                (Some(enemy), Some(suspect)) => suspect.update(link, floor, enemy)?,
                (Some(enemy), none) => {
                    none.insert(Suspect::add(link, self.id, id)?).update(link, floor, enemy)?;
                }
                (None, slot) => {
                    if let Some(dead) = slot.take() {
                        link.remove(dead.holder)?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The chance of something possible. Rounding never makes it 0, nor 100 unless it is sure.
fn percent(chance: f32, is_sure: bool) -> i64 {
    if is_sure { 100 } else { ((chance * 100.0).round() as i64).clamp(1, 99) }
}

impl Suspect {
    fn add(link: InputLink<'_>, owner: InputId, number: PacId) -> Result<Self> {
        let (id, holder) = link.add_id(owner, "enemy")?;
        link.add(id, "id", number.index() as i64)?;
        Ok(Self {
            id,
            holder,
            types: ByKind::add(link, id, "types")?,
            least_cooldown: Gauge::default(),
            cells: CellLinks::default(),
            likeliest: CellLinks::default(),
        })
    }

    fn update(&mut self, link: InputLink<'_>, floor: &Floor, enemy: &Enemy) -> Result<()> {
        let is_sure = enemy.kinds().count() == 1;
        self.types.set(link, |wanted| {
            let found = enemy.kinds().find(|&(kind, _)| kind == wanted);
            found.map_or(0, |(_, chance)| percent(chance, is_sure))
        })?;
        let least = enemy.cooldowns().next().unwrap_or_default();
        self.least_cooldown.set(link, self.id, "least-cooldown", least)?;

        let likeliest = enemy.cells().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell);
        self.likeliest.set(
            link,
            floor,
            self.id,
            "likeliest-cell",
            CellSet::from_iter(likeliest),
        )?;
        self.cells.set(link, floor, self.id, "cell", enemy.cells().map(|(cell, _)| cell).collect())
    }
}

/// An object with a number for each type of pac.
#[derive(Debug)]
struct ByKind(InputId, [Gauge; 3]);

impl ByKind {
    fn add(link: InputLink<'_>, owner: InputId, attribute: &str) -> Result<Self> {
        Ok(Self(link.add_id(owner, attribute)?.0, Default::default()))
    }

    fn set(&mut self, link: InputLink<'_>, number: impl Fn(Kind) -> i64) -> Result<()> {
        for (gauge, kind) in self.1.iter_mut().zip(Kind::ALL) {
            gauge.set(link, self.0, words::kind(kind), number(kind))?;
        }
        Ok(())
    }
}

/// An attribute that leads to any number of cells.
#[derive(Debug, Default)]
struct CellLinks(BTreeMap<Cell, InputWme>);

impl CellLinks {
    fn set(
        &mut self,
        link: InputLink<'_>,
        floor: &Floor,
        owner: InputId,
        attribute: &str,
        cells: CellSet,
    ) -> Result<()> {
        let shown: CellSet = self.0.keys().copied().collect();
        for wme in (shown - cells).into_iter().filter_map(|cell| self.0.remove(&cell)) {
            link.remove(wme)?;
        }
        for cell in cells - shown {
            self.0.insert(cell, link.link(owner, attribute, floor.id(cell))?);
        }
        Ok(())
    }
}
