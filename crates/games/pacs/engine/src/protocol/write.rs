//! The referee's end: writing a player's input.

use crate::cell::{Cell, Direction};
use crate::maze::Maze;
use crate::pac::{Kind, Seat};
use crate::state::{SUPER_VALUE, State};

/// The numbers below 100 with a space after each, padded, and with their length in the last byte.
const SMALL_NUMBERS: [[u8; 4]; 100] = {
    let mut table = [[0; 4]; 100];
    let mut number = 0;
    while number < 100 {
        let (tens, units) = (b'0' + number / 10, b'0' + number % 10);
        table[number as usize] =
            if number < 10 { [units, b' ', 0, 2] } else { [tens, units, b' ', 3] };
        number += 1;
    }
    table
};

/// A turn's text. Writing it is a third of a referee's work, hence a table and not `write!`.
struct Block<'a> {
    bytes: &'a mut [u8],
    len: usize,
}

impl Block<'_> {
    #[inline(always)]
    fn text(&mut self, text: &[u8]) {
        self.bytes[self.len..self.len + text.len()].copy_from_slice(text);
        self.len += text.len();
    }

    /// Writes a number and a space.
    #[inline(always)]
    fn field(&mut self, number: impl Into<usize>) {
        let number = number.into();
        if let Some(entry) = SMALL_NUMBERS.get(number) {
            let end = self.len + usize::from(entry[3]);
            self.text(entry);
            self.len = end;
        } else {
            self.text(itoa::Buffer::new().format(number).as_bytes());
            self.text(b" ");
        }
    }

    /// Writes a number and a line feed.
    #[inline(always)]
    fn last_field(&mut self, number: impl Into<usize>) {
        self.field(number);
        self.bytes[self.len - 1] = b'\n';
    }

    #[inline(always)]
    fn place(&mut self, maze: &Maze, cell: Cell) {
        let point = maze.point(cell);
        // The remainders change nothing, but tell the compiler that the table will do.
        self.field(usize::from(point.x) % Maze::MAX_SIDE);
        self.field(usize::from(point.y) % Maze::MAX_SIDE);
    }

    #[inline(always)]
    fn pellet(&mut self, maze: &Maze, cell: Cell) {
        self.place(maze, cell);
        self.text(b"1\n");
    }
}

pub(crate) fn write_maze(out: &mut String, maze: &Maze) {
    out.push_str(&format!("{} {}\n", maze.width(), maze.height()));
    maze.write_rows(out);
}

pub(crate) fn write_turn(out: &mut String, maze: &Maze, state: &State, seat: Seat) {
    let sight = state.sight(maze, seat);
    let listed = state.listed(&sight);
    let mut unlisted = state.pellets & sight;
    let pellet_count = (unlisted | state.supers).len();

    // No pac line is longer than 32 bytes, nor a pellet line than 9, nor the rest than 32.
    let mut bytes = std::mem::take(out).into_bytes();
    let len = bytes.len();
    bytes.resize(len + 32 * (listed.len() + 1) + 9 * pellet_count, 0);
    let mut block = Block { bytes: &mut bytes, len };
    block.field(state.score(seat));
    block.last_field(state.score(seat.other()));

    block.last_field(listed.len());
    for key in listed.iter() {
        let pac = state.seen(key);
        block.field(pac.id.index());
        block.field(key.seat() == seat);
        block.place(maze, pac.cell);
        match pac.kind {
            Some(Kind::Rock) => block.text(b"ROCK "),
            Some(Kind::Paper) => block.text(b"PAPER "),
            Some(Kind::Scissors) => block.text(b"SCISSORS "),
            None => block.text(b"DEAD "),
        }
        block.field(pac.timers.speed);
        block.last_field(pac.timers.cooldown);
    }

    // Pellets are listed as they are met: by pac, then direction, then distance.
    block.last_field(pellet_count);
    for key in state.living.of(seat).iter() {
        let from = state.pacs[key.index()].cell;
        if unlisted.is_disjoint(&maze.sight(from)) {
            continue;
        }
        for direction in Direction::ALL {
            for cell in maze.ray(from, direction) {
                if unlisted.contains(cell) {
                    unlisted.remove(cell);
                    block.pellet(maze, cell);
                }
            }
        }
    }
    for cell in state.supers {
        block.place(maze, cell);
        block.last_field(SUPER_VALUE);
    }
    let len = block.len;
    bytes.truncate(len);
    *out = String::from_utf8(bytes).expect("a block is ASCII");
}
