//! Drawn maps, and what a world adds to them.

use tanksoar_engine::{
    AddTankError, Cell, Direction, Map, MapError, Newcomer, Position, Rules, Seed, World,
};

fn count(world: &World, kind: Cell) -> usize {
    world.board().cells().filter(|&(_, cell)| cell == kind).count()
}

#[test]
fn a_drawing_prints_as_it_was_read() {
    let drawing = "#######\n#@^>v<#\n#.ehm.#\n#######\n";
    let map: Map = drawing.parse().unwrap();
    assert_eq!(map.to_string(), drawing);
    assert_eq!(map.starts()[2].facing, Some(Direction::East));
    assert_eq!("\r\n  #######\r\n\t#@^>V<#  \r\n\r\n#.EHM.#\r\n#######".parse(), Ok(map));
}

#[test]
fn a_fault_is_named_with_its_line_and_column() {
    let wide = "#".repeat(257);
    for (drawing, line, column, fault) in [
        ("\n", 1, 1, MapError::Empty),
        ("####\n\n  #.n#\n####", 3, 5, MapError::Unknown('n')),
        ("####\n#.#\n####", 2, 4, MapError::Ragged { expected: 4, found: 3 }),
        ("####\n#...\n####", 2, 4, MapError::OpenEdge(Position::new(3, 1))),
        ("#@#", 1, 2, MapError::OpenEdge(Position::new(1, 0))),
        (&wide, 1, 1, MapError::TooLarge),
    ] {
        let error = drawing.parse::<Map>().unwrap_err();
        assert_eq!((error.line, error.column, error.fault), (line, column, fault));
    }
}

#[test]
fn what_a_map_lacks_is_added_and_its_starts_stay_free() {
    let map: Map = "########\n#@....m#\n########".parse().unwrap();
    for seed in 0..20 {
        let world = World::new(&map, Rules::default(), Seed(seed)).unwrap();
        let counts =
            [Cell::EnergyCharger, Cell::HealthCharger, Cell::Pack].map(|cell| count(&world, cell));
        assert_eq!(counts, [1, 1, 3]);
        assert_eq!(world.board().get(Position::new(1, 1)), Cell::Floor);
    }
}

#[test]
fn too_few_free_cells_are_an_error() {
    let small: Map = "#######\n#.....#\n#######".parse().unwrap();
    let error = World::new(&small, Rules::default(), Seed(0)).unwrap_err();
    assert!(error.to_string().contains("it has 5, and needs 5"), "{error}");

    let mut rules = Rules { packs: u32::MAX, ..Rules::default() };
    assert!(World::new(&small, rules, Seed(0)).is_err());

    rules.packs = 2;
    let mut world = World::new(&small, rules, Seed(0)).unwrap();
    world.add_tank(Newcomer::default()).unwrap();
    assert_eq!(world.add_tank(Newcomer::default()), Err(AddTankError::NoRoom(1)));
}
