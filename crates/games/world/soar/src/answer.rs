//! What a world says when a game begins, and after each turn.

use std::{ops::Deref, sync::Arc};

use eaters_game::{End, Score, WorldFailure};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::IntoDeserializer};

use crate::input::Input;

const MAX_END_CHARACTERS: usize = 100;

/// One line of a world's. Whatever it leaves out stays as it was.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object, such as {\"input\": {}}")]
pub(crate) struct Answer {
    /// The whole input link.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) input: Option<Shared<Input>>,
    /// The `^status` of each of the turn's commands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<Vec<Option<String>>>,
    /// Why each of the turn's commands was refused, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    reasons: Option<Vec<Option<String>>>,
    /// The total so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) score: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) picture: Option<Shared<String>>,
}

impl Answer {
    pub(crate) fn statuses(&self) -> &[Option<String>] {
        self.status.as_deref().unwrap_or_default()
    }

    /// Why the command with this index was refused, if the world has said, with no full stop.
    pub(crate) fn reason(&self, command: usize) -> Option<&str> {
        let reason = self.reasons.as_ref()?.get(command)?.as_ref()?.trim().trim_end_matches('.');
        (!reason.is_empty()).then_some(reason)
    }

    /// Why the game is over, if it is. The word is read as a stored one is, so that a world's own
    /// `turn-limit` is still the same end when its replay is checked.
    pub(crate) fn end(&self) -> Option<End> {
        let word = self.end.as_deref()?.into_deserializer();
        End::deserialize::<serde::de::value::StrDeserializer<'_, serde_json::Error>>(word).ok()
    }

    /// Why this is no answer to so many commands, if it is not.
    pub(crate) fn objection(&self, commands: usize) -> Option<String> {
        let statuses = self.statuses();
        let is_a_name = |word: &str| {
            (1..=MAX_END_CHARACTERS).contains(&word.trim().chars().count())
                && !word.contains(char::is_control)
        };
        if statuses.len() > commands {
            Some(format!("`status` has more entries than the commands, which were {commands}"))
        } else if self.reasons.as_ref().is_some_and(|reasons| reasons.len() > commands) {
            Some(format!("`reasons` has more entries than the commands, which were {commands}"))
        } else if statuses.iter().flatten().any(|status| status.contains('\0')) {
            Some("Soar's strings cannot hold a NUL".to_owned())
        } else if !self.end.as_deref().is_none_or(is_a_name) {
            Some(format!("`end` must be one line of 1 to {MAX_END_CHARACTERS} characters"))
        } else {
            None
        }
    }
}

/// What came of asking a world.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reply {
    Said(Answer),
    Failed(WorldFailure),
}

impl Reply {
    pub(crate) fn new(answer: Result<Answer, WorldFailure>) -> Shared<Self> {
        Shared(Arc::new(answer.map_or_else(Self::Failed, Self::Said)))
    }

    pub(crate) fn answer(&self) -> Option<&Answer> {
        if let Self::Said(answer) = self { Some(answer) } else { None }
    }
}

/// A value that may be large, and that every copy of a game shares.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Shared<T>(Arc<T>);

impl<T> Shared<T> {
    /// Whether this is a copy of the other, and not merely equal.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(|value| Self(Arc::new(value)))
    }
}
