//! A position as the lines of a scenario's case.

use eaters_arena::{AnyPosition, AnySetup};
use eaters_game::{SavedPosition, Seat};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Result, Server};
use crate::{
    error::{InternalError, RequestError},
    history::Snapshot,
    page::Position,
};

/// What the label of a script starts with, before its file.
pub(super) const SCRIPT: &str = "script:";
/// A table under `setup` is written as dotted keys, up to this many dots.
const MAX_DOTS: usize = 3;

/// Asks for one player's place in one turn of one game.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PositionQuery {
    game_id: u64,
    turn: u32,
    name: String,
}

impl Server {
    pub(super) fn position(&self, query: &PositionQuery) -> Result<Position> {
        let PositionQuery { game_id, turn, name } = query;
        let recording = self.state().shown();
        if recording.number != *game_id {
            return Err(RequestError::GameReplaced);
        }
        let Snapshot { game, labels, .. } = recording.after(Some(*turn))?;
        let saved =
            game.saved_position().ok_or(RequestError::NoPositions(self.game().info().title))?;
        let name_of = |seat| game.status(Seat(seat)).unwrap_or_default().name;
        let own = (0..labels.len()).find(|&seat| name_of(seat) == name);
        let own = own.ok_or_else(|| RequestError::PlayerLeft(name.clone()))?;

        // A case seats its agent first, and those who stand still last.
        let (named, still): (Vec<_>, Vec<_>) = (0..labels.len())
            .filter(|&seat| seat != own)
            .partition(|&seat| self.can_be_named(&labels[seat]));
        let seats = [&[own], &named[..], &still].concat();
        let mut left_out = vec!["what the players remember, and the luck to come".to_owned()];
        left_out.extend(saved.left_out.iter().map(|&phrase| phrase.to_owned()));
        for &seat in &named {
            if labels[seat].starts_with(SCRIPT) && *turn > 0 {
                left_out.push(format!("how far {} is in its script", name_of(seat)));
            }
        }
        for &seat in &still {
            left_out.push(format!("the moves of {}, which stands still", name_of(seat)));
        }
        if !seats.is_sorted() {
            left_out.push(format!("the order of the seats, since {name} comes first"));
        }

        let mut keys = keys_of(saved, &seats)?;
        if self.config.think > 1 && self.game().info().allows_thinking() {
            keys += &format!("think = {}\n", self.config.think);
        }
        Ok(Position {
            keys,
            opponents: named.iter().map(|&seat| labels[seat].clone()).collect(),
            player: self.can_be_named(&labels[own]).then(|| labels[own].clone()),
            left_out,
        })
    }

    pub(super) fn is_built_in(&self, label: &str) -> bool {
        self.config.roster.names().iter().any(|name| name.eq_ignore_ascii_case(label))
    }

    /// Whether a scenario can name a player. It cannot name a human, nor a file that is not here.
    fn can_be_named(&self, label: &str) -> bool {
        let file = label.strip_prefix(SCRIPT).unwrap_or(label);
        self.is_built_in(label) || label != "human" && self.folders.file(file).is_ok()
    }
}

/// Writes the keys `board`, `start`, `rules` and `setup`, with the players in this order.
fn keys_of(position: AnyPosition, seats: &[usize]) -> Result<String, InternalError> {
    let SavedPosition { drawing, mut setup, undrawn, starts, .. } = position;
    let game = setup.game();
    let mut starts: Vec<_> = seats.iter().map(|&seat| json!(starts[seat].stored(game))).collect();
    let mut keys = String::new();
    if let Some(drawing) = drawing {
        keys += &format!("board = \"\"\"\n{}\"\"\"\n", with_starts(drawing, &mut starts));
    }
    keys += &line("start", &json!(starts))?;

    // The case has a number of turns of its own.
    let mut usual = AnySetup::usual(game);
    usual.limit_turns(None);
    setup.limit_turns(None);
    let setup = json!(setup.stored());
    if let Some(rules) = changes(&json!(usual.stored())["rules"], &setup["rules"]) {
        keys += &line("rules", &rules)?;
    }
    for field in undrawn {
        keys += &line(&format!("setup.{field}"), &setup[field])?;
    }
    Ok(keys)
}

/// Moves the players' positions into the drawing, if each is on bare floor and they are in the
/// order in which a drawing gives out its starts.
fn with_starts(mut drawing: String, starts: &mut [Value]) -> String {
    let row = drawing.find('\n').unwrap_or_default() as u64 + 1;
    let index = |at: &Value| Some((at[1].as_u64()? * row + at[0].as_u64()?) as usize);
    let cells = starts.iter().filter_map(|start| index(&start["position"]));
    let cells: Vec<_> = cells.filter(|&at| drawing.get(at..=at) == Some(".")).collect();
    if cells.len() == starts.len() && cells.is_sorted() {
        for (at, start) in cells.into_iter().zip(starts) {
            drawing.replace_range(at..=at, "@");
            start["position"] = Value::Null;
        }
    }
    drawing
}

/// The rules that differ from the usual ones. One that is switched off is `false`.
fn changes(usual: &Value, rule: &Value) -> Option<Value> {
    if rule == usual {
        return None;
    }
    Some(match rule {
        Value::Object(rules) => {
            let changed =
                |(key, rule): (&String, _)| Some((key.clone(), changes(&usual[key], rule)?));
            Value::Object(rules.iter().filter_map(changed).collect())
        }
        Value::Null => false.into(),
        _ => rule.clone(),
    })
}

/// Writes `key = value`, with a line for each row of a board and each table of a list.
fn line(key: &str, value: &Value) -> Result<String, InternalError> {
    match value {
        Value::Object(fields)
            if key.starts_with("setup") && key.matches('.').count() < MAX_DOTS =>
        {
            fields.iter().map(|(name, field)| line(&format!("{key}.{name}"), field)).collect()
        }
        Value::Array(items) if items.iter().any(|item| item.is_object() || item.is_string()) => {
            let mut rows = String::new();
            for item in items {
                rows += &format!("  {},\n", inline(item)?);
            }
            Ok(format!("{key} = [\n{rows}]\n"))
        }
        _ => Ok(format!("{key} = {}\n", inline(value)?)),
    }
}

/// Turns a value into TOML. That has no null, and a key that is left out means the same.
fn inline(value: &Value) -> Result<toml::Value, InternalError> {
    let mut value = value.clone();
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|_, field| !field.is_null());
    }
    Ok(toml::Value::try_from(value)?)
}
