//! Draws one of each picture: `cargo run -p eaters-render --example gallery FOLDER`.

use std::{error::Error, fs, path::PathBuf};

use eaters_engine::{Map, Newcomer, Rules, Seed, Stream, WallOdds, World, players::Builtin};
use eaters_game::drawing::Terminal;
use eaters_render::LearningCurve;
use eaters_soar::draw;

type Game = (World, draw::Paths);

fn play(map: &Map, seats: &[Builtin], turns: u32, seed: Seed) -> Result<Game, Box<dyn Error>> {
    let mut world = World::new(map, Rules::default().with_turns(turns), seed);
    let mut players = Vec::new();
    for seat in seats {
        let color = world.add_eater(Newcomer::default())?;
        players.push(seat.player(seed.dice(Stream::Player(color))));
    }
    let mut paths = draw::Paths::new();
    while !world.is_over() {
        let actions: Vec<_> =
            world.views().zip(&mut players).map(|(view, player)| player.act(&view)).collect();
        world.step(&actions);
        paths.record(&world);
    }
    Ok((world, paths))
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give a folder")?);
    fs::create_dir_all(&folder)?;

    let every_kind = "#########\n#@nbdDmp#\n#.#...#.#\n#1.2.rri#\n#########".parse()?;
    let mut large = Map::striped(200, 120)?;
    large.random_walls = Some(WallOdds::default());
    for (name, map, eaters, turns) in [
        ("alone", Map::default(), 1, 70),
        ("crowd", Map::default(), 4, 25),
        ("kinds", every_kind, 1, 0),
        ("large", large, 2, 900),
    ] {
        let (world, paths) = play(&map, &vec![Builtin::Greedy; eaters], turns, Seed(4))?;
        fs::write(folder.join(format!("{name}.svg")), draw::world_svg(&world, &paths))?;
        let terminal = Terminal::COLOR.with_size(80, 24);
        print!("{}", draw::world_text(&world, terminal));
        println!("{}", draw::key_text(world.board(), terminal));
    }

    let mut curve = LearningCurve::new("The built-in players, 200 turns a game");
    for &player in Builtin::ALL {
        let games = (0..100).map(|seed| play(&Map::default(), &[player], 200, Seed(seed)));
        let scores = games.map(|game| Ok(game?.0.eaters()[0].score() as f64));
        curve = curve.runs(player.name(), [scores.collect::<Result<_, Box<dyn Error>>>()?]);
    }
    Ok(fs::write(folder.join("curve.svg"), curve.svg())?)
}
