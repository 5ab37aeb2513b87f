//! The folder that a submission's agent is loaded from.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    fs, io,
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{
    error::Damage,
    paths::{file_name, fits_windows, folded, is_forbidden_on_windows, is_soar, with_slashes},
};
use crate::{digest::digest, text::shortened};

/// The longest name that file systems hold.
const MAX_NAME_BYTES: usize = 255;

/// A folder that is yet to be written.
#[derive(Debug, PartialEq)]
pub(super) struct Files {
    pub(super) by_path: BTreeMap<PathBuf, Rc<[u8]>>,
    /// The file to load.
    pub(super) entry: PathBuf,
}

impl Files {
    /// Renames the entry file if Windows cannot hold its name.
    pub(super) fn rename_entry_for_windows(&mut self) {
        let name = file_name(&self.entry);
        if !fits_windows(&name)
            && let Some(bytes) = self.by_path.remove(&self.entry)
        {
            self.entry.set_file_name(format!("_{}", name.replace(is_forbidden_on_windows, "_")));
            self.by_path.insert(self.entry.clone(), bytes);
        }
    }

    /// Leaves out the files whose names this machine cannot hold. The submission is refused only if
    /// it needs such a file.
    pub(super) fn drop_impossible_names(&mut self, is_windows: bool) -> Result<(), Damage> {
        let folders = self.by_path.keys().flat_map(|path| path.ancestors().skip(1));
        let folders: HashSet<_> = folders.map(folded).collect();
        let name_fits = |name: &OsStr| {
            let name = name.to_string_lossy();
            name.len() <= MAX_NAME_BYTES
                && !name.contains('\0')
                && (!is_windows || fits_windows(&name))
        };
        let fits = |path: &Path| path.iter().all(name_fits) && !folders.contains(&folded(path));
        if self.by_path.keys().all(|path| fits(path)) {
            return Ok(());
        }
        let soar_files = self.by_path.iter().filter(|(path, _)| is_soar(path));
        let sourced =
            soar_files.flat_map(|(path, bytes)| soar_sml::host::sourced_files(path, bytes));
        let mut needed = sourced.chain([self.entry.clone()]);
        if let Some(path) = needed.find(|path| self.by_path.contains_key(path) && !fits(path)) {
            return Err(Damage::ImpossibleName(shortened(&with_slashes(&path), 60)));
        }
        self.by_path.retain(|path, _| fits(path));
        Ok(())
    }

    pub(super) fn digest(&self) -> String {
        let files = self.by_path.iter();
        let files = files.map(|(path, bytes)| digest([with_slashes(path).as_bytes(), bytes]));
        digest([digest(files), with_slashes(&self.entry)])
    }

    pub(super) fn write_to(&self, folder: &Path) -> io::Result<()> {
        for (path, bytes) in &self.by_path {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, bytes)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The files that are left on Windows, of these and an entry that sources `sourced`.
    fn on_windows(entry: &str, sourced: &str, others: &[&str]) -> Result<String, Damage> {
        let mut files = Files { by_path: BTreeMap::new(), entry: entry.into() };
        files.by_path.insert(entry.into(), format!("source {sourced}").into_bytes().into());
        files.by_path.extend(others.iter().map(|path| (path.into(), Rc::default())));
        files.rename_entry_for_windows();
        files.drop_impossible_names(true)?;
        Ok(files.by_path.keys().map(|path| with_slashes(path)).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn a_name_that_windows_cannot_hold_matters_only_if_its_file_is_needed() {
        let others = ["aux.txt", "COM1/x", "notes.", "at 10:30.log", "b.soar", "LIB", "lib/x"];
        assert_eq!(on_windows("a.soar", "b.soar", &others).unwrap(), "a.soar b.soar lib/x");
        assert_eq!(on_windows("why?.soar", "b.soar", &["b.soar"]).unwrap(), "_why_.soar b.soar");
        let refused = on_windows("a.soar", "con.soar", &["con.soar"]);
        assert!(matches!(refused, Err(Damage::ImpossibleName(name)) if name == "con.soar"));
    }
}
