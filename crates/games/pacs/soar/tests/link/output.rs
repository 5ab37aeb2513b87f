use pacs_engine::Seat;

use crate::Table;

const BOARD: &str = "
    #######
    0.1.2.3
    ###a###";

fn command(name: &str, attributes: &str) -> String {
    format!("(<out> ^{name} <{name}>) (<{name}> {attributes})")
}

#[test]
fn orders_add_up_over_several_decisions() {
    let mut table = Table::new(BOARD);
    let view = table.game.view(Seat::First);
    table.give(&(command("move", "^id 0 ^direction |W|") + &command("speed", "^id 1")));
    table.assert_input(&[("pac.order", "move none none speed")]);
    table.give(&command("switch", "^id 2 ^type rock"));
    assert!(!table.commands.cover(&view));
    table.give(&command("wait", "^id 3"));
    assert!(table.commands.cover(&view));
    assert_eq!(table.commands.orders().to_string(), "MOVE 0 6 1|SPEED 1|SWITCH 2 ROCK");
    for name in ["move", "speed", "switch", "wait"] {
        assert_eq!(table.io(&format!("output-link.{name}.status")), "complete");
    }
    table.play("");
    table.assert_input(&[("pac.order", "none none none none")]);
}

#[test]
fn a_wall_may_be_a_target_and_a_step_into_one_uses_up_the_turn() {
    let mut table = Table::new(BOARD);
    assert_eq!(table.give(&command("move", "^id 0 ^x 6 ^y 2")), []);
    assert_eq!(table.give(&command("move", "^id 1 ^direction north")), []);
    assert_eq!(
        (table.commands.count(), table.commands.orders().to_string()),
        (2, "MOVE 0 6 2".into())
    );
}

#[test]
fn a_mistake_is_explained_and_leaves_the_pac_free() {
    for (name, attributes, status, message) in [
        ("move", "^x 1 ^y 1", "error", "^move with no ^id got ^status error"),
        ("speed", "^id 4", "error", "^speed with ^id 4 got ^status error"),
        ("move", "^id 0 ^x 7 ^y 1", "error", "^x from 0 to 6 and ^y from 0 to 2"),
        ("move", "^id 0 ^x 1 ^y -1", "error", "^move with ^y -1"),
        ("move", "^id 0 ^direction up", "error", "north, east, south or west"),
        ("switch", "^id 0 ^type lizard", "error", "rock, paper or scissors"),
        ("jump", "^id 0", "", "^jump is not a command"),
    ] {
        let mut table = Table::new(BOARD);
        let mistake = table.give(&command(name, attributes))[0].to_string();
        assert!(mistake.contains(message), "{mistake}");
        assert_eq!(table.io(&format!("output-link.{name}.status")), status);
        assert_eq!(table.commands.count(), 0);
    }
    let mistake = Table::new(BOARD).give("(<out> ^speed 0)")[0].to_string();
    assert!(mistake.contains("as in ^speed.id 0"), "{mistake}");
}

#[test]
fn a_pacs_first_order_stands() {
    let mut table = Table::new(BOARD);
    table.give(&command("wait", "^id 0"));
    assert!(table.give(&command("speed", "^id 0"))[0].to_string().contains("already had"));
    assert_eq!(table.io("output-link.speed.status"), "error");
    assert_eq!(table.commands.orders().to_string(), "");
}
