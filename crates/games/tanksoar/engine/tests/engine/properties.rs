//! What holds in every game.

use std::collections::HashSet;

use proptest::{prelude::*, test_runner::RngSeed};
use tanksoar_engine::{Action, Cell, Map, Newcomer, Rotation, Rules, Seed, Side, World};

use crate::endless;

fn action() -> impl Strategy<Value = Action> {
    (0..6usize, 0..12usize, 0..3u8, any::<(Option<bool>, Option<bool>, Option<u8>)>()).prop_map(
        |(movement, rotation, fire, (shields, radar, power))| {
            let mut action = Action::WAIT;
            action.movement = Side::ALL.get(movement).copied();
            action.rotation =
                [Rotation::Left, Rotation::Right, Rotation::Neither].get(rotation).copied();
            action.fire = fire == 0;
            action.shields = shields;
            action.radar = radar;
            action.radar_power = power.map(|power| power % 15);
            action
        },
    )
}

/// A small map, as full of tanks as it can be.
fn world() -> impl Strategy<Value = World> {
    let floor = prop::collection::vec(prop::bool::weighted(0.7), 20);
    (floor, any::<u64>(), 0..30u32).prop_filter_map("too few cells", |(floor, seed, stalemate)| {
        let cell = |index: usize| match (index % 7, index / 7) {
            (x @ 1..=5, y @ 1..=4) if floor[(y - 1) * 5 + x - 1] => Cell::Floor,
            _ => Cell::Wall,
        };
        let rules = Rules { stalemate_turns: stalemate, pack_chance: 50, ..endless() };
        let map = Map::new(7, (0..42).map(cell).collect()).unwrap();
        let mut world = World::new(&map, rules, Seed(seed)).ok()?;
        while world.add_tank(Newcomer::default()).is_ok() {}
        Some(world)
    })
}

fn turns() -> impl Strategy<Value = Vec<[Action; 7]>> {
    prop::collection::vec(prop::array::uniform7(action()), 60)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tanks_stay_alive_on_cells_of_their_own(mut world in world(), turns in turns()) {
        for actions in turns {
            world.step(&actions);
            let cells: HashSet<_> = world.tanks().iter().map(|tank| tank.position()).collect();
            prop_assert_eq!(cells.len(), world.tanks().len());
            for view in world.views() {
                prop_assert!(!matches!(view.ground(), Cell::Wall | Cell::Pack));
                prop_assert!((1..=1000).contains(&view.me().health()) && view.me().energy() <= 1000);
                prop_assert_eq!(view.radar().count(), 3 * usize::from(view.radar_distance()));
            }
        }
    }

    #[test]
    fn a_score_is_what_the_record_adds_up_to(mut world in world(), turns in turns()) {
        let mut struck = [0; 7];
        for actions in turns {
            world.step(&actions);
            for hit in world.hits() {
                struck[hit.tank as usize] += 1;
            }
        }
        for tank in world.tanks() {
            let record = tank.record();
            let [hits, kills, deaths] = [record.hits, record.kills, record.deaths].map(i64::from);
            prop_assert_eq!(tank.score(), 2 * hits + 3 * kills - 2 * deaths - struck[tank.color() as usize]);
        }
    }

    #[test]
    fn a_turn_allocates_nothing(mut world in world(), turns in turns()) {
        let counts = allocation_counter::measure(|| {
            for actions in &turns {
                world.step(actions);
            }
        });
        prop_assert_eq!(counts.count_total, 0);
    }

    #[test]
    fn an_action_survives_as_text(action in action()) {
        prop_assert_eq!(action.to_string().parse(), Ok(action));
    }
}
