//! Mazes in the terminal, two columns to a cell so that cells are square.

use anstyle::{Ansi256Color, Style};
use eaters_game::drawing::{Caption, Terminal, fit, window};
use eaters_grid::Position;
use pacs_engine::{CellSet, Game, Kind, Pac, PacKey, Point, Seat, Status};

/// The maze with its pacs, and under it the turn and the scores. Every line ends in `\n`.
///
/// A pac is its mark in a drawn board (`0` to `4`, or `a` to `e`) and the initial of its type, which
/// is a capital while it is fast. With `fog`, there is only what that player is told this turn.
///
/// ```
/// # use eaters_game::drawing::Terminal;
/// # use pacs_soar::draw::game_text;
/// use pacs_engine::{Game, Seat};
///
/// let game: Game = "#0.#*.a#".parse()?;
/// let text = |fog| game_text(&game, ["me", "you"], fog, Terminal::PLAIN);
/// assert_eq!(text(None), "##0r. ##* . ar##\nturn 0   left 12   0 me 0   a you 0\n");
/// assert!(text(Some(Seat::First)).starts_with("##0r. ##* ::::##\n"));
/// # Ok::<(), pacs_engine::DrawingError>(())
/// ```
pub fn game_text(game: &Game, names: [&str; 2], fog: Option<Seat>, terminal: Terminal) -> String {
    let (maze, state) = (game.maze(), game.state());
    let sight = fog.map_or_else(|| maze.cells().collect(), |seat| state.sight(maze, seat));
    let mut footer = terminal.flow(captions(game, names, fog));

    let (width, height) = (usize::from(maze.width()), usize::from(maze.height()));
    let followed = state.living().of(fog.unwrap_or(Seat::First)).iter().next();
    let centre = followed.and_then(|key| state.pac(key)).map(|pac| maze.point(pac.cell));
    let centre = centre.unwrap_or_default();
    let room = terminal.rows().saturating_sub(footer.len());
    let is_cropped = width > terminal.columns() / 2 || height > room;
    let columns = window(width, terminal.columns() / 2, centre.x.into());
    let rows = window(height, room.saturating_sub(is_cropped.into()), centre.y.into());
    if is_cropped {
        footer.push(format!("part of {width}x{height}, from ({}, {})", columns.start, rows.start));
    }

    let tile = |at: Position| tile(game, &sight, Point::new(at.x as u8, at.y as u8), terminal);
    terminal.grid(columns, rows, tile) + &footer.join("\n") + "\n"
}

fn captions(game: &Game, names: [&str; 2], fog: Option<Seat>) -> Vec<Caption> {
    let state = game.state();
    let mut captions = vec![format!("turn {}", state.turns_played()).into()];
    captions.push(format!("left {}", state.points_left()).into());
    captions.extend(Seat::BOTH.map(|seat| {
        let score =
            state.outcome().map_or(state.score(seat), |outcome| outcome.scores[seat.index()]);
        let fate = match state.status(seat) {
            Status::Playing => "",
            Status::WipedOut => " (wiped out)",
            Status::Invalid | Status::TimedOut => " (out)",
        };
        let words = format!(" {} {score}{fate}", fit(names[seat.index()], 16));
        Caption { mark: mark(seat, 0).to_string(), style: team_style(seat), words }
    }));
    captions.extend(fog.map(|seat| format!("as {} sees it", fit(names[seat.index()], 16)).into()));
    captions
}

fn tile(game: &Game, sight: &CellSet, at: Point, terminal: Terminal) -> (String, Style) {
    let state = game.state();
    let inked = |plain: &str, fancy: &str, ink| {
        let marks = if terminal.has_color { fancy } else { plain };
        (marks.to_owned(), Ansi256Color(ink).on_default())
    };
    let Some(cell) = game.maze().cell(at) else { return inked("##", "██", 244) };
    let mut pacs = state.pacs().filter(|&(key, _)| state.living().contains(key));
    match pacs.find(|(_, pac)| pac.cell == cell) {
        _ if state.supers().contains(cell) => inked("* ", "● ", 208),
        _ if !sight.contains(cell) => inked("::", "░░", 240),
        Some((key, pac)) => (pac_marks(key, pac), team_style(key.seat())),
        None if state.pellets().contains(cell) => inked(". ", "• ", 137),
        None => ("  ".to_owned(), Style::new()),
    }
}

fn pac_marks(key: PacKey, pac: &Pac) -> String {
    let initial = match pac.kind {
        Kind::Rock => 'r',
        Kind::Paper => 'p',
        Kind::Scissors => 's',
    };
    let initial = if pac.timers.is_fast() { initial.to_ascii_uppercase() } else { initial };
    String::from_iter([mark(key.seat(), key.id().index()), initial])
}

fn mark(seat: Seat, id: usize) -> char {
    char::from(b"0a"[seat.index()] + id as u8)
}

fn team_style(seat: Seat) -> Style {
    let (ink, paper) = [(16, 178), (231, 33)][seat.index()];
    Ansi256Color(ink).on(Ansi256Color(paper)).bold()
}
