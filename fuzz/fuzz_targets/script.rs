#![no_main]

use eaters_formats::Loader;
use eaters_fuzz::reported;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut loader = Loader::in_memory([("script", bytes)]);
    if let Some(actions) = reported(loader.script("script"), &mut loader) {
        assert!(actions.len() <= bytes.iter().filter(|&&byte| byte == b'(').count());
    }
});
