//! An agent's commands, as the JSON that a world is sent.

use serde_json::{Map, Number, Value as Json, map::Entry};
use soar_sml::{Command, OutputLink, Value};

const MAX_DEPTH: usize = 32;
const MAX_TURN_MIB: usize = 1;
/// About how many bytes of JSON an element takes, beside its attribute and any string.
const ELEMENT_BYTES: usize = 8;

/// Why a command cannot be sent. It displays as what is said of the command.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unsendable {
    #[error("leads back to itself, or is more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("brings the turn's commands to more than {MAX_TURN_MIB} MiB")]
    TooLarge,
    #[error("has a number that is not finite")]
    NotFinite,
}

/// Writes the commands of one turn. An object that is reached by two paths is written twice, so a
/// small command can stand for a vast one, and the writing has to be bounded.
#[derive(Debug, Default)]
pub(crate) struct CommandWriter {
    bytes: usize,
}

impl CommandWriter {
    /// The command as an object with one key, such as `{"go": {"to": "garden"}}`.
    pub(crate) fn write(
        &mut self,
        output: OutputLink<'_>,
        command: &Command,
    ) -> Result<Json, Unsendable> {
        let value = self.element(output, command.name(), command.value(), 0)?;
        Ok(Map::from_iter([(command.name().to_owned(), value)]).into())
    }

    fn element(
        &mut self,
        output: OutputLink<'_>,
        attribute: &str,
        value: &Value,
        depth: usize,
    ) -> Result<Json, Unsendable> {
        self.bytes += ELEMENT_BYTES + attribute.len() + value.as_str().map_or(0, str::len);
        if self.bytes > MAX_TURN_MIB << 20 {
            return Err(Unsendable::TooLarge);
        }
        let id = match value {
            Value::Int(number) => return Ok((*number).into()),
            Value::Float(number) => {
                return Ok(Number::from_f64(*number).ok_or(Unsendable::NotFinite)?.into());
            }
            Value::String(text) => return Ok(text.as_str().into()),
            Value::Id(_) if depth == MAX_DEPTH => return Err(Unsendable::TooDeep),
            Value::Id(id) => *id,
        };
        let mut object = Map::new();
        for (attribute, value) in output.attributes(id) {
            let value = self.element(output, &attribute, &value, depth + 1)?;
            add(&mut object, attribute, value);
        }
        Ok(object.into())
    }
}

/// Gives an attribute one more value. Several make a list.
fn add(object: &mut Map<String, Json>, attribute: String, value: Json) {
    match object.entry(attribute) {
        Entry::Vacant(entry) => {
            entry.insert(value);
        }
        Entry::Occupied(mut entry) => match entry.get_mut() {
            Json::Array(values) => values.push(value),
            first => *first = vec![first.take(), value].into(),
        },
    }
}
