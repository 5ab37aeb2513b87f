//! The diagnosis of an agent that has stopped giving commands.

use eaters_game::{Advice, Finding, Game, Link, Problem, Seat};
use eaters_wording::list;
use soar_sml::{
    Agent, Stuck,
    inspect::{Goal, Impasse},
    rule::{Action, PreferenceKind, Rule, Term},
    stuck::Cause,
};

use crate::{each_game, error::PlayError};

/// More than any hierarchy that was written on purpose.
const SHOWN_GOALS: usize = 8;

/// Soar's explanation of why the agent has been silent since `turn`, followed by the game's.
pub(super) fn diagnose<G: Game>(
    agent: &Agent,
    link: &G::Link,
    game: &G,
    seat: Seat,
    turn: u32,
) -> Result<Finding, PlayError> {
    let stuck = agent.stuck()?;
    // With no world there are no commands to date it by, but each substate took one decision.
    let substates = stuck.as_ref().map_or(1, |stuck| stuck.substates as u32);
    let decisions = u32::try_from(agent.decisions()?).unwrap_or(u32::MAX);
    let turn = if G::INFO.has_world() { turn } else { decisions.saturating_sub(substates) + 1 };
    let (problem, explanation) = match &stuck {
        Some(stuck) => (problem_of(stuck.impasse), stuck.to_string()),
        None if G::INFO.has_world() => (Problem::NoCommand, describe_busy(agent)?),
        None => {
            let impasse = agent.goals()?.next_back().transpose()?.and_then(|goal| goal.impasse);
            let text = "Its rules work in each substate, but only ever make another, until Soar \
                        stops them at `soar max-goal-depth`.";
            (impasse.map_or(Problem::StateNoChange, problem_of), text.to_owned())
        }
    };
    let advice = describe_situation(agent, link, game, seat, stuck.as_ref(), problem)?;
    let mut situation = advice.to_string();
    if turn == 1
        && let Some(hint) = other_game_hint::<G>(agent)?
    {
        situation = advice.situation + &hint;
    }
    let message =
        format!("Stalled on turn {turn}. {explanation}\n{situation}").trim_end().to_owned();
    Ok(Finding { problem, turn: Some(turn), message })
}

/// Whether an agent is waiting on purpose: nothing has failed, and its lowest goal proposes `wait`.
pub(super) fn is_waiting(agent: &Agent) -> Result<bool, PlayError> {
    let Some(goal) = agent.goals()?.next_back().transpose()? else { return Ok(false) };
    let waits = agent.proposals(goal.state)?.iter().any(|it| it.operator.name() == Some("wait"));
    Ok(waits && agent.stuck()?.is_none())
}

/// The goals that an agent is in, and what the game has to say of its problem.
pub(super) fn describe_situation<G: Game>(
    agent: &Agent,
    link: &G::Link,
    game: &G,
    seat: Seat,
    stuck: Option<&Stuck>,
    problem: Problem,
) -> Result<Advice, PlayError> {
    // What the game says of an operator that stays selected supposes that it was applied.
    let is_unapplied = |stuck: &Stuck| matches!(&stuck.cause, Cause::StaysSelected { applied_by, .. } if applied_by.is_empty());
    let for_game = if stuck.is_some_and(is_unapplied) { Problem::NoCommand } else { problem };
    let in_game = link.explain(for_game, game, seat);
    // Its hints are about the top state's operators, so would be guesses in these cases.
    let is_looping = agent.max_elaborations()?.is_some_and(|it| it.is_ongoing);
    let depth = match stuck {
        Some(stuck) => stuck.goals.len(),
        None => agent.goals()?.len(),
    };
    let hint = if is_looping || depth > 1 { None } else { in_game.hint };
    Ok(Advice { situation: describe_goals(agent)? + &in_game.situation, hint })
}

/// A hint for an agent that tests the input which marks out another game, and never this one's.
fn other_game_hint<G: Game>(agent: &Agent) -> Result<Option<String>, PlayError> {
    let rules = agent.rules()?;
    let conditions = rules.iter().flat_map(|rule| &rule.conditions);
    let conditions: String = conditions.map(ToString::to_string).collect();
    let is_tested = |input: &&str| conditions.contains(&format!("^{input} "));
    if G::INFO.typical_input.filter(is_tested).is_some() || !conditions.contains("^input-link ") {
        return Ok(None);
    }
    let games =
        each_game!(Other => (Other::INFO.name, Other::INFO.title, Other::INFO.typical_input));
    Ok(games.into_iter().find_map(|(name, title, input)| {
        let input = input.filter(is_tested)?;
        Some(format!("Hint: ^{input} is input of {title}. To play that, add `--game {name}`."))
    }))
}

/// A line that names the operators selected from the top state down, if one was selected in the
/// substate of another.
fn describe_goals(agent: &Agent) -> Result<String, PlayError> {
    let mut names = Vec::new();
    for goal in agent.goals()?.take(SHOWN_GOALS) {
        let Goal { impasse, operator, .. } = goal?;
        let (None | Some(Impasse::OperatorNoChange), Some(it)) = (impasse, operator) else { break };
        names.push(it.name().map_or(it.id.to_string(), str::to_owned));
    }
    Ok(match names.len() {
        0 | 1 => String::new(),
        _ => format!("Its goals, from the top: {}.\n", names.join(" > ")),
    })
}

/// The diagnosis of an agent whose rules have not settled since `turn`.
pub(super) fn max_elaborations(agent: &Agent, turn: u32) -> Result<Finding, PlayError> {
    let account = agent.max_elaborations()?.map(|it| it.to_string()).unwrap_or_default();
    let waiting = list(agent.pending_rules()?, "and");
    let message =
        format!("Stalled on turn {turn}. {account}\nWaiting to fire or retract: {waiting}.");
    Ok(Finding { problem: Problem::MaxElaborations, turn: Some(turn), message })
}

/// What the rules show of why commands of this name stay on the output link.
pub(super) fn removal_hint(agent: &Agent, command: &str) -> Result<String, PlayError> {
    let removes = |action: &Action| {
        let Action::Make(make) = action else { return false };
        make.preference == PreferenceKind::Reject
            && !matches!(&make.attribute, Term::Constant(name) if name.as_str() != Some(command))
    };
    let rules = agent.rules()?.into_iter().filter(|rule| rule.actions.iter().any(removes));
    let place =
        |rule: &Rule| rule.location.as_ref().map(|at| format!(" ({at})")).unwrap_or_default();
    Ok(match list(rules.map(|rule| format!("{}{}", rule.name, place(&rule))), "or").as_str() {
        "" => {
            format!("Hint: no rule removes a ^{command}. Add one that does, once it has a ^status.")
        }
        rules => format!(
            "Hint: remove a command once it has a ^status. If {rules} should be doing that, look for a typo in it, or run `eaters check`."
        ),
    })
}

/// A notice for an agent that has rules, none of which names either link.
pub(super) fn unused_links(agent: &Agent) -> Result<Option<Finding>, PlayError> {
    let rules = agent.rules()?;
    let uses_links = |rule: &Rule| {
        let text = rule.to_string();
        text.contains("input-link") || text.contains("output-link")
    };
    let message = "None of its rules uses the input link or the output link, so it cannot play a \
                   game.\nHint: to run it by itself, as plain Soar does, add `--game none`.";
    let notice = Finding { problem: Problem::UnusedLinks, turn: None, message: message.to_owned() };
    Ok((!rules.is_empty() && !rules.iter().any(uses_links)).then_some(notice))
}

pub(super) fn problem_of(impasse: Impasse) -> Problem {
    match impasse {
        Impasse::StateNoChange => Problem::StateNoChange,
        Impasse::OperatorNoChange => Problem::OperatorNoChange,
        Impasse::Tie => Problem::OperatorTie,
        Impasse::Conflict | Impasse::ConstraintFailure => Problem::OperatorConflict,
    }
}

fn describe_busy(agent: &Agent) -> Result<String, PlayError> {
    let goals = agent.goal_stack()?;
    let latest = goals.iter().rev().find_map(|goal| goal.operator.as_ref());
    let latest = latest.map(|operator| format!(" The latest is {operator}.")).unwrap_or_default();
    Ok(match goals.last().and_then(|goal| Some((goal.state, goal.impasse?))) {
        Some((state, impasse)) => format!(
            "It has given no command that the game carries out since then, and is still at work in \
             the substate {state} ({impasse}).{latest}"
        ),
        None => format!(
            "It goes on selecting operators, but none of them gives a command that the game \
             carries out.{latest}"
        ),
    })
}
