//! Watching conditions during a run, without changing it.
//!
//! A rule that fired would add elaboration cycles and firings. Even one that only shared nodes of
//! the matcher with the agent's rules could change the order in which those fire, and with it
//! every random choice. So the conditions are negated inside a rule whose first test no other rule
//! has, and whose last test nothing passes. They hold when nothing gets past the negation.

use crate::error::{Error, Result};
use crate::kernel::agent::Agent;
use crate::kernel::events::MEMORY_EVENTS;
use crate::kernel::session::WATCH_RULES;
use crate::kernel::subscriptions::Subscriber;
use crate::rule::{Condition, Pattern, parse};
use crate::syntax::rule::define_checked;
use crate::syntax::statement::quote;

/// This is echoed between Soar's remarks on a new rule and its account of how far that matches.
const ACCOUNT_MARK: &str = "host*account";

/// The left-hand side of a rule, which can be tried at any moment of a run.
#[derive(Debug)]
pub struct Watch {
    rule: String,
    conditions: String,
    /// Whether the rule is excised in the very message that defines it and tries it.
    is_fleeting: bool,
    /// The rule as the kernel holds it, by which one that the agent has put in its place is known.
    compiled: Vec<Condition>,
    /// Soar's latest account of the rule, and what it meant. Most moments give the same again.
    latest: Option<(String, bool)>,
}

impl Agent {
    /// Starts to watch the left-hand side of a rule, such as `(state <s> ^impasse tie)`. Conditions
    /// that only say what a state lacks are about the top state. From now on, runs send
    /// [`Event::MemoryChanged`](crate::Event::MemoryChanged).
    ///
    /// # Errors
    /// [`Error::Command`] if they are not valid conditions, or inside a run.
    pub fn watch(&self, conditions: &str) -> Result<Watch> {
        self.session.require_idle("watch conditions")?;
        for event in MEMORY_EVENTS {
            self.session.subscribe(Subscriber::Host, Some(self.name()), event, true)?;
        }
        let number = self.state.watches.replace(self.state.watches.get() + 1);
        Watch::new(self, format!("{WATCH_RULES}{number}"), conditions, false)
    }

    /// Whether the left-hand side of a rule matches now. Like a watch, this leaves no trace on the run.
    ///
    /// # Errors
    /// [`Error::Command`] if they are not valid conditions.
    pub fn matches_now(&self, conditions: &str) -> Result<bool> {
        let watch = Watch::new(self, format!("{WATCH_RULES}now"), conditions, true)?;
        watch.latest.map(|(_, matches)| matches).ok_or_else(no_answer)
    }
}

impl Watch {
    fn new(agent: &Agent, rule: String, conditions: &str, is_fleeting: bool) -> Result<Self> {
        let conditions = conditions.to_owned();
        let mut watch = Self { rule, conditions, is_fleeting, compiled: Vec::new(), latest: None };
        watch.define(agent)?;
        if let [_, negation @ Condition::NotAll(inner), _] = &watch.compiled[..]
            // One positive condition is the wrapper's own.
            && inner.iter().filter_map(Condition::present).count() == 1
        {
            let state = negation.patterns().into_iter().find(|pattern| pattern.is_state);
            let Some(state) = state.and_then(Pattern::id_variable) else {
                return Err(Error::Command("start with a state, as in `(state <s> ...)`".into()));
            };
            watch.conditions += &format!("\n({state} ^superstate nil)");
            watch.define(agent)?;
        }
        Ok(watch)
    }

    /// Whether the conditions match now, in the agent that they were given to.
    ///
    /// # Errors
    /// If Soar has failed, or the agent has kept it from answering.
    pub fn matches(&mut self, agent: &Agent) -> Result<bool> {
        if let Some(matches) = self.try_rule(agent)? {
            return Ok(matches);
        }
        // The agent has excised the rule or replaced it.
        self.define(agent)?;
        self.try_rule(agent)?.ok_or_else(no_answer)
    }

    fn try_rule(&mut self, agent: &Agent) -> Result<Option<bool>> {
        let account = match self.account(agent) {
            Err(Error::Command(_)) => return Ok(None),
            account => account?,
        };
        if let Some((latest, matches)) = &self.latest
            && *latest == account
        {
            return Ok(Some(*matches));
        }
        let (conditions, counts): (Vec<_>, Vec<_>) = parse::matches(&account).into_iter().unzip();
        if conditions != self.compiled {
            return Ok(None);
        }
        let matches = counts[..2] == [1, 0];
        self.latest = Some((account, matches));
        Ok(Some(matches))
    }

    fn define(&mut self, agent: &Agent) -> Result<()> {
        let Self { rule, conditions, .. } = &*self;
        let body = format!(
            "{rule}
             (state <host*top> ^superstate {{ nil <> {rule} }})
             -{{ (<host*top> ^superstate nil)\n{conditions}\n}}
             (<host*top> ^{rule} <host*nothing>)
             --> (write {rule})"
        );
        let (define, mark) = (format!("sp {}", quote(&body)), format!("echo {ACCOUNT_MARK}"));
        let (ask, excise) =
            (format!("production matches {rule}"), format!("production excise {rule}"));
        let mut lines = vec![&*define, &mark, &ask];
        lines.extend(self.is_fleeting.then_some(&*excise));
        let mut printed = String::new();
        define_checked(&body, || {
            printed = agent.session.host_at_once(agent.name(), &lines)?;
            Ok(String::new())
        })?;
        let (_, account) = printed.split_once(ACCOUNT_MARK).ok_or_else(no_answer)?;
        let (compiled, counts): (Vec<_>, Vec<_>) = parse::matches(account).into_iter().unzip();
        self.compiled = compiled;
        let [Condition::Present(_), Condition::NotAll(_), Condition::Present(_)] =
            self.compiled[..]
        else {
            return Err(no_answer());
        };
        self.latest = Some((account.to_owned(), counts[..2] == [1, 0]));
        Ok(())
    }

    fn account(&self, agent: &Agent) -> Result<String> {
        agent.host(&format!("production matches {}", self.rule))
    }
}

fn no_answer() -> Error {
    Error::Command("Soar does not say whether the conditions match".to_owned())
}
