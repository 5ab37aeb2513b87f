//! Scores game by game.

use unicode_width::UnicodeWidthStr;

use eaters_arena::drawing::{
    fit,
    svg::{FAINT_INK, RULE, Svg, draw},
};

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
/// Each game is a dot. From 20 games on, the line is a moving mean.
///
/// ```
/// let svg = eaters_render::LearningCurve::new("Learning to eat")
///     .series("learner.soar", [120, 340, 610, 800])
///     .series("random", [210, 190, 250, 205])
///     .svg();
/// assert!(svg.contains("learner.soar"));
/// ```
#[derive(Clone, Debug)]
pub struct LearningCurve {
    title: String,
    series: Vec<(String, Vec<f64>)>,
}

impl LearningCurve {
    /// A chart with no series yet.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), series: Vec::new() }
    }

    /// The same, with one more player's scores, from its first game.
    pub fn series(
        mut self,
        name: impl Into<String>,
        scores: impl IntoIterator<Item = i64>,
    ) -> Self {
        self.series.push((name.into(), scores.into_iter().map(|score| score as f64).collect()));
        self
    }

    /// The chart as an SVG document.
    pub fn svg(&self) -> String {
        let games = self.series.iter().map(|(_, scores)| scores.len()).max().unwrap_or(0);
        let scores = self.series.iter().flat_map(|(_, scores)| scores);
        let (low, high) = scores.fold((0.0, 1.0), |(low, high), &s| (s.min(low), s.max(high)));
        let step = tick_step(high - low);
        let plot = Plot {
            games: games.max(2) as f64,
            low: (low / step).floor() * step,
            high: (high / step).ceil() * step,
        };
        let reach = games / 20;

        let mut svg = Svg::default();
        svg.text(LEFT, 32.0, r#"font-size="18" font-weight="600""#, &fit(&self.title, 58));
        let method = match reach {
            0 => "The score of each game".to_owned(),
            _ => format!("Dots are games; a line is the mean of the {} nearest", 2 * reach + 1),
        };
        svg.text(LEFT, 52.0, &format!(r#"fill="{FAINT_INK}""#), &method);
        plot.axes(&mut svg, step);
        for (index, (_, scores)) in self.series.iter().enumerate() {
            plot.dots(&mut svg, index, scores, reach > 0);
        }
        for (index, (_, scores)) in self.series.iter().enumerate() {
            plot.line(&mut svg, index, &moving_mean(scores, reach));
        }
        let end = self.legend(&mut svg);
        svg.finish(WIDTH, end + 24.0, &self.title)
    }

    /// Returns the height of its last line.
    fn legend(&self, svg: &mut Svg) -> f64 {
        let (mut x, mut y) = (LEFT, BOTTOM + 70.0);
        for (index, (name, _)) in self.series.iter().enumerate() {
            let name = fit(name, 60);
            let width = 64.0 + 7.5 * name.width() as f64;
            if x + width > WIDTH && x > LEFT {
                (x, y) = (LEFT, y + 22.0);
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

    fn axes(&self, svg: &mut Svg, score_step: f64) {
        let label = |anchor| format!(r#"fill="{FAINT_INK}" font-size="12" text-anchor="{anchor}""#);
        for tick in 0..=((self.high - self.low) / score_step).round() as u32 {
            let score = self.low + f64::from(tick) * score_step;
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
        svg.text(-(TOP + BOTTOM) / 2.0, 22.0, upright, "Score");
    }

    /// The first and last of `scores`, and enough of those between.
    fn points(&self, scores: &[f64]) -> impl Iterator<Item = (f64, f64)> {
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

    fn line(&self, svg: &mut Svg, index: usize, scores: &[f64]) {
        let points: Vec<_> = self.points(scores).map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        draw!(svg, r#"<polyline points="{}" {}/>"#, points.join(" "), stroke(index));
    }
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
