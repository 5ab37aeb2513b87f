//! Java Eaters' maps.

use eaters_engine::{Board, BoardError, Cell, KindId, Map, WallOdds};
use eaters_files::{
    FileError, Source, java,
    java::{Settings, Word},
};

use super::objects;

/// A map may list more ids than a board has kinds, since explosions are listed too.
const MAX_IDS: usize = 2 * Board::MAX_KINDS;

/// The ids that a map lists. Those of explosions stand for nothing.
type Legend = Vec<(String, Option<KindId>)>;

pub(crate) fn read(source: &Source<'_>) -> Result<Map, FileError> {
    let settings = java::parse_map(source)?;
    let size = settings.require("cells.size", "17")?;
    let side = size.word()?.number(1..=Board::MAX_SIDE)?;
    let mut map = Map::from(Board::new(side, side).map_err(|cause| size.error(cause))?);
    let legend = read_legend(&settings, &mut map.board)?;

    let kinds = || map.board.kinds().map(|(_, kind)| kind);
    let random = |key, is_possible: bool, needs| match settings.get(key) {
        Some(setting) if setting.flag()? => {
            if is_possible {
                Ok(true)
            } else {
                Err(setting.error(format!("`{key}` needs {needs} among the `objects`")))
            }
        }
        _ => Ok(false),
    };
    let random_walls = random("cells.random_walls", kinds().any(|kind| kind.blocks), "a wall")?;
    map.random_food = random("cells.random_food", kinds().any(|kind| kind.edible), "a food")?;
    map.random_walls = random_walls.then(WallOdds::default);

    let is_all_random = random_walls && map.random_food;
    let set = |at, word: &Word<'_>| cell(word, &legend).map(|cell| map.board.set(at, cell));
    let rows = if is_all_random { Ok(()) } else { java::read_cells(&settings, side, set) };
    settings.warn_of_unused(|key| {
        let row = key.strip_prefix("cells.rows.")?.parse::<usize>().ok()?;
        if is_all_random {
            Some("rows are ignored when both walls and food are random".to_owned())
        } else {
            (row >= side).then(|| format!("the last row is {}", side - 1))
        }
    });
    rows.map(|()| map)
}

/// Gives `board` the kinds that the map lists.
fn read_legend(settings: &Settings<'_>, board: &mut Board) -> Result<Legend, FileError> {
    let source = java::object_file(settings)?;
    let listed = settings.require("objects", "[w, n, b]")?;
    if listed.count() > MAX_IDS {
        return Err(listed.error(BoardError::TooManyKinds));
    }
    let objects = Settings::parse(&source)?;

    let mut ids = Vec::new();
    for id in listed.words() {
        if ids.iter().all(|(known, _)| *known != id.text) {
            let kind = objects::kind(&objects, &id)?.map(|kind| board.add_kind(kind));
            ids.push((id.text.to_string(), kind.transpose().map_err(|cause| id.error(cause))?));
        }
    }
    Ok(ids)
}

fn cell(word: &Word<'_>, legend: &Legend) -> Result<Cell, FileError> {
    java::objects_in(word, legend)
        .try_fold(Cell::EMPTY, |cell, kind| Ok(kind?.map_or(cell, |kind| cell.with(kind))))
}
