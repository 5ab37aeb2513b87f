//! Looking up a file's settings, and noticing those that nobody looked up.

use std::{
    borrow::Cow,
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::RangeInclusive,
    str::FromStr,
};

use eaters_wording::nearest;

use super::{
    syntax::{self, Span},
    tokens::{Token, Tokens},
};
use crate::{
    error::{FileError, did_you_mean},
    source::Source,
};

/// The settings of one file.
#[derive(Debug)]
pub struct Settings<'s> {
    /// The file that they come from.
    pub source: &'s Source<'s>,
    spans: BTreeMap<String, Span>,
    /// The keys that were looked up, set or not.
    wanted: RefCell<BTreeSet<String>>,
    /// The keys whose values answered a look-up.
    used: RefCell<BTreeSet<String>>,
}

impl<'s> Settings<'s> {
    /// Finds the settings in a file.
    pub fn parse(source: &'s Source<'s>) -> Result<Self, FileError> {
        let spans = syntax::parse(source)?;
        Ok(Self { source, spans, wanted: RefCell::default(), used: RefCell::default() })
    }

    /// The setting of `a.b.c`, or else of `a.c`, or else of `c`.
    pub fn get(&self, key: &str) -> Option<Setting<'_>> {
        self.wanted.borrow_mut().insert(key.to_owned());
        let (key, &span) = fallbacks(key).find_map(|key| self.spans.get_key_value(&key))?;
        self.used.borrow_mut().insert(key.clone());
        Some(Setting { source: self.source, key, span })
    }

    /// A setting that the file must have. `example` is a value for it.
    pub fn require(&self, key: &str, example: &str) -> Result<Setting<'_>, FileError> {
        self.get(key).ok_or_else(|| {
            let used = self.used.borrow();
            let unused = self.spans.keys().filter(|key| !used.contains(*key));
            match nearest(key, unused.map(String::as_str)) {
                Some(slip) => {
                    let cause = format!("`{key}` is not set: is `{slip}` meant to be that?");
                    self.source.error(self.spans[slip].key, cause)
                }
                None => {
                    let cause = format!("`{key}` is not set: add a line like {key} = {example};");
                    FileError::new(&self.source.path, cause)
                }
            }
        })
    }

    /// A setting that is `true` or `false`, and `false` if it is not set.
    pub fn flag(&self, key: &str) -> Result<bool, FileError> {
        self.get(key).map_or(Ok(false), |setting| setting.flag())
    }

    /// A whole number, if it is set.
    pub fn number<T: FromStr + Ord + fmt::Display>(
        &self,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, FileError> {
        self.get(key).map(|setting| setting.word()?.number(range)).transpose()
    }

    /// The settings whose keys start with `prefix`, each with the rest of its key.
    pub fn under(&self, prefix: String) -> impl Iterator<Item = (&str, Setting<'_>)> {
        self.spans.range(prefix.clone()..).map_while(move |(key, &span)| {
            Some((key.strip_prefix(&prefix)?, Setting { source: self.source, key, span }))
        })
    }

    /// Warns of each setting that was never used. `excuse` may know why a key does nothing.
    pub fn warn_of_unused(&self, excuse: impl Fn(&str) -> Option<String>) {
        let (wanted, used) = (self.wanted.borrow(), self.used.borrow());
        let mut unused: Vec<_> =
            self.spans.iter().filter(|(key, _)| !used.contains(*key)).collect();
        unused.sort_by_key(|(_, span)| span.key);
        for (key, span) in unused.into_iter().take_while(|_| !self.source.has_warned_enough()) {
            let wanted = || wanted.iter().map(String::as_str);
            let cause = if let Some(reason) = excuse(key) {
                format!("`{key}` does nothing: {reason}")
            } else if let Some(own) = wanted().find(|own| fallbacks(own).any(|k| k == *key)) {
                format!("`{key}` does nothing: `{own}` is used instead")
            } else {
                let misplaced = || wanted().find(|own| last_part(own) == last_part(key));
                let hint = did_you_mean(nearest(key, wanted()).or_else(misplaced));
                format!("`{key}` is unknown and ignored{hint}")
            };
            self.source.warn(span.key, cause);
        }
    }
}

/// The keys that can stand for a key, in order. For `a.b.c` they are `a.b.c`, `a.c` and `c`.
pub(crate) fn fallbacks(key: &str) -> impl Iterator<Item = String> {
    let name = last_part(key);
    let blocks = key.rmatch_indices('.').map(|(dot, _)| &key[..=dot]);
    blocks.chain([""]).map(move |block| format!("{block}{name}"))
}

fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

/// One key and its value.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'s> {
    source: &'s Source<'s>,
    /// The whole key, as the file has it.
    pub key: &'s str,
    span: Span,
}

impl<'s> Setting<'s> {
    /// How many words its value has. A lone word is a list of one.
    pub fn count(&self) -> usize {
        self.span.words
    }

    /// The words of its value, in order.
    pub fn words(&self) -> impl Iterator<Item = Word<'s>> + use<'s> {
        let source = self.source;
        let mut tokens = Tokens { source, offset: self.span.value };
        let words = std::iter::from_fn(move || tokens.next().ok()).filter_map(move |token| {
            let (at, Token::Word(text)) = token else { return None };
            Some(Word { source, at, text })
        });
        words.take(self.span.words)
    }

    /// Its value, which must be one word.
    pub fn word(&self) -> Result<Word<'s>, FileError> {
        match self.words().next() {
            Some(word) if self.count() == 1 => Ok(word),
            _ => Err(self.error(format!("`{}` takes one value, not a list", self.key))),
        }
    }

    /// Whether its value is `true`. As in Java Eaters, every other value is false.
    pub fn flag(&self) -> Result<bool, FileError> {
        let word = self.word()?;
        let is = |spelling| word.text.eq_ignore_ascii_case(spelling);
        if !is("true") && !is("false") {
            word.warn(format!("`{}` counts as false: write true or false", word.text));
        }
        Ok(is("true"))
    }

    /// An error at its value.
    pub fn error(&self, cause: impl fmt::Display) -> FileError {
        self.source.error(self.span.value, cause)
    }

    /// A warning at its key.
    pub fn warn(&self, cause: impl fmt::Display) {
        self.source.warn(self.span.key, cause);
    }
}

/// One word of a value.
#[derive(Debug)]
pub struct Word<'s> {
    source: &'s Source<'s>,
    at: usize,
    /// The word, without its quotes.
    pub text: Cow<'s, str>,
}

impl Word<'_> {
    /// Reads the word as a value of any type that can be parsed.
    pub fn parse<T: FromStr<Err: fmt::Display>>(&self) -> Result<T, FileError> {
        self.text.parse().map_err(|cause| self.error(cause))
    }

    /// Reads the word as a whole number in a range.
    pub fn number<T: FromStr + Ord + fmt::Display>(
        &self,
        range: RangeInclusive<T>,
    ) -> Result<T, FileError> {
        self.text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let (text, least, most) = (&self.text, range.start(), range.end());
            self.error(format!("`{text}` is not a whole number from {least} to {most}"))
        })
    }

    /// The error for a path that leads nowhere. `places` says where it was looked for.
    pub(crate) fn no_such_file(&self, places: &str) -> FileError {
        let written = self.source.text[self.at..].split([';', '\n']).next().unwrap_or_default();
        let hint = if !written.starts_with('"') && written.trim_end().contains(' ') {
            ": put a path with spaces in quotes"
        } else if written.contains('\\') {
            ": write / in a path, not \\"
        } else {
            ""
        };
        self.error(format!("there is no file `{}` {places}{hint}", self.text))
    }

    /// An error at this word.
    pub fn error(&self, cause: impl fmt::Display) -> FileError {
        self.source.error(self.at, cause)
    }

    /// Adds a warning at this word.
    pub fn warn(&self, cause: impl fmt::Display) {
        self.source.warn(self.at, cause);
    }
}
