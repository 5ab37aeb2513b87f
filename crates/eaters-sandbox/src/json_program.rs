//! A program of the user's that answers each line of JSON with one of its own.

use std::{
    fmt, io,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
    time::Duration,
};

use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::{
    os,
    pipes::{NoAnswer, Pipes},
};

/// A program's first answer may take longer, since it may have large libraries to load.
const FIRST_ANSWER_TIME: Duration = Duration::from_secs(60);
const ANSWER_TIME: Duration = Duration::from_secs(10);
const MAX_LINE_MIB: usize = 4;
/// Once its input has ended, a program has this long to save its work and exit.
const EXIT_TIME: Duration = Duration::from_secs(3);
/// No more of a line is quoted in a message.
const QUOTED_CHARACTERS: usize = 200;
/// What may stand between the paths of a command line, from the surest to the least sure.
const SEPARATORS: [&[char]; 4] =
    [&[], &[' ', '\t'], &['=', ';', '&', '|', '<', '(', ')'], &[':', ',']];

/// Makes the command for a line that is given in a folder.
pub type Launcher = Box<dyn Fn(&str, &Path) -> io::Result<Command> + Send + Sync>;

static LAUNCHER: OnceLock<Launcher> = OnceLock::new();

/// Has this process start each [`JsonProgram`] with this function, in place of the plain
/// [`shell`](crate::shell). Only the first call counts.
pub fn set_launcher(launcher: Launcher) {
    LAUNCHER.get_or_init(|| launcher);
}

/// A command line for the system's shell, and the folder in which it is given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandLine {
    line: String,
    folder: PathBuf,
}

impl CommandLine {
    /// A relative `folder` starts from the working directory, which a worker does not share.
    pub fn new(line: &str, folder: &Path) -> io::Result<Self> {
        Ok(Self {
            line: line.to_owned(),
            folder: std::path::absolute(Path::new(".").join(folder))?,
        })
    }

    /// The folder in which the program starts.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The files and folders that its words name, such as its script or the `x` of `--data=x`. Those
    /// after a `>` are left out, since the program writes them.
    pub fn paths(&self) -> Vec<PathBuf> {
        let before_output = self.line.split('>').next().unwrap_or_default();
        let mut paths = Vec::new();
        // Every other piece is between quotes, where a space may be part of a path.
        for (index, piece) in before_output.split(['"', '\'']).enumerate() {
            let level = if index % 2 == 0 { 1 } else { 0 };
            self.find_paths(piece, &SEPARATORS[level..], &mut paths);
        }
        paths
    }

    /// Cuts a text at the first set of separators, and each part that is no path at the next set.
    fn find_paths(&self, text: &str, separators: &[&[char]], paths: &mut Vec<PathBuf>) {
        let Some((first, later)) = separators.split_first() else { return };
        // A lone `/` is more likely to be a division than the whole disk.
        for word in text.split(*first).filter(|word| !word.trim_matches(['/', '\\']).is_empty()) {
            let path = self.folder.join(word);
            if path.is_file() || path.is_dir() {
                paths.push(path);
            } else {
                self.find_paths(word, later, paths);
            }
        }
    }
}

/// A running program that speaks lines of JSON. Dropping it closes its input, and then ends it.
#[derive(Debug)]
pub struct JsonProgram {
    pipes: Pipes,
    /// The latest line that it has sent.
    line: Option<String>,
}

/// How a [`JsonProgram`] has gone wrong. It displays as a sentence about "it", and the evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramFault {
    /// What it did.
    pub kind: FaultKind,
    /// The start of the line that is at fault, if one is.
    pub line: Option<String>,
    /// The last lines of its standard error.
    pub stderr: Vec<String>,
}

/// What a [`JsonProgram`] did wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FaultKind {
    /// It gave no whole line in this time.
    Late(Duration),
    /// It sent too long a line, or a great many.
    TooMuch,
    /// It sent a line that nothing had asked for.
    StrayLine,
    /// It sent a line that is not JSON, for this reason.
    NotJson(String),
    /// It sent JSON that is not what was asked for, for this reason.
    WrongAnswer(String),
    /// It has gone. This is what it did, such as `ended with an abort`.
    Ended(String),
    /// It has exited with the status 0 before its first answer.
    NeverAnswered,
}

impl JsonProgram {
    /// Starts the program.
    pub fn start(command: &CommandLine) -> io::Result<Self> {
        let mut shell = match LAUNCHER.get() {
            Some(launcher) => launcher(&command.line, &command.folder)?,
            None => os::shell(&command.line),
        };
        shell.current_dir(&command.folder);
        let pipes = Pipes::open(shell, None)?.with_max_unread(MAX_LINE_MIB << 20);
        Ok(Self { pipes, line: None })
    }

    /// Sends a message, and reads the answer, which must be an object. After a fault the program has
    /// been ended.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        message: &impl Serialize,
    ) -> Result<T, ProgramFault> {
        if let Some(stray) = self.pipes.spare_line() {
            self.line = Some(stray);
            return Err(self.fail(FaultKind::StrayLine));
        }
        let is_first = self.line.take().is_none();
        let limit = if is_first { FIRST_ANSWER_TIME } else { ANSWER_TIME };
        let line = match self.pipes.ask(line_of(message), limit) {
            Ok(line) => self.line.insert(line),
            Err(NoAnswer::Late { .. }) => return Err(self.fail(FaultKind::Late(limit))),
            Err(NoAnswer::Flood) => return Err(self.fail(FaultKind::TooMuch)),
            Err(NoAnswer::Ended(_)) if is_first && self.pipes.has_succeeded() => {
                return Err(self.fail(FaultKind::NeverAnswered));
            }
            Err(NoAnswer::Ended(how)) => return Err(self.fail(FaultKind::Ended(how))),
        };
        // Some of Windows' tools start their output with a byte-order mark.
        let line = line.trim_start_matches('\u{feff}');
        // Serde would take a list for a struct's fields in order.
        if !line.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok() {
            return Err(self.refuse("it must be an object, such as {}"));
        }
        match serde_json::from_str(line) {
            Ok(answer) => Ok(answer),
            Err(cause) if cause.is_data() => Err(self.refuse(cause)),
            Err(cause) => Err(self.fail(FaultKind::NotJson(cause.to_string()))),
        }
    }

    /// The line of the latest answer.
    pub fn latest_line(&self) -> &str {
        self.line.as_deref().unwrap_or_default().trim_start_matches('\u{feff}')
    }

    /// Sends a message that needs no answer.
    pub fn tell(&mut self, message: &impl Serialize) {
        self.pipes.tell(line_of(message));
    }

    /// Ends the program because its latest answer is of no use, for this reason.
    pub fn refuse(&mut self, reason: impl ToString) -> ProgramFault {
        self.fail(FaultKind::WrongAnswer(quoted(&reason.to_string())))
    }

    fn fail(&mut self, kind: FaultKind) -> ProgramFault {
        self.pipes.close();
        ProgramFault {
            kind,
            line: self.line.as_deref().map(quoted),
            stderr: self.pipes.stderr_tail(),
        }
    }
}

impl Drop for JsonProgram {
    fn drop(&mut self) {
        self.pipes.close_gently(EXIT_TIME);
    }
}

fn line_of(message: &impl Serialize) -> String {
    // Only a map whose keys are not strings cannot be written, and no message has one.
    serde_json::to_string(message).unwrap_or_default() + "\n"
}

/// The start of a program's text, made safe to print.
fn quoted(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(QUOTED_CHARACTERS).collect();
    if characters.next().is_some() { start + "..." } else { start }
}

impl ProgramFault {
    /// What the program's author should try, if there is a usual cause.
    pub fn hint(&self) -> Option<&'static str> {
        match self.kind {
            FaultKind::Late(_) => Some(
                "look for a loop that never ends, or a wait for something. If it does write its \
                 answer, end that with a line feed, and flush the output.",
            ),
            FaultKind::NeverAnswered => Some(
                "it must go on reading lines, and answer each. In Python, end the file with a call \
                 of `.serve()` on your World or Player.",
            ),
            FaultKind::TooMuch | FaultKind::StrayLine | FaultKind::NotJson(_) => {
                Some("write one line of JSON for each answer, and anything else to standard error.")
            }
            FaultKind::WrongAnswer(_) | FaultKind::Ended(_) => None,
        }
    }
}

impl fmt::Display for ProgramFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            FaultKind::Late(limit) => write!(f, "it gave no answer within {} s.", limit.as_secs()),
            FaultKind::TooMuch => {
                write!(f, "it sent more than one line of at most {MAX_LINE_MIB} MiB.")
            }
            FaultKind::StrayLine => write!(f, "it sent a line that nothing had asked for."),
            FaultKind::NotJson(reason) => write!(f, "it sent a line that is not JSON: {reason}."),
            FaultKind::WrongAnswer(reason) => write!(f, "its answer cannot be used: {reason}."),
            FaultKind::Ended(how) => write!(f, "it {how} before it answered."),
            FaultKind::NeverAnswered => {
                write!(f, "it ended with exit status: 0 before it answered.")
            }
        }?;
        if let Some(line) = &self.line {
            write!(f, "\nIt sent: {line}")?;
        }
        if !self.stderr.is_empty() {
            write!(f, "\nThe end of its standard error:")?;
        }
        for line in &self.stderr {
            write!(f, "\n  {line}")?;
        }
        Ok(())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn start(script: &str, folder: &Path) -> JsonProgram {
        JsonProgram::start(&CommandLine::new(script, folder).unwrap()).unwrap()
    }

    #[test]
    fn each_fault_is_named_with_its_line_and_the_end_of_standard_error() {
        for (script, parts) in [
            ("echo hello; cat", &["not JSON", "It sent: hello"][..]),
            ("echo '[1]'; cat", &["must be an object", "It sent: [1]"]),
            ("printf '{}\\n{\"b\": 2}\\n'; cat", &["nothing had asked", "It sent: {\"b\": 2}"]),
            ("echo oops >&2; exit 3", &["exit status: 3", "standard error:\n  oops"]),
            ("head -c 5000000 /dev/zero; cat", &["at most 4 MiB"]),
            (
                "printf '{\"a\":'; yes [ | head -n 999 | tr -d '\\n'; echo; cat",
                &["recursion", "[[..."],
            ),
        ] {
            let mut program = start(script, Path::new(""));
            let mut ask = || program.ask::<BTreeMap<String, serde_json::Value>>(&1).err();
            let fault = ask().or_else(ask).unwrap().to_string();
            assert!(parts.iter().all(|part| fault.contains(part)), "{script}: {fault}");
        }
    }

    #[test]
    fn a_program_hears_its_last_message_and_can_save_its_work() {
        let folder = tempfile::tempdir().unwrap();
        let mut program = start("read line; echo $line; cat > last.txt", folder.path());
        let message = serde_json::json!({"a": 1});
        assert_eq!(program.ask::<serde_json::Value>(&message).unwrap(), message);
        program.tell(&"end");
        drop(program);
        assert_eq!(std::fs::read_to_string(folder.path().join("last.txt")).unwrap(), "\"end\"\n");
    }
}
