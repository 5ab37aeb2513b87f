//! Each Soar command and condition in the manual's sentences is typed into the lab.

use std::collections::BTreeSet;

use serde_json::json;

use super::{
    commands::{in_sentences, is_for_eaters},
    page::Page,
};
use crate::{
    open_lab::OpenLab,
    support::{Desk, eventually},
};

/// The manual says that these do not work. All but the last are from the Soar tutorial.
const REFUSED: [&str; 5] = [
    "wmes o1",
    "watch level 0",
    "print s1 –d 2",
    "indifferent-selection –-epsilon-greedy",
    r"source lib\moves.soar",
];

/// After two decisions it has an operator and an episode for the commands to print.
const AGENT: &str = "
epmem --set trigger dc
epmem --set learning on
sp {count (state <s> ^superstate nil -^done) --> (<s> ^operator.name count)}
sp {stay (state <s> ^operator.name count) --> (<s> ^counted yes)}
";

#[test]
fn every_soar_command_in_a_sentence_is_taken_unless_the_manual_says_not() {
    let mut commands = BTreeSet::new();
    for page in Page::for_users() {
        commands.extend(in_sentences(&page).into_iter().filter(|span| !is_for_eaters(span)));
        let conditions = page.spans().into_iter().filter(|span| span.starts_with("(state <s>"));
        commands.extend(conditions.map(|condition| format!("sp {{shown {condition} --> (halt)}}")));
    }
    assert!(commands.len() >= 40, "only {commands:?} were found");

    let desk = Desk::new();
    desk.write("agent/my.soar", AGENT).write("default/selection.soar", "");
    desk.write("agent/lib/moves.soar", "");
    let lab = OpenLab::start(desk.command(["lab", "--game", "none", "agent/my.soar"]));
    eventually("the agent is loaded", || lab.view(None)["conditions"][0].is_object());
    let name = lab.view(None)["conditions"][0]["name"].clone();
    let is_refused = |line: &str| {
        lab.call(json!({"call": "execute", "name": name, "line": line}));
        let trace = lab.call(json!({"call": "trace", "name": name, "search": "", "lines": 50}));
        let latest = trace["passages"].as_array().unwrap().iter().rev();
        latest
            .take_while(|passage| passage["origin"] != "typed")
            .any(|passage| passage["origin"] == "error")
    };

    let folder = desk.path("agent");
    let afresh =
        format!("cd {{{}}}; excise --all; init-soar; source my.soar; run 2", folder.display());
    let mut refused = BTreeSet::new();
    for command in &commands {
        assert!(!is_refused(&afresh), "before {command}");
        if is_refused(command) {
            refused.insert(command.as_str());
        }
    }
    let advice = "a command that is for neither eaters nor Soar needs a line in commands.rs";
    assert_eq!(refused, BTreeSet::from(REFUSED), "{advice}");
}
