//! The maps that need no file.

use eaters_engine::{Board, BoardError, Cell, Kind, Map, Position, WallOdds};

/// The most cells along a side, inside the border.
const MAX_FLOOR: usize = Board::MAX_SIDE - 2;

/// A map that is known by name.
#[derive(Clone, Copy, Debug)]
pub struct BuiltinMap {
    name: &'static str,
    description: &'static str,
    plan: Plan,
}

#[derive(Clone, Copy, Debug)]
enum Plan {
    Drawn(&'static str),
    /// The map is made to any width and height inside the border. The pair is the usual size.
    Generated(fn(usize, usize) -> Result<Map, BoardError>, (usize, usize)),
}

impl BuiltinMap {
    /// The name of the tutorial's map, which is the default.
    pub const DEFAULT: &str = "random-walls";

    /// Every built-in map, the default first.
    pub const ALL: &[Self] = &[
        Self {
            name: Self::DEFAULT,
            description: "The tutorial's map: columns of bonus food, and new walls each game",
            plan: Plan::Generated(|w, h| Map::striped(w, h).map(with_walls), (15, 15)),
        },
        Self {
            name: "open",
            description: "The same food, with no walls in the way",
            plan: Plan::Generated(Map::striped, (15, 15)),
        },
        Self {
            name: "random",
            description: "New walls and a new mix of normal and bonus food each game",
            plan: Plan::Generated(|w, h| scattered(w, h, "nb").map(with_walls), (15, 15)),
        },
        Self {
            name: "islands",
            description: "Sealed rooms that only a jump can enter, every other one rich",
            plan: Plan::Generated(islands, (15, 15)),
        },
        Self {
            name: "round",
            description: "A round arena of mixed food, whose rim is all corners",
            plan: Plan::Generated(round, (15, 15)),
        },
        Self {
            name: "decay",
            description: "Food that loses a point a turn, so the first ten moves are all",
            plan: Plan::Generated(|w, h| scattered(w, h, "dD"), (9, 9)),
        },
        Self {
            name: "negative",
            description: "Bonus food among food that looks normal but costs a point",
            plan: Plan::Generated(|w, h| scattered(w, h, "mb"), (9, 9)),
        },
        Self {
            name: "corridor",
            description: "One row of food, for a first agent",
            plan: Plan::Generated(corridor, (9, 1)),
        },
        Self {
            name: "maze",
            description: "Winding paths and dead ends, where memory or a jump pays",
            plan: Plan::Drawn(include_str!("../maps/maze.txt")),
        },
        Self {
            name: "boxes",
            description: "Boxes to open and permafood to step on",
            plan: Plan::Drawn(include_str!("../maps/boxes.txt")),
        },
        Self {
            name: "reward-boxes",
            description: "One of three boxes pays, and an info box tells which",
            plan: Plan::Drawn(include_str!("../maps/reward-boxes.txt")),
        },
        Self {
            name: "tiny",
            description: "Three cells by three, small enough to trace by hand",
            plan: Plan::Generated(Map::striped, (3, 3)),
        },
    ];

    /// The map of a name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|map| name.eq_ignore_ascii_case(map.name))
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is for, in one line.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Whether it can be asked for in any size, as `NAME:WIDTHxHEIGHT`.
    pub fn is_resizable(&self) -> bool {
        matches!(self.plan, Plan::Generated(..))
    }

    /// The map, in its usual size.
    pub fn map(&self) -> Map {
        match self.plan {
            Plan::Drawn(drawing) => drawing.parse().ok(),
            Plan::Generated(make, (width, height)) => make(width, height).ok(),
        }
        .expect("the tests load every built-in map")
    }

    /// The map that `NAME` or `NAME:SIZE` asks for, or why not. `None` if no map has the name.
    pub(crate) fn lookup(request: &str) -> Option<Result<Map, String>> {
        Some(match request.split_once(':') {
            Some((name, size)) => Self::named(name)?.sized(size),
            None => Ok(Self::named(request)?.map()),
        })
    }

    fn sized(&self, size: &str) -> Result<Map, String> {
        let name = self.name;
        let Plan::Generated(make, _) = self.plan else {
            return Err(format!("the map `{name}` comes in one size only"));
        };
        let side = |digits: &str| digits.parse().ok().filter(|side| (1..=MAX_FLOOR).contains(side));
        let (width, height) = size.split_once(['x', 'X', '×']).unwrap_or((size, size));
        let (width, height) = side(width).zip(side(height)).ok_or_else(|| {
            format!("give a size such as {name}:31x21, with each side from 1 to {MAX_FLOOR}")
        })?;
        make(width, height).map_err(|error| error.to_string())
    }
}

fn with_walls(mut map: Map) -> Map {
    map.random_walls = Some(WallOdds::default());
    map
}

/// A bordered map with the kinds in `glyphs`. `paint` gives each cell's letter, from (0, 0) inside
/// the border.
fn painted(
    (width, height): (usize, usize),
    glyphs: &str,
    paint: impl Fn(usize, usize) -> char,
) -> Result<Map, BoardError> {
    let mut board = Board::new(width + 2, height + 2)?;
    let mut legend = Vec::new();
    for kind in "#".chars().chain(glyphs.chars()).filter_map(Kind::standard) {
        legend.push((kind.glyph(), board.add_kind(kind)?));
    }
    for at in board.positions() {
        let (x, y) = (at.x as usize, at.y as usize);
        let is_inside = (1..=width).contains(&x) && (1..=height).contains(&y);
        let glyph = if is_inside { paint(x - 1, y - 1) } else { '#' };
        let kinds = legend.iter().filter(|&&(known, _)| known == glyph).map(|&(_, kind)| kind);
        board.set(at, kinds.collect::<Cell>());
    }
    Ok(board.into())
}

fn with_food(mut map: Map) -> Map {
    map.random_food = true;
    map
}

fn scattered(width: usize, height: usize, foods: &str) -> Result<Map, BoardError> {
    painted((width, height), foods, |_, _| '.').map(with_food)
}

fn islands(width: usize, height: usize) -> Result<Map, BoardError> {
    let divides = |at: usize, side: usize| at % 4 == 3 && at + 1 < side;
    painted((width, height), "nb", |x, y| match (x / 4 + y / 4) % 2 {
        _ if divides(x, width) || divides(y, height) => '#',
        0 => 'n',
        _ => 'b',
    })
}

fn round(width: usize, height: usize) -> Result<Map, BoardError> {
    let from_centre = |at: usize, side: usize| (2 * at + 1) as f64 / side as f64 - 1.0;
    let map = painted((width, height), "nb", |x, y| {
        let (dx, dy) = (from_centre(x, width), from_centre(y, height));
        if dx * dx + dy * dy <= 1.0 { '.' } else { '#' }
    });
    map.map(with_food)
}

fn corridor(width: usize, height: usize) -> Result<Map, BoardError> {
    let mut map = painted((width, height), "nb", |x, _| if x + 1 == width { 'b' } else { 'n' })?;
    map.starts.push(Position::new(1, 1));
    Ok(map)
}
