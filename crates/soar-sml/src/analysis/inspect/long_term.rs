//! Semantic and episodic memory. Asking about one opens its database, so one that is off is left alone.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::kernel::agent::Agent;
use crate::syntax::lexer::{self, Token};

/// All of semantic memory is listed only up to this many objects.
const MAX_LISTED: u64 = 1000;

/// One attribute and value of an object in a long-term memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Augmentation {
    /// The object: `@1` in semantic memory, and `<id0>` in an episode.
    pub id: String,
    /// The attribute.
    pub attribute: String,
    /// The value. In an episode Soar does not say where one constant ends and the next begins, so
    /// all those of an attribute come as one.
    pub value: String,
    /// Whether the value is another object.
    pub is_object: bool,
}

impl Agent {
    /// What semantic memory holds about the object with this number, or about all.
    ///
    /// # Errors
    /// If it has not been used, has no such object, or is too large to give whole.
    pub fn semantic_memory(&self, number: Option<u64>) -> Result<Vec<Augmentation>> {
        if !self.state.uses_smem.get() {
            return refuse("Semantic memory is off. `smem --enable` turns it on.");
        }
        let _directory = self.state.enter_directory_if_needed()?;
        if number.is_none() && self.host_number("smem --stats nodes")? > MAX_LISTED {
            return refuse("Semantic memory is too large to list. Give one object, such as @1.");
        }
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        let printed = self.host(&format!("print --depth 1 @{number}"))?;
        if printed.contains("not found in semantic memory") && !printed.starts_with('(') {
            return refuse(&format!("Semantic memory has no @{number}."));
        }
        let mut all = Vec::new();
        let mut id = String::new();
        let mut attribute = String::new();
        let mut tokens = lexer::tokens(&printed);
        while let Some(token) = tokens.next() {
            let mut next =
                || tokens.next().map(|token| token.text().to_owned()).unwrap_or_default();
            match token {
                Token::Word("(") => id = next(),
                Token::Word("^") => attribute = next(),
                // A word in square brackets is the object's activation.
                Token::Word(word) if word == ")" || word.starts_with('[') => {}
                value => all.push(Augmentation {
                    id: id.clone(),
                    attribute: attribute.clone(),
                    is_object: matches!(value, Token::Word(word) if word.starts_with('@')),
                    value: value.text().to_owned(),
                }),
            }
        }
        Ok(all)
    }

    /// The number of its latest episode, or 0.
    ///
    /// # Errors
    /// If episodic memory is off.
    pub fn latest_episode(&self) -> Result<u64> {
        if !self.has_setting("epmem --get learning", "on")? {
            return refuse("Episodic memory is off. `epmem --enable` turns it on.");
        }
        let _directory = self.state.enter_directory_if_needed()?;
        Ok(self.host_number("epmem --stats time")?.saturating_sub(1))
    }

    /// One episode, whose state is `<id0>`.
    ///
    /// # Errors
    /// If episodic memory is off, or has no such episode.
    pub fn episode(&self, number: u64) -> Result<Vec<Augmentation>> {
        if !(1..=self.latest_episode()?).contains(&number) {
            return refuse(&format!("There is no episode {number}."));
        }
        let printed = self.host(&format!("epmem --print {number}"))?;
        let objects = printed.lines().filter_map(|line| line.strip_prefix('(')?.strip_suffix(')'));
        let mut all = Vec::new();
        for mut parts in objects.map(|object| object.split(" ^")) {
            let id = parts.next().and_then(|start| start.split(' ').next()).unwrap_or_default();
            for (attribute, values) in parts.filter_map(|part| part.split_once(' ')) {
                let is_object = |word: &&str| word.starts_with("<id") && word.ends_with('>');
                let (objects, constants): (Vec<_>, Vec<_>) = values.split(' ').partition(is_object);
                let constants = (!constants.is_empty()).then(|| (constants.join(" "), false));
                let values =
                    objects.into_iter().map(|object| (object.to_owned(), true)).chain(constants);
                all.extend(values.map(|(value, is_object)| Augmentation {
                    id: id.to_owned(),
                    attribute: attribute.to_owned(),
                    value,
                    is_object,
                }));
            }
        }
        Ok(all)
    }
}

fn refuse<T>(reason: &str) -> Result<T> {
    Err(Error::Command(reason.to_owned()))
}
