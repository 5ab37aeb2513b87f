//! What the host knows of one agent, which Soar does not keep for it.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::CString;
use std::rc::Rc;

use crate::error::{Error, Result};
use crate::kernel::Phase;
use crate::kernel::breaking::Breaking;
use crate::kernel::elaborations::Elaborations;
use crate::kernel::functions::Functions;
use crate::kernel::notices::Stop;
use crate::kernel::printed::Printed;
use crate::link::input_graph::InputGraph;
use crate::link::output_mirror::OutputMirror;
use crate::shell::confinement::Confinement;
use crate::shell::definitions::Definitions;
use crate::shell::directory::{Directories, KeepDirectory};
use crate::shell::log::Log;
use crate::shell::script::ScriptRules;
use crate::shell::sourced::Sourced;

#[derive(Default)]
pub(crate) struct AgentState {
    pub(crate) name: String,
    pub(crate) input: RefCell<InputGraph>,
    pub(crate) output: Rc<RefCell<OutputMirror>>,
    /// Whether Soar keeps `output` up to date itself. Any `output` message is then for a debugger.
    pub(crate) has_direct_output: Cell<bool>,
    /// `^status` values that wait for the agent's next input phase: the command's time tag, its
    /// identifier, and the value.
    pub(crate) statuses: RefCell<Vec<(u64, CString, CString)>>,
    pub(crate) printed: RefCell<Printed>,
    pub(crate) log: RefCell<Log>,
    /// What it prints is dropped.
    pub(crate) muted: Cell<bool>,
    /// Soar's notices of halts and interrupts are left out of what it prints.
    pub(crate) omits_notices: Cell<bool>,
    /// The stop whose notice Soar is about to print, if notices are left out.
    pub(super) unprinted_stop: Cell<Option<Stop>>,
    /// How many watches it has been given.
    pub(crate) watches: Cell<u64>,
    pub(crate) elaborations: RefCell<Elaborations>,
    pub(crate) halted: Cell<bool>,
    /// Whether it has been interrupted in the present or latest run.
    pub(crate) interrupted: Cell<bool>,
    /// Its handle was dropped during a run, so it is destroyed when that ends.
    pub(crate) abandoned: Cell<bool>,
    /// It has named a file that Soar opens only when it needs it, as it does a memory's database.
    pub(crate) opens_files_later: Cell<bool>,
    pub(crate) uses_smem: Cell<bool>,
    /// The memories, `smem` or `epmem`, that it has told to keep their database in a file.
    pub(crate) file_databases: RefCell<Vec<&'static str>>,
    pub(crate) directories: RefCell<Directories>,
    pub(crate) definitions: RefCell<Definitions>,
    /// The rules that are known to have given a verdict since its last init.
    pub(crate) verdicts: RefCell<BTreeMap<String, crate::inspect::Verdict>>,
    pub(crate) script_rules: RefCell<ScriptRules>,
    /// The outermost files that it has sourced, if records are kept.
    pub(crate) sourced: RefCell<Vec<Sourced>>,
    /// The rules that `production break` has marked, of which Soar keeps no true list.
    pub(crate) marked_rules: RefCell<BTreeSet<String>>,
    pub(crate) rule_edits: Cell<u64>,
    /// The `trace` commands that it has been given, if there is an I/O log.
    pub(crate) trace_commands: RefCell<Vec<String>>,
    /// The commands that would have opened or closed its logs while an I/O log was played back, each
    /// with the folders that it was given in.
    pub(crate) log_commands: RefCell<Vec<(Directories, String)>>,
    pub(crate) breaking: RefCell<Breaking>,
    /// The phase at whose start what it prints is marked.
    pub(crate) marked_phase: Cell<Option<Phase>>,
    pub(crate) announces_decisions: Cell<bool>,
    /// Each rule whose firing cannot be repeated, with the call that makes it so.
    pub(crate) unrepeatable_calls: RefCell<HashMap<String, String>>,
    pub(crate) functions: RefCell<Functions>,
    pub(crate) confinement: OnceCell<Confinement>,
    /// Whether a rule has given a command. That is known only if it is confined.
    pub(crate) has_run_commands: Cell<bool>,
    /// The warnings about its rules' commands that nobody has taken yet.
    pub(crate) skipped_commands: RefCell<BTreeSet<String>>,
    /// Whether it has been given `soar tcl on`.
    pub(crate) wants_tcl: Cell<bool>,
}

impl AgentState {
    pub(super) fn note_stop(&self, stop: Stop) {
        if self.omits_notices.get() {
            self.printed.borrow_mut().remove_reason_for(stop);
            self.unprinted_stop.set(Some(stop));
        }
    }

    /// Moves the process to the agent's folder until the result is dropped.
    pub(crate) fn enter_directory(&self) -> Result<KeepDirectory> {
        let kept = KeepDirectory::new();
        self.directories.borrow().enter().map_err(|cause| Error::Command(cause.to_string()))?;
        Ok(kept)
    }

    /// Moves the process to the agent's folder, if Soar may open a file there without being told to.
    pub(crate) fn enter_directory_if_needed(&self) -> Result<Option<KeepDirectory>> {
        self.opens_files_later.get().then(|| self.enter_directory()).transpose()
    }
}
