//! The official map for an official seed.
//!
//! A coarse grid is tiled with polyominoes, whose outlines become the corridors of the left half.

use crate::cell::{Cell, CellSet};
use crate::java_random::JavaRandom;
use crate::maze::Maze;
use crate::pac::{Pac, PacId, PacKey, Seat};
use crate::state::State;

/// The polyominoes, with `/` between their rows. Their order matters, since the seed shuffles it.
#[rustfmt::skip]
const SHAPES: [&str; 18] = [
    "XX/XX", "X./XX", ".X/XX", "XX/X.", "XX/.X", "X./XX/X.", ".X/XX/.X", "XXX/.X.", ".X./XXX",
    ".X./XXX/.X.", "X../XXX", "..X/XXX", "XXX/X..", "XXX/..X", "X./X./XX", "XX/.X/.X", ".X/.X/XX",
    "XX/X./X.",
];

/// Room for the largest coarse grid, 9 by 8, and for shapes that stick out of it.
const COARSE_SIDE: usize = 12;

/// For each coarse cell, by row and column, the number of the shape on it, or 0.
type Tiling = [[u8; COARSE_SIDE]; COARSE_SIDE];

/// A row of the board: bit x is set where column x is floor.
type Row = u64;

/// Quirk (narrower sizes): the contest's statement allows 29 to 35 by 10 to 17, but maps are 31 to
/// 35 by 12 to 17.
pub(crate) fn generate(seed: i64) -> (Maze, State) {
    let mut random = JavaRandom::new(seed);
    let width = (28 + random.below(6)) | 1;
    let height = 10 + random.below(6);
    let half = width.div_ceil(2);
    let coarse = (half / 2 + 1, height / 2 + 1);

    let mut rows = outline(&tile(coarse, &mut random), coarse);
    rows.truncate(height);
    for row in &mut rows {
        *row &= (1 << half) - 1;
        *row |= row.reverse_bits() >> (Row::BITS as usize - width);
    }
    let rows = add_border(&largest_region(rows, width), width);
    let maze = Maze::new(width + 2, height + 2, |at| rows[usize::from(at.y)] >> at.x & 1 == 1)
        .expect("the largest outline has under 420 floor cells");
    let state = populate(&maze, &mut random);
    (maze, state)
}

fn tile((columns, rows): (usize, usize), random: &mut JavaRandom) -> Tiling {
    let mut shapes = SHAPES;
    let mut tiling = Tiling::default();
    let mut laid = 0;
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        if tiling[y][x] != 0 {
            continue;
        }
        random.shuffle(&mut shapes);
        let fits = |shape: &&&str| squares(shape, x, y).all(|(x, y)| tiling[y][x] == 0);
        if let Some(shape) = shapes.iter().filter(fits).nth(1) {
            laid += 1;
            for (x, y) in squares(shape, x, y) {
                tiling[y][x] = laid;
            }
        }
    }
    tiling
}

/// The coarse cells that `shape` covers with its top left corner at (`left`, `top`).
fn squares(shape: &str, left: usize, top: usize) -> impl Iterator<Item = (usize, usize)> {
    let (mut x, mut y) = (left, top);
    shape.bytes().filter_map(move |mark| {
        let square = (x, y);
        if mark == b'/' {
            x = left;
            y += 1;
        } else {
            x += 1;
        }
        (mark == b'X').then_some(square)
    })
}

fn outline(tiling: &Tiling, (columns, rows): (usize, usize)) -> Vec<Row> {
    let mut floor = vec![0; 2 * rows];
    for (a, b) in (1..rows).flat_map(|b| (1..columns).map(move |a| (a, b))) {
        let shape = tiling[b][a];
        if shape == 0 {
            continue;
        }
        let (left, top) = (2 * a - 2, 2 * b - 2);
        for (beside, x) in [(a - 1, left), (a + 1, left + 2)] {
            if tiling[b][beside] != shape {
                for row in &mut floor[top..top + 3] {
                    *row |= 1 << x;
                }
            }
        }
        for (beside, y) in [(b - 1, top), (b + 1, top + 2)] {
            if tiling[beside][a] != shape {
                floor[y] |= 0b111 << left;
            }
        }
    }
    floor
}

/// The largest connected region, the first in reading order among equals. Rows wrap.
fn largest_region(mut rest: Vec<Row>, width: usize) -> Vec<Row> {
    let size = |region: &[Row]| region.iter().map(|row| row.count_ones()).sum::<u32>();
    let mut largest = vec![0; rest.len()];
    while let Some(top) = rest.iter().position(|&row| row != 0) {
        let mut region = vec![0; rest.len()];
        let mut open = vec![(top, 1 << rest[top].trailing_zeros())];
        while let Some((y, reached)) = open.pop() {
            let fresh: Row = rest.get(y).map_or(0, |row| row & reached);
            if fresh != 0 {
                rest[y] &= !fresh;
                region[y] |= fresh;
                let wrapped = fresh >> (width - 1) | (fresh & 1) << (width - 1);
                let beside = fresh << 1 | fresh >> 1 | wrapped;
                open.extend([(y, beside), (y.wrapping_sub(1), fresh), (y + 1, fresh)]);
            }
        }
        if size(&region) > size(&largest) {
            largest = region;
        }
    }
    largest
}

/// Adds a ring of wall, open wherever a corridor runs straight at the side.
fn add_border(inner: &[Row], width: usize) -> Vec<Row> {
    let mut rows = vec![0; inner.len() + 2];
    for (y, row) in inner.iter().enumerate() {
        let at = |y: usize| inner.get(y).copied().unwrap_or(0);
        let lone = row & !at(y.wrapping_sub(1)) & !at(y + 1);
        rows[y + 1] = row << 1 | lone & 1 | (lone >> (width - 1)) << (width + 1);
    }
    rows
}

fn populate(maze: &Maze, random: &mut JavaRandom) -> State {
    let team_size = 2 + random.below(4);
    let middle = maze.width() / 2;
    let mut free: Vec<Cell> = maze.cells().filter(|&cell| maze.point(cell).x != middle).collect();
    random.shuffle(&mut free);
    let left_half = free.into_iter().filter(|&cell| maze.point(cell).x < middle);
    let mut pairs = left_half.filter_map(|cell| Some([cell, maze.mirror(cell)?]));

    let starts: Vec<[Cell; 2]> = pairs.by_ref().take(team_size).collect();
    let supers = pairs.take(2).flatten().collect();
    let pellets = CellSet::from_iter(maze.cells()) - starts.iter().flatten().copied().collect();
    let mut state = State::new(pellets, supers);
    for (id, [left, right]) in PacId::ALL.into_iter().zip(starts) {
        let seat = Seat::BOTH[random.below(2)];
        state.place(PacKey::new(seat, id), Pac::new(left, id.starting_kind()));
        state.place(PacKey::new(seat.other(), id), Pac::new(right, id.starting_kind()));
    }
    state
}
