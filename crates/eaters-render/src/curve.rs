//! Scores game by game.

use eaters_game::drawing::{
    fit,
    svg::{FAINT_INK, RULE, Svg, draw},
};
use unicode_width::UnicodeWidthStr;

use crate::sample::Sample;

const WIDTH: f64 = 760.0;
const LEFT: f64 = 76.0;
const RIGHT: f64 = WIDTH - 36.0;
const TOP: f64 = 72.0;
const BOTTOM: f64 = 380.0;

/// No line or cloud has more points than this, however many games were played.
const MAX_POINTS: usize = 1000;

/// Colours and dashes, so that series differ in grey and to colour-blind readers too.
const COLORS: [&str; 7] =
    ["#2563eb", "#ea580c", "#059669", "#9333ea", "#ca8a04", "#db2777", "#475569"];
const DASHES: [&str; 4] = ["none", "9 5", "2 5", "12 5 2 5"];

/// A chart of one or more players' scores, game by game.
///
/// Each game is a dot, or for several [runs](Self::runs) there is a band. From 20 games on, the line
/// is a moving mean.
///
/// ```
/// let svg = eaters_render::LearningCurve::new("Learning to eat")
///     .runs("learner.soar", [vec![120.0, 340.0, 610.0, 800.0]])
///     .runs("random", [vec![210.0, 190.0, 250.0, 205.0]])
///     .svg();
/// assert!(svg.contains("learner.soar"));
/// ```
#[derive(Clone, Debug)]
pub struct LearningCurve {
    title: String,
    measure: String,
    series: Vec<Series>,
}

#[derive(Clone, Debug)]
struct Series {
    name: String,
    /// The value in each game of each run.
    runs: Vec<Vec<f64>>,
}

/// A series as it is drawn.
struct Curve<'a> {
    /// The games, if there is only one run.
    dots: &'a [f64],
    line: Vec<f64>,
    /// The lower and upper edges, if there are several runs.
    band: [Vec<f64>; 2],
}

impl Series {
    /// Each run is smoothed first, since its neighbouring games are not independent samples.
    fn curve(&self, reach: usize) -> Curve<'_> {
        let runs: Vec<_> = self.runs.iter().map(|run| moving_mean(run, reach)).collect();
        let dots = if let [run] = &self.runs[..] { &run[..] } else { &[] };
        let mut curve = Curve { dots, line: Vec::new(), band: Default::default() };
        for game in 0..runs.iter().map(Vec::len).min().unwrap_or(0) {
            let sample: Sample = runs.iter().map(|run| run[game]).collect();
            let mean = sample.mean().unwrap_or_default();
            curve.line.push(mean);
            if let Some(error) = sample.standard_error() {
                curve.band[0].push(mean - error);
                curve.band[1].push(mean + error);
            }
        }
        curve
    }
}

impl LearningCurve {
    /// Starts a chart with no series yet.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), measure: "Score".to_owned(), series: Vec::new() }
    }

    /// Names what the chart measures, if that is not the score.
    pub fn measuring(self, measure: impl Into<String>) -> Self {
        Self { measure: measure.into(), ..self }
    }

    /// Adds a player's scores in one or more independent runs. Several are drawn as their mean, with
    /// a band of one standard error on each side, as far as the shortest goes.
    pub fn runs(
        mut self,
        name: impl Into<String>,
        runs: impl IntoIterator<Item = Vec<f64>>,
    ) -> Self {
        self.series.push(Series { name: name.into(), runs: runs.into_iter().collect() });
        self
    }

    /// The chart as an SVG document.
    pub fn svg(&self) -> String {
        let games =
            self.series.iter().flat_map(|series| &series.runs).map(Vec::len).max().unwrap_or(0);
        let reach = games / 20;
        let curves: Vec<_> = self.series.iter().map(|series| series.curve(reach)).collect();
        let scores =
            curves.iter().flat_map(|curve| curve.dots.iter().chain(curve.band.iter().flatten()));
        let (low, high) = scores.fold((0.0, 1.0), |(low, high), &s| (s.min(low), s.max(high)));
        // Scores of 0 or 1 have their means in between, so this axis is marked in tenths.
        let step = tick_step(10.0 * (high - low)) / 10.0;
        let plot = Plot {
            games: games.max(2) as f64,
            // A band's edge can pass a tick by a rounding error alone.
            low: (low / step + 1e-9).floor() * step,
            high: (high / step - 1e-9).ceil() * step,
        };

        let mut svg = Svg::default();
        svg.text(LEFT, 32.0, r#"font-size="18" font-weight="600""#, &fit(&self.title, 58));
        let method = self.method(reach);
        svg.text(LEFT, 52.0, &format!(r#"fill="{FAINT_INK}""#), &method);
        plot.axes(&mut svg, step, &self.measure);
        for (index, curve) in curves.iter().enumerate() {
            plot.dots(&mut svg, index, curve.dots, reach > 0);
            plot.band(&mut svg, index, &curve.band);
        }
        for (index, curve) in curves.iter().enumerate() {
            plot.line(&mut svg, index, &curve.line);
        }
        let end = self.legend(&mut svg);
        svg.finish(WIDTH, end + 24.0, &self.title)
    }

    fn method(&self, reach: usize) -> String {
        let counts = || self.series.iter().map(|series| series.runs.len());
        let (fewest, most) = (counts().min().unwrap_or(1), counts().max().unwrap_or(1));
        let runs = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
        let band = "a band is ±1 standard error";
        match (most, 2 * reach + 1) {
            (..=1, 1) => format!("The {} of each game", self.measure.to_lowercase()),
            (..=1, games) => format!("Dots are games; a line is the mean of the {games} nearest"),
            (_, 1) => format!("A line is the mean of {runs} runs; {band}"),
            (_, games) => {
                format!("A line is the mean of {runs} runs over the {games} nearest games; {band}")
            }
        }
    }

    /// Draws the legend, and gives the height of its last line.
    fn legend(&self, svg: &mut Svg) -> f64 {
        let (mut x, mut y) = (LEFT, BOTTOM + 70.0);
        for (index, Series { name, .. }) in self.series.iter().enumerate() {
            let name = fit(name, 60);
            let width = 64.0 + 7.5 * name.width() as f64;
            if x + width > WIDTH && x > LEFT {
                x = LEFT;
                y += 22.0;
            }
            draw!(svg, r#"<path d="M{x} {}h32" {}/>"#, y - 4.0, stroke(index));
            svg.text(x + 40.0, y, "", &name);
            x += width;
        }
        y
    }
}

/// The range of each axis.
struct Plot {
    games: f64,
    low: f64,
    high: f64,
}

impl Plot {
    fn x(&self, game: f64) -> f64 {
        LEFT + (game - 1.0) / (self.games - 1.0) * (RIGHT - LEFT)
    }

    fn y(&self, score: f64) -> f64 {
        BOTTOM - (score - self.low) / (self.high - self.low) * (BOTTOM - TOP)
    }

    fn axes(&self, svg: &mut Svg, score_step: f64, measure: &str) {
        let label = |anchor| format!(r#"fill="{FAINT_INK}" font-size="12" text-anchor="{anchor}""#);
        for tick in 0..=((self.high - self.low) / score_step).round() as u32 {
            // Adding 0 turns -0 into 0.
            let score = (10.0 * (self.low + f64::from(tick) * score_step)).round() / 10.0 + 0.0;
            let (y, color) = (self.y(score), if score == 0.0 { FAINT_INK } else { RULE });
            draw!(svg, r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="{color}"/>"#);
            svg.text(LEFT - 10.0, y + 4.0, &label("end"), &score.to_string());
        }
        let step = tick_step(self.games);
        let ticks = (1..).map(|tick| f64::from(tick) * step).take_while(|&game| game <= self.games);
        for game in (step > 1.0).then_some(1.0).into_iter().chain(ticks) {
            let x = self.x(game);
            draw!(svg, r#"<path d="M{x:.1} {BOTTOM}v5" stroke="{FAINT_INK}"/>"#);
            svg.text(x, BOTTOM + 20.0, &label("middle"), &game.to_string());
        }
        svg.text((LEFT + RIGHT) / 2.0, BOTTOM + 42.0, r#"text-anchor="middle""#, "Game");
        let upright = r#"text-anchor="middle" transform="rotate(-90)""#;
        svg.text(-(TOP + BOTTOM) / 2.0, 22.0, upright, measure);
    }

    /// The first and last of `scores`, and enough of those between.
    fn points(&self, scores: &[f64]) -> impl DoubleEndedIterator<Item = (f64, f64)> {
        let count = scores.len().min(MAX_POINTS);
        let indices = (0..count).map(move |nth| nth * (scores.len() - 1) / (count - 1).max(1));
        indices.map(|index| (self.x(index as f64 + 1.0), self.y(scores[index])))
    }

    fn dots(&self, svg: &mut Svg, index: usize, scores: &[f64], are_many: bool) {
        let (radius, opacity) = if are_many { (2.2, 0.28) } else { (3.5, 1.0) };
        let color = COLORS[index % COLORS.len()];
        svg.group(&format!(r#"fill="{color}" fill-opacity="{opacity}""#), |svg| {
            for (x, y) in self.points(scores) {
                draw!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}"/>"#);
            }
        });
    }

    fn band(&self, svg: &mut Svg, index: usize, [low, high]: &[Vec<f64>; 2]) {
        if !low.is_empty() {
            let points = point_list(self.points(low).rev().chain(self.points(high)));
            let color = COLORS[index % COLORS.len()];
            draw!(svg, r#"<polygon points="{points}" fill="{color}" fill-opacity="0.18"/>"#);
        }
    }

    fn line(&self, svg: &mut Svg, index: usize, scores: &[f64]) {
        draw!(svg, r#"<polyline points="{}" {}/>"#, point_list(self.points(scores)), stroke(index));
    }
}

fn point_list(points: impl Iterator<Item = (f64, f64)>) -> String {
    points.map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

fn stroke(index: usize) -> String {
    format!(
        r#"fill="none" stroke="{}" stroke-width="2.5" stroke-linejoin="round" stroke-linecap="round" stroke-dasharray="{}""#,
        COLORS[index % COLORS.len()],
        DASHES[index % DASHES.len()]
    )
}

/// The least of 1, 2, 5, 10, 20 and so on that cuts `span` into at most seven parts.
fn tick_step(span: f64) -> f64 {
    let mut steps = (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|lead| lead * 10f64.powi(power)));
    steps.find(|step| span / step <= 7.0).unwrap_or(span)
}

/// For each score, the mean of those within `reach` games. Near the start the reach shrinks on both
/// sides, since a lopsided mean would hide how poorly a learner starts.
fn moving_mean(scores: &[f64], reach: usize) -> Vec<f64> {
    let mut sums = vec![0.0];
    for (index, score) in scores.iter().enumerate() {
        sums.push(sums[index] + score);
    }
    let mean = |index: usize| {
        let reach = reach.min(index.max(reach / 4));
        let (from, to) = (index.saturating_sub(reach), scores.len().min(index + reach + 1));
        (sums[to] - sums[from]) / (to - from) as f64
    };
    (0..scores.len()).map(mean).collect()
}
