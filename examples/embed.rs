//! Soar inside your own program, with your own loop: `cargo run --example embed`.

use std::ops::ControlFlow;

use eaters_engine::{Color, Map, Newcomer, Rules, Seed, Stream, World};
use eaters_soar::{Commands, Sensors};
use soar_sml::{Event, Kernel, Library, Phase};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = Seed(1);
    let mut world = World::new(&Map::default(), Rules::default().with_turns(100), seed);
    world.add_eater(Newcomer::default())?;

    let kernel = Kernel::new(&Library::find()?)?;
    let agent = kernel.create_agent("red")?;
    agent.execute(include_str!("agents/wanderer.soar"))?;
    kernel.stop_before(Phase::Input)?;
    kernel.seed(1)?;

    let mut sensors = Sensors::new(seed.dice(Stream::Player(Color::Red)));
    while !world.is_over() && !agent.is_halted() {
        for view in world.views() {
            sensors.show(&agent, &view)?;
        }
        // One decision is one turn. For speed, play the turn in this callback and let Soar run on.
        kernel.run(1, |_: Event<'_>| ControlFlow::Continue(()))?;
        world.step(&[Commands::read(&agent)?.action.unwrap_or_default()]);
    }

    println!("{world}Soar {} scored {}", kernel.version(), world.eaters()[0].score());
    Ok(())
}
