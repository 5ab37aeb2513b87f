//! A position as the lines of a scenario's case.

use std::path::Path;

use eaters_game::{GameSetup, LabSupport, SavedPosition, Seat};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Server;
use crate::{error::Result, history::Snapshot, page::Position};

pub(super) const SCRIPT: &str = "script:";

/// One player's place in one turn of one game.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Moment {
    pub(super) game_id: u64,
    pub(super) turn: u32,
    pub(super) name: String,
}

impl<G: LabSupport> Server<G> {
    pub(super) fn position(&self, Moment { game_id, turn, name }: &Moment) -> Result<Position> {
        let recording = Some(self.state().shown()).filter(|it| it.number == *game_id);
        let recording = recording.ok_or("Another game has begun since.")?;
        let Snapshot { game, labels, .. } = recording.after(Some(*turn))?;
        let unsayable = || format!("A position of {} cannot be saved as a test.", G::INFO.title);
        let saved = game.saved_position().ok_or_else(unsayable)?;
        let name_of = |seat| game.status(Seat(seat)).unwrap_or_default().name;
        let own = (0..labels.len()).find(|&seat| name_of(seat) == name).ok_or("It has left.")?;

        // A case seats its agent first, and those who stand still last.
        let (named, still): (Vec<_>, Vec<_>) = (0..labels.len())
            .filter(|&seat| seat != own)
            .partition(|&seat| self.can_be_named(&labels[seat]));
        let seats = [&[own], &named[..], &still].concat();
        let mut left_out = vec!["what the players remember, and the luck to come".to_owned()];
        left_out.extend(saved.left_out.iter().map(|&phrase| phrase.to_owned()));
        for &seat in &named {
            let is_script = labels[seat].starts_with(SCRIPT) && *turn > 0;
            let phrase = || format!("how far {} is in its script", name_of(seat));
            left_out.extend(is_script.then(phrase));
        }
        for &seat in &still {
            left_out.push(format!("the moves of {}, which stands still", name_of(seat)));
        }
        if !seats.is_sorted() {
            left_out.push(format!("the order of the seats, since {name} comes first"));
        }

        let mut keys = keys_of(saved, &seats)?;
        if self.plan.think > 1 && G::INFO.allows_thinking() {
            keys += &format!("think = {}\n", self.plan.think);
        }
        Ok(Position {
            keys,
            opponents: named.iter().map(|&seat| labels[seat].clone()).collect(),
            player: Some(labels[own].clone()).filter(|label| self.can_be_named(label)),
            left_out,
        })
    }

    pub(super) fn is_built_in(&self, label: &str) -> bool {
        let roster = &self.plan.roster;
        let mut names = roster.names().into_iter();
        names.any(|name| name.eq_ignore_ascii_case(label))
    }

    /// A human cannot, nor the file of a replay that was played elsewhere.
    fn can_be_named(&self, label: &str) -> bool {
        let file = label.strip_prefix(SCRIPT).unwrap_or(label);
        self.is_built_in(label) || label != "human" && self.folders.file(file).is_ok()
    }
}

/// The keys `board`, `start`, `rules` and `setup`, with the players in this order.
fn keys_of<G: LabSupport>(position: SavedPosition<G>, seats: &[usize]) -> Result<String> {
    let SavedPosition { drawing, mut setup, undrawn, starts, .. } = position;
    let mut starts: Vec<_> = seats.iter().map(|&seat| json!(starts[seat])).collect();
    let mut keys = String::new();
    if let Some(drawing) = drawing {
        keys += &format!("board = \"\"\"\n{}\"\"\"\n", with_starts(drawing, &mut starts));
    }
    keys += &line("start", &json!(starts))?;

    let mut usual = G::Setup::default();
    setup.limit_turns(None);
    usual.limit_turns(None);
    let (setup, usual) = (json!(setup), json!(usual));
    if let Some(rules) = changes(&usual["rules"], &setup["rules"]) {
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
        cells.into_iter().for_each(|at| drawing.replace_range(at..=at, "@"));
        starts.iter_mut().for_each(|start| start["position"] = Value::Null);
    }
    drawing
}

/// The rules that differ from the usual ones. One that is switched off is `false`.
fn changes(usual: &Value, rule: &Value) -> Option<Value> {
    match rule {
        _ if rule == usual => None,
        Value::Object(rules) => {
            let changed =
                |(key, rule): (&String, _)| Some((key.clone(), changes(&usual[key], rule)?));
            Some(Value::Object(rules.iter().filter_map(changed).collect()))
        }
        Value::Null => Some(false.into()),
        _ => Some(rule.clone()),
    }
}

/// `key = value`, with a line for each row of a board and each table of a list.
fn line(key: &str, value: &Value) -> Result<String> {
    let is_long = |items: &[Value]| items.iter().any(|it| it.is_object() || it.is_string());
    match value {
        Value::Object(fields) if key.matches('.').count() < 3 && key.starts_with("setup") => {
            fields.iter().map(|(name, field)| line(&format!("{key}.{name}"), field)).collect()
        }
        Value::Array(items) if is_long(items) => {
            let rows = items.iter().map(|item| Ok(format!("  {},\n", inline(item)?)));
            Ok(format!("{key} = [\n{}]\n", rows.collect::<Result<String>>()?))
        }
        _ => Ok(format!("{key} = {}\n", inline(value)?)),
    }
}

/// TOML has no null, and a key that is left out means the same.
fn inline(value: &Value) -> Result<toml::Value> {
    let mut value = value.clone();
    value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, it| !it.is_null()));
    Ok(toml::Value::try_from(value)?)
}

/// The way from a folder to a file, as a scenario in that folder names it.
pub(super) fn path_from(folder: &Path, file: &Path) -> String {
    let shared = folder.ancestors().enumerate().find_map(|(ups, shared)| {
        let rest = file.strip_prefix(shared).ok()?.iter().map(|part| part.to_string_lossy());
        Some(std::iter::repeat_n("..".into(), ups).chain(rest).collect::<Vec<_>>().join("/"))
    });
    shared.unwrap_or_else(|| file.to_string_lossy().into_owned())
}
