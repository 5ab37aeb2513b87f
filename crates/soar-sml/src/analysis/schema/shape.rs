//! What a schema is made of, and how one is built.

use serde::{Deserialize, Serialize};

/// The objects and attributes that an environment's links can hold. Cycles are allowed.
///
/// Its methods panic if they are given a [`Shape`] that it does not have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    shapes: Vec<Description>,
}

/// A kind of object in a [`Schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Shape(usize);

/// What an attribute's value can be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Type {
    /// An integer.
    Int,
    /// A float.
    Float,
    /// Any string.
    String,
    /// One of these strings.
    OneOf(Vec<String>),
    /// One of these strings, in any letter case: for what an agent writes.
    AnyCaseOf(Vec<String>),
    /// An object of a shape that has been described already.
    Object(Shape),
    /// Any constant, or an object with anything under it.
    Any,
}

impl Type {
    /// [`Type::OneOf`] these.
    pub fn one_of(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::OneOf(words.into_iter().map(Into::into).collect())
    }

    /// [`Type::AnyCaseOf`] these.
    pub fn any_case_of(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::AnyCaseOf(words.into_iter().map(Into::into).collect())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Description {
    pub(super) attributes: Vec<Attribute>,
    /// What its other attributes are, if it may have any.
    pub(super) open: Option<String>,
    /// How far its grid reaches from the centre, if it is a cell.
    pub(super) radius: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Attribute {
    pub(super) name: String,
    pub(super) value: Type,
    pub(super) doc: String,
    pub(super) required: bool,
}

pub(super) const DIRECTIONS: [(&str, (i16, i16)); 4] =
    [("north", (0, -1)), ("east", (1, 0)), ("south", (0, 1)), ("west", (-1, 0))];

impl Schema {
    /// The input link itself.
    pub const INPUT_LINK: Shape = Shape(0);
    /// The output link itself. Its attributes are the commands.
    pub const OUTPUT_LINK: Shape = Shape(1);

    /// A schema in which both links are empty.
    pub fn new() -> Self {
        Self { shapes: vec![Description::default(); 2] }
    }

    /// Gives `owner` an attribute. `doc` is Markdown. To allow values of several types, give it
    /// the same name more than once.
    pub fn attribute(&mut self, owner: Shape, name: &str, value: Type, doc: &str) {
        self.add(owner, name, value, doc, false);
    }

    /// Gives a command an attribute that it must have.
    pub fn required(&mut self, command: Shape, name: &str, value: Type, doc: &str) {
        self.add(command, name, value, doc, true);
    }

    /// Gives `owner` an attribute whose value is an object of a new shape, and returns that.
    pub fn object(&mut self, owner: Shape, name: &str, doc: &str) -> Shape {
        let shape = Shape(self.shapes.len());
        self.shapes.push(Description::default());
        self.attribute(owner, name, Type::Object(shape), doc);
        shape
    }

    /// Lets a shape have other attributes too, with constant values. Only names that look like
    /// typos for its listed ones are then reported.
    pub fn open(&mut self, shape: Shape, doc: &str) {
        self.shapes[shape.0].open = Some(doc.to_owned());
    }

    /// Makes a shape the cell of a square grid, linked by `north`, `east`, `south` and `west`. Any
    /// other attribute leads to the centre, and the links stop `radius` cells from there.
    pub fn grid(&mut self, cell: Shape, radius: u8, doc: &str) {
        self.shapes[cell.0].radius = Some(radius);
        for (direction, _) in DIRECTIONS {
            self.attribute(cell, direction, Type::Object(cell), doc);
        }
    }

    fn add(&mut self, owner: Shape, name: &str, value: Type, doc: &str, required: bool) {
        let attribute = Attribute { name: name.to_owned(), value, doc: doc.to_owned(), required };
        self.shapes[owner.0].attributes.push(attribute);
    }

    /// The attributes of all its shapes.
    pub(super) fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.shapes.iter().flat_map(|shape| &shape.attributes)
    }

    pub(super) fn describe(&self, shape: Shape) -> &Description {
        &self.shapes[shape.0]
    }
}

impl Default for Schema {
    fn default() -> Self {
        Self::new()
    }
}
