//! `output log`, which the host keeps for each agent.
//!
//! Soar has one log for a kernel. It would hold the host's own questions, and while it is open the
//! commands of every other agent print nothing.

use std::fs::{self, File};
use std::io::Write;

use super::command::ResolvedCommand;
use super::paths::portable;
use crate::error::{Error, Result};
use crate::kernel::agent_state::AgentState;
use crate::syntax::statement::quote;

/// The file, with its path as it was written.
#[derive(Default)]
pub(crate) struct Log(Option<(String, File)>);

impl Log {
    pub(crate) fn is_open(&self) -> bool {
        self.0.is_some()
    }

    /// As in Soar, a log that cannot be written to stops nothing.
    pub(crate) fn write(&mut self, text: &[u8]) {
        if let Some((_, file)) = &mut self.0 {
            let _ = file.write_all(text);
        }
    }
}

/// The line that opens or closes a log as a command does, but keeps what the file holds.
pub(super) fn resuming(command: &ResolvedCommand) -> Option<String> {
    let words = command.arguments.iter().map(|word| format!(" {}", quote(word)));
    let line = command.name.to_owned() + &String::from_iter(words);
    match command.name {
        "output" if command.is("log") && !command.has_option('a', "add") => {
            let opens = command.operands().count() > 1;
            Some(line + if opens { " --append" } else { "" })
        }
        // Soar always appends to the log of its updates.
        "rl" => Some(line),
        _ => None,
    }
}

pub(super) fn execute(agent: &AgentState, command: &ResolvedCommand) -> Result<String> {
    let mut log = agent.log.borrow_mut();
    let words: Vec<_> = command.operands().skip(1).collect();
    let adds = command.has_option('a', "add");
    let closes = command.has_option('c', "close");
    let refuse = |reason: &str| Err(Error::Command(reason.to_owned()));
    match words[..] {
        // The command with which a confined agent would have opened it may have been skipped.
        _ if (adds || closes) && !log.is_open() && agent.confinement.get().is_none() => {
            return refuse("no log is open");
        }
        _ if closes => log.0 = None,
        _ if adds => log.write(format!("{}\n", words.join(" ")).as_bytes()),
        [] => {}
        [path] => {
            // Always appending lets two agents share a file.
            let file = agent.directories.borrow().resolve(&portable(path));
            let kept =
                if command.has_option('A', "append") { Ok(()) } else { fs::write(&file, "") };
            match kept.and_then(|()| File::options().create(true).append(true).open(&file)) {
                Ok(file) => log.0 = Some((path.to_owned(), file)),
                Err(cause) => return refuse(&format!("cannot write {path}: {cause}")),
            }
        }
        _ => return refuse("`output log` takes one file, in quotes if it has spaces"),
    }
    Ok(match &log.0 {
        Some((path, _)) => format!("The log is {path}."),
        None => "No log is open.".to_owned(),
    })
}
