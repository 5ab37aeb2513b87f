//! Finding players by name.

use std::{collections::BTreeMap, fs::File, io, marker::PhantomData, path::Path};

use crate::{
    each_game,
    error::PlayerError,
    game::Game,
    player::{Mind, Player, Source},
};

/// A Soar agent that comes with a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    /// The word that names it.
    pub name: &'static str,
    /// The text of its file.
    pub rules: &'static str,
}

/// Turns the words of a command line or a scenario into players.
#[derive(Clone, Copy, Debug)]
pub struct Roster<G> {
    examples: &'static [Example],
    game: PhantomData<G>,
}

impl<G: Game> Roster<G> {
    /// A roster of the game's built-in players, and of these agents.
    pub const fn new(examples: &'static [Example]) -> Self {
        Self { examples, game: PhantomData }
    }

    /// The Soar agents that need no file.
    pub fn examples(&self) -> &'static [Example] {
        self.examples
    }

    /// The names of the built-in players that are not Soar agents.
    pub fn built_in(&self) -> Vec<&'static str> {
        G::native_names()
    }

    /// The player that `word` names: a built-in one, one of the game's own kinds such as
    /// `script:FILE` or `cmd:COMMAND`, or else a Soar file. Relative paths start from `folder`.
    ///
    /// # Errors
    /// If there is no such player, or its file cannot be read.
    pub fn player(&self, word: &str, folder: &Path) -> Result<Player<G>, PlayerError> {
        if let Some(native) = G::parse_native(word, folder) {
            return Ok(Player::new(word, Mind::Native(native?)));
        }
        if let Some(example) = self.examples.iter().find(|it| it.name.eq_ignore_ascii_case(word)) {
            return Ok(Player::new(example.name, Mind::Soar(Source::Text(example.rules.into()))));
        }
        let path = folder.join(word);
        if path.is_dir() {
            return Err(PlayerError::Folder(path));
        }
        // Opening a pipe would wait for its other end.
        match path.metadata().and_then(|it| it.is_file().then(|| File::open(&path)).transpose()) {
            Ok(_) => Ok(Player { label: word.to_owned(), ..Player::soar(path) }),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(PlayerError::Unknown {
                word: word.to_owned(),
                advice: self.advice(word, &path),
            }),
            Err(cause) => Err(PlayerError::Unreadable { path, cause }),
        }
    }

    fn advice(&self, word: &str, path: &Path) -> String {
        let has_player = each_game!(Other => {
            let mut names = Other::native_names().into_iter().chain(Other::EXAMPLES.iter().map(|it| it.0));
            (Other::NAME, Other::TITLE, Other::NAME != G::NAME && names.any(|name| name == word))
        });
        let other_game = has_player.into_iter().find(|(.., has_it)| *has_it);
        let other_game =
            other_game.map(|(name, title, _)| format!("\n{title} (`--game {name}`) has one."));
        let mut names = self.built_in();
        names.extend(self.examples.iter().map(|example| example.name));
        suggestion(word, path, &names) + &other_game.unwrap_or_default()
    }
}

fn suggestion(word: &str, path: &Path, names: &[&str]) -> String {
    let folder = path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let files = folder.read_dir().into_iter().flatten().flatten();
    let files = files.map(|file| Path::new(word).with_file_name(file.file_name()));
    let candidates = files
        .filter(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("soar")))
        .map(|file| file.display().to_string())
        .chain(names.iter().map(|&name| name.to_owned()));
    let stem = |text: &str| text.to_lowercase().trim_end_matches(".soar").to_owned();
    let by_stem: BTreeMap<_, _> = candidates.map(|it| (stem(&it), it)).collect();
    let written = stem(word);
    let meant = eaters_wording::nearest(&written, by_stem.keys().map(String::as_str));
    match by_stem.get(meant.unwrap_or(&written)) {
        Some(nearest) => format!("Did you mean `{nearest}`?"),
        None if names.is_empty() => "Give the path of a Soar file.".to_owned(),
        None => format!("Give the path of a Soar file, or one of: {}.", names.join(", ")),
    }
}
