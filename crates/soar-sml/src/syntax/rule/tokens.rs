//! Splitting the text of a rule where Soar's lexer would.

use crate::syntax::characters::is_garbled;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Symbol,
    Variable,
    Constant,
    /// Text in double quotes, which only a rule's documentation may be.
    Quoted,
    /// A `|` or `"` that is never closed, with the rest of the rule.
    Unclosed,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    /// The token as it was written, with any bars or quotes.
    pub(super) text: &'a str,
    pub(super) offset: usize,
}

impl Token<'_> {
    pub(super) fn end(self) -> usize {
        self.offset + self.text.len()
    }
}

/// The tokens of `text` from `start`, ending with [`Kind::End`], and the offsets of the characters
/// that Soar would drop or change. With `has_lists`, as in `gp`, `[a b]` is one constant.
pub(super) fn tokenize(text: &str, start: usize, has_lists: bool) -> (Vec<Token<'_>>, Vec<usize>) {
    let mut tokens = Vec::<Token<'_>>::new();
    let mut dropped = Vec::new();
    let mut list = None;
    let mut offset = start;
    while let Some(c) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let (kind, length) = match c {
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            ' ' | '\t'..='\r' | ';' => (None, rest.len() - rest[1..].trim_ascii_start().len()),
            '\\' if has_lists || rest.starts_with("\\\n") => (None, 1),
            '[' if has_lists => {
                list = Some((tokens.len(), offset));
                (None, 1)
            }
            ']' if has_lists => {
                if let Some((first, start)) = list.take() {
                    tokens.truncate(first);
                    tokens.push(Token {
                        kind: Kind::Constant,
                        text: &text[start..=offset],
                        offset: start,
                    });
                }
                (None, 1)
            }
            '|' | '"' => match quoted_length(rest) {
                Some(length) => {
                    dropped.extend(
                        rest[..length].match_indices(is_garbled).map(|(at, _)| offset + at),
                    );
                    (Some(if c == '|' { Kind::Constant } else { Kind::Quoted }), length)
                }
                None => (Some(Kind::Unclosed), rest.len()),
            },
            _ => {
                let may_be_float = matches!(c, '0'..='9' | '+' | '-' | '.')
                    && !text[..offset].ends_with(|c| is_constituent(c) || c == '|');
                let float = if may_be_float { float_length(rest) } else { None };
                let length = float.unwrap_or_else(|| word_length(rest));
                let word = &rest[..length];
                if word.is_empty() {
                    dropped.push(offset);
                    (None, c.len_utf8())
                } else if is_symbol(word) {
                    (Some(Kind::Symbol), length)
                } else if word.starts_with('<') && word.ends_with('>') {
                    (Some(Kind::Variable), length)
                } else {
                    (Some(Kind::Constant), length)
                }
            }
        };
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], offset }));
        offset += length;
    }
    let offset = tokens.last().map_or(start, |last| last.end());
    tokens.push(Token { kind: Kind::End, text: "", offset });
    (tokens, dropped)
}

fn is_symbol(word: &str) -> bool {
    match word.as_bytes() {
        [mark] => b"(){}^.,~!+-=<>&@".contains(mark),
        b"!@" | b"-->" | b"<>" | b"<=" | b">=" | b"<=>" | b"<<" | b">>" | b"@+" | b"@-" => true,
        _ => false,
    }
}

fn is_constituent(c: char) -> bool {
    matches!(c, '$'..='&' | '*' | '+' | '-' | '/'..=':' | '<'..='Z' | '_' | 'a'..='z')
}

/// Zero for a character that starts no token.
fn word_length(rest: &str) -> usize {
    match rest.as_bytes() {
        [b'!', b'@', ..] => 2,
        [b'(' | b')' | b'{' | b'}' | b'^' | b'.' | b',' | b'~' | b'!', ..] => 1,
        bytes => bytes.iter().take_while(|&&byte| is_constituent(byte.into())).count(),
    }
}

fn float_length(rest: &str) -> Option<usize> {
    let fraction =
        rest.trim_start_matches(['+', '-']).trim_start_matches(|c: char| c.is_ascii_digit());
    let length = rest.len() - fraction.strip_prefix('.')?.trim_start_matches(is_constituent).len();
    rest[..length].parse::<f64>().is_ok().then_some(length)
}

fn quoted_length(rest: &str) -> Option<usize> {
    let mut bytes = rest.bytes().enumerate();
    let (_, quote) = bytes.next()?;
    loop {
        match bytes.next()? {
            (_, b'\\') => drop(bytes.next()),
            (at, byte) if byte == quote => return Some(at + 1),
            _ => {}
        }
    }
}
