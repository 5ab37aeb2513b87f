//! Adding a position to a scenario file, as a test.

use std::{fs, io, path::Path};

use eaters_arena::GameName;
use eaters_wording::shell::command_line;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{Result, Server, position::SCRIPT};
use crate::{
    error::InternalError,
    folders::FileError,
    page::{Position, SavedTest},
};

/// A position, and what a player is expected to make of it.
#[derive(Debug, Deserialize)]
pub(crate) struct Case {
    file: String,
    name: String,
    position: Position,
    turns: u32,
    expect: Expectations,
}

#[derive(Debug, Serialize, Deserialize)]
struct Expectations {
    min_score: Option<i64>,
    position: Option<[u16; 2]>,
    max_wall_bumps: Option<u32>,
    never_stalls: Option<bool>,
}

/// Why a case cannot be added to a file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ScenarioError {
    #[error("{file}: {cause}")]
    NotToml { file: String, cause: Box<toml::de::Error> },
    #[error("{0} is not a scenario.")]
    NotAScenario(String),
    #[error("{file} is for {game}.")]
    OtherGame { file: String, game: String },
    #[error("{file} already has a case named {name:?}.")]
    NameTaken { file: String, name: String },
    #[error("A test needs a name, a turn to play and something to expect.")]
    Incomplete,
}

impl Server {
    /// Adds a case to a scenario, and leaves what is there as it is.
    pub(super) fn save_test(&self, case: &Case) -> Result<SavedTest> {
        let path = self.folders.place(&case.file, "toml")?;
        let file = self.folders.label(&path);
        let mut text = match fs::read_to_string(&path) {
            Ok(text) => text,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
            Err(cause) => return Err(FileError::Unreadable { path: file, cause }.into()),
        };
        if text.trim().is_empty() && self.game() != GameName::default() {
            text = format!("game = \"{}\"\n", self.game());
        }
        let name = case.name.trim().to_owned();
        if case_names(&file, &text, self.game())?.contains(&name) {
            return Err(ScenarioError::NameTaken { file, name }.into());
        }

        let gap = if text.is_empty() { "" } else { "\n" };
        let added = gap.to_owned() + &self.case_text(case, path.parent().unwrap_or(&path))?;
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        text += &added.replace('\n', line_end);
        // A file that lists its cases in another way cannot take one at its end.
        case_names(&file, &text, self.game())?;
        self.folders.save(&path, &text)?;

        let roster = &self.config.roster;
        let stand_in =
            roster.examples().into_iter().chain(roster.bots()).next().unwrap_or_default();
        let agent = case.position.player.as_deref();
        let command =
            command_line(&["eaters", "test", &file, "--agent", agent.unwrap_or(stand_in)]);
        Ok(SavedTest { file, command, stand_in: agent.is_none().then(|| stand_in.to_owned()) })
    }

    /// A case as it is written in a scenario in this folder.
    fn case_text(&self, case: &Case, folder: &Path) -> Result<String> {
        let Case { name, position, turns, .. } = case;
        let expect = Table::try_from(&case.expect).map_err(InternalError::from)?;
        if expect.is_empty() || name.trim().is_empty() || *turns == 0 {
            return Err(ScenarioError::Incomplete.into());
        }
        let mut text = format!("[[case]]\nname = {}\n", Value::from(name.trim()));
        for phrase in &position.left_out {
            text += &format!("# Left out: {phrase}\n");
        }
        text += &format!("turns = {turns}\n");
        if !position.opponents.is_empty() {
            let words = position.opponents.iter().map(|label| self.opponent_word(label, folder));
            text += &format!("opponents = {}\n", Value::from(words.collect::<Result<Vec<_>>>()?));
        }
        Ok(format!("{text}{}\n[case.expect]\n{expect}", position.keys))
    }

    /// A player as a scenario in this folder names it.
    fn opponent_word(&self, label: &str, folder: &Path) -> Result<String> {
        if self.is_built_in(label) {
            return Ok(label.to_owned());
        }
        let (prefix, file) = label.strip_prefix(SCRIPT).map_or(("", label), |file| (SCRIPT, file));
        let file = self.folders.file(file)?;
        let path = pathdiff::diff_paths(&file, folder).unwrap_or(file);
        // Every system understands a forward slash.
        Ok(format!("{prefix}{}", path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")))
    }
}

/// The names of the cases in a file, which must be empty or a scenario for this game.
fn case_names(file: &str, text: &str, wanted: GameName) -> Result<Vec<String>, ScenarioError> {
    let scenario = text
        .parse::<Table>()
        .map_err(|cause| ScenarioError::NotToml { file: file.into(), cause: Box::new(cause) })?;
    let game = scenario.get("game").and_then(Value::as_str).unwrap_or(GameName::default().as_str());
    if !game.eq_ignore_ascii_case(wanted.as_str()) {
        return Err(ScenarioError::OtherGame { file: file.into(), game: game.into() });
    }
    let Some(cases) = scenario.get("case").and_then(Value::as_array) else {
        let is_blank = scenario.keys().all(|key| key == "title" || key == "game");
        return if is_blank {
            Ok(Vec::new())
        } else {
            Err(ScenarioError::NotAScenario(file.into()))
        };
    };
    Ok(cases.iter().filter_map(|case| Some(case.get("name")?.as_str()?.to_owned())).collect())
}
