//! The lab's Help is made here from the manual, so that the program needs no reader of Markdown.

use expect_test::expect_file;
use pulldown_cmark::{Event, Tag, TagEnd, html};

use super::page::{Page, text_until};
use crate::support::repository;

const HEAD: &str = r#"<!doctype html>
<!-- Generated from docs/ by tests/cli/manual/help.rs. CONTRIBUTING.md says how. -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Eaters lab: help</title>
<link rel="icon" href="icon.svg">
<link rel="stylesheet" href="theme.css">
<link rel="stylesheet" href="help.css">
"#;

/// The name of each page that the Help draws on, and its title there.
const PARTS: [(&str, &str); 4] = [
    ("first-eater", "Your first eater"),
    ("link", "Eaters' links"),
    ("tanksoar", "TankSoar's links"),
    ("pacs", "Pacs' links"),
];

#[test]
fn the_labs_help_is_current() {
    let mut help = format!("{HEAD}<nav>\n");
    for (name, title) in PARTS {
        help += &format!("<a href=\"#{name}\">{title}</a>\n");
    }
    help += "</nav>\n<main>\n";
    for (name, title) in PARTS {
        let mut page = Page::named(name);
        page.text = match name {
            "tanksoar" | "pacs" => ["Input link", "Output link"]
                .map(|heading| format!("## {heading}\n{}\n", section(&page.text, heading)))
                .concat(),
            _ => page.text.split_once('\n').unwrap().1.to_owned(),
        };
        help += &format!("<section id=\"{name}\" class=\"card\">\n<h1>{title}</h1>\n");
        html::push_html(&mut help, self_contained(&page).into_iter());
        help += "</section>\n";
    }
    help += "</main>\n</html>\n";
    expect_file![repository("crates/eaters-lab/web/help.html")].assert_eq(&help);
}

/// The text between a heading and the next one.
fn section<'t>(text: &'t str, heading: &str) -> &'t str {
    let rest = text.split_once(&format!("# {heading}\n")).unwrap().1;
    rest.split("\n#").next().unwrap()
}

/// A page without its pictures, and with only those links that stay within the Help.
fn self_contained(page: &Page) -> Vec<Event<'_>> {
    let mut kept = Vec::new();
    let mut events = page.events();
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::Image { .. }) => {
                text_until(TagEnd::Image, &mut events);
            }
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                match PARTS.iter().find(|(name, _)| dest_url.strip_suffix(".md") == Some(name)) {
                    Some((name, _)) => {
                        let dest_url = format!("#{name}").into();
                        kept.push(Event::Start(Tag::Link { link_type, dest_url, title, id }));
                    }
                    None => kept.push(Event::Text(text_until(TagEnd::Link, &mut events).into())),
                }
            }
            event => kept.push(event),
        }
    }
    kept
}
