//! What a student and their instructor are told of how the graded files were chosen.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::Path,
};

use serde::Serialize;

use super::{
    agent::Agent,
    entry::{MAX_LISTED, Roles},
    history::{FileId, History, SentFile},
    paths::{file_name, folded, is_soar, is_zip, stem, with_slashes},
    upload::Upload,
};

/// What is told of the choice of a student's files.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Account {
    /// The entry file, without the folders that wrap the submission.
    pub(crate) entry: String,
    /// Which of several uploads were used.
    pub(crate) notes: Vec<String>,
    /// The Soar files that came with the agent, but that it does not load.
    pub(crate) unused: Vec<String>,
    /// Where a file that is sourced in vain really is.
    pub(crate) advice: Option<String>,
}

impl Account {
    pub(super) fn new(roles: &Roles<'_>, agent: &Agent<'_>) -> Self {
        let history = roles.history;
        let entry = agent.entry_file();
        let graded: HashSet<_> = agent.loaded_files().map(|file| &file.bytes).collect();
        let replaced: HashSet<_> = agent.replacements.iter().map(|&(_, earlier)| earlier).collect();
        let mut latest_times = HashMap::new();
        for file in &history.files {
            let latest = latest_times.entry(&file.name).or_insert(file.time());
            *latest = file.time().max(*latest);
        }
        let mut replacements = Vec::new();
        let mut notes = Vec::new();
        let mut unused = Vec::new();
        for id in history.soar_files().filter(|&id| !agent.loads(id)) {
            let file = &history.files[id];
            let is_rival = roles.roots.contains(&id) || roles.wanted.contains(&id);
            let is_copy = file.bundle != entry.bundle && graded.contains(&file.bytes);
            let is_outdated = file.name != entry.name && file.time() < latest_times[&file.name];
            if is_copy || (is_rival && is_outdated) || !file.has_commands() {
                continue;
            } else if is_rival && file.time() < entry.time() {
                replacements.push((agent.entry, id));
            } else if is_rival && file.time() > entry.time() {
                notes.push(format!("the later {} is not graded", history.label(id)));
            } else if is_rival || (file.time() > entry.time() && !replaced.contains(&id)) {
                unused.push(history.label(id));
            }
        }
        replacements.extend(&agent.replacements);
        notes.extend(replacement_notes(history, &replacements));
        notes.extend(unusable_notes(history, agent));
        notes.truncate(MAX_LISTED);
        unused.truncate(MAX_LISTED);
        let slip = agent.places.keys().find_map(|id| roles.slips.get(id)?.first());
        let advice = slip.map(|(place, meant)| advice(place, &history.files[*meant]));
        Self { entry: with_slashes(&entry.path), notes, unused, advice }
    }
}

/// One note for each upload that replaces all or part of another.
fn replacement_notes(history: &History, replacements: &[(FileId, FileId)]) -> Vec<String> {
    let upload = |id: FileId| &history.files[id].sent.upload;
    let mut by_uploads = BTreeMap::<_, Vec<_>>::new();
    for &(later, earlier) in replacements {
        by_uploads.entry((upload(later), upload(earlier))).or_default().push((later, earlier));
    }
    let note = |((later_upload, earlier_upload), files): ((&Upload, &Upload), Vec<_>)| {
        let (later, earlier) = match files[..] {
            [(later, earlier)] => (history.label(later), history.label(earlier)),
            _ => (later_upload.name.clone(), format!("files of {}", earlier_upload.name)),
        };
        format!("graded the latest upload: {later} replaces the earlier {earlier}")
    };
    by_uploads.into_iter().rev().map(note).collect()
}

/// One note for each upload that may have been meant as an agent, but has none that can be used.
fn unusable_notes(history: &History, agent: &Agent<'_>) -> Vec<String> {
    let entry = agent.entry_file();
    let with_rules =
        history.soar_files().map(|id| &history.files[id]).filter(|file| file.has_commands());
    let useful: HashSet<_> =
        with_rules.chain(agent.loaded_files()).map(|file| &file.sent.upload.path).collect();
    let mut notes = Vec::new();
    for sent in &history.uploads {
        let (name, path) = (&sent.upload.name, sent.upload.name_as_path());
        let is_named_like_entry = (is_soar(path) || is_zip(path))
            && sent.upload.earlier_names().any(|name| stem(name.as_ref()) == stem(&entry.path));
        if sent.damage.is_some() && sent.time < entry.time() {
            notes.push(format!("graded the latest upload: the earlier {name} cannot be read"));
        } else if sent.time > entry.time()
            && !useful.contains(&sent.upload.path)
            && is_named_like_entry
        {
            notes.push(format!(
                "graded an earlier upload: the later {name} is no .soar file with rules, nor a zip \
                 of one"
            ));
        }
    }
    notes
}

fn advice(sourced: &Path, meant: &SentFile) -> String {
    let (sourced_name, found_name) = (file_name(sourced), file_name(&meant.path));
    if folded(&sourced_name) == folded(&found_name) {
        let path = with_slashes(&meant.path);
        format!("The submission has it as {path}: source it by a path from the file that loads it.")
    } else {
        format!("The submission has {found_name}: rename that to {sourced_name}.")
    }
}
