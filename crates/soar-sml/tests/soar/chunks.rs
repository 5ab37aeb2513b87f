//! Explaining how a chunk was learnt.

use soar_sml::Agent;
use soar_sml::inspect::RuleKind;

use crate::support::{assert_survives_json, kernel, run, sourced};

const LEARNER: &str = "chunk always
sp {setup (state <s> ^superstate nil) --> (<s> ^jug <j> ^note |a (b)|) (<j> ^volume 3)}
sp {think (state <s> ^superstate nil -^answer) --> (<s> ^operator.name think)}
sp {copy (state <s> ^superstate.jug.volume <v>) --> (<s> ^volume <v>)}
sp {check (state <s> ^superstate <top>) (<top> ^note |a (b)| -^leak -^lid.closed yes) --> (<s> ^sound yes)}
sp {answer (state <s> ^volume <v> ^sound yes ^superstate <top>) (<top> ^operator.name think)
    --> (<top> ^answer (+ <v> 1))}
sp {again (state <s> ^answer -^done) --> (<s> ^operator.name again)}
sp {finish (state <s> ^superstate <top>) (<top> ^operator.name again) --> (<top> ^done yes)}";

/// The names of its chunks, the oldest first.
fn chunks(agent: &Agent) -> Vec<String> {
    let summaries = agent.rule_summaries().unwrap().into_iter().rev();
    summaries
        .filter(|summary| summary.kind == RuleKind::Chunk)
        .map(|summary| summary.rule.name)
        .collect()
}

#[test]
fn each_condition_is_traced_to_the_rule_that_tested_it() {
    let kernel = kernel();
    let agent = sourced(&kernel, &format!("{LEARNER}\nexplain all on"));
    run(&kernel, 5);
    assert!(agent.explains_chunks().unwrap());
    let explanation = agent.explain_chunk(&chunks(&agent)[0]).unwrap().unwrap();
    assert_survives_json(&explanation);

    let mut rules: Vec<_> =
        explanation.firings.iter().map(|firing| (&*firing.rule.name, firing.made_result)).collect();
    rules.sort();
    assert_eq!(rules, [("answer", true), ("check", false), ("copy", false)]);
    assert!(explanation.firings.iter().all(|firing| firing.rule.location.is_some()));

    let path_of = |words: &str| {
        let learnt = explanation.conditions.iter().find(|learnt| learnt.condition.contains(words));
        let path = &learnt.unwrap_or_else(|| panic!("no {words} in {explanation:#?}")).path;
        let firing =
            |number: &u64| explanation.firings.iter().find(|firing| firing.number == *number);
        Vec::from_iter(path.iter().map(|number| &*firing(number).unwrap().rule.name))
    };
    assert_eq!(path_of("^volume"), ["copy", "answer"]);
    assert_eq!(path_of("^note |a (b)|)"), ["check", "answer"]);
    assert_eq!(path_of(" -^leak"), ["check", "answer"]);
    assert_eq!(path_of("^closed yes) }"), [""; 0]);
    assert_eq!(path_of("^name think"), ["answer"]);
    assert!(explanation.conditions[0].condition.starts_with("(state <s1> ^"), "{explanation:#?}");
    assert_eq!(explanation.actions, ["(<s1> ^answer (+ <v1> 1) +)"]);
}

#[test]
fn a_chunk_that_was_not_recorded_has_no_explanation() {
    let kernel = kernel();
    let agent = sourced(&kernel, LEARNER);
    run(&kernel, 5);
    assert!(!agent.explains_chunks().unwrap());
    for name in [&*chunks(&agent)[0], "think", "nothing"] {
        assert_eq!(agent.explain_chunk(name).unwrap(), None);
    }
}

#[test]
fn the_users_own_explain_commands_carry_on_as_they_were() {
    let kernel = kernel();
    let agent = sourced(&kernel, &format!("{LEARNER}\nexplain all on"));
    run(&kernel, 5);
    agent.execute("explain chunk 2\nexplain wm-trace").unwrap();
    let before = agent.execute("explain formation").unwrap();
    assert_eq!(agent.explain_chunk(&chunks(&agent)[0]).unwrap().unwrap().firings.len(), 3);
    assert_eq!(agent.execute("explain formation").unwrap(), before);
}
