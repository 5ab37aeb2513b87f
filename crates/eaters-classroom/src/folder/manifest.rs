//! The file that says what a folder of results is for.

use std::{
    collections::{BTreeMap, HashSet},
    fs, io,
    path::Path,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::record::Work;
use crate::{digest::digest_of, error::Error};

pub(crate) const MANIFEST: &str = "eaters-results.json";

/// The version of a folder of results. Raise it if the manifest or the records change their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Version(u32);

impl Version {
    /// It has no checksums, its time-outs were by the clock, and its agents shared a process.
    pub(crate) const FIRST: Self = Self(1);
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
            io::ErrorKind::NotFound => Error::file(folder, "this is not a folder of results"),
            _ => Error::file(&path, cause),
        })?;
        let damaged = |cause: String| Error::file(&path, format!("the file is damaged: {cause}"));
        let malformed = |cause: serde_json::Error| damaged(cause.to_string());
        let json: Value = serde_json::from_slice(&bytes).map_err(malformed)?;
        let version = Version::deserialize(&json["format"]).map_err(malformed)?;
        if version > Version::CURRENT {
            return Err(Error::file(path, format!("format {} needs a newer eaters", version.0)));
        }
        if json["checksum"].as_str()
            != (version != Version::FIRST).then(|| checksum(&json)).as_deref()
        {
            let cause = "its checksum is wrong: the file is damaged, or needs a newer eaters";
            return Err(Error::file(path, cause));
        }
        let manifest = Self::deserialize(json).map_err(malformed)?;
        if manifest.records.iter().any(|name| name.contains(|c: char| !c.is_ascii_hexdigit())) {
            return Err(damaged("a record's name is not a digest".to_owned()));
        }
        Ok(manifest)
    }

    pub(super) fn to_json(&self) -> Value {
        let mut json = json!(self);
        if self.version != Version::FIRST {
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
    let differs = |name: &&String| found.get(*name) != wanted.get(*name);
    let mut names: Vec<_> = wanted.keys().filter(differs).map(String::as_str).collect();
    if names.contains(&"command") {
        names = vec!["command"];
    }
    if found == wanted {
        return Ok(());
    }
    let cause = format!(
        "its results come from different settings ({}): use another folder, or delete this one",
        names.join(", ")
    );
    Err(Error::file(folder, cause))
}

/// Those of the `earlier` entrants that are not in the plan, and so would lose their results.
pub(crate) fn dropped(earlier: &[String], plan: &impl Plan) -> Vec<String> {
    let present: HashSet<_> = plan.entrants().into_iter().collect();
    earlier.iter().filter(|name| !present.contains(*name)).cloned().collect()
}

/// A student may leave a class, but if most have gone it is another class.
pub(crate) fn check_same_class(
    folder: &Path,
    earlier: &[String],
    plan: &impl Plan,
) -> Result<(), Error> {
    let dropped = dropped(earlier, plan);
    if 2 * dropped.len() > earlier.len() {
        return Err(other_class(folder));
    } else if !dropped.is_empty() {
        tracing::warn!("these are gone, and so their results go too: {dropped:?}");
    }
    Ok(())
}

pub(crate) fn other_class(folder: &Path) -> Error {
    let cause = "it has the results of other students or players, which would be lost: use \
                 another folder, or delete this one";
    Error::file(folder, cause)
}
