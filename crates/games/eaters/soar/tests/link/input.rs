use eaters_engine::{Action, Color, Direction, Position, Rules};
use serde_json::json;
use soar_sml::InputRoute;

use crate::puppet::Stage;

const EAST: &str = "^move.direction east";
const WEST: &str = "^move.direction west";

#[test]
fn the_link_is_the_eater_a_random_number_and_25_shared_cells() {
    for route in [InputRoute::Direct, InputRoute::Messages] {
        let stage = Stage::drawn_with("#####\n#@nb#\n#.m@#\n#####", Rules::default(), route);
        let red = &stage.puppets[0];
        let eater = ["direction", "name", "score", "x", "y"].map(|name| red.values("@eater", name));
        assert_eq!(json!(eater), json!([["north"], ["red"], [0], [1], [1]]));
        assert!((0.0..1.0).contains(&red.values("@il", "random")[0].as_f64().unwrap()));
        let row = |dy| (-2..=2).map(|dx| red.values(&format!("@{dx},{dy}"), "content")).collect();
        let rows: Vec<Vec<_>> = (0..=1).map(row).collect();
        let expected = json!([
            [["wall"], ["wall"], ["eater"], ["normalfood"], ["bonusfood"]],
            [["wall"], ["wall"], ["empty"], ["normalfood"], ["eater"]],
        ]);
        assert_eq!(json!(rows), expected);
        assert_eq!(red.values("@2,1", "content-name"), json!(["blue"]));
        assert_eq!(
            red.fresh(),
            "content 25, content-name 2, direction 1, east 20, eater 1, my-location 1, name 1, \
             north 20, random 1, score 1, south 20, west 20, x 1, y 1"
        );
    }
}

#[test]
fn a_move_replaces_every_content_and_only_the_numbers_that_changed() {
    for route in [InputRoute::Direct, InputRoute::Messages] {
        let mut stage = Stage::drawn_with("#@n.#", Rules::default(), route);
        stage.turn(&[EAST]);
        let blink = "content 25, content-name 1";
        assert_eq!(
            stage.puppets[0].fresh(),
            format!("{blink}, direction 1, random 1, score 1, x 1")
        );
        stage.turn(&[EAST]);
        assert_eq!(stage.puppets[0].fresh(), format!("{blink}, random 1, x 1"));
    }
}

#[test]
fn standing_still_replaces_only_what_changed() {
    let mut stage = Stage::drawn("#@#");
    stage.turn(&[""]);
    assert_eq!(stage.puppets[0].fresh(), "random 1");
    stage.turn(&["^move.direction north"]);
    assert_eq!(stage.puppets[0].fresh(), "random 1, score 1");
}

#[test]
fn a_cell_whose_occupant_changes_is_replaced_though_it_reads_the_same() {
    let mut stage = Stage::drawn("@@@");
    stage.turn(&["", EAST, WEST]);
    assert_eq!(stage.puppets[0].fresh(), "content 2, content-name 2, random 1");
    assert_eq!(stage.puppets[0].values("@1,0", "content-name"), json!(["yellow"]));
}

#[test]
fn a_teleport_back_to_where_it_was_still_replaces_the_view() {
    let mut stage = Stage::drawn("@.@");
    let back = |color| Some(Position::new(if color == Color::Red { 0 } else { 2 }, 0));
    stage.decide(&["", ""]);
    stage.step(&[Action::go(Direction::East), Action::go(Direction::West)], back);
    assert_eq!(stage.puppets[0].fresh(), "content 25, content-name 2, direction 1, random 1");
    stage.turn(&["", ""]);
    assert_eq!(stage.puppets[0].fresh(), "random 1");
}

#[test]
fn an_eater_on_uneaten_food_gives_two_contents() {
    let mut stage = Stage::drawn("#@b#");
    stage.turn(&["^move.direction east ^dont-eat <d>"]);
    assert_eq!(stage.puppets[0].values("@0,0", "content"), json!(["bonusfood", "eater"]));
    stage.turn(&[""]);
    assert_eq!(stage.puppets[0].values("@0,0", "content"), json!(["eater"]));
    assert_eq!(stage.puppets[0].fresh(), "random 1, score 1");
}

#[test]
fn decayed_food_leaves_the_view_when_it_leaves_the_board() {
    let mut stage = Stage::drawn("#@d#");
    for turn in 1..=5 {
        stage.turn(&[""]);
        let content = if turn < 5 { "normalfood" } else { "empty" };
        assert_eq!(stage.puppets[0].values("@1,0", "content"), json!([content]));
    }
}

#[test]
fn a_box_has_no_content_and_opening_it_adds_only_its_status() {
    let mut stage = Stage::drawn("#@1p#");
    let red = &stage.puppets[0];
    assert_eq!(
        json!([red.values("@1,0", "content"), red.values("@2,0", "content")]),
        json!([[], ["empty"]])
    );
    assert_eq!(red.values("@1,0/box", "color"), json!(["green"]));
    stage.turn(&[EAST]);
    stage.turn(&["^open <o>"]);
    assert_eq!(stage.puppets[0].values("@0,0/box", "status"), json!(["open"]));
    assert_eq!(stage.puppets[0].fresh(), "random 1, score 1, status 1");
}

#[test]
fn an_open_info_box_names_the_winning_box() {
    let mut stage = Stage::drawn("#@ir#");
    assert_eq!(stage.puppets[0].values("@1,0/info-box", "positive-id"), json!([]));
    stage.turn(&["^move.direction east ^open <o>"]);
    assert_eq!(stage.puppets[0].values("@0,0/info-box", "positive-id"), json!(["1"]));
    assert_eq!(stage.puppets[0].values("@1,0/box", "box-id"), json!(["1"]));
}

#[test]
fn the_view_is_as_wide_as_the_vision() {
    for radius in [0, 1, 4] {
        let mut rules = Rules::default();
        rules.vision = radius.try_into().unwrap();
        let mut stage = Stage::drawn_with("@.", rules, InputRoute::Direct);
        stage.turn(&[EAST]);
        let cells = (2 * radius + 1) * (2 * radius + 1);
        assert!(stage.puppets[0].fresh().starts_with(&format!("content {cells},")));
    }
}

#[test]
fn the_link_is_rebuilt_after_init_soar() {
    let mut stage = Stage::drawn("#@n#");
    let whole = stage.puppets[0].input.len();
    for _ in 0..3 {
        stage.puppets[0].agent.init().unwrap();
        stage.look();
        assert_eq!((stage.puppets[0].input.len(), whole), (114, 114));
    }
}

#[test]
fn the_manual_has_the_tables_of_the_schema() {
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../docs/link.md");
    let manual = std::fs::read_to_string(manual).unwrap().replace('\r', "");
    let schema = eaters_soar::schema(&eaters_engine::Map::default().board, Default::default());
    for link in [soar_sml::Schema::INPUT_LINK, soar_sml::Schema::OUTPUT_LINK] {
        assert!(
            manual.contains(&schema.markdown(link)),
            "docs/link.md needs:\n{}",
            schema.markdown(link)
        );
    }
}
