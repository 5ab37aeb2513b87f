//! Finding the file that loads a submission's agent.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use super::{
    error::SubmissionError,
    files::{Files, case_folded, is_soar, with_slashes},
    names::{name_before_canvas, without_copy_number},
    uploads::{file_name, replaces},
};

/// No message lists more files than this.
const MAX_LISTED: usize = 8;

/// The file to load.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) file: PathBuf,
    /// The others that nothing loads.
    pub(super) unused: Vec<String>,
    /// For the name of each file that is sourced in vain, where the file really is.
    pub(super) advice: BTreeMap<String, String>,
    /// That it was chosen over an earlier upload.
    pub(super) note: Option<String>,
}

/// A file's name without the slips that keep a `source` from finding it.
fn loose_name(path: &Path) -> String {
    let name = file_name(path).to_lowercase();
    let name = name.strip_suffix(".txt").unwrap_or(&name);
    let name = without_copy_number(name).map_or(name.to_owned(), |(name, _)| name);
    name.strip_suffix(".soar").unwrap_or(&name).to_owned()
}

fn advice(sourced: &Path, found: &Path) -> String {
    let (sourced_name, found_name) = (file_name(sourced), file_name(found));
    if sourced_name.eq_ignore_ascii_case(&found_name) {
        let found = with_slashes(found);
        format!(
            "The submission has it as {found}: source it by a path from the file that loads it."
        )
    } else {
        format!("The submission has {found_name}: rename that to {sourced_name}.")
    }
}

impl Files {
    /// Each file that another one sources, or means to; and advice for those that are not found.
    fn sourced(&self, soar_files: &[&Path]) -> (HashSet<String>, BTreeMap<String, String>) {
        let known: HashSet<_> = self.by_path.keys().map(|path| case_folded(path)).collect();
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        soar_files.iter().for_each(|&path| by_name.entry(loose_name(path)).or_default().push(path));
        let (mut sourced, mut all_advice) = (HashSet::new(), BTreeMap::new());
        for (path, file) in &self.by_path {
            for target in file.sources(path).iter().filter(|&target| target != path) {
                if known.contains(&case_folded(target)) {
                    sourced.insert(case_folded(target));
                    continue;
                }
                let namesakes = by_name.get(&loose_name(target)).into_iter().flatten();
                // A later upload is no helper of this one.
                let mut meant = namesakes.filter(|&&it| it != path).take(MAX_LISTED);
                if let Some(found) = meant.find(|&&it| !self.is_in_later_zip(it, file.order)) {
                    sourced.insert(case_folded(found));
                    all_advice.insert(file_name(target), advice(target, found));
                }
            }
        }
        (sourced, all_advice)
    }

    fn is_in_later_zip(&self, path: &Path, order: u64) -> bool {
        path.iter().count() > 1 && self.by_path[path].order > order
    }

    /// The entry is the file called `wanted`, or else the one that no other file sources. Of several,
    /// it is the latest upload's, then a VisualSoar project's, then the one in the fewest folders.
    pub(super) fn entry(&self, wanted: Option<&str>) -> Result<Entry, SubmissionError> {
        let all: Vec<&Path> =
            self.by_path.keys().map(|it| &**it).filter(|it| is_soar(it)).collect();
        let (sourced, advice) = self.sourced(&all);
        let is_root = |path: &Path| !sourced.contains(&case_folded(path));
        let is_wanted = |path: &Path| {
            let name = file_name(path).to_lowercase();
            wanted
                .map(str::to_lowercase)
                .is_some_and(|it| it == name || it == name_before_canvas(&name))
        };
        let has_project = |path: &Path| self.by_path.contains_key(&path.with_extension("vsa"));
        let has_text = |path: &Path| self.by_path[path].has_commands();
        let order = |path: &Path| if has_text(path) { self.by_path[path].order } else { 0 };

        let mut best = all.clone();
        keep_highest(&mut best, |path| (is_wanted(path), is_root(path)));
        let rivals = best.clone();
        keep_highest(&mut best, |path| {
            (order(path), has_project(path), has_text(path), usize::MAX - path.iter().count())
        });
        let list = |paths: &mut dyn Iterator<Item = &Path>| -> Vec<_> {
            paths.take(MAX_LISTED).map(with_slashes).collect()
        };
        match best[..] {
            [] => Err(SubmissionError::NoEntry),
            [file] => {
                let is_older = |path: &Path| rivals.contains(&path) && order(path) < order(file);
                let others =
                    all.into_iter().filter(|&it| it != file && is_root(it) && has_text(it));
                let others: Vec<_> = others.take(2 * MAX_LISTED).collect();
                let older =
                    list(&mut others.iter().copied().filter(|it| is_older(it))).join(" and ");
                Ok(Entry {
                    file: file.to_owned(),
                    unused: list(&mut others.iter().copied().filter(|it| !is_older(it))),
                    advice,
                    note: (!older.is_empty()).then(|| replaces(&with_slashes(file), &older)),
                })
            }
            _ => Err(SubmissionError::Ambiguous(list(&mut best.into_iter()))),
        }
    }

    /// Leaves out the other uploads if the entry is in a zip that needs none of them, so that its
    /// paths are those that its author knows. Says whether it did.
    pub(super) fn keep_only_upload_of(&mut self, entry: &Path) -> bool {
        let Some(top) = entry.iter().next().map(Path::new).filter(|&top| top != entry) else {
            return false;
        };
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.by_path.iter().partition(|(path, _)| path.starts_with(top));
        let mut sourced = inside.iter().flat_map(|(path, file)| file.sources(path));
        let order = self.by_path[entry].order;
        let is_alone = outside.iter().all(|(_, file)| file.order != order)
            && sourced.all(|path| path.starts_with(top) || !self.by_path.contains_key(&path));
        if is_alone {
            self.by_path.retain(|path, _| path.starts_with(top));
            self.strip_common_folder();
        }
        is_alone
    }
}

fn keep_highest<K: Ord>(paths: &mut Vec<&Path>, key: impl Fn(&Path) -> K) {
    let highest = paths.iter().map(|path| key(path)).max();
    paths.retain(|path| Some(key(path)) == highest);
}
