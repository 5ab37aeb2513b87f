//! A student's files over time.
//!
//! Every file that a student has sent is here, with the time at which it came, however it was
//! packed. A *bundle* is files whose places relative to each other are known: a zip, a folder, or
//! a single loose file. Files of one name in different bundles are *versions* of each other.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{
    error::{Damage, SubmissionError},
    names::{Site, has_number_in_brackets, name_before_canvas, spellings_on_sites},
    paths::{climb, file_name, folded, is_soar, is_zip, with_slashes},
    reader::{Reader, Unpacked},
    upload::Upload,
};

/// No more files of one name in one bundle are weighed against each other.
const MAX_NAMESAKES: usize = 100;

/// When an upload came. Two times are equal if nothing tells which came first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Time {
    number: u64,
    /// Moodle keeps no order, but for the number that it gives a second file of one name.
    copies_since: Reverse<u64>,
}

/// An upload with its time.
#[derive(Debug)]
pub(super) struct Sent {
    pub(super) upload: Upload,
    pub(super) time: Time,
    /// Whether it is a zip or a folder, whose files are where the student put them.
    pub(super) is_packed: bool,
    /// Why it could not be unpacked.
    pub(super) damage: Option<Damage>,
}

/// An index into [`History::files`].
pub(super) type FileId = usize;

/// One version of one file.
#[derive(Debug)]
pub(super) struct SentFile {
    pub(super) sent: Rc<Sent>,
    pub(super) bundle: usize,
    /// Its place in the bundle, without the folders that wrap the whole.
    pub(super) path: PathBuf,
    /// Where the student has it.
    pub(super) own_path: PathBuf,
    /// The name that all of its versions share, [`folded`].
    pub(super) name: String,
    pub(super) bytes: Rc<[u8]>,
    /// The files that it sources, by their paths from its own folder.
    sources: Vec<PathBuf>,
}

impl SentFile {
    pub(super) fn time(&self) -> Time {
        self.sent.time
    }

    /// The places in its bundle of the files that it sources.
    pub(super) fn sourced_places(&self) -> impl Iterator<Item = PathBuf> {
        self.sources.iter().map(|source| path_clean::clean(self.path.with_file_name(source)))
    }

    /// Whether it is more than comments.
    pub(super) fn has_commands(&self) -> bool {
        let (text, ..) = encoding_rs::UTF_8.decode(&self.bytes);
        let mut lines = text.split(['\r', '\n']).map(str::trim);
        lines.any(|line| !line.is_empty() && !line.starts_with('#'))
    }

    /// How many parts its path and `path` share at their ends.
    fn shared_ending(&self, path: &Path) -> usize {
        let pairs = self.own_path.iter().rev().zip(path.iter().rev()).skip(1);
        1 + pairs.take_while(|(own, other)| folded(own) == folded(other)).count()
    }
}

/// All that one student has sent.
#[derive(Debug, Default)]
pub(super) struct History {
    /// The earliest comes first.
    pub(super) uploads: Vec<Rc<Sent>>,
    pub(super) files: Vec<SentFile>,
    /// For each name, the files that have it in each bundle.
    by_name: HashMap<String, BTreeMap<usize, Vec<FileId>>>,
    /// The files at each [`folded`] place of each bundle. Only Moodle's copies share a place.
    by_place: HashMap<(usize, String), Vec<FileId>>,
    bundle_sizes: Vec<usize>,
}

/// An upload with its files, or with the reason that it has none.
pub(super) type Opened = (Upload, Result<Vec<Unpacked>, Damage>);

impl History {
    /// Reads the uploads, which are in order. `entry` is the name that the instructor asked for.
    pub(super) fn read(
        uploads: &[Upload],
        site: Option<Site>,
        entry: Option<&str>,
    ) -> Result<Self, SubmissionError> {
        let mut single_uploads = Vec::new();
        for upload in uploads {
            if site == Some(Site::Moodle) && upload.path.is_dir() {
                single_uploads.extend(upload.contents()?);
            } else {
                single_uploads.push(upload.clone());
            }
        }
        let mut reader = Reader::default();
        let mut opened = Vec::new();
        // The latest upload has the first claim on the limits.
        for upload in single_uploads.into_iter().rev() {
            match reader.read(&upload.path, upload.name_as_path()) {
                Ok(files) => opened.push((upload, Ok(files))),
                Err(SubmissionError::Unreadable(damage)) => opened.push((upload, Err(damage))),
                Err(error) => return Err(error),
            }
        }
        opened.reverse();
        Ok(Self::new(opened, site, entry))
    }

    pub(super) fn new(opened: Vec<Opened>, site: Option<Site>, entry: Option<&str>) -> Self {
        let names = Names::new(&opened, site, entry);
        let mut last_copies = HashMap::<String, u64>::new();
        for (upload, _) in &opened {
            let last = last_copies.entry(names.shared(upload)).or_default();
            *last = upload.copy_number().max(*last);
        }
        let mut history = Self::default();
        let mut bundles = BTreeMap::<_, Vec<SentFile>>::new();
        for (index, (upload, files)) in opened.into_iter().enumerate() {
            let is_folder = upload.path.is_dir();
            // Moodle keeps the folders of a student's loose files, so those are one bundle.
            let is_in_moodles_folder = site == Some(Site::Moodle) && !is_zip(upload.name_as_path());
            let is_packed = !is_in_moodles_folder && (is_folder || is_zip(upload.name_as_path()));
            let bundle = if is_in_moodles_folder {
                BundleKey::Download(upload.download.clone())
            } else {
                BundleKey::Upload(index)
            };
            let copies_since = Reverse(last_copies[&names.shared(&upload)] - upload.copy_number());
            let time = Time { number: upload.number, copies_since };
            let damage = files.as_ref().err().cloned();
            let sent = Rc::new(Sent { upload, time, is_packed, damage });
            for Unpacked { mut path, mut own_path, bytes, sources } in files.unwrap_or_default() {
                let mut name = folded(file_name(&path));
                if !is_packed && !is_folder {
                    name = names.shared(&sent.upload);
                    own_path = names.own(&sent.upload).into();
                    path = own_path.clone();
                }
                let sent = sent.clone();
                let file = SentFile { sent, bundle: 0, path, own_path, name, bytes, sources };
                bundles.entry(bundle.clone()).or_default().push(file);
            }
            history.uploads.push(sent);
        }
        for files in bundles.into_values() {
            history.add_bundle(files);
        }
        history
    }

    fn add_bundle(&mut self, files: Vec<SentFile>) {
        let bundle = self.bundle_sizes.len();
        self.bundle_sizes.push(files.len());
        let wrapper = wrapper(&files);
        for mut file in files {
            file.bundle = bundle;
            file.path = file.path.strip_prefix(&wrapper).unwrap_or(&file.path).to_owned();
            let id = self.files.len();
            let place = folded(file.path.with_file_name(&file.name));
            self.by_place.entry((bundle, place)).or_default().push(id);
            self.by_name.entry(file.name.clone()).or_default().entry(bundle).or_default().push(id);
            self.files.push(file);
        }
    }

    pub(super) fn soar_files(&self) -> impl Iterator<Item = FileId> {
        (0..self.files.len()).filter(|&id| is_soar(&self.files[id].path))
    }

    /// The files at a place in a bundle.
    pub(super) fn at(&self, bundle: usize, place: &Path) -> &[FileId] {
        self.by_place.get(&(bundle, folded(place))).map_or(&[], Vec::as_slice)
    }

    /// Every version of the file that an agent needs at `place` in the bundle of the file `home`.
    pub(super) fn versions(&self, home: FileId, place: &Path) -> Vec<FileId> {
        let home = &self.files[home];
        let Some(bundles) = self.by_name.get(&folded(file_name(place))) else { return Vec::new() };
        let at_home = self.at(home.bundle, place);
        let mut versions = at_home.to_vec();
        for (&bundle, namesakes) in bundles {
            // A zip that has the file somewhere else does not load for its student either.
            if bundle == home.bundle && (home.sent.is_packed || !at_home.is_empty()) {
                continue;
            }
            let mut found = self.at(bundle, place).to_vec();
            if found.is_empty() {
                found.extend(namesakes.iter().take(MAX_NAMESAKES));
                keep_highest(&mut found, |&id| {
                    let file = &self.files[id];
                    (file.shared_ending(place), Reverse(file.path.iter().count()))
                });
            }
            if let Some(&own) = at_home.first() {
                found.retain(|&id| self.is_version_of(id, own, &bundles[&home.bundle]));
            }
            versions.extend(found);
        }
        versions
    }

    /// Whether a file resembles `original` as much as it does any of that one's `namesakes`. Thus
    /// `jump/rules.soar` does not replace `move/rules.soar` in a project that has both.
    fn is_version_of(&self, file: FileId, original: FileId, namesakes: &[FileId]) -> bool {
        let file = &self.files[file];
        let has_layout = file.sent.is_packed && self.bundle_sizes[file.bundle] > 1;
        let likeness = |other: FileId| {
            let other = &self.files[other];
            let is_in_same_place = has_layout && folded(&file.path) == folded(&other.path);
            (file.shared_ending(&other.own_path), is_in_same_place)
        };
        let own = likeness(original);
        namesakes.iter().take(MAX_NAMESAKES).all(|&other| likeness(other) <= own)
    }

    /// What a file is called in a message: its name on the site, or its path and its zip.
    pub(super) fn label(&self, id: FileId) -> String {
        let SentFile { sent, path, own_path, .. } = &self.files[id];
        let is_loose = !sent.is_packed && !sent.upload.path.is_dir();
        if is_loose {
            sent.upload.name.clone()
        } else if sent.is_packed && self.bundle_sizes.len() > 1 {
            format!("{} in {}", with_slashes(own_path), sent.upload.name)
        } else {
            with_slashes(path)
        }
    }

    /// The labels of files that must be told apart.
    pub(super) fn labels(&self, ids: &[FileId]) -> Vec<String> {
        let mut labels: Vec<_> = ids.iter().map(|&id| self.label(id)).collect();
        if labels.iter().collect::<HashSet<_>>().len() < labels.len() {
            for (label, &id) in labels.iter_mut().zip(ids) {
                *label += &format!(" of {}", self.files[id].sent.upload.download);
            }
        }
        labels
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum BundleKey {
    Upload(usize),
    Download(String),
}

/// The folders that every path starts with, less those that a `source` climbs out of.
fn wrapper(files: &[SentFile]) -> PathBuf {
    let Some(first) = files.first() else { return PathBuf::new() };
    let wraps = |folder: &&Path| {
        files.iter().all(|file| {
            let highest = file.sources.iter().map(|source| climb(source)).max().unwrap_or(0);
            file.path.ancestors().nth(highest + 1).is_some_and(|top| top.starts_with(folder))
        })
    };
    let is_common = |folder: &&Path| files.iter().all(|file| file.path.starts_with(folder));
    let folders = || first.path.ancestors().skip(1);
    folders().find(wraps).or(folders().find(is_common)).unwrap_or(Path::new("")).to_owned()
}

/// Undoes what a site has done to the names of a student's uploads.
struct Names {
    site: Option<Site>,
    /// Each name that is sourced or asked for, by each way in which a site may spell it.
    needed: HashMap<String, String>,
    uploaded: HashSet<String>,
}

impl Names {
    fn new(opened: &[Opened], site: Option<Site>, entry: Option<&str>) -> Self {
        let files = opened.iter().flat_map(|(_, files)| files.iter().flatten());
        let sourced = files.flat_map(|file| &file.sources).map(|source| folded(file_name(source)));
        let mut names: Vec<_> = sourced.chain(entry.map(folded)).collect();
        names.sort();
        names.dedup();
        let mut needed = HashMap::new();
        for name in &names {
            needed.extend(spellings_on_sites(name).map(|spelling| (spelling, name.clone())));
        }
        needed.extend(names.into_iter().map(|name| (name.clone(), name)));
        let uploaded = opened.iter().map(|(upload, _)| folded(&upload.name)).collect();
        Self { site, needed, uploaded }
    }

    /// The name under which an upload is needed, which may lack the number of a copy.
    fn needed_as(&self, upload: &Upload) -> Option<String> {
        self.site?;
        upload.earlier_names().find(|name| self.needed.contains_key(&folded(name)))
    }

    /// The name that an upload shares with its other versions, [`folded`].
    fn shared(&self, upload: &Upload) -> String {
        if let Some(name) = self.needed_as(upload) {
            return self.needed[&folded(name)].clone();
        }
        // Canvas numbers a name that the student has used before, even in another course.
        let is_numbered_by_site = self.site == Some(Site::Canvas)
            || (self.site.is_some() && has_number_in_brackets(&upload.name));
        let is_original = |name: &String| is_numbered_by_site || self.uploaded.contains(name);
        upload.earlier_names().map(folded).filter(is_original).last().unwrap_or_default()
    }

    /// The name that the student most likely gave an upload.
    fn own(&self, upload: &Upload) -> String {
        match self.needed_as(upload) {
            Some(name) => name,
            None if self.site == Some(Site::Canvas) => name_before_canvas(&upload.name),
            None => upload.name.clone(),
        }
    }
}

/// Keeps those items whose key is the highest.
pub(super) fn keep_highest<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let highest = items.iter().map(&key).max();
    items.retain(|item| Some(key(item)) == highest);
}
