//! What text is drawn for.

use std::ops::Range;

use anstyle::Style;
use eaters_grid::Position;
use unicode_width::UnicodeWidthStr;

/// What a terminal can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terminal {
    /// Whether it shows ANSI colours and Unicode shapes.
    pub has_color: bool,
    /// Its columns and rows, if it has a size.
    size: Option<(usize, usize)>,
}

impl Terminal {
    /// Boards in ASCII, of any size.
    pub const PLAIN: Self = Self { has_color: false, size: None };
    /// Boards in ANSI colours and Unicode shapes, of any size.
    pub const COLOR: Self = Self { has_color: true, size: None };

    /// This terminal with room for only so many characters and lines. A larger board is cropped.
    /// A terminal is taken to have at least 40 columns and 12 rows.
    pub fn with_size(self, columns: usize, rows: usize) -> Self {
        Self { size: Some((columns.max(40), rows.max(12))), ..self }
    }

    /// How many characters fit in a line.
    pub fn columns(self) -> usize {
        self.size.map_or(usize::MAX, |(columns, _)| columns)
    }

    /// How many lines fit.
    pub fn rows(self) -> usize {
        self.size.map_or(usize::MAX, |(_, rows)| rows)
    }

    fn paint(self, text: &str, style: Style) -> String {
        if self.has_color { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    /// As much of a board of this width and height as fits above `footer`, around `centre`.
    /// A tile is two columns wide.
    pub fn board(
        self,
        (width, height): (usize, usize),
        centre: Position,
        mut footer: Vec<String>,
        tile: impl Fn(Position) -> (String, Style),
    ) -> String {
        let room = self.rows().saturating_sub(footer.len());
        let is_cropped = width > self.columns() / 2 || height > room;
        let columns = window(width, self.columns() / 2, centre.x);
        let rows = window(height, room.saturating_sub(is_cropped.into()), centre.y);
        if is_cropped {
            let span = |range: &Range<i32>| format!("{}-{}", range.start, range.end - 1);
            footer.push(format!("x {}, y {} of {width}x{height}", span(&columns), span(&rows)));
        }
        let mut text = self.grid(columns, rows, tile);
        for line in footer {
            text += &line;
            text.push('\n');
        }
        text
    }

    /// Draws these columns and rows of tiles, a line to each row.
    pub fn grid(
        self,
        columns: Range<i32>,
        rows: Range<i32>,
        tile: impl Fn(Position) -> (String, Style),
    ) -> String {
        let mut text = String::new();
        for y in rows {
            let row: Vec<_> = columns.clone().map(|x| tile(Position::new(x, y))).collect();
            for run in row.chunk_by(|left, right| left.1 == right.1) {
                let marks: String = run.iter().map(|(marks, _)| marks.as_str()).collect();
                text += &self.paint(&marks, run[0].1);
            }
            text.push('\n');
        }
        text
    }

    /// Lines of captions, broken between them so that the terminal never has to.
    pub fn flow(self, captions: impl IntoIterator<Item = Caption>) -> Vec<String> {
        const GAP: &str = "   ";
        let mut lines: Vec<String> = Vec::new();
        let mut used = 0;
        for Caption { mark, style, words } in captions {
            let width = mark.width() + words.width();
            let text = self.paint(&mark, style) + &words;
            match lines.last_mut() {
                Some(line) if used + GAP.len() + width <= self.columns() => {
                    line.extend([GAP, &text]);
                    used += GAP.len() + width;
                }
                _ => {
                    lines.push(text);
                    used = width;
                }
            }
        }
        lines
    }
}

/// A few words under a board, after a mark that may be coloured.
#[derive(Debug)]
pub struct Caption {
    /// The mark, which may be empty.
    pub mark: String,
    /// The style of the mark.
    pub style: Style,
    /// The words, with any space that they need after the mark.
    pub words: String,
}

impl From<String> for Caption {
    fn from(words: String) -> Self {
        Self { mark: String::new(), style: Style::new(), words }
    }
}

/// As many as `room` of the cells in `0..length`, with `centre` as near their middle as can be.
pub fn window(length: usize, room: usize, centre: i32) -> Range<i32> {
    let shown = length.min(room) as i32;
    let start = (centre - shown / 2).clamp(0, length as i32 - shown);
    start..start + shown
}
