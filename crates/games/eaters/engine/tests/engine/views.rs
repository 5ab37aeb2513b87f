use eaters_engine::{Color, Content, Kind, Map, Newcomer, Position, Seed, Vision, World};

use crate::{endless, game, game_on, play};

/// The words for each cell of the red eater's own row.
fn row(world: &World) -> Vec<String> {
    let view = world.view(Color::Red).unwrap();
    let cells = (-view.radius()..=view.radius()).map(|dx| view.at(dx, 0).unwrap());
    cells.map(|cell| cell.contents().map(|c| view.word(c)).collect::<Vec<_>>().join("+")).collect()
}

#[test]
fn an_eater_sees_five_by_five_through_walls() {
    let world = game("bbbbb\nbn#nb\nb#@#b\nbn#@b");
    let view = world.view(Color::Red).unwrap();
    assert_eq!(view.to_string(), "bbbbb\nbn#nb\nb#@#b\nbn#@b\n#####\n");
    assert_eq!(view.at(1, 1).unwrap().eater(), Some("blue"));
    assert!(view.at(3, 0).is_none());
}

#[test]
fn special_food_looks_plain_and_a_box_has_no_content() {
    assert_eq!(row(&game("mD@p1")), ["normalfood", "bonusfood", "eater", "empty", ""]);
}

#[test]
fn an_eater_on_food_gives_two_contents() {
    let mut world = game("@b");
    play(&mut world, "ed");
    assert_eq!(row(&world), ["wall", "empty", "eater+bonusfood", "wall", "wall"]);
}

#[test]
fn the_default_maps_border_is_sensed_as_wall() {
    let mut world = World::new(&Map::default(), endless(), Seed(1));
    world.add_eater(Newcomer::default().at(Position::new(1, 1))).unwrap();
    assert_eq!(row(&world), ["wall", "wall", "eater", "bonusfood", "normalfood"]);
}

#[test]
fn decayed_food_leaves_the_view_with_the_board() {
    let mut world = game("@d");
    play(&mut world, ". . . . .");
    assert_eq!(row(&world)[3], "empty");
}

#[test]
fn vision_can_be_set() {
    for (radius, cells) in [(0, 1), (1, 9), (50, 101 * 101)] {
        let mut rules = endless();
        rules.vision = radius.try_into().unwrap();
        let world = game_on(&"@".parse().unwrap(), rules, 1);
        assert_eq!(world.view(Color::Red).unwrap().cells().count(), cells);
    }
    assert!(Vision::try_from(51).is_err() && Vision::try_from(-1).is_err());
}

#[test]
fn made_up_foods_with_one_word_are_sensed_as_one() {
    let mut map: Map = "@.".parse().unwrap();
    let mut plum = Kind::standard('n').unwrap();
    plum.symbol = "plum".into();
    let plums = [plum.clone(), plum].map(|kind| map.board.add_kind(kind).unwrap());
    map.board.set(Position::new(1, 0), plums.into_iter().collect());
    let mut world = game_on(&map, endless(), 1);
    assert_eq!(row(&world)[3], "plum");
    let food = world.view(Color::Red).unwrap().at(1, 0).unwrap().food();
    assert_eq!(food, Some(Content::Custom(plums[0])));
    play(&mut world, "e");
    assert_eq!(world.eaters()[0].score(), 10);
}
