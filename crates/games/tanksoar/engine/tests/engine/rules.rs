//! What the recorded games cannot show: chance, and tanks that come and go.

use tanksoar_engine::{
    Action, AddTankError, Color, Newcomer, ParseActionError, Position, Rules, World,
};

use crate::{endless, game_on, play};

const LANE: &str = "##########
                    #>......<#
                    ##########
                    #ehmmm####
                    ##########";

#[test]
fn of_two_missiles_the_older_hits_first() {
    let board = "#######
                 #>...<#
                 #######
                 #ehmmm#
                 #######";
    let mut world = game_on(board, endless(), 0);
    let victim =
        Newcomer { position: Some(Position::new(3, 1)), health: Some(800), ..Newcomer::default() };
    world.add_tank(victim).unwrap();
    play(&mut world, &["fire", "fire"]);
    play(&mut world, &[]);
    let kills: Vec<_> = world.tanks().iter().map(|tank| tank.record().kills).collect();
    assert_eq!(kills, [0, 1, 0]);
    assert_eq!(world.tanks()[2].record().deaths, 1);
}

#[test]
fn the_missile_of_a_tank_that_has_left_pays_nobody() {
    let mut world = game_on(LANE, endless(), 0);
    play(&mut world, &["fire"]);
    world.remove_tank(Color::Red).unwrap();
    assert_eq!(world.add_tank(Newcomer::default()), Ok(Color::Red));
    for _ in 0..5 {
        play(&mut world, &[]);
    }
    let scores: Vec<_> = world.tanks().iter().map(|tank| tank.score()).collect();
    assert_eq!(scores, [-1, 0]);
}

#[test]
fn names_and_colours_are_not_shared() {
    let mut world = game_on(LANE, endless(), 0);
    let named = |name: &str| Newcomer { name: Some(name.to_owned()), ..Newcomer::default() };
    assert_eq!(world.add_tank(named("red")), Err(AddTankError::NameTaken("red".into())));
    assert_eq!(world.add_tank(named("a\nb")), Err(AddTankError::BadName("a\nb".into())));
    assert_eq!(world.add_tank(named("black")), Ok(Color::Black));
    for _ in 0..4 {
        assert!(world.add_tank(Newcomer::default()).is_ok());
    }
    assert_eq!(world.add_tank(Newcomer::default()), Err(AddTankError::Full));
}

#[test]
fn a_tie_in_smell_favours_later_tanks() {
    let board = "#######
                 #.^^^.#
                 #..^..#
                 #ehmmm#
                 #######";
    let mut rules = endless();
    rules.stalemate_turns = u32::MAX;
    let (mut world, mut counts) = (game_on(board, rules, 0), [0; 4]);
    for _ in 0..4000 {
        play(&mut world, &[]);
        counts[world.view(Color::Blue).unwrap().smell().unwrap().0 as usize] += 1;
    }
    for (count, expected) in counts.into_iter().zip([1000, 0, 1000, 2000]) {
        assert!(i32::abs_diff(count, expected) < 120, "{counts:?}");
    }
}

#[test]
fn a_pack_comes_back_after_twenty_turns_on_average() {
    let board = "#######
                 #>m...#
                 #ehmm.#
                 #######";
    let has_all = |world: &World| world.to_string().matches('m').count() == 3;
    let waits = (0..500).map(|seed| {
        let mut world = game_on(board, endless(), seed);
        play(&mut world, &["forward"]);
        while !has_all(&world) {
            play(&mut world, &[]);
        }
        world.turn()
    });
    let mean = waits.sum::<u32>() / 500;
    assert!((17..=23).contains(&mean), "{mean}");
}

#[test]
fn a_seed_keeps_its_game() {
    let board = "########\n#......#\n#......#\n#......#\n########";
    let mut world = game_on(board, Rules::default(), 7);
    for _ in 0..2 {
        assert!(world.add_tank(Newcomer::default()).is_ok());
    }
    assert_eq!(world.to_string(), "########\n#.m...m#\n#...m^.#\n#..<eh.#\n########\n");
    for _ in 0..100 {
        play(&mut world, &[]);
    }
    assert_eq!(world.to_string(), "########\n#.mv..m#\n#...m>.#\n#...eh.#\n########\n");
}

#[test]
fn an_action_is_a_list_of_words() {
    let text = "left rotate-right fire shields-on radar-off power-14";
    assert_eq!(text.parse::<Action>().unwrap().to_string(), text);
    assert_eq!(" FIRE  wait ".parse::<Action>().unwrap().to_string(), "fire");
    assert_eq!("".parse::<Action>().unwrap().to_string(), "wait");
    assert_eq!("left right".parse::<Action>(), Err(ParseActionError::Repeated("right".into())));
    assert_eq!("power-15".parse::<Action>(), Err(ParseActionError::Unknown("power-15".into())));
}
