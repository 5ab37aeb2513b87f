use soar_sml::inspect::Impasse;
use soar_sml::stuck::{Cause, StackHistory};
use soar_sml::{Phase, Stuck};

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

/// An agent that looks ahead, and gives up a line of search at a state no-change.
const LIFT: &str = include_str!("../../../../tests/agents/lift.soar");

/// Sets up a state, and then ties. So does each substate, in which an operator comes and goes.
const LAYS_TABLES: &str = "
    sp {propose*lay (state <s> ^type state -^cups) --> (<s> ^operator.name lay)}
    sp {apply*lay (state <s> ^operator.name lay) --> (<s> ^cups 2)}
    sp {tea (state <s> ^cups 2) --> (<s> ^operator.name tea)}
    sp {coffee (state <s> ^cups 2) --> (<s> ^operator.name coffee)}";

/// Calls on itself with one less, by the same rules in every state.
const COUNTS_DOWN: &str = "
    sp {top (state <s> ^superstate nil) --> (<s> ^n 30)}
    sp {less (state <s> ^superstate.n <n>) --> (<s> ^n (- <n> 1))}
    sp {descend (state <s> ^n <n>) --> (<s> ^operator.name descend)}
    sp {bottom (state <s> ^n 0) --> (halt)}";

#[test]
fn no_fault_is_found_in_an_agent_that_gets_there_whichever_phase_it_stops_in() {
    let recalls = "smem --enable
        smem --add { (<fact> ^colour red) }
        sp {ask (state <s> ^superstate nil ^smem.command <c>) --> (<c> ^query.colour red)}
        sp {done (state <s> ^smem.result.retrieved) --> (halt)}";
    let halts_in_a_substate =
        format!("{TWO_WAYS}\nsp {{stop (state <s> ^impasse tie) --> (halt)}}");
    let kernel = kernel();
    for rules in [LIFT, COUNTS_DOWN, recalls, &halts_in_a_substate] {
        for (seed, phase) in
            (1..).zip([Phase::Input, Phase::Propose, Phase::Decide, Phase::Apply, Phase::Output])
        {
            let agent = sourced(&kernel, rules);
            kernel.seed(seed).unwrap();
            kernel.stop_before(phase).unwrap();
            for decision in 1..=100 {
                if !agent.is_halted() {
                    run(&kernel, 1);
                    assert_eq!(agent.stuck().unwrap(), None, "{decision} {phase:?}\n{rules}");
                }
            }
            assert!(agent.is_halted(), "{rules}");
        }
    }
}

#[test]
fn a_search_with_no_end_has_recursed_and_is_not_told_to_be_indifferent() {
    let kernel = kernel();
    let without_failure = "production excise trial*failure*repeat
                           production excise trial*failure*cellar
                           production excise trial*failure*roof";
    let agent =
        sourced(&kernel, &format!("{}\n{without_failure}", LIFT.replace("^goal 4", "^gaol 4")));
    run(&kernel, 100);
    assert_eq!(agent.stuck().unwrap(), None);
    run(&kernel, 300);
    let stuck = agent.stuck().unwrap().unwrap();
    assert!(matches!(stuck.cause, Cause::Recursion { .. }), "{stuck}");
    let began = "It began with the operator tie in S1, then the operator no-change of try in S2";
    assert_says(
        &stuck,
        &["The look-ahead recursed to the depth limit", began, "trial*success (", "^gaol?"],
    );
    assert!(!stuck.to_string().contains("indifferent"));
    assert_survives_json(&stuck);
    drop(agent);

    let agent = sourced(&kernel, &COUNTS_DOWN.replace("^n 0", "^n 0.0"));
    run(&kernel, 300);
    assert_says(agent.stuck().unwrap().unwrap(), &["Its substates recursed", "bottom ("]);
}

#[test]
fn a_tie_names_the_rules_that_were_meant_to_settle_it() {
    let compare = "(<a> ^name left) (<b> ^name right) --> (<top> ^operator <a> > <b>)";
    for (conditions, reason) in [
        ("(state <top> ^name explorer ^operator <a> + <b> +)", "(<top> ^name explorer)"),
        ("(state <top> ^hurry yes ^operator <a> + <b> +)", "(<top> ^hurry yes)"),
        ("(state <s> ^impasse tei ^item <a> <b> ^superstate <top>)", "Did you mean tie?"),
    ] {
        let stuck = stuck(&format!(
            "{TWO_WAYS}
             sp {{naming (state <s> ^superstate nil) --> (<s> ^name scout)}}
             sp {{prefer {conditions} {compare}}}
             sp {{others (state <s> ^operator <o> +) (<o> ^name jump) --> (<s> ^operator <o> <)}}
             sp {{jump (state <s> ^superstate nil ^name <> scout) --> (<s> ^operator.name jump)}}"
        ));
        let [mismatch] = stuck.cause.mismatches() else { panic!("{stuck}") };
        assert_says(mismatch, &["prefer (", reason]);
    }
}

#[test]
fn of_conditions_that_share_a_variable_the_one_that_narrows_it_is_blamed() {
    let setup =
        "sp {setup (state <s> ^superstate nil) --> (<s> ^map <m> ^tried north south ^aim size)
                 (<m> ^north.ground firm ^south.ground firm ^size 2)}";
    for (filter, blamed) in [
        ("^tried -^tried <way>", "fails at (<s> -^tried <way>), where <way> is north or south"),
        ("-{ (<s> ^tried <way> ^aim) }", "(<s> ^tried <way>)"),
    ] {
        let (inside, outside) = if filter.starts_with('^') { (filter, "") } else { ("", filter) };
        let stuck = stuck(&format!(
            "{setup}
             sp {{go (state <s> ^map.<way>.ground firm {inside}) {outside} --> (<s> ^operator.name go)}}"
        ));
        assert_says(&stuck.cause.mismatches()[0], &[blamed, "what must be absent is there"]);
    }
}

#[test]
fn a_substate_is_judged_by_its_own_rules_and_its_work_may_be_done() {
    let rules = "sp {outer (state <s> ^superstate nil -^tidy) --> (<s> ^operator.name tidy)}
        sp {naming (state <s> ^superstate.operator.name <n>) --> (<s> ^name <n>)}
        sp {sweep (state <s> ^name tidy -^swept) --> (<s> ^operator.name sweep)}
        sp {apply*sweep (state <s> ^operator.name sweep) --> (<s> ^swept yes)}
        sp {finish (state <s> ^name tidy ^swept twice ^superstate <top>) --> (<top> ^tidy yes)}
        sp {cook (state <s> ^superstate nil ^tidy yes) --> (<s> ^operator.name cook)}
        sp {stir (state <s> ^name cook) --> (<s> ^operator.name stir)}";
    let done = stuck(rules);
    assert_says(
        &done,
        &["in the substate S2", "sweep (", "ended it:\n  finish (", "proposed by outer ("],
    );
    assert!(!done.to_string().contains("stir"), "{done}");

    let in_vain = stuck(
        &rules
            .replace("^swept twice", "^swept yes")
            .replace("(<top> ^tidy yes)", "(<top> ^neat yes)"),
    );
    assert_says(in_vain, &["The impasse remains, though finish (", "matches in S2."]);

    let unnamed = stuck(&rules.replace("^superstate.operator.name", "^superstate.operator.nam"));
    assert_says(unnamed, &["in the substate S2", "does not match either: naming (", "mean ^name?"]);
}

#[test]
fn a_slip_in_a_rule_that_fired_long_ago_is_pointed_out() {
    for (action, slip) in [
        ("(<s> ^cusp 2)", "in lay: no rule tests ^cusp, though one tests ^cups, so one of the two"),
        ("(<s> ^table <tabel>)", "in lay: no condition binds <tabel>"),
        ("", "in lay: it has no actions"),
    ] {
        let stuck = stuck(&format!(
            "sp {{lay (state <s> ^superstate nil ^io <table>) --> {action}}}
             sp {{pour (state <s> ^cups 2) --> (<s> ^operator.name pour)}}"
        ));
        assert_says(stuck, &[slip]);
    }
}

#[test]
fn a_table_and_a_list_of_new_objects_are_no_slips() {
    let stuck = stuck(
        "sp {lay (state <s> ^superstate nil) -->
             (<s> ^turns <table> ^south-y 1 ^square <cell-1> <cell-2> <cell-3> <cell-4>)
             (<table> ^south <row>) (<row> ^left east) (<cell-1> ^x 1)}
         sp {turn (state <s> ^facing <way> ^turns.<way>.left <new> ^south-y) -->
             (<s> ^operator.name <new>)}",
    );
    let said = stuck.to_string();
    assert!(said.contains("^facing") && !said.contains("in lay:"), "{said}");
}

#[test]
fn a_stall_is_dated_from_its_impasse_whatever_happens_in_the_substates() {
    let kernel = kernel();
    let pushes = "sp {push (state <s> ^type state) --> (<s> ^operator.name push)}";
    for (rules, first, slack) in [(TWO_WAYS, 1, 0), (pushes, 2, 0), (LAYS_TABLES, 2, 1)] {
        for delay in [0, 127, 300] {
            // Until the count is up, counting is the best thing to do.
            let prelude = format!(
                "sp {{count (state <s> ^superstate nil ^count {{ <n> < {delay} }}) --> (<s> ^operator <o> + >) (<o> ^from <n>)}}
                 sp {{apply*count (state <s> ^operator.from <n>) --> (<s> ^count <n> - ^count (+ <n> 1))}}
                 sp {{start (state <s> ^superstate nil -^count) --> (<s> ^operator <o> + >) (<o> ^start 0)}}
                 sp {{apply*start (state <s> ^operator.start <n>) --> (<s> ^count <n>)}}"
            );
            let agent = sourced(&kernel, &format!("{prelude}\n{rules}"));
            let mut history = StackHistory::default();
            while !agent.is_at_depth_limit().unwrap() {
                history.look(&agent).unwrap();
                run(&kernel, StackHistory::interval_after(0).into());
            }
            let onset = history.onset(&agent, &agent.stuck().unwrap().unwrap()).unwrap();
            let began = 1 + delay + first;
            assert!(onset.decision.abs_diff(began) <= slack, "{onset:?}, not {began}:\n{rules}");
            assert_eq!(onset.is_exact, slack == 0, "{delay}\n{rules}");
        }
    }
}

#[test]
fn an_agent_that_waits_is_told_what_for_and_that_this_may_be_right() {
    // Beside the usual rules for waiting is one that would settle a tie in a deeper substate.
    let rules = "sp {outer (state <s> ^superstate nil) --> (<s> ^operator.name tidy)}
        sp {inner (state <s> ^superstate.operator.name tidy ^broom) --> (<s> ^operator.name sweep)}
        sp {wait (state <s> ^attribute state -^operator.name wait) --> (<s> ^operator.name wait)}
        sp {apply*wait (state <s> ^operator <o>) (<o> ^name wait) --> (<o> ^random elaboration)}
        sp {give-up (state <s> ^attribute state ^superstate.item <o>) --> (<o> ^hopeless yes)}";
    let kernel = kernel();
    for phase in [Phase::Input, Phase::Apply] {
        let agent = sourced(&kernel, rules);
        kernel.stop_before(phase).unwrap();
        run(&kernel, 8);
        assert_says(
            agent.stuck().unwrap().unwrap(),
            &["substate S2", "inner (", "is no fault if the input"],
        );
    }
}

#[test]
fn an_operator_that_waits_on_a_simulated_world_shows_the_rule_that_would_answer() {
    let stuck = stuck(
        "sp {setup (state <s> ^superstate nil -^door) --> (<s> ^operator.name setup)}
         sp {apply*setup (state <s> ^operator.name setup) --> (<s> ^door shut ^locked yes)}
         sp {open (state <s> ^door shut) --> (<s> ^operator.name open)}
         sp {apply*open (state <s> ^operator.name open) --> (<s> ^order open)}
         sp {world :o-support (state <s> ^order open -^locked) --> (<s> ^door shut - ajar)}",
    );
    assert_says(stuck, &["would change what it tests, but do not match:\n  world (", "-^locked"]);
}

#[test]
fn what_an_operator_would_make_is_followed_back_to_its_proposal() {
    let stuck = stuck(
        "sp {shop (state <s> ^superstate nil ^io.input-link.door.colour red) --> (<s> ^operator.name shop)}
         sp {apply*shop (state <s> ^operator.name shop) --> (<s> ^flour yes)}
         sp {bake (state <s> ^superstate nil) --> (<s> ^operator.name bake)}
         sp {apply*bake (state <s> ^operator.name bake ^flour) --> (<s> ^cake yes)}",
    );
    assert_says(stuck, &["apply*bake (", "does not match either: shop (", "it finds only green"]);
}
