//! The templates, which escape whatever they are given, and cut it short if it is for a page.

use std::{collections::HashSet, sync::LazyLock};

use include_dir::{Dir, include_dir};
use minijinja::{Environment, Output, State, UndefinedBehavior, Value, context, escape_formatter};
use serde::Serialize;

use crate::{
    digest::digest,
    error::Error,
    submission::fits_windows,
    text::{MAX_CELL, MAX_NAME, MAX_PASSAGE, printable, rounded, shortened, slug},
};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.add_filter("short", |number: f64| rounded(number, 2).to_string());
    environment.add_filter("fixed", |number: f64, places: usize| format!("{number:.places$}"));
    environment.add_filter("blocks", blocks);
    environment.add_filter("name", |text: &str| shortened(text, MAX_NAME));
    environment.add_filter("cell", |text: &str| shortened(text, MAX_CELL));
    environment.set_formatter(write_shortened);
    for file in FILES.files() {
        if let (Some(name), Some(text)) = (file.path().to_str(), file.contents_utf8()) {
            environment.add_template(name, text).expect("the templates are tested");
        }
    }
    environment
});

/// Writes a value, of which a page takes no more than [`MAX_PASSAGE`] characters. That does not hold
/// for what is markup already, such as a replay.
fn write_shortened(
    output: &mut Output<'_>,
    state: &State<'_, '_>,
    value: &Value,
) -> Result<(), minijinja::Error> {
    match value.as_str() {
        Some(text) if !value.is_safe() && state.name().ends_with(".html") => {
            escape_formatter(output, state, &shortened(text, MAX_PASSAGE).into())
        }
        _ => escape_formatter(output, state, value),
    }
}

/// A text's runs of indented lines and of other lines. An indented run with columns is a drawing.
fn blocks(text: &str) -> Vec<Value> {
    let text = shortened(text, MAX_PASSAGE);
    let lines: Vec<_> = text.lines().collect();
    let runs = lines.chunk_by(|a, b| a.starts_with(' ') == b.starts_with(' '));
    let has_columns = |line: &&str| line.starts_with(' ') && line.trim().contains("   ");
    runs.map(|run| context! { text => run.join("\n"), is_drawing => run.iter().any(has_columns) })
        .collect()
}

/// A file name for each person's page, given their name, their ID, and what tells them from a
/// namesake.
pub(crate) fn page_names<'a>(
    people: impl Iterator<Item = (&'a str, Option<&'a str>, Vec<String>)>,
) -> Vec<String> {
    let mut taken = HashSet::new();
    let page_name = |(name, id, distinction): (&str, Option<&str>, Vec<String>)| {
        let mut page = slug(name);
        page.extend(id.filter(|id| !name.contains(id)).map(|id| format!("-{}", slug(id))));
        if !taken.insert(page.clone()) || !fits_windows(&page) {
            page += &format!("_{}", &digest(distinction)[..8]);
        }
        page + ".html"
    };
    people.map(page_name).collect()
}

pub(crate) fn render(template: &str, context: impl Serialize) -> Result<String, Error> {
    let page = TEMPLATES.get_template(template).and_then(|template| template.render(context));
    Ok(printable(&page?))
}

/// A page that plays a replay. The page around it is worth having even without.
pub(crate) fn replay_page(title: &str, replay: &str) -> Option<String> {
    let page = eaters_render::replay_page(title, replay.as_bytes());
    page.inspect_err(|cause| log::warn!("the replay of {title:?} is left out: {cause}")).ok()
}
