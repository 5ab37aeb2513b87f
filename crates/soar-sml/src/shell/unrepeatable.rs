//! Rules whose firing cannot be repeated, such as those that read the clock or write a file.
//!
//! Having such a rule does no harm, so the I/O log is told only once one has fired.

use crate::error::Result;
use crate::kernel::agent_state::AgentState;
use crate::kernel::breaking::FIRING_EVENT;
use crate::kernel::session::Session;
use crate::kernel::subscriptions::Subscriber;

impl Session {
    /// Watches for the firing of a rule that makes this call, if there is an I/O log.
    pub(crate) fn expect_unrepeatable(
        &self,
        agent: &AgentState,
        rule: &str,
        call: &str,
    ) -> Result<()> {
        if self.io_log.borrow().is_none() {
            return Ok(());
        }
        agent.unrepeatable_calls.borrow_mut().insert(rule.to_owned(), call.to_owned());
        self.subscribe(Subscriber::IoLog, Some(&agent.name), FIRING_EVENT, true)
    }

    pub(crate) fn log_firing(&self, agent: &AgentState, rule: &str) {
        let calls = agent.unrepeatable_calls.borrow();
        let call =
            calls.get(rule).or_else(|| calls.get(agent.definitions.borrow().written_name(rule)));
        if let (Some(call), Some(log)) = (call, &*self.io_log.borrow()) {
            log.note_unrepeatable(format!("the rule {rule} uses `{call}`, and has fired"));
        }
    }

    /// Soar reports no firing once a rule has halted the agent, so then the counts are read.
    pub(crate) fn log_last_firings(&self, agent: &AgentState) {
        if agent.unrepeatable_calls.borrow().is_empty() {
            return;
        }
        for (rule, firings) in self.firing_counts(&agent.name).unwrap_or_default() {
            if firings > 0 {
                self.log_firing(agent, &rule);
            }
        }
    }
}
