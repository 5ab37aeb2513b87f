//! The players of a config.

use std::path::PathBuf;

use eaters_engine::{Action, AddEaterError, Color, Map, Newcomer, Points, Position, World};

use super::paths;
use crate::{
    error::FileError,
    java::settings::{Setting, Settings, Word},
    script,
};

const ACTIVE: &str = "players.active_players";

/// One player of a [`Config`](crate::Config).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayerConfig {
    /// Its id in the file.
    pub id: String,
    /// Its eater, which always has a colour. If a random wall or another eater takes its position,
    /// it starts anywhere.
    pub eater: Newcomer,
    /// Who plays it.
    pub controller: Controller,
    /// Soar commands to run when its agent is removed.
    pub shutdown_commands: Vec<String>,
}

/// Who plays an eater.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Controller {
    /// The Soar agent in a file, which exists.
    Productions(PathBuf),
    /// A script.
    Script {
        /// Its file.
        path: PathBuf,
        /// What it does each turn.
        actions: Vec<Action>,
    },
    /// Someone at the keyboard.
    Human,
}

pub(super) fn read(settings: &Settings<'_>, map: &Map) -> Result<Vec<PlayerConfig>, FileError> {
    let points = settings.number("general.default_points", Points::MIN..=Points::MAX)?;
    let ids: Vec<Word<'_>> =
        settings.get(ACTIVE).iter().flat_map(Setting::words).take(World::MAX_EATERS + 1).collect();
    if let Some(extra) = ids.get(World::MAX_EATERS) {
        return Err(extra.error(AddEaterError::Full));
    }
    let mut players: Vec<PlayerConfig> = Vec::new();
    for id in ids {
        if players.iter().any(|player| player.id == id.text) {
            id.warn(format!("`{}` is listed twice, and plays once", id.text));
            continue;
        }
        let entry = Entry { settings, id: &id.text, earlier: &players };
        let player = entry.read(map, points.unwrap_or(0))?;
        match &player.eater.name {
            Some(name) if players.iter().any(|other| other.eater.name == player.eater.name) => {
                let taken = AddEaterError::NameTaken(name.clone());
                id.warn(format!("`{}` does not play: {taken}", id.text));
            }
            _ => players.push(player),
        }
    }
    give_out_colors(&mut players);
    Ok(players)
}

/// Left to the world, the first eater would be red even if a later one has asked to be.
fn give_out_colors(players: &mut [PlayerConfig]) {
    for index in 0..players.len() {
        let eaters = || players.iter().map(|player| &player.eater);
        let free = Color::ALL.into_iter().filter(|&c| eaters().all(|eater| eater.color != Some(c)));
        let is_a_name = |color: &Color| eaters().any(|e| e.name.as_deref() == Some(color.name()));
        let eater = &players[index].eater;
        let own = free.clone().find(|color| eater.name.as_deref() == Some(color.name()));
        players[index].eater.color = eater.color.or(own).or_else(|| free.min_by_key(is_a_name));
    }
}

/// Why a key does nothing, if it is that of a player who is not active.
pub(super) fn inactive(settings: &Settings<'_>, key: &str) -> Option<String> {
    let (id, _) = key.strip_prefix("players.")?.rsplit_once('.')?;
    let active = settings.under(ACTIVE.to_owned()).chain(settings.under("active_players".into()));
    let mut ids = active.flat_map(|(_, setting)| setting.words().take(World::MAX_EATERS));
    ids.all(|active| active.text != id).then(|| format!("`{id}` is not in `{ACTIVE}`"))
}

/// The settings of one player.
struct Entry<'a> {
    settings: &'a Settings<'a>,
    id: &'a str,
    earlier: &'a [PlayerConfig],
}

impl<'a> Entry<'a> {
    fn read(&self, map: &Map, default_points: Points) -> Result<PlayerConfig, FileError> {
        let points = self.word("points")?.map(|word| word.number(Points::MIN..=Points::MAX));
        let mut eater = Newcomer::default().with_score(points.unwrap_or(Ok(default_points))?);
        eater.name = self.name()?;
        eater.color = self.color()?;
        eater.facing = self.word("facing")?.map(|word| word.parse()).transpose()?;
        if let Some(position) = self.position(map)? {
            eater = eater.preferring(position);
        }
        let commands = self.get("shutdown_commands").into_iter().flat_map(|list| list.words());
        Ok(PlayerConfig {
            id: self.id.to_owned(),
            eater,
            controller: self.controller()?,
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
        World::check_name(&name.text).map_err(|cause| name.error(cause))?;
        Ok(Some(name.text.into_owned()))
    }

    fn color(&self) -> Result<Option<Color>, FileError> {
        let Some(word) = self.word("color")? else { return Ok(None) };
        let color = word.parse()?;
        if self.earlier.iter().any(|player| player.eater.color == Some(color)) {
            return Err(word.error(AddEaterError::ColorTaken(color)));
        }
        Ok(Some(color))
    }

    fn position(&self, map: &Map) -> Result<Option<Position>, FileError> {
        let Some(pos) = self.get("pos") else { return Ok(None) };
        let [x, y] = &pos.words().take(3).collect::<Vec<_>>()[..] else {
            return Err(pos.error("a position is two numbers, as in [3, 5]"));
        };
        let at = Position::new(x.number(i32::MIN..=i32::MAX)?, y.number(i32::MIN..=i32::MAX)?);
        if map.board.get(at).is_none() {
            let last = Position::new(map.board.width() as i32 - 1, map.board.height() as i32 - 1);
            let off = AddEaterError::OffBoard(at);
            return Err(pos.error(format!("{off}, which runs from (0, 0) to {last}")));
        }
        if map.is_always_wall(at) || self.earlier.iter().any(|p| p.eater.position == Some(at)) {
            let occupied = AddEaterError::Occupied(at);
            pos.warn(format!("{occupied}, so `{}` starts on a random cell", self.id));
            return Ok(None);
        }
        Ok(Some(at))
    }

    fn controller(&self) -> Result<Controller, FileError> {
        let config = self.settings.source;
        Ok(match (self.word("productions")?, self.word("script")?) {
            (Some(productions), script) => {
                if let Some(script) = script {
                    script
                        .warn(format!("`{}` has productions, so this script is ignored", self.id));
                }
                Controller::Productions(paths::find(config, &productions)?)
            }
            (None, Some(script)) => {
                let path = paths::find(config, &script)?;
                Controller::Script { actions: script::read(&config.files.read(&path)?)?, path }
            }
            (None, None) => Controller::Human,
        })
    }
}
