//! The templates, which escape whatever they are given.

use std::sync::LazyLock;

use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use crate::{
    error::Error,
    text::{printable, rounded},
};

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../templates/", $name)))),*] };
}

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.add_filter("short", |number: f64| rounded(number, 2).to_string());
    environment.add_filter("fixed", |number: f64, places: usize| format!("{number:.places$}"));
    let all = templates!(
        "junit.xml",
        "page.html",
        "style.css",
        "student.html",
        "class.html",
        "leaderboard.html"
    );
    for (name, text) in all {
        environment.add_template(name, text).expect("the templates are tested");
    }
    environment
});

pub(crate) fn render(template: &str, context: impl Serialize) -> Result<String, Error> {
    let page = TEMPLATES.get_template(template).and_then(|template| template.render(context));
    page.map(|page| printable(&page)).map_err(|cause| Error::Page(cause.to_string()))
}

/// A page that plays a replay. The page around it is worth having even without.
pub(crate) fn replay_page(title: &str, replay: &str) -> Option<String> {
    let page = eaters_render::replay_page(title, replay.as_bytes());
    page.inspect_err(|cause| tracing::warn!("the replay of {title:?} is left out: {cause}")).ok()
}
