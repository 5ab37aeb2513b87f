//! The input link.

use eaters_engine::{Dice, Direction, Position, View};
use soar_sml::{Agent, Constant, InputId, InputLink, InputWme, Phase, Result};

use crate::cell::Cell;

/// Keeps one agent's input link in step with what its eater sees.
///
/// After a change of cell or a teleport, every `^content` gets a new time tag. Otherwise only what
/// has changed does. `^random` does on every turn, and the links between cells never.
#[derive(Debug)]
pub struct Sensors {
    dice: Dice,
    shown: Option<Shown>,
}

impl Sensors {
    /// Sensors that draw `^random` from `dice`.
    pub fn new(dice: Dice) -> Self {
        Self { dice, shown: None }
    }

    /// Shows `view` to the agent, from its next input phase. The link is built on the first call,
    /// and again after each `init-soar`.
    ///
    /// # Errors
    /// If Soar has failed, or the map has a symbol that Soar cannot take.
    pub fn show(&mut self, agent: &Agent, view: &View<'_>) -> Result<()> {
        let (link, random) = (agent.input(), self.dice.fraction());
        match &mut self.shown {
            Some(shown) if shown.root == link.root() => {
                // A player may come or go while the agent is deciding. A new `^random` would then
                // retract whatever operator had been proposed for the old one.
                let is_deciding = shown.turn == view.turn() && agent.next_phase()? != Phase::Input;
                shown.update(link, view)?;
                if is_deciding { Ok(()) } else { link.replace(shown.random, random) }
            }
            _ => {
                self.shown = Some(Shown::build(link, view, random)?);
                Ok(())
            }
        }
    }
}

/// What is on the link.
#[derive(Debug)]
struct Shown {
    /// An `init-soar` empties the link and gives it a new root.
    root: InputId,
    turn: u32,
    position: Position,
    /// The values that [`gauges`] gives, and their elements.
    gauges: Vec<(Constant<'static>, InputWme)>,
    random: InputWme,
    /// The cells of the view, in reading order.
    cells: Vec<Cell>,
}

/// The attributes of `^eater` that can change.
fn gauges(view: &View<'_>) -> [(&'static str, Constant<'static>); 4] {
    let me = view.me();
    [
        ("direction", me.facing().name().into()),
        ("score", me.score().into()),
        ("x", me.position().x.into()),
        ("y", me.position().y.into()),
    ]
}

impl Shown {
    fn build(link: InputLink<'_>, view: &View<'_>, random: f64) -> Result<Self> {
        let root = link.root();
        let (eater, _) = link.add_id(root, "eater")?;
        link.add(eater, "name", view.me().name())?;
        let gauges = gauges(view).map(|(name, value)| Ok((value, link.add(eater, name, value)?)));
        let gauges = gauges.into_iter().collect::<Result<_>>()?;
        let mut cells = link_cells(link, view.radius())?;
        for (cell, sight) in cells.iter_mut().zip(view.cells()) {
            cell.renew(link, view, sight)?;
        }
        let random = link.add(root, "random", random)?;
        Ok(Self { root, turn: view.turn(), position: view.me().position(), gauges, random, cells })
    }

    fn update(&mut self, link: InputLink<'_>, view: &View<'_>) -> Result<()> {
        for ((shown, wme), (_, value)) in self.gauges.iter_mut().zip(gauges(view)) {
            if *shown != value {
                *shown = value;
                link.replace(*wme, value)?;
            }
        }
        // A teleport can land an eater where it began, with its operator still selected.
        let teleported = view.turn() != self.turn && view.me().last_turn().collided;
        let moved = view.me().position() != self.position || teleported;
        self.turn = view.turn();
        self.position = view.me().position();
        // The view's nested iterator is quicker when it drives the loop, and this is the hottest one.
        let mut cells = self.cells.iter_mut();
        view.cells().try_for_each(|sight| match cells.next() {
            Some(cell) if moved => cell.renew(link, view, sight),
            Some(cell) => cell.update(link, view, sight),
            None => Ok(()),
        })
    }
}

/// Makes the square of cells, each linked to its neighbours, from the centre outward.
fn link_cells(link: InputLink<'_>, radius: i32) -> Result<Vec<Cell>> {
    let side = 2 * radius + 1;
    let index = |Position { x, y }| {
        (x.abs().max(y.abs()) <= radius).then(|| ((y + radius) * side + x + radius) as usize)
    };
    let (centre, _) = link.add_id(link.root(), "my-location")?;
    let mut ids = vec![None; (side * side) as usize];
    ids[(side * side / 2) as usize] = Some(centre);
    let mut queue = std::collections::VecDeque::from([(Position::default(), centre)]);
    while let Some((at, id)) = queue.pop_front() {
        for way in Direction::ALL {
            let next = at.toward(way, 1);
            match index(next).map(|index| &mut ids[index]) {
                None => {}
                Some(Some(neighbour)) => {
                    link.link(id, way.name(), *neighbour)?;
                }
                Some(slot) => {
                    let (neighbour, _) = link.add_id(id, way.name())?;
                    *slot = Some(neighbour);
                    queue.push_back((next, neighbour));
                }
            }
        }
    }
    Ok(ids.into_iter().flatten().map(Cell::new).collect())
}
