use eaters_engine::{Color, End, Map, Position, Seed, World};

use crate::{check, endless, game_on, play, scores};

/// The middle one of three reward boxes pays.
fn rewards() -> World {
    let mut map: Map = "irr\n.@r".parse().unwrap();
    map.board.set_winning_box(Position::new(2, 0));
    game_on(&map, endless(), 1)
}

fn labels(world: &World, name: &str) -> Vec<String> {
    let boxes = world.view(Color::Red).unwrap().cells().filter_map(|cell| cell.box_in_it());
    boxes.filter_map(|seen| seen.labels().remove(name)).collect()
}

#[test]
fn a_box_pays_each_time_that_it_is_opened() {
    check("@12", "e", ".@2", &[0]);
    check("@12", "eo o eo w w", "@12", &[50]);
    check("@1", "o", "@1", &[0]);
}

#[test]
fn the_winning_box_pays_and_ends_the_game() {
    let mut world = rewards();
    play(&mut world, "no");
    assert_eq!((scores(&world), world.is_over()), (vec![-10], false));
    play(&mut world, "eo");
    assert_eq!((scores(&world), world.ends().next()), (vec![0], Some(End::WinningBox)));
}

#[test]
fn boxes_are_numbered_in_reading_order() {
    assert_eq!(labels(&rewards(), "box-id"), ["0", "1", "2", "3"]);
    assert_eq!(labels(&rewards(), "color"), ["red", "yellow", "blue", "purple"]);
}

#[test]
fn an_open_info_box_names_the_winner() {
    let mut world = rewards();
    assert!(labels(&world, "positive-id").is_empty());
    play(&mut world, "w no");
    assert_eq!([labels(&world, "positive-id"), labels(&world, "status")], [["2"], ["open"]]);
}

#[test]
fn any_reward_box_may_be_the_winner() {
    let map: Map = "r@r".parse().unwrap();
    let winners: Vec<_> = (0..40).map(|s| map.generate(Seed(s)).winning_box().unwrap().x).collect();
    assert!(winners.contains(&0) && winners.contains(&2));
}

#[test]
fn every_new_game_on_a_map_has_the_same_counts_and_box_numbers() {
    let map: Map = "ri@rb".parse().unwrap();
    for seed in 0..5 {
        let mut world = game_on(&map, endless(), seed);
        assert_eq!((world.food_left(), world.points_left()), (1, 20));
        assert_eq!(labels(&world, "box-id"), ["1", "0", "2"]);
        play(&mut world, "E wo");
    }
}
