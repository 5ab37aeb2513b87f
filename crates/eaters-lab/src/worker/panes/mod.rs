//! What the debugger's panes show.

mod chunk;
mod memory;
mod rules;

use std::collections::HashMap;

use soar_sml::{Agent, Identifier, host::UnsavedWork, inspect};

use self::memory::{SEMANTIC_ROOT, Source, Walk};
use super::{Result, player_state::PlayerState};
use crate::{
    error::WorkerError,
    page::{Goal, Matches, Operators, Proposal, Tree, Work},
    protocol::{MemoryQuery, Query, Response},
};

/// A pane lists no more operators than this.
const MAX_PROPOSALS: usize = 200;

/// Finds the cell of the board that each object on the input link stands for.
type LinkedCells<'a> = &'a dyn Fn() -> soar_sml::Result<HashMap<Identifier, [i64; 2]>>;

pub(crate) fn answer(
    cells: LinkedCells<'_>,
    agent: &Agent,
    player: &mut PlayerState,
    query: &Query,
) -> Result<Response> {
    Ok(match query {
        Query::Memory(query) => Response::Memory(tree(cells, agent, player, query)?),
        Query::Operators { state } => Response::Operators(operators(agent, *state)?),
        Query::Matches { rule } => Response::Matches(matches(agent, rule)?),
        Query::Rules { only, search, rule } => {
            Response::Rules(rules::list(agent, *only, search, rule.as_deref())?)
        }
        Query::Work => {
            let mut work = work(agent.unsaved_work()?);
            // A built-in agent's rules come from no file, but it gets them again when it is seated.
            work.typed_rules = work.typed_rules.saturating_sub(player.built_in_rules);
            Response::Work(work)
        }
        Query::Inventory => Response::Inventory(agent.inventory()?),
        Query::WorkSince { earlier } => Response::Work(work(agent.unsaved_work_since(earlier)?)),
        Query::Breakpoints => Response::RuleNames(agent.rule_names()?),
    })
}

fn work(unsaved: UnsavedWork) -> Work {
    let UnsavedWork { chunks, typed_rules, learnt_values, semantic_objects, episodes } = unsaved;
    Work { chunks, typed_rules, learnt_values, semantic_objects, episodes }
}

fn tree(
    cells: LinkedCells<'_>,
    agent: &Agent,
    player: &mut PlayerState,
    MemoryQuery { root, open, episode, why }: &MemoryQuery,
) -> Result<Tree> {
    let mut tree = match root.trim() {
        "episodes" => {
            let latest = agent.latest_episode()?;
            let number = episode.unwrap_or(latest).clamp(1, latest.max(1));
            let walk = Walk::new(Source::Episode(agent.episode(number)?), open);
            Tree { episode: Some((number, latest)), ..walk.rows_under("<id0>")? }
        }
        root if root.starts_with(SEMANTIC_ROOT) => {
            Walk::new(Source::Semantic(agent), open).rows_under(root)?
        }
        root => {
            player.timetags.update(agent)?;
            let cells = cells()?;
            let source = Source::Working { agent, cells, old: player.timetags.before };
            Walk::new(source, open).rows_under(root)?
        }
    };
    if let Some(timetag) = why {
        tree.why = Some(rules::why(agent, *timetag)?);
    }
    Ok(tree)
}

fn operators(agent: &Agent, wanted: Option<Identifier>) -> Result<Operators> {
    let stack = agent.goal_stack()?;
    let chosen = stack.iter().find(|goal| Some(goal.state) == wanted).or(stack.first());
    let chosen = chosen.ok_or(WorkerError::NoState)?;
    let selected = chosen.operator.as_ref().map(|operator| operator.id);
    let proposals = agent.proposals(chosen.state)?;
    let shown = proposals.iter().take(MAX_PROPOSALS);
    Ok(Operators {
        goals: stack.iter().map(goal_row).collect(),
        state: chosen.state.to_string(),
        proposals: shown.map(|proposal| proposal_row(proposal, selected)).collect(),
        more: proposals.len().saturating_sub(MAX_PROPOSALS),
        impasse: agent.stuck()?.as_ref().map(ToString::to_string),
    })
}

fn goal_row(goal: &inspect::Goal) -> Goal {
    let operator = goal.operator.as_ref();
    Goal {
        state: goal.state.to_string(),
        impasse: goal.impasse.map(|impasse| impasse.to_string()),
        operator: operator
            .map(|operator| format!("{} {}", operator.id, operator.name().unwrap_or_default())),
    }
}

fn proposal_row(proposal: &inspect::Proposal, selected: Option<Identifier>) -> Proposal {
    let preferences = proposal.preferences.iter();
    Proposal {
        operator: proposal.operator.to_string(),
        selected: Some(proposal.operator.id) == selected,
        probability: proposal.probability,
        preferences: preferences
            .map(|preference| (preference.to_string(), preference.rule.name.clone()))
            .collect(),
    }
}

fn matches(agent: &Agent, wanted: &str) -> Result<Matches> {
    let mut rules = agent.rule_names()?;
    rules.sort();
    let rule = rules.iter().find(|rule| *rule == wanted).or(rules.first());
    let matches = agent.matches(rule.ok_or(WorkerError::NoRules)?)?;
    Ok(Matches {
        rules,
        complete: matches.complete(),
        location: matches.rule.location.as_ref().map(ToString::to_string),
        rule: matches.rule.name,
        conditions: matches.conditions.into_iter().map(|row| (row.condition, row.count)).collect(),
        first_failing: matches.first_failing,
    })
}
