//! Gathering the evidence about the impasse in which an agent is stuck.

use std::collections::HashSet;

use super::misses::Miss;
use super::progress::{impasse_at, repetition};
use super::report::Cause;
use super::{Diagnoser, roles};
use crate::error::Result;
use crate::inspect::{Impasse, Object, Proposal};
use crate::kernel::value::{Identifier, Value};
use crate::rule::{Make, Pattern, PreferenceKind, Rule, RuleRef};

const SHOWN_COMMANDS: usize = 5;
/// For how many of the operators in a tie the rules that have added to them are sought.
const EXAMINED_OPERATORS: usize = 6;

/// The rules that test for a state's selected operator and change something.
struct Application<'a> {
    matching: Vec<&'a Rule>,
    misses: Vec<Miss<'a>>,
}

impl<'a> Diagnoser<'a> {
    pub(super) fn cause(&mut self, level: usize) -> Result<Cause> {
        match (impasse_at(self.stack, level), &self.stack[level].operator) {
            (Impasse::OperatorNoChange, Some(operator)) => self.stays_selected(level, operator),
            (Impasse::StateNoChange | Impasse::OperatorNoChange, _) => {
                self.nothing_to_select(level)
            }
            _ => self.undecided(level),
        }
    }

    /// The rules that propose the operator which a substate is for.
    pub(super) fn sustainers(&self, level: usize) -> Result<Vec<RuleRef>> {
        level.checked_sub(1).map_or(Ok(Vec::new()), |above| self.proposers(above))
    }

    /// The rules that propose the operator which is selected at a level.
    fn proposers(&self, level: usize) -> Result<Vec<RuleRef>> {
        let goal = &self.stack[level];
        let Some(operator) = &goal.operator else { return Ok(Vec::new()) };
        let proposals = self.agent.proposals(goal.state)?;
        let own = proposals.iter().filter(|proposal| proposal.operator.id == operator.id);
        Ok(own.flat_map(Proposal::proposed_by).cloned().collect())
    }

    fn undecided(&mut self, level: usize) -> Result<Cause> {
        let state = self.stack[level].state;
        let wmes = self.matcher.wmes(self.stack[level + 1].state)?;
        let items = || wmes.iter().filter(|wme| wme.attribute == "item").map(|wme| &wme.value);
        let ids: HashSet<_> = items().filter_map(Value::as_id).collect();
        let mut operators = self.agent.proposals(state)?;
        operators.retain(|proposal| ids.contains(&proposal.operator.id));
        let mut constants = Vec::new();
        for constant in items().filter(|item| item.as_id().is_none()) {
            constants.push((constant.clone(), self.agent.constant_proposers(state, constant)?));
        }
        let mut elaborated_by = Vec::new();
        for proposal in operators.iter().take(EXAMINED_OPERATORS) {
            for maker in self.agent.makers(proposal.operator.id, None)? {
                let is_new =
                    !proposal.proposed_by().chain(&elaborated_by).any(|rule| *rule == maker);
                if is_new && self.has_rule(&maker) {
                    elaborated_by.push(maker);
                }
            }
        }
        let misses = self.failing_choices(level)?;
        Ok(Cause::Undecided {
            operators,
            constants,
            elaborated_by,
            mismatches: self.likeliest_first(misses)?,
        })
    }

    fn nothing_to_select(&mut self, level: usize) -> Result<Cause> {
        let mut rejected = self.agent.proposals(self.stack[level].state)?;
        rejected.retain(|proposal| proposal.rejected_by().next().is_some());
        let in_vain: HashSet<_> =
            rejected.iter().flat_map(Proposal::proposed_by).map(|rule| &rule.name).collect();

        let mut misses = Vec::new();
        let mut matching = Vec::new();
        let mut for_other_states = 0;
        for rule in self.rules {
            let Some(variable) = roles::proposes_in(rule) else { continue };
            let Some((variable, level)) = self.where_it_runs(rule, variable, level) else {
                continue;
            };
            if let Some(miss) = self.miss(rule, variable, level)? {
                // Default rules come in sets, most of which are for some substate or other.
                let is_astray = self.is_for_another_state(&miss)
                    || (rule.is_default
                        && level > 0
                        && !self.is_written_for_substate(rule, variable, level)?)
                    || (rule.is_default && level == 0 && !self.has_fired(rule));
                if is_astray {
                    for_other_states += 1;
                } else {
                    misses.push(miss);
                }
            } else if !in_vain.contains(&rule.name) {
                matching.push(rule.to_ref());
            }
        }
        Ok(Cause::NothingToSelect {
            is_waiting: self.is_waiting()?,
            for_other_states,
            mismatches: self.likeliest_first(misses)?,
            endings: self
                .failing_endings(level)
                .and_then(|endings| self.likeliest_first(endings))?,
            rejected,
            matching,
        })
    }

    fn stays_selected(&mut self, level: usize, operator: &Object) -> Result<Cause> {
        let unfired = self.agent.unfired_rules(self.stack[level].state)?;
        let Application { matching, mut misses } = self.application(level)?;
        let (waiting, applied_by): (Vec<_>, Vec<_>) =
            matching.into_iter().map(Rule::to_ref).partition(|rule| unfired.contains(&rule.name));
        misses.extend(
            self.failing_results(level + 1)?.into_iter().filter(|miss| !miss.rule.is_default),
        );
        let proposed_by = self.proposers(level)?;
        let retractions = if applied_by.is_empty() {
            Vec::new()
        } else {
            self.failing_retractions(&proposed_by, level)?
        };
        Ok(Cause::StaysSelected {
            operator: operator.clone(),
            proposed_by,
            retractions: self.likeliest_first(retractions)?,
            applied_by,
            waiting,
            mismatches: self.likeliest_first(misses)?,
            commands: self.commands()?,
        })
    }

    /// The evidence about substates that work, but only ever make another, from this level down.
    pub(super) fn recursion(&mut self, level: usize) -> Result<Cause> {
        let period = repetition(self.stack, |level| impasse_at(self.stack, level))
            .map_or(1, |round| round.period);
        // The lowest state has hardly begun, so the last whole round is the one above it.
        let bottom = self.stack.len() - 1;
        let last_round = bottom.saturating_sub(period)..bottom;
        let mut misses = Vec::new();
        let mut proposed_by = Vec::new();
        for level in last_round {
            proposed_by.extend(self.proposers(level)?);
            for rule in self.rules.iter().filter(|rule| !roles::only_marks_time(rule)) {
                let Some(variable) = roles::state_of(rule) else { continue };
                let Some(miss) = self.miss(rule, variable, level)? else { continue };
                let belongs_here = !self.is_for_another_state(&miss) && !miss.awaits_an_operator();
                if belongs_here && (!rule.is_default || self.is_mistaken(&miss)) {
                    misses.push(miss);
                }
            }
        }
        let has_applied = |rule: &&Rule| {
            let applies = roles::selected_operator(rule)
                .is_some_and(|selected| roles::applies(rule, selected));
            // One that has fired only once has set the problem up.
            applies
                && !rule.is_default
                && !rule.is_chunk
                && self.firings.get(&rule.name).is_some_and(|count| *count > 1)
        };
        Ok(Cause::Recursion {
            applied_by: self.rules.iter().filter(has_applied).map(Rule::to_ref).collect(),
            round: self.stack.iter().skip(level).take(period + 1).cloned().collect(),
            proposed_by,
            mismatches: self.likeliest_first(misses)?,
        })
    }

    fn application(&mut self, level: usize) -> Result<Application<'a>> {
        let mut matching = Vec::new();
        let mut misses = Vec::new();
        for rule in self.rules {
            let selected =
                roles::selected_operator(rule).filter(|selected| roles::applies(rule, selected));
            let Some(variable) = selected.and_then(|selected| selected.id_variable()) else {
                continue;
            };
            match self.miss(rule, variable, level)? {
                None => matching.push(rule),
                Some(miss) if self.is_for_another_operator(&miss) => {}
                Some(miss) => misses.push(miss),
            }
        }
        // A rule that names this operator but another state matters only for want of closer ones.
        let has_close = misses
            .iter()
            .any(|miss| self.names_operator(miss.rule, level) && !self.is_for_another_state(miss));
        misses.retain(|miss| {
            let names_operator = self.names_operator(miss.rule, level);
            if self.is_for_another_state(miss) {
                names_operator && (!has_close || self.is_mistaken(miss))
            } else {
                names_operator || !miss.rule.is_default
            }
        });
        let (mut misses, others): (Vec<_>, Vec<_>) =
            misses.into_iter().partition(|miss| self.names_operator(miss.rule, level));
        misses.extend(others);
        Ok(Application { matching, misses })
    }

    /// The rules that would remove something which these proposals test, if they matched, and that
    /// need no operator to do so. An agent that simulates its own world has such rules.
    fn failing_retractions(
        &mut self,
        proposals: &[RuleRef],
        level: usize,
    ) -> Result<Vec<Miss<'a>>> {
        let proposals = self
            .rules
            .iter()
            .filter(|rule| proposals.iter().any(|proposal| proposal.name == rule.name));
        let tested: HashSet<_> =
            proposals.flat_map(Rule::patterns).filter_map(Pattern::attribute_name).collect();
        let removes = |make: &Make| {
            make.preference == PreferenceKind::Reject
                && make
                    .attribute
                    .as_str()
                    .is_some_and(|name| name != "operator" && tested.contains(name))
        };
        let mut misses = Vec::new();
        for rule in self.rules {
            if roles::selected_operator(rule).is_none() && rule.makes().any(removes) {
                misses.extend(self.nearest_miss(rule, level, None)?);
            }
        }
        Ok(misses)
    }

    /// Whether a rule has the name of the operator that is selected at a level among its tests.
    fn names_operator(&self, rule: &Rule, level: usize) -> bool {
        let name = self.stack[level].operator.as_ref().and_then(Object::name);
        rule.all_patterns().flat_map(roles::wanted_words).any(|word| Some(word) == name)
    }

    /// The rules that would choose among the operators at a level, if they matched.
    fn failing_choices(&mut self, level: usize) -> Result<Vec<Miss<'a>>> {
        let mut misses = Vec::new();
        for rule in self.rules {
            let Some(variable) = roles::chooses_in(rule) else { continue };
            let Some((variable, level)) = self.where_it_runs(rule, variable, level) else {
                continue;
            };
            let Some(miss) = self.miss(rule, variable, level)? else { continue };
            let is_for_others =
                self.is_for_another_state(&miss) || self.is_for_another_operator(&miss);
            if !is_for_others || self.has_slip(rule) {
                misses.push(miss);
            }
        }
        Ok(misses)
    }

    /// The variable and the level with which to try a rule that acts on the state at `level`. One
    /// that acts on its superstate is tried in the substate, if there is one.
    fn where_it_runs(
        &self,
        rule: &'a Rule,
        variable: &'a str,
        level: usize,
    ) -> Option<(&'a str, usize)> {
        if !roles::reaches_from_below(rule, variable) {
            return Some((variable, level));
        }
        self.stack.get(level + 1)?;
        Some((roles::state_of(rule)?, level + 1))
    }

    fn has_slip(&self, rule: &Rule) -> bool {
        self.slips.iter().any(|slip| slip.rule == rule.name)
    }

    /// The rules written for the substate at a level that would return a result, if they matched.
    fn failing_results(&mut self, level: usize) -> Result<Vec<Miss<'a>>> {
        let mut misses = Vec::new();
        for rule in self.rules.iter().filter(|rule| roles::may_return_result(rule)) {
            let Some(variable) = roles::state_of(rule) else { continue };
            let Some(miss) = self.miss(rule, variable, level)? else { continue };
            if !miss.awaits_an_operator() && self.is_written_for_substate(rule, variable, level)? {
                misses.push(miss);
            }
        }
        Ok(misses)
    }

    /// The substate that should end the trouble at a level, with the rules written for it that match
    /// there and may return results.
    pub(super) fn vain_results(
        &mut self,
        level: usize,
    ) -> Result<Option<(Identifier, Vec<RuleRef>)>> {
        let is_idle = impasse_at(self.stack, level) == Impasse::StateNoChange;
        let level = if is_idle { level } else { level + 1 };
        let mut rules = Vec::new();
        for rule in
            self.rules.iter().filter(|rule| !rule.is_default && roles::may_return_result(rule))
        {
            if let Some(variable) = roles::state_of(rule)
                && self.miss(rule, variable, level)?.is_none()
                && self.is_written_for_substate(rule, variable, level)?
            {
                rules.push(rule.to_ref());
            }
        }
        Ok((!rules.is_empty()).then(|| (self.stack[level].state, rules)))
    }

    /// The rules that would end the state at a level, if they matched: by halting the agent, or by
    /// settling the impasse above.
    fn failing_endings(&mut self, level: usize) -> Result<Vec<Miss<'a>>> {
        let mut misses = Vec::new();
        for rule in self.rules.iter().filter(|rule| roles::halts(rule)) {
            let Some(variable) = roles::state_of(rule) else { continue };
            let Some(miss) = self.miss(rule, variable, level)? else { continue };
            if !self.is_for_another_state(&miss)
                && !miss.awaits_an_operator()
                && self.is_suspect(&miss)
            {
                misses.push(miss);
            }
        }
        let Some(above) = level.checked_sub(1) else { return Ok(misses) };
        misses.extend(self.failing_results(level)?);
        misses.extend(match self.stack[above].operator {
            Some(_) => self.application(above)?.misses,
            None => self.failing_choices(above)?,
        });
        Ok(misses)
    }

    /// The newest commands. They are read from working memory, since the mirror leaves out their statuses.
    fn commands(&mut self) -> Result<Vec<(String, Object)>> {
        let Some(link) = self.matcher.follow(self.stack[0].state, &["io", "output-link"])? else {
            return Ok(Vec::new());
        };
        let wmes = self.matcher.wmes(link)?;
        let mut commands: Vec<_> = wmes
            .iter()
            .filter_map(|wme| Some((wme.timetag, &wme.attribute, wme.value.as_id()?)))
            .collect();
        commands.sort();
        let newest = commands.drain(commands.len().saturating_sub(SHOWN_COMMANDS)..);
        newest.map(|(_, name, id)| Ok((name.clone(), self.agent.object(id)?))).collect()
    }
}
