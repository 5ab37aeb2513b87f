use eaters_engine::{
    Action, Color, Direction, End, Ending, FoodRule, Map, Newcomer, Position, Seed, World,
};
use eaters_formats::{Config, Controller, Loader};

use crate::{headline, warnings};

fn loader(config: &str) -> Loader {
    Loader::in_memory([
        ("lab/c.cnf", config),
        ("both.soar", ""),
        ("lab/both.soar", ""),
        ("lab/my agent.soar", ""),
        ("lab/s.txt", "(move: east)"),
        ("lab/m.txt", "####\n#nn#\n####"),
    ])
}

/// A config of `lines` on the open map, which start on line 2.
fn load(lines: &str) -> (Config, Vec<String>) {
    let mut loader = loader(&format!("general.map = open;\n{lines}"));
    (loader.config("lab/c.cnf").unwrap(), warnings(&mut loader))
}

fn error(lines: &str) -> String {
    headline(loader(&format!("general.map = open;\n{lines}")).config("lab/c.cnf"))
}

fn start(config: &Config, seed: Seed) -> World {
    let mut world = World::new(&config.map, config.rules, seed);
    for player in &config.players {
        world.add_eater(player.eater.clone()).unwrap();
    }
    world
}

#[test]
fn by_default_nothing_ends_a_game() {
    let (config, warnings) = load("terminals.max_updates = 0; general.runs = -1;");
    assert_eq!((config.rules.ending, config.runs, config.seed), (Ending::NEVER, None, None));
    assert!(config.players.is_empty() && warnings.is_empty());
}

#[test]
fn every_rule_can_be_set() {
    let (Config { rules, runs, .. }, warnings) = load(
        "general { game = Eaters; runs = 3; }
         eaters { vision = 4; wall_penalty = -2; jump_penalty = - 7; }
         terminals { max_updates = 9; winning_score = 50; food_remaining = True;
                     points_remaining = true; unopened_boxes = true; agent_command = true; }",
    );
    let ending = rules.ending;
    assert_eq!((rules.vision.radius(), rules.wall_penalty, rules.jump_penalty), (4, -2, -7));
    assert_eq!(
        (ending.turns, ending.winning_score, ending.food),
        (Some(9), Some(50), FoodRule::End)
    );
    assert!(ending.points_gone && ending.boxes_open && ending.stop_sim && warnings.is_empty());
    assert_eq!(runs.unwrap().get(), 3);
}

#[test]
fn a_seed_makes_a_game_repeat() {
    let text = "map = random; seed = 7; eaters.low_probability = 0.5; active_players = [a, b];";
    let config = loader(text).config("lab/c.cnf").unwrap();
    assert_eq!((config.seed, config.map.random_walls.unwrap().start), (Some(Seed(7)), 0.5));
    assert_eq!(start(&config, Seed(7)), start(&config, Seed(7)));
    assert_eq!(load("seed = -1;").0.seed, Some(Seed(u64::MAX)));
}

#[test]
fn players_come_in_the_order_listed() {
    let (config, warnings) = load(
        r#"general.default_points = 3;
           players { active_players = [z, a, h];
             z { name = "Zo\"e"; pos = [2, 3]; facing = west; points = -4; script = s.txt; }
             a { color = red; productions = "my agent.soar"; shutdown_commands = ["stats", "p s1"]; } }"#,
    );
    let [z, a, h] = &config.players[..] else { panic!() };
    let zoe = Newcomer::default().named("Zo\"e").colored(Color::Blue).with_score(-4);
    assert_eq!(z.eater, zoe.preferring(Position::new(2, 3)).facing(Direction::West));
    let actions = vec![Action::go(Direction::East)];
    assert_eq!(z.controller, Controller::Script { path: "lab/s.txt".into(), actions });
    assert_eq!(a.eater, Newcomer::default().colored(Color::Red).with_score(3));
    assert_eq!(a.controller, Controller::Productions("lab/my agent.soar".into()));
    assert_eq!(a.shutdown_commands, ["stats", "p s1"]);
    assert_eq!((&h.controller, warnings), (&Controller::Human, vec![]));
}

#[test]
fn a_missing_key_falls_back_to_the_outer_ones() {
    let scores = |lines| -> Vec<_> {
        let (config, _) = load(&format!("players.active_players = [a, b]; {lines}"));
        config.players.iter().map(|player| player.eater.score).collect()
    };
    assert_eq!(scores("points = 7; players.b.points = 1;"), [7, 1]);
    assert_eq!(scores("points = 7; players.points = 2;"), [2, 2]);
}

#[test]
fn a_path_is_from_the_working_directory_before_the_configs() {
    let (config, _) = load("active_players = a; productions = both.soar;");
    assert_eq!(config.players[0].controller, Controller::Productions("both.soar".into()));
    assert_eq!(loader("map = m.txt;").config("lab/c.cnf").unwrap().map.board.width(), 4);
}

#[test]
fn the_stock_map_path_falls_back_to_the_built_in_map() {
    for (folder, expected_warnings) in [("bin/games/maps/eaters", 0), ("elsewhere", 1)] {
        let mut loader = loader(&format!("general.map = \"{folder}/random-walls.txt\";"));
        assert_eq!(loader.config("lab/c.cnf").unwrap().map, Map::default());
        assert_eq!(warnings(&mut loader).len(), expected_warnings);
    }
}

#[test]
fn the_caller_may_give_another_map() {
    let mut loader = loader("general.map = gone.txt;");
    assert_eq!(loader.config_on("lab/c.cnf", Map::default()).unwrap().map, Map::default());
    assert_eq!(warnings(&mut loader), [""; 0]);
}

#[test]
fn a_missing_map_is_a_clear_error() {
    let error = headline(loader("general.map = gone.txt;").config("lab/c.cnf"));
    assert!(error.starts_with("lab/c.cnf:1:15: there is no file `gone.txt` in the working"));
    assert!(headline(loader("").config("lab/c.cnf")).contains("`general.map` is not set"));
}

#[test]
fn an_off_board_start_an_eighth_eater_and_a_repeated_colour_are_clear_errors() {
    assert_eq!(
        error("active_players = a; pos = [17, 1];"),
        "lab/c.cnf:2:27: (17, 1) is off the board, which runs from (0, 0) to (16, 16)"
    );
    assert_eq!(
        error("active_players = [a,b,c,d,e,f,g,h];"),
        "lab/c.cnf:2:33: a game has at most 7 eaters"
    );
    assert_eq!(
        error("active_players = [a, b]; color = red;"),
        "lab/c.cnf:2:34: there is already a red eater"
    );
}

#[test]
fn bad_values_are_clear_errors() {
    for (lines, cause) in [
        ("game = tanksoar;", "this config is for `tanksoar`"),
        ("vision = 51;", "`51` is not a whole number from 0 to 50"),
        ("vision = [1, 2];", "takes one value"),
        ("low_probability = NaN;", "is not a number from 0 to 1"),
        ("active_players = a; facing = up;", "`up` is not a direction"),
        ("active_players = a; color = pink;", "`pink` is not an eater's colour"),
        ("active_players = a; pos = 3;", "a position is two numbers"),
        ("active_players = a; name = \"\";", "cannot be an eater's name"),
        ("active_players = a; productions = my agent.soar;", "put a path with spaces in quotes"),
        (r#"active_players = a; script = "lab\s.txt";"#, "write / in a path"),
    ] {
        let error = error(lines);
        assert!(error.starts_with("lab/c.cnf:2:") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_start_in_a_wall_warns_and_is_random() {
    let (config, warnings) = load("active_players = a; pos = [0, 0];");
    assert_eq!(config.players[0].eater.position, None);
    assert!(warnings[0].ends_with("so `a` starts on a random cell"));
}

#[test]
fn a_start_that_a_random_wall_covers_is_random_in_that_game() {
    let text = "map = random-walls; active_players = a; pos = [5, 5];";
    let (config, wanted) = (loader(text).config("lab/c.cnf").unwrap(), Position::new(5, 5));
    let worlds: Vec<World> = (0..30).map(|seed| start(&config, Seed(seed))).collect();
    assert!(worlds.iter().any(|world| world.board().is_wall(wanted)));
    for world in worlds {
        assert_eq!(world.eaters()[0].position() != wanted, world.board().is_wall(wanted));
    }
}

#[test]
fn whatever_is_ignored_draws_one_warning() {
    for (lines, warning) in [
        ("general.headless = true;", "2:1: `general.headless` does nothing: there is no window"),
        ("soar { port = 1; }", "2:8: `soar.port` does nothing"),
        ("clients.c.command = x;", "starts no other programs"),
        ("eaters.visoin = 3;", "did you mean `eaters.vision`?"),
        ("Eaters.Vision = 3;", "did you mean `eaters.vision`?"),
        ("general.vision = 3;", "did you mean `eaters.vision`?"),
        ("active_players = a; players.a.colour = red;", "did you mean `players.a.color`?"),
        ("players.b.color = red;", "`b` is not in `players.active_players`"),
        ("vision = 1; eaters.vision = 2;", "`eaters.vision` is used instead"),
        ("vision = 1; vision = 2;", "2:13: `vision` is set again"),
        ("vision = 1\nruns = 2;", "2:11: a `;` is missing"),
        ("food_remaining = yes;", "`yes` counts as false"),
        ("active_players = [a, a];", "listed twice"),
        ("active_players = [a, b]; name = x;", "`b` does not play"),
        ("active_players = a; productions = both.soar; script = s.txt;", "script is ignored"),
    ] {
        let (_, warnings) = load(lines);
        assert!(matches!(&warnings[..], [only] if only.contains(warning)), "{lines} {warnings:?}");
    }
}

#[test]
fn the_example_plays_to_its_chest() {
    let mut loader = Loader::new();
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../examples/maps");
    assert_eq!(loader.map(format!("{examples}/two-rooms.txt")).unwrap().starts.len(), 2);
    let config = loader.config(format!("{examples}/orchard.cnf")).unwrap();
    let Controller::Script { actions, .. } = &config.players[0].controller else { panic!() };
    let mut world = start(&config, Seed(1));
    for &action in actions {
        world.step(&[action]);
    }
    assert_eq!(world.eaters()[0].score(), 30 + 28 + 26 - 2 * 5 - 1 + 50);
    assert_eq!((world.ends().next(), warnings(&mut loader)), (Some(End::WinningBox), vec![]));
}
