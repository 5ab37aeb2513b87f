//! Eaters, food and boxes, each the size of a cell.

use eaters_engine::{Color, Eater, Kind, Shape};
use eaters_game::drawing::{
    Hue, letter,
    svg::{Svg, draw},
};

use crate::draw::looks::hue_of;

const LETTERING: &str = r#"font-weight="700" text-anchor="middle""#;

/// An eater at the origin, its mouth the way it faces and its letter behind that.
pub(super) fn eater(svg: &mut Svg, eater: &Eater) {
    let (hex, turn) = (Hue::of(eater.color()).hex, eater.facing() as i32 * 90 - 90);
    draw!(
        svg,
        r##"<path d="M4 0L12.4 -6.5A14 14 0 1 0 12.4 6.5z" transform="rotate({turn})" fill="{hex}" stroke="#fff" stroke-width="1.5" stroke-linejoin="round"/>"##
    );
    let (dx, dy) = eater.facing().offset();
    let (x, y) = (f64::from(dx) * -4.0, f64::from(dy) * -3.5 + 4.5);
    let lettering = format!(r##"fill="#fff" font-size="12.5" {LETTERING}"##);
    svg.text(x, y, &lettering, &letter(eater.color()).to_string());
}

pub(super) fn object(svg: &mut Svg, (x, y): (i32, i32), kind: &Kind, is_open: bool, wins: bool) {
    let hue = if wins && kind.opens { Hue::of(Color::Blue) } else { hue_of(kind) };
    let hex = hue.hex;
    let solid = format!(r#"fill="{hex}""#);
    let outlined =
        |opacity| format!(r#"{solid} fill-opacity="{opacity}" stroke="{hex}" stroke-width="1.5""#);
    match kind.glyph() {
        '#' | '.' => {}
        'p' => shape(svg, (x, y), kind.shape, 12, &format!(r#"{solid} fill-opacity="0.22""#)),
        'm' => {
            shape(svg, (x, y), kind.shape, 6, &outlined(0.0));
            draw!(svg, r#"<path d="M{} {y}h6" stroke="{hex}" stroke-width="1.5"/>"#, x - 3);
        }
        glyph if kind.opens => {
            shape(svg, (x, y), Shape::Square, 10, &outlined(if is_open { 0.1 } else { 1.0 }));
            let ink = if is_open { hex } else { "#fff" };
            let mark = match glyph {
                'i' => "i".to_owned(),
                'r' => "?".to_owned(),
                _ if (-9..100).contains(&kind.points) => kind.points.to_string(),
                _ => "$".to_owned(),
            };
            let lettering = format!(r#"fill="{ink}" font-size="11" {LETTERING}"#);
            svg.text(x.into(), (y + 4).into(), &lettering, &mark);
        }
        glyph => {
            let paint = if matches!(glyph, 'd' | 'D') { outlined(0.3) } else { solid };
            shape(svg, (x, y), kind.shape, if kind.shape == Shape::Square { 5 } else { 4 }, &paint);
        }
    }
}

fn shape(svg: &mut Svg, (x, y): (i32, i32), shape: Shape, radius: i32, paint: &str) {
    if shape == Shape::Square {
        let (x, y, side) = (x - radius, y - radius, 2 * radius);
        draw!(svg, r#"<rect x="{x}" y="{y}" width="{side}" height="{side}" rx="1.5" {paint}/>"#);
    } else {
        draw!(svg, r#"<circle cx="{x}" cy="{y}" r="{radius}" {paint}/>"#);
    }
}
