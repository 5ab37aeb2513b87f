//! Games recorded from Java Eaters, in `tests/golden`.

use eaters_engine::{
    Action, Board, Cell, End, FoodRule, Kind, Map, Motion, Newcomer, Position, Rules, Seed, World,
};
use serde_json::{Value, json};

use crate::endless;

/// A list that may be left out.
fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn position(thing: &Value) -> Position {
    serde_json::from_value(json!([thing["x"], thing["y"]])).unwrap()
}

fn rows(board: &Value) -> Vec<Vec<char>> {
    list(board).iter().map(|row| row.as_str().unwrap().chars().collect()).collect()
}

/// The letters of drawn maps, and `Q` for a box on permafood.
fn map(case: &Value) -> Map {
    let rows = rows(&case["board"]);
    let mut board = Board::new(rows[0].len(), rows.len()).unwrap();
    for glyph in Kind::GLYPHS.chars() {
        board.add_kind(Kind::standard(glyph).unwrap()).unwrap();
    }
    for at in board.positions() {
        let glyphs = rows[at.y as usize][at.x as usize].to_string().replace('Q', "1p");
        let kinds = board.kinds().filter(|(_, kind)| glyphs.contains(kind.glyph()));
        board.set(at, kinds.map(|(id, _)| id).collect::<Cell>());
    }
    if let Some(winner) = list(&case["boxes"]).iter().find(|b| b["designated_winner"] == true) {
        board.set_winning_box(position(winner));
    }
    board.into()
}

fn rules(config: &Value) -> Rules {
    let mut rules = endless();
    for (key, value) in config.as_object().unwrap() {
        let number = || value.as_i64().unwrap();
        match key.as_str() {
            "eaters.vision" => rules.vision = number().try_into().unwrap(),
            "eaters.wall_penalty" => rules.wall_penalty = number() as i32,
            "eaters.jump_penalty" => rules.jump_penalty = number() as i32,
            "terminals.max_updates" => rules.ending.turns = Some(number() as u32),
            "terminals.winning_score" => rules.ending.winning_score = Some(number()),
            "terminals.food_remaining" => rules.ending.food = FoodRule::End,
            "terminals.points_remaining" => rules.ending.points_gone = true,
            "terminals.unopened_boxes" => rules.ending.boxes_open = true,
            "terminals.agent_command" => rules.ending.stop_sim = true,
            _ => panic!("{key} is not a known setting"),
        }
    }
    rules
}

/// Where the kernel's output-link was recorded, it tells which of two moves was taken.
fn action(commands: &Value, output_link: &Value) -> Action {
    let mut action = Action::WAIT;
    let taken = list(output_link).iter().filter(|command| command["status"] == "complete");
    for command in list(commands).iter().chain(taken) {
        let way = command["direction"].as_str().and_then(|word| word.parse().ok());
        match command["name"].as_str().unwrap().to_lowercase().as_str() {
            "move" => action.motion = way.map(Motion::Move),
            "jump" => action.motion = way.map(Motion::Jump),
            "dont-eat" => action.dont_eat = true,
            "open" => action.open = true,
            "stop-sim" => action.stop_sim = true,
            _ => {}
        }
    }
    action
}

fn check_eaters(world: &World, turn: &Value, place: &str) {
    let mut sites = Vec::new();
    for (eater, java) in world.eaters().iter().zip(list(&turn["eaters"])) {
        let last = eater.last_turn();
        assert_eq!(
            (eater.position(), json!(eater.score()), json!(eater.facing()), last.collided),
            (
                position(java),
                java["score"].clone(),
                java["facing"].clone(),
                java["teleported"] == true
            ),
            "{place}: {}",
            eater.name()
        );
        sites.extend(last.collided.then(|| json!(last.reached)));
    }
    let javas = list(&turn["collisions"]);
    assert!(
        sites.iter().all(|s| javas.contains(s)) && javas.iter().all(|s| sites.contains(s)),
        "{place}"
    );
}

fn check_board(world: &World, rows: &[Vec<char>], boxes: &Value, place: &str) {
    let drawing: String = rows.iter().map(|row| String::from_iter(row) + "\n").collect();
    assert_eq!(world.board().to_string(), drawing.replace('Q', "1"), "{place}");
    for java in list(boxes) {
        assert_eq!(java["open"], world.board().get(position(java)).unwrap().is_open(), "{place}");
    }
}

fn check_ending(world: &World, turn: &Value, place: &str) {
    let key = |end| match end {
        End::FoodGone => "food_remaining",
        End::TurnLimit => "max_updates",
        End::StopSim => "agent_command",
        End::WinningScore => "winning_score",
        other => other.name(),
    };
    let ended = list(&turn["ended"]);
    assert_eq!(world.ends().count(), ended.len(), "{place}");
    assert!(world.ends().all(|end| ended.contains(&key(end).into())), "{place}");
    for (eater, rank) in world.eaters().iter().zip(list(&turn["ranking"])) {
        let top = if world.leaders().count() == 1 { "winner" } else { "draw" };
        assert_eq!(
            rank,
            if world.leaders().any(|e| e == eater) { top } else { "loser" },
            "{place}"
        );
    }
}

/// Returns how many turns it compared.
fn replay(case: &Value) -> usize {
    let mut world = World::new(&map(case), rules(&case["config"]), Seed(0));
    for eater in list(&case["eaters"]) {
        let newcomer = Newcomer::default()
            .named(eater["name"].as_str().unwrap())
            .at(position(eater))
            .facing(eater["facing"].as_str().unwrap().parse().unwrap())
            .with_score(eater["score"].as_i64().unwrap());
        world.add_eater(newcomer).unwrap();
    }
    assert_eq!(case["food_left"], world.food_left(), "{}", case["id"]);

    let (mut rows, mut boxes) = (rows(&case["board"]), &case["boxes"]);
    let alike = case["differs"]["from_turn"].as_u64().map_or(usize::MAX, |turn| turn as usize - 1);
    for turn in list(&case["turns"]).iter().take(alike) {
        let actions: Vec<Action> = (0..world.eaters().len())
            .map(|index| action(&turn["commands"][index], &turn["output_links"][index]))
            .collect();
        let colors: Vec<_> = world.eaters().iter().map(|eater| eater.color()).collect();
        world.step_with_landings(&actions, |color| {
            Some(position(&turn["eaters"][colors.iter().position(|&c| c == color)?]))
        });

        for change in list(&turn["changes"]) {
            let (x, y, _, after): (usize, usize, char, char) =
                serde_json::from_value(change.clone()).unwrap();
            rows[y][x] = after;
        }
        boxes = turn.get("boxes").unwrap_or(boxes);
        let place = format!("{}, turn {}", case["id"], turn["turn"]);
        check_eaters(&world, turn, &place);
        check_board(&world, &rows, boxes, &place);
        check_ending(&world, turn, &place);
        assert_eq!(turn["food_left"], world.food_left(), "{place}");
    }
    world.turn() as usize
}

#[test]
fn every_recorded_game_replays() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../tests/golden/eaters.jsonl.gz");
    let file = flate2::read::GzDecoder::new(std::fs::File::open(file).unwrap());
    let cases = std::io::read_to_string(file).unwrap();
    let turns: Vec<usize> =
        cases.lines().map(|l| replay(&serde_json::from_str(l).unwrap())).collect();
    println!("{} cases, {} turns", turns.len(), turns.iter().sum::<usize>());
    assert!(turns.len() >= 85);
}
