//! Confining an agent, running it at full speed, and following changes to its rules.

use std::env;
use std::path::{Path, PathBuf};

use super::Confinement;
use crate::error::{Error, Result};
use crate::kernel::agent::Agent;
use crate::kernel::run::{Pace, RunEnd};
use crate::kernel::subscriptions::Subscriber;
use crate::shell::loaded::Loaded;

/// These serve the `eaters` program, and may change in any release. See [`host`](crate::host).
impl Agent {
    /// From now on the agent is allowed only a list of Soar's commands, with paths inside one
    /// folder. That holds for its files, for [`execute`](Self::execute), and for its rules' `cmd`.
    ///
    /// # Errors
    /// If it is confined already, or Soar has failed.
    pub fn confine(&self, confinement: Confinement) -> Result<()> {
        self.session.filter_commands()?;
        self.state.directories.borrow_mut().assume(&confinement.folder);
        let confined = self.state.confinement.set(confinement);
        confined.map_err(|_| Error::Command(format!("{} is confined already", self.name())))
    }

    /// The folders in which the process may be while Soar runs this agent.
    pub fn working_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::from_iter(env::current_dir());
        if self.state.opens_files_later.get() {
            folders.push(self.state.directories.borrow().resolve(Path::new(".")));
        }
        folders
    }

    /// Whether a rule of this confined agent has given a command, which may have changed the kernel.
    pub fn has_run_commands(&self) -> bool {
        self.state.has_run_commands.get()
    }

    /// A warning for each kind of command that its confinement has kept its rules from giving.
    pub fn take_skipped_commands(&self) -> Vec<String> {
        self.state.skipped_commands.take().into_iter().collect()
    }

    /// Runs it alone for up to so many decisions, at full speed: the host hears of none of them. It
    /// is [`Stopped`](RunEnd::Stopped) early after a decision that reached `max-elaborations`, or
    /// when much of what it has printed waits to be taken. Gives the decisions that it took.
    ///
    /// # Errors
    /// Inside another run, or if Soar fails.
    pub fn run_unattended(&self, decisions: u32) -> Result<(u32, RunEnd)> {
        self.session.require_idle("run")?;
        if decisions == 0 {
            return Ok((0, RunEnd::Completed));
        }
        let listen =
            |on| self.session.subscribe(Subscriber::Host, None, "after-all-output-phases", on);
        let before = self.decisions()?;
        listen(false).and_then(|()| self.session.prune_subscriptions())?;
        let count = decisions.min(i32::MAX as u32);
        let end = self.run_unheard(&count.to_string(), Pace::Unattended);
        listen(true)?;
        let end = end?;

        // A rule may have reinitialised the agent, and its count with it.
        let counted = self.decisions()?.saturating_sub(before).min(decisions.into()) as u32;
        let taken = if end == RunEnd::Completed { decisions } else { counted };
        self.state.elaborations.borrow_mut().decisions += u64::from(taken.saturating_sub(1));
        self.session.end_decision(&self.state)?;
        Ok((taken, end))
    }

    /// Opens the logs that it would have open, had its commands not been repeated from an I/O log.
    /// They go on from their ends. Gives what went wrong with each that cannot be opened.
    pub fn resume_logs(&self) -> Vec<Error> {
        let mut errors = Vec::new();
        for (directories, line) in self.state.log_commands.take() {
            let present = self.state.directories.replace(directories);
            errors.extend(self.execute(&line).err());
            self.state.directories.replace(present);
        }
        errors
    }

    /// Turns its trace off, or puts it back as its commands have left it. This is for a run that is
    /// repeated from an I/O log, most of whose time would go on tracing.
    pub fn suspend_trace(&self, suspend: bool) -> Result<()> {
        // What its rules do with `cmd` is not recorded.
        if self.state.opens_files_later.get() {
            return Ok(());
        }
        self.set_trace_level(u8::from(!suspend))?;
        let commands = self.state.trace_commands.borrow();
        if !suspend {
            for line in commands.iter() {
                self.host(line)?;
            }
        }
        Ok(())
    }

    /// A number that rises with each command that may have added or removed a rule.
    pub fn rule_edits(&self) -> u64 {
        self.state.rule_edits.get()
    }

    /// Brings what `loaded` says of its rules up to date with those that have come and gone since.
    pub fn update_warnings(&self, loaded: &mut Loaded) -> Result<()> {
        self.state.definitions.borrow().update_remarks(&self.rule_names()?, loaded);
        Ok(())
    }
}
