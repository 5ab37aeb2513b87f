use eaters_engine::{
    Action, Color, End, Map, Newcomer, Player, Points, Rules, Seed, Stream, WallOdds, World,
    players::{Builtin, Script},
};

use crate::{game, scores};

/// The game once it is over, and how many bumps and collisions it had.
fn played(map: &Map, rules: Rules, seats: &[Builtin], seed: u64) -> (World, usize, usize) {
    let mut world = World::new(map, rules, Seed(seed));
    let mut players = Vec::new();
    for seat in seats {
        let color = world.add_eater(Newcomer::default()).unwrap();
        players.push(seat.player(Seed(seed).dice(Stream::Player(color))));
    }
    let (mut bumps, mut collisions) = (0, 0);
    while !world.is_over() {
        let actions: Vec<_> = world.views().zip(&mut players).map(|(v, p)| p.act(&v)).collect();
        world.step(&actions);
        bumps += world.eaters().iter().filter(|eater| eater.last_turn().bumped).count();
        collisions += world.eaters().iter().filter(|eater| eater.last_turn().collided).count();
    }
    (world, bumps, collisions)
}

fn mean_score(builtin: Builtin, games: u64) -> Points {
    let score = |seed| {
        let rules = Rules::default().with_turns(200);
        let (world, bumps, _) = played(&Map::default(), rules, &[builtin], seed);
        assert_eq!(bumps, 0);
        scores(&world)[0]
    };
    (0..games).map(score).sum::<Points>() / games as Points
}

#[test]
fn a_script_plays_its_actions_and_then_waits() {
    let (world, jump) = (game("@"), "E".parse().unwrap());
    let (mut script, view) = (Script::new(vec![jump]), world.view(Color::Red).unwrap());
    assert_eq!([script.act(&view), script.act(&view)], [jump, Action::WAIT]);
}

#[test]
fn greedy_takes_what_pays_most() {
    for (drawing, best) in [("n@b", "e"), ("b#@.", "W"), ("#@#", ".")] {
        let mut greedy = Builtin::Greedy.player(Seed(1).dice(Stream::Player(Color::Red)));
        assert_eq!(greedy.act(&game(drawing).view(Color::Red).unwrap()).to_string(), best);
    }
}

#[test]
fn greedy_beats_random() {
    assert!(mean_score(Builtin::Greedy, 20) > 2 * mean_score(Builtin::Random, 20));
}

#[test]
fn the_planner_averages_1185_over_300_games() {
    let mean = mean_score(Builtin::Planner, 300);
    assert!(mean >= 1185, "{mean}");
}

#[test]
fn the_planner_clears_any_board_given_time() {
    let mut wide = Map::striped(37, 22).unwrap();
    wide.random_walls = Some(WallOdds::default());
    let drawn = ["@n", "nn#nn#bb\nn@#nn#bb\n########\nbb#nn#nn", &format!("@{}b", ".".repeat(60))];
    for map in drawn.map(|drawing| drawing.parse().unwrap()).into_iter().chain([wide]) {
        for vision in [0, 1, 2, 7] {
            let mut rules = Rules::default().with_turns(5000);
            rules.vision = vision.try_into().unwrap();
            let (world, bumps, _) = played(&map, rules, &[Builtin::Planner], 1);
            assert!(world.ends().eq([End::FoodGone]), "vision {vision}\n{world}");
            assert!(bumps == 0 || vision < 2);
        }
    }
}

#[test]
fn the_planner_does_not_jump_when_it_has_time_to_walk() {
    let map = "#######\n#@#b..#\n#.#.#.#\n#.....#\n#######".parse().unwrap();
    assert_eq!(scores(&played(&map, Rules::default(), &[Builtin::Planner], 1).0), [10]);
}

#[test]
fn the_planner_rests_when_nothing_can_be_reached() {
    let (world, ..) = played(&"@n##b".parse().unwrap(), Rules::default(), &[Builtin::Planner], 1);
    assert_eq!((world.to_string(), scores(&world)), (".@##b\n".into(), vec![5]));
}

#[test]
fn the_planner_keeps_eating_on_a_board_of_a_million_cells() {
    let mut map = Map::striped(1000, 1000).unwrap();
    map.random_walls = Some(WallOdds::default());
    let (world, ..) = played(&map, Rules::default().with_turns(3000), &[Builtin::Planner], 1);
    assert!(scores(&world)[0] > 5 * 3000, "{:?}", scores(&world));
}

#[test]
fn two_planners_in_each_others_way_still_finish() {
    let ring = format!("{0}\nn{1}n\nn{1}n\n{0}", "n".repeat(12), "#".repeat(10)).parse().unwrap();
    for seed in 0..100 {
        let (world, ..) = played(&ring, Rules::default(), &[Builtin::Planner; 2], seed);
        assert!(world.turn() < 100, "seed {seed}\n{world}");
    }
}

#[test]
fn the_planner_jumps_an_eater_that_stands_still() {
    let mut world = game("@n@nn");
    let mut planner = Builtin::Planner.player(Seed(1).dice(Stream::Player(Color::Red)));
    for _ in 0..3 {
        world.step(&[planner.act(&world.view(Color::Red).unwrap())]);
    }
    assert_eq!((world.to_string(), scores(&world)), ("..@.@\n".into(), vec![10, 0]));
}

#[test]
fn planners_share_a_board_and_seldom_collide() {
    let mut collisions = 0;
    for seed in 0..10 {
        let (world, _, met) =
            played(&Map::default(), Rules::default(), &[Builtin::Planner; 4], seed);
        assert!(world.food_left() == 0 && world.turn() < 130, "turn {}\n{world}", world.turn());
        collisions += met;
    }
    assert!(collisions < 100, "{collisions}");
}
