//! What the debugger's panes show.

use eaters_arena::Match;
use eaters_game::{LabSupport, Seat};
use serde_json::{Value, json};
use soar_sml::{Agent, Identifier, inspect};

use super::{
    memory::{SEMANTIC_ROOT, Source, Walk},
    player_state::Timetags,
    reporter::with_relative_paths,
    rules,
};
use crate::{
    error::Result,
    page::{Goal, Matches, Operators, Proposal, Tree},
    protocol::Query,
};

/// A pane lists no more operators than this.
const MAX_PROPOSALS: usize = 200;

pub(super) fn answer<G: LabSupport>(
    game: &Match<G>,
    seat: Seat,
    timetags: &mut Timetags,
    query: &Query,
) -> Result<Value> {
    let agent = game.agent(seat).ok_or("Only a Soar agent can be looked into.")?;
    match query {
        Query::Memory { root, open, episode, why } => {
            let mut tree = match root.trim() {
                "episodes" => {
                    let latest = agent.latest_episode()?;
                    let number = episode.unwrap_or(latest).clamp(1, latest.max(1));
                    let walk = Walk::new(Source::Episode(agent.episode(number)?), open);
                    Tree { episode: Some((number, latest)), ..walk.rows_under("<id0>")? }
                }
                root if root.starts_with(SEMANTIC_ROOT) => {
                    Walk::new(Source::Semantic(&agent), open).rows_under(root)?
                }
                root => {
                    timetags.update(&agent)?;
                    let cells = game.game().linked_cells(seat, &agent)?;
                    let source = Source::Working { agent: &agent, cells, old: timetags.before };
                    Walk::new(source, open).rows_under(root)?
                }
            };
            tree.why = why.map(|timetag| rules::why(&agent, timetag)).transpose()?;
            Ok(json!(tree))
        }
        Query::Rules { only, search, rule } => {
            Ok(json!(rules::list(&agent, *only, search, rule.as_deref())?))
        }
        Query::Breakpoints => Ok(json!(agent.rule_names()?)),
        Query::Operators { state } => Ok(json!(operators(&agent, *state)?)),
        Query::Matches { rule } => Ok(json!(matches(&agent, rule)?)),
    }
}

fn operators(agent: &Agent, wanted: Option<Identifier>) -> Result<Operators> {
    let stack = agent.goal_stack()?;
    let goal = stack.iter().find(|goal| Some(goal.state) == wanted).or(stack.first());
    let goal = goal.ok_or("It has no state.")?;
    let selected = goal.operator.as_ref().map(|operator| operator.id);
    let proposals = agent.proposals(goal.state)?;
    let proposal = |it: &inspect::Proposal| Proposal {
        operator: it.operator.to_string(),
        selected: Some(it.operator.id) == selected,
        probability: it.probability,
        preferences: it
            .preferences
            .iter()
            .map(|it| (it.to_string(), it.rule.name.clone()))
            .collect(),
    };
    let goals = stack.iter().map(|inspect::Goal { state, impasse, operator, .. }| Goal {
        state: state.to_string(),
        impasse: impasse.map(|impasse| impasse.to_string()),
        operator: operator
            .as_ref()
            .map(|it| format!("{} {}", it.id, it.name().unwrap_or_default())),
    });
    Ok(Operators {
        goals: goals.collect(),
        state: goal.state.to_string(),
        proposals: proposals.iter().take(MAX_PROPOSALS).map(proposal).collect(),
        more: proposals.len().saturating_sub(MAX_PROPOSALS),
        impasse: agent.stuck()?.as_ref().map(with_relative_paths),
    })
}

fn matches(agent: &Agent, wanted: &str) -> Result<Matches> {
    let mut rules = agent.rule_names()?;
    rules.sort();
    let rule = rules.iter().find(|rule| *rule == wanted).or(rules.first());
    let matches = agent.matches(rule.ok_or("It has no rules.")?)?;
    Ok(Matches {
        rules,
        complete: matches.complete(),
        location: matches.rule.location.as_ref().map(with_relative_paths),
        rule: matches.rule.name,
        conditions: matches.conditions.into_iter().map(|it| (it.condition, it.count)).collect(),
        first_failing: matches.first_failing,
    })
}
