//! A game of real Soar agents that give whatever commands a test dictates.

use std::{
    collections::{HashMap, HashSet},
    ops::ControlFlow,
};

use serde_json::{Value as Json, json};
use soar_sml::{Agent, Identifier, Kernel, Library, Phase, Value};
use tanksoar_engine::{Action, Color, World};
use tanksoar_soar::{Commands, Mistake, Sensors};

pub(crate) struct Puppet {
    pub(crate) agent: Agent,
    color: Color,
    sensors: Sensors,
    timetags: HashSet<u64>,
    /// Each element as `[id, attribute, value, fresh]`, with objects named as in the recordings.
    pub(crate) input: Vec<Json>,
    pub(crate) mistakes: Vec<Mistake>,
}

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) puppets: Vec<Puppet>,
    kernel: Kernel,
}

impl Stage {
    pub(crate) fn new(world: World) -> Self {
        let kernel = Kernel::new(&Library::find().unwrap()).unwrap();
        let puppet = |tank: &tanksoar_engine::Tank| {
            let agent = kernel.create_agent(tank.name()).unwrap();
            agent.execute("soar wait-snc on").unwrap();
            let sensors = Sensors::new(world.seed(), tank.color());
            Puppet {
                agent,
                color: tank.color(),
                sensors,
                timetags: Default::default(),
                input: Vec::new(),
                mistakes: Vec::new(),
            }
        };
        let puppets = world.tanks().iter().map(puppet).collect();
        kernel.stop_before(Phase::Input).unwrap();
        let mut stage = Self { world, puppets, kernel };
        stage.look();
        stage
    }

    /// Has each agent run the actions of a rule, in which `<out>` is its output link.
    pub(crate) fn decide(&mut self, outputs: &[impl AsRef<str>]) -> Vec<Action> {
        let turn = self.world.turn();
        for (puppet, output) in self.puppets.iter().zip(outputs) {
            let (state, output) =
                ("(state <s> ^superstate nil ^io.output-link <out>)", output.as_ref());
            let rule = format!("sp {{puppet {state} --> (<s> ^turn {turn}) {output}}}");
            puppet.agent.execute(&rule).unwrap();
        }
        self.kernel.run(2, |_| ControlFlow::Break(())).unwrap();
        let read = |puppet: &mut Puppet| {
            let commands = Commands::read(&puppet.agent).unwrap();
            puppet.mistakes = commands.mistakes;
            commands.action.unwrap_or_default()
        };
        self.puppets.iter_mut().map(read).collect()
    }

    /// Lets every agent have its input phase, and reads back what the kernel then holds.
    pub(crate) fn look(&mut self) {
        for puppet in &mut self.puppets {
            puppet.sensors.show(&puppet.agent, &self.world.view(puppet.color).unwrap()).unwrap();
        }
        self.puppets[0].agent.execute("run 1 --phase").unwrap();
        for puppet in &mut self.puppets {
            puppet.read_input();
        }
    }
}

fn constant(value: &Value) -> Json {
    match value {
        Value::String(text) => json!(text),
        Value::Int(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::Id(id) => panic!("{id} is not a constant"),
    }
}

impl Puppet {
    fn read_input(&mut self) {
        let root = Identifier::parse("I2").unwrap();
        let wmes = self.agent.memory(root, usize::MAX, usize::MAX).unwrap().wmes;
        let part = |id, name| {
            &wmes.iter().find(|wme| wme.id == id && wme.attribute == name).unwrap().value
        };
        let mut names = HashMap::from([(root, "@il".to_owned())]);
        self.input.clear();
        for wme in &wmes {
            let value = match wme.value {
                Value::Id(child) => {
                    let name = if wme.id == root {
                        format!("@{}", wme.attribute)
                    } else {
                        format!("@{},{}", part(child, "position"), part(child, "distance"))
                    };
                    assert!(names.insert(child, name.clone()).is_none(), "{name} is shared");
                    json!(name)
                }
                ref other => constant(other),
            };
            let fresh = u8::from(!self.timetags.contains(&wme.timetag));
            self.input.push(json!([names[&wme.id], wme.attribute, value, fresh]));
        }
        self.timetags = wmes.iter().map(|wme| wme.timetag).collect();
    }

    /// The commands on the output link, as the recordings have them.
    pub(crate) fn output(&self) -> Vec<Json> {
        let root = Identifier::parse("I3").unwrap();
        let wmes = self.agent.memory(root, 2, usize::MAX).unwrap().wmes;
        let command = |wme: &soar_sml::inspect::Wme| {
            let (mut command, mut statuses) = (json!({"name": wme.attribute}), Vec::new());
            if wme.value.as_id().is_none() {
                command["constant"] = constant(&wme.value);
            }
            for part in wmes.iter().filter(|part| Some(part.id) == wme.value.as_id()) {
                match part.attribute.as_str() {
                    "status" => statuses.push(part.value.to_string()),
                    name => command[name] = constant(&part.value),
                }
            }
            statuses.sort();
            command["status"] = json!(statuses);
            command
        };
        wmes.iter().filter(|wme| wme.id == root).map(command).collect()
    }
}
