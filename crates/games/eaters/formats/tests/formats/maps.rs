use eaters_engine::{Map, Newcomer, Position, Rules, Seed, World};
use eaters_formats::{BuiltinMap, Loader, draw_map};

use crate::headline;

#[test]
fn every_built_in_map_seats_seven_and_survives_being_drawn() {
    for builtin in BuiltinMap::ALL {
        let map = Loader::new().map(builtin.name()).unwrap();
        let mut world = World::new(&map, Rules::default(), Seed(1));
        let drawing = draw_map(world.board(), &map.starts);
        let redrawn = Loader::in_memory([("m.txt", drawing.as_str())]).map("m.txt").unwrap();
        assert_eq!(draw_map(&redrawn.board, &redrawn.starts), drawing);
        assert_eq!(redrawn.starts, map.starts);
        assert!(world.points_left() > 0, "{}", builtin.name());
        for _ in 0..7 {
            world.add_eater(Newcomer::default()).unwrap();
        }
    }
}

#[test]
fn the_default_is_the_engines() {
    assert_eq!(Loader::new().map(BuiltinMap::DEFAULT).unwrap(), Map::default());
}

#[test]
fn generated_maps_come_in_any_size() {
    for builtin in BuiltinMap::ALL.iter().filter(|map| map.is_resizable()) {
        for (size, sides) in [("31x21", (33, 23)), ("1X1", (3, 3)), ("4", (6, 6))] {
            let map = Loader::new().map(format!("{}:{size}", builtin.name())).unwrap();
            assert_eq!((map.board.width(), map.board.height()), sides);
            assert!(map.generate(Seed(1)).to_string().contains(|c| c != '#' && c != '\n'));
        }
    }
}

#[test]
fn a_wrong_name_or_size_says_what_would_be_right() {
    let error = |name| headline(Loader::new().map(name));
    assert!(error("random-wals:9x9").ends_with("did you mean `random-walls`?"));
    assert!(error("zzz").contains("the built-in maps are random-walls, open"));
    assert!(error("maze:9x9").ends_with("one size only"));
    for name in ["open:0x5", "open:5x1023", "open:", "open:axb", "open:99999999999999999999"] {
        assert!(error(name).ends_with("each side from 1 to 1022"), "{name}");
    }
}

#[test]
fn a_fault_in_a_drawing_is_shown_in_place() {
    let error =
        Loader::in_memory([("m.txt", "\r\n  ####\r\n  #n=#\r\n")]).map("m.txt").unwrap_err();
    let shown = error.to_string();
    assert!(shown.starts_with("m.txt:3:5: '=' is not a cell"), "{shown}");
    assert!(shown.ends_with("\n  3 |   #n=#\n    |     ^"), "{shown}");
}

#[test]
fn a_drawing_may_be_a_thousand_cells_square_but_not_any_size() {
    let row = |cells| format!("{}\n", "n".repeat(cells));
    let mut loader = Loader::in_memory([("big", row(1000).repeat(1000)), ("wide", row(1025))]);
    assert_eq!(loader.map("big").unwrap().board.glyph(Position::new(999, 999)), 'n');
    assert!(headline(loader.map("wide")).ends_with("a side is from 1 to 1024"));
}
