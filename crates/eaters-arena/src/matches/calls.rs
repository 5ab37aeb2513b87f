//! What there is to say of the functions that an agent's rules have called.

use eaters_game::{Finding, Problem};
use soar_sml::{Agent, UnansweredCall, inspect::Verdict, rule::RuleRef};

/// A finding for each verdict, and for each call of `exec` that nothing has answered.
pub(super) fn findings(agent: &Agent) -> Vec<Finding> {
    // A verdict halts the agent.
    let verdicts =
        if agent.is_halted() { agent.verdicts().unwrap_or_default() } else { Vec::new() };
    let verdicts = verdicts.into_iter().map(|call| {
        let problem = match call.verdict {
            Verdict::Succeeded => Problem::Succeeded,
            Verdict::Failed => Problem::Failed,
        };
        Finding::new(problem, None, format!("The rule {} called {}.", call.rule, call.verdict))
    });
    let unanswered = agent.unanswered_calls().into_iter().map(|call| unanswered(agent, call));
    let computed = agent.callers_of_computed_names().unwrap_or_default().into_iter().map(computed);
    verdicts.chain(unanswered).chain(computed).collect()
}

fn computed(rule: RuleRef) -> Finding {
    let cause = format!(
        "The rule {rule} called `exec` with a name that it computes, so it is not known whether \
         anything answered. If nothing did, Soar gave it the text of an error as the value."
    );
    Finding::new(Problem::UnansweredCall, None, cause)
}

fn unanswered(agent: &Agent, UnansweredCall { function, rule }: UnansweredCall) -> Finding {
    let rule = rule.map(|name| RuleRef { location: agent.rule_location(&name), name });
    let caller = rule.map_or("A rule".to_owned(), |rule| format!("The rule {rule}"));
    let cause = format!(
        "{caller} called (exec {function} ...), which nothing answers. Soar gave it the text of an \
         error as the value."
    );
    Finding::new(Problem::UnansweredCall, None, cause).with_hint(format!(
        "a case of a scenario can answer it, with `functions = {{ {function} = \"...\" }}`."
    ))
}
