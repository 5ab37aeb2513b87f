//! The number from each game that a curve or a table is of.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use eaters_arena::Standing;
use soar_sml::inspect::Counts;

/// The score, or one of Soar's counts, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Measure(pub(super) &'static str);

impl Measure {
    pub(super) const SCORE: Self = Self("score");
    pub(super) const DECISIONS: Self = Self("decisions");

    pub(super) fn parser() -> impl TypedValueParser<Value = Self> {
        let names = || [Self::SCORE.0].into_iter().chain(count_names());
        PossibleValuesParser::new(names())
            .map(move |name| names().find(|&known| known == name).map_or(Self::SCORE, Self))
    }

    /// Its value in one game. There are no counts of a built-in player, or of an agent that crashed.
    pub(super) fn of(self, standing: &Standing) -> Option<f64> {
        if self == Self::SCORE {
            return Some(standing.score.as_f64());
        }
        standing.soar?.named().find(|&(name, _)| name == self.0).map(|(_, count)| count as f64)
    }
}

pub(super) fn count_names() -> impl Iterator<Item = &'static str> {
    Counts::default().named().map(|(name, _)| name)
}
