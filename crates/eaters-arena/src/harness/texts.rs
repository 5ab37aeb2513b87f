//! Looking for texts in what an agent writes.

/// Looks for texts in output that comes in pieces, without keeping all of it.
#[derive(Clone, Debug, Default)]
pub struct TextSearch {
    missing: Vec<String>,
    found: Vec<String>,
    /// The end of the output so far, in which a text may have begun.
    tail: String,
}

impl TextSearch {
    /// Starts to look for these texts.
    pub fn new(texts: Vec<String>) -> Self {
        Self { missing: texts, ..Self::default() }
    }

    /// Takes in the next piece of output.
    pub fn push(&mut self, piece: &str) {
        self.tail += piece;
        self.found.extend(self.missing.extract_if(.., |text| self.tail.contains(text.as_str())));
        let longest = self.missing.iter().map(String::len).max().unwrap_or(0);
        let from = self.tail.len().saturating_sub(longest);
        self.tail.drain(..(from..).find(|&at| self.tail.is_char_boundary(at)).unwrap_or(0));
    }

    /// Forgets all output, and looks for every text again.
    pub fn restart(&mut self) {
        self.missing.append(&mut self.found);
        self.tail.clear();
    }

    /// The texts that have been found so far.
    pub fn found(&self) -> &[String] {
        &self.found
    }
}
