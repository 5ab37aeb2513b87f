//! `eaters maps`.

use std::path::{Path, PathBuf};

use eaters_arena::{AnySetup, GameName};
use eaters_game::{MapInfo, SetupError};
use eaters_grid::Seed;

use crate::{
    failure::{Result, Verdict},
    flags::GameFlag,
    output,
    screen::Screen,
    table::table,
};

const EXAMPLES: &str = "\
Examples:
  eaters maps
  eaters maps random-walls:31x9 --seed 4
  eaters maps random-walls > mine.txt
  eaters maps --game tanksoar";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Maps {
    /// The map to draw: a built-in one or a file.
    #[arg(value_name = "NAME|FILE")]
    map: Option<PathBuf>,
    /// The seed for whatever the map leaves to chance.
    #[arg(long, value_name = "N", default_value_t)]
    seed: Seed,
    #[command(flatten)]
    game: GameFlag,
}

impl Maps {
    pub(crate) fn run(self) -> Result<Verdict> {
        let game = self.game.get().name;
        match &self.map {
            Some(word) => draw(game, word, self.seed),
            None => list(&game.maps()),
        }?;
        Ok(Verdict::Passed)
    }
}

fn draw(game: GameName, word: &Path, seed: Seed) -> Result<()> {
    let setup = AnySetup::usual(game).with_map(&game.find_map(word, Path::new(""))?)?;
    let terminal = console::user_attended().then(|| Screen::on_stdout().terminal());
    let drawing = setup.map_text(seed, terminal).map_err(SetupError::from)?;
    output::print(drawing.trim_end())
}

fn list(maps: &[MapInfo]) -> Result<()> {
    if maps.iter().all(|map| map.size.is_none()) {
        let row = |map: &MapInfo| [map.name, map.description].map(str::to_owned);
        return output::print(table(["name", "what it is"], maps.iter().map(row)).trim_end());
    }
    let row = |map: &MapInfo| {
        [map.name, map.size.as_deref().unwrap_or_default(), map.description].map(str::to_owned)
    };
    output::print(table(["name", "size", "what it is"], maps.iter().map(row)))?;
    output::note("\nDraw one with `eaters maps NAME`, or in another size with NAME:WIDTHxHEIGHT.");
    Ok(())
}
