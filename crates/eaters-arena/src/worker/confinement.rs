//! Giving an isolated agent a copy of its files, and keeping it to that.

use std::{
    collections::BTreeSet,
    env, fs,
    fs::File,
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use eaters_game::{Game, Seat};
use path_clean::clean;
use walkdir::WalkDir;

use crate::{
    error::PlayError,
    matches::Match,
    player::{Player, PlayerKind, Source},
    process::{FILES, Parent, hold_scratch, os, sandbox},
};

const OWN_FILES_ONLY: &str = "In a test or a tournament, an agent can use only its own files.";

/// The one agent's files that this process may still use.
pub(super) struct Confinement {
    /// The folder that stands for `original`.
    copy: PathBuf,
    original: PathBuf,
    /// Originals that it may read as well, since it may name them by their full paths.
    readable: Vec<PathBuf>,
    listing: Listing,
    /// Whether a rule may run a Soar command, which can change the kernel for good.
    runs_commands: bool,
}

type Listing = Vec<(PathBuf, u64, Option<SystemTime>)>;

impl Confinement {
    /// Copies the player's files, and confines this thread to them for good. Soar must be loaded.
    pub(super) fn enter<G: Game>(
        parent: &Parent,
        player: &Player<G>,
        soar: &Path,
    ) -> Result<Self, PlayError> {
        let entered = || {
            let this = Self::copy_files(parent.scratch().join(FILES), player)?;
            parent.rename_in_replies(&this.copy, &this.original);
            parent.watchdog().limit_disk(&this.copy)?;
            env::set_current_dir(&this.copy)?;
            // A new agent loads the settings that came with a release of Soar.
            let homes = soar.parent().map(PathBuf::from).into_iter();
            let homes = homes.chain(env::var_os("SOAR_HOME").map(PathBuf::from));
            let settings = homes.map(|home| home.join("settings.soar"));
            sandbox::confine(&this.copy, &Vec::from_iter(settings.chain(this.readable.clone())))?;
            Ok(this)
        };
        entered().map_err(|cause: io::Error| {
            PlayError::Worker(format!("cannot copy the files of {}: {cause}", player.label))
        })
    }

    fn copy_files<G: Game>(copy: PathBuf, player: &Player<G>) -> io::Result<Self> {
        let (original, paths, readable) = match (player.source(), &player.folder) {
            (Some(Source::File(_)), Some(folder)) => {
                let folder = os::real_path(folder)?;
                let paths = WalkDir::new(&folder).into_iter().map(|it| Ok(it?.into_path()));
                (folder.clone(), paths.collect::<io::Result<_>>()?, Vec::new())
            }
            (Some(Source::File(entry)), None) => {
                let paths = named_paths(&in_real_folder(entry));
                let files = paths.iter().filter(|path| path.is_file()).cloned().collect();
                (entry.ancestors().last().unwrap_or(entry).to_owned(), paths, files)
            }
            _ => (copy.clone(), BTreeSet::new(), Vec::new()),
        };
        let _held = hold_scratch();
        fs::create_dir(&copy)?;
        let mut runs_commands =
            matches!(player.source(), Some(Source::Text(text)) if has_command(text.as_bytes()));
        for path in paths {
            let Ok(within) = path.strip_prefix(&original) else { continue };
            let target = copy.join(within);
            if path.is_dir() {
                fs::create_dir_all(target)?;
            } else if path.is_file() {
                let contents = match fs::read(&path) {
                    // The agent is then told that it cannot read it, if it tries.
                    Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => continue,
                    contents => contents?,
                };
                runs_commands |= has_command(&contents);
                fs::create_dir_all(target.parent().unwrap_or(&copy))?;
                let mut file = File::create(target)?;
                io::Write::write_all(&mut file, &contents)?;
                // Any write then shows, however coarse the file system's clock is.
                file.set_modified(SystemTime::now() - Duration::from_secs(60))?;
            }
        }
        Ok(Self { listing: list(&copy), copy, original, readable, runs_commands })
    }

    /// Seats the player, from the copy of its files.
    pub(super) fn join<G: Game>(
        &self,
        game: &mut Match<G>,
        mut player: Player<G>,
    ) -> Result<Seat, PlayError> {
        if let PlayerKind::Soar(Source::File(path)) = &mut player.kind
            && let Ok(within) = in_real_folder(path).strip_prefix(&self.original)
        {
            *path = self.copy.join(within);
        }
        let label = player.label.clone();
        let refusal = |cause| PlayError::load(label, format!("{cause}\n{OWN_FILES_ONLY}"));
        let seat = match game.join(player) {
            Err(PlayError::Load { cause, .. }) if cause.contains("ermission denied") => {
                return Err(refusal(cause));
            }
            joined => joined?,
        };
        // This much holds even where the system confines nothing.
        let is_own = |file: PathBuf| file.starts_with(&self.copy) || self.readable.contains(&file);
        let mut files = game.loaded(seat).into_iter().flat_map(|loaded| &loaded.files);
        match files.find(|file| !is_own(clean(file))) {
            Some(file) => Err(refusal(format!("cannot read {}", file.display()))),
            None => Ok(seat),
        }
    }

    /// Whether another game here would start just as the first did.
    pub(super) fn is_as_new(&self) -> bool {
        !self.runs_commands && list(&self.copy) == self.listing
    }
}

fn list(folder: &Path) -> Listing {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let describe = |path: PathBuf| {
        let it = fs::metadata(&path).ok()?;
        Some((path, it.len(), it.modified().ok()))
    };
    files.filter_map(|entry| describe(entry.into_path())).collect()
}

/// Whether `(cmd` is in this text, in any encoding that Soar's files may have.
fn has_command(text: &[u8]) -> bool {
    text.split(|&byte| byte == b'(').any(|rest| {
        let letters = rest.iter().filter(|byte| byte.is_ascii_graphic() && !b"|\\".contains(byte));
        letters.take(3).eq(b"cmd")
    })
}

/// The entry file, and whatever its commands and those of the files that it sources name.
fn named_paths(entry: &Path) -> BTreeSet<PathBuf> {
    let (mut due, mut read, mut found) = (vec![entry.to_owned()], BTreeSet::new(), BTreeSet::new());
    while let Some(file) = due.pop() {
        found.insert(file.clone());
        if file.is_file() && read.insert(fs::canonicalize(&file).unwrap_or(file.clone())) {
            let contents = fs::read(&file).unwrap_or_default();
            due.extend(soar_sml::sourced_files(&file, &contents).iter().flat_map(|it| meant(it)));
            // A file that is yet to be written needs its folder.
            let named = soar_sml::named_files(&file, &contents);
            found.extend(named.iter().filter_map(|it| {
                it.ancestors().take(2).find(|it| it.exists()).map(Path::to_owned)
            }));
        }
    }
    found
}

/// The path if it exists, or else those that differ from it in letter case or an added extension,
/// so that the agent loads, or is diagnosed, as it would be where it lies.
fn meant(path: &Path) -> Vec<PathBuf> {
    if path.exists() {
        return vec![path.to_owned()];
    }
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Vec::new() };
    let name = name.to_string_lossy().to_lowercase();
    let is_alike = |other: String| other == name || other.starts_with(&format!("{name}."));
    let entries = meant(folder).into_iter().flat_map(fs::read_dir).flatten().flatten();
    let alike =
        entries.filter(|entry| is_alike(entry.file_name().to_string_lossy().to_lowercase()));
    alike.map(|entry| entry.path()).collect()
}

/// It has no `..`, which could lead out of the copy.
fn in_real_folder(file: &Path) -> PathBuf {
    let real = || Some(os::real_path(file.parent()?).ok()?.join(file.file_name()?));
    real().unwrap_or_else(|| clean(file))
}
