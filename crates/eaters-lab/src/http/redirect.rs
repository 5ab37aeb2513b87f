//! A file that leads a browser to the lab.
//!
//! Other users of the machine can read a browser's command line, so the page's address must not be
//! on it. The browser is given this file instead, which only its owner can read.

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
};

use tempfile::TempPath;

/// Writes a page that goes on to `url`. The file is removed when the result is dropped.
pub(super) fn write(url: &str) -> io::Result<TempPath> {
    let mut file =
        tempfile::Builder::new().prefix("eaters-lab-").suffix(".html").tempfile_in(folder())?;
    write!(
        file,
        "<!doctype html>\n<title>Eaters lab</title>\n\
         <meta http-equiv=\"refresh\" content=\"0; url={url}\">\n<a href=\"{url}\">Open the lab</a>\n"
    )?;
    Ok(file.into_temp_path())
}

/// A browser that is a snap, as Ubuntu's is, can read the home folder but not the temporary one.
fn folder() -> PathBuf {
    match env::home_dir() {
        Some(home) if home.join("snap").is_dir() => home,
        _ => env::temp_dir(),
    }
}
