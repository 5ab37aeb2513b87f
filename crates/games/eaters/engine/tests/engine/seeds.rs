//! Saved games depend on these values, so no release may change them.

use eaters_engine::{Color, Map, Newcomer, Seed, Stream, World};

use crate::{endless, game_on, play};

fn places(world: &World) -> String {
    let each =
        world.eaters().iter().map(|eater| format!("{} {}", eater.position(), eater.facing()));
    each.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_seed_fixes_each_stream() {
    let streams = [Stream::Map, Stream::Starts, Stream::Teleports, Stream::Player(Color::Blue)];
    assert_eq!(
        streams.map(|stream| Seed(7).dice(stream).below(1_000_000)),
        [157_796, 992_108, 300_128, 855_695]
    );
}

#[test]
fn a_seed_fixes_the_walls_and_starts() {
    let mut world = World::new(&Map::default(), endless(), Seed(7));
    for _ in 0..3 {
        world.add_eater(Newcomer::default()).unwrap();
    }
    assert_eq!(places(&world), "(14, 15) north, (1, 12) south, (11, 1) south");
    let board = "
        #################
        #nbnnbnnbnn.nnbn#
        #n#nnbn#b#nbnnbn#
        #n#nn#n#b#nbnnbn#
        #n#nn#n#bnnbn#bn#
        #n#nnbnnbnnbn#bn#
        #n#n#bnn#nnbn#bn#
        #nbn#bnnbnnbnnbn#
        #nbn#bn#bnn##nbn#
        #nbn#bn#b#nbnnbn#
        #nbn#bn#b#n#nnbn#
        #nbn#bnnb#n#nnbn#
        #.bnnb#nbnnbn#bn#
        #n##nb#nb###nnbn#
        #nbnnbnnbnnbnnbn#
        #nbnnbnnbnnbnn.n#
        #################";
    assert!(world.board().to_string().lines().eq(board.split_whitespace()), "{world}");
}

#[test]
fn a_seed_fixes_the_food_and_the_winning_box() {
    let mut map: Map = "rrrrrrrr\n#nbdDm.#\n#......#\nrrrrrrrr".parse().unwrap();
    map.random_food = true;
    let board = map.generate(Seed(7));
    assert_eq!(
        format!("{board}{}", board.winning_box().unwrap()),
        "rrrrrrrr\n#nnDDDb#\n#nmbmbb#\nrrrrrrrr\n(0, 3)"
    );
}

#[test]
fn a_seed_fixes_the_teleports() {
    let mut map = Map::striped(15, 15).unwrap();
    map.starts = vec![[1, 1].into(), [3, 1].into()];
    let mut world = game_on(&map, endless(), 7);
    play(&mut world, "e,w");
    assert_eq!(places(&world), "(8, 5) east, (10, 6) west");
}
