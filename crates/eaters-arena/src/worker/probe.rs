//! Trying Soar on an agent that cannot fail, so that no other is blamed for a damaged library.

use std::{io, ops::ControlFlow, path::PathBuf, time::Duration};

use eaters_sandbox::{Cause, Child, Exit, Parent, Program};
use soar_sml::{Kernel, Library};

use super::error::WorkerError;
use crate::error::PlayError;

pub(super) const ROLE: &str = "probe";

/// It reads input, selects and applies an operator, and gives a command.
const RULES: &str = "
    sp {propose (state <s> ^io.input-link.ready <n>) --> (<s> ^operator.n (+ <n> 1))}
    sp {apply (state <s> ^operator.n <n> ^io.output-link <out>) --> (<out> ^done.n <n>)}";

/// Soar's version, once it has worked in a child process.
pub(super) fn run(program: &Program, soar: PathBuf) -> Result<String, PlayError> {
    let (mut child, mut replies) = Child::spawn(program, ROLE)?;
    child.send(&soar).map_err(|cause| WorkerError::NotSent(cause.into()))?;
    if let Some(result) = replies.receive() {
        return result;
    }
    Err(match child.remains().cause {
        Cause::Killed(exit) => PlayError::NoSoar(format!(
            "the process that was trying {} ended with {exit}\n\
             macOS does that if the file is damaged. If it happens again, get a fresh copy of the file.",
            soar.display(),
        )),
        Cause::Ended(exit @ Exit::Status(_)) => {
            WorkerError::Ended { exit, last_output: replies.last_output().to_owned() }.into()
        }
        Cause::Ended(exit) => PlayError::NoSoar(format!(
            "Soar ended with {exit} before it was given an agent, so {} seems to be damaged\n\
             Get a fresh copy of that file, or name another Soar, such as {}.",
            soar.display(),
            Library::DEFAULT_VERSION,
        )),
        // The probe has no limits.
        Cause::Overrun(_) => WorkerError::OutOfStep.into(),
    })
}

pub(super) fn serve(parent: &Parent) -> io::Result<()> {
    let Some(soar) = parent.receive::<PathBuf>(Duration::MAX)? else { return Ok(()) };
    parent.send(&try_soar(soar));
    Ok(())
}

fn try_soar(soar: PathBuf) -> Result<String, PlayError> {
    let kernel = Kernel::new(&Library::at(soar)?)?;
    let agent = kernel.create_agent("probe")?;
    agent.execute(RULES)?;
    agent.input().add(agent.input().root(), "ready", 1)?;
    kernel.run(3, |_| ControlFlow::Continue(()))?;
    let version = kernel.version().to_owned();
    // Shutting down takes longer than all of the above.
    std::mem::forget((agent, kernel));
    Ok(version)
}
