//! A piece of working memory, as a scenario or a world writes it.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, MapAccess, SeqAccess, Visitor},
};
use soar_sml::{Value, rule::Term};

/// The key under which the TOML reader hides a date.
const DATE_KEY: &str = "$__toml_private_datetime";

/// Why something cannot be a piece of working memory.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum TreeFault {
    #[error("give a table, such as {{ room = {{ degrees = 30 }} }}")]
    NotATable,
    #[error("this is too large for Soar")]
    TooLarge,
    #[error("Soar has only finite numbers")]
    NotFinite,
    #[error("Soar's strings cannot hold a NUL")]
    Nul,
    #[error("a list gives one attribute several values, so it cannot hold a list")]
    ListInList,
    #[error("this is more than {} deep", Tree::MAX_DEPTH)]
    TooDeep,
    #[error("Soar has no dates or times: put this in quotes")]
    Date,
    #[error("write an attribute without its ^")]
    Caret,
    #[error("this cannot name an attribute")]
    NotAName,
}

impl TreeFault {
    /// What is wrong with an attribute's name, if anything.
    #[inline]
    pub fn of_name(name: &str) -> Option<Self> {
        match name.as_bytes() {
            _ if name == DATE_KEY => Some(Self::Date),
            [b'^', ..] => Some(Self::Caret),
            bytes if bytes.is_empty() || bytes.contains(&0) => Some(Self::NotAName),
            _ => None,
        }
    }

    /// This fault as a reader's error, unless the condition holds.
    #[inline]
    pub fn unless<E: de::Error>(self, holds: bool) -> Result<(), E> {
        if holds { Ok(()) } else { Err(E::custom(self)) }
    }
}

/// The attributes of an object, with their values.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Attributes(pub BTreeMap<String, Tree>);

/// The value or values of an attribute.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Tree {
    /// An integer.
    Int(i64),
    /// A finite float.
    Float(f64),
    /// A string. `true` and `false` are read as these.
    Text(String),
    /// An identifier.
    Object(Attributes),
    /// Any number of values, of which none is itself a list.
    List(Vec<Self>),
}

impl Tree {
    /// The most objects and lists above a value. It is far deeper than any real input, and well
    /// within what a worker can be sent.
    pub const MAX_DEPTH: usize = 32;
    /// What a reader says that it expected in place of anything else.
    pub const EXPECTED: &str = "a string, a number of at most 64 bits, a table or a list";

    /// Each value of a list, or else the one value.
    pub fn values(&self) -> &[Self] {
        if let Self::List(values) = self { values } else { std::slice::from_ref(self) }
    }

    /// The value, unless it is an object or a list.
    pub fn as_constant(&self) -> Option<Value> {
        match self {
            Self::Int(number) => Some(Value::Int(*number)),
            Self::Float(number) => Some(Value::Float(*number)),
            Self::Text(text) => Some(Value::String(text.clone())),
            Self::Object(_) | Self::List(_) => None,
        }
    }

    /// The tree of a value that is not an identifier.
    pub fn from_constant(value: Value) -> Option<Self> {
        match value {
            Value::Int(number) => Some(Self::Int(number)),
            Value::Float(number) => Some(Self::Float(number)),
            Value::String(text) => Some(Self::Text(text)),
            Value::Id(_) => None,
        }
    }

    /// How many objects and lists lie above its deepest value.
    pub fn depth(&self) -> usize {
        let children = match self {
            Self::Object(attributes) => attributes.0.values().map(Self::depth).max(),
            Self::List(values) => values.iter().map(Self::depth).max(),
            _ => None,
        };
        children.map_or(0, |depth| depth + 1)
    }
}

/// Attributes display as in a rule: `^a 1 ^b (^c 2)`.
impl fmt::Display for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = |name: &str, value: &Tree| match value {
            Tree::Int(number) => format!("^{name} {number}"),
            Tree::Float(number) => format!("^{name} {number:?}"),
            Tree::Text(text) => {
                format!("^{name} {}", Term::Constant(Value::String(text.clone())))
            }
            Tree::Object(inner) => format!("^{name} ({inner})"),
            Tree::List(_) => String::new(),
        };
        let elements = self.0.iter().flat_map(|(name, tree)| match tree.values() {
            [] => vec![format!("-^{name}")],
            values => values.iter().map(|value| element(name, value)).collect(),
        });
        f.write_str(&Vec::from_iter(elements).join(" "))
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Tree::deserialize(deserializer)? {
            Tree::Object(attributes) => Ok(attributes),
            _ => Err(de::Error::custom(TreeFault::NotATable)),
        }
    }
}

/// Faults are raised while reading, so that the reader can say where they are.
impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TreeVisitor)
    }
}

struct TreeVisitor;

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Tree::EXPECTED)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Tree, E> {
        Ok(Tree::Text(value.to_string()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Tree, E> {
        Ok(Tree::Int(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Tree, E> {
        number.try_into().map(Tree::Int).map_err(|_| E::custom(TreeFault::TooLarge))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Tree, E> {
        TreeFault::NotFinite.unless(number.is_finite()).map(|()| Tree::Float(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Tree, E> {
        TreeFault::Nul.unless(!text.contains('\0'))?;
        Ok(Tree::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Tree, A::Error> {
        let mut values = Vec::new();
        while let Some(value) = list.next_element()? {
            TreeFault::ListInList.unless(!matches!(value, Tree::List(_)))?;
            values.push(value);
        }
        Ok(Tree::List(values))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Tree, A::Error> {
        let mut attributes = BTreeMap::new();
        while let Some(Name(name)) = table.next_key()? {
            attributes.insert(name, table.next_value()?);
        }
        let object = Tree::Object(Attributes(attributes));
        TreeFault::TooDeep.unless(object.depth() <= Tree::MAX_DEPTH)?;
        Ok(object)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Name(String);

impl TryFrom<String> for Name {
    type Error = TreeFault;

    fn try_from(name: String) -> Result<Self, TreeFault> {
        TreeFault::of_name(&name).map_or(Ok(Self(name)), Err)
    }
}
