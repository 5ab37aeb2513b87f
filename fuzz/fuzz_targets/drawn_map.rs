#![no_main]

use eaters_engine::{Newcomer, Rules};
use eaters_formats::{Loader, draw_map};
use eaters_fuzz::{play, reported};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut loader = Loader::in_memory([("map", bytes)]);
    let Some(map) = reported(loader.map("map"), &mut loader) else { return };
    assert_eq!(draw_map(&map.board, &map.starts).parse().as_ref(), Ok(&map));
    play(&map, Rules::default(), vec![Newcomer::default(); 3]);
});
