//! One case of a scenario.

use std::{path::Path, time::Duration};

use eaters_arena::{AnySetup, AnyStartOptions, Player, harness::Harness};
use eaters_grid::Seed;
use eaters_wording::shell::is_portable;
use serde_json::{Value, json};
use toml::Spanned;

use super::Expectations;
use crate::{
    Conditions,
    digest::{digest, digest_of_world, game_seed},
    submission::digest_of_player,
    text::slug,
};

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) name: String,
    /// Its place in the file, from 1.
    pub(crate) number: usize,
    /// The byte of the file at which it starts.
    pub(crate) offset: usize,
    pub(crate) setup: AnySetup,
    pub(crate) start_options: AnyStartOptions,
    pub(crate) opponents: Vec<Player>,
    pub(crate) games: u32,
    /// The games that come first and do not count. With any, one agent plays them all.
    pub(crate) training: u32,
    pub(crate) time: Duration,
    pub(crate) points: f64,
    pub(crate) hidden: bool,
    /// The most decisions that a turn waits for output.
    pub(crate) think: u32,
    /// The paths of its fixtures start from the scenario's folder.
    pub(crate) harness: Harness,
    pub(crate) expectations: Expectations,
    /// The names of the earlier cases that must pass too.
    pub(crate) requires: Vec<String>,
    /// What to tell the author of an agent that does not pass it.
    pub(crate) hint: Option<String>,
    /// Its conditions on working memory, with their places in the file.
    pub(crate) conditions: Vec<Spanned<String>>,
    /// Those of its conditions that must never match.
    pub(crate) forbidden: Vec<Spanned<String>>,
}

/// One game of a case, as `eaters test` plays it.
#[derive(Clone, Debug)]
pub struct CaseGame {
    /// The case's name.
    pub name: String,
    /// The board and the rules, with the limit of turns.
    pub setup: AnySetup,
    /// The game's seed.
    pub seed: Seed,
    /// The agent under test, with its harness, and then its opponents.
    pub players: Vec<Player>,
    /// The most decisions that a turn waits for output.
    pub think: u32,
    /// The seeds of the games that the agent plays first, and learns from.
    pub earlier_games: Vec<Seed>,
    /// What is expected of the agent.
    pub expectations: Expectations,
}

impl Case {
    pub(super) fn game(&self, agent: &Player, seeds: &[Seed], folder: &Path) -> CaseGame {
        let seed = seeds.last().copied().unwrap_or(self.usual_seed());
        let mut earlier_games = Vec::from_iter(self.training_seeds());
        if let Some(index) = earlier_games.iter().position(|&training| training == seed) {
            // An agent can crash in a game of its training.
            earlier_games.truncate(index);
        } else if self.training > 0 {
            earlier_games.extend(&seeds[..seeds.len().saturating_sub(1)]);
        }
        CaseGame {
            name: self.name.clone(),
            setup: self.setup.clone(),
            seed,
            players: self.players(agent, Some(self.harness_in(folder))),
            think: self.think,
            earlier_games,
            expectations: self.expectations.clone(),
        }
    }

    /// The seed of its first game, unless the user chooses other seeds.
    pub(crate) fn usual_seed(&self) -> Seed {
        game_seed(Conditions::default().seed, &self.name, 0)
    }

    /// The seeds of the training do not depend on the secret seed, so that a student can repeat it.
    pub(crate) fn training_seeds(&self) -> impl Iterator<Item = Seed> {
        (0..self.training).map(|number| game_seed(Seed(0), &self.name, !number))
    }

    /// The agent under test in this harness, and then its opponents.
    pub(crate) fn players(&self, agent: &Player, harness: Option<Harness>) -> Vec<Player> {
        let mut agent = agent.clone();
        agent.start_options = self.start_options.clone();
        agent.harness = harness.map(Box::new);
        [agent].into_iter().chain(self.opponents.iter().cloned()).collect()
    }

    /// Its harness, whose messages name the fixtures as files of this folder.
    pub(crate) fn harness_in(&self, folder: &Path) -> Harness {
        let mut harness = self.harness.clone();
        for excerpt in &mut harness.fixtures.excerpts {
            excerpt.start.file = path_clean::clean(folder.join(&excerpt.start.file));
        }
        harness
    }

    /// A word that names it in any shell. Its number would not do, since that is another in the
    /// students' copy of the scenario.
    pub(crate) fn argument(&self) -> String {
        if !self.name.starts_with('-') && is_portable(&self.name) {
            return self.name.clone();
        }
        format!("{}-{}", slug(&self.name), &digest([&self.name])[..6])
    }

    /// The commands of its fixtures, wherever they stand.
    pub(crate) fn fixture_texts(&self) -> Vec<&str> {
        self.harness.fixtures.excerpts.iter().map(|excerpt| excerpt.text.as_str()).collect()
    }

    /// All that its results depend on. The parts that later releases brought are there only if the
    /// case uses them, so that it keeps the digest that it has in older folders of results.
    pub(super) fn digested_parts(&self) -> Value {
        let Expectations { of_game, of_agent, turns, .. } = &self.expectations;
        let opponents =
            self.opponents.iter().map(|player| (&player.label, digest_of_player(player)));
        let game = self.setup.game();
        let start_of = |options: &AnyStartOptions| json!(options.stored(game));
        let mut parts = vec![
            json!(self.name),
            json!(self.number),
            digest_of_world(&self.setup).map_or(json!(self.setup.stored()), Value::from),
            start_of(&self.start_options),
            json!(Vec::from_iter(opponents)),
            json!(turns),
            json!(self.games),
            json!(self.training),
            json!(self.time),
            json!(self.points),
            json!(self.hidden),
            json!(of_game),
        ];
        // A fixture's lines move with the scenario's comments.
        let harness = Harness { fixtures: Default::default(), ..self.harness.clone() };
        if !of_agent.is_empty() || harness != Harness::default() || self.think > 1 {
            parts.push(json!([of_agent, harness, self.think]));
        }
        let starts =
            Vec::from_iter(self.opponents.iter().map(|player| start_of(&player.start_options)));
        if starts.iter().any(|start| *start != start_of(&AnyStartOptions::default())) {
            parts.push(json!(starts));
        }
        let fixtures = self.fixture_texts();
        if !fixtures.is_empty() || !self.requires.is_empty() || self.hint.is_some() {
            parts.push(
                json!({ "fixtures": fixtures, "requires": self.requires, "hint": self.hint }),
            );
        }
        parts.into()
    }
}
