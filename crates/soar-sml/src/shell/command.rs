//! Which of Soar's commands a statement is, once its aliases and abbreviations are seen through.

use crate::error::Result;
use crate::kernel::session::{HOST, Session};
use crate::shell::access::Usage;
use crate::syntax::statement::quote;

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
    if alias.is_empty() || alias.starts_with('-') || alias.contains('\0') {
        return Ok(Vec::new());
    }
    let answer = session.host(agent, &format!("alias {}", quote(alias)))?;
    let words = answer.strip_prefix(alias).and_then(|rest| rest.trim_end().strip_prefix(" = \""));
    let words = words.and_then(|words| words.strip_suffix('"')).unwrap_or_default();
    Ok(words.split_whitespace().map(str::to_owned).collect())
}

impl ResolvedCommand {
    /// `meaning` is what the first of the `words` is an alias for, if anything.
    pub(crate) fn new(meaning: Vec<String>, words: &[String]) -> Self {
        let Some((first, rest)) = words.split_first() else {
            return Self { name: "", arguments: Vec::new() };
        };
        let mut expanded = meaning.into_iter();
        let word = expanded.next().unwrap_or_else(|| first.clone());
        let mut candidates = COMMANDS.into_iter().filter(|name| name.starts_with(&word));
        let name = match (candidates.next(), candidates.next()) {
            (Some(name), None) => name,
            _ => "",
        };
        Self { name, arguments: expanded.chain(rest.iter().cloned()).collect() }
    }

    /// Asks the kernel what the first of the `words` means at present.
    pub(crate) fn of(session: &Session, agent: &str, words: &[String]) -> Result<Self> {
        let first = words.first().map_or("", String::as_str);
        // Files are mostly rules, so those are spared the question.
        let is_rule =
            first == "sp" && !session.changed_globals.borrow().aliases.contains_key(first);
        let meaning = if is_rule { Vec::new() } else { meaning(session, agent, first)? };
        Ok(Self::new(meaning, words))
    }

    /// A command line that Soar can read in only one way, whatever aliases it has been given.
    pub(crate) fn to_line(&self) -> String {
        let mut line = format!("{HOST}{}", self.name);
        for argument in &self.arguments {
            line.push(' ');
            line += &quote(argument);
        }
        line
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
            Some(long) => !long.is_empty() && name.starts_with(long),
            None => word.starts_with('-') && word.contains(letter),
        })
    }

    /// Whether it reseeds the random generator, which all agents share.
    pub(crate) fn seeds(&self) -> bool {
        self.name == "decide" && (self.is("srand") || self.is("set-random-seed"))
    }

    pub(crate) fn changes_rules(&self) -> bool {
        matches!(self.name, "sp" | "gp" | "load") || self.name == "production" && self.is("excise")
    }

    /// Whether it writes a file or starts a program, and does nothing to the agent.
    pub(crate) fn only_writes_files(&self) -> bool {
        match self.name {
            "save" | "visualize" => true,
            "output" => self.is("log") || self.is("command-to-file"),
            "rl" => self.names_a_file_for_later(),
            _ => self.usage() == Some(Usage::Write),
        }
    }

    /// The setting of `smem` or `epmem` that it changes, with the new value.
    pub(crate) fn memory_setting(&self) -> Option<[&str; 2]> {
        if !matches!(self.name, "smem" | "epmem") {
            return None;
        }
        self.operands().collect::<Vec<_>>().try_into().ok()
    }

    /// The rule that a `production break` names, and whether that is to stop runs from now on.
    pub(crate) fn rule_break(&self) -> Option<(&str, bool)> {
        if self.name != "production" || !self.is("break") || self.has_option('p', "print") {
            return None;
        }
        Some((self.operands().nth(1)?, !self.has_option('c', "clear")))
    }

    /// Whether it moves a memory's database into a file.
    pub(crate) fn opens_database(&self) -> bool {
        self.memory_setting() == Some(["database", "file"])
    }

    /// Whether it has an effect beyond the agent that executes it.
    pub(crate) fn reaches_outside(&self) -> bool {
        matches!(self.name, "output" | "svs")
            || self.name == "soar" && self.is("stop-phase")
            || self.seeds()
            || self.only_writes_files()
            || self.opens_database()
    }

    /// Whether it is a `run` in which each agent would take a whole decision at a time.
    pub(crate) fn runs_by_decision(&self) -> bool {
        let others = [('e', "elaboration"), ('i', "interleave"), ('o', "output"), ('p', "phase")];
        self.name == "run" && !others.iter().any(|&(letter, name)| self.has_option(letter, name))
    }

    /// Whether it is a `run` with no count, and no size of step that would make the count 1.
    pub(crate) fn runs_without_end(&self) -> bool {
        let steps = [('d', "decision"), ('e', "elaboration"), ('o', "output"), ('p', "phase")];
        self.name == "run"
            && !self.operands().any(|word| word.parse::<u64>().is_ok())
            && !steps.iter().any(|&(letter, name)| self.has_option(letter, name))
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

    /// Whether it may start a run or reinitialise the agent, which even a run that is held between
    /// two phases cannot stand. Such a run can stand changes to the rules.
    pub(crate) fn upsets_a_held_run(&self) -> bool {
        let resets = [('i', "init"), ('c', "close"), ('x', "clear")];
        match self.name {
            // Excising a whole kind of rules ends with an init.
            "production" => {
                self.is("excise") && self.arguments.iter().any(|word| word.starts_with('-'))
            }
            "load" => !self.is("file"),
            "epmem" | "smem" => resets.iter().any(|&(letter, name)| self.has_option(letter, name)),
            _ => !self.is_safe_during_a_run(),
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
        self.usage() == Some(Usage::OpenLater)
    }

    pub(crate) fn turns_tcl_on(&self) -> bool {
        let is_on = self.operands().any(|word| word == "on") || self.has_option('e', "enable");
        self.name == "soar" && self.is("tcl") && (is_on || self.has_option('e', "on"))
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
