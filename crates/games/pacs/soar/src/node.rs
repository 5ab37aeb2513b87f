//! The functions that CodinGame gives to bots in JavaScript, which Node does not have.

use std::{env, io, io::Write, process::Command};

use tempfile::{NamedTempFile, TempPath};

/// Has any Node that `command` starts load them first, from a file that must outlast its start.
pub(crate) fn supply_globals(line: &str, command: &mut Command) -> io::Result<Option<TempPath>> {
    if !["node", "npm", "npx", ".js", ".ts"].iter().any(|sign| line.contains(sign)) {
        return Ok(None);
    }
    let mut file = NamedTempFile::with_suffix(".cjs")?;
    file.write_all(include_bytes!("node-globals.cjs"))?;
    let own = env::var("NODE_OPTIONS").unwrap_or_default();
    let path = file.path().to_string_lossy();
    command.env("NODE_OPTIONS", format!("{own} --require {}", soar_sml::quote(&path)));
    Ok(Some(file.into_temp_path()))
}
