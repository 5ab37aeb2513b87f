//! The GitHub Actions workflow of a new project, and where it gets eaters from.
//!
//! Nothing is installed from PyPI by name, since whoever holds that name need not be us.

use std::{fs, path::Path};

use percent_encoding::percent_decode_str;
use soar_sml::Locator;

use super::File;
use crate::failure::{Failure, Result};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const WORKFLOW: &str = ".github/workflows/eaters.yml";
/// The runner's wheel, as the release names it.
const LINUX_WHEEL: &str = concat!(
    "eaters-",
    env!("CARGO_PKG_VERSION"),
    "-py3-none-manylinux2014_x86_64.manylinux_2_17_x86_64.whl"
);

#[derive(clap::Args)]
pub(super) struct Workflow {
    /// The Linux wheel of eaters that the workflow installs: its address, or a file to copy in.
    ///
    /// Otherwise the one beside the wheel that this program came from, if it did.
    #[arg(long, value_name = "WHEEL", conflicts_with_all = ["git", "lab", "examples"])]
    wheel: Option<String>,
    /// A repository that the workflow builds eaters from instead, which takes minutes.
    #[arg(long, value_name = "URL", value_parser = url, conflicts_with_all = ["lab", "examples"])]
    git: Option<String>,
}

impl Workflow {
    /// The workflow, and the wheel if that is a file.
    pub(super) fn files(self) -> Result<Vec<File>> {
        let source = match (self.git, &self.wheel) {
            (Some(url), _) => Some(format!("--git {url} eaters")),
            (None, None) => cargo_source(),
            (None, Some(_)) => None,
        };
        let mut files = Vec::new();
        let wheel = match self.wheel.or_else(wheel_source) {
            _ if source.is_some() => String::new(),
            Some(address) if address.contains("://") => {
                public_url(&address).filter(|url| is_for_runner(url)).ok_or_else(|| {
                    Failure::Input(format!(
                        "give --wheel a URL such as https://HOST/{LINUX_WHEEL}, with no login"
                    ))
                })?
            }
            Some(path) => {
                let (name, bytes) = read_wheel(Path::new(&path))?;
                files.push((name.clone().into(), bytes));
                name
            }
            None => {
                log::warn!(
                    "the workflow cannot run until you add .github/{LINUX_WHEEL}, or put that \
                     wheel's address in its EATERS_WHEEL"
                );
                format!(".github/{LINUX_WHEEL}")
            }
        };
        let text = include_str!("workflow.yml")
            .replace("@WHEEL@", &wheel)
            .replace("@SOURCE@", source.as_deref().unwrap_or("--git URL_OF_EATERS eaters"));
        files.push((WORKFLOW.into(), text.into()));
        Ok(files)
    }
}

fn is_for_runner(wheel: &str) -> bool {
    let platform = wheel.rsplit('-').next().unwrap_or_default();
    platform.contains("linux") && platform.ends_with("x86_64.whl")
}

/// Gives a wheel's place in the project, and its bytes.
fn read_wheel(path: &Path) -> Result<(String, Vec<u8>)> {
    let unusable = |cause: &dyn std::fmt::Display| {
        Failure::Input(format!("cannot use {}: {cause}", path.display()))
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !(name.starts_with("eaters-") && is_for_runner(&name) && name.chars().all(is_plain)) {
        return Err(unusable(&format_args!("the workflow runs on Linux, and needs {LINUX_WHEEL}")));
    }
    Ok((format!(".github/{name}"), fs::read(path).map_err(|cause| unusable(&cause))?))
}

/// Whether a character can go into YAML, and from there to a shell, unquoted.
fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-._~:/@+%".contains(c)
}

fn url(text: &str) -> Result<String, &'static str> {
    let is_url = text.contains("://") && !text.ends_with(':') && text.chars().all(is_plain);
    is_url.then(|| text.to_owned()).ok_or("give a URL such as https://HOST/PATH")
}

/// A runner cannot reach a local path, and what comes before an `@` may be a password.
fn public_url(text: &str) -> Option<String> {
    url(text).ok().filter(|url| url.starts_with("http") && !url.contains('@'))
}

/// The Linux wheel beside the one that pip or uv installed, whose address they record (PEP 610).
fn wheel_source() -> Option<String> {
    let record = format!("eaters-{VERSION}.dist-info/direct_url.json");
    let record = fs::read(Locator::from_env().site_packages?.join(record)).ok()?;
    let record: serde_json::Value = serde_json::from_slice(&record).ok()?;
    let (folder, _) =
        record["url"].as_str().filter(|url| url.ends_with(".whl"))?.rsplit_once('/')?;
    let address = format!("{folder}/{LINUX_WHEEL}");
    let Some(path) = address.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" })
    else {
        return public_url(&address);
    };
    Some(percent_decode_str(path).decode_utf8().ok()?.into_owned())
        .filter(|path| Path::new(path).is_file())
}

/// Cargo lists what it has installed beside its `bin` folder, in lines like
/// `"eaters 0.1.0 (git+URL?branch=NAME#COMMIT)" = ["eaters"]`.
fn cargo_source() -> Option<String> {
    let program = std::env::current_exe().ok()?;
    let list = fs::read_to_string(program.parent()?.with_file_name(".crates.toml")).ok()?;
    let line = list.lines().find(|line| line.starts_with("\"eaters "))?;
    if line.contains("crates.io-index)") {
        return Some(format!("eaters --version {VERSION}"));
    }
    let (place, commit) = line.split_once("(git+")?.1.split_once(')')?.0.split_once('#')?;
    Some(format!("--git {} --rev {commit} eaters", public_url(place.split('?').next()?)?))
}
