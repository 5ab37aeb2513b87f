use soar_sml::schema::{FindingKind, Type};
use soar_sml::{Finding, Schema};

use crate::support::{assert_says, assert_survives_json, kernel, sourced};

fn schema() -> Schema {
    let mut schema = Schema::new();
    let robot = schema.object(Schema::INPUT_LINK, "robot", "The robot.");
    schema.attribute(robot, "charge", Type::Int, "From 0 to 100 | or so.");
    let room = schema.object(Schema::INPUT_LINK, "room", "Where it is.");
    schema.attribute(room, "floor", Type::one_of(["clean", "verydirty"]), "The floor.");
    schema.grid(room, 2, "The next room.");
    let parcel = schema.object(room, "parcel", "A parcel.");
    schema.attribute(parcel, "weight", Type::Float, "In kilos.");
    schema.open(parcel, "Its label.");
    schema.attribute(Schema::INPUT_LINK, "radio", Type::Any, "Messages.");
    let drive = schema.object(Schema::OUTPUT_LINK, "drive", "Moves it.");
    schema.required(
        drive,
        "direction",
        Type::any_case_of(["north", "east", "south", "west"]),
        "Where to.",
    );
    schema.attribute(drive, "status", Type::one_of(["complete"]), "The answer.");
    schema
}

fn check(rules: &str) -> Vec<Finding> {
    let findings = schema().check(&sourced(&kernel(), rules)).unwrap();
    assert_survives_json(&findings);
    findings
}

#[track_caller]
fn only(rules: &str) -> Finding {
    let mut findings = check(rules);
    assert_eq!(findings.len(), 1, "{rules}\n{findings:#?}");
    findings.remove(0)
}

#[test]
fn conditions_that_the_links_cannot_meet_are_found() {
    use FindingKind::{BeyondView, UnknownAttribute, UnknownCommand, UnknownValue};
    for (test, kind, meant) in [
        ("^io.imput-link <in>", UnknownAttribute, Some("^input-link")),
        ("^input-link <in>", UnknownAttribute, Some("^io.input-link")),
        ("^io.input-link.charge", UnknownAttribute, Some("^robot.charge")),
        ("^io.input-link.robot.colour", UnknownAttribute, None),
        ("^io.input-link.room.<d>.flor", UnknownAttribute, Some("^floor")),
        ("^io.input-link.room.<< north Est >>", UnknownAttribute, Some("^east")),
        ("^type state -^io.input-link.room.flor", UnknownAttribute, Some("^floor")),
        ("^io.input-link.room.parcel.wieght", UnknownAttribute, Some("^weight")),
        ("^io.output-link.drive.stauts", UnknownAttribute, Some("^status")),
        ("^io.output-link.drives", UnknownCommand, Some("^drive")),
        ("^io.input-link.room.floor very-dirty", UnknownValue, Some("verydirty")),
        ("^io.input-link.room.floor <> claen", UnknownValue, Some("clean")),
        ("^io.input-link.room.floor << clean wet >>", UnknownValue, None),
        ("^io.input-link.robot.charge full", UnknownValue, None),
        ("^io.input-link.robot.charge 1.0", UnknownValue, None),
        ("^io.input-link.room.west.north.west.west.floor", BeyondView, None),
        ("^io.input-link.room.<d>.<d>.<d>.floor", BeyondView, None),
    ] {
        let finding = only(&format!("sp {{look (state <s> {test}) --> (<s> ^seen yes)}}"));
        assert_eq!((finding.kind, finding.suggestion.as_deref()), (kind, meant), "{finding}");
    }
}

#[test]
fn commands_that_the_environment_cannot_follow_are_found() {
    use FindingKind::{MalformedCommand, UnknownAttribute, UnknownCommand, UnknownValue};
    for (action, kind, meant) in [
        ("^drives.direction north", UnknownCommand, Some("^drive")),
        ("^dance.style waltz", UnknownCommand, None),
        ("^drive north", MalformedCommand, Some("^drive.direction north")),
        ("^drive.heading north", MalformedCommand, None),
        ("^drive.dir north", UnknownAttribute, Some("^direction")),
        ("^drive.direction nort", UnknownValue, Some("north")),
        ("^drive.direction 3", UnknownValue, None),
    ] {
        let finding =
            only(&format!("sp {{act (state <s> ^io.output-link <out>) --> (<out> {action})}}"));
        assert_eq!((finding.kind, finding.suggestion.as_deref()), (kind, meant), "{finding}");
    }
}

#[test]
fn a_finding_has_the_line_of_the_word_and_says_whose_attribute_it_is() {
    let finding = only(
        "sp {flor
            (state <s> ^flor flor # ^flor
                       ^io.input-link.room <room>)
            (<room> ^floor clean)
         -->
            (<s> ^flor flor)}
         sp {second (state <s> ^io.input-link.room <room>)
            # Not ^flor here.
            (<room> ^floor clean
                    ^flor <f>) --> (<s> ^flor <f>)}",
    );
    assert_says(finding, &["agent.soar:10: in second: ^room has no ^flor. Did you mean ^floor?"]);
}

#[test]
fn objects_and_values_are_followed_through_the_rules_that_copy_them() {
    let copies = "sp {top (state <s> ^io.input-link <in>) --> (<s> ^senses <in>)}
        sp {down (state <s> ^superstate.senses <in>) --> (<s> ^above <in>)}
        sp {go (state <s> ^above.room.<d> <next>) (<next> ^floor <f>)
            --> (<s> ^operator <o>) (<o> ^name go ^into <next> ^floor <f>)}
        sp {send (state <s> ^operator.actions.<name> <what> ^io.output-link <out>) --> (<out> ^<name> <what>)}";
    assert_eq!(check(copies), []);
    for (rule, meant) in [
        ("(state <s> ^above.robot.charg) --> (<s> ^a b)", "^charge"),
        ("(state <s> ^operator.into.flor) --> (<s> ^a b)", "^floor"),
        ("(state <s> ^item.floor very-dirty) --> (<s> ^a b)", "verydirty"),
        ("(state <s> ^operator <o> +) --> (<o> ^actions.driev.direction east)", "^drive"),
        ("(state <s> ^operator <o> +) --> (<o> ^actions.drive.direction eats)", "east"),
    ] {
        let finding = only(&format!("{copies}\nsp {{faulty {rule}}}"));
        assert_eq!((&*finding.rule, finding.suggestion.as_deref()), ("faulty", Some(meant)));
    }
}

#[test]
fn what_can_work_draws_no_alarm() {
    let rules = "
        sp {wander (state <s> ^io.input-link.room.north.east.north.south.<d>.floor) --> (<s> ^a <d>)}
        sp {edge (state <s> ^io.input-link.room.<a>.<b> <r>) (<r> -^north) --> (<s> ^edge <r>)}
        sp {open (state <s> ^io.input-link <in>) (<in> ^room.parcel.sender bob ^radio.any.thing 3) --> (<s> ^b c)}
        sp {mark (state <s> ^edge <r>) --> (<r> ^visited yes ^floors 2)}
        sp {marked (state <s> ^io.input-link.room.east.east <r>) (<r> ^visited yes ^floors 2) --> (<s> ^c d)}
        sp {send (state <s> ^io.output-link <out>) --> (<out> ^drive <c>) (<c> ^direction NORTH ^directions 4 ^why bored)}
        sp {clear (state <s> ^io.output-link <out>) (<out> ^drive <c>) (<c> ^why bored ^status complete) --> (<out> ^drive <c> -)}
        sp {begin (state <s> ^io.output-link <out> ^c d) --> (<out> ^drive <c>) (<s> ^unfinished <c>)}
        sp {finish (state <s> ^unfinished <c> ^a <d>) --> (<c> ^direction <d>)}
        sp {real (state <s> ^io.input-link.room <r>) --> (<s> ^place <r>)}
        sp {imagined (state <s> ^type state) --> (<s> ^place <p>) (<p> ^floor wet ^flor tiled)}
        sp {either (state <s> ^place <p>) (<p> ^floor wet ^flor tiled) --> (<s> ^e f)}
        sp {recalled (state <s> ^smem.result.retrieved.flor wet) --> (<s> ^g h)}
        sp {own (state <s> ^never.made either) --> (<s> ^i j)}";
    assert_eq!(check(rules), []);
}

#[test]
fn an_agent_that_copies_everything_everywhere_still_has_its_direct_paths_checked() {
    let make = |n| format!("sp {{make*{n} (state <s> ^a{n}) --> (<s> ^part.own{n} value{n})}}\n");
    let rules: String = (0..150).map(make).collect();
    let finding = only(&format!(
        "{rules}
         sp {{mix (state <s> ^part <a> ^part <b>) (<a> ^<k> <v>) --> (<b> ^<k> <v> <a>) (<s> ^<k> <v>)}}
         sp {{mark (state <s> ^io.input-link.room <r>) --> (<r> ^visited yes) (<s> ^io.radio on)}}
         sp {{look (state <s> ^io.input-link.room <r>) (<r> ^visited yes ^flor) --> (<s> ^b c)}}"
    ));
    assert_eq!(finding.suggestion.as_deref(), Some("^floor"));
}

#[test]
fn a_schema_is_a_table() {
    assert_survives_json(&schema());
    assert_eq!(
        schema().markdown(Schema::INPUT_LINK),
        r"| Attribute | Value | Meaning |
|---|---|---|
| `^robot` | an object | The robot. |
| `^robot.charge` | an integer | From 0 to 100 \| or so. |
| `^room` | an object | Where it is. |
| `^room.floor` | `clean`, `verydirty` | The floor. |
| `^room.north`, `.east`, `.south`, `.west` | like `^room` | The next room. |
| `^room.parcel` | an object | A parcel. |
| `^room.parcel.weight` | a float | In kilos. |
| `^room.parcel.*` | constant | Its label. |
| `^radio` | anything | Messages. |
"
    );
}

#[test]
fn every_word_of_a_gp_command_is_checked_and_every_combination_can_copy() {
    let findings = check(
        "gp {many (state <s> ^io.input-link <in>)
             (<in> ^robot.charge [1 2 3 4 5 6 7] ^room <r>)
             (<r> ^floor [clean verydirty verydity] ^[north south].floor [clean claen])
             --> (<s> ^seen [yes no])}
         sp {parcels (state <s> ^io.input-link.room <r>) --> (<s> ^tag <t>) (<t> ^a p ^b y ^room <r>)}
         gp {copy (state <s> ^tag <t>) (<t> ^a [p q r] ^b [x y z] ^room <r>) --> (<s> ^room <r>)}
         sp {use (state <s> ^room.flor clean) --> (halt)}",
    );
    let meant: Vec<_> =
        findings.iter().map(|finding| finding.suggestion.as_deref().unwrap()).collect();
    assert!(
        matches!(meant[..], ["verydirty", "clean", "^floor"] | ["clean", "verydirty", "^floor"]),
        "{findings:#?}"
    );
}

#[test]
fn an_object_is_followed_down_a_long_chain_of_rules() {
    let link =
        |n: u32| format!("sp {{link*{n} (state <s> ^step{} <v>) --> (<s> ^step{n} <v>)}}\n", n + 1);
    let finding = only(&format!(
        "sp {{last (state <s> ^step0.chrage) --> (halt)}}
         {}sp {{first (state <s> ^io.input-link.robot <r>) --> (<s> ^step2000 <r>)}}",
        (0..2000).map(link).collect::<String>()
    ));
    assert_eq!(finding.suggestion.as_deref(), Some("^charge"));
}

/// Rules that copy to the output link whatever an operator has under `^orders`.
const SENDERS: [&str; 3] = [
    "(<orders> ^<verb> <how>) --> (<link> ^<verb> <how>)",
    "(<orders> ^<verb> <how>) (<how> ^<key> <word>) --> (<link> ^<verb> <new>) (<new> ^<key> <word>)",
    "(<orders> ^<verb>.<key> <word>) --> (<link> ^<verb>.<key> <word>)",
];

/// The findings for an operator with these orders, beside one that gives a good order of each kind.
fn check_orders(orders: &str, sender: &str) -> Vec<Finding> {
    let mut schema = schema();
    let lift = schema.object(Schema::OUTPUT_LINK, "lift", "Moves its arm.");
    schema.required(lift, "direction", Type::one_of(["up", "down"]), "Which way.");
    let rules = format!(
        "sp {{good (state <s> ^type state) --> (<s> ^operator.orders <orders>)
             (<orders> ^drive.direction north ^lift.direction up)}}
         sp {{plan (state <s> ^superstate nil) --> (<s> ^operator.orders <orders>) (<orders> {orders})}}
         sp {{send (state <s> ^operator.orders <orders> ^io.output-link <link>) {sender}}}"
    );
    schema.check(&sourced(&kernel(), &rules)).unwrap()
}

#[test]
fn a_command_that_a_general_rule_sends_is_checked_where_it_is_written() {
    for sender in SENDERS {
        assert_eq!(check_orders("^drive.direction east ^lift.direction down", sender), []);
        for (orders, message) in [
            ("^drive.direction nroth", "Did you mean north?"),
            ("^drive.direction up", "^direction cannot be up"),
            ("^lift.direction sideways", "^direction cannot be sideways"),
            ("^lift.speed 3", "^lift needs a ^direction"),
            ("^lift.directoin up", "Did you mean ^direction?"),
            ("^direction.drive north", "^direction is not a command"),
            ("^drvie.direction north", "Did you mean ^drive?"),
        ] {
            let findings = check_orders(orders, sender);
            assert_eq!(findings.len(), 1, "{orders} {sender}: {findings:#?}");
            assert_says(&findings[0], &["agent.soar:3: in plan:", message]);
        }
    }
}

#[test]
fn what_a_general_rule_leaves_behind_is_no_command() {
    assert_eq!(check_orders("^note urgent", SENDERS[1]), []);
    let builds = "(<orders> ^{ drive <verb> } <way>) --> (<link> ^<verb>.direction <way>)";
    assert_eq!(check_orders("^drive north", builds), []);
    let choosy = SENDERS[0].replacen("^<verb>", "^{ <> note <verb> }", 1);
    assert_eq!(check_orders("^note.text urgent", &choosy), []);
}

#[test]
fn a_command_that_is_named_after_its_operator_is_checked_too() {
    let finding = only(
        "sp {plan (state <s> ^type state) --> (<s> ^operator <o>) (<o> ^name drive ^how.direction up)}
         sp {rest (state <s> ^type state) --> (<s> ^operator <o>) (<o> ^name rest ^how.direction in)}
         sp {send (state <s> ^operator <o> ^io.output-link <link>) (<o> ^name <verb> ^how.<key> <word>)
             --> (<link> ^<verb>.<key> <word>)}",
    );
    assert_says(finding, &["in plan: ^direction cannot be up"]);
}
