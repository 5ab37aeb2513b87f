//! A game of real Soar agents that give whatever commands a test dictates.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::ControlFlow,
};

use eaters_engine::{Action, Color, Direction, Newcomer, Position, Rules, Seed, Stream, World};
use eaters_soar::{Commands, Mistake, Sensors};
use serde_json::{Value as Json, json};
use soar_sml::{Agent, Identifier, InputRoute, Kernel, Library, Phase, Value};

/// An element of the input link. Objects are named `@il`, `@eater`, `@dx,dy` and `@dx,dy/box`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Element {
    pub(crate) id: String,
    pub(crate) attribute: String,
    pub(crate) value: Json,
    /// Whether its time tag is new in this turn.
    pub(crate) fresh: bool,
}

pub(crate) struct Puppet {
    pub(crate) agent: Agent,
    color: Color,
    sensors: Sensors,
    timetags: HashSet<u64>,
    pub(crate) input: Vec<Element>,
    pub(crate) mistakes: Vec<Mistake>,
}

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) puppets: Vec<Puppet>,
    kernel: Kernel,
}

impl Stage {
    /// An eater that faces north on each `@`.
    pub(crate) fn drawn(drawing: &str) -> Self {
        Self::drawn_with(drawing, Rules::default(), InputRoute::Direct)
    }

    pub(crate) fn drawn_with(drawing: &str, mut rules: Rules, route: InputRoute) -> Self {
        rules.ending = eaters_engine::Ending::NEVER;
        let mut world = World::new(&drawing.parse().unwrap(), rules, Seed(0));
        for _ in drawing.matches('@') {
            world.add_eater(Newcomer::default().facing(Direction::North)).unwrap();
        }
        Self::new(world, route)
    }

    pub(crate) fn new(world: World, route: InputRoute) -> Self {
        let kernel = Kernel::with_input_route(&Library::find().unwrap(), route).unwrap();
        let puppet = |eater: &eaters_engine::Eater| {
            let agent = kernel.create_agent(eater.name()).unwrap();
            agent.execute("soar wait-snc on").unwrap();
            let sensors = Sensors::new(world.seed().dice(Stream::Player(eater.color())));
            Puppet {
                agent,
                color: eater.color(),
                sensors,
                timetags: Default::default(),
                input: Vec::new(),
                mistakes: Vec::new(),
            }
        };
        let puppets = world.eaters().iter().map(puppet).collect();
        kernel.stop_before(Phase::Input).unwrap();
        let mut stage = Self { world, puppets, kernel };
        stage.look();
        stage
    }

    /// Plays a turn in which each agent puts something like `^move.direction east` on its link.
    pub(crate) fn turn(&mut self, outputs: &[&str]) {
        let actions = self.decide(outputs);
        self.step(&actions, |_| None);
    }

    pub(crate) fn decide(&mut self, outputs: &[impl AsRef<str>]) -> Vec<Action> {
        let turn = self.world.turn();
        for (puppet, output) in self.puppets.iter().zip(outputs) {
            let output = output.as_ref();
            let output =
                if output.is_empty() { String::new() } else { format!("(<out> {output})") };
            let state = "(state <s> ^superstate nil ^io.output-link <out>)";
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

    pub(crate) fn step(
        &mut self,
        actions: &[Action],
        landing: impl FnMut(Color) -> Option<Position>,
    ) {
        self.world.step_with_landings(actions, landing);
        self.look();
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

impl Puppet {
    fn read_input(&mut self) {
        let root = Identifier::parse("I2").unwrap();
        let wmes = self.agent.memory(root, usize::MAX, usize::MAX).unwrap().wmes;
        let mut names = HashMap::from([(root, "@il".to_owned())]);
        let mut places = HashMap::new();
        let mut elements = Vec::new();
        for wme in &wmes {
            let id = names[&wme.id].clone();
            let value = match &wme.value {
                Value::Id(child) => {
                    let place = match wme.attribute.parse::<Direction>() {
                        Ok(way) => Some(Position::toward(places[&wme.id], way, 1)),
                        Err(_) => (wme.attribute == "my-location").then(Position::default),
                    };
                    let name = match place {
                        Some(Position { x, y }) => format!("@{x},{y}"),
                        None if wme.id == root => format!("@{}", wme.attribute),
                        None => format!("{id}/{}", wme.attribute),
                    };
                    places.extend(place.map(|place| (*child, place)));
                    assert_eq!(*names.entry(*child).or_insert(name.clone()), name);
                    json!(name)
                }
                Value::String(text) => json!(text),
                Value::Int(number) => json!(number),
                Value::Float(number) => json!(number),
            };
            let fresh = !self.timetags.contains(&wme.timetag);
            elements.push(Element { id, attribute: wme.attribute.clone(), value, fresh });
        }
        assert_eq!(
            names.values().collect::<HashSet<_>>().len(),
            names.len(),
            "a cell is not shared"
        );
        self.timetags = wmes.iter().map(|wme| wme.timetag).collect();
        self.input = elements;
    }

    pub(crate) fn values(&self, id: &str, attribute: &str) -> Json {
        let elements =
            self.input.iter().filter(|element| element.id == id && element.attribute == attribute);
        let mut values: Vec<_> = elements.map(|element| element.value.clone()).collect();
        values.sort_by_key(Json::to_string);
        values.into()
    }

    /// How many elements of each attribute are fresh, as in `content 25, random 1`.
    pub(crate) fn fresh(&self) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        for element in self.input.iter().filter(|element| element.fresh) {
            *counts.entry(&element.attribute).or_default() += 1;
        }
        counts.iter().map(|(name, count)| format!("{name} {count}")).collect::<Vec<_>>().join(", ")
    }

    /// The commands on the output link, sorted, as in `move east complete`.
    pub(crate) fn output(&self) -> Vec<String> {
        let wmes = self.agent.memory(Identifier::parse("I3").unwrap(), 2, usize::MAX).unwrap().wmes;
        let command = |command: &soar_sml::inspect::Wme| {
            let parts = wmes.iter().filter(|part| Some(part.id) == command.value.as_id());
            parts.fold(command.attribute.clone(), |text, part| format!("{text} {}", part.value))
        };
        let mut commands: Vec<_> =
            wmes.iter().filter(|wme| wme.id.to_string() == "I3").map(command).collect();
        commands.sort();
        commands
    }
}
