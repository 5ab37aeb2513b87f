//! What one eater sees.

use std::{collections::BTreeMap, fmt};

use eaters_grid::{Direction, Position};

use crate::{
    board::{Board, Cell},
    boxes::RewardBoxes,
    eater::Eater,
    kind::{Content, Kind, KindId},
    rules::Rules,
};

/// The square of cells around an eater. Walls do not block the view.
///
/// It prints as a small drawn map, with `@` for each eater.
#[derive(Clone, Copy)]
pub struct View<'w> {
    pub(crate) board: &'w Board,
    pub(crate) eaters: &'w [Eater],
    pub(crate) me: &'w Eater,
    pub(crate) rules: &'w Rules,
    pub(crate) reward_boxes: &'w RewardBoxes,
    pub(crate) turn: u32,
}

impl<'w> View<'w> {
    /// The eater whose view this is.
    pub fn me(&self) -> &'w Eater {
        self.me
    }

    /// The number of turns played.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The rules of the game.
    pub fn rules(&self) -> &'w Rules {
        self.rules
    }

    /// How many cells it reaches in each direction.
    pub fn radius(&self) -> i32 {
        self.rules.vision.radius()
    }

    /// The cell `dx` to the east and `dy` to the south, unless that is out of sight.
    pub fn at(&self, dx: i32, dy: i32) -> Option<Sight<'w>> {
        let reach = -self.radius()..=self.radius();
        (reach.contains(&dx) && reach.contains(&dy)).then(|| self.sight(dx, dy))
    }

    /// The cell that lies `cells` away in a direction, unless that is out of sight.
    pub fn toward(&self, direction: Direction, cells: i32) -> Option<Sight<'w>> {
        let Position { x, y } = Position::default().toward(direction, cells);
        self.at(x, y)
    }

    /// Every cell in sight, in reading order.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Sight<'w>> + use<'w> {
        let (view, radius) = (*self, self.radius());
        let across = -radius..radius + 1;
        across.clone().flat_map(move |dy| across.clone().map(move |dx| view.sight(dx, dy)))
    }

    /// The word that agents use for a content.
    #[inline]
    pub fn word(&self, content: Content) -> &'w str {
        match content {
            Content::Wall => "wall",
            Content::Empty => "empty",
            Content::Eater => "eater",
            Content::NormalFood => "normalfood",
            Content::BonusFood => "bonusfood",
            Content::Custom(id) => {
                let kind = self.board.kinds().find(|&(known, _)| known == id);
                kind.map_or("", |(_, kind)| &kind.symbol)
            }
        }
    }

    #[inline]
    fn sight(&self, dx: i32, dy: i32) -> Sight<'w> {
        let position = self.me.position.offset(dx, dy);
        Sight {
            board: self.board,
            reward_boxes: self.reward_boxes,
            position,
            cell: self.board.get(position),
            eater: self.eaters.iter().find(|eater| eater.position == position).map(Eater::name),
        }
    }
}

impl fmt::Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for sight in self.cells() {
            let ends_row = sight.position.x == self.me.position.x + self.radius();
            write!(f, "{}{}", sight.glyph(), if ends_row { "\n" } else { "" })?;
        }
        Ok(())
    }
}

// Written out, so that it cannot show a player the rest of the board.
impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "View of {}:\n{self}", self.me.name)
    }
}

/// One cell of a [`View`].
#[derive(Clone, Copy)]
pub struct Sight<'w> {
    board: &'w Board,
    reward_boxes: &'w RewardBoxes,
    position: Position,
    cell: Option<Cell>,
    eater: Option<&'w str>,
}

impl<'w> Sight<'w> {
    /// Where it is on the board.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Whether it is a wall, or off the board.
    pub fn is_wall(&self) -> bool {
        self.cell.is_none_or(|cell| cell.holds_any(self.board.roles.walls))
    }

    /// The name of the eater in it.
    pub fn eater(&self) -> Option<&'w str> {
        self.eater
    }

    /// What the food in it seems to be, or one of them if there are several.
    pub fn food(&self) -> Option<Content> {
        let food = self.on_floor(self.board.roles.foods).kinds().next();
        food.map(|kind| self.board.content(kind))
    }

    /// The box in it.
    pub fn box_in_it(&self) -> Option<BoxSight<'w>> {
        let kind = self.on_floor(self.board.roles.boxes).kinds().next()?;
        Some(BoxSight { sight: *self, kind })
    }

    /// Everything sensed in it, each once. An eater on uneaten food gives two contents, and a box on
    /// its own gives none.
    #[inline]
    pub fn contents(&self) -> impl Iterator<Item = Content> + use<'w> {
        let (board, roles) = (self.board, &self.board.roles);
        let cell = self.cell.unwrap_or_default();
        let objects = cell.only(if self.is_wall() { roles.walls } else { roles.foods });
        let plain = match self {
            Self { cell: None, .. } => Some(Content::Wall),
            Self { eater: Some(_), .. } => Some(Content::Eater),
            _ => (!cell.holds_any(objects.and(roles.boxes))).then_some(Content::Empty),
        };
        let is_new = move |&kind: &KindId| {
            let content = board.content(kind);
            let mut earlier = objects.kinds().take_while(|&earlier| earlier != kind);
            plain != Some(content) && earlier.all(|earlier| board.content(earlier) != content)
        };
        plain.into_iter().chain(objects.kinds().filter(is_new).map(|kind| board.content(kind)))
    }

    /// Its only content, if it holds no eater, no box and at most one object.
    #[inline]
    pub fn plain_content(&self) -> Option<Content> {
        let Some(cell) = self.cell else { return Some(Content::Wall) };
        let roles = &self.board.roles;
        let mut objects = cell.only(roles.walls.and(roles.foods)).kinds();
        match (objects.next(), objects.next()) {
            _ if self.eater.is_some() || cell.holds_any(roles.boxes) => None,
            (only, None) => Some(only.map_or(Content::Empty, |kind| self.board.content(kind))),
            _ => None,
        }
    }

    /// How it looks to the eater, as a letter of a drawn map.
    pub fn glyph(&self) -> char {
        match self.food() {
            _ if self.is_wall() => '#',
            _ if self.eater.is_some() => '@',
            Some(Content::BonusFood) => 'b',
            Some(_) => 'n',
            None => self.box_in_it().map_or('.', |_| self.board.glyph(self.position)),
        }
    }

    fn on_floor(&self, role: Cell) -> Cell {
        if self.is_wall() { Cell::EMPTY } else { self.cell.unwrap_or_default().only(role) }
    }
}

impl fmt::Debug for Sight<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sight of {:?} at {}", self.glyph(), self.position)
    }
}

/// A box in sight.
#[derive(Clone, Copy, Debug)]
pub struct BoxSight<'w> {
    sight: Sight<'w>,
    kind: KindId,
}

impl<'w> BoxSight<'w> {
    /// The attribute that leads to it from its cell, such as `box` or `info-box`.
    pub fn symbol(&self) -> &'w str {
        &self.kind().symbol
    }

    /// Whether it has been opened.
    pub fn is_open(&self) -> bool {
        self.sight.cell.is_some_and(Cell::is_open)
    }

    /// Its attributes and their values.
    pub fn labels(&self) -> BTreeMap<String, String> {
        let Sight { board, reward_boxes, position, .. } = self.sight;
        reward_boxes.labels(board, position, self.kind())
    }

    fn kind(&self) -> &'w Kind {
        self.sight.board.kind(self.kind)
    }
}
