//! A world's input, which is read anew in every turn.
//!
//! It means what [`Attributes`] do. Those allocate for each name and object, which would take longer
//! than Soar's decision, so this keeps all its values in one list and all its text in one string.

use std::{cmp::Ordering, fmt, ops::Range};

use eaters_game::{Attributes, Tree, TreeFault};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};
use soar_sml::Constant;

/// A small world's input is read without growing any list.
const USUAL_NODES: usize = 40;
const USUAL_TEXT_BYTES: usize = 256;

/// The whole input link.
#[derive(Debug, Default)]
pub(crate) struct Input {
    /// The members of each object lie together, in the order of [`by_name`], and so do the values of
    /// each list, in their own order.
    nodes: Vec<Node>,
    text: String,
    /// The members of the link itself.
    top: Span,
}

/// A stretch of an input's nodes or text.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: usize,
    end: usize,
}

impl Span {
    fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The values of a list have the list's name.
    name: Span,
    value: Content,
}

#[derive(Clone, Copy, Debug)]
enum Content {
    Int(i64),
    Float(f64),
    Text(Span),
    Object(Span),
    List(Span),
}

/// An order in which most names are told apart by their lengths, and `a9` comes before `a10`.
#[inline]
pub(crate) fn by_name(one: &[u8], other: &[u8]) -> Ordering {
    one.len().cmp(&other.len()).then_with(|| one.iter().cmp(other))
}

/// Nodes are given by their indices.
impl Input {
    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The members of the link itself.
    pub(crate) fn top(&self) -> Range<usize> {
        self.top.range()
    }

    pub(crate) fn name(&self, node: usize) -> &str {
        &self.text[self.nodes[node].name.range()]
    }

    #[inline]
    pub(crate) fn name_bytes(&self, node: usize) -> &[u8] {
        self.bytes(self.nodes[node].name)
    }

    #[inline]
    fn bytes(&self, span: Span) -> &[u8] {
        &self.text.as_bytes()[span.range()]
    }

    /// Each value of a list, or else the node itself.
    #[inline]
    pub(crate) fn values(&self, node: usize) -> Range<usize> {
        match self.nodes[node].value {
            Content::List(values) => values.range(),
            _ => node..node + 1,
        }
    }

    /// The node's members, if it is an object.
    #[inline]
    pub(crate) fn members(&self, node: usize) -> Option<Range<usize>> {
        match self.nodes[node].value {
            Content::Object(members) => Some(members.range()),
            _ => None,
        }
    }

    pub(crate) fn constant(&self, node: usize) -> Option<Constant<'_>> {
        match self.nodes[node].value {
            Content::Int(number) => Some(Constant::Int(number)),
            Content::Float(number) => Some(Constant::Float(number)),
            Content::Text(text) => Some(Constant::String(&self.text[text.range()])),
            Content::Object(_) | Content::List(_) => None,
        }
    }

    /// Whether a node has the same value as one of another input.
    #[inline]
    pub(crate) fn is_same(&self, node: usize, other: &Self, other_node: usize) -> bool {
        match (self.nodes[node].value, other.nodes[other_node].value) {
            (Content::Int(one), Content::Int(another)) => one == another,
            (Content::Float(one), Content::Float(another)) => one == another,
            (Content::Text(one), Content::Text(another)) => self.bytes(one) == other.bytes(another),
            (Content::Object(one), Content::Object(another))
            | (Content::List(one), Content::List(another)) => self.are_same(one, other, another),
            _ => false,
        }
    }

    fn are_same(&self, nodes: Span, other: &Self, other_nodes: Span) -> bool {
        let is_same = |(one, another)| {
            by_name(self.name_bytes(one), other.name_bytes(another)).is_eq()
                && self.is_same(one, other, another)
        };
        nodes.range().len() == other_nodes.range().len()
            && nodes.range().zip(other_nodes.range()).all(is_same)
    }

    /// A number that is the same for values that are the same, and nearly never for others.
    pub(crate) fn fingerprint(&self, node: usize) -> u64 {
        let mix = |hash: u64, word: u64| {
            (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        };
        let mix_text =
            |hash, text| self.bytes(text).iter().fold(hash, |hash, &byte| mix(hash, byte.into()));
        match self.nodes[node].value {
            Content::Int(number) => mix(mix(0, 1), number.cast_unsigned()),
            // Adding zero gives the two zeros, which are equal, the same bits.
            Content::Float(number) => mix(mix(0, 2), (number + 0.0).to_bits()),
            Content::Text(text) => mix_text(mix(0, 3), text),
            Content::Object(nodes) | Content::List(nodes) => {
                let add = |hash, node: usize| {
                    mix(mix_text(hash, self.nodes[node].name), self.fingerprint(node))
                };
                nodes.range().fold(mix(0, 4), add)
            }
        }
    }

    pub(crate) fn to_attributes(&self) -> Attributes {
        self.attributes(self.top)
    }

    fn attributes(&self, members: Span) -> Attributes {
        let attribute = |node| (self.name(node).to_owned(), self.tree(node));
        Attributes(members.range().map(attribute).collect())
    }

    fn tree(&self, node: usize) -> Tree {
        match self.nodes[node].value {
            Content::Int(number) => Tree::Int(number),
            Content::Float(number) => Tree::Float(number),
            Content::Text(text) => Tree::Text(self.text[text.range()].to_owned()),
            Content::Object(members) => Tree::Object(self.attributes(members)),
            Content::List(values) => {
                Tree::List(values.range().map(|value| self.tree(value)).collect())
            }
        }
    }
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.are_same(self.top, other, other.top)
    }
}

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_attributes().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let nodes = Vec::with_capacity(USUAL_NODES);
        let text = String::with_capacity(USUAL_TEXT_BYTES);
        let input = Self { nodes, text, top: Span::default() };
        let mut reading = Reading { input, unplaced: Vec::with_capacity(USUAL_NODES) };
        let reader = ValueReader { reading: &mut reading, name: Span::default(), depth: 0 };
        match reader.deserialize(deserializer)? {
            Content::Object(top) => Ok(Self { top, ..reading.input }),
            _ => Err(de::Error::custom(TreeFault::NotATable)),
        }
    }
}

struct Reading {
    input: Input,
    /// The nodes of the objects and lists that have not ended yet, the outermost's first.
    unplaced: Vec<Node>,
}

impl Reading {
    #[inline]
    fn keep_text(&mut self, text: &str) -> Span {
        let start = self.input.text.len();
        self.input.text.push_str(text);
        Span { start, end: self.input.text.len() }
    }

    /// Puts the members of an object in order. Of several with one name, the last counts.
    fn sort_members(&mut self, first: usize) {
        let input = &self.input;
        let order =
            |one: &Node, other: &Node| by_name(input.bytes(one.name), input.bytes(other.name));
        if self.unplaced[first..].is_sorted_by(|one, other| order(one, other).is_lt()) {
            return;
        }
        self.unplaced[first..].sort_by(order);
        let mut kept = first;
        for index in first + 1..self.unplaced.len() {
            kept += usize::from(order(&self.unplaced[kept], &self.unplaced[index]).is_ne());
            self.unplaced[kept] = self.unplaced[index];
        }
        self.unplaced.truncate(kept + 1);
    }

    /// Moves the nodes of an object or list that has ended into the input.
    fn place(&mut self, first: usize) -> Span {
        let start = self.input.nodes.len();
        self.input.nodes.extend_from_slice(&self.unplaced[first..]);
        self.unplaced.truncate(first);
        Span { start, end: self.input.nodes.len() }
    }
}

struct ValueReader<'r> {
    reading: &'r mut Reading,
    name: Span,
    /// How many objects and lists lie above the value.
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for ValueReader<'_> {
    type Value = Content;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Content, D::Error> {
        TreeFault::TooDeep.unless(self.depth <= Tree::MAX_DEPTH)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueReader<'_> {
    type Value = Content;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Tree::EXPECTED)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Content, E> {
        self.visit_str(if value { "true" } else { "false" })
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Content, E> {
        Ok(Content::Int(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Content, E> {
        number.try_into().map(Content::Int).map_err(|_| E::custom(TreeFault::TooLarge))
    }

    /// JSON has only finite numbers.
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Content, E> {
        Ok(Content::Float(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Content, E> {
        TreeFault::Nul.unless(!text.as_bytes().contains(&0))?;
        Ok(Content::Text(self.reading.keep_text(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Content, A::Error> {
        let Self { reading, name, depth } = self;
        let first = reading.unplaced.len();
        let depth = depth + 1;
        while let Some(value) = list.next_element_seed(ValueReader { reading, name, depth })? {
            TreeFault::ListInList.unless(!matches!(value, Content::List(_)))?;
            reading.unplaced.push(Node { name, value });
        }
        Ok(Content::List(reading.place(first)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Content, A::Error> {
        let Self { reading, depth, .. } = self;
        let first = reading.unplaced.len();
        while let Some(name) = object.next_key_seed(NameReader(reading))? {
            let value = object.next_value_seed(ValueReader { reading, name, depth: depth + 1 })?;
            reading.unplaced.push(Node { name, value });
        }
        reading.sort_members(first);
        Ok(Content::Object(reading.place(first)))
    }
}

struct NameReader<'r>(&'r mut Reading);

impl<'de> DeserializeSeed<'de> for NameReader<'_> {
    type Value = Span;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Span, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for NameReader<'_> {
    type Value = Span;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of an attribute")
    }

    #[inline]
    fn visit_str<E: de::Error>(self, name: &str) -> Result<Span, E> {
        match TreeFault::of_name(name) {
            Some(fault) => Err(E::custom(fault)),
            None => Ok(self.0.keep_text(name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_and_refuses_what_attributes_do() {
        let nested = |depth| r#"{"a": "#.repeat(depth) + "1" + &"}".repeat(depth);
        let texts = [
            r#"{"b": 1, "aa": [true, 2.5, {"z": "é\n", "y": []}], "b": {}, "a": -3, "b": 4}"#,
            r#"{"a": 9223372036854775808}"#,
            r#"{"a": [[1]]}"#,
            r#"{"a": null}"#,
            r#"{"a": "\u0000"}"#,
            r#"{"^a": 1}"#,
            r#"{"": 1}"#,
            "[1]",
            &nested(Tree::MAX_DEPTH),
            &nested(Tree::MAX_DEPTH + 1),
        ];
        let words =
            |error: serde_json::Error| error.to_string().split(" at line").next().map(String::from);
        for text in texts {
            let input = serde_json::from_str::<Input>(text).map(|input| input.to_attributes());
            assert_eq!(input.map_err(words), serde_json::from_str(text).map_err(words), "{text}");
        }
    }
}
