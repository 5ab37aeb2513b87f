use eaters_engine::{Color, Map, Newcomer, Position, Rules, Seed, World};
use eaters_game::drawing::Terminal;
use eaters_soar::draw::{board_text, key_text, view_text, world_text};

use crate::played;

#[test]
fn eaters_differ_by_letter_and_show_their_facing() {
    let (world, _) = played("#@nb#\n#@..#", &["ann", "bo"], &["e w"]);
    let expected = "##  R>* ##\n##B<    ##\nturn 1   food 1   R ann 5   B bo -5\n";
    assert_eq!(world_text(&world, Terminal::PLAIN), expected);
}

#[test]
fn colour_is_switched_off_by_the_end_of_every_line() {
    let (world, _) = played("#@nb#", &["ann"], &[]);
    for line in world_text(&world, Terminal::COLOR).lines() {
        assert!(line.rsplit('\u{1b}').next().unwrap().starts_with("[0m"), "{line:?}");
    }
}

#[test]
fn every_standard_kind_has_a_mark_and_a_key() {
    let map: Map = "@nbdDmp1ri".parse().unwrap();
    assert_eq!(board_text(&map.board, &map.starts, Terminal::PLAIN), "@ . * , + - ~ [][?[i\n");
    let key = key_text(&map.board, Terminal::PLAIN);
    assert!(key.starts_with(". normal food +5   * bonus food +10   , normal food +5, decays"));
}

#[test]
fn a_view_shows_only_what_the_eater_senses() {
    let (world, _) = played("pm@@Db", &["ann", "bo"], &[]);
    let text = view_text(&world.view(Color::Red).unwrap(), Terminal::PLAIN);
    assert_eq!(text, format!("{0}{0}  . R>@ * \n{0}{0}", "##########\n"));
}

#[test]
fn a_large_board_is_cropped_around_the_first_eater() {
    let map = Map::striped(300, 200).unwrap();
    for (x, y, columns, rows) in [(150, 100, 80, 24), (1, 200, 41, 12), (300, 1, 0, 0)] {
        let mut world = World::new(&map, Rules::default(), Seed(1));
        world.add_eater(Newcomer::default().at(Position::new(x, y))).unwrap();
        for other in 0..6 {
            world.add_eater(Newcomer::default().named(other.to_string().repeat(90))).unwrap();
        }
        let text = world_text(&world, Terminal::PLAIN.with_size(columns, rows));
        assert_eq!(text.lines().count(), rows.max(12));
        assert!(text.lines().all(|line| line.chars().count() <= columns.max(40)), "{text}");
        assert_eq!(text.matches('R').count(), 2, "{text}");
        assert!(text.ends_with(" of 302x202\n"));
    }
}
