//! Answering Soar when a rule calls on the host: with `exec`, or with `cmd` if it is confined.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
    ffi::CString,
    panic,
    panic::AssertUnwindSafe,
    rc::Rc,
};

use serde::{Deserialize, Serialize};

use super::{
    agent::Agent,
    agent_state::AgentState,
    breaking::FIRING_EVENT,
    connection::{Element, Node},
    events::Notice,
    message, run,
    session::Session,
    subscriptions::Subscriber,
};
use crate::{
    error::{Error, Result},
    rule::RuleRef,
    shell::Shell,
};

const FUNCTION_EVENT: &str = "rhs-user-function";
const FILTER_EVENT: &str = "filter";
/// Soar treats the filter of command lines as a function of this name.
const FILTER_NAME: &str = "_sml::filter";

/// A call of `(exec NAME ...)` for which the agent has no function. Soar gives the rule the text of
/// an error as its value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct UnansweredCall {
    /// The name of the function.
    pub function: String,
    /// The rule that made the call. It is unknown only if the rule halted the agent as well, and
    /// several rules call the function.
    pub rule: Option<String>,
}

type Function = Rc<RefCell<dyn FnMut(&str) -> String>>;
type Fallback = Rc<dyn Fn(&str, &str) -> Option<String>>;

/// An agent's functions, and its calls of those that it lacks.
#[derive(Default)]
pub(crate) struct Functions {
    registered: HashMap<String, Function>,
    fallback: Option<Fallback>,
    /// For each function, the rules that were written with a call of it.
    callers: HashMap<String, BTreeSet<String>>,
    /// The rules that were written with a call whose name they compute.
    computing: BTreeSet<String>,
    /// What the rule that is firing has called in vain. Soar names the rule once it has fired.
    pending: BTreeSet<String>,
    unanswered: BTreeSet<UnansweredCall>,
}

impl Functions {
    pub(crate) fn note_computed_name(&mut self, rule: &str) {
        self.computing.insert(rule.to_owned());
    }

    pub(super) fn note_firing(&mut self, rule: &str) {
        while let Some(function) = self.pending.pop_first() {
            self.unanswered.insert(UnansweredCall { function, rule: Some(rule.to_owned()) });
        }
    }

    pub(super) fn forget_calls(&mut self) {
        self.pending.clear();
        self.unanswered.clear();
    }

    fn only_caller(&self, function: &str) -> Option<String> {
        self.callers.get(function).filter(|rules| rules.len() == 1)?.first().cloned()
    }
}

impl Agent {
    /// Has `function` answer this agent's calls of `(exec NAME ...)`, in place of any earlier one.
    /// It is given the call's other arguments, which Soar joins with nothing between them. Its result
    /// becomes a string, so a rule that wants a number writes `(int (exec ...))`.
    ///
    /// The function is called while a rule fires. It may read the agent and write its input, but
    /// whatever would change its rules or upset the run fails with [`Error::Running`]. If it panics,
    /// the run is stopped and the panic goes on from the call that started the run.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let kernel = soar_sml::Kernel::new(&soar_sml::Library::find()?)?;
    /// let agent = kernel.create_agent("crier")?;
    /// agent.register_function("shout", |text| text.to_uppercase())?;
    /// agent.execute("sp {cry (state <s> ^superstate nil) --> (write (exec shout hello))}")?;
    /// kernel.run(1, |_| ControlFlow::Continue(()))?;
    /// assert!(agent.take_printed().contains("HELLO"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the name holds a NUL character, or Soar has failed.
    pub fn register_function(
        &self,
        name: &str,
        function: impl FnMut(&str) -> String + 'static,
    ) -> Result<()> {
        self.session.listen_for(FUNCTION_EVENT, name)?;
        let function = Rc::new(RefCell::new(function));
        self.state.functions.borrow_mut().registered.insert(name.to_owned(), function);
        Ok(())
    }

    /// Has `fallback` answer the calls for which no function is [registered](Self::register_function).
    /// It is given the name and the argument, and a call that it gives nothing for is
    /// [unanswered](Self::unanswered_calls). It hears only of names that some rule spells out.
    pub fn answer_other_calls(&self, fallback: impl Fn(&str, &str) -> Option<String> + 'static) {
        self.state.functions.borrow_mut().fallback = Some(Rc::new(fallback));
    }

    /// The rules that have fired since its last init, and call `exec` with a name that they compute.
    /// Soar does not say whether such a call was answered.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn callers_of_computed_names(&self) -> Result<Vec<RuleRef>> {
        if self.state.functions.borrow().computing.is_empty() {
            return Ok(Vec::new());
        }
        let mut counts = self.firing_counts()?;
        let computing = &self.state.functions.borrow().computing;
        counts.retain(|(rule, count)| *count > 0 && computing.contains(&rule.name));
        Ok(counts.into_iter().map(|(rule, _)| rule).collect())
    }

    /// The calls since its last init that no function answered, once for each function and rule.
    ///
    /// Soar reports only calls of names that it has been told of. So a call goes unnoticed if the
    /// name is computed, as in `(exec <name>)`, and no rule spells it out.
    pub fn unanswered_calls(&self) -> Vec<UnansweredCall> {
        let functions = self.state.functions.borrow();
        let mut calls = functions.unanswered.clone();
        for function in &functions.pending {
            let rule = functions.only_caller(function);
            calls.insert(UnansweredCall { function: function.clone(), rule });
        }
        calls.into_iter().collect()
    }
}

impl Session {
    /// Has Soar report the calls that a rule makes of a function, whether or not it is registered.
    pub(crate) fn expect_calls(
        &self,
        agent: &AgentState,
        rule: &str,
        function: &str,
    ) -> Result<()> {
        self.listen_for(FUNCTION_EVENT, function)?;
        let mut functions = agent.functions.borrow_mut();
        functions.callers.entry(function.to_owned()).or_default().insert(rule.to_owned());
        Ok(())
    }

    /// Has Soar ask the host before it executes a command line that is not the host's own.
    pub(crate) fn filter_commands(&self) -> Result<()> {
        self.listen_for(FILTER_EVENT, FILTER_NAME)
    }

    pub(crate) fn is_filtering(&self) -> bool {
        self.function_names.borrow().contains(FILTER_NAME)
    }

    fn listen_for(&self, event: &str, name: &str) -> Result<()> {
        // The functions of another program's agents are that program's to answer.
        if !self.connection.is_remote() && !self.function_names.borrow().contains(name) {
            self.ask(c"register_for_event", &[(c"eventid", event), (c"name", name)])?;
            self.function_names.borrow_mut().insert(name.to_owned());
        }
        Ok(())
    }

    /// The response to a message of Soar's, if it is a question that the host has an answer to.
    pub(super) fn answer(
        &self,
        message: Node<'_>,
        notify: &mut dyn FnMut(Notice),
    ) -> Option<Element<'_>> {
        if self.function_names.borrow().is_empty() {
            return None;
        }
        let event = message.children().next().filter(|call| call.attribute(c"name") == b"event")?;
        let agent = self.agent(message::argument(event, "name"))?;
        let value = message::argument(event, "value");
        let result = match str::from_utf8(message::argument(event, "eventid")).ok()? {
            FUNCTION_EVENT => {
                let name = String::from_utf8_lossy(message::argument(event, "function"));
                self.call(&agent, &name, &String::from_utf8_lossy(value), notify)?.into_bytes()
            }
            FILTER_EVENT if agent.confinement.get().is_some() => {
                // Soar executes the line itself if it gets no response, but not if it gets an empty one.
                self.execute_for_rule(&agent, value, notify).unwrap_or_default()
            }
            _ => return None,
        };
        message::response(&self.connection, result).ok()
    }

    fn call(
        &self,
        agent: &AgentState,
        name: &str,
        argument: &str,
        notify: &mut dyn FnMut(Notice),
    ) -> Option<String> {
        let function = agent.functions.borrow().registered.get(name).cloned();
        let fallback = agent.functions.borrow().fallback.clone();
        self.in_function.set(true);
        let result = panic::catch_unwind(AssertUnwindSafe(|| match function {
            Some(function) => Some(function.borrow_mut()(argument)),
            None => fallback?(name, argument),
        }));
        self.in_function.set(false);
        let result = result.map_err(|payload| notify(Notice::Panicked(payload))).ok()?;
        if result.is_none() {
            agent.functions.borrow_mut().pending.insert(name.to_owned());
            // Hearing of every firing is slow, so it starts only when there is a rule to name.
            self.subscribe(Subscriber::Functions, Some(&agent.name), FIRING_EVENT, true).ok()?;
        }
        result
    }

    /// Executes the command line in a `<filter>`, and gives the `<filter>` that says what it printed.
    fn execute_for_rule(
        &self,
        agent: &AgentState,
        filter: &[u8],
        notify: &mut dyn FnMut(Notice),
    ) -> Result<Vec<u8>> {
        agent.has_run_commands.set(true);
        let filter = self.connection.parse(&CString::new(filter)?);
        let line = filter.as_ref().map(|filter| filter.node().string(c"command"));
        let mut callback = run::carry_on;
        let mut shell = Shell::new(self, agent, &mut callback);
        let output = shell.execute_for_rule(&line.unwrap_or_default());
        for notice in shell.take_notices() {
            notify(notice);
        }
        let output = output.unwrap_or_else(|error: Error| error.to_string());
        let filtered = self.connection.element(c"filter")?;
        Ok(filtered.with_attribute(c"output", &CString::new(output)?).node().to_xml())
    }
}
