//! Words and punctuation.

use std::borrow::Cow;

use crate::{error::FileError, files::NOT_UTF8, source::Source};

const MARKS: [char; 7] = ['=', ';', ',', '[', ']', '{', '}'];

/// Room for the longest path.
const MAX_WORD_BYTES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'s> {
    Word(Cow<'s, str>),
    Mark(char),
    End,
}

/// A place in a file, from which tokens are read.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'s> {
    pub(super) source: &'s Source<'s>,
    pub(super) offset: usize,
}

impl<'s> Tokens<'s> {
    /// The next token, and where it starts.
    pub(super) fn next(&mut self) -> Result<(usize, Token<'s>), FileError> {
        let at = self.source.skip_blanks(self.offset);
        let rest = &self.source.text[at..];
        let (length, token) = match rest.chars().next() {
            None => (0, Token::End),
            Some(mark) if MARKS.contains(&mark) => (1, Token::Mark(mark)),
            Some('"') => quoted(rest)
                .ok_or_else(|| self.source.error(at, "this quote is not closed on its line"))?,
            Some(_) => bare(rest),
        };
        if length > MAX_WORD_BYTES {
            let cause = format!("this is longer than the limit of {MAX_WORD_BYTES} bytes");
            return Err(self.source.error(at, cause));
        }
        if let Some(within) = rest[..length].find(char::REPLACEMENT_CHARACTER) {
            return Err(self.source.error(at + within, NOT_UTF8));
        }
        if let Some(within) = rest[..length].find(|c: char| c.is_control() && !c.is_whitespace()) {
            return Err(self.source.error(at + within, "this is a control character: remove it"));
        }
        self.offset = at + length;
        Ok((at, token))
    }

    /// Passes over `mark`, if that is next.
    pub(super) fn take(&mut self, mark: char) -> bool {
        let mut ahead = *self;
        let is_next = matches!(ahead.next(), Ok((_, Token::Mark(next))) if next == mark);
        if is_next {
            *self = ahead;
        }
        is_next
    }
}

/// A word without quotes runs to the next mark or the end of its line, and loses its spaces.
fn bare(rest: &str) -> (usize, Token<'_>) {
    let ends_it = |c| MARKS.contains(&c) || matches!(c, '"' | '#' | '\n');
    let word = rest[..rest.find(ends_it).unwrap_or(rest.len())].trim_end();
    if word.contains(char::is_whitespace) {
        (word.len(), Token::Word(word.replace(char::is_whitespace, "").into()))
    } else {
        (word.len(), Token::Word(word.into()))
    }
}

/// Between quotes, a backslash takes the next character as it is.
fn quoted(rest: &str) -> Option<(usize, Token<'_>)> {
    let mut word = String::new();
    let mut line = rest.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
    loop {
        match line.next()? {
            (index, '"') => return Some((index + 1, Token::Word(word.into()))),
            (_, '\\') => word.push(line.next()?.1),
            (_, c) => word.push(c),
        }
    }
}
