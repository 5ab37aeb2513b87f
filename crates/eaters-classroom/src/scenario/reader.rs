//! From the keys of a file to cases that can be played.

use std::{collections::HashMap, fmt::Display, ops::RangeInclusive, path::Path, time::Duration};

use eaters_arena::{AnySetup, AnyStartOptions, GameName, GameWord, Player, Roster};
use eaters_files::FileError;
use eaters_game::{Feature, GameInfo, SetupError};
use eaters_grid::Position;
use toml::Spanned;

use super::{
    Case, Expectations, Scenario, ScenarioFile,
    checks::Located,
    expectation::Expectation,
    keys::{CaseKeys, ExpectKeys, Key, offset, value},
};
use crate::limits::default_time;

const MAX_GAMES: i64 = 100_000;
pub(super) const MAX_TURNS: i64 = 10_000_000;
const SCORES: RangeInclusive<f64> = -1e15..=1e15;

pub(super) type Result<T> = std::result::Result<T, FileError>;

impl ScenarioFile {
    /// Its cases, with their opponents taken from `roster`. Each must be playable, and expect something.
    pub fn scenario(&self, roster: &Roster) -> Result<Scenario> {
        let game = self.known_game()?;
        if game.name != roster.game() {
            self.require_game(&roster.game().into())?;
        }
        let game_offset = offset(self.keys.game.as_ref()).unwrap_or(0);
        let usual = game.setup(self.folder());
        let usual = usual.map_err(|cause| self.error_at(game_offset, cause))?;
        if self.keys.case.is_empty() {
            return Err(FileError::new(&self.path, "there are no cases: add a [[case]] table"));
        }
        let mut earlier = HashMap::new();
        let mut cases = Vec::new();
        for (table, number) in self.keys.case.iter().zip(1..) {
            let keys = table.get_ref();
            self.check_requirements(keys, &earlier)?;
            let name = keys.name.get_ref().as_str();
            if name.trim().is_empty() || earlier.insert(name, keys).is_some() {
                return Err(self.error(&keys.name, "each case needs a name of its own"));
            }
            cases.push(self.case(table, number, &usual, roster)?);
        }
        let stem = || self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let title = self.keys.title.clone().unwrap_or_else(stem);
        Ok(Scenario {
            path: self.path.clone(),
            text: self.text.clone(),
            title,
            game: game.name,
            cases,
        })
    }

    /// Fails unless the scenario is for this game.
    pub fn require_game(&self, name: &GameWord) -> Result<()> {
        let own = self.known_game()?;
        if own == *name {
            return Ok(());
        }
        let cause = format!("this is for the game `{own}`, not `{name}`");
        Err(match &self.keys.game {
            Some(game) => self.error(game, cause),
            None => {
                self.error_at(0, format!("{cause}, unless its first line is `game = \"{name}\"`"))
            }
        })
    }

    fn check_requirements(
        &self,
        keys: &CaseKeys,
        earlier: &HashMap<&str, &CaseKeys>,
    ) -> Result<()> {
        for name in &keys.requires {
            let Some(required) = earlier.get(name.get_ref().as_str()) else {
                return Err(self.error(name, "no earlier case has this name"));
            };
            if required.hidden && !keys.hidden {
                return Err(self.error(name, "a case that is shown cannot require a hidden one"));
            }
        }
        Ok(())
    }

    fn case(
        &self,
        table: &Spanned<CaseKeys>,
        number: usize,
        usual: &AnySetup,
        roster: &Roster,
    ) -> Result<Case> {
        let keys = table.get_ref();
        let game = usual.game();
        self.refuse_foreign_keys(keys, game.info())?;
        let turns = self.turns(keys, game.info())?;
        let think = self.count(&keys.think, 1..=MAX_TURNS)?.unwrap_or(1);
        let mut case = Case {
            name: keys.name.get_ref().clone(),
            number,
            offset: table.span().start,
            setup: self.setup(keys, usual, turns)?,
            start_options: self.start_options(keys, game)?,
            opponents: self.opponents(table, roster)?,
            games: self.count(&keys.seeds, 1..=MAX_GAMES)?.unwrap_or(1),
            training: self.count(&keys.train, 0..=MAX_GAMES)?.unwrap_or(0),
            time: self.time(keys, game, turns, think)?,
            points: self.within(&keys.points, 0.0..=1e6)?.unwrap_or(1.0),
            hidden: keys.hidden,
            think,
            harness: self.harness(keys, game, turns)?,
            expectations: self.expectations(table, game.info(), turns)?,
            requires: keys.requires.iter().map(|name| name.get_ref().clone()).collect(),
            hint: keys.hint.clone(),
            conditions: keys.expect.conditions().cloned().collect(),
            forbidden: keys.expect.never.clone(),
        };
        self.take_position(keys, &mut case)?;
        if let (Some(wins), []) = (&keys.expect.wins_at_least, &case.opponents[..]) {
            return Err(self.error(wins, "there is nobody to beat: give the case `opponents`"));
        }
        self.try_starting(table, &case)?;
        Ok(case)
    }

    /// With no world, a run is by default long enough to pass the decisions that are expected of it.
    fn turns(&self, keys: &CaseKeys, game: &GameInfo) -> Result<u32> {
        if let Some(turns) = self.count(&keys.turns, 1..=MAX_TURNS)? {
            return Ok(turns);
        }
        let bounds = [&keys.expect.min_decisions, &keys.expect.max_decisions];
        Ok(match bounds.into_iter().filter_map(value).max() {
            Some(bound) if !game.has_world() => {
                game.turns.max(bound.clamp(0, MAX_TURNS) as u32 + 1)
            }
            _ => game.turns,
        })
    }

    fn time(&self, keys: &CaseKeys, game: GameName, turns: u32, think: u32) -> Result<Duration> {
        // A decision with no world to update takes far less time than a turn.
        let work = if game.info().has_world() { turns * think.min(10) } else { turns / 10 };
        let seconds = self.within(&keys.timeout, 0.001..=1e6)?;
        Ok(seconds.map_or(default_time(game, work), Duration::from_secs_f64))
    }

    fn start_options(&self, keys: &CaseKeys, game: GameName) -> Result<AnyStartOptions> {
        let direction =
            |key: &Spanned<String>| key.get_ref().parse().map_err(|cause| self.error(key, cause));
        let facing = keys.facing.as_ref().map(direction).transpose()?;
        Ok(AnyStartOptions::starting(game, facing, value(&keys.start_score).unwrap_or(0)))
    }

    fn refuse_foreign_keys(&self, keys: &CaseKeys, game: &GameInfo) -> Result<()> {
        let expect = &keys.expect;
        if let Some(offset) = offset(keys.input.as_ref()).or(offset(keys.change.first()))
            && game.has_world()
        {
            let cause = "a game gives its own input: this needs `game = \"none\"` at the top";
            return Err(self.error_at(offset, cause));
        }
        let has_opponents = game.max_seats > 1;
        let mut keys = vec![
            ("board", offset(keys.board.as_ref()), game.has(Feature::Maps)),
            ("map", offset(keys.map.as_ref()), game.has(Feature::Maps)),
            ("opponents", offset(keys.opponents.as_ref()), has_opponents),
            ("facing", offset(keys.facing.as_ref()), game.has(Feature::StartOptions)),
            ("start_score", offset(keys.start_score.as_ref()), game.has(Feature::StartOptions)),
            ("start", offset(keys.start.first()), game.has(Feature::StartOptions)),
            ("rules", offset(keys.rules.as_ref()), game.has(Feature::Rules)),
            ("setup", offset(keys.setup.as_ref()), game.has(Feature::Rules)),
            ("settings", offset(keys.settings.as_ref()), game.has(Feature::Settings)),
            ("think", offset(keys.think.as_ref()), game.allows_thinking()),
            ("min_score", offset(expect.min_score.as_ref()), game.has_world()),
            ("min_mean_score", offset(expect.min_mean_score.as_ref()), game.has_world()),
            ("max_mean_score", offset(expect.max_mean_score.as_ref()), game.has_world()),
            ("position", offset(expect.position.as_ref()), game.has(Feature::Positions)),
            (
                "max_wall_bumps",
                offset(expect.max_wall_bumps.as_ref()),
                game.has(Feature::Positions),
            ),
            ("max_idle_turns", offset(expect.max_idle_turns.as_ref()), game.has_world()),
            ("clean_output", offset(expect.clean_output.as_ref()), game.has_world()),
            ("wins_at_least", offset(expect.wins_at_least.as_ref()), has_opponents),
        ];
        for (bound, key) in expect.stat_bounds() {
            keys.push((bound.0, offset(key.as_ref()), game.stats.contains(&bound.stat())));
        }
        for (key, offset, has_meaning) in keys {
            if let (Some(offset), false) = (offset, has_meaning) {
                let cause = format!("`{key}` means nothing in the game `{}`", game.name);
                return Err(self.error_at(offset, cause));
            }
        }
        Ok(())
    }

    fn setup(&self, keys: &CaseKeys, usual: &AnySetup, turns: u32) -> Result<AnySetup> {
        let turns_offset = offset(keys.turns.as_ref()).unwrap_or(keys.name.span().start);
        let usual = usual.clone().with_turns(turns);
        let usual = usual.map_err(|cause| self.error_at(turns_offset, cause))?;
        match (&keys.board, &keys.map) {
            (Some(_), Some(map)) => Err(self.error(map, "give `board` or `map`, not both")),
            (Some(board), None) => {
                usual.with_drawing(board.get_ref()).map_err(|error| match error {
                    SetupError::Drawing { line, .. } => self.error_within(board, line, error),
                    _ => self.error(board, error),
                })
            }
            (None, Some(map)) => usual
                .game()
                .find_map(Path::new(map.get_ref()), self.folder())
                .and_then(|source| usual.with_map(&source))
                .map_err(|cause| self.error(map, cause)),
            (None, None) => Ok(usual),
        }
    }

    fn opponents(&self, table: &Spanned<CaseKeys>, roster: &Roster) -> Result<Vec<Player>> {
        let words = table.get_ref().opponents.as_ref().map_or(&[][..], |words| words.get_ref());
        let game = roster.game().info();
        let (least, most) = (game.min_seats - 1, game.max_seats - 1);
        if let Some(extra) = words.get(most) {
            return Err(self.error(extra, format!("there is room for {most} of them at most")));
        }
        if words.len() < least {
            return Err(self.error(table, "this game needs a line like `opponents = [\"random\"]`"));
        }
        let player = |word: &Spanned<String>| {
            roster.player(word.get_ref(), self.folder()).map_err(|cause| self.error(word, cause))
        };
        words.iter().map(player).collect()
    }

    fn expectations(
        &self,
        table: &Spanned<CaseKeys>,
        game: &GameInfo,
        turns: u32,
    ) -> Result<Expectations> {
        let keys = &table.get_ref().expect;
        let expectations = Expectations {
            of_game: self.expectations_of_game(keys)?,
            of_agent: self.behaviours(keys)?,
            turns,
            idle_end: game.nobody_can_act(),
            line: self.line_at(table.span().start),
        };
        if expectations.of_game.is_empty() && expectations.of_agent.is_empty() {
            let example = if game.has_world() { "min_score = 10" } else { "halts = true" };
            let cause = format!(
                "this case expects nothing, so any agent would pass it: add a line such as \
                 `expect.{example}`"
            );
            return Err(self.error(table, cause));
        }
        Ok(expectations)
    }

    fn expectations_of_game(&self, keys: &ExpectKeys) -> Result<Vec<Located<Expectation>>> {
        let count = |key, expectation: &dyn Fn(u32) -> Expectation| {
            self.bound(key, 0..=MAX_TURNS, |count| expectation(count as u32))
        };
        let flag = |key: &Key<bool>, expectation| match key {
            Some(key) if *key.get_ref() => Some(self.located(key, expectation)),
            _ => None,
        };
        let mut all = vec![
            self.bound(&keys.min_score, SCORES, Expectation::MinScore)?,
            self.bound(&keys.min_mean_score, SCORES, Expectation::MinMeanScore)?,
            self.bound(&keys.max_mean_score, SCORES, Expectation::MaxMeanScore)?,
            keys.position.as_ref().map(|key| self.final_position(key)).transpose()?,
            count(&keys.max_wall_bumps, &Expectation::MaxWallBumps)?,
            count(&keys.max_idle_turns, &Expectation::MaxIdleTurns)?,
            flag(&keys.never_stalls, Expectation::NeverStalls),
            self.bound(&keys.wins_at_least, 0.0..=1.0, Expectation::WinsAtLeast)?,
            flag(&keys.clean_output, Expectation::CleanOutput),
        ];
        for (bound, key) in keys.stat_bounds() {
            all.push(count(key, &|limit| Expectation::Stat(bound, limit))?);
        }
        Ok(all.into_iter().flatten().collect())
    }

    fn final_position(&self, key: &Spanned<Vec<i32>>) -> Result<Located<Expectation>> {
        match key.get_ref()[..] {
            [x, y] if x >= 0 && y >= 0 => {
                Ok(self.located(key, Expectation::Position(Position::new(x, y))))
            }
            _ => Err(self.error(key, "give [x, y], counted from 0 at the top left")),
        }
    }

    /// The expectation that a key makes of a number in this range.
    pub(super) fn bound<N: Copy + Display + PartialOrd, T>(
        &self,
        key: &Key<N>,
        range: RangeInclusive<N>,
        expectation: impl FnOnce(N) -> T,
    ) -> Result<Option<Located<T>>> {
        let number = self.within(key, range)?;
        Ok(key.as_ref().zip(number).map(|(key, number)| self.located(key, expectation(number))))
    }

    /// The value of a key, in a range that lies within that of a `u32`.
    pub(super) fn count(&self, key: &Key<i64>, range: RangeInclusive<i64>) -> Result<Option<u32>> {
        Ok(self.within(key, range)?.map(|count| count as u32))
    }

    fn within<N: Copy + Display + PartialOrd>(
        &self,
        key: &Key<N>,
        range: RangeInclusive<N>,
    ) -> Result<Option<N>> {
        match key {
            Some(key) if !range.contains(key.get_ref()) => {
                let (least, most) = range.into_inner();
                Err(self.error(key, format!("give a number from {least} to {most}")))
            }
            key => Ok(value(key)),
        }
    }
}
