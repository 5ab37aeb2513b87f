//! The input link.

use pacs_ai::Belief;
use pacs_engine::{Maze, Order, Orders, PacId, View};
use soar_sml::{Agent, InputId, InputLink, Result};

use crate::{beliefs::Beliefs, commands::Commands, floor::Floor, gauge::Gauge, piece::Team, words};

/// Keeps one agent's input link in step with what its player is told, during one game.
///
/// Each pac's `^order none` gets a new time tag every turn. Otherwise only what has changed does.
#[derive(Debug, Default)]
pub struct Sensors(Option<Shown>);

impl Sensors {
    /// Sensors for the start of a game.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows the agent the `view` of `turn`, counted from 1, with no pac ordered yet. The link is
    /// built on the first call, and again after each `init-soar`.
    pub fn show(&mut self, agent: &Agent, maze: &Maze, view: &View, turn: u16) -> Result<()> {
        let link = agent.input();
        let shown = match self.on(link) {
            Some(shown) => shown,
            None => self.0.insert(Shown::build(link, maze)?),
        };
        shown.update(link, maze, view, turn)
    }

    /// Shows the agent which of its pacs have their orders for this turn.
    pub fn show_orders(&mut self, agent: &Agent, commands: &Commands) -> Result<()> {
        let link = agent.input();
        let Some(shown) = self.on(link) else { return Ok(()) };
        shown.orders = commands.orders();
        for id in PacId::ALL {
            if let (Some(piece), Some(verb)) = (shown.mine.piece(id), commands.verb(id)) {
                piece.order.set(link, piece.id, "order", verb.name())?;
            }
        }
        Ok(())
    }

    /// Shows the agent what a tracker makes of the view that it was last shown.
    pub fn show_belief(&mut self, agent: &Agent, maze: &Maze, belief: &Belief) -> Result<()> {
        let link = agent.input();
        let Some(Shown { beliefs, floor, .. }) = self.on(link) else { return Ok(()) };
        let beliefs = match beliefs {
            Some(beliefs) => beliefs,
            none => none.insert(Beliefs::build(link, maze, floor)?),
        };
        beliefs.update(link, maze, floor, belief)
    }

    /// An `init-soar` empties the link and gives it a new root.
    fn on(&mut self, link: InputLink<'_>) -> Option<&mut Shown> {
        self.0.as_mut().filter(|shown| shown.root == link.root())
    }
}

/// What is on the link.
#[derive(Debug)]
struct Shown {
    root: InputId,
    gauges: [Gauge; 3],
    floor: Floor,
    mine: Team,
    theirs: Team,
    beliefs: Option<Beliefs>,
    /// The orders given since the latest view.
    orders: Orders,
}

impl Shown {
    fn build(link: InputLink<'_>, maze: &Maze) -> Result<Self> {
        Ok(Self {
            root: link.root(),
            gauges: Default::default(),
            floor: Floor::build(link, maze)?,
            mine: Team::new("pac"),
            theirs: Team::new("enemy"),
            beliefs: None,
            orders: Orders::NONE,
        })
    }

    fn update(&mut self, link: InputLink<'_>, maze: &Maze, view: &View, turn: u16) -> Result<()> {
        let values = [("turn", turn), ("score", view.my_score), ("enemy-score", view.their_score)];
        for (gauge, (name, value)) in self.gauges.iter_mut().zip(values) {
            gauge.set(link, self.root, name, value)?;
        }
        let cells_before = PacId::ALL.map(|id| self.mine.piece(id).and_then(|piece| piece.cell()));
        self.floor.update(link, maze, view)?;
        self.mine.update(link, maze, &self.floor, &view.mine)?;
        self.theirs.update(link, maze, &self.floor, &view.theirs)?;

        let orders = std::mem::take(&mut self.orders);
        for pac in view.my_living() {
            let Some(piece) = self.mine.piece(pac.id) else { continue };
            let has_route = |target| !maze.route(pac.cell, target).cells().is_empty();
            let is_blocked = cells_before[pac.id.index()] == Some(pac.cell)
                && matches!(orders.get(pac.id), Some(Order::Move(target)) if has_route(target));
            piece.blocked.set(link, piece.id, "blocked", words::truth(is_blocked))?;
            piece.order.clear(link)?;
            piece.order.set(link, piece.id, "order", "none")?;
        }
        Ok(())
    }
}
