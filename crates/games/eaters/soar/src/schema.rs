//! The description of both links, from which come `eaters check` and the tables in the manual.

use eaters_engine::{Board, Direction, Vision};
use soar_sml::schema::{Schema, Shape, Type};

const CONTENTS: [&str; 5] = ["wall", "empty", "eater", "normalfood", "bonusfood"];
const BOXES: [(&str, &str); 2] =
    [("box", "A box, on maps that have them."), ("info-box", "An info box.")];

/// What can be on the links of an eater that sees this far, on a board with these kinds of object.
pub fn schema(board: &Board, vision: Vision) -> Schema {
    let mut schema = Schema::new();
    describe_eater(&mut schema);
    describe_view(&mut schema, board, vision);
    let random = "From 0 up to 1, and new every turn.";
    schema.attribute(Schema::INPUT_LINK, "random", Type::Float, random);
    describe_commands(&mut schema);
    schema
}

fn describe_eater(schema: &mut Schema) {
    let eater = schema.object(Schema::INPUT_LINK, "eater", "The agent's own eater.");
    let directions = Type::one_of(Direction::ALL.map(Direction::name));
    for (name, value, doc) in [
        ("direction", directions, "The way of its last move or jump, blocked or not."),
        ("name", Type::String, "Its colour, unless it was given a name."),
        ("score", Type::Int, "It may be negative."),
        ("x", Type::Int, "Its column, growing eastward. The border is 0."),
        ("y", Type::Int, "Its row, growing southward. The border is 0."),
    ] {
        schema.attribute(eater, name, value, doc);
    }
}

fn describe_view(schema: &mut Schema, board: &Board, vision: Vision) {
    let cell = schema.object(Schema::INPUT_LINK, "my-location", "The cell that it is in.");
    let own_symbols = |boxes: bool, known: &[&str]| {
        let kinds = board.kinds().map(|(_, kind)| kind);
        let sensed =
            kinds.filter(|kind| if boxes { kind.opens } else { kind.edible || kind.blocks });
        let symbols =
            sensed.map(|kind| kind.symbol.as_str()).filter(|symbol| !known.contains(symbol));
        symbols.collect::<std::collections::BTreeSet<_>>()
    };
    let contents = Type::one_of(CONTENTS.into_iter().chain(own_symbols(false, &CONTENTS)));
    let doc = "A cell with an eater and uneaten food has two values. One with only a box has none.";
    schema.attribute(cell, "content", contents, doc);
    schema.attribute(cell, "content-name", Type::String, "The name of the eater in the cell.");
    let doc = "The next cell, unless that is out of sight. Each neighbour links back to this cell.";
    schema.grid(cell, vision.radius() as u8, doc);

    let [(name, doc), info] = BOXES;
    let a_box = schema.object(cell, name, doc);
    describe_box(schema, a_box);
    let own = own_symbols(true, &BOXES.map(|(name, _)| name));
    for (name, doc) in own.into_iter().map(|name| (name, "A box of the map's own.")).chain([info]) {
        schema.attribute(cell, name, Type::Object(a_box), doc);
    }
}

fn describe_box(schema: &mut Schema, a_box: Shape) {
    for (name, doc) in [
        ("box", "`true`."),
        ("id", "The attribute that leads to it."),
        ("color", "The winning reward box is `blue`."),
        ("shape", "`square`."),
        ("box-id", "On reward boxes, from `1` in reading order; `0` on an info box."),
        ("positive-id", "On an open info box: the `^box-id` of the winning box."),
        ("status", "`open`, once it is."),
    ] {
        schema.attribute(a_box, name, Type::String, doc);
    }
    schema.open(a_box, "Whatever else the map's object file gives it.");
}

fn describe_commands(schema: &mut Schema) {
    let words = Direction::ALL.map(Direction::name);
    let directions = || words.into_iter().chain(words.map(|word| &word[..1]));
    let steps = [
        ("move", "Goes to the next cell.", Some("none"), "Which way, or `none` to wait."),
        ("jump", "Goes over the next cell to the one beyond.", None, "Which way."),
    ];
    for (name, doc, extra, direction_doc) in steps {
        let command = schema.object(Schema::OUTPUT_LINK, name, doc);
        let directions = Type::any_case_of(directions().chain(extra));
        schema.required(command, "direction", directions, direction_doc);
        let doc = "Added by the game: `complete` even if blocked, `error` without a direction.";
        schema.attribute(command, "status", Type::one_of(["complete", "error"]), doc);
    }
    for (name, doc) in [
        ("dont-eat", "Leaves the food in the cell where this turn ends."),
        ("open", "Opens the box in that cell."),
        ("stop-sim", "Ends the game, if its config allows."),
    ] {
        let command = schema.object(Schema::OUTPUT_LINK, name, doc);
        schema.attribute(command, "status", Type::one_of(["complete"]), "Added by the game.");
    }
}
