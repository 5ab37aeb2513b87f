//! What a typed line would do, for a host that must know before it executes any of it.

use super::command::ResolvedCommand;
use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::syntax::statement::Statements;

/// What `visualize` can draw.
const MEMORIES: [&str; 3] = ["epmem", "smem", "wm"];
const EXPLANATIONS: [&str; 3] = ["ebc_analysis", "identity_graph", "instantiations"];

/// What one command does, once its aliases and abbreviations are seen through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommandKind {
    /// It is `run` with no count and no option, which goes on until something stops it.
    EndlessRun,
    /// It is any other `run`, such as `step`.
    Run,
    /// It is `stop`, with no option.
    Stop,
    /// It is `visualize`, of working, semantic or episodic memory.
    VisualizeMemory,
    /// It is `visualize`, of how a chunk was learnt.
    VisualizeExplanation,
    /// It is another command that has to wait until no run is in progress.
    NeedsIdle,
    /// It is another command that can be executed inside a run.
    Safe,
}

impl CommandKind {
    /// Whether such a command can be executed inside a run's callback.
    pub fn is_safe_during_a_run(self) -> bool {
        matches!(self, Self::Safe | Self::Stop | Self::VisualizeMemory | Self::VisualizeExplanation)
    }
}

impl Agent {
    /// The kind of each command on a line. None of them is executed.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn command_kinds(&self, line: &str) -> Result<Vec<CommandKind>> {
        let mut kinds = Vec::new();
        let mut follows_alias = false;
        for statement in Statements::new(&line.replace("\r\n", "\n")) {
            let command = ResolvedCommand::of(&self.session, self.name(), &statement.words)?;
            let is_any = |subjects: &[&str]| subjects.iter().any(|subject| command.is(subject));
            kinds.push(match command.name {
                // An alias earlier on the line may give this command any meaning.
                _ if follows_alias => CommandKind::NeedsIdle,
                "run" if command.arguments.is_empty() => CommandKind::EndlessRun,
                "run" => CommandKind::Run,
                _ if command.stops() && command.arguments.len() == 1 => CommandKind::Stop,
                "visualize" if is_any(&MEMORIES) => CommandKind::VisualizeMemory,
                "visualize" if is_any(&EXPLANATIONS) => CommandKind::VisualizeExplanation,
                _ if command.is_safe_during_a_run() => CommandKind::Safe,
                _ => CommandKind::NeedsIdle,
            });
            follows_alias |= command.name == "alias";
        }
        Ok(kinds)
    }
}
