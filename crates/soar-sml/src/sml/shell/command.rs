//! Which of Soar's commands a statement is, once its aliases and abbreviations are seen through.

use crate::error::Result;
use crate::sml::session::Session;
use crate::sml::shell::statement::quote;

pub(crate) const COMMANDS: [&str; 32] = [
    "alias",
    "cd",
    "chunk",
    "debug",
    "decide",
    "dirs",
    "echo",
    "epmem",
    "explain",
    "gp",
    "help",
    "learn",
    "load",
    "ls",
    "output",
    "popd",
    "preferences",
    "print",
    "production",
    "pushd",
    "pwd",
    "rl",
    "run",
    "save",
    "smem",
    "soar",
    "sp",
    "stats",
    "svs",
    "trace",
    "visualize",
    "wm",
];

pub(crate) struct ResolvedCommand {
    /// One of [`COMMANDS`], or empty if Soar will not know it either.
    pub(crate) name: &'static str,
    pub(crate) arguments: Vec<String>,
}

/// The words that `alias` stands for; none if it is not an alias.
pub(crate) fn meaning(session: &Session, agent: &str, alias: &str) -> Result<Vec<String>> {
    if alias.starts_with('-') || alias.contains('\0') {
        return Ok(Vec::new());
    }
    let answer = session.host(agent, &format!("alias {}", quote(alias)))?;
    let words = answer.strip_prefix(alias).and_then(|rest| rest.trim_end().strip_prefix(" = \""));
    let words = words.and_then(|words| words.strip_suffix('"')).unwrap_or_default();
    Ok(words.split_whitespace().map(str::to_owned).collect())
}

impl ResolvedCommand {
    pub(crate) fn of(session: &Session, agent: &str, words: &[String]) -> Result<Self> {
        let Some((first, rest)) = words.split_first().filter(|(first, _)| !first.is_empty()) else {
            return Ok(Self { name: "", arguments: Vec::new() });
        };
        // Files are mostly rules, so those are spared the question.
        if first == "sp" && !session.changed_globals.borrow().aliases.contains_key(first) {
            return Ok(Self { name: "sp", arguments: Vec::new() });
        }
        let mut expanded = meaning(session, agent, first)?.into_iter();
        let word = expanded.next().unwrap_or_else(|| first.clone());
        let mut candidates = COMMANDS.into_iter().filter(|name| name.starts_with(&word));
        let name = match (candidates.next(), candidates.next()) {
            (Some(name), None) => name,
            _ => "",
        };
        Ok(Self { name, arguments: expanded.chain(rest.iter().cloned()).collect() })
    }

    /// The arguments that are not options.
    pub(crate) fn operands(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-'))
    }

    /// Whether the first operand is `subcommand` or an abbreviation of it.
    pub(crate) fn is(&self, subcommand: &str) -> bool {
        self.operands().next().is_some_and(|word| subcommand.starts_with(word))
    }

    /// Whether it has an option, by its letter or by its name or an abbreviation of that.
    pub(crate) fn has_option(&self, letter: char, name: &str) -> bool {
        self.arguments.iter().any(|word| match word.strip_prefix("--") {
            Some(long) => long.len() > 1 && name.starts_with(long),
            None => word.starts_with('-') && word.contains(letter),
        })
    }

    pub(crate) fn stops(&self) -> bool {
        self.name == "soar" && self.is("stop")
    }

    /// Whether it is sure neither to start a run nor to reinitialise the agent.
    pub(crate) fn is_safe_during_a_run(&self) -> bool {
        match self.name {
            "soar" => !self.is("init"),
            "production" => !self.is("excise"),
            "output" => !self.is("command-to-file") && !self.is("log"),
            "debug" | "epmem" | "load" | "run" | "smem" | "svs" => false,
            _ => true,
        }
    }

    /// Whether Soar can be left to execute it, with nothing for the host to guard or keep track of.
    pub(crate) fn needs_no_host(&self) -> bool {
        self.is_safe_during_a_run()
            && !self.takes_paths()
            && !super::listing::lists_names(self)
            && !matches!(self.name, "" | "alias" | "cd" | "gp" | "popd" | "pushd" | "sp")
    }

    /// Whether it sets the path of a database, or of the log of reinforcement learning.
    pub(crate) fn names_a_file_for_later(&self) -> bool {
        matches!(self.name, "smem" | "epmem" | "rl")
            && self.operands().any(|word| word.ends_with("path"))
    }

    /// Whether its operands may be paths.
    pub(crate) fn takes_paths(&self) -> bool {
        self.uses_files() || self.names_a_file_for_later() || matches!(self.name, "cd" | "pushd")
    }

    /// Whether it may use the process's working directory.
    pub(crate) fn uses_files(&self) -> bool {
        matches!(
            self.name,
            "debug"
                | "dirs"
                | "epmem"
                | "load"
                | "ls"
                | "output"
                | "pwd"
                | "save"
                | "smem"
                | "svs"
                | "visualize"
        )
    }
}
