//! Finding players by name.

use std::{collections::HashMap, fs::File, io, path::Path};

use eaters_game::PlayerError;

use crate::{
    games::{AnyBotSpec, GameName},
    player::{Player, PlayerKind, Source},
};

/// Gives the text of a file under `examples/agents`, which only the program's own package holds.
type ExampleFiles = fn(&str) -> Option<&'static str>;

/// Turns the words of a command line or a scenario into the players of one game.
#[derive(Clone, Copy, Debug)]
pub struct Roster {
    game: GameName,
    example_files: ExampleFiles,
}

impl Roster {
    /// A roster of the game's bots.
    pub fn new(game: GameName) -> Self {
        Self { game, example_files: |_| None }
    }

    /// This roster with those of the game's examples whose files are at hand.
    pub fn with_examples(self, example_files: ExampleFiles) -> Self {
        Self { example_files, ..self }
    }

    /// The game whose players it has.
    pub fn game(&self) -> GameName {
        self.game
    }

    /// The names of the Soar agents that need no file.
    pub fn examples(&self) -> Vec<&'static str> {
        let names = self.game.info().examples.iter().map(|example| example.name);
        names.filter(|name| self.example(name).is_some()).collect()
    }

    /// The names of the built-in players that are not Soar agents.
    pub fn bots(&self) -> Vec<&'static str> {
        self.game.bots()
    }

    /// The names of all the built-in players.
    pub fn names(&self) -> Vec<&'static str> {
        [self.bots(), self.examples()].concat()
    }

    /// The player that `word` names: a built-in one, one of the game's own kinds such as
    /// `script:FILE` or `cmd:COMMAND`, or else a Soar file. Relative paths start from `folder`.
    pub fn player(&self, word: &str, folder: &Path) -> Result<Player, PlayerError> {
        let path = folder.join(word);
        // Somebody else may have chosen a file's name, so it must never start a program.
        if let Some(bot) = AnyBotSpec::parse(self.game, word, folder)?
            && !(bot.starts_processes() && path.symlink_metadata().is_ok())
        {
            return Ok(Player::new(word, PlayerKind::Bot(bot)));
        }
        if let Some(example) = self.example(word) {
            return Ok(example);
        }
        if path.is_dir() {
            return Err(PlayerError::Folder(path));
        }
        match check_readable(&path) {
            Ok(()) => Ok(Player { label: word.to_owned(), ..Player::soar(path) }),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(PlayerError::Unknown {
                word: word.to_owned(),
                advice: self.advice(word, &path),
            }),
            Err(cause) => Err(PlayerError::Unreadable { path, cause }),
        }
    }

    fn example(&self, word: &str) -> Option<Player> {
        let mut examples = self.game.info().examples.iter();
        let example = examples.find(|example| example.name.eq_ignore_ascii_case(word))?;
        let rules = example.files.iter().copied().map(self.example_files).collect::<Option<_>>()?;
        Some(Player::new(example.name, PlayerKind::Soar(Source::Text(rules))))
    }

    fn advice(&self, word: &str, path: &Path) -> String {
        let mut advice = suggestion(word, path, &self.names());
        for other in GameName::ALL.iter().filter(|&&other| other != self.game) {
            let game = other.info();
            let is_example = game.examples.iter().any(|example| example.name == word);
            if is_example || other.bots().contains(&word) {
                advice += &format!("\n{} (`--game {}`) has one.", game.title, game.name);
                break;
            }
        }
        advice
    }
}

fn check_readable(path: &Path) -> io::Result<()> {
    // Opening a pipe would wait for its other end.
    if path.metadata()?.is_file() {
        File::open(path)?;
    }
    Ok(())
}

fn suggestion(word: &str, path: &Path, names: &[&str]) -> String {
    let folder = path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let files = folder.read_dir().into_iter().flatten().flatten();
    let files = files.map(|file| Path::new(word).with_file_name(file.file_name()));
    // Notepad adds `.txt` unasked.
    let bare = |text: &str| text.to_lowercase().trim_end_matches(".txt").to_owned();
    let candidates = files
        .map(|file| file.display().to_string())
        .filter(|file| bare(file).ends_with(".soar"))
        .chain(names.iter().map(|&name| name.to_owned()));
    let stem = |text: &str| bare(text).trim_end_matches(".soar").to_owned();
    let by_stem: HashMap<_, _> = candidates.map(|name| (stem(&name), name)).collect();
    let written = stem(word);
    let meant = eaters_wording::nearest(&written, by_stem.keys().map(String::as_str));
    match by_stem.get(meant.unwrap_or(&written)) {
        Some(nearest) => format!("Did you mean `{nearest}`?"),
        None if names.is_empty() => "Give the path of a Soar file.".to_owned(),
        None => format!("Give the path of a Soar file, or one of: {}.", names.join(", ")),
    }
}
