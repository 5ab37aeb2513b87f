//! `eaters maps`.

use std::path::PathBuf;

use eaters_arena::{Game, GameName, with_game};
use eaters_engine::{Seed, World};
use eaters_formats::{BuiltinMap, draw_map};
use eaters_render::eaters::{board_text, key_text};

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

/// List the built-in maps, or draw a map.
///
/// Anywhere but on a terminal, a map is drawn as a file that --map can read.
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
        if self.game.get() != GameName::of::<World>() {
            return with_game!(self.game.get(), G => self.show::<G>());
        }
        let Some(name) = self.map else { return list() };
        let map = World::on_map(&Default::default(), &name)?.map;
        let (board, terminal) = (map.generate(self.seed), Screen::on_stdout().terminal());
        let drawing = if console::user_attended() {
            board_text(&board, &map.starts, terminal) + &key_text(&board, terminal)
        } else {
            draw_map(&board, &map.starts)
        };
        output::print(drawing.trim_end()).map(|()| Verdict::Passed)
    }

    /// For a game whose maps come in one size, and need no key.
    fn show<G: Game>(&self) -> Result<Verdict> {
        let text = match &self.map {
            Some(map) => G::start(&G::on_map(&Default::default(), map)?, self.seed)?.to_string(),
            None => {
                let row =
                    |(name, description): (&str, &str)| [name, description].map(str::to_owned);
                table(["name", "what it is"], G::maps().into_iter().map(row))
            }
        };
        output::print(text.trim_end()).map(|()| Verdict::Passed)
    }
}

fn list() -> Result<Verdict> {
    let row = |map: &BuiltinMap| {
        let board = map.map().board;
        let any = if map.is_resizable() { " or any" } else { "" };
        let size = format!("{}x{}{any}", board.width() - 2, board.height() - 2);
        [map.name().to_owned(), size, map.description().to_owned()]
    };
    output::print(table(["name", "size", "what it is"], BuiltinMap::ALL.iter().map(row)))?;
    output::note("\nDraw one with `eaters maps NAME`, or in another size with NAME:WIDTHxHEIGHT.");
    Ok(Verdict::Passed)
}
