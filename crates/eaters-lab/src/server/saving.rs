//! Saving drawn maps, and positions as tests.

use std::{fs, path::Path};

use eaters_arena::GameName;
use eaters_game::{GameSetup, LabSupport, Seat};
use serde::Deserialize;
use serde_json::{Value, json};
use toml::Table;

use super::{
    Server,
    position::{Moment, SCRIPT, path_from},
};
use crate::{
    error::Result,
    folders::save,
    page::{Drawings, Position},
};

/// A position, and what a player is expected to make of it.
#[derive(Debug, Deserialize)]
pub(crate) struct Case {
    file: String,
    name: String,
    #[serde(flatten)]
    start: Start,
    turns: u32,
    expect: Expectations,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Start {
    Kept {
        position: Position,
    },
    /// In the game that is on show when it is saved.
    OnShow {
        seat: Seat,
        turn: u32,
    },
}

#[derive(Debug, Deserialize, serde::Serialize)]
struct Expectations {
    min_score: Option<i64>,
    position: Option<[u16; 2]>,
    max_wall_bumps: Option<u32>,
    never_stalls: Option<bool>,
}

impl<G: LabSupport> Server<G> {
    pub(super) fn drawings(&self, turn: Option<u32>) -> Result<Drawings> {
        let (recording, name) = {
            let state = self.state();
            (state.shown(), state.map.clone())
        };
        let map = recording.drawn_map().ok_or("This game's maps cannot be edited.")?;
        // Saving a drawing over anything else would lose what only that file has.
        let drawn_in = |file: &str| {
            let text = eaters_files::read_text(self.folders.file(file).ok()?).ok()?;
            G::drawn_map(&self.plan.setup.with_drawing(&text).ok()?)
        };
        let file = Some(name).filter(|name| drawn_in(name).as_ref() == Some(&map));
        Ok(Drawings { map, board: recording.after(turn)?.game.to_string(), file })
    }

    /// Gives the file's label, or nothing if it exists and is not to be replaced.
    pub(super) fn save_map(&self, file: &str, drawing: &str, replace: bool) -> Result<Value> {
        self.plan.setup.with_drawing(drawing).map_err(|it| it.with_position())?;
        let is_dot_map = file.trim().to_lowercase().ends_with(".map");
        let path = self.folders.place(file, if is_dot_map { "map" } else { "txt" })?;
        if path.exists() && !replace {
            return Ok(Value::Null);
        }
        save(&path, drawing)?;
        Ok(json!(self.folders.label(&path)))
    }

    /// Adds a case to a scenario, leaving what is there as it is, and gives the file's label.
    pub(super) fn save_test(&self, case: &Case) -> Result<Value> {
        let path = self.folders.place(&case.file, "toml")?;
        let label = self.folders.label(&path);
        let text = if path.exists() { fs::read_to_string(&path) } else { Ok(String::new()) };
        let mut text = text.map_err(|cause| format!("Cannot read {label}: {cause}"))?;
        if text.trim().is_empty() && G::INFO.name != GameName::default().to_string() {
            text = format!("game = \"{}\"\n", G::INFO.name);
        }
        let cases = |text: &str| {
            let scenario = text.parse::<Table>().map_err(|cause| format!("{label}: {cause}"))?;
            let game = scenario.get("game").and_then(|game| game.as_str());
            let game = game.map_or_else(|| GameName::default().to_string(), str::to_owned);
            match scenario.get("case").and_then(|cases| cases.as_array()) {
                _ if !game.eq_ignore_ascii_case(G::INFO.name) => {
                    Err(format!("{label} is for {game}."))
                }
                None if scenario.keys().any(|key| key != "title" && key != "game") => {
                    Err(format!("{label} is not a scenario."))
                }
                cases => Ok(cases.cloned().unwrap_or_default()),
            }
        };
        let name = toml::Value::from(case.name.trim());
        if cases(&text)?.iter().any(|other| other.get("name") == Some(&name)) {
            return Err(format!("{label} already has a case named {name}.").into());
        }
        let expect = Table::try_from(&case.expect)?;
        if expect.is_empty() || case.name.trim().is_empty() || case.turns == 0 {
            return Err("A test needs a name, a turn to play and something to expect.".into());
        }

        let Position { keys, opponents, left_out, .. } = match &case.start {
            Start::Kept { position } => position,
            &Start::OnShow { seat, turn } => {
                let recording = self.state().shown();
                let game = recording.after(Some(turn))?.game;
                let name = game.status(seat).unwrap_or_default().name.to_owned();
                &self.position(&Moment { game_id: recording.number, turn, name })?
            }
        };
        let opponents = self.opponents_line(opponents, path.parent().unwrap_or(&path))?;
        let left_out: String = left_out.iter().map(|it| format!("# Left out: {it}\n")).collect();
        let (gap, turns) = (if text.is_empty() { "" } else { "\n" }, case.turns);
        let added = format!(
            "{gap}[[case]]\nname = {name}\n{left_out}turns = {turns}\n{opponents}{keys}\n\
             [case.expect]\n{expect}"
        );
        let uses_crlf = text.contains("\r\n");
        text += &if uses_crlf { added.replace('\n', "\r\n") } else { added };
        cases(&text)?;
        save(&path, &text)?;
        Ok(json!(label))
    }

    /// A scenario's paths start from its own folder.
    fn opponents_line(&self, labels: &[String], folder: &Path) -> Result<String> {
        let word = |label: &String| match label.strip_prefix(SCRIPT) {
            _ if self.is_built_in(label) => Ok(label.clone()),
            Some(file) => Ok(SCRIPT.to_owned() + &path_from(folder, &self.folders.file(file)?)),
            None => Ok(path_from(folder, &self.folders.file(label)?)),
        };
        let words = toml::Value::from(labels.iter().map(word).collect::<Result<Vec<_>>>()?);
        Ok(if labels.is_empty() { String::new() } else { format!("opponents = {words}\n") })
    }
}
