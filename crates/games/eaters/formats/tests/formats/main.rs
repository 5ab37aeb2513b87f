//! Each kind of file, good and bad.

mod configs;
mod java_files;
mod java_maps;
mod maps;
mod scripts;
mod text;

use eaters_formats::{FileError, Loader};

const OBJECTS: &str = "
objects.w { id = wall; block = true; }
objects.n { id = normalfood; edible = true; apply.points = 5; apply.remove = true; }
objects.x { explosion = true; update.linger = 1; }";

/// The first line of an error, which has its place and cause.
fn headline<T: std::fmt::Debug>(result: Result<T, FileError>) -> String {
    result.unwrap_err().to_string().lines().next().unwrap().to_owned()
}

fn warnings(loader: &mut Loader) -> Vec<String> {
    loader.take_warnings().iter().map(ToString::to_string).collect()
}
