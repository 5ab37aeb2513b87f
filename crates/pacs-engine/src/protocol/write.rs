//! The referee's end: writing a player's input.

use crate::cell::{Cell, CellSet, Direction};
use crate::maze::Maze;
use crate::pac::{Kind, Seat};
use crate::state::{SUPER_VALUE, State};

/// Writes a number and the character after it. Nearly all have one or two digits.
#[inline]
fn field(out: &mut String, number: impl Into<usize>, end: char) {
    let number = number.into();
    if number >= 100 {
        out.push_str(itoa::Buffer::new().format(number));
    } else {
        if number >= 10 {
            out.push(char::from(b'0' + (number / 10) as u8));
        }
        out.push(char::from(b'0' + (number % 10) as u8));
    }
    out.push(end);
}

#[inline]
fn place(out: &mut String, maze: &Maze, cell: Cell) {
    let point = maze.point(cell);
    field(out, point.x, ' ');
    field(out, point.y, ' ');
}

pub(crate) fn write_maze(out: &mut String, maze: &Maze) {
    field(out, maze.width(), ' ');
    field(out, maze.height(), '\n');
    maze.write_rows(out);
}

pub(crate) fn write_turn(out: &mut String, maze: &Maze, state: &State, seat: Seat) {
    // Pellets are listed as they are met: by pac, then direction, then distance.
    let mut sight = CellSet::EMPTY;
    let mut pellets = arrayvec::ArrayVec::<Cell, { CellSet::CAPACITY }>::new();
    let mut see = |cell: Cell| {
        if sight.insert(cell) && state.pellets.contains(cell) {
            pellets.push(cell);
        }
    };
    for key in state.living.of(seat).iter() {
        let cell = state.pacs[key.index()].cell;
        see(cell);
        for direction in Direction::ALL {
            maze.ray(cell, direction).for_each(&mut see);
        }
    }

    field(out, state.score(seat), ' ');
    field(out, state.score(seat.other()), '\n');
    let pacs = state.present.iter().filter_map(|key| Some((key.seat(), state.seen(key, &sight)?)));
    field(out, pacs.clone().count(), '\n');
    for (owner, pac) in pacs {
        field(out, pac.id.index(), ' ');
        field(out, owner == seat, ' ');
        place(out, maze, pac.cell);
        out.push_str(pac.kind.map_or("DEAD", Kind::name));
        out.push(' ');
        field(out, pac.timers.speed, ' ');
        field(out, pac.timers.cooldown, '\n');
    }

    field(out, pellets.len() + state.supers.len(), '\n');
    for &cell in &pellets {
        place(out, maze, cell);
        out.push_str("1\n");
    }
    for cell in state.supers {
        place(out, maze, cell);
        field(out, SUPER_VALUE, '\n');
    }
}
