//! The XML that SML is written in, read and written without Soar's library.
//!
//! Soar sends whatever bytes an agent has printed, control characters and broken UTF-8 included, and
//! leaves line breaks in attributes as they are. A conforming parser would refuse or change those.

/// Soar's own messages nest less than half as deep.
const MAX_DEPTH: usize = 64;
/// This bounds the memory that one frame can take once it has been read.
const MAX_ELEMENTS: usize = 2_000_000;

const ENTITIES: [(u8, &[u8]); 5] =
    [(b'<', b"&lt;"), (b'>', b"&gt;"), (b'&', b"&amp;"), (b'"', b"&quot;"), (b'\'', b"&apos;")];

/// An element with all that is inside it.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Tree {
    pub(crate) tag: Vec<u8>,
    attributes: Vec<(Vec<u8>, Vec<u8>)>,
    pub(crate) text: Vec<u8>,
    pub(crate) children: Vec<Tree>,
}

impl Tree {
    pub(crate) fn new(tag: &[u8]) -> Self {
        Self { tag: tag.to_vec(), ..Self::default() }
    }

    /// Reads one element. It gives `None` if that is malformed, too deep or too large.
    pub(crate) fn parse(xml: &[u8]) -> Option<Self> {
        let mut parser = Parser { rest: xml.trim_ascii(), elements: 0 };
        let tree = parser.element(0)?;
        parser.rest.is_empty().then_some(tree)
    }

    /// The value of an attribute, which is empty if there is none of that name.
    pub(crate) fn attribute(&self, name: &[u8]) -> &[u8] {
        self.attributes.iter().find(|(key, _)| key == name).map_or(&[], |(_, value)| value)
    }

    pub(crate) fn set_attribute(&mut self, name: &[u8], value: &[u8]) {
        self.attributes.retain(|(key, _)| key != name);
        self.attributes.push((name.to_vec(), value.to_vec()));
    }

    pub(crate) fn to_xml(&self) -> Vec<u8> {
        let mut xml = [b"<", &self.tag[..]].concat();
        for (name, value) in &self.attributes {
            xml.extend([b" ", &name[..], b"=\"", &escaped(value), b"\""].concat());
        }
        xml.push(b'>');
        xml.extend(escaped(&self.text));
        for child in &self.children {
            xml.extend(child.to_xml());
        }
        xml.extend([b"</", &self.tag[..], b">"].concat());
        xml
    }
}

struct Parser<'a> {
    rest: &'a [u8],
    elements: usize,
}

impl<'a> Parser<'a> {
    fn element(&mut self, depth: usize) -> Option<Tree> {
        self.elements += 1;
        if depth == MAX_DEPTH || self.elements > MAX_ELEMENTS {
            return None;
        }
        self.expect(b"<")?;
        let mut tree = Tree::new(self.name()?);
        loop {
            self.rest = self.rest.trim_ascii_start();
            if self.skip(b"/>") {
                return Some(tree);
            } else if self.skip(b">") {
                return self.content(tree, depth);
            }
            let name = self.name()?.to_vec();
            self.expect(b"=\"")?;
            tree.attributes.push((name, unescaped(self.up_to(b'"')?)?));
            self.expect(b"\"")?;
        }
    }

    /// Reads what follows an element's start tag, to the end of its end tag.
    fn content(&mut self, mut tree: Tree, depth: usize) -> Option<Tree> {
        loop {
            tree.text.extend(unescaped(self.up_to(b'<')?)?);
            if self.skip(b"</") {
                self.expect(&tree.tag)?;
                self.expect(b">")?;
                return Some(tree);
            } else if self.skip(b"<![CDATA[") {
                tree.text.extend(self.through(b"]]>")?);
            } else if self.skip(b"<!--") {
                self.through(b"-->")?;
            } else {
                tree.children.push(self.element(depth + 1)?);
            }
        }
    }

    fn name(&mut self) -> Option<&'a [u8]> {
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.:".contains(byte);
        let length = self.rest.iter().position(|byte| !is_in_name(byte))?;
        self.rest.split_off(..length).filter(|name| !name.is_empty())
    }

    fn up_to(&mut self, end: u8) -> Option<&'a [u8]> {
        self.rest.split_off(..self.rest.iter().position(|byte| *byte == end)?)
    }

    /// Takes the text before `end`, and skips `end` too.
    fn through(&mut self, end: &[u8]) -> Option<&'a [u8]> {
        let length = self.rest.windows(end.len()).position(|window| window == end)?;
        Some(&self.rest.split_off(..length + end.len())?[..length])
    }

    fn skip(&mut self, text: &[u8]) -> bool {
        self.expect(text).is_some()
    }

    fn expect(&mut self, text: &[u8]) -> Option<()> {
        self.rest = self.rest.strip_prefix(text)?;
        Some(())
    }
}

fn escaped(text: &[u8]) -> Vec<u8> {
    let mut xml = Vec::with_capacity(text.len());
    for byte in text {
        match ENTITIES.iter().find(|(plain, _)| plain == byte) {
            Some((_, entity)) => xml.extend_from_slice(entity),
            None => xml.push(*byte),
        }
    }
    xml
}

fn unescaped(mut xml: &[u8]) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    while let Some(start) = xml.iter().position(|byte| *byte == b'&') {
        let (plain, entity) = ENTITIES.iter().find(|(_, name)| xml[start..].starts_with(name))?;
        text.extend_from_slice(&xml[..start]);
        text.push(*plain);
        xml = &xml[start + entity.len()..];
    }
    text.extend_from_slice(xml);
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_survive_in_text_and_in_attributes() {
        let bytes = Vec::from_iter(1..=u8::MAX);
        let mut child = Tree { text: bytes.clone(), ..Tree::new(b"arg") };
        child.set_attribute(b"value", &bytes);
        let tree = Tree { children: vec![child], ..Tree::new(b"sml") };
        assert_eq!(Tree::parse(&tree.to_xml()), Some(tree));
    }

    #[test]
    fn comments_sections_and_empty_elements_are_read() {
        let tree = Tree::parse(b"<a x=\"1\">b<!-- <c> --><![CDATA[<&>]]><d /></a>\n").unwrap();
        assert_eq!((tree.attribute(b"x"), &tree.text[..]), (&b"1"[..], &b"b<&>"[..]));
        assert_eq!(tree.children, [Tree::new(b"d")]);
    }

    #[test]
    fn malformed_and_deep_xml_is_refused() {
        let whole = br#"<sml id="1"><arg param="a">&lt;</arg></sml>"#;
        assert!(Tree::parse(whole).is_some());
        for length in 0..whole.len() {
            assert_eq!(Tree::parse(&whole[..length]), None);
        }
        let deep = "<a>".repeat(100_000) + &"</a>".repeat(100_000);
        for xml in ["<a></b>", "<a></ab>", "<a>&x;</a>", "<a x=1></a>", "<a/><a/>", "<>", &deep] {
            assert_eq!(Tree::parse(xml.as_bytes()), None);
        }
    }
}
