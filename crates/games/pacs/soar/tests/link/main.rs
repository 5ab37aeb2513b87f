//! The links, as a real agent's working memory holds them.

mod input;
mod output;
mod text;

use std::ops::ControlFlow;

use pacs_engine::{Game, Seat};
use pacs_soar::{Commands, Mistake, Sensors};
use soar_sml::{Agent, Kernel, Library, Phase, Value};

/// An agent in the first seat.
struct Table {
    kernel: Kernel,
    agent: Agent,
    game: Game,
    sensors: Sensors,
    commands: Commands,
}

impl Table {
    fn new(board: &str) -> Self {
        let kernel = Kernel::new(&Library::find().unwrap()).unwrap();
        let agent = kernel.create_agent("first").unwrap();
        kernel.stop_before(Phase::Input).unwrap();
        agent.execute("soar wait-snc on").unwrap();
        let mut table = Self {
            kernel,
            agent,
            game: board.parse().unwrap(),
            sensors: Sensors::new(),
            commands: Commands::new(),
        };
        table.show();
        table
    }

    fn show(&mut self) {
        let (view, turn) = (self.game.view(Seat::First), self.game.state().turns_played() + 1);
        self.sensors.show(&self.agent, self.game.maze(), &view, turn).unwrap();
        self.commands = Commands::new();
        self.decide();
    }

    fn decide(&self) {
        self.kernel.run(1, |_| ControlFlow::Continue(())).unwrap();
    }

    /// Has a rule put `actions` on the output link, which is `<out>`.
    fn give(&mut self, actions: &str) -> Vec<Mistake> {
        // Soar ignores a rule that is like another in all but name.
        let name = self.agent.decisions().unwrap();
        let actions = format!("{actions} (<s> ^gave {name})");
        let rule = format!("sp {{give*{name} (state <s> ^io.output-link <out>) --> {actions}}}");
        self.agent.execute(&rule).unwrap();
        self.decide();
        let view = self.game.view(Seat::First);
        let mistakes = self.commands.read(&self.agent, self.game.maze(), &view).unwrap();
        self.sensors.show_orders(&self.agent, &self.commands).unwrap();
        self.decide();
        mistakes
    }

    /// Plays the agent's orders against this answer.
    fn play(&mut self, answer: &str) {
        let theirs = self.game.parse_answer(Seat::Second, Some(answer));
        self.game.play(&[self.commands.orders().into(), theirs]);
        self.show();
    }

    /// The values at a dotted path under `^io`, sorted and joined by spaces.
    fn io(&self, path: &str) -> String {
        let mut values = vec![Value::Id(self.agent.goal_stack().unwrap()[0].state)];
        for attribute in ["io"].into_iter().chain(path.split('.')) {
            let ids = values.iter().filter_map(Value::as_id);
            let wmes = ids.flat_map(|id| self.agent.memory(id, 1, usize::MAX).unwrap().wmes);
            values = wmes.filter(|wme| wme.attribute == attribute).map(|wme| wme.value).collect();
        }
        let mut words: Vec<_> = values.iter().map(Value::to_string).collect();
        words.sort();
        words.join(" ")
    }

    #[track_caller]
    fn assert_input(&self, expected: &[(&str, &str)]) {
        for (path, values) in expected {
            assert_eq!(self.io(&format!("input-link.{path}")), *values, "{path}");
        }
    }
}
