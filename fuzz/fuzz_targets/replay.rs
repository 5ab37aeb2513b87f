#![no_main]

use eaters_arena::replay::Playback;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let played = Playback::open(bytes).and_then(|mut playback| {
        while playback.next_entry()?.is_some() {}
        assert_eq!(playback.players().len(), playback.game().seats());
        assert!(!playback.game().to_string().is_empty());
        playback.verify().map(drop)
    });
    if let Err(error) = played {
        assert!(error.to_string().starts_with(&error.line.to_string()));
    }
});
