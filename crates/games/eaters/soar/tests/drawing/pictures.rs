use eaters_engine::{Kind, Map, Rules, Seed, World};
use eaters_soar::draw::{Paths, world_svg};

use crate::played;

const MARKUP: &str = "</text><a>&\"\u{ffff}";

/// The words in a picture, which must be well-formed.
fn words(svg: &str) -> Vec<String> {
    assert!(!svg.contains("NaN") && !svg.contains("inf\""));
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().trim().to_owned()).collect()
}

#[test]
fn names_stay_text() {
    let (world, paths) = played("@n", &[MARKUP], &[]);
    assert!(words(&world_svg(&world, &paths)).contains(&"</text><a>&\"".to_owned()));
}

#[test]
fn a_users_own_kind_cannot_add_markup() {
    let mut kind = Kind::standard('n').unwrap();
    kind.symbol = MARKUP.into();
    kind.color = "\"/><a x=\"".into();
    let mut map: Map = "...\n...\n...".parse().unwrap();
    map.board.add_kind(kind).unwrap();
    map.random_food = true;
    let svg = world_svg(&World::new(&map, Rules::default(), Seed(1)), &Paths::new());
    assert!(!svg.contains("<a") && words(&svg).iter().any(|word| word.starts_with("</text>")));
}

#[test]
fn the_legend_has_just_the_sorts_of_leg_that_were_travelled() {
    let legs = |turns: &[&str]| {
        let (world, paths) = played("@...@..n", &["a", "b"], turns);
        words(&world_svg(&world, &paths))
            .split(|word| word == "start")
            .next_back()
            .unwrap()
            .join(", ")
    };
    assert_eq!(legs(&["e ."]), "move");
    assert_eq!(legs(&["n e"]), "move, bump into a wall");
    assert_eq!(legs(&["E W"]), "jump, collision and teleport");
}

#[test]
fn going_the_same_way_again_adds_nothing() {
    let (_, once) = played("@..n", &["a"], &["e", "w"]);
    assert_eq!(once, played("@..n", &["a"], &["e", "w", "e", "w", "."]).1);
}

#[test]
fn a_large_board_costs_a_few_bytes_a_cell() {
    let world = World::new(&Map::striped(300, 300).unwrap(), Rules::default(), Seed(1));
    let svg = world_svg(&world, &Paths::new());
    assert!(svg.len() < 20 * 300 * 300 && words(&svg).contains(&"Turn 0".to_owned()));
}
