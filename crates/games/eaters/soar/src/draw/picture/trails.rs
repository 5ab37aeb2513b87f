//! The lines that eaters leave.

use eaters_engine::Direction;
use eaters_game::drawing::{
    Hue,
    svg::{Svg, draw},
};

use super::{CELL, centre};
use crate::draw::picture::paths::{Leg, Paths};

pub(super) fn all(svg: &mut Svg, paths: &Paths, boost: f64) {
    // Each eater keeps to a lane of its own, so that none hides another.
    let eaters = paths.0.len() as f64;
    for ((&color, legs), index) in paths.0.iter().zip(0..) {
        let lane = (f64::from(index) - (eaters - 1.0) / 2.0) * (20.0 / eaters).min(6.0);
        let pen = pen(Hue::of(color).hex, 2.5 * boost.powf(0.8));
        svg.group(&format!(r#"{pen} transform="translate({lane:.1} {lane:.1})""#), |svg| {
            for &leg in legs {
                one(svg, leg);
            }
        });
    }
}

pub(super) fn pen(hex: &str, width: f64) -> String {
    format!(
        r#"stroke="{hex}" stroke-width="{width:.1}" fill="none" stroke-linecap="round" stroke-linejoin="round" opacity="0.8""#
    )
}

pub(super) fn one(svg: &mut Svg, leg: Leg) {
    // A leg is drawn heading east from the origin, and then put in place.
    let mut heading = |from, way: Direction, path: &str, style: &str| {
        let ((x, y), turn) = (centre(from), way as i32 * 90 - 90);
        draw!(svg, r#"<path d="{path}" transform="translate({x} {y}) rotate({turn})"{style}/>"#);
    };
    match leg {
        Leg::Move(from, way) => heading(from, way, &format!("M0 0h{CELL}M17 -3l4 3l-4 3"), ""),
        Leg::Jump(from, way) => {
            let arc = format!("M0 0Q{CELL} -26 {} 0", 2 * CELL);
            heading(from, way, &arc, r#" stroke-dasharray="5 5""#);
            heading(from, way, "M30 -17l5 4l-5 4", "");
        }
        Leg::Bump(from, way) => heading(from, way, "M0 0h12m0 -5v10", ""),
        Leg::Teleport(site, landing) => {
            let ((x, y), (to_x, to_y)) = (centre(site), centre(landing));
            draw!(
                svg,
                r#"<path d="M{x} {y}L{to_x} {to_y}" stroke-dasharray="0.1 6" stroke-opacity="0.75"/>"#
            );
            draw!(svg, r#"<path d="M{} {}l12 12m0 -12l-12 12"/>"#, x - 6, y - 6);
            draw!(svg, r##"<path d="M{to_x} {}l5 5l-5 5l-5 -5z" fill="#fff"/>"##, to_y - 5);
        }
        Leg::Start(at) => {
            let (x, y) = centre(at);
            draw!(svg, r##"<circle cx="{x}" cy="{y}" r="6.5" fill="#fff"/>"##);
        }
    }
}
