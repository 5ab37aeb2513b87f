//! The engine against recordings of the official referee.

use pacs_engine::{Cell, Events, Game, InputReader, Maze, PacSet, Point, Seat};
use serde_json::{Value, json};

use crate::records;

fn xy(maze: &Maze, cell: Cell) -> Value {
    let point = maze.point(cell);
    json!([point.x, point.y])
}

fn pacs(game: &Game) -> Value {
    let pacs = game.state().pacs().map(|(key, pac)| {
        let point = game.maze().point(pac.cell);
        json!({
            "owner": key.seat().index(), "id": key.id().index(), "x": point.x, "y": point.y,
            "type": pac.kind.name(), "speed": pac.timers.speed, "cooldown": pac.timers.cooldown,
            "alive": game.state().living().contains(key),
        })
    });
    pacs.collect()
}

/// Recordings hold the timers from before the next turn's tick.
fn ticked(mut pacs: Value) -> Value {
    for pac in pacs.as_array_mut().unwrap().iter_mut().filter(|pac| pac["alive"] == true) {
        for timer in ["speed", "cooldown"] {
            pac[timer] = pac[timer].as_u64().unwrap().saturating_sub(1).into();
        }
    }
    pacs
}

fn steps(game: &Game, events: &Events) -> Value {
    let indices = |set: PacSet| Value::from_iter(set.iter().map(|key| key.index()));
    let steps = events.steps().iter().map(|step| {
        let mut eaters: Vec<_> = (step.ate_pellet | step.ate_super).iter().collect();
        eaters.sort_by_key(|&key| step.cell(key));
        let eaten = eaters.into_iter().map(|key| {
            let point = game.maze().point(step.cell(key));
            let value = if step.ate_super.contains(key) { 10 } else { 1 };
            json!([point.x, point.y, value, key.seat().index() + 1])
        });
        let cells = game.state().pacs().map(|(key, _)| xy(game.maze(), step.cell(key)));
        json!({
            "pos": Value::from_iter(cells), "eaten": Value::from_iter(eaten),
            "blocked": indices(step.blocked), "killed": indices(step.killed),
        })
    });
    steps.collect()
}

fn start(line: &Value) -> Game {
    let game = Game::from_seed(records::seed(line));
    let supers = game.state().supers().iter().map(|cell| xy(game.maze(), cell));
    assert_eq!(Value::from_iter(game.maze().to_string().lines()), line["rows"]);
    assert_eq!(pacs(&game), line["pacs"]);
    assert_eq!(Value::from_iter(supers), line["supers"]);
    assert_eq!(game.state().points_left(), line["remaining"]);
    game
}

#[test]
fn every_recorded_game_is_reproduced() {
    let mut played = 0;
    for lines in records::games() {
        let [first, turns @ .., end] = &lines[..] else { panic!("a game has a start and an end") };
        let mut game = start(first);
        let mut readers = [InputReader::new(), InputReader::new()];
        for turn in turns {
            let at = format!("seed {} turn {}", first["seed"], turn["turn"]);
            assert_eq!(game.state().outcome(), None, "{at}");
            let answers = Seat::BOTH.map(|seat| {
                let mut input = String::new();
                game.write_input(seat, &mut input);
                assert_eq!(input, turn["stdin"][seat.index()], "{at}");
                assert_eq!(readers[seat.index()].read_block(&input), Ok(game.view(seat)), "{at}");
                game.parse_answer(seat, turn["stdout"][seat.index()].as_str())
            });
            let events = game.play(&answers);
            let routes = game.state().pacs().map(|(key, _)| {
                Value::from_iter(events.route(key).cells().iter().map(|&c| xy(game.maze(), c)))
            });
            assert_eq!(Value::from_iter(routes), turn["paths"], "{at}");
            assert_eq!(steps(&game, &events), turn["steps"], "{at}");
            assert_eq!(pacs(&game), ticked(turn["pacs"].clone()), "{at}");
            assert_eq!(json!(Seat::BOTH.map(|s| game.state().score(s))), turn["scores"], "{at}");
            assert_eq!(game.state().points_left(), turn["remaining"], "{at}");
        }
        let (state, at) = (game.state(), &first["seed"]);
        let outcome = state.outcome().unwrap();
        assert_eq!(readers[0].maze(), Some(game.maze()), "{at}");
        assert_eq!(state.turns_played(), end["turns"], "{at}");
        assert_eq!(json!(Seat::BOTH.map(|seat| state.status(seat).name())), end["status"], "{at}");
        assert_eq!(json!(outcome.scores), end["scores"], "{at}");
        assert_eq!(json!(outcome.winner().map(Seat::index)), end["winner"], "{at}");
        assert_eq!(json!(outcome.awarded.map(Seat::index)), end["closing"]["awarded_to"], "{at}");
        played += turns.len();
    }
    assert_eq!(played, 7542);
}

#[test]
fn every_recorded_map_comes_from_its_seed() {
    assert_eq!(records::lines("maps").inspect(|line| drop(start(line))).count(), 1000);
}

#[test]
fn every_recorded_route_is_found() {
    let mut checked = 0;
    for line in records::lines("routes") {
        let rows: Vec<String> = serde_json::from_value(line["rows"].clone()).unwrap();
        let is_floor = |at: Point| rows[usize::from(at.y)].as_bytes()[usize::from(at.x)] == b' ';
        let maze = Maze::new(rows[0].len(), rows.len(), is_floor).unwrap();
        for case in line["cases"].as_array().unwrap() {
            let [from, target] = [0, 1].map(|i| {
                let (x, y) = serde_json::from_value(case[i].clone()).unwrap();
                Point::new(x, y)
            });
            let route = maze.route(maze.cell(from).unwrap(), target);
            assert_eq!(Value::from_iter(route.cells().iter().map(|&c| xy(&maze, c))), case[2]);
            checked += 1;
        }
    }
    assert_eq!(checked, 12_000);
}
