//! Programs that play by the contest's protocol.

use std::{
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

use eaters_game::{Bot, BotError, Finding, Game, PlayerError, Problem, Seat, Status};
use eaters_sandbox::{CommandLine, NoAnswer, Pipes};
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use crate::{action::Action, game::Pacs, node};

/// A command line for the system's shell, which starts a bot for each game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    line: String,
    folder: PathBuf,
    /// Its time for each answer, by the wall clock. The first may always take the contest's second.
    pub turn: Duration,
    /// Where to save its standard error, as an absolute path.
    pub log: Option<PathBuf>,
}

impl Program {
    /// The contest's time for an answer.
    pub const TURN: Duration = Duration::from_millis(50);
    const FIRST_TURN: Duration = Duration::from_secs(1);

    /// A bot that starts in `folder`, with the contest's time limits.
    pub fn new(line: &str, folder: &Path) -> Result<Self, PlayerError> {
        if line.trim().is_empty() {
            return Err(PlayerError::EmptyCommand);
        }
        let folder = std::path::absolute(Path::new(".").join(folder))
            .map_err(|cause| PlayerError::Unreadable { path: folder.to_owned(), cause })?;
        Ok(Self { line: line.to_owned(), folder, turn: Self::TURN, log: None })
    }

    pub(crate) fn command(&self) -> Option<CommandLine> {
        CommandLine::new(&self.line, &self.folder).ok()
    }

    pub(crate) fn start(&self) -> Result<Running, BotError> {
        let create = |path: &PathBuf| {
            File::create(path).map_err(|cause| BotError::Log { path: path.clone(), cause })
        };
        let log = self.log.as_ref().map(create).transpose()?;
        let mut shell = eaters_sandbox::shell(&self.line);
        shell.current_dir(&self.folder);
        let globals = node::supply_globals(&self.line, &mut shell).map_err(BotError::Spawn)?;
        let pipes = Pipes::open(shell, log).map_err(BotError::Spawn)?;
        Ok(Running { pipes, turn: self.turn, fault: None, _node_globals: globals })
    }
}

/// A [`Program`] during one game.
pub(crate) struct Running {
    pipes: Pipes,
    turn: Duration,
    fault: Option<(Status, Finding)>,
    /// Node loads this file when it starts, so the file is kept until the program has ended.
    _node_globals: Option<TempPath>,
}

impl Bot<Pacs> for Running {
    fn act(&mut self, game: &Pacs, seat: Seat) -> Action {
        let side = Pacs::side(seat);
        let turn = game.turn() + 1;
        let limit = if turn == 1 { self.turn.max(Program::FIRST_TURN) } else { self.turn };
        let mut input = String::new();
        game.engine().write_input(side, &mut input);
        match self.pipes.ask(input, limit) {
            Ok(line) => {
                if let Some(fault) = game.engine().parse_answer(side, Some(&line)).fault {
                    let message = format!("Out on turn {turn} for an {fault}.");
                    self.disqualify(
                        Status::Invalid,
                        Problem::MalformedCommand,
                        turn,
                        message,
                        None,
                    );
                }
                Action::new(line)
            }
            Err(failure) => {
                self.report(failure, turn, limit);
                Action::MISSING
            }
        }
    }

    fn fault(&self) -> Option<(Status, Finding)> {
        self.fault.clone()
    }
}

impl Running {
    fn report(&mut self, failure: NoAnswer, turn: u32, limit: Duration) {
        let limit = limit.as_millis();
        let (status, problem, message, hint) = match failure {
            NoAnswer::Late { has_begun } => (
                Status::TimedOut,
                Problem::TimeOut,
                format!("Timed out on turn {turn}: it gave no answer within {limit} ms."),
                Some(if has_begun {
                    "it began a line, but an answer must end with a line feed."
                } else {
                    "flush the output after each line. If it is only slow, raise --turn-ms."
                }),
            ),
            NoAnswer::Flood => (
                Status::Invalid,
                Problem::MalformedCommand,
                format!("Out on turn {turn} for flooding its output."),
                Some("write one line a turn, and anything else to standard error."),
            ),
            NoAnswer::Ended(how) => (
                Status::Crashed,
                Problem::Crash,
                format!("Crashed on turn {turn}: it {how} before it answered."),
                None,
            ),
        };
        self.disqualify(status, problem, turn, message, hint);
    }

    fn disqualify(
        &mut self,
        status: Status,
        problem: Problem,
        turn: u32,
        mut message: String,
        hint: Option<&str>,
    ) {
        self.pipes.close();
        let stderr_tail = self.pipes.stderr_tail();
        if !stderr_tail.is_empty() {
            message += "\nThe end of its standard error:";
            message.extend(stderr_tail.iter().flat_map(|line| ["\n  ", line]));
        }
        let finding = Finding::new(problem, Some(turn), message);
        self.fault = Some((status, Finding { hint: hint.map(str::to_owned), ..finding }));
    }
}
