//! The students' copy of a scenario, which holds nothing of its hidden cases.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use eaters_files::{FileError, Files, java};
use soar_sml::host::{Project, named_files};
use toml::Spanned;
use toml_edit::{
    Array, ArrayOfTables, Decor, DocumentMut, Item, KeyMut, RawString, Table,
    visit_mut::{self, VisitMut},
};

use super::{ScenarioFile, keys::CaseKeys, reader::Result};

impl ScenarioFile {
    /// The scenario without its hidden cases, and the files that the other cases need. Each comes
    /// with its path in the copy, and the scenario is first. It is in a subfolder if it names files
    /// above its own folder.
    pub fn students_copy(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let cases = self.keys.case.iter().map(Spanned::get_ref);
        let shown: Vec<_> = cases.filter(|case| !case.hidden).collect();
        if shown.is_empty() {
            return Err(FileError::new(&self.path, "there is no case that students may see"));
        }
        let mut needed = BTreeSet::new();
        for case in shown {
            needed.extend(self.files_of(case)?.iter().map(|file| whole_path(file)));
        }
        if let Some(world) = self.known_game()?.program(self.folder()) {
            needed.extend(world.own_files().iter().map(|file| whole_path(file)));
        }
        let own_path = whole_path(&self.path);
        // A loader may name the scenario itself, which must not be copied as it is.
        needed.remove(&own_path);

        let holds_all = |folder: &&Path| needed.iter().all(|file| file.starts_with(folder));
        let top = own_path.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
        let in_copy = |file: &Path| file.strip_prefix(top).unwrap_or(file).to_owned();
        let mut copy = vec![(in_copy(&own_path), self.students_text()?.into_bytes())];
        for file in &needed {
            let contents = fs::read(file).map_err(|cause| FileError::new(file, cause))?;
            copy.push((in_copy(file), contents));
        }
        Ok(copy)
    }

    /// The text of the file without its hidden cases and their comments.
    fn students_text(&self) -> Result<String> {
        let is_hidden: Vec<_> = self.keys.case.iter().map(|case| case.get_ref().hidden).collect();
        if !is_hidden.contains(&true) && !says_hidden(&self.text) {
            return Ok(self.text.clone());
        }
        let mut document: DocumentMut =
            self.text.parse().map_err(|cause| FileError::new(&self.path, cause))?;
        match document.get_mut("case") {
            Some(Item::ArrayOfTables(tables)) => keep_shown_tables(tables, &is_hidden),
            Some(Item::Value(toml_edit::Value::Array(list))) => keep_shown_values(list, &is_hidden),
            _ => {}
        }
        CommentedOutCases.visit_document_mut(&mut document);
        if is_hidden.last() == Some(&true) || document.trailing().as_str().is_some_and(says_hidden)
        {
            document.set_trailing("");
        }
        Ok(document.to_string().trim_start().to_owned())
    }

    /// The files that a case reads, by their paths from the working directory.
    fn files_of(&self, case: &CaseKeys) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for word in case.paths() {
            if paths_in(word.get_ref()).iter().any(|path| path.has_root()) {
                return Err(self.error(word, NOT_THEIRS));
            }
        }
        if let Some(map) = &case.map {
            files.extend(map_files(&self.folder().join(map.get_ref())));
        }
        for word in case.opponents.iter().flat_map(Spanned::get_ref) {
            for path in paths_in(word.get_ref()) {
                for (file, contents) in Project::read(&self.folder().join(path)).files {
                    files.extend(named_files(&file, &contents));
                    files.push(file);
                }
            }
        }
        for excerpt in self.fixtures(case)?.excerpts {
            if excerpt.start.file.has_root() {
                return Err(self.error(&case.name, NOT_THEIRS));
            }
            files.push(self.folder().join(excerpt.start.file));
        }
        files.retain(|file| file.is_file());
        Ok(files)
    }
}

const NOT_THEIRS: &str =
    "students would not find a file by its full path: write its path from the scenario's folder";

/// The paths that may be in a word that names a map or a player, such as `script:moves.txt`.
fn paths_in(word: &str) -> Vec<&Path> {
    match word.split_once(':') {
        // The program's own path, which comes first, may be a full one.
        Some(("cmd", line)) => {
            let words =
                line.split_whitespace().map(|word| Path::new(word.trim_matches(['"', '\''])));
            words.filter(|path| !path.has_root()).collect()
        }
        Some(("script", file)) => vec![Path::new(file)],
        _ => vec![Path::new(word)],
    }
}

/// A map's file, and the file of its objects if it is one of Java's.
fn map_files(map: &Path) -> Vec<PathBuf> {
    let objects = || {
        let files = Files::default();
        let source = files.read(map).ok()?;
        let settings = java::Settings::parse(&source).ok()?;
        Some(java::object_file(&settings).ok()?.path.clone())
    };
    [map.to_owned()].into_iter().chain(objects()).collect()
}

fn whole_path(file: &Path) -> PathBuf {
    path_clean::clean(std::path::absolute(file).unwrap_or_else(|_| file.to_owned()))
}

fn says_hidden(text: &str) -> bool {
    text.replace([' ', '\t'], "").contains("hidden=true")
}

/// Drops each stretch of comments that holds a hidden case which has been commented out.
struct CommentedOutCases;

impl CommentedOutCases {
    fn drop_from(decor: &mut Decor) {
        if decor.prefix().and_then(RawString::as_str).is_some_and(says_hidden) {
            decor.clear();
        }
    }
}

impl VisitMut for CommentedOutCases {
    fn visit_table_mut(&mut self, table: &mut Table) {
        Self::drop_from(table.decor_mut());
        visit_mut::visit_table_mut(self, table);
    }

    fn visit_table_like_kv_mut(&mut self, mut key: KeyMut<'_>, item: &mut Item) {
        Self::drop_from(key.leaf_decor_mut());
        self.visit_item_mut(item);
    }
}

/// A comment belongs to the case that it touches from above. Any other comment next to a hidden
/// case may be about that case, and goes too.
fn keep_shown_tables(tables: &mut ArrayOfTables, is_hidden: &[bool]) {
    for (index, table) in tables.iter_mut().enumerate().skip(1) {
        if is_hidden[index - 1] {
            let above = table.decor().prefix().and_then(RawString::as_str).unwrap_or_default();
            let own = own_comments(above);
            table.decor_mut().set_prefix(own);
        }
    }
    let mut flags = is_hidden.iter();
    tables.retain(|_| flags.next() == Some(&false));
}

/// Of the lines between a hidden case and the next, those that are only the next one's.
fn own_comments(between: &str) -> String {
    let lines: Vec<_> = between.lines().collect();
    let last_blank = lines.iter().rposition(|line| line.trim().is_empty());
    let own = last_blank.map_or(&[][..], |blank| &lines[blank + 1..]);
    [&[""], own, &[""]].concat().join("\n")
}

/// In a list written between brackets, nothing says which case a comment is about, so all go.
fn keep_shown_values(list: &mut Array, is_hidden: &[bool]) {
    let mut flags = is_hidden.iter();
    list.retain(|_| flags.next() == Some(&false));
    for case in list.iter_mut() {
        case.decor_mut().set_prefix("\n  ");
        case.decor_mut().set_suffix("");
    }
    list.set_trailing("\n");
    list.decor_mut().set_suffix("");
}
