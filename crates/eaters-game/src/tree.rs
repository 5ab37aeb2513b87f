//! A piece of working memory, as a scenario or a world writes it.

use std::{
    collections::BTreeMap,
    fmt,
    hash::{Hash, Hasher},
};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, MapAccess, SeqAccess, Visitor},
};
use soar_sml::{Value, rule::Term};

/// Far deeper than any real input, and well within what a worker can be sent.
const MAX_DEPTH: usize = 32;
/// The key under which the TOML reader hides a date.
const DATE_KEY: &str = "$__toml_private_datetime";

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

impl Hash for Tree {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(number) => number.hash(state),
            // Adding zero gives the two zeros, which are equal, the same bits.
            Self::Float(number) => (number + 0.0).to_bits().hash(state),
            Self::Text(text) => text.hash(state),
            Self::Object(attributes) => attributes.0.hash(state),
            Self::List(values) => values.hash(state),
        }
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
            _ => Err(de::Error::custom("give a table, such as { room = { degrees = 30 } }")),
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

fn check<E: de::Error>(holds: bool, otherwise: impl fmt::Display) -> Result<(), E> {
    if holds { Ok(()) } else { Err(E::custom(otherwise)) }
}

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, a number of at most 64 bits, a table or a list")
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Tree, E> {
        Ok(Tree::Text(value.to_string()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Tree, E> {
        Ok(Tree::Int(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Tree, E> {
        number.try_into().map(Tree::Int).map_err(|_| E::custom("this is too large for Soar"))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Tree, E> {
        check(number.is_finite(), "Soar has only finite numbers").map(|()| Tree::Float(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Tree, E> {
        check(!text.contains('\0'), "Soar's strings cannot hold a NUL")?;
        Ok(Tree::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Tree, A::Error> {
        let mut values = Vec::new();
        while let Some(value) = list.next_element()? {
            let cause = "a list gives one attribute several values, so it cannot hold a list";
            check(!matches!(value, Tree::List(_)), cause)?;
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
        check(object.depth() <= MAX_DEPTH, format_args!("this is more than {MAX_DEPTH} deep"))?;
        Ok(object)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Name(String);

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        match name.as_str() {
            DATE_KEY => Err("Soar has no dates or times: put this in quotes"),
            _ if name.starts_with('^') => Err("write an attribute without its ^"),
            _ if name.is_empty() || name.contains('\0') => Err("this cannot name an attribute"),
            _ => Ok(Self(name)),
        }
    }
}
