//! Which files a Soar file loads, without running it.

use std::path::{Component, Path, PathBuf};

use super::statement::Statements;
use super::{decode, portable};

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
    let mut folder = file.parent().unwrap_or(file).to_owned();
    let (mut pushed, mut sourced) = (Vec::new(), Vec::new());
    for statement in Statements::new(&decode(contents)).flatten() {
        let words = statement.written.iter().map(|word| word.trim_matches(['"', '{', '}']));
        let words: Vec<_> = words.filter(|word| !word.starts_with('-')).collect();
        let target = |path| tidy(&folder.join(portable(path)));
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

fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components().filter(|&part| part != Component::CurDir) {
        if part == Component::ParentDir && tidy.file_name().is_some() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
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
