//! What the panes show of rules: the list of them, and those that made an element.

use soar_sml::{
    Agent,
    inspect::{self, Maker, RuleKind, RuleSummary},
};

use super::chunk;
use crate::{
    page::{Firing, Matched, RuleRow, RuleSource, Rules, Why},
    protocol::RuleFilter,
    worker::Result,
};

/// The pane lists no more than this, and the search finds the others.
const MAX_RULES: usize = 500;
const MAX_FIRINGS: usize = 50;

pub(super) fn list(
    agent: &Agent,
    only: RuleFilter,
    search: &str,
    rule: Option<&str>,
) -> Result<Rules> {
    let all = agent.rule_summaries()?;
    let search = search.trim().to_lowercase();
    let mut wanted = all.iter().filter(|summary| {
        summary.rule.name.to_lowercase().contains(&search) && passes(summary, only)
    });
    let rows = wanted.by_ref().take(MAX_RULES).map(row).collect();
    let chosen = all.iter().find(|summary| Some(&*summary.rule.name) == rule);
    let source = chosen.map(|summary| source(agent, summary)).transpose()?;
    Ok(Rules { rows, more: wanted.count(), source })
}

fn passes(summary: &RuleSummary, filter: RuleFilter) -> bool {
    match filter {
        RuleFilter::All => true,
        RuleFilter::NeverFired => summary.firings == 0 && summary.kind != RuleKind::Template,
        RuleFilter::Learning => summary.value.is_some(),
        RuleFilter::Chunks => summary.kind == RuleKind::Chunk,
    }
}

fn row(summary: &RuleSummary) -> RuleRow {
    RuleRow {
        name: summary.rule.name.clone(),
        is_chunk: summary.kind == RuleKind::Chunk,
        firings: (summary.kind != RuleKind::Template).then_some(summary.firings),
        value: summary.value,
    }
}

fn source(agent: &Agent, RuleSummary { rule, kind, .. }: &RuleSummary) -> Result<RuleSource> {
    let is_chunk = *kind == RuleKind::Chunk;
    Ok(RuleSource {
        name: rule.name.clone(),
        location: rule.location.as_ref().map(ToString::to_string),
        text: agent.rule_text(&rule.name)?,
        learning: is_chunk.then(|| chunk::learning(agent, &rule.name)).transpose()?,
    })
}

pub(super) fn why(agent: &Agent, timetag: u64) -> Result<Why> {
    let memory = agent.working_memory()?;
    let Some(wme) = memory.iter().find(|wme| wme.timetag == timetag) else {
        let reason = "That element is not in working memory at this point.".to_owned();
        return Ok(Why { timetag, element: None, reason, firings: Vec::new() });
    };
    let twins = memory
        .iter()
        .filter(|other| other.id == wme.id && other.to_string() == wme.to_string())
        .count();
    let (reason, supports) = match agent.maker(wme)? {
        Maker::Rules(all) if twins > 1 => (
            "Soar prints another element just as it does this one, so these rules made one or the other.",
            all,
        ),
        Maker::Rules(all) if wme.attribute == "operator" && !wme.acceptable => {
            ("Soar selected it, on these preferences.", all)
        }
        Maker::Rules(all) => ("", all),
        Maker::Input => {
            ("It is input: the environment put it there, or a `wm add` did.", Vec::new())
        }
        _ => ("Soar itself made it, and no rule did.", Vec::new()),
    };
    let mut reason = reason.to_owned();
    if supports.len() > MAX_FIRINGS {
        reason += &format!(" These are the first {MAX_FIRINGS} of {} firings.", supports.len());
    }
    let firings = supports.into_iter().take(MAX_FIRINGS).map(firing).collect();
    Ok(Why { timetag, element: Some(wme.to_string()), reason, firings })
}

fn firing(support: inspect::Support) -> Firing {
    let matched = support.matched.into_iter().map(|matched| Matched {
        timetag: matched.wme.as_ref().map(|wme| wme.timetag),
        text: matched.wme.map(|wme| wme.to_string()).or(matched.condition),
    });
    Firing {
        location: support.rule.location.as_ref().map(ToString::to_string),
        rule: support.rule.name,
        preference: support.preference,
        is_persistent: support.is_persistent,
        matched: matched.collect(),
    }
}
