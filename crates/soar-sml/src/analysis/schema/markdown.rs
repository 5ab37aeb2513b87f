//! A schema as a table for the manual.

use std::collections::{HashMap, VecDeque};

use eaters_wording::list;

use super::shape::{Attribute, Schema, Shape, Type};

impl Schema {
    /// A Markdown table of everything under a shape, such as [`Schema::INPUT_LINK`]. A shape that
    /// is reached in several ways is spelt out under the shortest.
    pub fn markdown(&self, root: Shape) -> String {
        let mut table = String::from("| Attribute | Value | Meaning |\n|---|---|---|\n");
        self.rows(root, "^", &self.shortest_paths(root), &mut table);
        table
    }

    fn shortest_paths(&self, root: Shape) -> HashMap<Shape, String> {
        let mut paths = HashMap::from([(root, "the link".to_owned())]);
        let mut queue = VecDeque::from([(root, "^".to_owned())]);
        while let Some((shape, prefix)) = queue.pop_front() {
            for Attribute { name, value, .. } in &self.describe(shape).attributes {
                if let Type::Object(inner) = value
                    && !paths.contains_key(inner)
                {
                    paths.insert(*inner, format!("`{prefix}{name}`"));
                    queue.push_back((*inner, format!("{prefix}{name}.")));
                }
            }
        }
        paths
    }

    fn rows(&self, shape: Shape, prefix: &str, paths: &HashMap<Shape, String>, table: &mut String) {
        let description = self.describe(shape);
        let are_alike = |a: &Attribute, b: &Attribute| {
            (&a.value, &a.doc) == (&b.value, &b.doc) && a.value == Type::Object(shape)
        };
        for alike in description.attributes.chunk_by(are_alike) {
            let Attribute { name, value, doc, required } = &alike[0];
            let others = alike[1..].iter().map(|other| format!(", `.{}`", other.name));
            let names = format!("`{prefix}{name}`{}", others.collect::<String>());
            let is_home = |inner| paths[inner] == format!("`{prefix}{name}`");
            let mut kind = match value {
                Type::Object(inner) if !is_home(inner) => format!("like {}", paths[inner]),
                other => other.in_words("`"),
            };
            if *required {
                kind += " (required)";
            }
            row(table, [&names, &kind, doc]);
            if let Type::Object(inner) = value
                && is_home(inner)
            {
                self.rows(*inner, &format!("{prefix}{name}."), paths, table);
            }
        }
        if let Some(doc) = &description.open {
            row(table, [&format!("`{prefix}*`"), "constant", doc]);
        }
    }
}

fn row(table: &mut String, cells: [&str; 3]) {
    let cells = cells.map(|cell| cell.replace('|', r"\|").replace('\n', " "));
    table.extend(["| ", &cells.join(" | "), " |\n"]);
}

impl Type {
    /// Describes the type, with `mark` round each literal value.
    pub(super) fn in_words(&self, mark: &str) -> String {
        let any_of = |words: &[String]| {
            let marked: Vec<_> = words.iter().map(|word| format!("{mark}{word}{mark}")).collect();
            // The manual lists them all, however many.
            if mark.is_empty() { list(marked, "or") } else { marked.join(", ") }
        };
        match self {
            Self::Int => "an integer".to_owned(),
            Self::Float => "a float".to_owned(),
            Self::String => "a string".to_owned(),
            Self::OneOf(words) => any_of(words),
            Self::AnyCaseOf(words) => format!("{}, in any case", any_of(words)),
            Self::Object(_) => "an object".to_owned(),
            Self::Any => "anything".to_owned(),
        }
    }
}
