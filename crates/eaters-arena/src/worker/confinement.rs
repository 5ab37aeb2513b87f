//! Giving an isolated agent a copy of its files, and keeping it to that.
//!
//! `soar_sml` allows the agent only a list of commands, with paths inside the copy, on every system.
//! Where there is Landlock, it holds the process to the same folder.

use std::{
    collections::BTreeSet,
    env,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use eaters_sandbox::{Parent, hold_scratch, real_path};
use path_clean::clean;
use soar_sml::host::{Confinement, Project};
use walkdir::WalkDir;

use super::error::WorkerError;
use crate::player::{Player, PlayerKind, Source};

/// The name of the copy in the process's work folder. The process does not work in the copy itself,
/// since Soar would load a `settings.soar` from there before the agent was confined.
const COPY: &str = "files";

/// The one agent's files that this process may still use.
pub(super) struct Enclosure {
    pub(super) confinement: Confinement,
    work_folder: PathBuf,
    /// What the work folder held before the first game.
    listing: Listing,
}

/// Each file's path, size and time.
type Listing = Vec<(PathBuf, u64, Option<SystemTime>)>;

impl Enclosure {
    /// Copies the player's files, and confines this thread to them for good. Soar must be loaded.
    pub(super) fn enter(
        parent: &Parent,
        player: &Player,
        soar: &Path,
    ) -> Result<Self, WorkerError> {
        let work_folder = parent.work_folder();
        let confinement = copy_files(player, &work_folder).map_err(|cause| {
            WorkerError::NotCopied { player: player.label.clone(), cause: cause.to_string() }
        })?;
        let limited = parent.watchdog().limit_disk(&work_folder);
        limited.map_err(|cause| WorkerError::NotLimited(cause.into()))?;

        // A new agent loads the settings that came with a release of Soar.
        let homes = [soar.parent().map(PathBuf::from), env::var_os("SOAR_HOME").map(PathBuf::from)];
        let settings: Vec<_> =
            homes.iter().flatten().map(|home| home.join("settings.soar")).collect();
        let confined = eaters_sandbox::confine(&work_folder, &settings);
        confined.map_err(|cause| WorkerError::NotConfined(cause.to_string()))?;
        Ok(Self { confinement, listing: list(&work_folder), work_folder })
    }

    /// The player, with its file named as its confinement understands paths.
    pub(super) fn admit(&self, mut player: Player) -> Player {
        if let PlayerKind::Soar(Source::File(file)) = &mut player.kind {
            *file = match player.folder.as_ref().and_then(|folder| file.strip_prefix(folder).ok()) {
                Some(within) => within.to_owned(),
                None => in_real_folder(file),
            };
        }
        player
    }

    /// Whether another game here would find the files just as the first did.
    pub(super) fn is_as_new(&self) -> bool {
        list(&self.work_folder) == self.listing
    }
}

/// Makes the work folder with the copy in it, and moves the process there.
fn copy_files(player: &Player, work_folder: &Path) -> io::Result<Confinement> {
    let folder = work_folder.join(COPY);
    let _held = hold_scratch();
    fs::create_dir(work_folder)?;
    fs::create_dir(&folder)?;
    env::set_current_dir(work_folder)?;
    let original = match (player.source(), &player.folder) {
        (Some(Source::File(_)), Some(own)) => {
            for entry in WalkDir::new(own) {
                let entry = entry?;
                // A link could lead anywhere.
                if !entry.path_is_symlink() {
                    copy(entry.path(), own, &folder)?;
                }
            }
            None
        }
        (Some(Source::File(entry)), None) => {
            let entry = in_real_folder(entry);
            let root = entry.ancestors().last().unwrap_or(&entry);
            for path in named_paths(&entry) {
                copy(&path, root, &folder)?;
            }
            Some(root.to_owned())
        }
        _ => None,
    };
    Ok(Confinement { folder, original })
}

/// Copies a file, or makes an empty folder, at the same place under `to` as it has under `from`.
fn copy(path: &Path, from: &Path, to: &Path) -> io::Result<()> {
    let Ok(within) = path.strip_prefix(from) else { return Ok(()) };
    let target = to.join(within);
    if path.is_dir() {
        return fs::create_dir_all(target);
    }
    if !path.is_file() || Confinement::excludes(path) {
        return Ok(());
    }
    let contents = match fs::read(path) {
        // The agent is then told that it cannot read it, if it tries.
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => return Ok(()),
        contents => contents?,
    };
    fs::create_dir_all(target.parent().unwrap_or(to))?;
    let mut file = File::create(target)?;
    file.write_all(&contents)?;
    // Any write then shows, however coarse the file system's clock is.
    file.set_modified(SystemTime::now() - Duration::from_secs(60))
}

fn list(folder: &Path) -> Listing {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let describe = |path: PathBuf| {
        let metadata = fs::metadata(&path).ok()?;
        Some((path, metadata.len(), metadata.modified().ok()))
    };
    files.filter_map(|entry| describe(entry.into_path())).collect()
}

/// The entry file, and whatever its commands and those of the files that it sources name.
fn named_paths(entry: &Path) -> BTreeSet<PathBuf> {
    let project = Project::read(entry);
    // A file that is yet to be written needs its folder.
    let existing = |path: &PathBuf| path.ancestors().take(2).find(|path| path.exists()).map(clean);
    let others = project.other_paths.iter().filter_map(existing);
    project.files.iter().map(|(file, _)| clean(file)).chain(others).collect()
}

/// The file's path with no `..` in it, nor any link that would change where a `..` leads.
fn in_real_folder(file: &Path) -> PathBuf {
    let real = || Some(real_path(file.parent()?).ok()?.join(file.file_name()?));
    real().unwrap_or_else(|| clean(file))
}
