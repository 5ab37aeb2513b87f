//! Finding the state in which progress stops.
//!
//! An impasse is no fault in itself: it is how an agent comes to work in a substate. The signs of a
//! stall are at the bottom of the goal stack. Either the states there are idle, or each is a copy of
//! one above it, or there are too many of them.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Diagnoser, roles};
use crate::error::Result;
use crate::inspect::{Goal, Impasse, Object, Proposal};
use crate::kernel::agent::Agent;
use crate::kernel::value::{Identifier, Value};
use crate::rule::Rule;

/// The longest round of impasses that is recognised when it repeats.
const MAX_PERIOD: usize = 4;
/// How often a round must repeat to count. Rules that call on themselves go a few levels deep on purpose.
const REPEATS: usize = 3;
/// How many links deep two states are compared.
const COMPARED_DEPTH: usize = 3;
/// The links on which Soar answers a command by the next decision.
const ANSWERING_LINKS: [&str; 3] = ["smem", "epmem", "svs"];

/// Whether the agent can still get out of an impasse.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outlook {
    MayGoOn,
    HasStopped,
}

pub(super) struct Stall {
    /// The place on the goal stack of the state whose impasse the rest follow from.
    pub(super) level: usize,
    /// Whether rules are at work in the substates below it, which have reached the depth limit.
    pub(super) is_recursion: bool,
}

/// The same few impasses over and over, down to the bottom of the goal stack.
#[derive(Clone, Copy)]
pub(super) struct Repetition {
    pub(super) start: usize,
    pub(super) period: usize,
}

/// What the lowest state shows.
#[derive(PartialEq)]
enum Bottom {
    /// It has an operator, or is about to.
    Working,
    /// Rules have yet to fire, or Soar has yet to answer a command.
    Untried,
    Idle,
}

/// A quick test that spares most working agents the reading of their rules.
pub(super) fn may_be_stalled(agent: &Agent, stack: &[Goal]) -> Result<bool> {
    let Some(bottom) = stack.last() else { return Ok(false) };
    if stack.len() == 1 && !waits(agent)? {
        return Ok(false);
    }
    Ok(!is_working(agent, bottom)? || stack.len() > REPEATS || agent.is_at_depth_limit()?)
}

/// The impasse that the state at this level has reached.
pub(super) fn impasse_at(stack: &[Goal], level: usize) -> Impasse {
    stack.get(level + 1).and_then(|below| below.impasse).unwrap_or(Impasse::StateNoChange)
}

/// The earliest repetition, among the levels that are told apart by `key`.
pub(super) fn repetition<K: PartialEq>(
    stack: &[Goal],
    key: impl Fn(usize) -> K,
) -> Option<Repetition> {
    let impasses = stack.len().checked_sub(1)?;
    let repetitions = (1..=MAX_PERIOD).filter_map(|period| {
        let levels = (period..impasses).rev();
        let repeats = levels.take_while(|level| key(*level) == key(level - period)).count();
        (repeats >= REPEATS * period)
            .then(|| Repetition { start: impasses - repeats - period, period })
    });
    repetitions.min_by_key(|repetition| repetition.start)
}

/// Whether Soar makes no substate for a state no-change.
fn waits(agent: &Agent) -> Result<bool> {
    agent.has_setting("soar wait-snc", "on")
}

/// The tutorial's agents select `wait` in every state no-change, which only marks time.
fn marks_time(goal: &Goal, operator: &Object) -> bool {
    goal.impasse == Some(Impasse::StateNoChange) && operator.name() == Some(roles::WAIT)
}

fn is_working(agent: &Agent, goal: &Goal) -> Result<bool> {
    if let Some(operator) = &goal.operator {
        return Ok(!marks_time(goal, operator));
    }
    let is_live = |proposal: &Proposal| {
        proposal.rejected_by().next().is_none() && !marks_time(goal, &proposal.operator)
    };
    Ok(agent.proposals(goal.state)?.iter().any(is_live))
}

impl Diagnoser<'_> {
    pub(super) fn find_stall(&mut self, outlook: Outlook) -> Result<Option<Stall>> {
        if let Some(level) = self.idle_stall(outlook)? {
            return Ok(Some(Stall { level, is_recursion: false }));
        }
        if let Some(level) = self.echoed_stall()? {
            return Ok(Some(Stall { level, is_recursion: false }));
        }
        if !self.agent.is_at_depth_limit()? {
            return Ok(None);
        }
        let repetition = repetition(self.stack, |level| impasse_at(self.stack, level));
        let level = repetition.map_or(0, |repetition| repetition.start);
        Ok(Some(Stall { level, is_recursion: true }))
    }

    /// The level of the impasse below which nothing at all happens, once that is beyond doubt.
    fn idle_stall(&mut self, outlook: Outlook) -> Result<Option<usize>> {
        let bottom = self.stack.len() - 1;
        let last_tried = match self.bottom(outlook)? {
            Bottom::Working => return Ok(None),
            Bottom::Untried if bottom == 0 => return Ok(None),
            Bottom::Untried => bottom - 1,
            Bottom::Idle => bottom,
        };
        let idle_above = (0..bottom).rev().take_while(|level| self.is_idle(*level)).count();
        let first_idle = bottom - idle_above;
        if first_idle > last_tried {
            return Ok(None);
        }
        let mut level = first_idle;
        if level > 0 && !self.has_own_rules(level)? {
            level -= 1;
        }
        if !waits(self.agent)? {
            let has_waited =
                outlook == Outlook::HasStopped || self.has_outlasted_handlers(first_idle)?;
            if level >= last_tried || !has_waited {
                return Ok(None);
            }
        }
        self.origin(level).map(Some)
    }

    fn bottom(&mut self, outlook: Outlook) -> Result<Bottom> {
        let bottom = self.stack.len() - 1;
        if is_working(self.agent, &self.stack[bottom])? {
            return Ok(Bottom::Working);
        } else if outlook == Outlook::HasStopped {
            return Ok(Bottom::Idle);
        }
        let pending = self.agent.pending_rules()?;
        let only_marks_time = |name: &str| {
            let rule = self.rules.iter().find(|rule| rule.name == name);
            rule.is_some_and(roles::only_marks_time)
        };
        // A halt in a substate is as likely to be the agent's answer as its failure.
        let is_untried = self.agent.is_halted()
            || !pending.iter().all(|rule| only_marks_time(&rule.name))
            || self.has_command(bottom)?
            || self.has_command(bottom.saturating_sub(1))?;
        Ok(if is_untried { Bottom::Untried } else { Bottom::Idle })
    }

    /// Whether a state has given a command to one of Soar's own memories.
    fn has_command(&mut self, level: usize) -> Result<bool> {
        for link in ANSWERING_LINKS {
            let command = self.matcher.follow(self.stack[level].state, &[link, "command"])?;
            if let Some(command) = command
                && !self.matcher.wmes(command)?.is_empty()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a state above the lowest has nothing to do.
    fn is_idle(&self, level: usize) -> bool {
        let goal = &self.stack[level];
        match &goal.operator {
            Some(operator) => marks_time(goal, operator),
            None => impasse_at(self.stack, level) == Impasse::StateNoChange,
        }
    }

    /// Whether there are more state no-changes below a level than any rule waits for. Soar's rules
    /// for look-ahead give up on a line of search at the second.
    fn has_outlasted_handlers(&self, level: usize) -> Result<bool> {
        let handlers = self.rules.iter().filter(|rule| !roles::only_marks_time(rule));
        let awaited = handlers.map(roles::state_no_changes_tested).max().unwrap_or(0);
        // An agent that waits makes no further substates, in which those rules could match.
        Ok(awaited == 0 || self.stack.len() - 1 - level > awaited || self.is_waiting()?)
    }

    /// Whether the agent waits when it has nothing to do, as one that expects input does.
    pub(super) fn is_waiting(&self) -> Result<bool> {
        let has_selected_wait =
            |goal: &Goal| goal.operator.as_ref().is_some_and(|operator| marks_time(goal, operator));
        let Some(bottom) = self.stack.last() else { return Ok(false) };
        Ok(waits(self.agent)?
            || self.stack.iter().any(has_selected_wait)
            || self
                .agent
                .proposals(bottom.state)?
                .iter()
                .any(|proposal| marks_time(bottom, &proposal.operator)))
    }

    /// The level of an impasse that each substate reaches again, because rules that were not written
    /// for substates match there too.
    fn echoed_stall(&mut self) -> Result<Option<usize>> {
        let Some(Repetition { start, period }) =
            repetition(self.stack, |level| self.signature(level))
        else {
            return Ok(None);
        };
        let last = self.stack.len() - 2;
        for level in last + 1 - period..=last {
            if self.has_own_rules(level)? || self.digest(level)? != self.digest(level - period)? {
                return Ok(None);
            }
        }
        self.origin(start).map(Some)
    }

    fn signature(&self, level: usize) -> (Impasse, Option<&str>) {
        (impasse_at(self.stack, level), self.stack[level].operator.as_ref().and_then(Object::name))
    }

    /// The level whose impasse the one at `level` merely follows from.
    fn origin(&mut self, mut level: usize) -> Result<usize> {
        while level > 0 && !self.has_own_rules(level)? {
            level -= 1;
        }
        Ok(level)
    }

    /// Whether the agent has proposals that were written for the substate at this level.
    fn has_own_rules(&mut self, level: usize) -> Result<bool> {
        let is_dead_end = self.stack[level].impasse == Some(Impasse::StateNoChange);
        let is_filler = |rule: &Rule| is_dead_end && roles::only_marks_time(rule);
        for rule in self.rules.iter().filter(|rule| !is_filler(rule)) {
            if let Some(variable) = roles::means_to_propose_in(rule)
                && !roles::reaches_from_below(rule, variable)
                && self.is_written_for_substate(rule, variable, level)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A number that is the same for two states which hold the same, whatever their identifiers.
    fn digest(&mut self, level: usize) -> Result<u64> {
        self.digest_of(self.stack[level].state, COMPARED_DEPTH)
    }

    fn digest_of(&mut self, object: Identifier, depth: usize) -> Result<u64> {
        let mut elements = Vec::new();
        for wme in self.matcher.wmes(object)?.iter() {
            let mut hasher = DefaultHasher::new();
            wme.attribute.hash(&mut hasher);
            match wme.value {
                Value::Id(id) if self.matcher.is_state(id) => continue,
                _ if ANSWERING_LINKS.contains(&&*wme.attribute) => continue,
                Value::Id(id) if depth > 1 => self.digest_of(id, depth - 1)?.hash(&mut hasher),
                _ => wme.value.to_string().hash(&mut hasher),
            }
            elements.push(hasher.finish());
        }
        // A sum does not depend on the order of the elements.
        Ok(elements.into_iter().fold(0, u64::wrapping_add))
    }
}
