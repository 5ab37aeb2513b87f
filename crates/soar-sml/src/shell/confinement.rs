//! Keeping an agent to a list of commands, and to the files in one folder.
//!
//! Soar lets its host filter every command line, and those that rules build for `cmd` are among
//! them. So a command is judged when it is given, with its real arguments, whatever made the rule.
//! Soar is then sent the words that were judged, quoted and under the host's own alias, and never
//! the text that the agent wrote. No alias or quirk of parsing can make it read them differently.

use std::fs;
use std::path::{Component, Path, PathBuf};

use path_clean::clean;

use super::access::Usage;
use super::command::ResolvedCommand;
use super::paths::{as_spelt_on_disk, folded, portable};
use super::{Shell, Speaker};
use crate::error::Result;
use crate::kernel::session::HOST;
use crate::kernel::value::Identifier;
use crate::syntax::diagnostic::{Failure, Fault};

pub(super) const OWN_FILES_ONLY: &str =
    "In a test or a tournament, an agent can use only its own files.";

/// The folder to which an agent is [confined](crate::Agent::confine).
#[derive(Clone, Debug)]
pub struct Confinement {
    /// The absolute path of the folder, which must hold no links.
    pub folder: PathBuf,
    /// The folder that it is a copy of, if the agent's author knows where that is. Paths into the
    /// original then lead into the copy, and messages name the original. Otherwise messages give
    /// paths from the top of the folder.
    pub original: Option<PathBuf>,
}

impl Confinement {
    /// Whether a file of this name must be left out of the folder. SQLite deletes whichever file a
    /// database's journal names, wherever that is.
    pub fn excludes(file: &Path) -> bool {
        folded(file).ends_with("-journal")
    }

    /// A path in the folder, as the agent's author knows it.
    pub(super) fn named(&self, real: &Path) -> PathBuf {
        match (real.strip_prefix(&self.folder), &self.original) {
            (Ok(within), Some(original)) => original.join(within),
            (Ok(within), None) => within.to_owned(),
            (Err(_), _) => real.to_owned(),
        }
    }

    /// Where `path` leads from the working directory `current`, unless that is out of the folder.
    pub(super) fn inside(&self, current: &Path, path: &Path) -> Option<PathBuf> {
        if !cfg!(windows) && has_drive(path) {
            return None;
        }
        let wanted = clean(self.named(current).join(path));
        let top = self.original.as_deref().unwrap_or(Path::new(""));
        self.joined(wanted.strip_prefix(top).ok()?)
    }

    /// What a path that leads outside would have meant on its author's machine: the longest end of
    /// it that is in the folder. A full path to a folder with no such end means the folder itself.
    pub(super) fn namesake(&self, path: &Path, usage: Usage) -> Option<PathBuf> {
        if self.original.is_some() {
            return None;
        }
        let parts: Vec<_> = path.components().collect();
        let ends = (0..parts.len()).map(|start| PathBuf::from_iter(&parts[start..]));
        let mut found = ends.filter_map(|end| as_spelt_on_disk(&self.joined(&end)?));
        let is_full = path.has_root() || has_drive(path);
        found.next().or_else(|| (usage == Usage::Enter && is_full).then(|| self.folder.clone()))
    }

    /// Makes a folder that is not there, if it may have been lost on the way from its author. An
    /// upload keeps no folder that is empty, as one for logs often is.
    pub(super) fn restore_folder(&self, folder: &Path) {
        if self.original.is_none() {
            // If this fails, so does whatever needs the folder.
            let _ = fs::create_dir_all(folder);
        }
    }

    fn joined(&self, within: &Path) -> Option<PathBuf> {
        let mut real = self.folder.clone();
        for part in within.components() {
            match part {
                Component::CurDir => {}
                Component::Normal(name) if cfg!(windows) && is_special(name.to_str()?) => {
                    return None;
                }
                Component::Normal(name) => real.push(name),
                Component::ParentDir | Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        Some(real)
    }
}

/// Whether a path starts as `C:/` does.
fn has_drive(path: &Path) -> bool {
    matches!(path.as_os_str().as_encoded_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

/// Whether Windows takes a name for a device, a stream of another file, or another name.
fn is_special(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port = ["COM", "LPT"].contains(&stem.trim_end_matches(char::is_numeric));
    is_port
        || ["AUX", "CON", "CONIN$", "CONOUT$", "NUL", "PRN"].contains(&stem.as_str())
        || name.contains(':')
        || name.ends_with(['.', ' '])
}

/// Why a confined agent's command is not executed.
pub(super) enum Refusal {
    /// It is not on the list, or only writes outside. The agent plays the same without it.
    Skipped(&'static str),
    /// The agent would not be the one that its author wrote without it.
    Fails(Failure),
}

const NOT_ALLOWED: Refusal = Refusal::Skipped("it is not allowed in a test or a tournament");

impl ResolvedCommand {
    /// The list of commands. Those that use files are allowed only with paths inside the folder.
    fn is_listed(&self) -> bool {
        let first = self.arguments.first().map_or("", String::as_str);
        let starts = |subcommands: &[&str]| subcommands.iter().any(|name| name.starts_with(first));
        match self.name {
            "alias" | "cd" | "chunk" | "decide" | "dirs" | "echo" | "epmem" | "explain" | "gp"
            | "help" | "learn" | "ls" | "output" | "popd" | "preferences" | "print"
            | "production" | "pushd" | "pwd" | "rl" | "smem" | "soar" | "sp" | "stats"
            | "trace" | "wm" => true,
            "debug" => starts(&["allocate", "internal-symbols", "time"]),
            "load" => starts(&["file", "percepts", "rete-network"]),
            "save" => starts(&["agent", "chunks", "percepts", "rete-network"]),
            // The rest of `svs` connects to a viewer.
            "svs" => {
                let top = first.split('.').next().unwrap_or_default();
                first.is_empty()
                    || first.starts_with('-')
                    || ["commands", "filters"].contains(&top)
                    || Identifier::parse(top).is_some()
            }
            _ => false,
        }
    }

    /// Whether there is only one way to read its options. Soar would take the word after some of
    /// them for a file's name even if that looked like an option too.
    fn has_plain_options(&self) -> bool {
        let own = &self.arguments[..self.inner_command().unwrap_or(self.arguments.len())];
        let options: Vec<_> = own.iter().filter(|word| word.starts_with('-')).collect();
        let is_plain = |option: &&String| {
            let name = option.trim_start_matches('-');
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic())
        };
        let takes_several = matches!(self.name, "load" | "save");
        (takes_several || options.len() <= 1) && options.iter().all(is_plain)
    }
}

impl Shell<'_, '_> {
    /// Judges a confined agent's command, and leaves it as Soar is to be given it. `source`, `cd`
    /// and `pushd` do not come here: the shell executes them, and judges their paths as it finds them.
    pub(super) fn confine(
        &mut self,
        confinement: &Confinement,
        command: &mut ResolvedCommand,
    ) -> Result<(), Refusal> {
        if !command.is_listed() {
            return Err(NOT_ALLOWED);
        }
        // The seed that a file sets is replaced by the game's own anyway.
        if self.speaker == Speaker::Rule && command.seeds() && command.operands().count() == 1 {
            return Err(Refusal::Skipped("a seed from the time of day could not be played again"));
        }
        let access = command.access();
        let names_files = access.is_some() || matches!(command.name, "load" | "save");
        if names_files && !command.has_plain_options() {
            let reason = format!("these are not the options of `{}`", command.name);
            return Err(Refusal::Fails(Fault::at(0, reason).into()));
        }
        if let Some(access) = access {
            for index in access.paths {
                let path = &mut command.arguments[index];
                *path = self.path_for_soar(confinement, path, access.usage)?;
            }
        }
        if let Some(start) = command.inner_command() {
            let words = command.arguments.split_off(start);
            let mut inner = self.resolve(&words).map_err(|error| Refusal::Fails(error.into()))?;
            // Soar executes it without asking the host, so it must need nothing of the host's.
            let needs_host = matches!(inner.name, "alias" | "cd" | "load" | "popd" | "pushd");
            if needs_host || inner.access().is_some() || inner.inner_command().is_some() {
                let reason = format!("`{}` cannot be given inside another command", inner.name);
                return Err(Refusal::Fails(Fault::at(0, reason).advise(OWN_FILES_ONLY).into()));
            }
            self.confine(confinement, &mut inner)?;
            command.arguments.push(format!("{HOST}{}", inner.name));
            command.arguments.append(&mut inner.arguments);
        }
        Ok(())
    }

    /// What Soar is to open in place of a path that the agent has written.
    fn path_for_soar(
        &mut self,
        confinement: &Confinement,
        written: &str,
        usage: Usage,
    ) -> Result<String, Refusal> {
        const OUTSIDE: Refusal = Refusal::Skipped("an agent can write only its own files");
        if usage == Usage::OpenLater && ["", ":memory:"].contains(&written) {
            return Ok(written.to_owned());
        }
        let path = portable(written);
        let current = self.agent.directories.borrow().current();
        let real = match (confinement.inside(&current, &path), usage) {
            (Some(real), _) => as_spelt_on_disk(&real).unwrap_or(real),
            (None, Usage::Write) => return Err(OUTSIDE),
            (None, Usage::OpenLater) => {
                let by_name = || confinement.joined(path.file_name()?.as_ref());
                let real = confinement.namesake(&path, usage).or_else(by_name).ok_or(OUTSIDE)?;
                self.warn_of_namesake(&path, &real);
                real
            }
            (None, _) => self.find_outside(confinement, &path, usage).map_err(Refusal::Fails)?,
        };
        if Confinement::excludes(&real) || real == confinement.folder {
            return Err(OUTSIDE);
        }
        if usage != Usage::Read
            && let Some(folder) = real.parent()
        {
            confinement.restore_folder(folder);
        }
        // A path with no `..` stays inside from any working directory. Soar's messages repeat it,
        // and on Windows Soar could not open a full path that has letters outside ASCII.
        let is_relative = path.is_relative() && real.ends_with(clean(&path));
        let goes_up = path.components().any(|part| part == Component::ParentDir);
        let chosen = if is_relative && !goes_up { path } else { real };
        Ok(chosen.to_string_lossy().into_owned())
    }

    /// The file or folder of the agent's own that stands in for one outside.
    pub(super) fn find_outside(
        &mut self,
        confinement: &Confinement,
        path: &Path,
        usage: Usage,
    ) -> Result<PathBuf, Failure> {
        let Some(real) = confinement.namesake(path, usage) else {
            let reason =
                format!("cannot read {}: it is not among the agent's files", path.display());
            return Err(Fault::at(0, reason).advise(OWN_FILES_ONLY).into());
        };
        self.warn_of_namesake(path, &real);
        Ok(real)
    }

    fn warn_of_namesake(&mut self, path: &Path, real: &Path) {
        let own = self.named(real);
        let own = if own.as_os_str().is_empty() { "top folder".as_ref() } else { own.as_path() };
        let message = format!(
            "{} is not among the agent's files, so its own {} is used. {OWN_FILES_ONLY}",
            path.display(),
            own.display()
        );
        self.warn(None, message);
    }

    pub(super) fn skip(&mut self, command: &ResolvedCommand, written: &str, reason: &str) {
        if self.speaker == Speaker::Rule {
            // A rule's arguments could be a hidden test's input, so they are not repeated.
            let warning = format!("a rule's `cmd {}` was skipped: {reason}", command.name);
            self.agent.skipped_commands.borrow_mut().insert(warning);
        } else {
            let start = written.lines().next().unwrap_or_default();
            self.warn(None, format!("`{start}` was skipped: {reason}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_names_that_are_not_plain_files_are_known() {
        for name in ["NUL", "con.txt", "Com1", "lpt² .log", "a.txt:stream", ".. ", "a."] {
            assert!(is_special(name), "{name}");
        }
        for name in ["console.txt", "common", "a.nul", ".hidden"] {
            assert!(!is_special(name), "{name}");
        }
    }
}
