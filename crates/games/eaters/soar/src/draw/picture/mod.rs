//! A turn as an SVG picture.

mod legend;
mod paths;
mod pieces;
mod trails;

use eaters_engine::{Board, Position, World};
use eaters_game::drawing::svg::{Svg, draw};

pub use self::paths::Paths;
use super::looks::hue_of;

/// The side of a cell, in the units that pieces are drawn in.
const CELL: i32 = 32;
const MARGIN: f64 = 20.0;
/// On a board with a longer side, food is too small to have a shape and just tints its cell.
const MAX_DETAILED_SIDE: usize = 110;

const FLOOR: &str = "#fbfaf7";
const GRID: &str = "#ebe8e0";
const WALL: &str = "#3b4556";

/// The board as it is now, with the eaters, their `paths` and a legend, as an SVG document.
pub fn world_svg(world: &World, paths: &Paths) -> String {
    let board = world.board();
    let longest = board.width().max(board.height()) as f64;
    let pixels = (320.0 / longest).clamp(32.0, 56.0).min(1024.0 / longest).floor();
    let scale = pixels / f64::from(CELL);
    // Where cells are tiny, eaters and their paths stay large enough to find.
    let boost = (0.5 / scale).max(1.0);

    let mut svg = Svg::default();
    svg.group(&format!(r#"transform="translate({MARGIN} {MARGIN}) scale({scale})""#), |svg| {
        ground(svg, board);
        trails::all(svg, paths, boost);
        for eater in world.eaters() {
            let (x, y) = centre(eater.position());
            let place = format!(r#"transform="translate({x} {y}) scale({boost:.2})""#);
            svg.group(&place, |svg| pieces::eater(svg, eater));
        }
    });
    let left = MARGIN + board.width() as f64 * pixels + 24.0;
    let end = legend::beside(&mut svg, left, world, paths);
    let height = end.max(MARGIN + board.height() as f64 * pixels) + MARGIN;
    svg.finish(left + legend::WIDTH + MARGIN, height, &format!("Eaters, turn {}", world.turn()))
}

fn centre(at: impl Into<Position>) -> (i32, i32) {
    let Position { x, y } = at.into();
    (x * CELL + CELL / 2, y * CELL + CELL / 2)
}

fn ground(svg: &mut Svg, board: &Board) {
    let (width, height) = (board.width() as i32 * CELL, board.height() as i32 * CELL);
    draw!(svg, r#"<rect width="{width}" height="{height}" fill="{FLOOR}"/>"#);
    if board.width().max(board.height()) > MAX_DETAILED_SIDE {
        for (id, kind) in board.kinds().filter(|(_, kind)| !matches!(kind.glyph(), '#' | '.')) {
            let tint = format!(r#"fill="{}" fill-opacity="0.13""#, hue_of(kind).hex);
            let holds_it = |at| board.get(at).is_some_and(|cell| cell.kinds().any(|k| k == id));
            fill(svg, board, &tint, holds_it);
        }
        // Pale walls, so that thin paths stand out.
        return fill(svg, board, &format!(r#"fill="{WALL}" fill-opacity="0.35""#), |at| {
            board.is_wall(at)
        });
    }
    let across = (0..=board.height() as i32).map(|y| format!("M0 {}h{width}", y * CELL));
    let down = (0..=board.width() as i32).map(|x| format!("M{} 0v{height}", x * CELL));
    draw!(svg, r#"<path d="{}" stroke="{GRID}"/>"#, across.chain(down).collect::<String>());
    // The outline hides the seams between rows.
    fill(svg, board, &format!(r#"fill="{WALL}" stroke="{WALL}""#), |at| board.is_wall(at));
    for at in board.positions().filter(|&at| !board.is_wall(at)) {
        let is_open = board.get(at).is_some_and(|cell| cell.is_open());
        let mut objects: Vec<_> = board.objects(at).collect();
        objects.sort_by_key(|kind| (kind.edible, kind.opens));
        for kind in objects {
            pieces::object(svg, centre(at), kind, is_open, board.winning_box() == Some(at));
        }
    }
    coordinates(svg, board);
}

/// Fills the chosen cells, with one path a row.
fn fill(svg: &mut Svg, board: &Board, paint: &str, is_chosen: impl Fn(Position) -> bool) {
    svg.group(paint, |svg| {
        for y in 0..board.height() as i32 {
            let row = (0..board.width() as i32).filter(|&x| is_chosen(Position::new(x, y)));
            let row: Vec<i32> = row.collect();
            let runs = row.chunk_by(|left, right| left + 1 == *right).map(|run| {
                let length = run.len() as i32 * CELL;
                format!("M{} {}h{length}v{CELL}h-{length}z", run[0] * CELL, y * CELL)
            });
            if !row.is_empty() {
                draw!(svg, r#"<path d="{}"/>"#, runs.collect::<String>());
            }
        }
    });
}

/// Numbers the top and left of the border, as agents count `^x` and `^y`.
fn coordinates(svg: &mut Svg, board: &Board) {
    let top = (1..board.width() as i32 - 1).map(|x| (x, Position::new(x, 0)));
    let left = (1..board.height() as i32 - 1).map(|y| (y, Position::new(0, y)));
    svg.group(r##"fill="#aab3c2" font-size="11" text-anchor="middle""##, |svg| {
        for (number, at) in top.chain(left).filter(|&(_, at)| board.is_wall(at)) {
            let (x, y) = centre(at);
            svg.text(x.into(), (y + 4).into(), "", &number.to_string());
        }
    });
}
