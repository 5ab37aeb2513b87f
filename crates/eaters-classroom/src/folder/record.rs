//! The file that holds the result of one piece of work.
//!
//! It is one line of JSON, whose first field is a checksum of its name and of all the rest.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{FolderFault, format1::Unchecked, manifest::Version};
use crate::{digest::digest, error::Error};

pub(super) const RECORDS: &str = "records";
const CHECKSUM_KEY: &str = r#"{"checksum":""#;

/// The result of one piece of work: a graded submission, or a batch of games.
pub(crate) trait Work: Serialize + DeserializeOwned + Unchecked {}

impl<W: Serialize + DeserializeOwned + Unchecked> Work for W {}

#[derive(Serialize, Deserialize)]
pub(crate) struct Record<W> {
    /// Something went wrong that may have been the machine's fault, so the next run tries again.
    pub(crate) provisional: bool,
    /// The digest of the files that its `cmd:` programs could read, if it had any. This is no part of
    /// its name, since each shard may find its own output among them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) program_files: Option<String>,
    pub(crate) result: W,
}

impl<W> Record<W> {
    pub(crate) fn new(result: W, provisional: bool) -> Self {
        Self { provisional, program_files: None, result }
    }
}

impl<W: Work> Record<W> {
    pub(crate) fn read(folder: &Path, version: Version, name: &str) -> Result<Self, Error> {
        let json = read_json(folder, version, name)?;
        let record = serde_json::from_str::<Self>(&json).ok();
        record.filter(|record| record.result.is_consistent()).ok_or_else(|| damaged(folder, name))
    }
}

pub(crate) fn record_path(name: &str) -> PathBuf {
    Path::new(RECORDS).join(format!("{name}.json"))
}

/// A record's JSON without its checksum, once that is checked.
pub(super) fn read_json(folder: &Path, version: Version, name: &str) -> Result<String, Error> {
    let path = folder.join(record_path(name));
    let bytes = fs::read(&path).map_err(|cause| Error::io(&path, cause))?;
    let text = String::from_utf8(bytes).map_err(|_| damaged(folder, name))?;
    match text.strip_prefix(CHECKSUM_KEY).and_then(|rest| rest.split_once("\",")) {
        Some((checksum, fields)) if digest([name, &format!("{{{fields}")]) == checksum => {
            Ok(format!("{{{fields}"))
        }
        None if !version.has_checksums() => Ok(text),
        _ => Err(damaged(folder, name)),
    }
}

pub(super) fn with_checksum(name: &str, json: &str) -> String {
    let fields = json.trim_start().strip_prefix('{').unwrap_or_default();
    format!("{CHECKSUM_KEY}{}\",{fields}", digest([name, &format!("{{{fields}")]))
}

fn damaged(folder: &Path, name: &str) -> Error {
    FolderFault::DamagedRecord.at(folder.join(record_path(name)))
}
