use eaters_engine::{Kind, Position, Seed, Shape};
use eaters_formats::Loader;

use crate::{OBJECTS, headline, warnings};

fn loader(cells: &str) -> Loader {
    let map = format!("objects_file = o.txt; objects = [w, n, x];\ncells {{ {cells} }}");
    Loader::in_memory([("maps/m.txt", map.as_str()), ("maps/o.txt", OBJECTS)])
}

fn own_kind(properties: &str) -> (Kind, Vec<String>) {
    let mut loader = Loader::in_memory([
        ("m", "objects_file = o; objects = k; size = 1; cells.rows.0 = [k];"),
        ("o", &format!("objects.k {{ {properties} }}")),
    ]);
    let map = loader.map("m").unwrap();
    (map.board.objects(Position::new(0, 0)).next().unwrap().clone(), warnings(&mut loader))
}

#[test]
fn rows_become_cells() {
    let mut loader = loader("size = 2; rows { 1 = [-, x]; 0 = [w, \"n\",]; } # a comment\n");
    assert_eq!(loader.map("maps/m.txt").unwrap().board.to_string(), "#n\n..\n");
    assert_eq!(warnings(&mut loader), [""; 0]);
}

#[test]
fn a_fully_random_map_has_a_border() {
    let map = loader("size = 4; random_walls = TRUE; random_food = true;").map("maps/m.txt");
    assert_eq!(map.unwrap().generate(Seed(1)).to_string(), "####\n#nn#\n#nn#\n####\n");
}

#[test]
fn a_map_may_be_a_thousand_cells_square() {
    let row = "w-n,".repeat(1000);
    let rows: String = (0..1000).map(|y| format!("rows.{y} = [{row}];\n")).collect();
    let map = loader(&format!("size = 1000; {rows}")).map("maps/m.txt").unwrap();
    assert_eq!(map.board.objects(Position::new(999, 999)).count(), 2);
}

#[test]
fn faults_are_placed() {
    for (cells, start) in [
        ("size = 2; rows.0 = [w];", "2:28: this row's length is 1, but the size is 2"),
        ("size = 1; rows.0 = [b];", "2:29: `b` is not among this map's `objects`: w, n, x"),
        ("size = 1;", " `cells.rows.0` is not set"),
        ("size = 1025;", "2:16: `1025` is not a whole number from 1 to 1024"),
        ("sise = 1;", "2:9: `cells.size` is not set: is `cells.sise` meant to be that?"),
        ("size = 1; rows.0 = [w;", "2:28: this `[` is never closed"),
        ("size = 1; rows {", "2:7: this `{` is never closed"),
        ("size = 1; }", "2:21: this `}` closes nothing"),
        ("size = \"1;", "2:16: this quote is not closed"),
        ("size = ;", "2:15: expected a value"),
        ("size;", "2:13: expected `=` or `{` after `size`"),
        (&"a{".repeat(1000), "2:71: blocks are nested deeper than the limit of 32"),
        (&format!("{} = 1;", "k".repeat(300)), "2:9: this key is longer than the limit"),
        ("size\u{1b} = 1;", "2:13: this is a control character"),
        (&format!("k = [{}];", "w,".repeat(5000)), "2:8206: this list is longer than the limit"),
        (&"k".repeat(5000), "2:9: this is longer than the limit"),
    ] {
        let error = headline(loader(cells).map("maps/m.txt"));
        assert!(error.starts_with(&format!("maps/m.txt:{start}")), "{error}");
    }
}

#[test]
fn objects_must_exist_and_suit_the_map() {
    let error = |map: &str| headline(Loader::in_memory([("m", map), ("o", OBJECTS)]).map("m"));
    let start = "size = 1; objects_file =";
    assert_eq!(
        error(&format!("{start} p; objects = w;")),
        "m:1:26: there is no file `p` beside this map"
    );
    assert_eq!(error(&format!("{start} o; objects = q;")), "m:1:39: there is no object `q` in o");
    assert!(
        error(&format!("{start} o; objects = w; random_food = true;")).contains("needs a food")
    );
}

#[test]
fn a_misspelt_key_draws_a_warning() {
    let mut loader = loader("size = 1; rows.0 = [-]; rows.1 = [-]; random_fod = true;");
    loader.map("maps/m.txt").unwrap();
    let warnings = warnings(&mut loader);
    assert!(warnings[0].ends_with("`cells.rows.1` does nothing: the last row is 0"));
    assert!(warnings[1].ends_with("did you mean `cells.random_food`?"));
}

#[test]
fn users_define_their_own_food() {
    let (kind, warnings) = own_kind(
        "id = plum; edible = yes; shape = square; apply.points = -3; update { decay = 2; linger = 9; }",
    );
    assert_eq!((&*kind.symbol, kind.shape, kind.points), ("plum", Shape::Square, -3));
    assert_eq!((kind.edible, kind.consumed), (true, false));
    assert_eq!((kind.decay, kind.lifetime, warnings), (Some(2), Some(9), vec![]));
}

#[test]
fn a_box_shows_all_but_its_name_and_effects() {
    let (kind, _) =
        own_kind("name = c; id = chest; box = true; metal = gold; apply.properties.metal = lead;");
    let labels: Vec<_> = kind.labels.iter().map(|(key, value)| format!("{key}={value}")).collect();
    assert_eq!(labels, ["box=true", "id=chest", "metal=gold"]);
    assert_eq!(kind.labels_when_open["metal"], "lead");
}

#[test]
fn doubtful_properties_draw_warnings() {
    let (kind, warnings) = own_kind("block = false; edibel = true;");
    assert!(kind.blocks && warnings[0].contains("is on whatever its value"));
    assert!(warnings[1].ends_with("did you mean `edible`?"));
}
