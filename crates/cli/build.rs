//! Makes the program behave on Windows as it does elsewhere.

use std::env;

fn main() {
    // `eaters new` carries this folder.
    println!("cargo::rerun-if-changed=examples");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    // Soar opens files by narrow names, which this manifest has Windows read as UTF-8.
    let manifest = embed_manifest::new_manifest("eaters")
        .active_code_page(embed_manifest::manifest::ActiveCodePage::Utf8);
    embed_manifest::embed_manifest(manifest).expect("OUT_DIR is writable");
    // Soar recurses, and an agent that fits the usual 8 MiB of stack must fit here.
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc");
    let flag = if is_msvc { "/STACK:" } else { "-Wl,--stack," };
    println!("cargo::rustc-link-arg-bins={flag}{}", 8 << 20);
}
