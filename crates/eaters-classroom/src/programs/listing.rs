//! What a folder of results keeps of the programs' files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::digest::{digest, digest_of};

/// This stands for the digest of an empty file.
const EMPTY: &str = "empty";

/// The digest of each file's contents, by the digest of its name, since a folder of results may be
/// published.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Listing(BTreeMap<String, String>);

impl Listing {
    pub(super) fn add(&mut self, name: &str, contents: &[u8]) {
        self.0.insert(digest([name]), digest_of_contents(contents));
    }

    pub(super) fn holds(&self, name: &str, contents: &[u8]) -> bool {
        self.contents(name) == Some(&digest_of_contents(contents))
    }

    pub(super) fn contents(&self, name: &str) -> Option<&String> {
        self.0.get(&digest([name]))
    }

    pub(crate) fn digest(&self) -> String {
        digest_of(self)
    }

    /// Whether a file is in only one of the two, or is not the same in them. A file that was empty in
    /// any of `all` does not count, because that is how a shard finds the file that its output goes to.
    pub(crate) fn differs_from(&self, other: &Self, all: &[Self]) -> bool {
        let is_output =
            |name| all.iter().any(|listing| listing.0.get(name).is_some_and(|own| own == EMPTY));
        let mut names = self.0.keys().chain(other.0.keys());
        names.any(|name| self.0.get(name) != other.0.get(name) && !is_output(name))
    }
}

fn digest_of_contents(contents: &[u8]) -> String {
    if contents.is_empty() { EMPTY.to_owned() } else { digest([contents]) }
}
