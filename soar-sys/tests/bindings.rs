//! The committed bindings are the ones that the header yields.
#![cfg(feature = "regenerate")]

/// The code without its layout, which depends on whether rustfmt is installed.
fn tokens(code: &str) -> String {
    code.chars().filter(|c| !c.is_whitespace() && *c != ',').collect()
}

#[test]
fn committed_bindings_match_the_header() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/bindings.rs"));
    assert!(
        tokens(generated) == tokens(include_str!("../src/bindings.rs")),
        "copy {}/bindings.rs over soar-sys/src/bindings.rs",
        env!("OUT_DIR"),
    );
}
