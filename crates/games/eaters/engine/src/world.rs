//! A game in progress.

mod floor;
mod stock;
mod turn;

use std::{fmt, sync::Arc};

use eaters_grid::{Color, Dice, Direction, Points, Position, Seed, Stream};

use self::{floor::Floor, stock::Stock};
use crate::{
    board::Board,
    boxes::RewardBoxes,
    eater::{Eater, LastTurn, Newcomer},
    ending::{End, Ends},
    map::Map,
    rules::Rules,
    view::View,
};

/// Why an eater cannot join a world.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddEaterError {
    /// The world has seven eaters already.
    #[error("a game has at most {} eaters", World::MAX_EATERS)]
    Full,
    /// Another eater has that colour.
    #[error("there is already a {0} eater")]
    ColorTaken(Color),
    /// Another eater has that name.
    #[error("there is already an eater named `{0}`")]
    NameTaken(String),
    /// The name is empty, too long or holds a control character.
    #[error("{0:?} cannot be an eater's name: use 1 to {max} printable characters", max = eaters_grid::MAX_NAME)]
    BadName(String),
    /// The cell that was asked for is off the board.
    #[error("{0} is off the board")]
    OffBoard(Position),
    /// The cell that was asked for holds a wall or an eater.
    #[error("{0} holds a wall or another eater")]
    Occupied(Position),
    /// Every cell holds a wall or an eater.
    #[error("the map has no free cell for another eater")]
    NoRoom,
}

/// What never changes during a game, and so is shared by a world's clones.
#[derive(Debug, PartialEq, Eq)]
struct Layout {
    floor: Floor,
    starts: Vec<Position>,
    reward_boxes: RewardBoxes,
    had_food: bool,
}

/// A game in progress: the board, the eaters and the turn.
///
/// It prints as a drawn map, with `@` for each eater.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    board: Board,
    stock: Stock,
    eaters: Vec<Eater>,
    turn: u32,
    ends: Ends,
    rules: Rules,
    seed: Seed,
    layout: Arc<Layout>,
    start_dice: Dice,
    teleport_dice: Dice,
}

impl World {
    /// The most eaters in one world: one of each colour.
    pub const MAX_EATERS: usize = Color::ALL.len();

    /// A game on the board that `seed` makes of `map`, with no eaters yet.
    pub fn new(map: &Map, rules: Rules, seed: Seed) -> Self {
        let board = map.generate(seed);
        let stock = Stock::of(&board);
        let layout = Layout {
            floor: Floor::of(&board),
            starts: map.starts.clone(),
            reward_boxes: RewardBoxes::on(&board),
            had_food: stock.food() > 0,
        };
        let mut ends = Ends::default();
        ends.add_if(rules.ending.turns == Some(0), End::TurnLimit);
        Self {
            board,
            stock,
            eaters: Vec::new(),
            turn: 0,
            ends,
            rules,
            seed,
            layout: Arc::new(layout),
            start_dice: seed.dice(Stream::Starts),
            teleport_dice: seed.dice(Stream::Teleports),
        }
    }

    /// Puts an eater on the board, between any two turns. It acts after those already there.
    /// The food in its cell is destroyed and scores nothing, unless it is [resumed](Newcomer::resumed).
    ///
    /// # Errors
    /// If there is no room, or something that it asks for is taken. The world is then unchanged.
    pub fn add_eater(&mut self, newcomer: Newcomer) -> Result<Color, AddEaterError> {
        let (color, name) = self.identify(newcomer.color, newcomer.name)?;
        let position = match self.start_cell(newcomer.position) {
            Err(AddEaterError::Occupied(_)) if newcomer.or_anywhere => self.start_cell(None),
            chosen => chosen,
        }?;
        let facing = newcomer.facing.unwrap_or_else(|| Direction::ALL[self.start_dice.below(4)]);
        let foods = self.board.get(position).unwrap_or_default().only(self.board.roles.foods);
        if !newcomer.resumed {
            for food in foods.kinds() {
                self.stock.remove(&mut self.board, position, food);
            }
        }

        let last_turn = LastTurn { from: position, reached: position, ..LastTurn::default() };
        self.eaters.push(Eater { name, color, position, facing, score: newcomer.score, last_turn });
        Ok(color)
    }

    fn identify(
        &self,
        color: Option<Color>,
        name: Option<String>,
    ) -> Result<(Color, String), AddEaterError> {
        let name_is_free = |name: &str| self.eaters.iter().all(|eater| eater.name != name);
        let mut free = Color::ALL.into_iter().filter(|&color| self.eater(color).is_none());
        let first_free = free.clone().next().ok_or(AddEaterError::Full)?;
        let color = match color {
            Some(color) if self.eater(color).is_some() => {
                return Err(AddEaterError::ColorTaken(color));
            }
            Some(color) => color,
            None => free
                .find(|color| name.is_some() || name_is_free(color.name()))
                .unwrap_or(first_free),
        };
        let name = name.unwrap_or_else(|| color.name().to_owned());
        if !eaters_grid::is_valid_name(&name) {
            return Err(AddEaterError::BadName(name));
        }
        if name_is_free(&name) { Ok((color, name)) } else { Err(AddEaterError::NameTaken(name)) }
    }

    fn start_cell(&mut self, wanted: Option<Position>) -> Result<Position, AddEaterError> {
        let is_free =
            |at| !self.board.is_wall(at) && self.eaters.iter().all(|eater| eater.position != at);
        match wanted {
            Some(at) if self.board.get(at).is_none() => Err(AddEaterError::OffBoard(at)),
            Some(at) if !is_free(at) => Err(AddEaterError::Occupied(at)),
            Some(at) => Ok(at),
            None => (self.layout.starts.iter().copied().find(|&at| is_free(at)))
                .or_else(|| self.layout.floor.pick(&mut self.start_dice, is_free))
                .ok_or(AddEaterError::NoRoom),
        }
    }

    /// Takes an eater off the board, between any two turns.
    pub fn remove_eater(&mut self, color: Color) -> Option<Eater> {
        let index = self.eaters.iter().position(|eater| eater.color == color)?;
        Some(self.eaters.remove(index))
    }

    /// The board as it is now.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// A board on which a new game goes on as this one would: whatever decays or lingers has only
    /// the points and turns that are left to it.
    pub fn board_to_resume(&self) -> Board {
        self.board.aged(self.turn)
    }

    /// The eaters, in the order in which they act.
    pub fn eaters(&self) -> &[Eater] {
        &self.eaters
    }

    /// The eater of a colour, if there is one.
    pub fn eater(&self, color: Color) -> Option<&Eater> {
        self.eaters.iter().find(|eater| eater.color == color)
    }

    /// What the eater of a colour sees, if there is one.
    pub fn view(&self, color: Color) -> Option<View<'_>> {
        self.eater(color).map(|eater| self.view_of(eater))
    }

    /// What each eater sees, in the order in which they act.
    pub fn views(&self) -> impl ExactSizeIterator<Item = View<'_>> {
        self.eaters.iter().map(|eater| self.view_of(eater))
    }

    fn view_of<'w>(&'w self, me: &'w Eater) -> View<'w> {
        let Self { board, eaters, rules, turn, layout, .. } = self;
        View { board, eaters, me, rules, turn: *turn, reward_boxes: &layout.reward_boxes }
    }

    /// The number of turns played.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The rules of this game.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The seed of this game.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// The number of pieces of food on the board.
    pub fn food_left(&self) -> usize {
        self.stock.food()
    }

    /// What it would pay to use everything on the board once, leaving out whatever costs points.
    pub fn points_left(&self) -> Points {
        self.stock.points(&self.board, self.turn)
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.ends.any()
    }

    /// Why the game has ended, the most telling reason first. Several can hold at once.
    pub fn ends(&self) -> impl Iterator<Item = End> + use<> {
        self.ends.iter()
    }

    /// The eaters with the top score: the winner, or those who draw.
    pub fn leaders(&self) -> impl Iterator<Item = &Eater> {
        let top = self.eaters.iter().map(Eater::score).max();
        self.eaters.iter().filter(move |eater| Some(eater.score) == top)
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Every glyph is one byte, and each row ends in a line feed.
        let mut drawing = self.board.to_string();
        for Position { x, y } in self.eaters.iter().map(Eater::position) {
            let index = y as usize * (self.board.width() + 1) + x as usize;
            drawing.replace_range(index..=index, "@");
        }
        f.write_str(&drawing)
    }
}
