use pacs_ai::{Effort, Tracker};
use pacs_engine::Seat;

use crate::Table;

const EAST: &str = "(<out> ^move <c>) (<c> ^id 0 ^direction east)";

#[test]
fn an_agent_sees_its_pac_the_maze_and_enemies_in_sight() {
    let table = Table::new(
        "######
         .0.a#.
         #.#.##
         #.*b##
         ######
         0 = paper, fast 2
         scores = 7 9
         turn = 30",
    );
    table.assert_input(&[
        ("turn", "30"),
        ("score", "7"),
        ("enemy-score", "9"),
        ("maze.width", "6"),
        ("maze.height", "5"),
        ("pac.x", "1"),
        ("pac.type", "paper"),
        ("pac.beats", "rock"),
        ("pac.loses-to", "scissors"),
        ("pac.fast-turns", "2"),
        ("pac.cooldown", "6"),
        ("pac.order", "none"),
        ("pac.cell.exits", "3"),
        ("pac.cell.north", ""),
        ("pac.cell.pac.id", "0"),
        ("pac.cell.west.west.x", "5"),
        ("pac.cell.east.content", "pellet"),
        ("pac.cell.east.east.enemy.type", "rock"),
        ("pac.cell.south.south.east.content", "super-pellet"),
        ("enemy.id", "0"),
        ("enemy.cell.south.content", "unknown"),
        ("enemy.cell.south.in-sight", "false"),
        ("belief", ""),
    ]);
}

#[test]
fn the_fog_keeps_what_was_last_seen_but_no_enemy_and_no_super_pellet() {
    let mut table = Table::new(
        "######
         #0...#
         #.####
         #a*..#
         ######",
    );
    table.give(EAST);
    table.play("MOVE 0 2 3");
    table.assert_input(&[
        ("enemy", ""),
        ("maze.cell.enemy", ""),
        ("maze.cell.pac.x", "2"),
        ("pac.cell.content", "empty"),
        ("pac.cell.west.south.content", "pellet"),
        ("pac.cell.west.south.in-sight", "false"),
        ("pac.cell.west.south.south.east.content", "empty"),
    ]);
}

#[test]
fn a_pac_knows_when_it_was_blocked_and_leaves_the_link_when_it_dies() {
    let mut table = Table::new("#0.a#1...#");
    table.give(EAST);
    table.give("(<out> ^move <c>) (<c> ^id 1 ^x 5 ^y 0)");
    table.play("MOVE 0 2 0");
    table.assert_input(&[
        ("pac.blocked", "false true"),
        ("enemy.cell.west.west.pac.blocked", "true"),
    ]);
    table.play("SWITCH 0 PAPER");
    table.assert_input(&[("pac.blocked", "false false")]);
    table.give(EAST);
    table.play("MOVE 0 2 0");
    table.assert_input(&[("pac.id", "1"), ("maze.cell.pac.id", "1")]);
}

#[test]
fn a_quiet_turn_renews_only_the_turn_and_the_orders() {
    let mut table = Table::new("#0...a#");
    let rule = |name, path| {
        let conditions = format!("(state <s> ^io.input-link{path} <o>) (<o> ^<a> <v>)");
        table.agent.execute(&format!("sp {{{name} {conditions} --> (write <a> | |)}}")).unwrap()
    };
    for (name, path) in [("link", ""), ("pac", ".pac"), ("enemy", ".enemy"), ("cell", ".maze.cell")]
    {
        rule(name, path);
    }
    table.agent.set_trace_level(0).unwrap();
    table.decide();
    table.agent.take_printed();
    table.play("");
    let mut renewed: Vec<_> =
        table.agent.take_printed().split_whitespace().map(String::from).collect();
    renewed.sort();
    assert_eq!(renewed, ["order", "turn"]);
}

#[test]
fn the_link_is_built_again_after_an_init() {
    let mut table = Table::new("#0...a#");
    table.agent.init().unwrap();
    table.show();
    table.assert_input(&[("pac.cell.east.content", "pellet"), ("enemy.x", "5")]);
}

#[test]
fn beliefs_are_0_or_100_only_when_certain() {
    let mut table = Table::new(
        "###########
         #..0.#.a..#
         ####.#.####
         #.........#
         ###########",
    );
    let maze = table.game.maze().clone();
    let mut tracker = Tracker::new(&maze, &table.game.view(Seat::First), Effort::Full);
    table.sensors.show_belief(&table.agent, &maze, tracker.belief()).unwrap();
    table.decide();
    table.assert_input(&[
        ("belief.enemy.id", "0"),
        ("belief.enemy.cell.x", "7"),
        ("belief.enemy.likeliest-cell.belief.enemy", "100"),
        ("belief.enemy.types.rock", "100"),
        ("belief.enemy.types.paper", "0"),
        ("belief.enemy.least-cooldown", "0"),
        ("belief.enemy.cell.belief.pellet", "0"),
        ("belief.enemy.cell.east.belief.pellet", "100"),
        ("belief.enemy.cell.east.belief.danger.scissors", "100"),
        ("belief.enemy.cell.east.belief.danger.paper", "0"),
    ]);

    // It scores, so it went one way or the other.
    table.play("MOVE 0 8 1");
    let belief = tracker.update(&Default::default(), &table.game.view(Seat::First));
    table.sensors.show_belief(&table.agent, &maze, belief).unwrap();
    table.decide();
    table.assert_input(&[("belief.enemy.cell.x", "6 8")]);
    for chance in ["pellet", "enemy"] {
        let chances = table.io(&format!("input-link.belief.enemy.cell.belief.{chance}"));
        let chances: Vec<u8> = chances.split(' ').map(|chance| chance.parse().unwrap()).collect();
        assert!(
            chances.len() == 2 && chances.iter().all(|chance| (1..100).contains(chance)),
            "{chances:?}"
        );
    }
}
