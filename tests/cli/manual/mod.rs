//! The README and the manual, held against the program. CONTRIBUTING.md says how a page marks its blocks.

#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod following;
mod help;
mod names;
mod page;
#[cfg(unix)]
mod reader;
#[cfg(unix)]
mod services;
mod trial;
#[cfg(unix)]
mod typing;

use std::fs;

use pulldown_cmark::{Event, Tag};

use self::page::Page;
use crate::support::repository;

#[test]
fn every_link_leads_somewhere() {
    for page in Page::all() {
        for event in page.events() {
            let Event::Start(Tag::Link { dest_url: link, .. } | Tag::Image { dest_url: link, .. }) =
                event
            else {
                continue;
            };
            if link.starts_with("https://") {
                continue;
            }
            let (file, section) = link.split_once('#').unwrap_or((&link, ""));
            let file =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            assert!(file.exists(), "{page}: {link}");
            if !section.is_empty() {
                let anchors = Page::read(file).anchors();
                assert!(anchors.iter().any(|anchor| anchor == section), "{page}: {link}");
            }
        }
    }
}

#[test]
fn every_page_is_in_the_book() {
    let summary = fs::read_to_string(repository("docs/SUMMARY.md")).unwrap();
    for page in Page::in_docs().filter(|page| page.name() != "SUMMARY") {
        assert!(summary.contains(&format!("]({}.md)", page.name())), "SUMMARY.md lacks {page}");
    }
}

/// The blocks of `docs/soar.md` are doctests of `soar-sml`. Each other one is a module here.
#[test]
fn every_block_of_rust_is_compiled_and_run() {
    let blocks = Page::all().filter(|page| page.name() != "soar").flat_map(|page| page.blocks());
    let rust = blocks.filter(|block| block.language == "rust").map(|block| block.text);
    assert_eq!(Vec::from_iter(rust), [include_str!("trial.rs")]);
}
