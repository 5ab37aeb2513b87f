//! A file that leads a browser to the lab.
//!
//! Other users of the machine can read a browser's command line, so the page's address must not be
//! on it. The browser is given this file instead, which only its owner can read.

use std::{
    env,
    io::{self, Write},
    path::Path,
};

use eaters_sandbox::ScratchFolder;
use tempfile::TempPath;

/// A page that goes on to the lab. Dropping it removes its file.
pub(super) struct Redirect {
    file: TempPath,
    /// This folder goes even if the lab is ended before any browser has come.
    _scratch: ScratchFolder,
}

impl Redirect {
    pub(super) fn to(url: &str) -> io::Result<Self> {
        let scratch = ScratchFolder::new()?;
        let folder = match env::home_dir() {
            // A browser that is a snap, as Ubuntu's is, cannot read the temporary folder.
            Some(home) if home.join("snap").is_dir() => home,
            _ => scratch.path().to_owned(),
        };
        let mut file =
            tempfile::Builder::new().prefix("eaters-lab-").suffix(".html").tempfile_in(folder)?;
        write!(
            file,
            "<!doctype html>\n<title>Eaters lab</title>\n\
             <meta http-equiv=\"refresh\" content=\"0; url={url}\">\n\
             <a href=\"{url}\">Open the lab</a>\n"
        )?;
        Ok(Self { file: file.into_temp_path(), _scratch: scratch })
    }

    pub(super) fn path(&self) -> &Path {
        &self.file
    }
}
