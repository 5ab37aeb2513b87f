//! The players of a config.

use std::path::PathBuf;

use eaters_grid::{Color, Direction, MAX_NAME, Points, Position, is_valid_name};

use super::{
    config::find,
    settings::{Setting, Settings, Word},
};
use crate::error::FileError;

const ACTIVE: &str = "players.active_players";
/// Each player has a colour of its own.
const MAX_PLAYERS: usize = Color::ALL.len();

/// One active player of a config.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerEntry {
    /// Its id in the file.
    pub id: String,
    /// How it would like to start.
    pub start: Start,
    /// Who plays it.
    pub control: Control,
    /// Soar commands to run when its agent is removed.
    pub shutdown_commands: Vec<String>,
}

/// How a config's player would like to start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    /// Its name, if the file gives one.
    pub name: Option<String>,
    /// Its colour, which every player has once the whole config is read.
    pub color: Option<Color>,
    /// Its cell, if the file gives one that is free.
    pub position: Option<Position>,
    /// The way that it faces, if the file says.
    pub facing: Option<Direction>,
    /// The score that it starts with.
    pub score: Points,
}

/// Who plays a config's player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Control {
    /// The Soar agent in this file, which exists.
    Productions(PathBuf),
    /// The script in this file, which exists.
    Script(PathBuf),
    /// Someone at the keyboard.
    Human,
}

/// What a game's players are called, and where they can start.
#[expect(missing_debug_implementations, reason = "it holds a closure")]
pub struct Seating<'a> {
    /// The word for a player, with its article, such as `an eater`.
    pub a_player: &'static str,
    /// The width and height of the board.
    pub size: (usize, usize),
    /// What keeps a player from starting in a cell.
    pub obstacles: &'static str,
    /// Whether a cell holds one of the obstacles in every game.
    pub is_taken: &'a dyn Fn(Position) -> bool,
    /// Whether the Java game reads a player's `script`.
    pub has_scripts: bool,
}

impl Seating<'_> {
    fn player(&self) -> &str {
        self.a_player.rsplit(' ').next().unwrap_or_default()
    }
}

pub(super) fn read(
    settings: &Settings<'_>,
    seating: &Seating<'_>,
) -> Result<Vec<PlayerEntry>, FileError> {
    let points = settings.number("general.default_points", Points::MIN..=Points::MAX)?;
    let ids: Vec<Word<'_>> =
        settings.get(ACTIVE).iter().flat_map(Setting::words).take(MAX_PLAYERS + 1).collect();
    if let Some(extra) = ids.get(MAX_PLAYERS) {
        return Err(extra.error(format!(
            "a game has at most {} {}s",
            MAX_PLAYERS,
            seating.player()
        )));
    }
    let mut players: Vec<PlayerEntry> = Vec::new();
    for id in ids {
        if players.iter().any(|player| player.id == id.text) {
            id.warn(format!("`{}` is listed twice, and plays once", id.text));
            continue;
        }
        let entry = Entry { settings, seating, id: &id.text, earlier: &players };
        let player = entry.read(points.unwrap_or(0))?;
        match &player.start.name {
            Some(name) if players.iter().any(|other| other.start.name == player.start.name) => {
                let taken = format!("there is already {} named `{name}`", seating.a_player);
                id.warn(format!("`{}` does not play: {taken}", id.text));
            }
            _ => players.push(player),
        }
    }
    give_out_colors(&mut players);
    Ok(players)
}

/// Left to the world, the first player would be red even if a later one has asked to be.
fn give_out_colors(players: &mut [PlayerEntry]) {
    for index in 0..players.len() {
        let starts = || players.iter().map(|player| &player.start);
        let is_free = |color: &Color| starts().all(|start| start.color != Some(*color));
        let is_named = |start: &Start, color: Color| start.name.as_deref() == Some(color.name());
        let is_a_name = |color: &Color| starts().any(|start| is_named(start, *color));
        let free = Color::ALL.into_iter().filter(is_free);
        let start = &players[index].start;
        let own = free.clone().find(|&color| is_named(start, color));
        players[index].start.color = start.color.or(own).or_else(|| free.min_by_key(is_a_name));
    }
}

/// Why a key does nothing, if it is that of a player who is not active.
pub(super) fn inactive(settings: &Settings<'_>, key: &str) -> Option<String> {
    let (id, _) = key.strip_prefix("players.")?.rsplit_once('.')?;
    let active = settings.under(ACTIVE.to_owned()).chain(settings.under("active_players".into()));
    let mut ids = active.flat_map(|(_, setting)| setting.words().take(MAX_PLAYERS));
    ids.all(|active| active.text != id).then(|| format!("`{id}` is not in `{ACTIVE}`"))
}

/// The settings of one player.
struct Entry<'a> {
    settings: &'a Settings<'a>,
    seating: &'a Seating<'a>,
    id: &'a str,
    earlier: &'a [PlayerEntry],
}

impl<'a> Entry<'a> {
    fn read(&self, default_points: Points) -> Result<PlayerEntry, FileError> {
        let points = self.word("points")?.map(|word| word.number(Points::MIN..=Points::MAX));
        let start = Start {
            score: points.unwrap_or(Ok(default_points))?,
            name: self.name()?,
            color: self.color()?,
            facing: self.word("facing")?.map(|word| word.parse()).transpose()?,
            position: self.position()?,
        };
        let commands = self.get("shutdown_commands").into_iter().flat_map(|list| list.words());
        Ok(PlayerEntry {
            id: self.id.to_owned(),
            start,
            control: self.control()?,
            shutdown_commands: commands.map(|command| command.text.into_owned()).collect(),
        })
    }

    fn get(&self, name: &str) -> Option<Setting<'a>> {
        self.settings.get(&format!("players.{}.{name}", self.id))
    }

    fn word(&self, name: &str) -> Result<Option<Word<'a>>, FileError> {
        self.get(name).map(|setting| setting.word()).transpose()
    }

    fn name(&self) -> Result<Option<String>, FileError> {
        let Some(name) = self.word("name")? else { return Ok(None) };
        if !is_valid_name(&name.text) {
            let (text, whose, most) = (&name.text, self.seating.a_player, MAX_NAME);
            let advice = format!("use 1 to {most} printable characters");
            return Err(name.error(format!("{text:?} cannot be {whose}'s name: {advice}")));
        }
        Ok(Some(name.text.into_owned()))
    }

    fn color(&self) -> Result<Option<Color>, FileError> {
        let Some(word) = self.word("color")? else { return Ok(None) };
        let color = word.text.parse().map_err(|_| {
            let colors = eaters_wording::list(Color::ALL, "or");
            word.error(format!(
                "`{}` is not {}'s colour: use {colors}",
                word.text, self.seating.a_player
            ))
        })?;
        if self.earlier.iter().any(|player| player.start.color == Some(color)) {
            return Err(word.error(format!("there is already a {color} {}", self.seating.player())));
        }
        Ok(Some(color))
    }

    fn position(&self) -> Result<Option<Position>, FileError> {
        let Some(pos) = self.get("pos") else { return Ok(None) };
        let [x, y] = &pos.words().take(3).collect::<Vec<_>>()[..] else {
            return Err(pos.error("a position is two numbers, as in [3, 5]"));
        };
        let at = Position::new(x.number(i32::MIN..=i32::MAX)?, y.number(i32::MIN..=i32::MAX)?);
        let Seating { size: (width, height), obstacles, is_taken, .. } = *self.seating;
        let last = Position::new(width as i32 - 1, height as i32 - 1);
        if !(0..=last.x).contains(&at.x) || !(0..=last.y).contains(&at.y) {
            return Err(
                pos.error(format!("{at} is off the board, which runs from (0, 0) to {last}"))
            );
        }
        if is_taken(at) || self.earlier.iter().any(|player| player.start.position == Some(at)) {
            let occupied = format!("{at} holds {obstacles} or another {}", self.seating.player());
            pos.warn(format!("{occupied}, so `{}` starts on a random cell", self.id));
            return Ok(None);
        }
        Ok(Some(at))
    }

    fn control(&self) -> Result<Control, FileError> {
        let config = self.settings.source;
        Ok(match (self.word("productions")?, self.word("script")?) {
            (Some(productions), script) => {
                if let Some(script) = script {
                    script
                        .warn(format!("`{}` has productions, so this script is ignored", self.id));
                }
                Control::Productions(find(config, &productions)?)
            }
            (None, Some(script)) if !self.seating.has_scripts => {
                script.warn(format!(
                    "this game's configs have no scripts, so `{}` is a human",
                    self.id
                ));
                Control::Human
            }
            (None, Some(script)) => Control::Script(find(config, &script)?),
            (None, None) => Control::Human,
        })
    }
}
