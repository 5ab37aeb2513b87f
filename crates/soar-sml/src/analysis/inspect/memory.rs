//! Working memory.

use std::collections::{HashSet, VecDeque};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::kernel::connection::Node;
use crate::kernel::value::{Identifier, Value};
use crate::rule::Term;
use crate::syntax::lexer::{barred, unbarred};

/// One element of working memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wme {
    /// The kernel's number for it. Newer elements have higher ones.
    pub timetag: u64,
    /// The object that it belongs to.
    pub id: Identifier,
    /// Its attribute, as text whatever its type.
    pub attribute: String,
    /// Its value.
    pub value: Value,
    /// Whether it is a proposal, shown with a `+`.
    pub acceptable: bool,
}

impl Wme {
    fn of(wme: Node<'_>) -> Option<Self> {
        Some(Self {
            timetag: wme.string(c"tag").parse().ok()?,
            id: Identifier::from_bytes(wme.attribute(c"id"))?,
            attribute: unbarred(wme.string(c"attr").into_owned()),
            value: match Value::of(wme) {
                Value::String(text) => Value::String(unbarred(text)),
                other => other,
            },
            acceptable: wme.attribute(c"preference") == b"+",
        })
    }
}

impl fmt::Display for Wme {
    /// Writes the element as Soar does, as in `(S1 ^operator O1 +)`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = Term::Constant(self.value.clone());
        let plus = if self.acceptable { " +" } else { "" };
        write!(f, "({} ^{} {value}{plus})", self.id, barred(&self.attribute))
    }
}

/// The part of working memory under an identifier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Memory {
    /// Where it starts.
    pub root: Identifier,
    /// Each element once: nearer objects first, and an object's own together, by attribute.
    pub wmes: Vec<Wme>,
    /// The objects that these lead to whose own elements are missing, wholly or in part.
    pub unexpanded: Vec<Identifier>,
    /// Whether the limit on elements cut it short.
    pub truncated: bool,
}

/// An object with its attributes, such as an operator. It displays as `(O1 ^name move)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Object {
    /// Its identifier.
    pub id: Identifier,
    /// Its attributes and values: `name` first, then alphabetically, and at most a hundred.
    pub attributes: Vec<(String, Value)>,
}

impl Object {
    /// The first value of an attribute.
    pub fn get(&self, attribute: &str) -> Option<&Value> {
        self.attributes.iter().find(|(name, _)| name == attribute).map(|(_, value)| value)
    }

    /// Its `^name`, if that is a string.
    pub fn name(&self) -> Option<&str> {
        self.get("name")?.as_str()
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}", self.id)?;
        for (attribute, value) in &self.attributes {
            write!(f, " ^{} {}", barred(attribute), Term::Constant(value.clone()))?;
        }
        f.write_str(")")
    }
}

impl Agent {
    /// Working memory from `root`, to `depth` links and at most `limit` elements. Depth 1 gives
    /// just the root's own. An identifier that does not exist has none.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn memory(&self, root: Identifier, depth: usize, limit: usize) -> Result<Memory> {
        let mut memory =
            Memory { root, wmes: Vec::new(), unexpanded: Vec::new(), truncated: false };
        let mut seen = HashSet::from([root]);
        let mut queue = VecDeque::from([(root, 0)]);
        while let Some((id, distance)) = queue.pop_front() {
            if distance >= depth || memory.truncated {
                memory.unexpanded.push(id);
                continue;
            }
            let mut wmes = self.wmes(id)?;
            let room = limit - memory.wmes.len();
            if wmes.len() > room {
                wmes.truncate(room);
                memory.truncated = true;
                memory.unexpanded.push(id);
            }
            let children = wmes.iter().filter_map(|wme| wme.value.as_id());
            queue.extend(children.filter(|id| seen.insert(*id)).map(|id| (id, distance + 1)));
            memory.wmes.extend(wmes);
        }
        Ok(memory)
    }

    /// The highest timetag in working memory. Any element with a higher one is made later.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn latest_timetag(&self) -> Result<u64> {
        Ok(self.working_memory()?.iter().map(|wme| wme.timetag).max().unwrap_or_default())
    }

    /// Every element of working memory, in no particular order.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn working_memory(&self) -> Result<Vec<Wme>> {
        let acceptable = self.print_wmes("--exact (* ^* * +)")?;
        Ok([self.print_wmes("--exact (* ^* *)")?, acceptable].concat())
    }

    pub(crate) fn print_wmes(&self, what: &str) -> Result<Vec<Wme>> {
        self.host_elements(&format!("print --internal {what}"), Wme::of)
    }

    /// One object's elements, by attribute and then by age.
    pub(crate) fn wmes(&self, id: Identifier) -> Result<Vec<Wme>> {
        let mut wmes = self.print_wmes(&format!("--depth 1 {id}"))?;
        wmes.sort_by(|a, b| (&a.attribute, a.timetag).cmp(&(&b.attribute, b.timetag)));
        Ok(wmes)
    }

    pub(crate) fn object(&self, id: Identifier) -> Result<Object> {
        let (names, others): (Vec<_>, Vec<_>) =
            self.wmes(id)?.into_iter().partition(|wme| wme.attribute == "name");
        let attributes =
            names.into_iter().chain(others).take(100).map(|wme| (wme.attribute, wme.value));
        Ok(Object { id, attributes: attributes.collect() })
    }
}
