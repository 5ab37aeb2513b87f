//! A Soar agent's tank.

use std::fmt;

use eaters_game::{Advice, Link, Problem, Seat, Understand};
use soar_sml::{Agent, Schema};
use tanksoar_engine::{Action, Color, Object, Side, Tank, View};

use crate::{
    commands::{Commands, Mistake},
    game::TankSoar,
    sensors::Sensors,
    setup::Setup,
};

/// The links of one tank. A turn lasts until it gives output, or for its `max-nil-output-cycles`.
#[derive(Debug)]
pub struct TankLink {
    color: Color,
    sensors: Sensors,
    action: Option<Action>,
    /// The decisions that it may still take in this turn without output, once it has taken one.
    patience: Option<u64>,
    /// The latest turn with a command of its own, and that command.
    last_action: Option<(u32, Action)>,
    /// The number of turns played.
    turn: u32,
    /// The latest command that was not carried out, unless one has been since.
    last_mistake: Option<Mistake>,
}

impl Link<TankSoar> for TankLink {
    const UNDERSTAND: Option<Understand> = Some(crate::commands::understand);

    fn schema(_: &Setup) -> Option<Schema> {
        Some(crate::schema())
    }

    fn new(TankSoar(world): &TankSoar, seat: Seat) -> Self {
        let color = world.tanks().get(seat.0).map_or(Color::Red, Tank::color);
        Self {
            color,
            sensors: Sensors::new(world.seed(), color),
            action: None,
            patience: None,
            last_action: None,
            turn: world.turn(),
            last_mistake: None,
        }
    }

    fn write_input(
        &mut self,
        agent: &Agent,
        TankSoar(world): &TankSoar,
        _: Seat,
    ) -> soar_sml::Result<()> {
        self.turn = world.turn();
        world.view(self.color).map_or(Ok(()), |view| self.sensors.show(agent, &view))
    }

    fn read_output(
        &mut self,
        agent: &Agent,
        report: &mut dyn FnMut(Problem, &dyn fmt::Display),
    ) -> soar_sml::Result<bool> {
        if agent.output().take_additions() == 0 {
            let patience = self.patience.map_or_else(|| agent.max_nil_output_cycles(), Ok)?;
            self.patience = Some(patience.saturating_sub(1));
            return Ok(patience <= 1);
        }
        let commands = Commands::read(agent)?;
        for mistake in &commands.mistakes {
            report(problem_of(mistake), mistake);
        }
        self.action = commands.action;
        if let Some(action) = self.action {
            self.last_action = Some((self.turn + 1, action));
            self.last_mistake = None;
        } else {
            self.last_mistake = commands.mistakes.into_iter().next();
        }
        Ok(true)
    }

    fn take_action(&mut self) -> Option<Action> {
        self.patience = None;
        self.action.take()
    }

    fn explain(&self, problem: Problem, TankSoar(world): &TankSoar, _: Seat) -> Advice {
        let Some(view) = world.view(self.color) else { return Advice::default() };
        let last = match (&self.last_mistake, self.last_action) {
            (Some(mistake), _) => format!("Its last command was not carried out: {mistake}.\n"),
            (None, Some((turn, action))) => {
                format!("Its last command, on turn {turn}: {action}.\n")
            }
            (None, None) => String::new(),
        };
        let situation = format!("{last}{}\n", describe_senses(&view));
        Advice { situation, hint: Some(self.hint(problem)) }
    }
}

impl TankLink {
    fn hint(&self, problem: Problem) -> &'static str {
        match (problem, &self.last_mistake, self.last_action) {
            (Problem::Halt, ..) => "a game ends by itself, so a tank has no need of (halt).",
            (Problem::Interrupt, ..) => {
                "`eaters lab` pauses at an interrupt, so that you can look at the agent and go on."
            }
            (Problem::OperatorTie | Problem::OperatorConflict, ..) => {
                "in each goal, the proposals need preferences that leave exactly one operator, or \
                 only indifferent ones."
            }
            (_, Some(_), _) => {
                "correct that command. `eaters check --game tanksoar` may point to the rule."
            }
            (Problem::OperatorNoChange, _, Some(_)) => {
                "an operator stays selected until its proposal stops matching. All of ^blocked is \
                 replaced after a move or a rotation, and ^missiles after a shot."
            }
            (Problem::StateNoChange, ..) => {
                "propose something for every situation that a state can be in. To wait, give \
                 `^move.direction none`."
            }
            _ => {
                "an operator needs a rule that puts a command on the output link, or if it is a \
                 goal, proposals for its substate. To wait, give `^move.direction none`."
            }
        }
    }
}

pub(crate) fn problem_of(mistake: &Mistake) -> Problem {
    match mistake {
        Mistake::Unknown(_) => Problem::UnknownCommand,
        Mistake::Constant { .. } => Problem::ConstantCommand,
        Mistake::Second(_) | Mistake::MoveWithRotation => Problem::SecondCommand,
        _ => Problem::MalformedCommand,
    }
}

/// The sensors that a tank's goals depend on as a rule.
fn describe_senses(view: &View<'_>) -> String {
    let sides = |holds: &dyn Fn(Side) -> bool| {
        let sides: Vec<_> =
            Side::ALL.into_iter().filter(|&side| holds(side)).map(Side::name).collect();
        if sides.is_empty() { "nowhere".to_owned() } else { sides.join(" and ") }
    };
    let me = view.me();
    let radar = match view.radar().find(|echo| matches!(echo.object, Object::Tank(_))) {
        Some(tank) => format!("a tank {} at {}", tank.column.name(), tank.distance),
        None if me.has_radar_on() => "no tank".to_owned(),
        None => "off".to_owned(),
    };
    format!(
        "At {}, facing {}, it has energy {} and missiles {}. Blocked: {}. Incoming: {}. Sound: {}. \
         Radar: {radar}.",
        me.position(),
        me.facing(),
        me.energy(),
        me.missiles(),
        sides(&|side| view.is_blocked(side)),
        sides(&|side| view.has_incoming(side)),
        view.sound().map_or("silent", Side::name),
    )
}
