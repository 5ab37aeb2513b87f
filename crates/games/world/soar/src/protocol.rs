//! What a world is asked.

use eaters_game::{Protocol, Refusal, Score, Simulator, drawing::fit};
use eaters_grid::Seed;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    answer::{Answer, Reply},
    game::{Turn, World},
    setup::Setup,
};

/// The `^status` of a command that has not been carried out.
pub(crate) const ERROR: &str = "error";
/// No more of a command, or of the reason for refusing it, is shown in a message.
const SHOWN_COLUMNS: usize = 200;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Message<'a> {
    Reset { seed: u64, settings: &'a Map<String, Value> },
    Commands(&'a [Value]),
}

#[derive(Serialize)]
struct Call<'a> {
    call: &'a str,
    argument: &'a str,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object, such as {\"result\": \"5\"}")]
struct CallAnswer {
    /// A world leaves this out if it has no such function.
    #[serde(default)]
    result: Value,
}

impl CallAnswer {
    fn objection(&self) -> Option<String> {
        match &self.result {
            Value::Null | Value::Number(_) => None,
            Value::String(text) if !text.contains('\0') => None,
            _ => Some("`result` must be a number, or a string with no NUL".to_owned()),
        }
    }
}

/// One line of JSON for each question, and one for its answer.
pub(crate) struct JsonLines;

impl Protocol<World> for JsonLines {
    fn reset(&self, simulator: &mut Simulator, setup: &Setup, seed: Seed) -> Setup {
        let message = Message::Reset { seed: seed.0, settings: &setup.settings };
        let mut begun = setup.clone();
        begun.reset = Some(Reply::new(ask(simulator, &message, 0)));
        begun
    }

    fn act(&self, simulator: &mut Simulator, game: &World, turn: &mut Turn) {
        let mut answer = ask(simulator, &Message::Commands(&turn.commands), turn.commands.len());
        // A replay need not repeat what has stayed the same.
        if let Ok(answer) = &mut answer {
            answer.input.take_if(|input| *input == game.input);
            answer.picture.take_if(|picture| game.picture.as_ref() == Some(picture));
        }
        turn.world = Some(Reply::new(answer));
    }

    fn call(&self, simulator: &mut Simulator, name: &str, argument: &str) -> Option<String> {
        // The simulator remembers a failure, which ends the game with this turn.
        match simulator.ask(&Call { call: name, argument }, CallAnswer::objection).ok()?.result {
            Value::Null => None,
            Value::String(text) => Some(text),
            number => Some(number.to_string()),
        }
    }

    fn refusal(&self, turn: &Turn) -> Option<Refusal> {
        let answer = turn.world.as_ref()?.answer()?;
        let answered = turn.commands.iter().enumerate().zip(answer.statuses());
        let mut refused = answered.filter(|(_, status)| status.as_deref() == Some(ERROR));
        let ((index, first), _) = refused.next()?;
        let first = fit(&first.to_string(), SHOWN_COLUMNS);
        let mut mistake = format!("the world answered the command {first} with ^status {ERROR}");
        if let Some(reason) = answer.reason(index) {
            mistake += &format!(": {}", fit(reason, SHOWN_COLUMNS));
        }
        Some(Refusal { mistake, is_total: refused.count() + 1 == turn.commands.len() })
    }
}

fn ask(
    simulator: &mut Simulator,
    message: &Message<'_>,
    commands: usize,
) -> Result<Answer, eaters_game::WorldFailure> {
    let mut answer = simulator.ask(message, |answer: &Answer| answer.objection(commands))?;
    answer.score = answer.score.map(Score::rounded);
    Ok(answer)
}
