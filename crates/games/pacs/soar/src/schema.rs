//! The description of both links, from which come `eaters check` and the tables in the manual.

use pacs_engine::Kind;
use soar_sml::schema::{Schema, Shape, Type};

use crate::{commands::Verb, words};

/// What can be on the links of an agent that plays Pacs.
pub fn schema() -> Schema {
    let mut schema = Schema::new();
    for (name, doc) in [
        ("turn", "From 1 to 200."),
        ("score", "The points that the agent's pacs have eaten."),
        ("enemy-score", "The opponent's."),
    ] {
        schema.attribute(Schema::INPUT_LINK, name, Type::Int, doc);
    }
    let pac = schema.object(Schema::INPUT_LINK, "pac", "One for each of its own living pacs.");
    let enemy = schema.object(Schema::INPUT_LINK, "enemy", "One for each living enemy in sight.");
    let cell = describe_maze(&mut schema, pac, enemy);
    describe_pac(&mut schema, pac, cell);
    describe_pac(&mut schema, enemy, cell);
    let orders = Type::one_of(["none"].into_iter().chain(Verb::ALL.map(Verb::name)));
    let doc = "Its command for this turn. `none` is new every turn, so test it in proposals.";
    schema.attribute(pac, "order", orders, doc);
    schema.attribute(
        pac,
        "blocked",
        truths(),
        "Whether another pac kept it from moving last turn.",
    );
    describe_beliefs(&mut schema, cell);
    describe_commands(&mut schema);
    schema
}

fn kinds() -> Type {
    Type::one_of(Kind::ALL.map(words::kind))
}

fn truths() -> Type {
    Type::one_of([true, false].map(words::truth))
}

fn describe_pac(schema: &mut Schema, pac: Shape, cell: Shape) {
    for (name, value, doc) in [
        ("id", Type::Int, "Its number within its team, from 0."),
        ("x", Type::Int, "Its column, from 0, growing eastward."),
        ("y", Type::Int, "Its row, from 0, growing southward."),
        ("type", kinds(), "What it is now."),
        ("beats", kinds(), "The type that it kills."),
        ("loses-to", kinds(), "The type that kills it."),
        ("fast-turns", Type::Int, "How many more turns it takes two steps in, this one included."),
        ("cooldown", Type::Int, "At 0 it can `speed` or `switch`."),
        ("cell", Type::Object(cell), "Where it stands."),
    ] {
        schema.attribute(pac, name, value, doc);
    }
}

fn describe_maze(schema: &mut Schema, pac: Shape, enemy: Shape) -> Shape {
    let maze = schema.object(Schema::INPUT_LINK, "maze", "The whole board.");
    schema.attribute(maze, "width", Type::Int, "The number of columns.");
    schema.attribute(maze, "height", Type::Int, "The number of rows.");
    let cell = schema.object(maze, "cell", "One for each floor cell. It lasts the whole game.");
    let contents = Type::one_of(["pellet", "super-pellet", "empty", "unknown"]);
    for (name, value, doc) in [
        ("x", Type::Int, "Its column."),
        ("y", Type::Int, "Its row."),
        ("exits", Type::Int, "How many cells adjoin it: 1 in a dead end."),
        ("content", contents, "As it was last seen. Super pellets are seen from anywhere."),
        ("in-sight", truths(), "Whether one of the agent's pacs sees it now."),
        ("pac", Type::Object(pac), "The agent's pac that stands there, if any."),
        ("enemy", Type::Object(enemy), "The enemy in sight that stands there, if any."),
    ] {
        schema.attribute(cell, name, value, doc);
    }
    for (name, _) in words::DIRECTIONS {
        let doc = "The next cell, through a tunnel if need be. There is none towards a wall.";
        schema.attribute(cell, name, Type::Object(cell), doc);
    }
    cell
}

fn describe_beliefs(schema: &mut Schema, cell: Shape) {
    let by_kind = |schema: &mut Schema, owner, name, doc| {
        let object = schema.object(owner, name, doc);
        for kind in Kind::ALL.map(words::kind) {
            schema.attribute(object, kind, Type::Int, &format!("For {kind}."));
        }
    };
    let on_cell = schema.object(cell, "belief", "What the tracker makes of this cell.");
    schema.attribute(on_cell, "pellet", Type::Int, "The chance that it holds a pellet.");
    schema.attribute(on_cell, "enemy", Type::Int, "The chance that an enemy stands there.");
    let doc = "By a pac's type, the chance that an enemy could kill it there in this turn.";
    by_kind(schema, on_cell, "danger", doc);

    let belief = schema.object(Schema::INPUT_LINK, "belief", "What it makes of the opponent.");
    let enemy = schema.object(belief, "enemy", "One for each living enemy, in sight or not.");
    for (name, value, doc) in [
        ("id", Type::Int, "Its number within its team."),
        ("cell", Type::Object(cell), "One for each cell where it may be."),
        ("likeliest-cell", Type::Object(cell), "The likeliest of those."),
        ("least-cooldown", Type::Int, "Above 0, it surely cannot `speed` or `switch`."),
    ] {
        schema.attribute(enemy, name, value, doc);
    }
    by_kind(schema, enemy, "types", "The chance that it has each type.");
}

fn describe_commands(schema: &mut Schema) {
    for verb in Verb::ALL {
        let doc = match verb {
            Verb::Move => "Heads for `^x` and `^y` by a shortest path, or steps in a `^direction`.",
            Verb::Speed => "Stands now, and takes two steps on each of the next five turns.",
            Verb::Switch => "Stands now, and changes type at once.",
            Verb::Wait => "Stands.",
        };
        let command = schema.object(Schema::OUTPUT_LINK, verb.name(), doc);
        schema.required(command, "id", Type::Int, "The pac's `^id`.");
        if verb == Verb::Move {
            schema.attribute(command, "x", Type::Int, "Any column of the board.");
            schema.attribute(command, "y", Type::Int, "Any row. The target may be a wall.");
            let names = words::DIRECTIONS.map(|(name, _)| name);
            let names = Type::any_case_of(names.into_iter().chain(names.map(|name| &name[..1])));
            schema.attribute(command, "direction", names, "One step, even for a fast pac.");
        } else if verb == Verb::Switch {
            let kinds = Type::any_case_of(Kind::ALL.map(words::kind));
            schema.required(command, "type", kinds, "What to become.");
        }
        let statuses = Type::one_of(["complete", "error"]);
        schema.attribute(command, "status", statuses, "Added by the game.");
    }
}
