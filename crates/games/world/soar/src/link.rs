//! A Soar agent's links to a world.

use std::fmt;

use eaters_game::{Advice, Game, Link, Problem, Seat, drawing::fit};
use soar_sml::{Agent, Command};

use crate::{
    commands::CommandWriter,
    game::{Turn, World},
    protocol::ERROR,
    shown::ShownInput,
};

/// No more of the input link is shown in a diagnosis.
const SHOWN_COLUMNS: usize = 400;

/// Shows an agent the world's input, and passes on whatever commands it gives.
#[derive(Debug, Default)]
pub struct WorldLink {
    shown: Option<ShownInput>,
    writer: CommandWriter,
    /// The commands of the turn in progress, each with its JSON.
    given: Vec<(Command, serde_json::Value)>,
    /// The commands that await their statuses.
    sent: Vec<Command>,
    /// Whether the world refused the latest command that it answered.
    was_refused: bool,
}

impl Link<World> for WorldLink {
    fn new(_: &World, _: Seat) -> Self {
        Self::default()
    }

    fn write_input(&mut self, agent: &Agent, game: &World, _: Seat) -> soar_sml::Result<()> {
        let link = agent.input();
        // An init empties both links.
        if self.shown.as_ref().is_some_and(|shown| shown.root() != link.root()) {
            *self = Self::default();
        }
        self.shown.get_or_insert_with(|| ShownInput::new(link.root())).show(link, &game.input)?;
        for (command, status) in self.sent.drain(..).zip(game.statuses()) {
            if let Some(status) = status {
                self.was_refused = status == ERROR;
                agent.output().add_status(&command, status)?;
            }
        }
        Ok(())
    }

    fn read_output(
        &mut self,
        agent: &Agent,
        report: &mut dyn FnMut(Problem, &dyn fmt::Display),
    ) -> soar_sml::Result<bool> {
        let output = agent.output();
        for command in output.take_commands() {
            match self.writer.write(output, &command) {
                Ok(json) => self.given.push((command, json)),
                Err(cause) => {
                    let name = command.name();
                    report(
                        Problem::MalformedCommand,
                        &format_args!("the command ^{name} was not sent to the world: it {cause}"),
                    );
                    output.add_status(&command, ERROR)?;
                }
            }
        }
        Ok(!self.given.is_empty())
    }

    fn take_action(&mut self) -> Option<Turn> {
        self.writer = CommandWriter::default();
        let (sent, commands): (Vec<_>, Vec<_>) = self.given.drain(..).unzip();
        self.sent = sent;
        (!commands.is_empty()).then_some(Turn { commands, world: None })
    }

    fn explain(&self, problem: Problem, game: &World, _: Seat) -> Advice {
        let input = game.input.to_attributes();
        let situation = if input.0.is_empty() {
            "Its input link is empty.\n".to_owned()
        } else {
            let input = fit(&input.to_string(), SHOWN_COLUMNS);
            format!("Its input link after turn {}: {input}\n", game.turn())
        };
        let hint = match problem {
            Problem::OperatorNoChange if self.was_refused => {
                Some("the world refused its last command. Correct that first.")
            }
            Problem::OperatorNoChange => Some(
                "an operator stays selected until its proposal stops matching. Input that has not \
                 changed keeps its elements, so the proposal must test something that does change.",
            ),
            Problem::StateNoChange => Some(
                "compare the proposals with the input. If the agent is meant to wait for the world, \
                 put `soar wait-snc on` in its file.",
            ),
            _ => None,
        };
        Advice { situation, hint }
    }
}
