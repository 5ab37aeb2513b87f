//! Which files a Soar file loads and writes, without running it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use path_clean::clean;

use super::access::Usage;
use super::command::ResolvedCommand;
use super::misread::lost_backslash;
use super::paths::{as_spelt_on_disk, portable};
use crate::syntax::characters::decode;
use crate::syntax::rule::RuleText;
use crate::syntax::statement::{Statement, Statements};

/// No real project comes near these, and past them a file's paths would outgrow the file.
const MAX_FOLDER_BYTES: usize = 1024;
const MAX_PATHS: usize = 10_000;

/// Those of Soar's own aliases that stand for commands which use files.
const ALIASES: [(&str, &[&str]); 9] = [
    ("capture-input", &["save", "percepts"]),
    ("chdir", &["cd"]),
    ("clog", &["output", "log"]),
    ("command-to-file", &["output", "command-to-file"]),
    ("ctf", &["output", "command-to-file"]),
    ("replay-input", &["load", "percepts"]),
    ("rete-net", &["load", "rete-network"]),
    ("rn", &["load", "rete-network"]),
    ("source", &["load", "file"]),
];

/// The files that the `source` commands in `contents`, the bytes of `file`, name. They need not
/// exist. A backslash is taken for the separator that its author meant.
///
/// ```
/// use std::path::Path;
/// use soar_sml::host::sourced_files;
///
/// let files = sourced_files(Path::new("eater/main.soar"), b"pushd lib; source a.soar");
/// assert_eq!(files, [Path::new("eater/lib/a.soar")]);
/// ```
pub fn sourced_files(file: &Path, contents: &[u8]) -> Vec<PathBuf> {
    let top = file.parent().unwrap_or(file);
    let named = Scan::of(file, contents, top).named.into_iter();
    named.filter(|(usage, _)| *usage == Usage::Source).map(|(_, path)| path).collect()
}

/// Every file and folder that the commands in `contents`, the bytes of `file`, name.
pub fn named_files(file: &Path, contents: &[u8]) -> Vec<PathBuf> {
    let top = file.parent().unwrap_or(file);
    Scan::of(file, contents, top).named.into_iter().map(|(_, path)| path).collect()
}

/// A Soar file and all that it sources, as they are on disk. No kernel is asked, so an alias is
/// followed only in the file that defines it, and a path that a rule computes is not known.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// Each file that exists, once, with its contents. The first is the one asked for.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The other files and folders that their commands name, such as databases. They need not exist.
    pub other_paths: BTreeSet<PathBuf>,
    /// Whether it has Soar write a file, such as a database or a log, so that two agents which load
    /// it at once would get in each other's way.
    pub writes_files: bool,
}

impl Project {
    /// Reads a file and those that it sources. A file that cannot be read counts as empty.
    pub fn read(file: &Path) -> Self {
        let top = file.parent().unwrap_or(file);
        let mut project = Self::default();
        let mut due = vec![file.to_owned()];
        let mut seen = HashSet::new();
        while let Some(file) = due.pop() {
            let file = as_spelt_on_disk(&file).unwrap_or(file);
            if !file.is_file() || !seen.insert(file.canonicalize().unwrap_or(file.clone())) {
                continue;
            }
            let contents = fs::read(&file).unwrap_or_default();
            let scan = Scan::of(&file, &contents, top);
            project.writes_files |= scan.writes_files;
            for (usage, path) in scan.named {
                if usage == Usage::Source {
                    due.push(path);
                } else {
                    project.other_paths.insert(as_spelt_on_disk(&path).unwrap_or(path));
                }
            }
            project.files.push((file, contents));
        }
        project
    }
}

/// What the commands of one file do with files.
struct Scan<'a> {
    /// Where the agent is during a run, which is when rules give their commands.
    top: &'a Path,
    folder: PathBuf,
    pushed: Vec<PathBuf>,
    aliases: HashMap<String, Vec<String>>,
    named: Vec<(Usage, PathBuf)>,
    writes_files: bool,
}

impl<'a> Scan<'a> {
    fn of(file: &Path, contents: &[u8], top: &'a Path) -> Self {
        let mut scan = Self {
            top,
            folder: file.parent().unwrap_or(file).to_owned(),
            pushed: Vec::new(),
            aliases: HashMap::new(),
            named: Vec::new(),
            writes_files: false,
        };
        for statement in Statements::new(&decode(contents)) {
            scan.statement(&statement);
            if scan.folder.as_os_str().len() > MAX_FOLDER_BYTES || scan.named.len() > MAX_PATHS {
                break;
            }
        }
        scan
    }

    fn statement(&mut self, statement: &Statement<'_>) {
        if matches!(statement.words[0].as_str(), "sp" | "gp") {
            return self.rule(statement);
        }
        let command = self.resolve(statement);
        let folder = self.folder.clone();
        let first_path = self.note_paths(&command, &folder);
        match (command.name, first_path, command.arguments.split_first()) {
            ("cd", Some(target), _) => self.folder = target,
            ("pushd", Some(target), _) => {
                self.pushed.push(folder);
                self.folder = target;
            }
            ("popd", ..) => self.folder = self.pushed.pop().unwrap_or(folder),
            ("alias", _, Some((alias, meaning))) if !meaning.is_empty() => {
                self.aliases.insert(alias.clone(), meaning.to_vec());
            }
            _ => {}
        }
        if command.usage() == Some(Usage::OpenLater) {
            self.note_paths(&command, self.top);
        }
    }

    fn rule(&mut self, statement: &Statement<'_>) {
        let Some(body) = statement.rule_body() else { return };
        let rule = RuleText::new(&body.text, body.start, statement.words[0] == "gp");
        for call in rule.calls().iter().filter(|call| call.function == "cmd") {
            // A command whose name is computed could be any.
            self.writes_files |= call.arguments.first() == Some(&None);
            let words = call.arguments.iter().map(|word| word.as_deref().unwrap_or("computed"));
            for statement in Statements::new(&words.collect::<Vec<_>>().join(" ")) {
                let command = self.resolve(&statement);
                self.note_paths(&command, self.top);
            }
        }
    }

    fn resolve(&self, statement: &Statement<'_>) -> ResolvedCommand {
        let as_meant =
            |(word, (_, written)): (&String, &(usize, &str))| match lost_backslash(written) {
                Some(_) => written.trim_matches('"').to_owned(),
                None => word.clone(),
            };
        let words: Vec<_> = statement.words.iter().zip(&statement.written).map(as_meant).collect();
        let built_in = ALIASES.iter().find(|(alias, _)| *alias == words[0]);
        let built_in = built_in.map(|(_, words)| words.iter().copied().map(String::from).collect());
        let meaning = self.aliases.get(&words[0]).cloned().or(built_in);
        ResolvedCommand::new(meaning.unwrap_or_default(), &words)
    }

    /// Records where a command's paths lead from `folder`, and gives the first.
    fn note_paths(&mut self, command: &ResolvedCommand, folder: &Path) -> Option<PathBuf> {
        let access = command.access()?;
        self.writes_files |= matches!(access.usage, Usage::Write | Usage::OpenLater);
        let path = clean(folder.join(portable(&command.arguments[access.paths[0]])));
        self.named.push((access.usage, path.clone()));
        Some(path)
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
                    source ../jo's.soar # why\npopd\nsp {unclosed\nload file ./sub\\d.soar\n\
                    alias get load f; chdir x\\ y; get e.soar";
        let expected =
            ["p/a.soar", "p/my dir/b c.soar", "p/jo's.soar", "p/sub/d.soar", "p/x y/e.soar"];
        assert_eq!(
            sourced_files(Path::new("p/top.soar"), text.as_bytes()),
            expected.map(PathBuf::from)
        );
    }

    #[test]
    fn a_write_is_noticed_however_it_is_spelt_and_not_in_a_comment_or_a_string() {
        let writes = |text: &str| Scan::of("a".as_ref(), text.as_bytes(), "".as_ref()).writes_files;
        let rule = |action: &str| format!("sp {{a (state <s> ^b <c>) --> {action}}}");
        for text in [
            rule("( cmd command-to-file |out.txt| echo hi)"),
            rule("(write ( # why\n cmd |ctf out.txt echo hi|))"),
            rule("(cmd ctf (concat <c> |.txt|) stats)"),
            rule("(cmd <c> x)"),
            rule(r"(|c\md| ctf out.txt echo hi)"),
            r#"sp "a (state <s> ^b <c>) --> (c\md ctf out.txt echo hi)""#.to_owned(),
            "ou l a.txt".to_owned(),
            "smem -s pat a.db".to_owned(),
            "epmem --b a.db".to_owned(),
        ] {
            assert!(writes(&text), "{text}");
        }
        for text in [
            rule("(write |(cmd ctf a echo)|)"),
            rule("# (cmd ctf a echo)\n (cmd print <c>)"),
            "smem --get path".to_owned(),
        ] {
            assert!(!writes(&text), "{text}");
        }
    }
}
