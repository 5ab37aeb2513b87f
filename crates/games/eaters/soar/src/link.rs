//! A Soar agent's eater.

use std::fmt;

use eaters_engine::{Action, Color, Eater, LastTurn, Motion, Stream, View};
use eaters_game::{Advice, Link, Problem, Seat, Understand};
use soar_sml::{Agent, Schema};

use crate::{
    commands::{Commands, Mistake},
    game::Eaters,
    sensors::Sensors,
    setup::Setup,
};

/// The view in a diagnosis reaches no further than this.
const SHOWN_RADIUS: i32 = 3;

/// The links of one eater, with what a diagnosis needs to know of its latest commands.
#[derive(Debug)]
pub struct EaterLink {
    color: Color,
    sensors: Sensors,
    action: Option<Action>,
    /// Whether the turn being played has a command of this agent's.
    has_acted: bool,
    /// The latest turn with a command of its own, and what came of that command.
    last_result: Option<(u32, LastTurn)>,
    /// The latest command that was not carried out, unless one has been since.
    last_mistake: Option<Mistake>,
}

impl Link<Eaters> for EaterLink {
    const UNDERSTAND: Option<Understand> = Some(crate::commands::understand);

    fn schema(setup: &Setup) -> Option<Schema> {
        Some(crate::schema(&setup.map.board, setup.rules.vision))
    }

    fn new(Eaters(world): &Eaters, seat: Seat) -> Self {
        let color = world.eaters().get(seat.0).map_or(Color::Red, Eater::color);
        let sensors = Sensors::new(world.seed().dice(Stream::Player(color)));
        Self {
            color,
            sensors,
            action: None,
            has_acted: false,
            last_result: None,
            last_mistake: None,
        }
    }

    fn write_input(
        &mut self,
        agent: &Agent,
        Eaters(world): &Eaters,
        _: Seat,
    ) -> soar_sml::Result<()> {
        let Some(view) = world.view(self.color) else { return Ok(()) };
        if std::mem::take(&mut self.has_acted) {
            self.last_result = Some((world.turn(), view.me().last_turn()));
        }
        self.sensors.show(agent, &view)
    }

    fn read_output(
        &mut self,
        agent: &Agent,
        report: &mut dyn FnMut(Problem, &dyn fmt::Display),
    ) -> soar_sml::Result<bool> {
        let commands = Commands::read(agent)?;
        let has_output = commands.action.is_some() || !commands.mistakes.is_empty();
        self.action = commands.action;
        if self.action.is_some() {
            self.last_mistake = None;
        }
        for mistake in commands.mistakes {
            report(problem_of(&mistake), &mistake);
            if self.action.is_none() {
                self.last_mistake = Some(mistake);
            }
        }
        Ok(has_output)
    }

    fn take_action(&mut self) -> Option<Action> {
        self.has_acted = self.action.is_some();
        self.action.take()
    }

    fn explain(&self, problem: Problem, Eaters(world): &Eaters, _: Seat) -> Advice {
        let Some(view) = world.view(self.color) else { return Advice::default() };
        let (event, hint) = self.cause_and_hint(problem);
        let event = event.map(|event| event + "\n").unwrap_or_default();
        let position = view.me().position();
        let situation = format!("{event}What it sees from {position}:\n{}", drawn(&view));
        Advice { situation, hint: Some(hint) }
    }
}

impl EaterLink {
    /// What in the game led to the stall, if anything did, and what to do about it.
    fn cause_and_hint(&self, problem: Problem) -> (Option<String>, &'static str) {
        let result =
            self.last_result.map(|(turn, result)| (turn, result.action.motion, result.bumped));
        match (problem, &self.last_mistake, result) {
            (Problem::OperatorTie | Problem::OperatorConflict, ..) => (
                None,
                "the eater gives no command until one operator is selected, so every set of \
                 proposals needs preferences that leave exactly one, or only indifferent ones.",
            ),
            (_, Some(mistake), _) => (
                Some(format!(
                    "Its last command was not carried out, so nothing changed: {mistake}."
                )),
                "correct that command. `eaters check` may point to the rule.",
            ),
            (Problem::OperatorNoChange, _, Some((turn, Some(motion), true))) => {
                let verb = if let Motion::Jump(_) = motion { "jumped" } else { "walked" };
                let way = motion.direction();
                let event = format!(
                    "On turn {turn} it {verb} {way} into a wall, which changes neither ^x, ^y nor \
                     any ^content."
                );
                let hint =
                    "propose a step only if the cell that it leads to has `^content <> wall`.";
                (Some(event), hint)
            }
            (Problem::OperatorNoChange, _, Some((turn, ..))) => (
                Some(format!("Its command of turn {turn} was carried out.")),
                "an operator stays selected until its proposal stops matching. Have the proposal \
                 test something that its step changes, such as a cell's ^content.",
            ),
            (Problem::OperatorNoChange, ..) => (
                None,
                "an operator needs a rule that tests for it and puts a command, such as \
                 `^move.direction north`, on the output link.",
            ),
            (Problem::StateNoChange, _, Some(_)) => (
                None,
                "propose something for every situation, such as a move to an empty cell when no \
                 food adjoins.",
            ),
            (Problem::StateNoChange, ..) => (
                None,
                "it has given no command yet. `eaters check` finds conditions that the input link can \
                 never meet.",
            ),
            _ => (
                None,
                "to move, an operator's rule must put a command, such as `^move.direction north`, on the output link.",
            ),
        }
    }
}

pub(crate) fn problem_of(mistake: &Mistake) -> Problem {
    match mistake {
        Mistake::Unknown(_) => Problem::UnknownCommand,
        Mistake::Constant { .. } => Problem::ConstantCommand,
        Mistake::SecondMove(_) => Problem::SecondCommand,
        _ => Problem::MalformedCommand,
    }
}

fn drawn(view: &View<'_>) -> String {
    let radius = view.radius().min(SHOWN_RADIUS);
    let mut key = ["# wall   . empty   @ eater", "n normalfood   b bonusfood"].into_iter();
    let row = |dy| {
        let cells = (-radius..=radius).filter_map(|dx| view.at(dx, dy));
        let cells: String = cells.map(|sight| sight.glyph()).collect();
        format!("  {cells}{}\n", key.next().map(|key| format!("     {key}")).unwrap_or_default())
    };
    (-radius..=radius).map(row).collect()
}
