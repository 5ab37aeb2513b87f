//! What all the SVG pictures share. They use plain shapes and attributes only, so that word
//! processors and LaTeX show them as a browser does.

use std::fmt::{self, Write};

/// The colour of text and lines.
pub const INK: &str = "#1f2937";
/// The colour of text that matters less.
pub const FAINT_INK: &str = "#6b7280";
/// The colour of a grid or a divider.
pub const RULE: &str = "#e5e7eb";

/// Adds a formatted line to an [`Svg`].
#[macro_export]
macro_rules! draw_svg {
    ($svg:expr, $($format:tt)*) => { $svg.line(format_args!($($format)*)) };
}
pub use draw_svg as draw;

/// The elements of a picture.
#[derive(Debug, Default)]
pub struct Svg(String);

impl Svg {
    /// Adds a line of markup.
    pub fn line(&mut self, markup: fmt::Arguments<'_>) {
        writeln!(self.0, "{markup}").expect("a string takes any text");
    }

    /// Adds `words`, which stay text whatever they hold.
    pub fn text(&mut self, x: f64, y: f64, attributes: &str, words: &str) {
        draw!(self, r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{}</text>"#, escape(words));
    }

    /// Draws within a group that has `attributes`.
    pub fn group(&mut self, attributes: &str, contents: impl FnOnce(&mut Self)) {
        draw!(self, "<g {attributes}>");
        contents(self);
        draw!(self, "</g>");
    }

    /// Makes the whole document, on white.
    pub fn finish(self, width: f64, height: f64, title: &str) -> String {
        let (width, height) = (width.ceil(), height.ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" fill=\"{INK}\" font-size=\"13\" \
             font-family=\"'Segoe UI', Helvetica, Arial, sans-serif\">\n\
             <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
             {}</svg>\n",
            escape(title),
            self.0
        )
    }
}

/// Text for the inside of an element, less the characters that XML forbids.
fn escape(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
