//! What is refused changes nothing, and a reload touches only what has changed.

use tanksoar_soar::TankSoar;

use super::*;

const LEARNER: &str = "
rl --set learning on
smem --add {(<a> ^is one)}
watch 1
sp {worth (state <s> ^operator <o> +) (<o> ^name add) --> (<s> ^operator <o> = 0)}
sp {reward (state <s> ^reward-link <r>) --> (<r> ^reward.value 1)}
sp {greet (state <s> ^count 2) --> (<s> ^says |a b|)}
sp {spare (state <s> ^count 3) --> (<s> ^spare yes)}";

fn no_game(rules: &str) -> TestLab {
    TestLab::open::<NoGame>(Default::default(), rules, 1)
}

fn rule_names(lab: &TestLab) -> Value {
    lab.look(json!({"pane": "breakpoints"}), None).unwrap()
}

/// The agent's rules with their counts and values, its memories, and its settings.
fn all_of(lab: &TestLab) -> Vec<Value> {
    let panes = [
        json!({"pane": "rules", "only": "all", "search": ""}),
        json!({"pane": "operators"}),
        json!({"pane": "memory", "root": "S1", "open": []}),
        json!({"pane": "memory", "root": "@", "open": []}),
        json!({"pane": "work"}),
    ];
    let mut all: Vec<_> = panes.into_iter().map(|at| json!(lab.look(at, None))).collect();
    all.extend([lab.view()["present"].clone(), lab.view()["hit"].clone()]);
    all
}

/// Saves a file, and waits for the reload.
fn save(lab: &TestLab, file: &str, text: &str) {
    let before = lab.trace("Reloaded").lines().count();
    lab.save(file, text);
    lab.wait_until(|_| lab.trace("Reloaded").lines().count() > before);
    lab.wait_for_report();
}

#[test]
fn a_refused_open_changes_nothing() {
    let lab = no_game(ENDLESS_COUNTER);
    lab.execute("sp {typed (state <s> ^count 3) --> (<s> ^typed yes)}");
    lab.call(json!({"call": "break", "name": lab.name(), "at": {"rule": "typed"}, "on": true}));
    lab.execute("run 9");
    let before = (all_of(&lab), lab.trace(""), lab.view()["gameId"].clone());
    lab.save("broken.soar", "sp {broken");
    let open = json!({"call": "new", "player": {"file": "broken.soar"}, "entrant": {}, "seat": 0});
    assert!(lab.try_call(open).unwrap_err().contains("broken.soar did not load: broken.soar:1"));
    assert_eq!((all_of(&lab), lab.trace(""), lab.view()["gameId"].clone()), before);
    lab.execute("run 2");
    lab.look(json!({"pane": "operators"}), Some(4)).unwrap();
}

#[test]
fn a_save_touches_only_the_rules_whose_text_has_changed() {
    let rules = format!("excise --all{ENDLESS_COUNTER}{LEARNER}");
    let lab = no_game(&rules);
    lab.execute(
        "watch 0; sp {greet (state <s> ^count 2) --> (<s> ^says typed)}; excise spare; run 6",
    );
    let work = lab.look(json!({"pane": "work"}), None).unwrap();
    assert_eq!(
        work,
        json!({"chunks": 0, "typedRules": 1, "learntValues": 1, "semanticObjects": 1, "episodes": 0})
    );
    let before = all_of(&lab);

    let commented = format!("# A comment.\n{}", rules.replace("-->", "# Another.\n  -->"));
    save(&lab, "agent.soar", &commented);
    assert_eq!(all_of(&lab), before);
    assert!(lab.trace("Kept").contains("in place of greet"));
    let matches = lab.look(json!({"pane": "matches", "rule": "begin"}), None).unwrap();
    assert_eq!(matches["location"], "agent.soar:3");

    save(&lab, "agent.soar", &commented.replace("|a b|", "|a  b|").replace("{reward", "{pay"));
    assert!(lab.trace("Reloaded").ends_with("Reloaded 2 rules."));
    let names = json!(["add", "apply*add", "apply*begin", "begin", "greet", "pay", "worth"]);
    assert_eq!(rule_names(&lab), names);
    let work = lab.look(json!({"pane": "work"}), None).unwrap();
    assert_eq!(
        work,
        json!({"chunks": 0, "typedRules": 0, "learntValues": 1, "semanticObjects": 1, "episodes": 0})
    );

    // The button also brings back what was excised by hand.
    lab.call(json!({"call": "reload", "name": lab.name()}));
    assert!(rule_names(&lab).to_string().contains("spare"));
    lab.execute("run 3");
    lab.look(json!({"pane": "operators"}), Some(7)).unwrap();
}

#[test]
fn a_file_that_is_saved_with_no_rules_costs_no_learnt_value_until_reload_is_pressed() {
    let rules = format!("{ENDLESS_COUNTER}{LEARNER}");
    let lab = no_game(&rules);
    lab.execute("run 6");
    let before = all_of(&lab);
    let save_empty = || {
        lab.save("agent.soar", "");
        lab.wait_until(|view| view["conditions"][0]["loadError"].is_string());
    };
    save_empty();
    save(&lab, "agent.soar", &rules);
    assert_eq!((all_of(&lab), &lab.condition()["loadError"]), (before, &Value::Null));

    save_empty();
    lab.call(json!({"call": "reload", "name": lab.name()}));
    assert_eq!(rule_names(&lab), json!([]));
}

#[test]
fn saving_a_comment_costs_no_turn() {
    let [saved, unsaved] = [true, false].map(|saves| {
        let lab = TestLab::with(PACER);
        lab.execute("run 3");
        if saves {
            save(&lab, "agent.soar", &format!("# Only a comment.{PACER}"));
        }
        lab.execute("run 5");
        lab.view()["frame"].clone()
    });
    assert_eq!(saved, unsaved);
}

#[test]
fn a_file_that_was_sourced_by_hand_is_reloaded_and_never_excised_by_another() {
    let lab = TestLab::with(THINKER);
    lab.save("extra.soar", "sp {extra (state <s> ^io) --> (<s> ^extra 1)}");
    lab.execute("source extra.soar");
    lab.save("agent.soar", &format!("{THINKER}\nsource extra.soar\nsp {{broken"));
    lab.wait_until(|view| view["conditions"][0]["loadError"].is_string());
    save(&lab, "agent.soar", THINKER);
    assert_eq!(rule_names(&lab), json!(["extra", "ponder"]));

    save(&lab, "extra.soar", "sp {more (state <s> ^io) --> (<s> ^extra 22)}");
    assert_eq!(rule_names(&lab), json!(["more", "ponder"]));
    fs::remove_file(lab.folder.path().join("extra.soar")).unwrap();
    lab.call(json!({"call": "reload", "name": "red"}));
    assert_eq!(rule_names(&lab), json!(["more", "ponder"]));
    assert_eq!(lab.condition()["loadError"], Value::Null);
    assert!(lab.trace("Could not read").contains("extra.soar"));
}

#[test]
fn episodes_count_as_work_that_would_be_lost() {
    let lab = no_game(&format!("epmem --enable; epmem --set trigger dc{ENDLESS_COUNTER}"));
    lab.execute("run 5");
    assert_eq!(lab.look(json!({"pane": "work"}), None).unwrap()["episodes"], 4);
}

#[test]
fn a_map_that_has_no_room_for_the_players_is_not_saved() {
    let lab = TestLab::open::<TankSoar>(Default::default(), "soar wait-snc on", 1);
    for _ in 0..3 {
        lab.add(json!("human"));
    }
    lab.save("lane.txt", "mine");
    let drawing = "########\n#......#\n########\n";
    let save = json!({"call": "save-map", "file": "lane.txt", "drawing": drawing, "replace": true});
    lab.try_call(save).unwrap_err();
    assert_eq!(fs::read_to_string(lab.folder.path().join("lane.txt")).unwrap(), "mine");
}

#[test]
fn a_rewind_counts_only_what_has_come_or_changed_since_its_turn() {
    let lab = no_game(&format!("{ENDLESS_COUNTER}{LEARNER}"));
    let since =
        |turn: u32| lab.call(json!({"call": "work-since", "name": lab.name(), "turn": turn}));
    lab.execute("sp {early (state <s> ^count 90) --> (<s> ^early yes)}");
    lab.execute("run 5");
    lab.execute("sp {late (state <s> ^count 91) --> (<s> ^late yes)}; smem --add {(<a> ^is two)}");
    lab.execute("run 3; rl --set learning off; run 4");
    let lost = json!({"chunks": 0, "typedRules": 1, "learntValues": 1, "semanticObjects": 1, "episodes": 0});
    assert_eq!(since(4), lost);
    assert!(since(10).as_object().unwrap().values().all(|count| count == 0), "{}", since(10));
}

#[test]
fn a_log_keeps_what_it_has_and_goes_on_after_a_rewind() {
    let lab = no_game(ENDLESS_COUNTER);
    lab.execute("output log kept.txt; run 6; echo before");
    lab.go_back(3);
    lab.execute("echo after");
    let log = fs::read_to_string(lab.folder.path().join("kept.txt")).unwrap();
    assert_eq!((log.matches("\nbefore").count(), log.matches("\nafter").count()), (1, 1), "{log}");
}
