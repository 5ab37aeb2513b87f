use crate::support::{kernel, sourced};

const MAKER: &str = "
sp {propose (state <s> ^superstate nil) --> (<s> ^operator <o>) (<o> ^name move ^way north south)}
sp {apply (state <s> ^operator <o>) (<o> ^name move ^way <way>)
--> (<s> ^last-direction <way> ^mode fast ^block1 b)}
sp {hurry (state <s> ^mode fast) --> (<s> ^hurried yes)}
";

/// The warnings about one more rule with these conditions, beside `others`.
fn warnings(others: &str, conditions: &str) -> Vec<String> {
    let rules =
        format!("{MAKER}{others}\nsp {{test (state <s> {conditions}) --> (<s> ^done yes)}}");
    let found = sourced(&kernel(), &rules).check_rules(None).unwrap().state;
    found
        .iter()
        .map(|finding| finding.to_string().split_once("in test: ").unwrap().1.to_owned())
        .collect()
}

#[test]
fn what_is_tested_but_never_made_gets_its_likely_spelling() {
    let attribute = "no rule makes ^last-directon. Did you mean ^last-direction?";
    let operator = "no rule proposes an operator named mvoe. Did you mean move?";
    let value = "no rule makes ^last-direction nroth. Did you mean north?";
    for (conditions, expected) in [
        ("^last-directon", attribute),
        ("^mode -^last-directon", attribute),
        ("^operator.name mvoe", operator),
        ("^operator <o> +) (<o> ^name << move mvoe >>", operator),
        ("^last-direction nroth", value),
        ("^last-direction <> nroth", value),
        ("^superstat nil", "no rule makes ^superstat. Did you mean ^superstate?"),
        ("^impasse nochange", "no rule makes ^impasse nochange. Did you mean no-change?"),
        ("^Mode fast", "no rule makes ^Mode. Did you mean ^mode?"),
        ("^appetite", "no rule makes ^appetite."),
        ("^operator.way up", "no rule makes ^way up."),
    ] {
        assert_eq!(warnings("", conditions), [expected], "{conditions}");
    }
}

#[test]
fn removing_an_element_does_not_make_it() {
    let remover = "sp {remove (state <s> ^operator) --> (<s> ^appetite big -)}";
    assert_eq!(warnings(remover, "^appetite"), ["no rule makes ^appetite."]);
}

#[test]
fn an_operator_that_nothing_tests_gives_away_a_renamed_one() {
    assert_eq!(warnings("", "^operator.name rest"), [""; 0]);
    let orphan = "sp {idle (state <s> ^superstate nil) --> (<s> ^operator.name sleep)}";
    assert_eq!(
        warnings(orphan, "^operator.name rest"),
        ["no rule proposes an operator named rest."]
    );
}

#[test]
fn whatever_could_be_there_is_left_alone() {
    let rule =
        |conditions, actions| format!("sp {{other (state <s> {conditions}) --> (<s> {actions})}}");
    for (others, conditions) in [
        (String::new(), "^last-direction south ^impasse tie ^item ^quiescence t"),
        (String::new(), "^io.input-link.room.mod hot ^smem.result.retrieved.nam x"),
        (String::new(), "^mode slow -^appetite -^block2"),
        (rule("^io.input-link.room <r>", "^room <r>"), "^room.door.colour red"),
        (rule("^io.input-link.word <w>", "^heard <w> silence"), "^heard hello"),
        (rule("^io.input-link.word <w>", "^<w> heard"), "^hello"),
        (rule("^last-direction <way>", "^<way> tried"), "^north tried"),
        (rule("^mode <m>", "^label (concat very- <m>) none"), "^label very-fast"),
        (
            "gp {family (state <s> ^mode) --> (<s> ^[aa bb cc] [xx yy zz])}".to_owned(),
            "^aa zz ^cc xx ^bb zz ^cc yy",
        ),
    ] {
        assert_eq!(warnings(&others, conditions), [""; 0], "{others} {conditions}");
    }
}

#[test]
fn default_rules_and_monitors_may_go_unused() {
    let others = "sp {option :default (state <s> ^careful yes) --> (<s> ^speed low)}
                  gp {options :default (state <s> ^style [bold shy]) --> (<s> ^speed high)}
                  sp {monitor (state <s> ^verbose) --> (write hello)}";
    assert_eq!(warnings(others, "^mode"), [""; 0]);
}

#[test]
fn a_copy_from_a_link_is_followed_through_attributes_that_are_not_named_outright() {
    let named = "sp {see (state <s> ^io.input-link.room <r>) --> (<s> ^ahead <r>)}";
    for conditions in ["^<< ahead behind >>.door red", "^<any>.door red"] {
        assert_eq!(warnings(named, conditions), [""; 0], "{conditions}");
    }
    assert_eq!(warnings(named, "^<< block1 mode >>.door red"), ["no rule makes ^door."]);

    let unnamed = "sp {see (state <s> ^io.input-link.room <r> ^last-direction <way>)
                   --> (<s> ^<way> <r>)}";
    assert_eq!(warnings(unnamed, "^north.door red"), [""; 0]);
    assert_eq!(warnings(unnamed, "^operator.door red"), ["no rule makes ^door."]);
}

#[test]
fn a_command_that_the_agent_keeps_gets_its_status_from_the_host() {
    let send = "sp {send (state <s> ^io.output-link <out>) --> (<out> ^go <c>) (<s> ^sent <c>)}";
    for conditions in ["^sent.status complete", "^sent <c>) (<c> -^status"] {
        assert_eq!(warnings(send, conditions), [""; 0], "{conditions}");
    }
    assert_eq!(warnings(send, "^sent.status done"), ["no rule makes ^status."]);
    assert_eq!(warnings("", "^operator.status complete"), ["no rule makes ^status."]);
}

#[test]
fn a_warning_has_the_line_of_its_word_whatever_text_comes_before() {
    let rule = "sp {test \"hungry (or not) --> fed\"
                (state <s> ^type state)
                (<s> ^type <> |#1| ^hungry)
                --> (<s> ^fed yes)}";
    for rule in [rule, &rule.replace("|#1|", "impasse"), &rule.replace("--> fed", "")] {
        let found = sourced(&kernel(), rule).check_rules(None).unwrap().state;
        let lines: Vec<_> =
            found.iter().map(|finding| finding.location.as_ref().unwrap().line).collect();
        assert_eq!(lines, [3], "{rule}");
    }
}

#[test]
fn a_command_to_the_spatial_system_gets_its_answer_wherever_it_is_held() {
    let ask =
        "sp {ask (state <s> ^svs.command <c>) --> (<c> ^extract <q>) (<q> ^a <a>) (<s> ^asked <q>)}
               sp {keep (state <s> ^asked.result.record <r>) --> (<s> ^answer <r>)}";
    for conditions in ["^asked.status success", "^asked.a.result.record.value", "^answer.params.a"]
    {
        assert_eq!(warnings(ask, conditions), [""; 0], "{conditions}");
    }
    assert_eq!(warnings(ask, "^asked.reply"), ["no rule makes ^reply."]);
    assert_eq!(warnings("", "^operator.result"), ["no rule makes ^result."]);
}

#[test]
fn a_state_name_that_no_rule_gives_is_no_unused_option() {
    assert_eq!(warnings("", "^name explorer"), ["no rule makes ^name explorer."]);
}
