//! The links of games recorded from Java TankSoar, against those that the kernel holds here.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tanksoar_engine::{Object, View};

use crate::{
    puppet::Stage,
    recorded::{self, list},
};

/// The actions of a rule that gives these commands.
fn actions(commands: &[&Value]) -> String {
    let symbol =
        |value: &Value| value.as_str().map_or(value.to_string(), |text| format!("|{text}|"));
    let action = |(index, command): (usize, &&Value)| {
        let name = symbol(&command["name"]);
        if let Some(constant) = command.get("constant") {
            return format!("(<out> ^{name} {})", symbol(constant));
        }
        let parts = command.as_object().unwrap().iter();
        let parts = parts.filter(|(key, _)| !["name", "status"].contains(&key.as_str()));
        let parts = parts.map(|(key, value)| format!("(<c{index}> ^{key} {})", symbol(value)));
        format!("(<out> ^{name} <c{index}>) {}", parts.collect::<String>())
    };
    commands.iter().enumerate().map(action).collect()
}

/// Of two commands of a kind Java took either, and here it is the one that Soar adds first. Soar
/// carries out a rule's actions from the last, so that is where the one that Java took is put.
fn in_order_taken(commands: &Value) -> Vec<&Value> {
    let mut commands: Vec<_> = list(commands).iter().collect();
    commands.sort_by_key(|command| list(&command["status"]).contains(&json!("complete")));
    commands
}

fn sorted(values: &[Value]) -> BTreeSet<String> {
    let set: BTreeSet<_> = values.iter().map(Value::to_string).collect();
    assert_eq!(set.len(), values.len());
    set
}

/// The elements that are on one of the two links only. `^random` need only be a fresh fraction.
fn differences(ours: &[Value], javas: &[Value]) -> Vec<Value> {
    let without_random = |link: &[Value]| {
        let (random, rest): (Vec<_>, Vec<_>) =
            link.iter().cloned().partition(|element| element[1] == "random");
        assert!(random.len() == 1 && random[0][2].is_f64() && random[0][3] == 1, "{random:?}");
        assert!((0.0..=1.0).contains(&random[0][2].as_f64().unwrap()));
        sorted(&rest)
    };
    let (ours, javas) = (without_random(ours), without_random(javas));
    ours.symmetric_difference(&javas)
        .map(|element| serde_json::from_str(element).unwrap())
        .collect()
}

/// Where Java's link contradicts Java's own world, ours must agree with the world. The time tag
/// may then differ for one more turn, while Java catches up.
struct Excuses<'a> {
    view: View<'a>,
    javas: &'a [Value],
    /// The objects that Java had wrong on the turn before.
    were_wrong: &'a BTreeSet<String>,
}

impl Excuses<'_> {
    /// The objects that Java has wrong now.
    fn wrong(&self) -> BTreeSet<String> {
        let is_wrong = |element: &&Value| {
            let (id, name) = (element[0].as_str().unwrap(), element[1].as_str().unwrap());
            let truth = match (id, name) {
                ("@rwaves", "forward" | "backward") if self.view.me().last_turn().respawned => {
                    let side =
                        tanksoar_engine::Side::ALL.into_iter().find(|side| side.name() == name);
                    json!(if self.view.has_rwaves(side.unwrap()) { "yes" } else { "no" })
                }
                ("@current-score", color) => json!(self.view.score_of(color.parse().unwrap())),
                (_, "color") if id.contains(',') => {
                    let mut echoes = self.view.radar();
                    let echo = echoes
                        .find(|echo| id == format!("@{},{}", echo.column.name(), echo.distance));
                    match echo.map(|echo| echo.object) {
                        Some(Object::Tank(color)) => json!(color),
                        _ => panic!("{id} holds no tank"),
                    }
                }
                _ => return false,
            };
            truth != element[2]
        };
        self.javas
            .iter()
            .filter(is_wrong)
            .map(|element| element[0].as_str().unwrap().to_owned())
            .collect()
    }

    fn covers(&self, element: &Value) -> bool {
        let objects = [&element[0], &element[2]].map(|part| part.as_str().unwrap_or_default());
        let wrong = self.wrong();
        objects.iter().any(|&object| wrong.contains(object) || self.were_wrong.contains(object))
    }
}

#[test]
fn the_kernel_holds_what_it_held_in_java() {
    let (mut dumps, mut excused) = (0, BTreeMap::<String, usize>::new());
    for case in recorded::cases() {
        let mut stage = Stage::new(recorded::start(&case));
        let mut wrong = vec![BTreeSet::new(); stage.puppets.len()];
        for moment in std::iter::once(&case).chain(list(&case["turns"])) {
            let at = format!("{} on turn {}", case["id"], moment["turn"]);
            if let Some(links) = moment["output_links"].as_array() {
                let outputs: Vec<_> =
                    links.iter().map(|link| actions(&in_order_taken(link))).collect();
                let actions = stage.decide(&outputs);
                recorded::step(&mut stage.world, &actions, moment);
                stage.look();
                for (puppet, javas) in stage.puppets.iter().zip(links) {
                    let [mut ours, mut javas] = [puppet.output(), list(javas).to_vec()];
                    ours.sort_by_key(Value::to_string);
                    javas.sort_by_key(Value::to_string);
                    assert_eq!(ours, javas, "{at}");
                }
            }
            let links = list(&moment["input_links"]).iter().zip(&mut wrong);
            for ((puppet, view), (javas, wrong)) in
                stage.puppets.iter().zip(stage.world.views()).zip(links)
            {
                let differences = differences(&puppet.input, list(javas));
                let excuses = Excuses { view, javas: list(javas), were_wrong: wrong };
                let unexcused: Vec<_> =
                    differences.iter().filter(|element| !excuses.covers(element)).collect();
                assert!(unexcused.is_empty(), "{at}, {}: {}", view.me().color(), json!(unexcused));
                if !differences.is_empty() {
                    *excused.entry(case["id"].as_str().unwrap().to_owned()).or_default() += 1;
                }
                *wrong = excuses.wrong();
                dumps += 1;
            }
        }
    }
    let javas_bugs = json!({
        "config-zero-award": 4, "radar-stale-colour": 2, "random-06": 7, "respawn-under-radar": 2,
    });
    assert_eq!((dumps, json!(excused)), (2472, javas_bugs));
}
