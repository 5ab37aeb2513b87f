//! From tokens to settings.
//!
//! ```text
//! file  = { key "=" value ";" | key "{" file "}" }
//! value = word | "[" { word [","] } "]"
//! ```

use std::collections::BTreeMap;

use super::tokens::{Token, Tokens};
use crate::{error::FileError, source::Source};

const MAX_DEPTH: usize = 32;
const MAX_KEY_BYTES: usize = 256;
const MAX_LIST: usize = 4096;
const MAX_SETTINGS: usize = 100_000;

/// Where a setting is in its file. Its words are read again when wanted, so that a large map is
/// never held as a million small strings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) key: usize,
    pub(super) value: usize,
    pub(super) words: usize,
}

/// Every setting by its whole key, so that `a { b = 1; }` is the same as `a.b = 1;`.
pub(super) fn parse(source: &Source<'_>) -> Result<BTreeMap<String, Span>, FileError> {
    let mut tokens = Tokens { source, offset: 0 };
    let mut settings = BTreeMap::new();
    // For each open block, where its brace is and the key that it stands for.
    let mut blocks: Vec<(usize, String)> = Vec::new();
    loop {
        let (at, token) = tokens.next()?;
        let name = match (token, blocks.last()) {
            (Token::Word(name), _) => name,
            (Token::Mark(';'), _) => continue,
            (Token::Mark('}'), Some(_)) => {
                blocks.pop();
                continue;
            }
            (Token::Mark('}'), None) => return Err(source.error(at, "this `}` closes nothing")),
            (Token::Mark(mark), _) => {
                return Err(source.error(at, format!("expected a key, but found `{mark}`")));
            }
            (Token::End, Some(&(brace, _))) => {
                return Err(source.error(brace, "this `{` is never closed"));
            }
            (Token::End, None) => return Ok(settings),
        };
        let key =
            blocks.last().map_or_else(|| name.to_string(), |(_, key)| format!("{key}.{name}"));
        if key.len() > MAX_KEY_BYTES {
            let cause = format!("this key is longer than the limit of {MAX_KEY_BYTES} bytes");
            return Err(source.error(at, cause));
        }
        if tokens.take('{') {
            if blocks.len() == MAX_DEPTH {
                let cause = format!("blocks are nested deeper than the limit of {MAX_DEPTH}");
                return Err(source.error(at, cause));
            }
            blocks.push((tokens.offset - 1, key));
        } else if tokens.take('=') {
            if settings.len() == MAX_SETTINGS {
                let cause = format!("the file has more than the limit of {MAX_SETTINGS} settings");
                return Err(source.error(at, cause));
            }
            if settings.contains_key(&key) {
                source.warn(at, format_args!("`{key}` is set again, and the later value is used"));
            }
            settings.insert(key, value(&mut tokens, at)?);
        } else {
            return Err(source.error(tokens.offset, format!("expected `=` or `{{` after `{name}`")));
        }
    }
}

fn value(tokens: &mut Tokens<'_>, key: usize) -> Result<Span, FileError> {
    let (source, after_sign) = (tokens.source, tokens.offset);
    let (value, words) = match tokens.next()? {
        (at, Token::Word(_)) => (at, 1),
        (at, Token::Mark('[')) => (at, list(tokens, at)?),
        _ => return Err(source.error(after_sign, "expected a value after `=`")),
    };
    if !tokens.take(';') {
        source.warn(tokens.offset, "a `;` is missing here");
    }
    Ok(Span { key, value, words })
}

/// Passes over the rest of a list, and counts its words.
fn list(tokens: &mut Tokens<'_>, bracket: usize) -> Result<usize, FileError> {
    let mut words = 0;
    loop {
        match tokens.next()? {
            (at, Token::Word(_)) if words == MAX_LIST => {
                let cause = format!("this list is longer than the limit of {MAX_LIST} values");
                return Err(tokens.source.error(at, cause));
            }
            (_, Token::Word(_)) => words += 1,
            (_, Token::Mark(']')) => return Ok(words),
            (at, Token::Mark(',')) => {
                return Err(tokens.source.error(at, "expected a value before this `,`"));
            }
            _ => return Err(tokens.source.error(bracket, "this `[` is never closed")),
        }
        tokens.take(',');
    }
}
