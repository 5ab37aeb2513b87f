//! Maps: built-in ones, drawn ones, and those of Java TankSoar with their object files.

use eaters_files::{
    FileError, Files, MapSource, Source,
    java::{self, Settings, Word},
};
use tanksoar_engine::{Board, Cell, DrawingError, Map, MapError, Rules, Seed, TooFewCells, World};

use crate::setup::Setup;

/// This is far more ids than an object file has use for.
const MAX_IDS: usize = 100;

pub(crate) struct BuiltIn {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    drawing: &'static str,
}

/// The default comes first.
pub(crate) const BUILT_IN: [BuiltIn; 4] = [
    BuiltIn {
        name: "outpost",
        description: "Corridors and small rooms, like the tutorial's map",
        drawing: include_str!("../maps/outpost.txt"),
    },
    BuiltIn {
        name: "pillars",
        description: "Open ground with a little cover, where shots are long",
        drawing: include_str!("../maps/pillars.txt"),
    },
    BuiltIn {
        name: "quarters",
        description: "Four rooms, and a narrow door between each two",
        drawing: include_str!("../maps/quarters.txt"),
    },
    BuiltIn {
        name: "duel",
        description: "A small yard that is the same in every game, with two starts face to face",
        drawing: include_str!("../maps/duel.txt"),
    },
];

impl BuiltIn {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        BUILT_IN.iter().find(|map| map.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn map(&self) -> Map {
        self.drawing.parse().expect("the tests load every built-in map")
    }
}

/// A game on a map, if that has room for the chargers, the packs and a tank.
pub(crate) fn with_room(map: Map, rules: Rules) -> Result<Setup, TooFewCells> {
    World::new(&map, rules, Seed(0)).map(|_| Setup::new(map, rules))
}

/// A game on a built-in map, or on the one in a file.
pub(crate) fn load(files: &Files, map: &MapSource, rules: Rules) -> Result<Setup, FileError> {
    match map {
        MapSource::BuiltIn(name) => {
            let one_size = || FileError::new(name, "TankSoar's built-in maps have one size each");
            let map = BuiltIn::named(name).ok_or_else(one_size)?.map();
            with_room(map, rules).map_err(|cause| FileError::new(name, cause))
        }
        MapSource::File(path) => read(&files.read(path)?, rules),
    }
}

/// These rules, less those that a Java map's object file can set, which must go when that map does.
pub(crate) fn without_object_rules(mut rules: Rules) -> Rules {
    let usual = Rules::default();
    rules.charger_energy = usual.charger_energy;
    rules.charger_health = usual.charger_health;
    rules.pack_missiles = usual.pack_missiles;
    rules.hit_health = usual.hit_health;
    rules.hit_energy = usual.hit_energy;
    rules.missile_sprint_age = usual.missile_sprint_age;
    rules
}

/// A game on the map in a file. A Java map's object file sets some of the rules.
pub(crate) fn read(source: &Source<'_>, mut rules: Rules) -> Result<Setup, FileError> {
    let map = if source.is_java_map() {
        read_java(source, &mut rules)?
    } else {
        let refuse = |error: DrawingError| source.error_on(error.line, error.column, error.fault);
        source.text.parse().map_err(refuse)?
    };
    with_room(map, rules).map_err(|cause| FileError::new(&source.path, cause))
}

fn read_java(source: &Source<'_>, rules: &mut Rules) -> Result<Map, FileError> {
    let settings = java::parse_map(source)?;
    let side = settings.require("cells.size", "16")?.word()?.number(1..=Board::MAX_SIDE)?;
    let legend = read_legend(&settings, rules)?;
    let edges = [0, side as i32 - 1];
    let mut cells = Vec::new();
    let rows = java::read_cells(&settings, side, |at, word| {
        let cell = cell(word, &legend)?;
        if cell != Cell::Wall && (edges.contains(&at.x) || edges.contains(&at.y)) {
            return Err(word.error(MapError::OpenEdge(at)));
        }
        cells.push(cell);
        Ok(())
    });
    settings.warn_of_unused(|key| match key.strip_prefix("cells.rows.") {
        Some(row) => {
            (row.parse::<usize>().ok()? >= side).then(|| format!("the last row is {}", side - 1))
        }
        None => key.contains("random_").then(|| "TankSoar generates no maps".to_owned()),
    });
    rows.and_then(|()| Map::new(side, cells).map_err(|cause| FileError::new(&source.path, cause)))
}

fn read_legend(map: &Settings<'_>, rules: &mut Rules) -> Result<Vec<(String, Cell)>, FileError> {
    let source = java::object_file(map)?;
    let listed = map.require("objects", "[g, t, r, e, h, m, M]")?;
    if listed.count() > MAX_IDS {
        return Err(listed.error(format!("a map has at most {MAX_IDS} kinds of object")));
    }
    let objects = Settings::parse(&source)?;
    listed.words().map(|id| Ok((id.text.to_string(), read_object(&objects, &id, rules)?))).collect()
}

/// What an object makes of its cell. Those that are only drawn, or that fly, leave it bare.
fn read_object(
    objects: &Settings<'_>,
    id: &Word<'_>,
    rules: &mut Rules,
) -> Result<Cell, FileError> {
    let properties = java::properties(objects, id)?;
    let find = |name| properties.iter().find(|(key, _)| *key == name).map(|(_, setting)| setting);
    let number =
        |name, least| find(name).map_or(Ok(0), |setting| setting.word()?.number(least..=i32::MAX));
    if find("block").is_some() {
        Ok(Cell::Wall)
    } else if find("edible").or(find("box")).is_some() {
        Err(id.error(format!("`{}` is food or a box, so this map is for Eaters", id.text)))
    } else if let Some(charger) = find("charger") {
        match (find("energy"), find("health")) {
            (Some(_), None) => rules.charger_energy = number("energy", i32::MIN)?,
            (None, Some(_)) => rules.charger_health = number("health", i32::MIN)?,
            _ => return Err(charger.error("a charger has either `energy` or `health`")),
        }
        Ok(if find("energy").is_some() { Cell::EnergyCharger } else { Cell::HealthCharger })
    } else if find("missiles").is_some() {
        rules.pack_missiles = number("apply.missiles", 0)? as u32;
        Ok(Cell::Pack)
    } else {
        if find("missile").is_some() {
            rules.hit_health = number("apply.health", i32::MIN)?;
            rules.hit_energy = number("apply.energy", i32::MIN)?;
            // Java counts four phases, and takes the second and third in one turn.
            let phase = number("update.fly-missile", 0)? as usize % 4;
            rules.missile_sprint_age = [2, 1, 4, 3][phase];
        }
        Ok(Cell::Floor)
    }
}

fn cell(word: &Word<'_>, legend: &[(String, Cell)]) -> Result<Cell, FileError> {
    java::objects_in(word, legend).try_fold(Cell::Floor, |cell, object| match (cell, *object?) {
        (Cell::Wall, _) | (_, Cell::Wall) => Ok(Cell::Wall),
        (Cell::Floor, only) | (only, Cell::Floor) => Ok(only),
        _ => Err(word.error("a cell holds at most one charger or missile pack")),
    })
}
