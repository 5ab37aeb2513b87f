//! A Soar agent's team of pacs.

use std::fmt;

use eaters_game::{Advice, Game, Link, Problem, Seat, Understand};
use pacs_ai::{Effort, Tracker};
use pacs_engine::{Maze, View};
use soar_sml::{Agent, Schema, inspect::Impasse};

use crate::{
    action::Action,
    commands::{Commands, Mistake},
    game::Pacs,
    sensors::Sensors,
    setup::Setup,
};

/// An agent is looked at, to see whether it has anything left to do, each time that it has taken
/// this many decisions without giving an order.
const QUIET_DECISIONS: u32 = 4;

/// The links of one player's team of pacs.
#[derive(Debug)]
pub struct PacsLink {
    maze: Maze,
    view: View,
    sensors: Sensors,
    commands: Commands,
    /// The tracker, if the agent reads beliefs, and the number of turns that it has taken in.
    tracker: Option<(Tracker, u32)>,
    /// The generation of the input link when the agent's rules were last searched for a `^belief`.
    generation: Option<u64>,
    quiet_decisions: u32,
    has_finished: bool,
    /// While it waits for its opponent: whether its own rules had asked for `wait-snc`.
    waiting: Option<bool>,
    /// The latest command that was not carried out, unless one has been since.
    last_mistake: Option<Mistake>,
}

impl Link<Pacs> for PacsLink {
    const UNDERSTAND: Option<Understand> = Some(crate::commands::understand);

    fn schema(_: &Setup) -> Option<Schema> {
        Some(crate::schema())
    }

    fn new(game: &Pacs, seat: Seat) -> Self {
        Self {
            maze: game.maze().clone(),
            view: game.view(seat),
            sensors: Sensors::new(),
            commands: Commands::new(),
            tracker: None,
            generation: None,
            quiet_decisions: 0,
            has_finished: false,
            waiting: None,
            last_mistake: None,
        }
    }

    fn write_input(&mut self, agent: &Agent, game: &Pacs, seat: Seat) -> soar_sml::Result<()> {
        if self.waiting.take() == Some(false) {
            agent.execute("soar wait-snc off")?;
        }
        self.commands = Commands::new();
        self.quiet_decisions = 0;
        self.has_finished = false;
        self.view = game.view(seat);
        self.sensors.show(agent, &self.maze, &self.view, game.state().turns_played() + 1)?;
        self.track(agent, game, seat)
    }

    fn read_output(
        &mut self,
        agent: &Agent,
        report: &mut dyn FnMut(Problem, &dyn fmt::Display),
    ) -> soar_sml::Result<bool> {
        if self.has_finished {
            return self.wait(agent).map(|()| true);
        }
        let before = self.commands.count();
        let mistakes = self.commands.read(agent, &self.maze, &self.view)?;
        for mistake in &mistakes {
            report(problem_of(mistake), mistake);
        }
        if self.commands.count() > before {
            self.quiet_decisions = 0;
            self.last_mistake = None;
            self.sensors.show_orders(agent, &self.commands)?;
        } else {
            self.quiet_decisions += 1;
            self.last_mistake = mistakes.into_iter().last().or(self.last_mistake.take());
        }
        let is_due =
            self.quiet_decisions > 0 && self.quiet_decisions.is_multiple_of(QUIET_DECISIONS);
        self.has_finished = self.commands.cover(&self.view) || (is_due && is_idle(agent)?);
        Ok(self.has_finished)
    }

    fn take_action(&mut self) -> Option<Action> {
        (self.commands.count() > 0).then(|| self.commands.orders().into())
    }

    fn explain(&self, problem: Problem, _: &Pacs, _: Seat) -> Advice {
        let hint = match (problem, &self.last_mistake) {
            (Problem::OperatorTie | Problem::OperatorConflict, _) => {
                "operators for different pacs compete too, so make them indifferent (=) to each other."
            }
            (_, Some(mistake)) => {
                return Advice {
                    situation: format!("Its last command was not carried out: {mistake}.\n"),
                    hint: Some(
                        "correct that command. `eaters check --game pacs` may point to the rule.",
                    ),
                };
            }
            (Problem::OperatorNoChange, _) => {
                "an operator stays selected until its proposal stops matching. Have the proposal \
                 test the pac's `^order none`, and another rule put a command on the output link."
            }
            (Problem::StateNoChange, _) => {
                "propose something, if only ^wait, for each ^pac that has `^order none`. Look for a \
                 typo in its proposals, or run `eaters check --game pacs` on it."
            }
            _ => "to move a pac, put ^move on the output link, with its ^id and a ^direction.",
        };
        Advice { situation: String::new(), hint: Some(hint) }
    }
}

impl PacsLink {
    /// Beliefs cost far more than the rest of the link, so only an agent that reads them gets them.
    fn track(&mut self, agent: &Agent, game: &Pacs, seat: Seat) -> soar_sml::Result<()> {
        let generation = agent.input().generation();
        let turn = game.turn();
        let is_fresh = self.generation.replace(generation) != Some(generation);
        let tracker = match self.tracker.take() {
            Some((tracker, turns)) if turns == turn => tracker,
            Some((mut tracker, turns)) if turns + 1 == turn => {
                tracker.update(&game.last_answers()[Pacs::side(seat).index()].orders, &self.view);
                tracker
            }
            None if !is_fresh
                || !agent.rules()?.iter().any(|rule| rule.tests_attribute("belief")) =>
            {
                return Ok(());
            }
            _ => Tracker::new(&self.maze, &self.view, Effort::Full),
        };
        let (tracker, _) = self.tracker.insert((tracker, turn));
        self.sensors.show_belief(agent, &self.maze, tracker.belief())
    }

    /// Both agents run for as long as either thinks. One that has finished would meanwhile sink a
    /// substate deeper with each decision, so Soar is told to let it wait. Any command that it
    /// gives now is left for the next turn.
    fn wait(&mut self, agent: &Agent) -> soar_sml::Result<()> {
        if self.waiting.is_none() {
            self.waiting = Some(agent.execute("soar wait-snc")?.trim_end().ends_with("on"));
            agent.execute("soar wait-snc on")?;
        }
        Ok(())
    }
}

/// Whether it has no operator, nor any for the substate that this gave rise to.
fn is_idle(agent: &Agent) -> soar_sml::Result<bool> {
    let goals = agent.goal_stack()?;
    let empty = goals.iter().rev().take_while(|goal| goal.impasse == Some(Impasse::StateNoChange));
    Ok(empty.count() >= 2)
}

fn problem_of(mistake: &Mistake) -> Problem {
    match mistake {
        Mistake::Unknown(_) => Problem::UnknownCommand,
        Mistake::Constant { .. } => Problem::ConstantCommand,
        Mistake::SecondOrder { .. } => Problem::SecondCommand,
        _ => Problem::MalformedCommand,
    }
}
