//! What the pictures show, and that users' words stay words.

mod pictures;
mod text;

use eaters_engine::{Action, Newcomer, Rules, Seed, World};
use eaters_soar::draw::Paths;

/// A game on a drawing, with an eater of each name. Each turn is its eaters' actions, as letters.
fn played(drawing: &str, names: &[&str], turns: &[&str]) -> (World, Paths) {
    let mut world = World::new(&drawing.parse().unwrap(), Rules::default(), Seed(1));
    for &name in names {
        let east = "east".parse().unwrap();
        world.add_eater(Newcomer::default().named(name).facing(east)).unwrap();
    }
    let mut paths = Paths::new();
    for turn in turns {
        let actions: Vec<Action> = turn.split(' ').map(|word| word.parse().unwrap()).collect();
        world.step(&actions);
        paths.record(&world);
    }
    (world, paths)
}
