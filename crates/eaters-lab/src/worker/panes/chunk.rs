//! What the Rules pane shows of how a chunk was learnt.

use soar_sml::{Agent, inspect::ChunkExplanation};

use crate::{
    page::{Learning, LearntCondition, LearntFrom},
    worker::Result,
};

pub(super) fn learning(agent: &Agent, chunk: &str) -> Result<Learning> {
    let Some(explanation) = agent.explain_chunk(chunk)? else {
        return Ok(Learning::Unrecorded { is_recording: agent.explains_chunks()? });
    };
    let conditions = explanation.conditions.iter().map(|learnt| LearntCondition {
        condition: learnt.condition.clone(),
        rules: learnt.path.iter().filter_map(|number| rule_of(&explanation, *number)).collect(),
    });
    Ok(Learning::Recorded {
        conditions: conditions.collect(),
        rules: rules(agent, &explanation)?,
        actions: explanation.actions,
    })
}

fn rule_of(explanation: &ChunkExplanation, number: u64) -> Option<String> {
    let firing = explanation.firings.iter().find(|firing| firing.number == number)?;
    Some(firing.rule.name.clone())
}

/// Each rule once, in the order of their first firings.
fn rules(agent: &Agent, explanation: &ChunkExplanation) -> Result<Vec<LearntFrom>> {
    let loaded = agent.rule_names()?;
    let mut rules: Vec<LearntFrom> = Vec::new();
    for firing in &explanation.firings {
        if let Some(earlier) = rules.iter_mut().find(|rule| rule.name == firing.rule.name) {
            earlier.firings += 1;
            earlier.made_result |= firing.made_result;
            continue;
        }
        rules.push(LearntFrom {
            name: firing.rule.name.clone(),
            location: firing.rule.location.as_ref().map(ToString::to_string),
            is_loaded: loaded.contains(&firing.rule.name),
            firings: 1,
            made_result: firing.made_result,
        });
    }
    Ok(rules)
}
