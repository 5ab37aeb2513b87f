//! How a world looks: as its own picture, or else as its input link.

use std::fmt;

use eaters_game::{
    Attributes, Draw, LabSupport, Tree,
    drawing::{BoardLayout, Look, Picture},
};

use crate::game::World;

impl World {
    fn svg_picture(&self) -> Option<&str> {
        let picture = self.picture.as_ref()?.trim_start();
        ["<svg", "<?xml"].iter().any(|start| picture.starts_with(start)).then_some(picture)
    }
}

/// A terminal would obey a picture's control characters, so they are left out.
impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match &self.picture {
            Some(picture) if self.svg_picture().is_none() => picture.to_string(),
            _ => outline(&self.input.to_attributes()),
        };
        for line in text.lines() {
            writeln!(f, "{}", line.replace(is_unsafe, ""))?;
        }
        Ok(())
    }
}

fn is_unsafe(character: char) -> bool {
    character.is_control() && character != '\t'
}

/// The input link, with a line for each of its own elements.
fn outline(input: &Attributes) -> String {
    let line = |name: &String, value: &Tree| {
        Attributes([(name.clone(), value.clone())].into()).to_string() + "\n"
    };
    let lines =
        input.0.iter().flat_map(|(name, tree)| tree.values().iter().map(|value| line(name, value)));
    lines.collect()
}

impl Draw for World {
    const WEB: &[(&str, &str)] = &[("lab.js", include_str!("../web/lab.js"))];

    fn looks(&self) -> Vec<(char, Look)> {
        Vec::new()
    }

    fn layout(&self) -> BoardLayout {
        BoardLayout::new(self, 0, 0)
    }

    fn cells(&self, indices: impl Iterator<Item = usize>) -> Vec<char> {
        indices.map(|_| ' ').collect()
    }

    fn picture(&self) -> Option<Picture> {
        Some(match self.svg_picture() {
            Some(svg) => Picture::Svg(svg.to_owned()),
            None => Picture::Text(self.to_string()),
        })
    }
}

impl LabSupport for World {}
