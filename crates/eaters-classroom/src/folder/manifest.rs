//! The file that says what a folder of results is for.

use std::{
    collections::{BTreeMap, HashSet},
    fs, io,
    path::Path,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{FolderFault, record::Work};
use crate::{digest::digest_of, error::Error};

pub(crate) const MANIFEST: &str = "eaters-results.json";

/// The version of a folder of results. Raise it if the manifest or the records change their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Version(pub(super) u32);

impl Version {
    const CURRENT: Self = Self(2);
}

/// Each setting by its name, as text or as a digest.
pub(crate) type Settings = BTreeMap<String, String>;

/// Who is graded, or who plays.
pub(crate) trait Plan: Serialize + DeserializeOwned {
    /// What each record holds.
    type Work: Work;

    /// A name for each student or player, which is the same from one run to the next.
    fn entrants(&self) -> Vec<String>;
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest<P> {
    #[serde(rename = "format")]
    pub(crate) version: Version,
    pub(crate) settings: Settings,
    pub(crate) plan: P,
    /// The name of the record of each piece of work.
    pub(crate) records: Vec<String>,
}

impl<P: Serialize + DeserializeOwned> Manifest<P> {
    pub(crate) fn new(settings: Settings, plan: P, records: Vec<String>) -> Self {
        Self { version: Version::CURRENT, settings, plan, records }
    }

    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(MANIFEST);
        let bytes = fs::read(&path).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => FolderFault::NotResults.at(folder),
            _ => Error::io(&path, cause),
        })?;
        Self::parse(&bytes).map_err(|fault| fault.at(path))
    }

    fn parse(bytes: &[u8]) -> Result<Self, FolderFault> {
        let json: Value = serde_json::from_slice(bytes).map_err(FolderFault::Malformed)?;
        let version = Version::deserialize(&json["format"]).map_err(FolderFault::Malformed)?;
        if version > Version::CURRENT {
            return Err(FolderFault::NewerFormat(version.0));
        }
        let expected = version.has_checksums().then(|| checksum(&json));
        if json["checksum"].as_str() != expected.as_deref() {
            return Err(FolderFault::WrongChecksum);
        }
        let manifest = Self::deserialize(json).map_err(FolderFault::Malformed)?;
        if manifest.records.iter().any(|name| name.contains(|c: char| !c.is_ascii_hexdigit())) {
            return Err(FolderFault::PathForName);
        }
        Ok(manifest)
    }

    pub(super) fn to_json(&self) -> Value {
        let mut json = json!(self);
        if self.version.has_checksums() {
            json["checksum"] = checksum(&json).into();
        }
        json
    }
}

fn checksum(manifest: &Value) -> String {
    digest_of(&["settings", "plan", "records"].map(|key| &manifest[key]))
}

/// Says which settings differ, if any do.
pub(crate) fn check_same_settings(
    folder: &Path,
    found: &Settings,
    wanted: &Settings,
) -> Result<(), Error> {
    if found == wanted {
        return Ok(());
    }
    let differs = |name: &&String| found.get(*name) != wanted.get(*name);
    let mut names: Vec<_> = wanted.keys().filter(differs).cloned().collect();
    // Another command has other settings altogether.
    if names.iter().any(|name| name == "command") {
        names.retain(|name| name == "command");
    }
    Err(FolderFault::OtherSettings(names).at(folder))
}

/// The `earlier` entrants that are not in the plan, and so would lose their results.
pub(crate) fn dropped(earlier: &[String], plan: &impl Plan) -> Vec<String> {
    let present: HashSet<_> = plan.entrants().into_iter().collect();
    earlier.iter().filter(|name| !present.contains(*name)).cloned().collect()
}

/// Refuses a folder that most of its students have left. One may leave, but that is another class.
pub(crate) fn check_same_class(
    folder: &Path,
    earlier: &[String],
    plan: &impl Plan,
) -> Result<(), Error> {
    let dropped = dropped(earlier, plan);
    if 2 * dropped.len() > earlier.len() {
        return Err(FolderFault::OtherClass.at(folder));
    } else if !dropped.is_empty() {
        log::warn!("these are gone, and so their results go too: {dropped:?}");
    }
    Ok(())
}
