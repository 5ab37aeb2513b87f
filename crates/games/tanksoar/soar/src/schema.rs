//! The description of both links, from which come `eaters check` and the tables in the manual.

use soar_sml::schema::{Schema, Type};
use tanksoar_engine::{Color, Column, Direction, Side};

use crate::commands::Verb;

/// What can be on a tank's links.
pub fn schema() -> Schema {
    let mut schema = Schema::new();
    describe_tank(&mut schema);
    describe_senses(&mut schema);
    describe_radar(&mut schema);
    describe_commands(&mut schema);
    schema
}

fn yes_or_no() -> Type {
    Type::one_of(["yes", "no"])
}

fn colors() -> [&'static str; 7] {
    Color::ALL.map(Color::name)
}

fn describe_tank(schema: &mut Schema) {
    let switch = || Type::one_of(["on", "off"]);
    for (name, value, doc) in [
        ("x", Type::Int, "Its column, growing eastward. The border is 0."),
        ("y", Type::Int, "Its row, growing southward. The border is 0."),
        ("direction", Type::one_of(Direction::ALL.map(Direction::name)), "The way it faces."),
        ("my-color", Type::one_of(colors()), "Its colour."),
        ("health", Type::Int, "Up to 1000."),
        ("energy", Type::Int, "Up to 1000."),
        ("missiles", Type::Int, "How many it has left."),
        ("shield-status", switch(), "Its shields."),
        ("radar-status", switch(), "Its radar."),
        ("radar-setting", Type::Int, "How far the radar is set to reach, from 0 to 14."),
        ("radar-distance", Type::Int, "How far the beam gets. It is 0 with the radar off."),
        ("energyrecharger", yes_or_no(), "Whether it stands on the energy charger."),
        ("healthrecharger", yes_or_no(), "Whether it stands on the health charger."),
        ("resurrect", yes_or_no(), "`yes` before its first turn, and after a respawn."),
        ("clock", Type::Int, "The number of turns played."),
        ("random", Type::Float, "From 0 up to 1, and new every turn."),
    ] {
        schema.attribute(Schema::INPUT_LINK, name, value, doc);
    }
    let scores = schema.object(Schema::INPUT_LINK, "current-score", "One value for each tank.");
    for color in colors() {
        schema.attribute(scores, color, Type::Int, "That tank's score.");
    }
}

fn describe_senses(schema: &mut Schema) {
    let sides = schema.object(Schema::INPUT_LINK, "blocked", "A wall or a tank is next to it.");
    for side in Side::ALL {
        schema.attribute(sides, side.name(), yes_or_no(), "On that side.");
    }
    for (name, doc) in
        [("incoming", "A missile is flying at it."), ("rwaves", "Another tank's radar sees it.")]
    {
        schema.attribute(Schema::INPUT_LINK, name, Type::Object(sides), doc);
    }
    let sounds = Type::one_of(["silent"].into_iter().chain(Side::ALL.map(Side::name)));
    let doc =
        "The first step towards a tank, at most 7 steps away, that has just moved or rotated.";
    schema.attribute(Schema::INPUT_LINK, "sound", sounds, doc);
    let smell = schema.object(Schema::INPUT_LINK, "smell", "The nearest tank, through walls.");
    let color = Type::one_of(colors().into_iter().chain(["none"]));
    schema.attribute(smell, "color", color, "Its colour.");
    schema.attribute(smell, "distance", Type::Int, "Columns plus rows.");
    schema.attribute(smell, "distance", Type::one_of(["none"]), "There is no other tank.");
}

fn describe_radar(schema: &mut Schema) {
    let doc = "Only while the radar is on. It has one attribute for each cell that it sees.";
    let radar = schema.object(Schema::INPUT_LINK, "radar", doc);
    let tank = schema.object(radar, "tank", "A tank, which hides what it stands on.");
    let open = schema.object(radar, "open", "Bare floor.");
    for cell in [tank, open] {
        schema.attribute(cell, "distance", Type::Int, "Cells ahead. 0 is beside the scanner.");
        let columns = Type::one_of(Column::ALL.map(Column::name));
        schema.attribute(cell, "position", columns, "Its column.");
    }
    schema.attribute(tank, "color", Type::one_of(colors()), "Its colour.");
    for (name, doc) in [
        ("obstacle", "A wall."),
        ("energy", "The energy charger."),
        ("health", "The health charger."),
        ("missiles", "A pack of missiles."),
    ] {
        schema.attribute(radar, name, Type::Object(open), doc);
    }
}

fn describe_commands(schema: &mut Schema) {
    let moves = Type::any_case_of(Side::ALL.map(Side::name).into_iter().chain(["none"]));
    let switch = || Type::any_case_of(["on", "off"]);
    for (verb, doc, value, value_doc) in [
        (Verb::Move, "Goes one cell, without turning.", moves, "Which way, or `none` to wait."),
        (Verb::Rotate, "Turns a quarter.", Type::one_of(["left", "right"]), "Which way."),
        (Verb::Fire, "Launches a missile, if it has one.", Type::Any, "As a rule `missile`."),
        (Verb::Radar, "Works the radar.", switch(), "It stays so until switched again."),
        (Verb::RadarPower, "Sets the radar's reach.", Type::Int, "Held within 0 to 14."),
        (Verb::Shields, "Works the shields.", switch(), "They stay so until switched again."),
    ] {
        let command = schema.object(Schema::OUTPUT_LINK, verb.name(), doc);
        match verb {
            Verb::Fire => schema.attribute(command, verb.parameter(), value, value_doc),
            _ => schema.required(command, verb.parameter(), value, value_doc),
        }
        let statuses = Type::one_of(["complete", "error"]);
        schema.attribute(command, "status", statuses, "Added by the game.");
    }
}
