//! The keys with which a case changes how its game starts: `start`, `rules`, `setup` and `settings`.

use eaters_arena::{AnySetup, AnyStartOptions, Player, PlayerKind};
use eaters_files::FileError;
use eaters_game::Seat;
use eaters_grid::Seed;
use serde_json::{Value, json};
use toml::Spanned;

use super::{
    Case, ScenarioFile,
    file::plainer,
    keys::{CaseKeys, Fields},
    reader::Result,
};

impl ScenarioFile {
    /// Changes a case as those keys say.
    pub(super) fn take_position(&self, keys: &CaseKeys, case: &mut Case) -> Result<()> {
        if let Some(fields) = &keys.setup {
            if fields.get_ref().contains_key("map") && (keys.board.is_some() || keys.map.is_some())
            {
                return Err(self.error(fields, "give `board`, `map` or `setup.map`, but only one"));
            }
            self.change_setup(case, fields, |setup| {
                for (key, value) in fields.get_ref() {
                    setup[key] = value.clone();
                }
            })?;
        }
        if let Some(rules) = &keys.rules {
            self.change_setup(case, rules, |setup| merge(&mut setup["rules"], rules.get_ref()))?;
        }
        if let Some(settings) = &keys.settings {
            self.change_setup(case, settings, |setup| {
                setup["settings"] = json!(settings.get_ref())
            })?;
        }
        self.take_starts(keys, case)
    }

    fn change_setup(
        &self,
        case: &mut Case,
        key: &Spanned<Fields>,
        change: impl FnOnce(&mut Value),
    ) -> Result<()> {
        let mut changed = json!(case.setup.stored());
        change(&mut changed);
        case.setup = AnySetup::read(case.setup.game(), &changed)
            .map_err(|cause| self.misread(key, &cause))?;
        let as_written = json!(case.setup.stored());
        case.setup.limit_turns(Some(case.expectations.turns));
        if json!(case.setup.stored()) != as_written {
            return Err(self.error(key, "give `turns` in the case itself"));
        }
        Ok(())
    }

    fn take_starts(&self, keys: &CaseKeys, case: &mut Case) -> Result<()> {
        let Some((own, others)) = keys.start.split_first() else { return Ok(()) };
        if keys.facing.is_some() || keys.start_score.is_some() {
            let cause = "with `start`, give the agent's `facing` and `score` in its first table";
            return Err(self.error(own, cause));
        }
        let game = case.setup.game();
        let read = |start: &Spanned<Fields>| {
            let options = AnyStartOptions::read(game, &json!(start.get_ref()));
            options.map_err(|cause| self.misread(start, &cause))
        };
        case.start_options = read(own)?;
        for (index, start) in others.iter().enumerate() {
            if index == case.opponents.len() {
                // Nobody presses its keys, so it stands still.
                case.opponents.push(Player::new("still", PlayerKind::Human));
            }
            case.opponents[index].start_options = read(start)?;
        }
        Ok(())
    }

    /// Makes sure that the game starts, with each player where the case puts it.
    pub(super) fn try_starting(&self, table: &Spanned<CaseKeys>, case: &Case) -> Result<()> {
        let mut game = case.setup.start(Seed(0)).map_err(|cause| self.error(table, cause))?;
        let opponents = case.opponents.iter().map(|opponent| &opponent.start_options);
        for (seat, options) in Seat::all().zip([&case.start_options].into_iter().chain(opponents)) {
            let start = table.get_ref().start.get(seat.0);
            let offset = start.map_or(table.span(), Spanned::span).start;
            game.join(options).map_err(|cause| self.error_at(offset, cause))?;
            // A tank whose cell is not free would start elsewhere, and nobody would know.
            let taken = json!(game.status(seat).and_then(|player| player.position));
            if let Some(wanted) = start.and_then(|start| start.get_ref().get("position"))
                && *wanted != taken
            {
                return Err(self.error_at(offset, format!("the cell {wanted} is not free")));
            }
        }
        Ok(())
    }

    fn misread(&self, key: &Spanned<Fields>, cause: &serde_json::Error) -> FileError {
        self.error(key, plainer(&cause.to_string()))
    }
}

/// TOML has no null, so `false` switches off a rule that is a number.
fn merge(rules: &mut Value, changes: &Fields) {
    for (key, change) in changes {
        match (&mut rules[key], change) {
            (inner @ Value::Object(_), Value::Object(changes)) => merge(inner, changes),
            (rule @ (Value::Number(_) | Value::Null), Value::Bool(false)) => *rule = Value::Null,
            (rule, change) => *rule = change.clone(),
        }
    }
}
