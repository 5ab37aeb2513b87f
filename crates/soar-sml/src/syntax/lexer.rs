//! Splitting what the kernel prints into words. It spaces them regularly, and puts bars round odd ones.

use std::iter;

use crate::kernel::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// A bare word, or one of `(`, `)`, `{`, `}` and `^`.
    Word(&'a str),
    /// What stood between bars or quotes.
    Quoted(String),
}

impl Token<'_> {
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Word(word) => word,
            Self::Quoted(text) => text,
        }
    }

    pub(crate) fn constant(&self) -> Value {
        let Self::Word(word) = self else { return Value::String(self.text().to_owned()) };
        let float = || word.parse().ok().filter(|x: &f64| word.contains('.') && x.is_finite());
        let number = word.parse().ok().map(Value::Int).or_else(|| float().map(Value::Float));
        number.unwrap_or_else(|| Value::String((*word).to_owned()))
    }
}

const MARKS: [char; 5] = ['(', ')', '{', '}', '^'];

pub(crate) fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> {
    iter::from_fn(move || {
        text = text.trim_ascii_start();
        let mut chars = text.chars();
        let first = chars.next()?;
        if first == '|' || first == '"' {
            let mut quoted = String::new();
            while let Some(c) = chars.next().filter(|c| *c != first) {
                quoted.extend(if c == '\\' { chars.next() } else { Some(c) });
            }
            text = chars.as_str();
            return Some(Token::Quoted(quoted));
        }
        let end = text.find(|c: char| c.is_ascii_whitespace() || MARKS.contains(&c));
        let (word, rest) = text.split_at(end.unwrap_or(text.len()).max(1));
        text = rest;
        Some(Token::Word(word))
    })
}

/// A string as Soar must be given it to read it back as one.
pub(crate) fn barred(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_*".contains(c))
        && !(text.len() > 1 && text[1..].bytes().all(|byte| byte.is_ascii_digit()));
    if is_plain {
        text.to_owned()
    } else {
        format!("|{}|", text.replace('\\', r"\\").replace('|', r"\|"))
    }
}

/// The stem and number of a name that Soar has made up, such as `go*3`.
pub(crate) fn numbered(name: &str) -> Option<(&str, usize)> {
    let (stem, number) = name.rsplit_once('*')?;
    Some((stem, number.parse().ok()?))
}

/// Undoes the bars that the kernel puts round an odd string.
pub(crate) fn unbarred(text: String) -> String {
    if !text.starts_with('|') {
        return text;
    }
    tokens(&text).next().map(|inner| inner.text().to_owned()).unwrap_or_default()
}
