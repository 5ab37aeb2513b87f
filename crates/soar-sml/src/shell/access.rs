//! Which of a command's arguments name files, and what Soar does with those files.
//!
//! Soar accepts any unambiguous start of a subcommand, an option or a setting. Whatever could be
//! such a start counts here, so a command may be taken to use a file when Soar would refuse it, but
//! never the other way round.

use super::command::ResolvedCommand;

/// What a command does with the paths that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// It makes the folder the agent's working directory.
    Enter,
    /// It executes the file's commands.
    Source,
    /// It has Soar read the file at once.
    Read,
    /// It writes the file at once, or starts to.
    Write,
    /// Soar opens the file when it needs it, from wherever the agent is by then. Databases and the
    /// log of reinforcement learning are like this.
    OpenLater,
}

/// A command's use of files.
pub(crate) struct Access {
    pub(crate) usage: Usage,
    /// The indexes of the arguments that are paths.
    pub(crate) paths: Vec<usize>,
}

impl ResolvedCommand {
    pub(crate) fn access(&self) -> Option<Access> {
        let operands = self.operand_indexes();
        let (&first, rest) = operands.split_first()?;
        let second = rest.get(..1).unwrap_or_default();
        let reads = self.has_option('l', "load") || self.has_option('r', "restore");
        let (usage, paths) = match self.name {
            "cd" | "pushd" => (Usage::Enter, &operands[..]),
            "load" if self.is("file") => (Usage::Source, rest),
            "load" if self.is("library") => return None,
            "load" if self.has_option('s', "save") => (Usage::Write, rest),
            "load" => (Usage::Read, rest),
            "save" if reads => (Usage::Read, rest),
            "save" => (Usage::Write, rest),
            "output" if self.is("log") && self.has_option('a', "add") => return None,
            "output" if self.is("log") => (Usage::Write, rest),
            "output" if self.is("command-to-file") => (Usage::Write, second),
            "smem" | "epmem" if self.has_option('b', "backup") => (Usage::Write, &[first][..]),
            "smem" if self.has_option('x', "export") => (Usage::Write, &[first][..]),
            "smem" | "epmem" if self.is("path") => (Usage::OpenLater, second),
            "rl" if self.is("update-log-path") => (Usage::OpenLater, second),
            _ => return None,
        };
        (!paths.is_empty()).then(|| Access { usage, paths: paths.to_vec() })
    }

    pub(crate) fn usage(&self) -> Option<Usage> {
        self.access().map(|access| access.usage)
    }

    /// For `output command-to-file` and `debug time`, the index of the argument with which the
    /// command that they execute starts.
    pub(crate) fn inner_command(&self) -> Option<usize> {
        match self.name {
            "output" if self.is("command-to-file") => self.operand_indexes().get(2).copied(),
            // `debug` reads only the first letter of its subcommand.
            "debug" if self.arguments.len() > 1 && self.arguments[0].starts_with('t') => Some(1),
            _ => None,
        }
    }

    fn operand_indexes(&self) -> Vec<usize> {
        (0..self.arguments.len()).filter(|&index| !self.arguments[index].starts_with('-')).collect()
    }
}
