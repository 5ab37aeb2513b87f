//! Boards in the terminal, two columns to a cell so that cells are square.

use anstyle::{Ansi256Color, Style};
use eaters_game::drawing::{Caption, Hue, Terminal, fit, letter, player_style};
use tanksoar_engine::{Cell, Color, Column, Position, Tank, View, World};

/// The board, or only what one tank's radar shows of it, and under it the turn and the tanks.
pub(super) fn world_text(world: &World, fog: Option<View<'_>>, terminal: Terminal) -> String {
    let mut captions: Vec<Caption> = vec![format!("turn {}", world.turn()).into()];
    captions.extend(world.tanks().iter().map(caption));
    captions.extend(world.ends().next().map(|end| format!("over: {}", end.name()).into()));

    let followed = fog.map(|view| view.me()).or(world.tanks().first());
    let size = (world.board().width(), world.board().height());
    let centre = followed.map(Tank::position).unwrap_or_default();
    terminal.board(size, centre, terminal.flow(captions), |at| match fog {
        None => tank(world, at)
            .or_else(|| effect(world, at, terminal))
            .unwrap_or_else(|| ground(world, at, terminal)),
        Some(view) if at == centre || view.radar().any(|echo| echo.position == at) => {
            tank(world, at).unwrap_or_else(|| ground(world, at, terminal))
        }
        Some(_) => ("::".to_owned(), Style::new().dimmed()),
    })
}

fn caption(tank: &Tank) -> Caption {
    let (name, score) = (fit(tank.name(), 16), tank.score());
    let (health, energy, missiles) = (tank.health(), tank.energy(), tank.missiles());
    Caption {
        mark: letter(tank.color()).to_string(),
        style: player_style(tank.color()),
        words: format!(" {name} {score} (h{health} e{energy} m{missiles})"),
    }
}

fn ink(color: Color) -> Style {
    Ansi256Color(Hue::of(color).ansi).on_default()
}

/// A tank is its letter and its facing. With its shields on it is underlined.
fn tank(world: &World, at: Position) -> Option<(String, Style)> {
    let tank = world.tank_at(at)?;
    let (style, facing) =
        (player_style(tank.color()), ['^', '>', 'v', '<'][tank.facing() as usize]);
    let marks = format!("{}{facing}", letter(tank.color()));
    Some((marks, if tank.has_shields_on() { style.underline() } else { style }))
}

/// An explosion, a missile, or a radar's beam over bare floor.
fn effect(world: &World, at: Position, terminal: Terminal) -> Option<(String, Style)> {
    if world.explosions().contains(&at) {
        return Some(("**".to_owned(), ink(Color::Orange).bold()));
    }
    if let Some(missile) = world.missiles().iter().find(|missile| missile.position == at) {
        let marks = if terminal.has_color {
            ["↑ ", "→ ", "↓ ", "← "]
        } else {
            ["/\\", "->", "\\/", "<-"]
        };
        let style = missile.owner.map_or(Style::new(), ink).bold();
        return Some((marks[missile.direction as usize].to_owned(), style));
    }
    if world.board().get(at) != Cell::Floor {
        return None;
    }
    let reaches = |view: &View<'_>| {
        view.radar().any(|echo| (echo.column, echo.position) == (Column::Center, at))
    };
    let scanner = world.views().find(reaches)?;
    Some((". ".to_owned(), ink(scanner.me().color())))
}

fn ground(world: &World, at: Position, terminal: Terminal) -> (String, Style) {
    let (marks, style) = match world.board().get(at) {
        Cell::Wall => {
            (if terminal.has_color { "██" } else { "##" }, Ansi256Color(244).on_default())
        }
        Cell::Floor => ("  ", Style::new()),
        Cell::EnergyCharger => ("e+", ink(Color::Yellow)),
        Cell::HealthCharger => ("h+", ink(Color::Green)),
        Cell::Pack => ("m ", ink(Color::Purple)),
    };
    (marks.to_owned(), style)
}
