//! The scores, and a key to whatever is in the picture.

use std::mem::discriminant;

use eaters_engine::{Direction::East, World};
use eaters_game::drawing::{
    fit,
    svg::{FAINT_INK, INK, RULE, Svg, draw},
};

use super::{MARGIN, pieces, trails};
use crate::draw::{
    looks::{describe, keyed_kinds, reason},
    picture::paths::{Leg, Paths},
};

pub(super) const WIDTH: f64 = 240.0;
const ROW: f64 = 28.0;
/// Where a row's picture is centred, and where its words begin.
const ICON: f64 = 22.0;
const WORDS: f64 = 54.0;

/// A sample of each sort of leg, how many units long it is, and its name.
const LEGS: [(Leg, f64, &str); 5] = [
    (Leg::Start([0, 0]), 0.0, "start"),
    (Leg::Move([0, 0], East), 32.0, "move"),
    (Leg::Jump([0, 0], East), 64.0, "jump"),
    (Leg::Bump([0, 0], East), 12.0, "bump into a wall"),
    (Leg::Teleport([0, 0], [2, 0]), 64.0, "collision and teleport"),
];

/// Draws it from `left`, and returns how far down it reaches.
pub(super) fn beside(svg: &mut Svg, left: f64, world: &World, paths: &Paths) -> f64 {
    let mut y = MARGIN + 18.0;
    svg.group(&format!(r#"transform="translate({left} 0)""#), |svg| {
        svg.text(0.0, y, r#"font-size="20" font-weight="600""#, &format!("Turn {}", world.turn()));
        let state = match world.ends().next() {
            Some(end) => format!("Over: {}", reason(end)),
            None => format!("Food left: {}", world.food_left()),
        };
        for line in [state, format!("Seed {}", world.seed())] {
            y += 19.0;
            svg.text(0.0, y, &format!(r#"fill="{FAINT_INK}""#), &line);
        }
        scores(svg, &mut y, world);
        key(svg, &mut y, world, paths);
    });
    y + ROW / 2.0
}

fn rule(svg: &mut Svg, y: &mut f64) {
    draw!(svg, r#"<path d="M0 {}h{WIDTH}" stroke="{RULE}"/>"#, *y + 18.5);
    *y += 10.0;
}

fn scores(svg: &mut Svg, y: &mut f64, world: &World) {
    if !world.eaters().is_empty() {
        rule(svg, y);
    }
    for eater in world.eaters() {
        *y += ROW + 2.0;
        let place = format!(r#"transform="translate({ICON} {y}) scale(0.9)""#);
        svg.group(&place, |svg| pieces::eater(svg, eater));
        svg.text(WORDS, *y + 5.0, r#"font-size="14""#, &fit(eater.name(), 16));
        let figures = r#"font-size="14" font-weight="600" text-anchor="end""#;
        svg.text(WIDTH, *y + 5.0, figures, &eater.score().to_string());
    }
    *y += 4.0;
    rule(svg, y);
}

fn key(svg: &mut Svg, y: &mut f64, world: &World, paths: &Paths) {
    for kind in keyed_kinds(world.board()) {
        *y += ROW;
        pieces::object(svg, (ICON as i32, *y as i32), kind, false, false);
        svg.text(WORDS, *y + 4.5, "", &describe(kind));
        if kind.reward.is_some() && kind.opens {
            *y += ROW;
            pieces::object(svg, (ICON as i32, *y as i32), kind, false, true);
            svg.text(WORDS, *y + 4.5, "", "the one that pays");
        }
    }
    for (sample, length, name) in LEGS {
        if paths.0.values().flatten().any(|leg| discriminant(leg) == discriminant(&sample)) {
            *y += ROW;
            let scale = if length > 40.0 { 0.6 } else { 0.9 };
            let (x, top) = (ICON - (16.0 + length / 2.0) * scale, *y - 16.0 * scale);
            let place = format!(r#"transform="translate({x:.1} {top:.1}) scale({scale})""#);
            let pen = trails::pen(INK, 1.8 / scale);
            svg.group(&format!("{pen} {place}"), |svg| trails::one(svg, sample));
            svg.text(WORDS, *y + 4.5, "", name);
        }
    }
}
