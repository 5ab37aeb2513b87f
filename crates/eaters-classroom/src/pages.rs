//! What the pages of a class and of a tournament have in common.
//!
//! Maud escapes every text. One that a student or an agent can make long is also cut short, by
//! [`name`], [`cell`] or [`passage`].

use std::collections::HashSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    digest::digest,
    submission::fits_windows,
    text::{MAX_CELL, MAX_NAME, MAX_PASSAGE, printable, rounded, shortened, slug},
};

/// Some course sites show a page that comes back to a student as text.
const IF_SHOWN_AS_TEXT: &str = "\n<!-- This is a web page. If you see it as text, rename the file so that it ends in .html -->\n";

/// A whole page, which needs no other file.
pub(crate) fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        (PreEscaped(IF_SHOWN_AS_TEXT))
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (passage(title)) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { (body) }
        }
        "\n"
    };
    printable(&page.into_string())
}

/// As much of a name as a page shows.
pub(crate) fn name(text: &str) -> String {
    shortened(text, MAX_NAME)
}

/// As much of a text as a cell of a table shows.
pub(crate) fn cell(text: &str) -> String {
    shortened(text, MAX_CELL)
}

/// As much of any other text as a page shows.
pub(crate) fn passage(text: &str) -> String {
    shortened(text, MAX_PASSAGE)
}

/// A text with a capital first letter.
pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A number with this many decimals.
pub(crate) fn fixed(number: f64, places: usize) -> String {
    format!("{number:.places$}")
}

/// Points, with at most two decimals.
pub(crate) fn points(points: f64) -> String {
    rounded(points, 2).to_string()
}

/// A diagnosis, in which prose wraps on a narrow screen and a drawing does not.
pub(crate) fn diagnosis(text: &str) -> Markup {
    let text = passage(text);
    let lines: Vec<_> = text.lines().collect();
    let has_columns = |line: &&str| line.starts_with(' ') && line.trim().contains("   ");
    html! {
        div.text {
            @for run in lines.chunk_by(|a, b| a.starts_with(' ') == b.starts_with(' ')) {
                pre class=[run.iter().any(has_columns).then_some("drawing")] { (run.join("\n")) }
            }
        }
    }
}

/// A frame that plays a replay with this many players. The page around it is worth having even without.
pub(crate) fn replay(title: &str, replay: &str, seats: usize) -> Option<Markup> {
    let page = eaters_render::replay_page(title, replay.as_bytes());
    let page = page.inspect_err(|cause| log::warn!("the replay of {title:?} is left out: {cause}"));
    Some(html! {
        iframe title="A replay of the game" loading="lazy" sandbox="allow-scripts"
            style={ "--seats: " (seats) } srcdoc=(page.ok()?) {}
    })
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
