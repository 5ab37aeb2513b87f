//! A page of Markdown, as the tests of the manual read it.

use std::{fmt, fs, path::PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::repository;

pub(super) struct Page {
    pub(super) path: PathBuf,
    pub(super) text: String,
}

/// A block of code.
pub(super) struct Block {
    pub(super) language: String,
    /// The word after the language, which tells the tests what to do with the block.
    #[cfg_attr(not(unix), expect(dead_code, reason = "blocks are run only where there is an sh"))]
    pub(super) mark: String,
    pub(super) text: String,
}

impl Page {
    pub(super) fn read(path: PathBuf) -> Self {
        Self { text: fs::read_to_string(&path).unwrap(), path }
    }

    /// The page of the manual that has this name, without its extension.
    pub(super) fn named(name: &str) -> Self {
        Self::read(repository(&format!("docs/{name}.md")).into())
    }

    pub(super) fn in_docs() -> impl Iterator<Item = Self> {
        let paths = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
        let mut paths = Vec::from_iter(paths);
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
        paths.sort();
        paths.into_iter().map(Self::read)
    }

    /// The README and the manual.
    pub(super) fn for_users() -> impl Iterator<Item = Self> {
        Self::in_docs().chain([Self::read(repository("README.md").into())])
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        let top = ["CHANGELOG.md", "CONTRIBUTING.md"];
        Self::for_users().chain(top.map(|name| Self::read(repository(name).into())))
    }

    pub(super) fn name(&self) -> &str {
        self.path.file_stem().unwrap().to_str().unwrap()
    }

    pub(super) fn events(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }

    /// The pieces of code in its sentences and tables.
    pub(super) fn spans(&self) -> Vec<String> {
        let spans = self.events().filter_map(|event| match event {
            Event::Code(code) => Some(code.into_string()),
            _ => None,
        });
        spans.collect()
    }

    pub(super) fn blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut events = self.events();
        while let Some(event) = events.next() {
            if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(words))) = event {
                let (language, mark) = words.split_once(' ').unwrap_or((&words, ""));
                let text = text_until(TagEnd::CodeBlock, &mut events);
                blocks.push(Block { language: language.into(), mark: mark.into(), text });
            }
        }
        blocks
    }

    /// What can follow the `#` in a link to this page.
    pub(super) fn anchors(&self) -> Vec<String> {
        let mut anchors = Vec::new();
        let mut events = self.events();
        while let Some(event) = events.next() {
            if let Event::Start(Tag::Heading { level, .. }) = event {
                let title = text_until(TagEnd::Heading(level), &mut events);
                let words = title.to_lowercase().replace(' ', "-");
                anchors.push(words.replace(|c: char| !c.is_alphanumeric() && c != '-', ""));
            }
        }
        anchors
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

/// Takes the events up to an end, and gives their text.
pub(super) fn text_until(end: TagEnd, events: &mut Parser) -> String {
    let mut all = String::new();
    for event in events.take_while(|event| *event != Event::End(end)) {
        if let Event::Text(text) | Event::Code(text) = event {
            all += &text;
        }
    }
    all
}
