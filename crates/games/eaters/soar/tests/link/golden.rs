//! Games recorded from Java Eaters, with the links that its kernel held.

use eaters_engine::{
    Board, Cell, Direction, Ending, FoodRule, Kind, Newcomer, Position, Rules, Seed, World,
};
use serde_json::{Value, json};
use soar_sml::InputRoute;

use crate::puppet::{Element, Puppet, Stage};

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn place(value: &Value) -> Position {
    Position::new(value["x"].as_i64().unwrap() as i32, value["y"].as_i64().unwrap() as i32)
}

fn world(case: &Value) -> World {
    let rows: Vec<_> = list(&case["board"]).iter().map(|row| row.as_str().unwrap()).collect();
    let mut board = Board::new(rows[0].len(), rows.len()).unwrap();
    let mut kinds = Vec::new();
    for glyph in Kind::GLYPHS.chars() {
        kinds.push((glyph, board.add_kind(Kind::standard(glyph).unwrap()).unwrap()));
    }
    for (at, glyph) in board.positions().zip(rows.concat().chars()) {
        let glyphs = if glyph == 'Q' { vec!['1', 'p'] } else { vec![glyph] };
        let cell: Cell = kinds
            .iter()
            .filter(|(glyph, _)| glyphs.contains(glyph))
            .map(|&(_, kind)| kind)
            .collect();
        board.set(at, cell);
    }
    for winner in list(&case["boxes"]).iter().filter(|a_box| a_box["designated_winner"] == true) {
        board.set_winning_box(place(winner));
    }

    let (mut rules, config) = (Rules::default(), &case["config"]);
    let number = |key: &str| config[key].as_i64().or_else(|| config[key].as_str()?.parse().ok());
    rules.ending = Ending::NEVER;
    rules.ending.food = FoodRule::PlayOn;
    rules.vision = number("eaters.vision").unwrap_or(2).try_into().unwrap();
    rules.wall_penalty = number("eaters.wall_penalty").unwrap_or(-5) as i32;
    rules.jump_penalty = number("eaters.jump_penalty").unwrap_or(-5) as i32;

    let mut world = World::new(&board.into(), rules, Seed(0));
    for eater in list(&case["eaters"]) {
        let newcomer = Newcomer::default().named(eater["name"].as_str().unwrap()).at(place(eater));
        let facing: Direction = eater["facing"].as_str().unwrap().parse().unwrap();
        world
            .add_eater(newcomer.facing(facing).with_score(eater["score"].as_i64().unwrap()))
            .unwrap();
    }
    world
}

fn as_actions(commands: &[Value]) -> String {
    let action = |(index, command): (usize, &Value)| {
        let name = command["name"].as_str().unwrap();
        match command["direction"].as_str() {
            Some(direction) => format!("^|{name}|.direction |{direction}|"),
            None => format!("^|{name}| <c{index}>"),
        }
    };
    commands.iter().enumerate().map(action).collect::<Vec<_>>().join(" ")
}

fn as_text(command: &Value) -> String {
    let parts = ["name", "direction", "status"].map(|key| command[key].as_str());
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Java lacks `^direction`, and on its default map the border's `^content`.
fn assert_input(case: &Value, world: &World, seat: usize, puppet: &Puppet, dump: &Value) -> usize {
    if dump.is_null() {
        return 0;
    }
    let (me, board) = (&world.eaters()[seat], world.board());
    let is_on_border = |id: &str| {
        let (dx, dy) = id[1..].split_once(',')?;
        let at = me.position().offset(dx.parse().ok()?, dy.parse().ok()?);
        let edges = (board.width() as i32 - 1, board.height() as i32 - 1);
        board.get(at).map(|_| at.x == 0 || at.y == 0 || at.x == edges.0 || at.y == edges.1)
    };
    let is_in_java = |element: &&Element| match element.attribute.as_str() {
        "direction" => false,
        "content" => {
            case["border_has_no_content"] != true || is_on_border(&element.id) != Some(true)
        }
        _ => true,
    };
    let text = |mut row: Value| {
        if row[1] == "random" {
            row[2] = row[2].is_f64().into();
        }
        row.to_string()
    };
    let ours = puppet.input.iter().filter(is_in_java);
    let mut ours: Vec<_> = ours
        .map(|element| {
            text(json!([element.id, element.attribute, element.value, u8::from(element.fresh)]))
        })
        .collect();
    let mut theirs: Vec<_> = list(dump).iter().cloned().map(text).collect();
    ours.sort();
    theirs.sort();
    let only = |these: &[String], those: &[String]| -> Vec<String> {
        these.iter().filter(|line| !those.contains(line)).cloned().collect()
    };
    let (extra, missing) = (only(&ours, &theirs), only(&theirs, &ours));
    assert!(
        ours == theirs,
        "{} turn {}: extra {extra:?}, missing {missing:?}",
        case["id"],
        world.turn()
    );
    assert_eq!(puppet.values("@eater", "direction"), json!([me.facing().name()]));
    1
}

/// Plays a case, and counts the input links that it compared.
fn replay(case: &Value) -> usize {
    let mut stage = Stage::new(world(case), InputRoute::Direct);
    let compare = |stage: &Stage, dumps: &Value| -> usize {
        let puppets = stage.puppets.iter().enumerate();
        puppets
            .map(|(seat, puppet)| assert_input(case, &stage.world, seat, puppet, &dumps[seat]))
            .sum()
    };
    let mut compared = compare(&stage, &case["input_links"]);
    let last = case["differs"]["from_turn"].as_u64().unwrap_or(u64::MAX);
    for turn in list(&case["turns"]).iter().take_while(|turn| turn["turn"].as_u64() < Some(last)) {
        let context = format!("{} turn {}", case["id"], turn["turn"]);
        // Which of two steps is taken is not the agent's to choose, so only Java's is given.
        let was_given = |seat: usize, command: &Value| {
            let is_step = |command: &Value| {
                command["direction"].is_string()
                    && (command["name"] == "move" || command["name"] == "jump")
            };
            let steps =
                list(&turn["commands"][seat]).iter().filter(|command| is_step(command)).count();
            let complete = format!("{} complete", as_text(command));
            steps < 2
                || !is_step(command)
                || list(&turn["output_links"][seat])
                    .iter()
                    .any(|answered| as_text(answered) == complete)
        };
        let given = |seat: usize, key: &str| -> Vec<Value> {
            let bare = |command: &Value| json!({"name": command["name"], "direction": command["direction"]});
            list(&turn[key][seat])
                .iter()
                .filter(|command| was_given(seat, &bare(command)))
                .cloned()
                .collect()
        };
        let seats = 0..stage.puppets.len();
        let outputs: Vec<_> =
            seats.clone().map(|seat| as_actions(&given(seat, "commands"))).collect();
        let actions = stage.decide(&outputs);
        let colors: Vec<_> = stage.world.eaters().iter().map(|eater| eater.color()).collect();
        stage.step(&actions, |color| {
            Some(place(&turn["eaters"][colors.iter().position(|&other| other == color)?]))
        });

        for seat in seats {
            let (ours, theirs) = (&stage.world.eaters()[seat], &turn["eaters"][seat]);
            assert_eq!(
                (ours.position(), json!(ours.score())),
                (place(theirs), theirs["score"].clone()),
                "{context}"
            );
            if !turn["output_links"][seat].is_null() {
                let mut expected: Vec<_> =
                    given(seat, "output_links").iter().map(as_text).collect();
                expected.sort();
                assert_eq!(stage.puppets[seat].output(), expected, "{context}");
            }
        }
        if turn["input_links_differ"].is_null() {
            compared += compare(&stage, &turn["input_links"]);
        }
    }
    compared
}

#[test]
fn the_kernel_holds_the_links_that_it_held_under_java_eaters() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../tests/golden/eaters.jsonl.gz");
    let file = flate2::read::GzDecoder::new(std::fs::File::open(file).unwrap());
    let cases = std::io::read_to_string(file).unwrap();
    let compared: Vec<_> =
        cases.lines().map(|line| replay(&serde_json::from_str(line).unwrap())).collect();
    println!("{} cases, {} input links", compared.len(), compared.iter().sum::<usize>());
    assert!(compared.len() >= 85 && compared.iter().sum::<usize>() >= 221);
}
