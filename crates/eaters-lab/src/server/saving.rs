//! Saving drawn maps, and positions as tests.

use std::fs;

use eaters_arena::{Game, Seat};
use serde::Deserialize;
use serde_json::{Value, json};
use toml::Table;

use super::Server;
use crate::{error::Result, folders::save};

/// A position, and what a player is expected to make of it.
#[derive(Debug, Deserialize)]
pub(crate) struct Case {
    file: String,
    name: String,
    seat: Seat,
    turn: u32,
    turns: u32,
    expect: Expectations,
}

#[derive(Debug, Deserialize, serde::Serialize)]
struct Expectations {
    min_score: Option<i64>,
    position: Option<[u16; 2]>,
    max_wall_bumps: Option<u32>,
    never_stalls: Option<bool>,
}

impl<G: Game> Server<G> {
    /// Gives the file's label, or nothing if it exists and is not to be replaced.
    pub(super) fn save_map(&self, file: &str, drawing: &str, replace: bool) -> Result<Value> {
        G::on_drawing(&self.plan.setup, drawing).map_err(|it| it.with_position())?;
        let path = self.folders.place(file, "txt")?;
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
        let cases = |text: &str| {
            let scenario = text.parse::<Table>().map_err(|cause| format!("{label}: {cause}"))?;
            let game = scenario.get("game").and_then(|game| game.as_str()).unwrap_or(G::NAME);
            match scenario.get("case").and_then(|cases| cases.as_array()) {
                _ if !game.eq_ignore_ascii_case(G::NAME) => Err(format!("{label} is for {game}.")),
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

        let recording = self.state().shown();
        let (board, keys) = recording.after(Some(case.turn))?.game.as_case(case.seat)?;
        let (gap, turns) = (if text.is_empty() { "" } else { "\n" }, case.turns);
        let added = format!(
            "{gap}[[case]]\nname = {name}\nboard = \"\"\"\n{board}\"\"\"\nturns = {turns}\n{keys}\n\
             [case.expect]\n{expect}"
        );
        let uses_crlf = text.contains("\r\n");
        text += &if uses_crlf { added.replace('\n', "\r\n") } else { added };
        cases(&text)?;
        save(&path, &text)?;
        Ok(json!(label))
    }
}
