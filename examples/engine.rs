//! The engine on its own, with a player written in Rust: `cargo run --example engine`.

use eaters_engine::{
    Action, Content, Direction, Map, Newcomer, Player, Rules, Seed, Stream, View, World,
    players::Builtin,
};

/// Takes the best food beside it, and otherwise keeps going until it meets a wall.
fn grazer(view: &View<'_>) -> Action {
    let appeal = |way: Direction| match view.toward(way, 1) {
        Some(cell) if cell.is_wall() => 0,
        Some(cell) if cell.food() == Some(Content::BonusFood) => 5,
        Some(cell) if cell.food().is_some() => 4,
        _ if way == view.me().facing() => 3,
        _ if way == view.me().facing().opposite() => 1,
        _ => 2,
    };
    Direction::ALL.into_iter().max_by_key(|&way| appeal(way)).map_or(Action::WAIT, Action::go)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = Seed(1);
    let mut world = World::new(&Map::default(), Rules::default().with_turns(60), seed);
    world.add_eater(Newcomer::default().named("grazer"))?;
    let rival = world.add_eater(Newcomer::default().named("greedy"))?;
    let mut players: [Box<dyn Player>; 2] =
        [Box::new(grazer), Builtin::Greedy.player(seed.dice(Stream::Player(rival)))];

    while !world.is_over() {
        let turns = world.views().zip(&mut players);
        let actions: Vec<_> = turns.map(|(view, player)| player.act(&view)).collect();
        world.step(&actions);
    }

    print!("{world}");
    for eater in world.eaters() {
        println!("{}: {}", eater.name(), eater.score());
    }
    Ok(())
}
