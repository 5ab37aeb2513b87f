use soar_sml::Stuck;
use soar_sml::inspect::Impasse;
use soar_sml::stuck::Cause;

use crate::support::{COUNTER, assert_says, assert_survives_json, each_turn, kernel, run, sourced};

const TWO_WAYS: &str = "\
sp {left (state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^name left)}
sp {right (state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^name right)}";

/// The account is the same soon after the impasse and at the depth limit, and with `wait-snc`.
#[track_caller]
fn stuck(rules: &str) -> Stuck {
    let kernel = kernel();
    let after = |decisions, setting| {
        let agent = sourced(&kernel, &format!("{rules}\n{setting}"));
        let input = agent.input();
        let (door, _) = input.add_id(input.root(), "door").unwrap();
        input.add(door, "colour", "green").unwrap();
        each_turn(&kernel, decisions, || {
            for command in agent.output().take_commands() {
                agent.output().add_status(&command, "complete").unwrap();
            }
        });
        agent.stuck().unwrap().expect("it is stuck")
    };
    let late = after(300, "");
    for other in [after(8, ""), after(30, "soar wait-snc on")] {
        assert_eq!((other.impasse, other.state), (late.impasse, late.state), "{other}\n{late}");
        assert_eq!(other.to_string().lines().count(), late.to_string().lines().count());
    }
    assert_survives_json(&late);
    late
}

#[test]
fn a_tie_names_the_operators_and_their_rules() {
    let loser = "sp {up (state <s> ^superstate nil) --> (<s> ^operator <o> + <) (<o> ^name up)}";
    let stuck = stuck(&format!("{TWO_WAYS}\n{loser}"));
    assert_eq!((stuck.impasse, stuck.goals.len()), (Impasse::Tie, 1));
    assert!(stuck.substates >= 99);
    assert_says(
        &stuck,
        &["Operator tie: 2 operators", "^name left), proposed by left (", "agent.soar:2)", "+ ="],
    );
}

#[test]
fn a_conflict_names_the_rules_that_disagree() {
    let both =
        "sp {both (state <s> ^operator <a> + { <b> <> <a> } +) --> (<s> ^operator <a> > <b>)}";
    let stuck = stuck(&format!("{TWO_WAYS}\n{both}"));
    assert_eq!(stuck.impasse, Impasse::Conflict);
    assert_says(stuck, &["^name right", "from both (", "agent.soar:3"]);
}

#[test]
fn a_constraint_failure_names_what_is_required() {
    let stuck = stuck(&TWO_WAYS.replace("<o> +", "<o> + !"));
    assert_eq!(stuck.impasse, Impasse::ConstraintFailure);
    assert_says(stuck, &["^name left", "^name right", "`!` from right"]);
}

#[test]
fn an_operator_that_changes_nothing_shows_its_command() {
    // This proposal matches in every substate too, so the whole stack is operator no-changes.
    let stuck = stuck(
        "sp {push (state <s> ^type state) --> (<s> ^operator.name push)}
         sp {send (state <s> ^operator.name push ^io.output-link <out>) --> (<out> ^push.force 3)}",
    );
    assert_eq!((stuck.impasse, stuck.goals.len()), (Impasse::OperatorNoChange, 1));
    assert_says(
        stuck,
        &["^name push) stays", "applied by send", "that push (", "^force 3 ^status complete"],
    );
}

#[test]
fn an_operator_that_no_rule_applies_shows_the_rules_that_were_meant_to() {
    let propose = "sp {push (state <s> ^superstate nil) --> (<s> ^operator.name push)}
                   sp {other (state <s> ^operator.name pull) --> (<s> ^pulled yes)}";
    assert_says(stuck(propose), &["none tests for this operator", "no command"]);

    let stuck = stuck(&format!(
        "{propose}
         sp {{link (state <s> ^operator.name push
                              ^io.outputlink <out>) --> (<out> ^push.force 3)}}
         sp {{name (state <s> ^operator.name psuh) --> (<s> ^pushed yes)}}"
    ));
    let Cause::StaysSelected { applied_by, mismatches, .. } = &stuck.cause else {
        panic!("{stuck}")
    };
    assert_eq!((applied_by.len(), mismatches.len()), (0, 2));
    assert_says(
        &mismatches[0],
        &["agent.soar:4", "(<s> ^io.outputlink <out>)", "mean ^output-link?"],
    );
    assert_says(&mismatches[1], &["(<s> ^operator.name psuh)", "mean push?"]);
}

#[test]
fn with_nothing_proposed_each_proposal_shows_the_condition_at_fault() {
    let stuck = stuck(
        "sp {value (state <s> ^io.input-link.door.colour << red blue >>) --> (<s> ^operator.name a)}
         sp {negation (state <s> ^io.input-link <in>) (<in> -^door.colour green) --> (<s> ^operator.name b)}
         sp {typo (state <s> ^hungry yes ^io.input-link.door <door>)
                  (<door> ^color <c>) --> (<s> ^operator.name <c>)}
         sp {unrelated (state <s> ^never) --> (<s> ^proposes nothing)}",
    );
    assert_eq!((stuck.impasse, stuck.goals.len()), (Impasse::StateNoChange, 1));
    let Cause::NothingToSelect { mismatches, .. } = &stuck.cause else { panic!("{stuck}") };
    let [typo, value, negation] = &mismatches[..] else { panic!("{stuck}") };
    assert_says(typo, &["agent.soar:4", "(<door> ^color <c>)", "Did you mean ^colour?"]);
    assert_says(value, &["(<s> ^io.input-link.door.colour << red blue >>): it finds only green."]);
    assert_says(negation, &["(<in> ^door.colour green)", "must be absent"]);
}

#[test]
fn an_agent_may_have_no_proposals_or_reject_them_all() {
    assert_says(stuck(""), &["State no-change: no rule proposes an operator."]);
    let veto = "sp {veto (state <s> ^operator <o> +) --> (<s> ^operator <o> -)}";
    assert_says(stuck(&format!("{TWO_WAYS}\n{veto}")), &["also rejected", "is rejected by veto"]);
}

#[test]
fn an_agent_is_found_stuck_inside_a_substate_that_it_has_rules_for() {
    let outer = "sp {outer (state <s> ^superstate nil) --> (<s> ^operator.name tidy)}
                 sp {naming (state <s> ^superstate.operator.name <n>) --> (<s> ^name <n>)}";
    let nothing = stuck(&format!(
        "{outer}\nsp {{inner (state <s> ^name tidy ^broom) --> (<s> ^operator.name sweep)}}"
    ));
    assert_eq!((nothing.impasse, nothing.goals.len()), (Impasse::StateNoChange, 2));
    assert_says(&nothing, &["operator no-change of tidy in S1", "inner (", "(<s> ^broom)"]);

    let tie = stuck(&format!("{outer}\n{}", TWO_WAYS.replace("^superstate nil", "^name tidy")));
    assert_eq!((tie.impasse, tie.goals.len()), (Impasse::Tie, 2));

    let elsewhere =
        format!("{outer}\nsp {{inner (state <s> ^name cook) --> (<s> ^operator.name stir)}}");
    assert_eq!(stuck(&elsewhere).goals.len(), 1);
}

#[test]
fn an_agent_that_is_working_is_not_stuck() {
    let counts_in_a_substate =
        format!("{TWO_WAYS}\n{}", COUNTER.replace("^superstate nil", "^impasse tie"));
    let kernel = kernel();
    for rules in [COUNTER, &counts_in_a_substate] {
        let agent = sourced(&kernel, rules);
        assert_eq!(agent.stuck().unwrap(), None);
        for _ in 0..20 {
            run(&kernel, 1);
            assert_eq!(agent.stuck().unwrap(), None);
        }
    }
}

#[test]
fn a_rule_with_very_many_partial_matches_is_left_to_the_kernel() {
    let numbers: Vec<_> = (0..60).map(|n| n.to_string()).collect();
    let kernel = kernel();
    let agent = sourced(
        &kernel,
        &format!(
            "sp {{fill (state <s> ^superstate nil) --> (<s> ^n {})}}
             sp {{triple (state <s> ^n <a> ^n <b> ^n {{ < <a> < <b> > 99 }}) --> (<s> ^operator.name x)}}",
            numbers.join(" ")
        ),
    );
    run(&kernel, 2);
    assert_says(agent.stuck().unwrap().unwrap(), &["triple (", "> 99"]);
}
