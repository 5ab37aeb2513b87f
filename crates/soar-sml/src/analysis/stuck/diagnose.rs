//! Finding the impasse that matters, and gathering the evidence for it.

use std::collections::HashSet;

use eaters_wording::nearest;

use super::matcher::{Failure, Matcher};
use super::report::{Cause, Mismatch, Reason, Stuck};
use super::roles;
use crate::error::Result;
use crate::inspect::{Goal, Impasse, Object, Proposal};
use crate::kernel::agent::Agent;
use crate::kernel::value::{Identifier, Value};
use crate::rule::{Make, Pattern, Rule, Test};
use crate::syntax::rule::Mention;

const SHOWN_COMMANDS: usize = 5;
/// For how many mismatches the cause is followed further back, and to how many rules each.
const FOLLOWED: usize = 6;

pub(super) struct Diagnoser<'a> {
    agent: &'a Agent,
    stack: &'a [Goal],
    rules: &'a [Rule],
    matcher: Matcher<'a>,
    /// The words that the rules' actions use. A condition that asks for one has not misspelt it.
    vocabulary: HashSet<&'a str>,
}

/// A word of a condition that looks like a typo for one in working memory.
struct Typo<'r> {
    written: &'r str,
    suggestion: String,
}

/// A rule that fails, after whether it is for another kind of state and how many conditions fail.
type Ranked<'a> = ((bool, usize), &'a Rule, Failure<'a>);

impl<'a> Diagnoser<'a> {
    pub(super) fn new(agent: &'a Agent, stack: &'a [Goal], rules: &'a [Rule]) -> Self {
        let matcher = Matcher::new(agent, stack.iter().map(|goal| goal.state).collect());
        let vocabulary = rules.iter().flat_map(Rule::additions).flat_map(Make::words).collect();
        Self { agent, stack, rules, matcher, vocabulary }
    }

    /// `waits` says that Soar makes no substate for a state no-change.
    pub(super) fn diagnose(&mut self, waits: bool) -> Result<Option<Stuck>> {
        let Some(level) = self.root_level(waits)? else { return Ok(None) };
        let goal = &self.stack[level];
        let impasse = self.impasse_at(level);
        let proposals = self.agent.proposals(goal.state)?;
        let cause = match (impasse, &goal.operator) {
            (Impasse::OperatorNoChange, Some(operator)) => {
                self.stays_selected(goal.state, operator, &proposals)?
            }
            (Impasse::StateNoChange | Impasse::OperatorNoChange, _) => {
                self.nothing_to_select(goal.state, proposals)?
            }
            _ => self.undecided(goal.state, self.stack[level + 1].state, proposals)?,
        };
        let (goals, substates) = (self.stack[..=level].to_vec(), self.stack.len() - 1 - level);
        Ok(Some(Stuck { impasse, state: goal.state, goals, substates, cause }))
    }

    /// The impasse that a state has reached.
    fn impasse_at(&self, level: usize) -> Impasse {
        self.stack.get(level + 1).and_then(|below| below.impasse).unwrap_or(Impasse::StateNoChange)
    }

    /// The level of the state whose impasse the rest follow from.
    fn root_level(&mut self, waits: bool) -> Result<Option<usize>> {
        let Some(bottom) = self.stack.len().checked_sub(1) else { return Ok(None) };
        let mut level = match self.start_of_repetition() {
            Some(level) => level,
            None if waits && self.is_idle(bottom)? => bottom,
            None if bottom == 0 || self.is_intended(bottom)? => return Ok(None),
            None => bottom - 1,
        };
        while level > 0 && !self.is_intended(level)? {
            level -= 1;
        }
        Ok(Some(level))
    }

    /// Where the stack starts to run away, with the same impasse or few impasses over and over.
    fn start_of_repetition(&self) -> Option<usize> {
        let signature = |level: usize| {
            (self.impasse_at(level), self.stack[level].operator.as_ref().map(Object::name))
        };
        let impasses = self.stack.len() - 1;
        let starts = (1..=4).filter_map(|period| {
            let levels = (period..impasses).rev();
            let repeats = levels.take_while(|l| signature(*l) == signature(l - period)).count();
            // Rules that call on themselves go a few levels deep on purpose.
            (repeats >= 4 * period).then(|| impasses - repeats - period)
        });
        starts.min()
    }

    fn is_idle(&self, level: usize) -> Result<bool> {
        let Goal { state, operator, .. } = &self.stack[level];
        let is_rejected = |proposal: &Proposal| proposal.rejected_by().next().is_some();
        Ok(operator.is_none() && self.agent.proposals(*state)?.iter().all(is_rejected))
    }

    /// Whether the agent has proposals that were written for a substate.
    fn is_intended(&mut self, level: usize) -> Result<bool> {
        let (state, top) = (self.stack[level].state, self.stack[0].state);
        // The tutorial's tanks propose `wait` in every state no-change, which only marks time.
        let is_dead_end = self.stack[level].impasse == Some(Impasse::StateNoChange);
        let waits = |rule: &Rule| rule.makes().any(|make| make.value.as_str() == Some("wait"));
        for rule in self.rules.iter().filter(|rule| !(is_dead_end && waits(rule))) {
            let Some(variable) = roles::means_to_propose_in(rule) else { continue };
            let here = self.matcher.failures(rule, variable, state)?;
            let at_top = self.matcher.failures(rule, variable, top)?;
            let is_wrong_state = |failure: &Failure<'_>| is_about_state(rule, variable, failure);
            let suits = !here.iter().any(|f| is_wrong_state(f) && self.typo(f).is_none());
            let suits_top = !at_top.iter().any(is_wrong_state);
            if (suits && !suits_top) || (here.is_empty() && !at_top.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn undecided(
        &mut self,
        state: Identifier,
        substate: Identifier,
        mut operators: Vec<Proposal>,
    ) -> Result<Cause> {
        let wmes = self.matcher.wmes(substate)?;
        let items = || wmes.iter().filter(|wme| wme.attribute == "item").map(|wme| &wme.value);
        let ids: HashSet<_> = items().filter_map(Value::as_id).collect();
        operators.retain(|proposal| ids.contains(&proposal.operator.id));
        let constants = items().filter(|item| item.as_id().is_none());
        let constants =
            constants.map(|it| Ok((it.clone(), self.agent.constant_proposers(state, it)?)));
        Ok(Cause::Undecided { operators, constants: constants.collect::<Result<_>>()? })
    }

    fn nothing_to_select(
        &mut self,
        state: Identifier,
        mut rejected: Vec<Proposal>,
    ) -> Result<Cause> {
        let (mut ranked, mut matching) = (Vec::new(), Vec::new());
        for rule in self.rules {
            let Some(variable) = roles::proposes_in(rule) else { continue };
            let failures = self.matcher.failures(rule, variable, state)?;
            let elsewhere = failures.iter().any(|failure| is_about_state(rule, variable, failure));
            let rank = (elsewhere, failures.len());
            match self.telling(failures) {
                Some(failure) => ranked.push((rank, rule, failure)),
                None => matching.push(rule.to_ref()),
            }
        }
        rejected.retain(|proposal| proposal.rejected_by().next().is_some());
        let explained: HashSet<_> =
            rejected.iter().flat_map(Proposal::proposed_by).map(|it| &it.name).collect();
        matching.retain(|rule| !explained.contains(&rule.name));
        let forgetful = self.rules.iter().filter(|rule| roles::forgets_to_propose(rule));
        let misspelt_by = self.rules.iter().filter_map(|rule| {
            let mut on_state = rule.makes().filter(|make| Some(&*make.id) == roles::state_of(rule));
            let is_typo =
                |word: &&str| nearest(word, ["operator"]).is_some() && !self.is_tested(word);
            let word = on_state.find_map(|make| make.attribute.as_str().filter(is_typo))?;
            Some((rule.to_ref(), word.to_owned()))
        });
        Ok(Cause::NothingToSelect {
            unproposed_by: forgetful.map(Rule::to_ref).collect(),
            misspelt_by: misspelt_by.collect(),
            mismatches: self.nearest_first(ranked, state)?,
            rejected,
            matching,
        })
    }

    fn stays_selected(
        &mut self,
        state: Identifier,
        operator: &Object,
        proposals: &[Proposal],
    ) -> Result<Cause> {
        let unfired = self.agent.unfired_rules(state)?;
        let (mut applied_by, mut waiting, mut ranked) = (Vec::new(), Vec::new(), Vec::new());
        for rule in self.rules {
            let selected = roles::selected_operator(rule).filter(|it| roles::applies(rule, it));
            let Some((selected, variable)) = selected.and_then(|it| Some((it, it.id_variable()?)))
            else {
                continue;
            };
            let failures = self.matcher.failures(rule, variable, state)?;
            let is_for_another = failures.iter().any(|failure| {
                let is_name = |pattern: &Pattern| {
                    pattern.id_variable() == selected.value_variable()
                        && pattern.attribute_name() == Some("name")
                };
                failure.condition.present().is_some_and(is_name)
                    && matches!(failure.reason, Reason::OtherValues(_))
                    && self.typo(failure).is_none()
            });
            let rank = (false, failures.len());
            match self.telling(failures) {
                None if unfired.contains(&rule.name) => waiting.push(rule.to_ref()),
                None => applied_by.push(rule.to_ref()),
                Some(_) if is_for_another => {}
                Some(failure) => ranked.push((rank, rule, failure)),
            }
        }
        let own = proposals.iter().filter(|proposal| proposal.operator.id == operator.id);
        Ok(Cause::StaysSelected {
            operator: operator.clone(),
            proposed_by: own.flat_map(Proposal::proposed_by).cloned().collect(),
            applied_by,
            waiting,
            mismatches: self.nearest_first(ranked, state)?,
            commands: self.commands()?,
        })
    }

    /// Read from working memory rather than from the mirror, which leaves out their statuses.
    fn commands(&mut self) -> Result<Vec<(String, Object)>> {
        let mut wmes = self.matcher.wmes(self.stack[0].state)?;
        for step in ["io", "output-link"] {
            let next = wmes.iter().find(|wme| wme.attribute == step).and_then(|w| w.value.as_id());
            let Some(next) = next else { return Ok(Vec::new()) };
            wmes = self.matcher.wmes(next)?;
        }
        let mut commands: Vec<_> = wmes
            .iter()
            .filter_map(|wme| Some((wme.timetag, &wme.attribute, wme.value.as_id()?)))
            .collect();
        commands.sort();
        let newest = commands.drain(commands.len().saturating_sub(SHOWN_COMMANDS)..);
        newest.map(|(_, name, id)| Ok((name.clone(), self.agent.object(id)?))).collect()
    }

    fn is_tested(&self, attribute: &str) -> bool {
        self.rules.iter().flat_map(Rule::patterns).any(|it| it.attribute_name() == Some(attribute))
    }

    /// The first failure that looks misspelt, or else the first.
    fn telling(&self, failures: Vec<Failure<'a>>) -> Option<Failure<'a>> {
        let first = failures.iter().position(|failure| self.typo(failure).is_some());
        failures.into_iter().nth(first.unwrap_or(0))
    }

    fn nearest_first(
        &mut self,
        mut ranked: Vec<Ranked<'a>>,
        state: Identifier,
    ) -> Result<Vec<Mismatch>> {
        ranked.sort_by_cached_key(|(rank, _, failure)| (self.typo(failure).is_none(), *rank));
        let mismatches = ranked.iter().enumerate().map(|(place, (_, rule, failure))| {
            if place < FOLLOWED {
                self.followed_back(rule, failure, state)
            } else {
                Ok(self.mismatch(rule, failure))
            }
        });
        mismatches.collect()
    }

    /// A mismatch, with the rules behind what the condition finds and what it misses.
    fn followed_back(
        &mut self,
        rule: &Rule,
        failure: &Failure<'_>,
        state: Identifier,
    ) -> Result<Mismatch> {
        let mut mismatch = self.mismatch(rule, failure);
        let attribute = failure.condition.patterns().first().and_then(|it| it.attribute_name());
        let (Some(object), Some(attribute)) = (failure.object, attribute) else {
            return Ok(mismatch);
        };
        let is_missing = matches!(failure.reason, Reason::NoAttribute(_));
        let meant = mismatch.suggestion.as_deref().and_then(|meant| meant.strip_prefix('^'));
        let found = if is_missing { meant } else { Some(attribute) };
        if found.is_some() || self.stack.iter().all(|goal| goal.state != object) {
            mismatch.made_by = self.agent.makers(object, found)?;
        }
        let adds = |make: &Make| make.attribute.as_str() == Some(attribute);
        if is_missing && mismatch.made_by.is_empty() && attribute != "operator" {
            let others =
                self.rules.iter().filter(|it| it.name != rule.name && it.additions().any(adds));
            for supplier in others.take(FOLLOWED) {
                let Some(variable) = roles::state_of(supplier) else { continue };
                let failures = self.matcher.failures(supplier, variable, state)?;
                mismatch
                    .suppliers
                    .extend(self.telling(failures).map(|it| self.mismatch(supplier, &it)));
            }
        }
        Ok(mismatch)
    }

    fn mismatch(&self, rule: &Rule, failure: &Failure<'_>) -> Mismatch {
        let typo = self.typo(failure);
        let attribute = failure.condition.patterns().last().and_then(|p| p.attribute_name());
        let word = typo.as_ref().map(|typo| typo.written).or(attribute).unwrap_or("(");
        let is_attribute = typo.as_ref().is_none_or(|typo| typo.suggestion.starts_with('^'));
        let mention = Mention { word, is_attribute, in_actions: false };
        Mismatch {
            rule: rule.name.clone(),
            location: self.agent.state.definitions.borrow().locate(&rule.name, mention),
            condition: rule.as_written(failure.condition),
            reason: failure.reason.clone(),
            suggestion: typo.map(|typo| typo.suggestion),
            made_by: Vec::new(),
            suppliers: Vec::new(),
        }
    }

    fn typo<'r>(&self, failure: &Failure<'r>) -> Option<Typo<'r>> {
        let pattern = failure.condition.present()?;
        let (tests, mark, present): (_, _, Vec<_>) = match &failure.reason {
            Reason::NoAttribute(names) => {
                (&pattern.attribute, "^", names.iter().map(|n| &**n).collect())
            }
            Reason::OtherValues(values) => {
                (&pattern.value, "", values.iter().filter_map(Value::as_str).collect())
            }
            Reason::Forbidden | Reason::Unbound(_) | Reason::Unexamined => return None,
        };
        let wanted = tests.iter().flat_map(Test::wanted).filter_map(Value::as_str);
        wanted.filter(|word| !self.vocabulary.contains(word)).find_map(|written| {
            let meant = nearest(written, present.iter().copied())?;
            Some(Typo { written, suggestion: format!("{mark}{meant}") })
        })
    }
}

fn is_about_state(rule: &Rule, state: &str, failure: &Failure<'_>) -> bool {
    let patterns = failure.condition.patterns();
    patterns.last().is_some_and(|pattern| roles::tells_state_apart(rule, state, pattern))
}
