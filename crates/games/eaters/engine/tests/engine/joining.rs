use eaters_engine::{AddEaterError, Color, Map, Newcomer, Position, Seed, World};

use crate::{endless, game, game_on, play, scores};

#[test]
fn eaters_are_named_for_their_colours_in_order() {
    let world = game("@@@@@@@");
    let names: Vec<_> = world.eaters().iter().map(|eater| eater.name()).collect();
    assert_eq!(names, ["red", "blue", "yellow", "green", "purple", "black", "orange"]);
}

#[test]
fn food_under_a_start_is_destroyed_and_scores_nothing() {
    let mut world = game("b");
    world.add_eater(Newcomer::default()).unwrap();
    play(&mut world, ".");
    assert_eq!((scores(&world), world.food_left()), (vec![0], 0));
}

#[test]
fn a_refused_eater_gets_an_error_and_changes_nothing() {
    let (new, at) = (Newcomer::default, |x| Position::new(x, 0));
    for (drawing, newcomer, error) in [
        ("@@@@@@@n", new(), AddEaterError::Full),
        ("@n", new().colored(Color::Red), AddEaterError::ColorTaken(Color::Red)),
        ("@n", new().named("red"), AddEaterError::NameTaken("red".into())),
        ("@n", new().named("a\nb"), AddEaterError::BadName("a\nb".into())),
        ("@n", new().at(at(2)), AddEaterError::OffBoard(at(2))),
        ("@n", new().at(at(0)), AddEaterError::Occupied(at(0))),
        ("#n", new().at(at(0)), AddEaterError::Occupied(at(0))),
        ("@#", new(), AddEaterError::NoRoom),
    ] {
        let mut world = game(drawing);
        assert_eq!(world.add_eater(newcomer), Err(error));
        assert_eq!(world, game(drawing));
    }
}

#[test]
fn a_preferred_start_gives_way() {
    let mut world = game("#n");
    world.add_eater(Newcomer::default().preferring(Position::new(0, 0))).unwrap();
    assert_eq!(world.to_string(), "#@\n");
}

#[test]
fn the_last_free_cell_of_a_large_board_is_found() {
    let walls = format!("{}\n", "#".repeat(99)).repeat(49);
    let map: Map = format!("{walls}{0}.{0}\n{walls}", "#".repeat(49)).parse().unwrap();
    let mut world = World::new(&map, endless(), Seed(1));
    world.add_eater(Newcomer::default()).unwrap();
    assert_eq!(world.eaters()[0].position(), Position::new(49, 49));
}

#[test]
fn random_starts_are_even_and_keep_off_the_rim() {
    let (map, mut counts) = (".....\n.....\n.....".parse().unwrap(), [0; 5]);
    for seed in 0..900 {
        let mut world = game_on(&map, endless(), seed);
        world.add_eater(Newcomer::default()).unwrap();
        counts[world.eaters()[0].position().x as usize] += 1;
    }
    assert!(matches!(counts, [0, 255..345, 255..345, 255..345, 0]), "{counts:?}");
}

#[test]
fn a_name_and_colour_are_free_again_once_their_eater_leaves() {
    let mut world = game("@n@n");
    play(&mut world, "e,.");
    assert_eq!(world.remove_eater(Color::Red).unwrap().score(), 5);
    assert_eq!(world.add_eater(Newcomer::default().named("red")), Ok(Color::Red));
    play(&mut world, "e,.");
    assert_eq!((world.to_string(), scores(&world)), ("@..@\n".into(), vec![5, 0]));
}
