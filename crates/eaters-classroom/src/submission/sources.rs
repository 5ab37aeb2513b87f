//! Which files a Soar file loads, without running it.

use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

/// No real project comes near these, and past them a file's paths would outgrow the file.
const MAX_FOLDER_BYTES: usize = 1024;
const MAX_PATHS: usize = 10_000;

/// The files that the commands in `file` name, which need not exist.
pub(super) fn sourced_by(file: &Path, contents: &[u8]) -> Vec<PathBuf> {
    let (text, ..) = encoding_rs::UTF_8.decode(contents);
    let mut folder = file.parent().unwrap_or(file).to_owned();
    let (mut pushed, mut sourced) = (Vec::new(), Vec::new());
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#'));
    for command in lines.flat_map(|line| line.split(';')).map(str::trim) {
        let (verb, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let target = |rest: &str| Some(tidy(&folder.join(argument(rest)?)));
        match verb {
            "source" => sourced.extend(target(rest)),
            "load" => sourced.extend(rest.trim_start().strip_prefix("file").and_then(target)),
            "cd" => folder = target(rest).unwrap_or(folder),
            "pushd" => {
                let target = target(rest).unwrap_or(folder.clone());
                pushed.push(std::mem::replace(&mut folder, target));
            }
            "popd" => folder = pushed.pop().unwrap_or(folder),
            _ => {}
        }
        if folder.as_os_str().len() > MAX_FOLDER_BYTES || sourced.len() + pushed.len() > MAX_PATHS {
            break;
        }
    }
    sourced
}

/// The first word that is not an option.
fn argument(words: &str) -> Option<String> {
    let words = words.replace('\\', "/").replace('\'', r"\'").replace(['{', '}'], "\"");
    let word = shlex::Shlex::new(&words).find(|word| !word.starts_with('-'))?;
    Some(word.replace(r"\'", "'"))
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

/// The contents of a file on disk, and of all that it loads.
pub(super) fn with_all_sourced(file: &Path) -> Vec<Vec<u8>> {
    let (mut due, mut seen, mut all) = (vec![file.to_owned()], BTreeSet::new(), Vec::new());
    while let Some(file) = due.pop() {
        if file.is_file() && seen.insert(file.canonicalize().unwrap_or(file.clone())) {
            let contents = std::fs::read(&file).unwrap_or_default();
            due.extend(sourced_by(&file, &contents));
            all.push(contents);
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_folders_are_not_followed() {
        let text = "pushd deeper\nsource a.soar\n".repeat(100_000);
        assert!(sourced_by(Path::new("top.soar"), text.as_bytes()).len() < 200);
    }

    #[test]
    fn paths_follow_the_folder_stack() {
        let text = "\u{FEFF}source a.soar\r\n# source no.soar\npushd \"my dir\"; source -v {b c.soar}\n\
                    source ../jo's.soar # why\npopd\nload file ./sub\\d.soar";
        let expected = ["p/a.soar", "p/my dir/b c.soar", "p/jo's.soar", "p/sub/d.soar"];
        assert_eq!(
            sourced_by(Path::new("p/top.soar"), text.as_bytes()),
            expected.map(PathBuf::from)
        );
    }
}
