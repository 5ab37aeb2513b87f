//! What the fuzz targets share. From the repository's root, with `cargo install cargo-fuzz`:
//!
//! ```text
//! mkdir -p fuzz/corpus/TARGET
//! cargo +nightly fuzz run TARGET fuzz/corpus/TARGET fuzz/seeds/TARGET -- -max_total_time=600
//! ```
//!
//! The targets load from memory, so no path in a fuzzed file reaches the disk.

use eaters_engine::{Action, Map, Newcomer, Rules, Seed, Stream, World, players::Builtin};
use eaters_files::FileError;
use eaters_formats::Loader;
use eaters_game::drawing::Terminal;
use eaters_render::eaters;

/// What was loaded, after checking that every message can be printed and is safe in a terminal.
pub fn reported<T>(result: Result<T, FileError>, loader: &mut Loader) -> Option<T> {
    let warnings = loader.take_warnings();
    let error = result.as_ref().err().map(ToString::to_string);
    for message in warnings.iter().map(ToString::to_string).chain(error) {
        assert!(!message.contains(|c: char| c.is_control() && c != '\n'), "{message:?}");
    }
    result.ok()
}

/// Whatever loads must also play and be drawn. Large boards are left out, as they only take longer.
pub fn play(map: &Map, rules: Rules, newcomers: impl IntoIterator<Item = Newcomer>) {
    if map.board.width() * map.board.height() > 400 {
        return;
    }
    let mut world = World::new(map, rules, Seed(1));
    let colors = newcomers.into_iter().filter_map(|newcomer| world.add_eater(newcomer).ok());
    let mut players: Vec<_> =
        colors.map(|color| Builtin::Greedy.player(Seed(1).dice(Stream::Player(color)))).collect();
    let mut paths = eaters::Paths::new();
    for _ in 0..12 {
        let actions: Vec<Action> =
            world.views().zip(&mut players).map(|(view, p)| p.act(&view).and_open()).collect();
        world.step(&actions);
        paths.record(&world);
    }
    let board = world.board();
    let floor = board.positions().filter(|&at| !board.is_wall(at));
    let food = floor.flat_map(|at| board.objects(at)).filter(|kind| kind.edible);
    assert_eq!(world.food_left(), food.count());
    eaters::world_text(&world, Terminal::COLOR.with_size(40, 12));
    eaters::world_svg(&world, &paths);
}
