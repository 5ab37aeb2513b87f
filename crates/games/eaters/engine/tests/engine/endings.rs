use eaters_engine::{Color, End, Ending, FoodRule, Map, Newcomer, Rules, Seed, World};

use crate::{endless, game, game_on, play};

/// The turn on which a game ended, and why. The turns after it must change nothing.
fn end(drawing: &str, turns: &str, set: impl Fn(&mut Ending)) -> (u32, Vec<End>) {
    let mut rules = endless();
    set(&mut rules.ending);
    let mut world = game_on(&drawing.parse().unwrap(), rules, 1);
    play(&mut world, turns);
    (world.turn(), world.ends().collect())
}

#[test]
fn by_default_a_game_ends_with_its_food_or_at_turn_1000() {
    let default = |ending: &mut Ending| *ending = Ending::default();
    assert_eq!(end("@nm", "e e w", default), (2, vec![End::FoodGone]));
    assert_eq!(end("@d", &". ".repeat(9), default), (5, vec![End::FoodGone]));
    assert_eq!(end("@1", &". ".repeat(1001), default), (1000, vec![End::TurnLimit]));
}

#[test]
fn a_map_without_food_can_end_on_turn_1() {
    assert_eq!(end("@.", ". .", |e| e.food = FoodRule::End), (1, vec![End::FoodGone]));
}

#[test]
fn no_turns_means_no_turns() {
    assert_eq!(end("@n", "e", |e| e.turns = Some(0)), (0, vec![End::TurnLimit]));
}

#[test]
fn points_left_fall_as_food_is_eaten() {
    assert_eq!(end("@nbm", "e e e", |e| e.points_gone = true), (2, vec![End::PointsGone]));
    let mut world = game("@nD");
    play(&mut world, "e");
    assert_eq!(world.points_left(), 9);
}

#[test]
fn points_left_leave_out_food_lost_to_walls_and_starts() {
    let mut world = World::new(&Map::default(), Rules::default(), Seed(1));
    world.add_eater(Newcomer::default()).unwrap();
    let count = |glyph| world.to_string().matches(glyph).count();
    assert_eq!(world.points_left() as usize, 5 * count('n') + 10 * count('b'));
}

#[test]
fn the_boxes_ending_waits_for_the_last_box() {
    assert_eq!(end("@12", "eo o e o .", |e| e.boxes_open = true), (4, vec![End::BoxesOpen]));
}

#[test]
fn stop_sim_ends_a_game_only_if_allowed() {
    assert_eq!(end("@n", "x .", |_| ()), (2, vec![]));
    assert_eq!(end("@n", "x .", |e| e.stop_sim = true), (1, vec![End::StopSim]));
}

#[test]
fn several_reasons_can_hold_at_once() {
    let set =
        |e: &mut Ending| (e.winning_score, e.turns, e.food) = (Some(15), Some(2), FoodRule::End);
    assert_eq!(end("@nb", "e e w", set).1, [End::WinningScore, End::FoodGone, End::TurnLimit]);
}

#[test]
fn the_top_score_leads_alone_or_shared() {
    let mut world = game("@b@n@b");
    play(&mut world, "e,e,e");
    assert!(world.leaders().map(|eater| eater.color()).eq([Color::Red, Color::Yellow]));
}
