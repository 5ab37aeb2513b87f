//! `eaters new`.

use std::{fs, path::PathBuf};

use crate::{
    failure::{Failure, Result, Verdict},
    output,
};

const EXAMPLES: &str = "\
Example:
  eaters new my-eater
  cd my-eater
  eaters test scenario.toml --agent eater.soar";

/// Start a project: an agent, a scenario that it passes, and a GitHub Actions workflow.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct New {
    /// The folder. If it exists, no file in it is replaced.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The repository that the workflow installs eaters from.
    ///
    /// Otherwise the one that Cargo installed this program from, if it did.
    #[arg(long, value_name = "URL", value_parser = url)]
    git: Option<String>,
}

/// It goes into YAML, and from there to a shell, unquoted.
fn url(text: &str) -> std::result::Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:/@+%".contains(c);
    let is_url = text.contains("://") && !text.ends_with(':') && text.chars().all(is_plain);
    is_url.then(|| text.to_owned()).ok_or("give a URL such as https://HOST/PATH")
}

impl New {
    pub(crate) fn run(self) -> Result<Verdict> {
        let source = self.git.map(|url| format!("--git {url} eaters")).or_else(installed_from);
        // Whatever crates.io has under this name need not be this program.
        let source = source.unwrap_or_else(|| {
            tracing::warn!(
                "the workflow cannot run until you put eaters' URL in its EATERS_SOURCE"
            );
            "--git URL_OF_EATERS eaters".to_owned()
        });
        let files = [
            ("eater.soar", include_str!("eater.soar")),
            ("scenario.toml", include_str!("scenario.toml")),
            (
                ".github/workflows/eaters.yml",
                &include_str!("workflow.yml").replace("@SOURCE@", &source),
            ),
            (".gitignore", "/eaters-failures/\n/junit.xml\n"),
        ];
        let mut files = Vec::from(files.map(|(name, text)| (self.folder.join(name), text)));
        files.retain(|(path, _)| !(path.ends_with(".gitignore") && path.exists()));
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(Failure::Input(format!(
                "{} exists, so nothing was written",
                path.display()
            )));
        }
        for (path, text) in &files {
            let folder = path.parent().unwrap_or(&self.folder);
            fs::create_dir_all(folder).map_err(|cause| Failure::writing(folder, cause))?;
            output::save(path, text)?;
            output::print(path.display())?;
        }
        output::note(format_args!(
            "\nThe workflow runs `cargo install {source}`; to change that, edit EATERS_SOURCE in it.\n\
             In {}, try:\n  eaters test scenario.toml --agent eater.soar\n  \
             eaters run eater.soar --watch",
            self.folder.display()
        ));
        Ok(Verdict::Passed)
    }
}

/// Cargo lists what it has installed beside its `bin` folder, in lines like
/// `"eaters 0.1.0 (git+URL?branch=NAME#COMMIT)" = ["eaters"]`.
fn installed_from() -> Option<String> {
    let program = std::env::current_exe().ok()?;
    let list = fs::read_to_string(program.parent()?.with_file_name(".crates.toml")).ok()?;
    let line = list.lines().find(|line| line.starts_with("\"eaters "))?;
    if line.contains("crates.io-index)") {
        return Some(format!("eaters --version {}", env!("CARGO_PKG_VERSION")));
    }
    let (place, commit) = line.split_once("(git+")?.1.split_once(')')?.0.split_once('#')?;
    // A runner cannot reach a local path, and what comes before an `@` may be a password.
    let url = url(place.split('?').next()?)
        .ok()
        .filter(|url| url.starts_with("http") && !url.contains('@'))?;
    Some(format!("--git {url} --rev {commit} eaters"))
}
