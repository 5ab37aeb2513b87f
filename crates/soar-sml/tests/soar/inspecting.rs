use soar_sml::RunEnd;
use soar_sml::inspect::Impasse;
use soar_sml::inspect::Interrupts;
use soar_sml::rule::RuleRef;
use soar_sml::rule::{Condition, PreferenceKind};
use soar_sml::{Identifier, Value};

use crate::support::{
    COUNTER, Folder, agent, assert_says, assert_survives_json, each_turn, kernel, run, sourced,
};

const CHOICE: &str = "\
sp {numbers (state <s> ^superstate nil) --> (<s> ^n 1 2 3 ^self <s> ^|odd \\| name| x ^text |12| |S1| ^big (* 1.0e308 10))}
sp {pick (state <s> ^superstate nil ^n <n>) --> (<s> ^operator <o> +) (<o> ^name |From (x) :I| ^n <n>)}
sp {rank (state <s> ^operator <o> + <p> +) (<o> ^n 3) (<p> ^n 1) --> (<s> ^operator <o> > <p>)}
sp {|odd name| (state <s> ^operator <o> +) (<o> ^n { > 1 <n> }) --> (<s> ^operator <o> = 0.5)}";

fn id(name: &str) -> Identifier {
    Identifier::parse(name).unwrap()
}

#[test]
fn the_goal_stack_names_impasses_and_operators() {
    let kernel = kernel();
    let agent = sourced(&kernel, CHOICE);
    run(&kernel, 3);
    let stack = agent.goal_stack().unwrap();
    let impasses: Vec<_> = stack.iter().map(|goal| goal.impasse).collect();
    assert_eq!(impasses, [None, Some(Impasse::OperatorNoChange), Some(Impasse::StateNoChange)]);
    assert_eq!(stack[0].state, id("S1"));
    assert_eq!(stack[0].operator.as_ref().unwrap().name(), Some("From (x) :I"));
    assert_eq!(stack[1].operator, None);
    assert_survives_json(&stack);
}

#[test]
fn memory_is_typed_bounded_and_safe_with_cycles() {
    let kernel = kernel();
    let agent = sourced(&kernel, CHOICE);
    run(&kernel, 1);
    let all = agent.memory(id("S1"), usize::MAX, usize::MAX).unwrap();
    assert!(all.unexpanded.is_empty() && !all.truncated);
    let values =
        |name| all.wmes.iter().filter(move |wme| wme.attribute == name && wme.id == id("S1"));
    assert_eq!(values("self").map(|wme| &wme.value).collect::<Vec<_>>(), [&Value::Id(id("S1"))]);
    let mut texts: Vec<_> = values("text").filter_map(|wme| wme.value.as_str()).collect();
    texts.sort();
    assert_eq!(texts, ["12", "S1"]);
    assert_eq!(values("odd | name").count(), 1);
    assert_eq!(values("operator").filter(|wme| wme.acceptable).count(), 3);
    for wme in &all.wmes {
        let printed = agent.execute(&format!("print --internal {}", wme.timetag)).unwrap();
        assert_says(printed, &[&format!("({}: {} ^", wme.timetag, wme.id)]);
    }
    assert_survives_json(&all);

    let shallow = agent.memory(id("S1"), 1, 1000).unwrap();
    assert!(
        shallow.wmes.iter().all(|wme| wme.id == id("S1")) && shallow.unexpanded.contains(&id("I1"))
    );
    let few = agent.memory(id("S1"), 9, 4).unwrap();
    assert!(few.truncated && few.wmes == all.wmes[..4] && few.unexpanded.contains(&id("S1")));
    assert_eq!(agent.memory(id("Z99"), 9, 9).unwrap().wmes, []);
}

#[test]
fn proposals_have_their_preferences_and_rules() {
    let kernel = kernel();
    let agent = sourced(&kernel, CHOICE);
    run(&kernel, 1);
    let proposals = agent.proposals(id("S1")).unwrap();
    let with = |n| proposals.iter().find(|p| p.operator.get("n") == Some(&Value::Int(n))).unwrap();
    let preferences = with(3).preferences.iter();
    let preferences: Vec<_> = preferences
        .map(|p| {
            (p.kind, p.referent.clone(), &*p.rule.name, p.rule.location.as_ref().unwrap().line)
        })
        .collect();
    assert_eq!(
        preferences,
        [
            (PreferenceKind::Acceptable, None, "pick", 2),
            (PreferenceKind::Better, Some(Value::Id(with(1).operator.id)), "rank", 3),
            (PreferenceKind::Indifferent, Some(Value::Float(0.5)), "odd name", 4),
        ]
    );
    assert_eq!([1, 2, 3].map(|n| with(n).probability), [None, Some(0.5), Some(0.5)]);
    assert_survives_json(&proposals);
}

#[test]
fn matches_count_each_condition_up_to_the_first_that_fails() {
    let kernel = kernel();
    let blocked = "sp {blocked (state <s> ^n <n>) -{(<s> ^self <x>) (<x> ^n <n>)} --> (<s> ^a b)}";
    let agent = sourced(&kernel, &format!("{CHOICE}\n{blocked}"));
    run(&kernel, 1);
    let counts = |rule| {
        let matches = agent.matches(rule).unwrap();
        assert_survives_json(&matches);
        (matches.conditions.iter().map(|c| c.count).collect::<Vec<_>>(), matches.first_failing)
    };
    assert_eq!(counts("odd name"), (vec![3, 2], None));
    assert_eq!(counts("blocked"), (vec![3, 0], Some(1)));
    assert!(agent.matches("missing").is_err() && agent.rule("missing").is_err());
    assert!(agent.rule("--all").is_err() && agent.rule("S1").is_err());
}

#[test]
fn a_rule_that_is_read_and_written_again_is_the_same_rule() {
    let kernel = kernel();
    let agent = sourced(
        &kernel,
        r#"sp {every*form "A (doc) string" :o-support
            (state <s> ^io.input-link.<d>.c { <c> <> wall << a |b c| 3 >> } ^operator <o> + -^f.g 1.5 -^h)
            (<o> ^name |12| ^<< x y >> <=> <c> ^z { > -3 <= 4 } ^sign |+| ^arrow |-->| ^less |<|)
            -{(<s> ^a <a>) -{(<a> ^b <b>) (<b> ^c |x\|y)|)}}
            (<s> ^r |<v>| ^k || ^state state ^7 |é|)
        -->
            (<s> ^x.y (+ 1 (* <c> 2)) ^q <c> - ^operator <o> = 0.5 ^(concat a b) |-|)
            (write |hi )| (crlf))}"#,
    );
    let rule = agent.rule("every*form").unwrap();
    assert_eq!(rule.location.as_ref().unwrap().line, 1);
    assert_eq!(rule.conditions.iter().filter(|c| matches!(c, Condition::NotAll(_))).count(), 2);
    assert_eq!(rule.actions.len(), 6);
    assert_survives_json(&rule);

    let written = rule.to_string().replace("every*form", "again :o-support");
    agent.execute("excise every*form").unwrap();
    agent.execute(&written).unwrap();
    let parts = |rule: &soar_sml::rule::Rule| {
        let text = rule.to_string().replace("(state ", "(");
        let mut lines: Vec<_> = text.lines().skip(1).map(str::to_owned).collect();
        lines.sort();
        lines
    };
    assert_eq!(parts(&agent.rule("again").unwrap()), parts(&rule), "{written}");
    assert_says(
        &written,
        &["^sign |+|", "^less |<|", "^name |12|", "^r |<v>|", r"|x\|y)|", "^7 |é|"],
    );
}

#[test]
fn generated_rules_are_placed_at_what_generated_them() {
    let kernel = kernel();
    let agent = sourced(&kernel, "\ngp {many (state <s> ^a [x y]) --> (<s> ^b c)}");
    let rules = agent.rules().unwrap();
    assert_eq!(agent.rule_names().unwrap(), rules.iter().map(|r| &*r.name).collect::<Vec<_>>());
    assert_eq!(rules.iter().map(|r| r.location.as_ref().unwrap().line).collect::<Vec<_>>(), [2, 2]);
}

#[test]
fn looking_changes_nothing_even_during_a_run() {
    let trace = |look: bool| {
        let kernel = kernel();
        let coin = "sp {coin (state <s> ^count <n>) --> (<s> ^operator <o> + =) (<o> ^name other ^from <n>)}
                    sp {fair (state <s> ^operator <o> +) --> (<s> ^operator <o> = 1)}
                    rl --set learning on";
        let agent = agent(&kernel, "a", &format!("{COUNTER}\n{coin}\nwatch 1"));
        kernel.seed(3).unwrap();
        each_turn(&kernel, 30, || {
            if look {
                agent.proposals(agent.goal_stack().unwrap()[0].state).unwrap();
                agent.memory(id("S1"), 3, 99).unwrap();
                assert_eq!(agent.rules().unwrap().len(), 6);
                agent.matches("coin").unwrap();
                assert_eq!(agent.stuck().unwrap(), None);
            }
        });
        (agent.take_printed(), agent.learnt().unwrap().text)
    };
    assert_eq!(trace(true), trace(false));
}

#[test]
fn an_agent_that_silences_soar_can_still_be_inspected() {
    for silence in
        ["output enabled off", "output callbacks off", "output console on", "alias print echo"]
    {
        let kernel = kernel();
        let agent = sourced(&kernel, &format!("{CHOICE}\n{silence}"));
        run(&kernel, 2);
        assert_eq!(agent.rules().unwrap().len(), 4, "{silence}");
        assert_eq!(agent.proposals(id("S1")).unwrap().len(), 3, "{silence}");
        assert!(agent.stuck().unwrap().is_some(), "{silence}");
    }
}

#[test]
fn what_was_learnt_can_be_sourced_again() {
    let learner = format!(
        "{COUNTER}
        rl --set learning on
        chunk always
        sp {{pay (state <s> ^reward-link <r> ^superstate nil) --> (<r> ^reward.value 10)}}
        sp {{value (state <s> ^operator <o> +) (<o> ^name count) --> (<s> ^operator <o> = 0)}}
        sp {{ponder (state <s> ^count 5) --> (<s> ^operator <o> + >) (<o> ^name ponder)}}
        sp {{answer (state <s> ^superstate <t>) (<t> ^operator.name ponder ^count 5) --> (<t> ^count 5 - ^count 6)}}"
    );
    let kernel = kernel();
    let folder = Folder::new();
    folder.write("agent.soar", learner);
    let learnt = {
        let agent = agent(&kernel, "a", "");
        agent.source(folder.path("agent.soar")).unwrap();
        run(&kernel, 20);
        agent.learnt().unwrap().text
    };
    assert_says(&learnt, &["# Learnt Soar rules, format 1\n", "sp {value", ":chunk"]);
    assert!(!learnt.contains("= 0)") && !learnt.contains("sp {pay"), "{learnt}");

    let agent = agent(&kernel, "b", "");
    let loaded =
        agent.source(folder.write("all.soar", format!("source agent.soar\n{learnt}"))).unwrap();
    assert_eq!((loaded.rules, loaded.replaced, loaded.warnings), (9, vec![], vec![]));
    let values = |text: &str| text.lines().find(|line| line.contains(" = ")).unwrap().to_owned();
    assert_eq!(values(&agent.learnt().unwrap().text), values(&learnt));
}

#[test]
fn each_interrupt_is_put_down_to_the_rule_that_has_just_fired() {
    let kernel = kernel();
    let stops = "sp {two (state <s> ^count 2) --> (interrupt)}
                 sp {four :interrupt (state <s> ^count 4) --> (<s> ^seen four)}
                 sp {six (state <s> ^count 6) --> (<s> ^seen six) (interrupt)}
                 sp {eight (state <s> ^count 8) --> (halt)}";
    let agent = sourced(&kernel, &format!("{COUNTER}\n{stops}"));
    let onlooker = crate::support::agent(&kernel, "onlooker", COUNTER);
    let names = |rules: Vec<RuleRef>| Vec::from_iter(rules.into_iter().map(|rule| rule.name));
    let mut interrupts = Interrupts::default();
    for rule in ["two", "four", "six"] {
        assert_eq!(run(&kernel, 20), RunEnd::Interrupted);
        assert_eq!(names(interrupts.take_rules(&agent).unwrap()), [rule]);
        assert_eq!(Interrupts::default().take_rules(&onlooker).unwrap(), []);
        assert_eq!(agent.halting_rules().unwrap(), []);
    }
    run(&kernel, 20);
    assert_eq!(names(agent.halting_rules().unwrap()), ["eight"]);
}

#[test]
fn saved_rules_have_every_digit_and_work_the_same_once_loaded() {
    let top = "sp {start (state <s> ^superstate nil)
                --> (<s> ^small 1.0e-9 ^long 0.1234567891 ^sum (+ 0.1 0.2) ^operator <o>) (<o> ^name ask)}
               sp {seen (state <s> ^answer -2.5e-12 ^smallest 0.0) --> (write right) (halt)}";
    let teaching = "chunk always
        rl --set learning on
        sp {answer (state <s> ^superstate <t>)
            (<t> ^operator.name ask ^small 1.0e-9 ^long { < 0.12345678911 > 0.1234567890 } ^sum 0.30000000000000004)
            --> (<t> ^answer -2.5e-12 ^smallest 0.0)}
        sp {values :template (state <s> ^operator <o> + ^long <long>) --> (<s> ^operator <o> = 7.0e-20)}
        sp {faded (state <s> ^operator <o> + ^never) --> (<s> ^operator <o> = 2.2250738585072014e-308)}";
    let kernel = kernel();
    let learnt = {
        let teacher = agent(&kernel, "a", &format!("{top}\n{teaching}"));
        run(&kernel, 3);
        let usual = teacher.execute("print --full --chunks").unwrap();
        let learnt = teacher.learnt().unwrap();
        assert_eq!(teacher.execute("print --full --chunks").unwrap(), usual);
        assert_says(&usual, &["^small 0.000000"]);
        learnt
    };
    assert_eq!(learnt.omissions, []);
    assert_says(&learnt.text, &["^long 0.1234567891", "= 7.0e-20", "= 2.2250738585072014e-308"]);

    let pupil = agent(&kernel, "b", &format!("{top}\n{}", learnt.text));
    run(&kernel, 3);
    assert_says(pupil.take_printed(), &["right"]);
}

#[test]
fn a_rule_that_production_break_has_marked_is_named_whether_or_not_it_has_fired_yet() {
    let kernel = kernel();
    let rules = "sp {sees (state <s> ^io.input-link.go) --> (<s> ^seen go)}
                 sp {two (state <s> ^count 2) --> (<s> ^seen two)}
                 sp {three (state <s> ^count 3) --> (<s> ^seen three)}
                 sp {four (state <s> ^count 4) --> (<s> ^seen four)}
                 sp {five (state <s> ^count 5) --> (interrupt)}";
    let agent = sourced(&kernel, &format!("{COUNTER}\n{rules}"));
    agent.input().add(agent.input().root(), "go", 1).unwrap();
    agent.execute("production break sees; pbreak --set two; pbreak three; pbreak four").unwrap();
    agent.execute("pbreak --clear three").unwrap();
    agent.execute("sp {four (state <s> ^count 4) --> (<s> ^seen again)}").unwrap();
    let mut interrupts = Interrupts::default();
    for rule in ["sees", "two", "five"] {
        assert_eq!(run(&kernel, 20), RunEnd::Interrupted);
        let rules = interrupts.take_rules(&agent).unwrap();
        assert_eq!(Vec::from_iter(rules.into_iter().map(|rule| rule.name)), [rule]);
    }
}
