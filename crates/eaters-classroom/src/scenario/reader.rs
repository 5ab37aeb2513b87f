//! From the keys of a file to cases that can be played.

use std::{collections::HashSet, fmt::Display, ops::RangeInclusive, path::Path, time::Duration};

use eaters_arena::{Player, Roster};
use eaters_files::FileError;
use eaters_game::{Feature, Game, GameSetup, Seat, SetupError};
use eaters_grid::{Position, Seed};
use serde_json::json;
use toml::Spanned;

use super::{
    Case, Expectation, Scenario, ScenarioFile,
    file::{CaseKeys, ExpectKeys},
};
use crate::limits::default_time;

const MAX_GAMES: i64 = 100_000;
pub(super) const MAX_TURNS: i64 = 10_000_000;
const SCORES: RangeInclusive<f64> = -1e15..=1e15;

pub(super) type Result<T> = std::result::Result<T, FileError>;

/// With no world, a run is long enough to show that an agent passes the decisions expected of it.
fn default_turns<G: Game>(keys: &ExpectKeys) -> u32 {
    let bounds =
        keys.min_decisions.iter().chain(&keys.max_decisions).filter(|_| !G::INFO.has_world());
    let needed = bounds.map(|bound| (*bound.get_ref()).clamp(0, MAX_TURNS) as u32 + 1);
    needed.fold(G::INFO.turns, u32::max)
}

impl ScenarioFile {
    /// Its cases, with their opponents taken from `roster`.
    ///
    /// # Errors
    /// If it is for another game, has no cases, or has one that cannot be played or expects nothing.
    pub fn scenario<G: Game>(&self, roster: &Roster<G>) -> Result<Scenario<G>> {
        if self.game() != G::INFO.name {
            let mut cause =
                format!("this is for the game `{}`, not `{}`", self.game(), G::INFO.name);
            if self.keys.game.is_none() {
                cause += &format!(", unless its first line is `game = \"{}\"`", G::INFO.name);
            }
            let offset = self.keys.game.as_ref().map_or(0, |game| game.span().start);
            return Err(FileError::at(&self.path, &self.text, offset, cause));
        }
        if self.keys.case.is_empty() {
            return Err(FileError::new(&self.path, "there are no cases: add a [[case]] table"));
        }
        let mut names = HashSet::new();
        let mut cases = Vec::new();
        for (keys, number) in self.keys.case.iter().zip(1..) {
            let name = &keys.get_ref().name;
            if name.get_ref().trim().is_empty() || !names.insert(name.get_ref()) {
                return Err(self.error(name, "each case needs a name of its own"));
            }
            cases.push(self.case(keys, number, roster)?);
        }
        let stem = || self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let title = self.keys.title.clone().unwrap_or_else(stem);
        Ok(Scenario { path: self.path.clone(), text: self.text.clone(), title, cases })
    }

    fn case<G: Game>(
        &self,
        table: &Spanned<CaseKeys>,
        number: usize,
        roster: &Roster<G>,
    ) -> Result<Case<G>> {
        let keys = table.get_ref();
        self.refuse_foreign_keys::<G>(keys)?;
        let turns = self.within(&keys.turns, 1..=MAX_TURNS)?;
        let turns = turns.map_or(default_turns::<G>(&keys.expect), |it| it as u32);
        let think = self.within(&keys.think, 1..=MAX_TURNS)?.unwrap_or(1) as u32;
        // A decision with no world to update takes far less time than a turn.
        let work = if G::INFO.has_world() { turns * think.min(10) } else { turns / 10 };
        let facing = keys.facing.as_ref();
        let facing = facing.map(|it| it.get_ref().parse().map_err(|cause| self.error(it, cause)));
        let start_score = keys.start_score.as_ref().map_or(0, |score| *score.get_ref());
        let timeout = self.within(&keys.timeout, 0.001..=1e6)?;
        let mut case = Case {
            name: keys.name.get_ref().clone(),
            number,
            setup: self.setup::<G>(keys, turns)?,
            start_options: G::Setup::start_options(facing.transpose()?, start_score),
            opponents: self.opponents(table, roster)?,
            turns,
            games: self.within(&keys.seeds, 1..=MAX_GAMES)?.unwrap_or(1) as u32,
            training: self.within(&keys.train, 0..=MAX_GAMES)?.unwrap_or(0) as u32,
            time: timeout.map_or(default_time::<G>(work), Duration::from_secs_f64),
            points: self.within(&keys.points, 0.0..=1e6)?.unwrap_or(1.0),
            hidden: keys.hidden,
            expectations: self.expectations(&keys.expect)?,
            behaviours: self.behaviours(&keys.expect)?,
            think,
            harness: self.harness::<G>(keys, turns)?,
            hint: keys.hint.clone(),
            conditions: keys.expect.conditions().cloned().collect(),
        };
        self.take_position(keys, &mut case)?;
        if case.expectations.is_empty() && case.behaviours.is_empty() {
            let example = if G::INFO.has_world() { "min_score = 10" } else { "halts = true" };
            let cause = format!(
                "this case expects nothing, so any agent would pass it: add a line such as \
                 `expect.{example}`"
            );
            return Err(self.error(table, cause));
        }
        if let (Some(wins), []) = (&keys.expect.wins_at_least, &case.opponents[..]) {
            return Err(self.error(wins, "there is nobody to beat: give the case `opponents`"));
        }
        let mut game = G::start(&case.setup, Seed(0)).map_err(|cause| self.error(table, cause))?;
        let entrants = [&case.start_options]
            .into_iter()
            .chain(case.opponents.iter().map(|it| &it.start_options));
        for (seat, start_options) in entrants.enumerate() {
            let start = keys.start.get(seat);
            let refuse = |cause: &dyn Display| match start {
                Some(start) => self.error(start, cause),
                None => self.error(table, cause),
            };
            game.join(start_options).map_err(|cause| refuse(&cause))?;
            // A tank whose cell is not free would start elsewhere, and nobody would know.
            let wanted = start.and_then(|start| start.get_ref().get("position"));
            let taken = json!(game.status(Seat(seat)).and_then(|piece| piece.position));
            if let Some(wanted) = wanted.filter(|&wanted| *wanted != taken) {
                return Err(refuse(&format_args!("the cell {wanted} is not free")));
            }
        }
        Ok(case)
    }

    fn refuse_foreign_keys<G: Game>(&self, keys: &CaseKeys) -> Result<()> {
        fn start<T>(key: &Option<Spanned<T>>) -> Option<usize> {
            key.as_ref().map(|key| key.span().start)
        }
        let (expect, change) = (&keys.expect, keys.change.first().map(|it| it.span().start));
        if let Some(offset) = start(&keys.input).or(change).filter(|_| G::INFO.has_world()) {
            let cause = "a game gives its own input: this needs `game = \"none\"` at the top";
            return Err(FileError::at(&self.path, &self.text, offset, cause));
        }
        let game = G::INFO;
        let has_opponents = game.max_seats > 1;
        let offsets = [
            ("board", start(&keys.board), game.has(Feature::Maps)),
            ("map", start(&keys.map), game.has(Feature::Maps)),
            ("opponents", start(&keys.opponents), has_opponents),
            ("facing", start(&keys.facing), game.has(Feature::StartOptions)),
            ("start_score", start(&keys.start_score), game.has(Feature::StartOptions)),
            (
                "start",
                keys.start.first().map(|start| start.span().start),
                game.has(Feature::StartOptions),
            ),
            ("rules", start(&keys.rules), game.has(Feature::Rules)),
            ("setup", start(&keys.setup), game.has(Feature::Rules)),
            ("think", start(&keys.think), game.allows_thinking()),
            ("min_score", start(&expect.min_score), game.has_world()),
            ("min_mean_score", start(&expect.min_mean_score), game.has_world()),
            ("position", start(&expect.position), game.has(Feature::Positions)),
            ("max_wall_bumps", start(&expect.max_wall_bumps), game.has(Feature::Positions)),
            ("max_idle_turns", start(&expect.max_idle_turns), game.has_world()),
            ("clean_output", start(&expect.clean_output), game.has_world()),
            ("wins_at_least", start(&expect.wins_at_least), has_opponents),
        ];
        let foreign = offsets.into_iter().filter(|&(.., is_meaningful)| !is_meaningful);
        let foreign = foreign.map(|(key, offset, _)| (key, offset));
        let bounds =
            expect.stat_bounds().into_iter().filter(|(it, _)| !G::INFO.stats.contains(&it.stat()));
        let mut foreign = foreign.chain(bounds.map(|(bound, key)| (bound.0, start(key))));
        foreign.find_map(|(key, offset)| Some((key, offset?))).map_or(Ok(()), |(key, offset)| {
            let cause = format!("`{key}` means nothing in the game `{}`", G::INFO.name);
            Err(FileError::at(&self.path, &self.text, offset, cause))
        })
    }

    fn setup<G: Game>(&self, keys: &CaseKeys, turns: u32) -> Result<G::Setup> {
        let turns_key = keys.turns.as_ref().map_or(keys.name.span(), Spanned::span);
        let usual = G::Setup::default().with_turns(turns);
        let usual = usual.map_err(|cause| self.error(&Spanned::new(turns_key, ()), cause))?;
        match (&keys.board, &keys.map) {
            (Some(_), Some(map)) => Err(self.error(map, "give `board` or `map`, not both")),
            (Some(board), None) => {
                usual.with_drawing(board.get_ref()).map_err(|error| match error {
                    SetupError::Drawing { line, .. } => self.error_within(board, line, error),
                    _ => self.error(board, error),
                })
            }
            (None, Some(map)) => G::Setup::find_map(Path::new(map.get_ref()), self.folder())
                .and_then(|source| usual.with_map(&source))
                .map_err(|cause| self.error(map, cause)),
            (None, None) => Ok(usual),
        }
    }

    fn opponents<G: Game>(
        &self,
        table: &Spanned<CaseKeys>,
        roster: &Roster<G>,
    ) -> Result<Vec<Player<G>>> {
        let words = table.get_ref().opponents.as_ref().map_or(&[][..], |words| words.get_ref());
        let (least, most) = (G::INFO.min_seats - 1, G::INFO.max_seats - 1);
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

    fn expectations(&self, keys: &ExpectKeys) -> Result<Vec<Expectation>> {
        let position = keys.position.as_ref().map(|key| match key.get_ref()[..] {
            [x, y] if x >= 0 && y >= 0 => Ok(Position::new(x, y)),
            _ => Err(self.error(key, "give [x, y], counted from 0 at the top left")),
        });
        let count = |key| Ok(self.within(key, 0..=MAX_TURNS)?.map(|count| count as u32));
        let all = [
            self.within(&keys.min_score, SCORES)?.map(Expectation::MinScore),
            self.within(&keys.min_mean_score, SCORES)?.map(Expectation::MinMeanScore),
            position.transpose()?.map(Expectation::Position),
            count(&keys.max_wall_bumps)?.map(Expectation::MaxWallBumps),
            count(&keys.max_idle_turns)?.map(Expectation::MaxIdleTurns),
            keys.never_stalls.then_some(Expectation::NeverStalls),
            self.within(&keys.wins_at_least, 0.0..=1.0)?.map(Expectation::WinsAtLeast),
            keys.clean_output.as_ref().filter(|it| *it.get_ref()).map(|_| Expectation::CleanOutput),
        ];
        let mut all = Vec::from_iter(all.into_iter().flatten());
        for (bound, key) in keys.stat_bounds() {
            all.extend(count(key)?.map(|limit| Expectation::Stat(bound, limit)));
        }
        Ok(all)
    }

    pub(super) fn within<T: Copy + Display + PartialOrd>(
        &self,
        key: &Option<Spanned<T>>,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>> {
        match key {
            Some(key) if !range.contains(key.get_ref()) => {
                let (least, most) = range.into_inner();
                Err(self.error(key, format!("give a number from {least} to {most}")))
            }
            key => Ok(key.as_ref().map(|key| *key.get_ref())),
        }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}
