//! Prints the manual's picture: one turn of a game as it is, as sight shows it, and as tracked.
//!
//! `picture [SEED [TURN]] > picture.svg`

use std::error::Error;

use pacs_ai::{Belief, Effort, Heuristic, Tracker};
use pacs_engine::{Cell, Game, Player, Seat};

const CELL: u32 = 12;
const MARGIN: u32 = 16;
const TITLE: u32 = 24;

const WALL: &str = "#2b3140";
const PELLET: &str = "#1d2330";
const UNKNOWN: &str = "#b9c0cc";
const OURS: &str = "#1769d1";
const THEIRS: &str = "#d9480f";

fn square(x: u32, y: u32, colour: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{colour}"/>"#)
}

fn dot((x, y): (u32, u32), radius: f32, colour: &str) -> String {
    format!(r#"<circle cx="{}" cy="{}" r="{radius}" fill="{colour}"/>"#, x + CELL / 2, y + CELL / 2)
}

fn ring((x, y): (u32, u32)) -> String {
    dot((x, y), 4.5, "none").replace("/>", &format!(r#" stroke="{THEIRS}" stroke-width="1.5"/>"#))
}

/// One board: the truth, or what `belief` holds.
fn board(game: &Game, belief: Option<&Belief>) -> String {
    let (maze, state) = (game.maze(), game.state());
    let at =
        |cell: Cell| (u32::from(maze.point(cell).x) * CELL, u32::from(maze.point(cell).y) * CELL);
    let [width, height] = [maze.width(), maze.height()].map(|side| u32::from(side) * CELL);
    let mut svg = format!(
        r#"<rect width="{width}" height="{height}" fill="{WALL}"/><g shape-rendering="crispEdges">"#
    );
    let pellets = belief.map_or(*state.pellets() | *state.supers(), |belief| *belief.pellets());
    for cell in maze.cells() {
        let unknown = belief.is_some_and(|belief| !(pellets | *belief.empty()).contains(cell));
        svg += &square(at(cell).0, at(cell).1, if unknown { UNKNOWN } else { "#fff" });
    }
    svg += "</g>";
    for cell in pellets {
        svg += &dot(at(cell), if state.supers().contains(cell) { 3.5 } else { 1.5 }, PELLET);
    }
    for enemy in belief.map_or(&[][..], Belief::enemies) {
        // A pac that may be anywhere would only hide the board.
        if enemy.cells().len() >= maze.cell_count() / 2 {
            continue;
        }
        svg.extend(enemy.cells().map(|(cell, _)| {
            if enemy.in_sight() { dot(at(cell), 5.0, THEIRS) } else { ring(at(cell)) }
        }));
    }
    for (key, pac) in state.pacs().filter(|&(key, _)| state.living().contains(key)) {
        if key.seat() == Seat::First || belief.is_none() {
            svg += &dot(at(pac.cell), 5.0, [OURS, THEIRS][key.seat().index()]);
        }
    }
    svg
}

fn legend() -> String {
    let entries = [
        (dot((0, 0), 5.0, OURS), "our pac"),
        (dot((0, 0), 5.0, THEIRS), "enemy pac"),
        (ring((0, 0)), "a hidden enemy may be here"),
        (dot((0, 0), 1.5, PELLET), "pellet, for certain"),
        (square(0, 0, UNKNOWN), "may or may not hold a pellet"),
    ];
    let rows = entries.into_iter().zip(0..).map(|((mark, meaning), row)| {
        format!(
            r#"<g transform="translate(0 {})">{mark}<text x="22" y="11">{meaning}</text></g>"#,
            row * TITLE
        )
    });
    rows.collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |index, default| {
        std::env::args().nth(index).map_or(Ok(default), |text| text.parse::<i64>())
    };
    let (mut game, turn) = (Game::from_seed(argument(1, 5)?), argument(2, 18)?);
    let mut bots = [Heuristic::default(), Heuristic::default()];
    let mut trackers = [Effort::SightOnly, Effort::Full]
        .map(|effort| Tracker::new(game.maze(), &game.view(Seat::First), effort));
    for _ in 1..turn {
        let orders =
            Seat::BOTH.map(|seat| bots[seat.index()].orders(game.maze(), &game.view(seat)));
        game.play(&orders.map(Into::into));
        for tracker in &mut trackers {
            tracker.update(&orders[0], &game.view(Seat::First));
        }
    }

    let across = u32::from(game.maze().width()) * CELL + MARGIN;
    let down = u32::from(game.maze().height()) * CELL + TITLE + MARGIN;
    let (width, height) = (2 * across + MARGIN, 2 * down + MARGIN);
    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="14">"#
    );
    println!(r#"<rect width="{width}" height="{height}" fill="white"/>"#);
    let panels = [
        ("By sight alone".to_owned(), board(&game, Some(trackers[0].belief()))),
        ("With the tracker".to_owned(), board(&game, Some(trackers[1].belief()))),
        (String::new(), legend()),
        (format!("The truth, on turn {turn}"), board(&game, None)),
    ];
    for ((title, body), index) in panels.into_iter().zip(0..) {
        let (x, y) = (MARGIN + index % 2 * across, MARGIN + TITLE + index / 2 * down);
        println!(
            r#"<g transform="translate({x} {y})"><text y="-8" font-weight="bold">{title}</text>{body}</g>"#
        );
    }
    println!("</svg>");
    Ok(())
}
