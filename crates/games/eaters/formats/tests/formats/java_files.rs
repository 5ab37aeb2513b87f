//! The files that come with Java Eaters, in `$EATERS_SHARED/eaters/java-files`.

use std::path::PathBuf;

use eaters_engine::{FoodRule, Kind, Map, Newcomer, Rules, Seed, Stream, World, players::Builtin};
use eaters_formats::Loader;

use crate::warnings;

fn java_file(name: &str) -> PathBuf {
    let shared = std::env::var_os("EATERS_SHARED").expect("EATERS_SHARED is set");
    PathBuf::from(shared).join("eaters/java-files").join(name)
}

#[test]
#[ignore = "needs EATERS_SHARED"]
fn all_fifteen_maps_load_and_play_with_the_standard_kinds() {
    let mut loader = Loader::new();
    let paths = java_file("maps").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let maps: Vec<Map> = paths.filter(|p| p.is_file()).map(|p| loader.map(p).unwrap()).collect();
    assert_eq!((maps.len(), warnings(&mut loader)), (15, vec![]));
    for map in maps {
        for (_, kind) in map.board.kinds() {
            assert_eq!(Some(kind), Kind::standard(kind.glyph()).as_ref());
        }
        let mut world = World::new(&map, Rules::default().with_turns(50), Seed(1));
        let color = world.add_eater(Newcomer::default()).unwrap();
        let mut player = Builtin::ALL.last().unwrap().player(Seed(1).dice(Stream::Player(color)));
        while !world.is_over() {
            world.step(&[player.act(&world.view(color).unwrap())]);
        }
        assert!(world.eaters()[0].score() >= 0, "{world}");
    }
}

#[test]
#[ignore = "needs EATERS_SHARED"]
fn javas_default_map_makes_the_same_boards_as_the_built_in_one() {
    let map = Loader::new().map(java_file("maps/random-walls.txt")).unwrap();
    assert_eq!(map.generate(Seed(3)).to_string(), Map::default().generate(Seed(3)).to_string());
}

#[test]
#[ignore = "needs EATERS_SHARED"]
fn the_stock_config_and_script_load() {
    let mut loader = Loader::new();
    let config = loader.config(java_file("eaters.cnf")).unwrap();
    assert_eq!((config.map, config.rules.ending.food), (Map::default(), FoodRule::End));
    let script = loader.script(java_file("eswn.txt")).unwrap();
    assert_eq!(script.iter().map(ToString::to_string).collect::<String>(), "eswn");
    assert_eq!(warnings(&mut loader), [""; 0]);
}
