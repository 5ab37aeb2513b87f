//! Has the crate built again when a template changes, which `include_dir` does not notice.

fn main() {
    println!("cargo::rerun-if-changed=templates");
}
