//! What the panes show of rules: the list of them, and those that made an element.

use soar_sml::{
    Agent,
    inspect::{self, Maker, RuleKind, RuleSummary},
};

use super::reporter::with_relative_paths;
use crate::{
    error::Result,
    page::{Firing, Matched, RuleRow, RuleSource, Rules, Why},
    protocol::RuleFilter,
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
    let (all, search) = (agent.rule_summaries()?, search.trim().to_lowercase());
    let source = all.iter().find(|it| Some(&*it.rule.name) == rule).map(|it| {
        let location = it.rule.location.as_ref().map(with_relative_paths);
        Result::Ok(RuleSource {
            name: it.rule.name.clone(),
            location,
            text: agent.rule_text(&it.rule.name)?,
        })
    });
    let is_wanted = |it: &&RuleSummary| match only {
        _ if !it.rule.name.to_lowercase().contains(&search) => false,
        RuleFilter::All => true,
        RuleFilter::NeverFired => it.firings == 0 && it.kind != RuleKind::Template,
        RuleFilter::Learning => it.value.is_some(),
        RuleFilter::Chunks => it.kind == RuleKind::Chunk,
    };
    let mut wanted = all.iter().filter(is_wanted);
    let rows = wanted.by_ref().take(MAX_RULES).map(|it| RuleRow {
        name: it.rule.name.clone(),
        is_chunk: it.kind == RuleKind::Chunk,
        firings: (it.kind != RuleKind::Template).then_some(it.firings),
        value: it.value,
    });
    Ok(Rules { rows: rows.collect(), more: wanted.count(), source: source.transpose()? })
}

pub(super) fn why(agent: &Agent, timetag: u64) -> Result<Why> {
    let memory = agent.working_memory()?;
    let Some(wme) = memory.iter().find(|wme| wme.timetag == timetag) else {
        let reason = "That element is not in working memory at this point.".to_owned();
        return Ok(Why { element: None, reason, firings: Vec::new() });
    };
    let twins =
        memory.iter().filter(|it| it.id == wme.id && it.to_string() == wme.to_string()).count();
    let (reason, supports) = match agent.maker(wme)? {
        Maker::Rules(all) if twins > 1 => (
            "Soar prints another element just as it does this one, so these rules made one or the other.",
            all,
        ),
        Maker::Rules(all) if wme.attribute == "operator" && !wme.acceptable => {
            ("Soar selected it, on these preferences.", all)
        }
        Maker::Rules(all) => ("", all),
        Maker::Input => ("It is input: the game put it there, or a `wm add` did.", Vec::new()),
        _ => ("Soar itself made it, and no rule did.", Vec::new()),
    };
    let reason = match supports.len().checked_sub(MAX_FIRINGS + 1) {
        Some(_) => {
            format!("{reason} These are the first {MAX_FIRINGS} of {} firings.", supports.len())
        }
        None => reason.to_owned(),
    };
    let firings = supports.into_iter().take(MAX_FIRINGS).map(firing).collect();
    Ok(Why { element: Some(wme.to_string()), reason, firings })
}

fn firing(support: inspect::Support) -> Firing {
    let matched = support.matched.into_iter().map(|it| Matched {
        timetag: it.wme.as_ref().map(|wme| wme.timetag),
        text: it.wme.map(|wme| wme.to_string()).or(it.condition),
    });
    Firing {
        location: support.rule.location.as_ref().map(with_relative_paths),
        rule: support.rule.name,
        preference: support.preference,
        is_persistent: support.is_persistent,
        matched: matched.collect(),
    }
}
