//! Whether the game is running, and on whose command.

use crate::{error::WorkerError, worker::Result};

/// The lab's own Run plays turns one by one, and outlasts the requests that interrupt it. A *Soar
/// run* is one that Step, a typed command or an outside debugger starts, and the lab only follows.
#[derive(Debug, Default, PartialEq)]
pub(super) enum RunState {
    #[default]
    Stopped,
    /// Run is in force.
    Running,
    /// Run is in force, and waits for a key from the human with this name.
    AwaitingKey(String),
    /// A Soar run has played its first turn, which may be its only one.
    SoarStep,
    /// A Soar run has gone on after its first turn, so the page shows it as running.
    SoarRun,
    /// Stop was asked for, and the page has not yet been told that the run is over.
    Stopping,
    /// Something failed in one of Soar's callbacks, which cannot return an error.
    Failed(WorkerError),
}

impl RunState {
    /// Whether Run is in force.
    pub(super) fn is_running(&self) -> bool {
        matches!(self, Self::Running | Self::AwaitingKey(_))
    }

    pub(super) fn is_soar_run(&self) -> bool {
        matches!(self, Self::SoarStep | Self::SoarRun)
    }

    /// Whether the run in progress is to end.
    pub(super) fn must_end(&self) -> bool {
        matches!(self, Self::Stopping | Self::Failed(_))
    }

    pub(super) fn awaited(&self) -> Option<&str> {
        if let Self::AwaitingKey(name) = self { Some(name) } else { None }
    }

    pub(super) fn stop(&mut self) {
        if self.is_running() || self.is_soar_run() {
            *self = Self::Stopping;
        }
    }

    /// Notes that a Soar run has played a turn. That run replaces the lab's own.
    pub(super) fn soar_played_turn(&mut self) {
        if self.is_running() || matches!(self, Self::Stopped) {
            *self = Self::SoarStep;
        }
    }

    pub(super) fn fail_on(&mut self, result: Result) {
        if let Err(failure) = result {
            *self = Self::Failed(failure);
        }
    }

    /// Moves on once Soar has returned, given the human who has yet to choose, if any.
    pub(super) fn after_run(&mut self, undecided: Option<&str>) -> Result {
        match std::mem::take(self) {
            Self::Failed(failure) => return Err(failure),
            Self::Running | Self::AwaitingKey(_) => {
                *self = undecided.map_or(Self::Running, |name| Self::AwaitingKey(name.to_owned()));
            }
            Self::Stopped | Self::SoarStep | Self::SoarRun | Self::Stopping => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::{RunState::*, *};

    const FAILED: RunState = Failed(WorkerError::Diverged);

    fn awaiting(name: &str) -> RunState {
        AwaitingKey(name.to_owned())
    }

    /// What becomes of each state, in the order in which they are declared.
    fn after(change: impl Fn(&mut RunState)) -> [RunState; 7] {
        let mut states = [Stopped, Running, awaiting("red"), SoarStep, SoarRun, Stopping, FAILED];
        for state in &mut states {
            change(state);
        }
        states
    }

    #[test]
    fn stop_ends_any_run_and_keeps_a_failure() {
        let expected = [Stopped, Stopping, Stopping, Stopping, Stopping, Stopping, FAILED];
        assert_eq!(after(RunState::stop), expected);
    }

    #[test]
    fn a_soar_run_replaces_the_labs_but_does_not_undo_a_stop() {
        let expected = [SoarStep, SoarStep, SoarStep, SoarStep, SoarRun, Stopping, FAILED];
        assert_eq!(after(RunState::soar_played_turn), expected);
    }

    #[test]
    fn only_the_labs_run_outlasts_a_request() {
        let expected = [Stopped, Running, Running, Stopped, Stopped, Stopped, Stopped];
        assert_eq!(after(|state| drop(state.after_run(None))), expected);
        let expected =
            [Stopped, awaiting("blue"), awaiting("blue"), Stopped, Stopped, Stopped, Stopped];
        assert_eq!(after(|state| drop(state.after_run(Some("blue")))), expected);
        let mut failed = FAILED;
        assert_eq!(failed.after_run(None), Err(WorkerError::Diverged));
    }
}
