//! The symbols that working memory is made of.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::kernel::connection::Node;

/// The kernel's name for an object in working memory, such as `S1`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identifier {
    letter: u8,
    number: u64,
}

impl Identifier {
    pub(crate) fn new(letter: u8, number: u64) -> Self {
        Self { letter, number }
    }

    /// Reads a name such as `S1` or `s1`.
    pub fn parse(name: &str) -> Option<Self> {
        let (letter, digits) = name.split_at_checked(1)?;
        let letter = letter.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_uppercase();
        if digits.starts_with('+') {
            return None;
        }
        Some(Self { letter, number: digits.parse().ok()? })
    }

    pub(crate) fn from_bytes(name: &[u8]) -> Option<Self> {
        Self::parse(str::from_utf8(name).ok()?)
    }
}

impl fmt::Display for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(self.letter), self.number)
    }
}

impl fmt::Debug for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Identifier {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Identifier {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::parse(&name).ok_or_else(|| de::Error::custom(format!("{name:?} is no identifier")))
    }
}

/// A value read from working memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Value {
    /// A string. Bytes that are not UTF-8 read as U+FFFD.
    String(String),
    /// An integer.
    Int(i64),
    /// A float, which Soar reports rounded. One that is not finite reads as a string.
    Float(f64),
    /// Another object.
    Id(Identifier),
}

impl Value {
    /// The value of a `<wme>` element.
    pub(crate) fn of(wme: Node<'_>) -> Self {
        let text = wme.string(c"value");
        let typed = match wme.attribute(c"valtype") {
            b"int" => text.parse().ok().map(Self::Int),
            b"double" => text.parse().ok().filter(|x: &f64| x.is_finite()).map(Self::Float),
            b"id" => Identifier::parse(&text).map(Self::Id),
            _ => None,
        };
        typed.unwrap_or_else(|| Self::String(text.into_owned()))
    }

    /// A float as it would come in a message, where it has six decimals.
    pub(crate) fn as_reported(number: f64) -> Self {
        let text = format!("{number:.6}").to_lowercase();
        match text.parse() {
            Ok(rounded) if number.is_finite() => Self::Float(rounded),
            _ if number.is_nan() && number.is_sign_negative() => Self::String(format!("-{text}")),
            _ => Self::String(text),
        }
    }

    /// The name of an attribute that is this value, as it would come in a message.
    pub(crate) fn into_attribute(self) -> String {
        match self {
            Self::String(text) => text,
            Self::Float(number) => format!("{number:.6}"),
            other => other.to_string(),
        }
    }

    /// The string, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The integer, if this is one.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            Self::String(_) | Self::Id(_) => None,
        }
    }

    /// The identifier, if this is one.
    pub fn as_id(&self) -> Option<Identifier> {
        if let Self::Id(id) = self { Some(*id) } else { None }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::String(text) => f.write_str(text),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Id(id) => write!(f, "{id}"),
        }
    }
}

/// A value to write on the input link. Strings, integers and floats convert into it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant<'a> {
    /// A string, which stays one even if it looks like a number.
    String(&'a str),
    /// An integer.
    Int(i64),
    /// A finite float.
    Float(f64),
}

impl<'a> From<&'a str> for Constant<'a> {
    fn from(text: &'a str) -> Self {
        Self::String(text)
    }
}

macro_rules! constant_from {
    ($variant:ident: $($number:ty),*) => {$(
        impl From<$number> for Constant<'_> {
            fn from(number: $number) -> Self {
                Self::$variant(number.into())
            }
        }
    )*};
}

constant_from!(Int: i8, i16, i32, i64, u8, u16, u32);
constant_from!(Float: f32, f64);
