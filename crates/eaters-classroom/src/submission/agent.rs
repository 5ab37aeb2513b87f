//! One agent in a student's history: an entry file, and the latest version of each file it needs.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    iter,
    path::{Path, PathBuf},
};

use super::{
    error::Doubt,
    files::Files,
    history::{FileId, History, SentFile, Time, keep_highest},
    paths::{climb, file_name, folded, is_absolute, is_soar, with_slashes},
};

/// The name of the folders that are put around an agent which sources `../rules.soar`.
const PADDING: &str = "agent";
/// One missing file is enough to keep an agent from loading, so only a few are noted.
const MAX_MISSING: usize = 8;

/// An entry file, and the latest version of each file that it needs.
#[derive(Debug)]
pub(super) struct Agent<'a> {
    history: &'a History,
    pub(super) entry: FileId,
    /// Where each of its files goes, in the entry's bundle. The entry is among them.
    pub(super) places: BTreeMap<FileId, PathBuf>,
    /// Each of its files that replaces an earlier version, with that version.
    pub(super) replacements: Vec<(FileId, FileId)>,
    /// The places of the Soar files that it needs, and that were never sent.
    pub(super) missing: Vec<PathBuf>,
    /// The first thing that is unclear about its files.
    pub(super) doubt: Option<Doubt>,
}

impl<'a> Agent<'a> {
    /// Follows the entry's commands, and those of the files that they name.
    pub(super) fn assemble(history: &'a History, entry: FileId) -> Self {
        let entry_place = history.files[entry].path.clone();
        let mut seen = HashSet::from([folded(&entry_place)]);
        let mut places = BTreeMap::new();
        places.insert(entry, entry_place);
        let mut agent = Self {
            history,
            entry,
            places,
            replacements: Vec::new(),
            missing: Vec::new(),
            doubt: None,
        };
        let mut due = vec![entry];
        while let Some(id) = due.pop() {
            for place in soar_sml::host::named_files(&agent.places[&id], &history.files[id].bytes) {
                if !is_absolute(&place)
                    && seen.insert(folded(&place))
                    && let Some(added) = agent.fill(place, id)
                    && is_soar(&history.files[added].path)
                {
                    due.push(added);
                }
            }
        }
        agent
    }

    /// Puts the latest version of a file at the place where the file `user` needs it.
    fn fill(&mut self, place: PathBuf, user: FileId) -> Option<FileId> {
        let files = &self.history.files;
        let mut versions = self.history.versions(self.entry, &place);
        versions.retain(|&id| id != user && id != self.entry);
        let mut latest = versions.clone();
        keep_highest(&mut latest, |&id| files[id].time());
        // Of files that differ only in letter case, the one that is spelt right is meant.
        let is_spelt_right = |id: &FileId| files[*id].path == place;
        if latest.iter().all(|&id| files[id].bundle == self.entry_file().bundle)
            && latest.iter().any(is_spelt_right)
        {
            latest.retain(is_spelt_right);
        }
        let Some(&chosen) = latest.first() else {
            if is_soar(&place) && self.missing.len() < MAX_MISSING {
                self.missing.push(place);
            }
            return None;
        };
        let differs = |id: &FileId| files[*id].bytes != files[chosen].bytes;
        if latest.iter().any(differs) {
            let (name, versions) = (file_name(&place), self.history.labels(&latest));
            self.doubt.get_or_insert(Doubt::Version { name, versions });
        }
        if let Some(other_place) = self.places.get(&chosen) {
            let places = [with_slashes(other_place), with_slashes(&place)];
            self.doubt.get_or_insert(Doubt::Place { file: self.history.label(chosen), places });
            return None;
        }
        let earlier = versions.into_iter().filter(|&id| files[id].time() < files[chosen].time());
        self.replacements.extend(earlier.filter(differs).map(|earlier| (chosen, earlier)));
        self.places.insert(chosen, place);
        Some(chosen)
    }

    pub(super) fn entry_file(&self) -> &'a SentFile {
        &self.history.files[self.entry]
    }

    pub(super) fn loads(&self, file: FileId) -> bool {
        self.places.contains_key(&file)
    }

    pub(super) fn loaded_files(&self) -> impl Iterator<Item = &'a SentFile> {
        self.places.keys().map(|&id| &self.history.files[id])
    }

    /// Whether it has newer work than `other`, leaving aside the files that they share.
    pub(super) fn is_later_than(&self, other: &Self) -> bool {
        self.newest_apart_from(other) > other.newest_apart_from(self)
    }

    fn newest_apart_from(&self, other: &Self) -> Option<Time> {
        let own = self.places.keys().filter(|&&id| !other.loads(id));
        own.map(|&id| self.history.files[id].time()).max()
    }

    /// Whether it is `other` again, in another bundle.
    pub(super) fn is_copy_of(&self, other: &Self) -> bool {
        let contents = |agent: &Self| {
            let mut contents: Vec<_> = agent.loaded_files().map(|file| &file.bytes).collect();
            contents.sort();
            contents
        };
        self.entry_file().bundle != other.entry_file().bundle && contents(self) == contents(other)
    }

    /// Whether any of its files came late. A file that is sent again unchanged does not count.
    pub(super) fn is_late(&self) -> bool {
        let mut late = self.loaded_files().filter(|file| file.sent.upload.is_late).peekable();
        if late.peek().is_none() {
            return false;
        }
        let on_time = self.history.files.iter().filter(|file| !file.sent.upload.is_late);
        let on_time: HashSet<_> = on_time.map(|file| &file.bytes).collect();
        late.any(|file| !on_time.contains(&file.bytes))
    }

    /// The folder to load it from: the entry's bundle, brought up to date.
    pub(super) fn folder(&self) -> Files {
        let entry = self.entry_file();
        let mut folder = FolderBuilder::default();
        let mut others: Vec<_> = self.history.files.iter().collect();
        others.sort_by_key(|file| file.time());
        // A rule or an alias may use a loose file that no command names.
        for file in others.iter().filter(|file| file.bundle != entry.bundle && !file.sent.is_packed)
        {
            folder.by_path.insert(entry.path.with_file_name(&file.path), file);
        }
        for file in others.iter().filter(|file| file.bundle == entry.bundle) {
            folder.insert_as_spelt(file.path.clone(), file);
        }
        for (&id, place) in &self.places {
            let file = &self.history.files[id];
            let is_at_home = file.bundle == entry.bundle && folded(&file.path) == folded(place);
            let place = if is_at_home { file.path.clone() } else { folder.respelt(place) };
            folder.insert_as_spelt(place, file);
        }
        let depth = self.places.values().map(|place| climb(place)).max().unwrap_or(0);
        let padding: PathBuf = iter::repeat_n(PADDING, depth).collect();
        let padded = |path: &Path| path_clean::clean(padding.join(path));
        let by_path = folder.by_path.iter().map(|(path, file)| (padded(path), file.bytes.clone()));
        Files { by_path: by_path.collect(), entry: padded(&entry.path) }
    }
}

/// A folder in which `Lib/a.soar` and `lib/b.soar` lie together, as they do on a Mac.
#[derive(Default)]
struct FolderBuilder<'a> {
    by_path: BTreeMap<PathBuf, &'a SentFile>,
    /// How each file and folder is spelt, by its [`folded`] path.
    spellings: HashMap<String, PathBuf>,
}

impl<'a> FolderBuilder<'a> {
    fn insert_as_spelt(&mut self, path: PathBuf, file: &'a SentFile) {
        for part in path.ancestors() {
            self.spellings.entry(folded(part)).or_insert_with(|| part.to_owned());
        }
        self.by_path.insert(path, file);
    }

    fn respelt(&self, place: &Path) -> PathBuf {
        let mut path = PathBuf::new();
        for part in place {
            path.push(part);
            if let Some(spelling) = self.spellings.get(&folded(&path)) {
                path.clone_from(spelling);
            }
        }
        path
    }
}
