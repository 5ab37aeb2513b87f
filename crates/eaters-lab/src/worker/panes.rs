//! What the debugger's panes show.

use eaters_arena::{Game, Match, Seat};
use serde_json::{Value, json};
use soar_sml::{Agent, Identifier, inspect::Proposal};

use super::{memory::Walk, player_state::Timetags, reporter::with_relative_paths};
use crate::{error::Result, protocol::Query};

/// A pane lists no more operators than this.
const MAX_PROPOSALS: usize = 200;

pub(super) fn answer<G: Game>(
    game: &Match<G>,
    seat: Seat,
    timetags: &mut Timetags,
    query: &Query,
) -> Result<Value> {
    let agent = game.agent(seat).ok_or("Only a Soar agent can be looked into.")?;
    match query {
        Query::Memory { root, open } => {
            let root = Identifier::parse(root.trim()).ok_or("Give an identifier, such as S1.")?;
            timetags.update(&agent)?;
            let cells = game.game().linked_cells(seat, &agent)?;
            Ok(json!(Walk::new(&agent, open, cells, timetags.before).rows_under(root)?))
        }
        Query::Operators { state } => operators(&agent, *state),
        Query::Matches { rule } => matches(&agent, rule),
    }
}

fn operators(agent: &Agent, wanted: Option<Identifier>) -> Result<Value> {
    let stack = agent.goal_stack()?;
    let goal = stack.iter().find(|goal| Some(goal.state) == wanted).or(stack.first());
    let goal = goal.ok_or("It has no state.")?;
    let selected = goal.operator.as_ref().map(|operator| operator.id);
    let proposals = agent.proposals(goal.state)?;
    let proposal = |it: &Proposal| {
        let preferences = it.preferences.iter().map(|it| (it.to_string(), &it.rule.name));
        json!({
            "operator": it.operator.to_string(),
            "selected": Some(it.operator.id) == selected,
            "probability": it.probability,
            "preferences": preferences.collect::<Vec<_>>(),
        })
    };
    let goals = stack.iter().map(|goal| {
        let operator = goal.operator.as_ref();
        json!({
            "state": goal.state,
            "impasse": goal.impasse.map(|impasse| impasse.to_string()),
            "operator": operator.map(|it| format!("{} {}", it.id, it.name().unwrap_or_default())),
        })
    });
    Ok(json!({
        "goals": goals.collect::<Vec<_>>(),
        "state": goal.state,
        "proposals": proposals.iter().take(MAX_PROPOSALS).map(proposal).collect::<Vec<_>>(),
        "more": proposals.len().saturating_sub(MAX_PROPOSALS),
        "impasse": agent.stuck()?.as_ref().map(with_relative_paths),
    }))
}

fn matches(agent: &Agent, wanted: &str) -> Result<Value> {
    let mut rules = agent.rule_names()?;
    rules.sort();
    let rule = rules.iter().find(|rule| *rule == wanted).or(rules.first());
    let matches = agent.matches(rule.ok_or("It has no rules.")?)?;
    Ok(json!({
        "rules": rules,
        "rule": matches.rule.name,
        "location": matches.rule.location.as_ref().map(with_relative_paths),
        "conditions": matches.conditions,
        "firstFailing": matches.first_failing,
        "complete": matches.complete(),
    }))
}
