#![no_main]

use eaters_arena::{each_game, replay::Playback};
use eaters_game::Game;

fn play<G: Game>(bytes: &[u8]) {
    let played = Playback::<G>::open(bytes).and_then(|mut playback| {
        while playback.next_entry()?.is_some() {}
        assert_eq!(playback.players().len(), playback.game().seats());
        assert!(!playback.game().to_string().is_empty());
        playback.verify().map(drop)
    });
    if let Err(error) = played {
        assert!(error.to_string().starts_with(&error.line.to_string()));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    each_game!(G => play::<G>(bytes));
});
