//! Which files a Soar file loads and writes, without running it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::paths::{in_another_case, portable};
use crate::syntax::characters::decode;
use crate::syntax::statement::Statements;

/// No real project comes near these, and past them a file's paths would outgrow the file.
const MAX_FOLDER_BYTES: usize = 1024;
const MAX_PATHS: usize = 10_000;

/// The files that the `source` commands in `contents`, the bytes of `file`, name. They need not
/// exist. No kernel is asked, so aliases are not followed, and a backslash is taken for the
/// separator that its author meant.
///
/// ```
/// use std::path::Path;
///
/// let files = soar_sml::sourced_files(Path::new("eater/main.soar"), b"pushd lib; source a.soar");
/// assert_eq!(files, [Path::new("eater/lib/a.soar")]);
/// ```
pub fn sourced_files(file: &Path, contents: &[u8]) -> Vec<PathBuf> {
    paths_in(file, contents, false)
}

/// As [`sourced_files`], with every other argument of a command as well, since any may name a file
/// or a folder, such as a database.
#[doc(hidden)]
pub fn named_files(file: &Path, contents: &[u8]) -> Vec<PathBuf> {
    paths_in(file, contents, true)
}

fn paths_in(file: &Path, contents: &[u8], all: bool) -> Vec<PathBuf> {
    let mut folder = file.parent().unwrap_or(file).to_owned();
    let (mut pushed, mut sourced) = (Vec::new(), Vec::new());
    for statement in Statements::new(&decode(contents)) {
        let words = statement.written.iter().map(|(_, word)| word.trim_matches(['"', '{', '}']));
        let words: Vec<_> = words.filter(|word| !word.starts_with('-')).collect();
        let target = |path: &str| path_clean::clean(folder.join(portable(path)));
        if all && !matches!(words[..], ["sp" | "gp" | "echo" | "source", ..]) {
            let is_short = |word: &&&str| !word.is_empty() && word.len() < MAX_FOLDER_BYTES;
            sourced.extend(words.iter().skip(1).filter(is_short).map(|word| target(word)));
        }
        match words[..] {
            ["source", path, ..] | ["load", "file", path, ..] => sourced.push(target(path)),
            ["cd", path, ..] => folder = target(path),
            ["pushd", path, ..] => {
                let target = target(path);
                pushed.push(std::mem::replace(&mut folder, target));
            }
            ["popd", ..] => folder = pushed.pop().unwrap_or(folder),
            _ => {}
        }
        if folder.as_os_str().len() > MAX_FOLDER_BYTES || sourced.len() + pushed.len() > MAX_PATHS {
            break;
        }
    }
    sourced
}

/// A Soar file and all that it sources, as they are on disk. See [`sourced_files`] for the limits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Project {
    /// Each file that exists, once, with its contents. The first is the one asked for.
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

impl Project {
    /// Reads them all. A file that cannot be read counts as empty.
    pub fn read(file: &Path) -> Self {
        let (mut due, mut seen, mut files) = (vec![file.to_owned()], HashSet::new(), Vec::new());
        while let Some(file) = due.pop() {
            let file = in_another_case(&file).unwrap_or(file);
            if file.is_file() && seen.insert(file.canonicalize().unwrap_or(file.clone())) {
                let contents = fs::read(&file).unwrap_or_default();
                due.extend(sourced_files(&file, &contents));
                files.push((file, contents));
            }
        }
        Self { files }
    }

    /// Whether it has Soar write a file, such as a database or a log, so that two agents which load
    /// it at once would get in each other's way.
    pub fn writes_files(&self) -> bool {
        let writes = |words: &[&str]| {
            let has =
                |ends: &[&str]| words.iter().any(|word| ends.iter().any(|end| word.ends_with(end)));
            match words.first().copied() {
                Some("smem" | "epmem" | "rl") => has(&["path", "-backup", "-export"]),
                Some("output") => has(&["log", "command-to-file"]),
                first => matches!(first, Some("save" | "clog" | "ctf" | "command-to-file")),
            }
        };
        self.files.iter().any(|(_, contents)| {
            Statements::new(&decode(contents)).any(|statement| {
                let in_rules = statement.text.split("(cmd").skip(1);
                let mut in_rules = in_rules.map(|rest| {
                    Vec::from_iter(
                        rest.split([' ', '\n', '|', ')']).filter(|it| !it.is_empty()).take(4),
                    )
                });
                writes(&Vec::from_iter(statement.words.iter().map(String::as_str)))
                    || in_rules.any(|words| writes(&words))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_folders_are_not_followed() {
        let text = "pushd deeper\nsource a.soar\n".repeat(100_000);
        assert!(sourced_files(Path::new("top.soar"), text.as_bytes()).len() < 200);
    }

    #[test]
    fn paths_follow_the_folder_stack() {
        let text = "\u{FEFF}source a.soar\r\n# source no.soar\npushd \"my dir\"; source -v {b c.soar}\n\
                    source ../jo's.soar # why\npopd\nsp {unclosed\nload file ./sub\\d.soar";
        let expected = ["p/a.soar", "p/my dir/b c.soar", "p/jo's.soar", "p/sub/d.soar"];
        assert_eq!(
            sourced_files(Path::new("p/top.soar"), text.as_bytes()),
            expected.map(PathBuf::from)
        );
    }
}
