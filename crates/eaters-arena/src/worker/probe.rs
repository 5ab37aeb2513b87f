//! Trying Soar on an agent that cannot fail, so that no other is blamed for a damaged library.

use std::{io, ops::ControlFlow, path::PathBuf, time::Duration};

use soar_sml::{Kernel, Library};

use crate::{
    error::PlayError,
    process::{Child, Parent, Program},
};

pub(super) const ROLE: &str = "probe";

/// It reads input, selects and applies an operator, and gives a command.
const RULES: &str = "
    sp {propose (state <s> ^io.input-link.ready <n>) --> (<s> ^operator.n (+ <n> 1))}
    sp {apply (state <s> ^operator.n <n> ^io.output-link <out>) --> (<out> ^done.n <n>)}";

/// Soar's version, once it has worked in a child process.
pub(super) fn run(program: &Program, soar: PathBuf) -> Result<String, PlayError> {
    let (mut child, mut replies) = Child::spawn(program, ROLE)?;
    child.send(&soar).map_err(|cause| PlayError::Soar(format!("{}: {cause}", soar.display())))?;
    replies.receive().unwrap_or_else(|| {
        let (cause, said) = (child.cause_of_death(), replies.last_output().to_owned());
        Err(if child.into_death(&replies).was_killed || said.starts_with("error") {
            PlayError::Worker(format!("a worker ended with {cause}. {said}"))
        } else {
            PlayError::Soar(format!(
                "Soar ended with {cause} before it was given an agent, so {} seems to be damaged\n\
                 Get a fresh copy of that file, or name another Soar, such as {}.",
                soar.display(),
                Library::DEFAULT_VERSION,
            ))
        })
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
