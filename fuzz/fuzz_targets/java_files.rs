//! Configs, maps and object files share a grammar. An input is one of each, set apart by `%`.

#![no_main]

use eaters_engine::{Newcomer, Rules};
use eaters_formats::Loader;
use eaters_fuzz::{play, reported};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = ["config", "map", "objects"].into_iter().zip(bytes.split(|&byte| byte == b'%'));
    let mut loader = Loader::in_memory(files.chain([("script", &b"(open)"[..])]));
    if let Some(config) = reported(loader.config("config"), &mut loader) {
        play(&config.map, config.rules, config.players.into_iter().map(|player| player.eater));
    } else if let Some(map) = reported(loader.map("map"), &mut loader) {
        play(&map, Rules::default(), vec![Newcomer::default(); 2]);
    }
});
