//! Commands that the environment will not understand.
//!
//! What a rule writes in so many words is held to the schema, whether it writes on the link or on
//! an object that another rule copies there. A single word that it takes from elsewhere might never
//! really reach the link, so that is reported only if it looks like a typo.

use eaters_wording::{list, nearest};

use super::{Checker, Fault};
use crate::kernel::value::Value;
use crate::rule::{Make, Rule, Term};
use crate::schema::finding::FindingKind;
use crate::schema::flow::{self, OUTPUT_LINK, Scope, Symbol, Wanted};
use crate::schema::shape::{Attribute, Schema, Shape, Type};

impl<'a> Checker<'a> {
    pub(super) fn actions(&self, index: usize, rule: &'a Rule) -> Vec<Fault> {
        let scope = self.flow.scope(index, rule);
        let mut faults = Vec::new();
        for make in rule.makes() {
            let Some(owners) = scope.get(make.id.as_str()) else { continue };
            let only_owner = if owners.len() == 1 { owners.first().copied() } else { None };
            faults.extend(only_owner.and_then(|owner| self.misplaced_command(owner, make)));
            let names =
                flow::evaluate(&make.attribute, &scope).into_iter().filter_map(Symbol::word);
            for name in names {
                let is_sent = |owner: &Symbol<'a>| self.orders.is_sent(*owner, name);
                let owner = if make.preference.proposes() && owners.iter().any(is_sent) {
                    OUTPUT_LINK
                } else if let Some(owner) = only_owner {
                    owner
                } else {
                    continue;
                };
                faults.extend(self.element(index, rule, make, (owner, name), &scope));
            }
        }
        faults
    }

    /// The faults of an action that gives `owner` an attribute of this name.
    fn element(
        &self,
        index: usize,
        rule: &'a Rule,
        make: &'a Make,
        (owner, name): (Symbol<'a>, &'a str),
        scope: &Scope<'a>,
    ) -> Vec<Fault> {
        let shapes = self.orders.shapes(owner).unwrap_or_else(|| self.flow.output_shapes(owner));
        let known: Vec<_> = self.known(&shapes).filter(|known| known.name == name).collect();
        let mut faults = Vec::new();
        if known.is_empty() && owner == OUTPUT_LINK {
            faults.extend(self.unknown_command(name, make));
        } else if known.is_empty() {
            faults.extend(self.unknown_parameter(name, owner, &shapes));
        } else if make.preference.proposes() && make.attribute.as_str().is_some() {
            faults.extend(self.wrong_values(&known, make, scope));
            faults.extend(unbound_value(rule, &known, make));
            faults.extend(self.missing_parameter(index, rule, known[0], make, scope));
        }
        faults
    }

    fn known(&self, shapes: &[Shape]) -> impl Iterator<Item = &'a Attribute> {
        shapes.iter().flat_map(|shape| &self.schema.describe(*shape).attributes)
    }

    fn misplaced_command(&self, owner: Symbol<'a>, make: &Make) -> Option<Fault> {
        let name = make.attribute.as_str()?;
        let is_on = |link| self.known(&[link]).any(|known| known.name == name);
        let is_misplaced = matches!(owner, Symbol::Part(Schema::INPUT_LINK, _))
            && is_on(Schema::OUTPUT_LINK)
            && !is_on(Schema::INPUT_LINK);
        let message =
            format!("^{name} is put on the input link, but commands go on the output link");
        is_misplaced.then(|| Fault::attribute(FindingKind::MalformedCommand, name, message, None))
    }

    fn unknown_command(&self, name: &'a str, make: &Make) -> Option<Fault> {
        let commands = || self.known(&[Schema::OUTPUT_LINK]).map(|known| known.name.as_str());
        let meant = nearest(name, commands());
        let is_written = make.attribute.as_str().is_some();
        let is_reported = if make.preference.proposes() {
            meant.is_some() || (is_written && !self.flow.is_open(OUTPUT_LINK))
        } else {
            // Removing an unknown command is no further mistake.
            is_written && !self.has(OUTPUT_LINK, name)
        };
        let message = match meant {
            Some(_) => format!("^{name} is not a command"),
            None => format!("^{name} is not a command; there are {}", list(commands(), "and")),
        };
        is_reported.then(|| Fault::attribute(FindingKind::UnknownCommand, name, message, meant))
    }

    /// An attribute of the agent's own is welcome, unless it stands in for one that is missing.
    fn unknown_parameter(
        &self,
        name: &str,
        command: Symbol<'a>,
        shapes: &[Shape],
    ) -> Option<Fault> {
        let missing =
            self.known(shapes).filter(|known| known.required && !self.has(command, &known.name));
        let meant =
            missing.map(|known| known.name.as_str()).find(|known| resembles(name, known))?;
        let message = format!("this command takes no ^{name}");
        Some(Fault::attribute(FindingKind::UnknownAttribute, name, message, Some(meant)))
    }

    fn missing_parameter(
        &self,
        index: usize,
        rule: &Rule,
        command: &'a Attribute,
        make: &'a Make,
        scope: &Scope<'a>,
    ) -> Option<Fault> {
        let Type::Object(shape) = command.value else { return None };
        let made = Symbol::Made(index, make.value.as_variable()?);
        if !flow::evaluate(&make.value, scope).contains(&made) {
            return None;
        }
        let given = self.flow.added_to(made, Wanted::Passing(&|_| true));
        // A rule that can never match gives nothing, but that is a fault of its conditions.
        let own = rule.makes().filter(|other| Some(other.id.as_str()) == make.value.as_variable());
        let names = given.iter().map(|(name, _)| name.word());
        let names: Vec<_> = names.chain(own.map(|other| other.attribute.as_str())).collect();
        let is_given =
            |known: &str| names.iter().any(|name| name.is_none_or(|name| resembles(name, known)));
        let missing =
            self.known(&[shape]).find(|known| known.required && !is_given(&known.name))?;
        let message = format!("^{} needs a ^{}", command.name, missing.name);
        Some(Fault::attribute(FindingKind::MalformedCommand, &command.name, message, None))
    }

    fn wrong_values(&self, known: &[&Attribute], make: &'a Make, scope: &Scope<'a>) -> Vec<Fault> {
        let Attribute { name, value: expected, .. } = known[0];
        let values: Vec<_> = match &make.value {
            Term::Constant(value) => vec![value.clone()],
            copied => {
                let words = flow::evaluate(copied, scope).into_iter().filter_map(Symbol::word);
                words.map(|word| Value::String(word.to_owned())).collect()
            }
        };
        let wrong = values
            .into_iter()
            .filter(|value| !known.iter().any(|known| admits(&known.value, value)));
        let faults = wrong.filter_map(|value| {
            let meant = match (expected, value.as_str()) {
                (Type::OneOf(words) | Type::AnyCaseOf(words), Some(word)) => {
                    nearest(word, words.iter().map(String::as_str))
                }
                _ => None,
            };
            let written = Term::Constant(value.clone());
            if meant.is_none() && written != make.value {
                return None;
            }
            let message =
                format!("^{name} cannot be {written}; it takes {}", expected.in_words(""));
            let Type::Object(shape) = expected else {
                return Some(Fault::value(value.to_string(), message, meant));
            };
            let parameter = self.known(&[*shape]).find(|known| admits(&known.value, &value));
            let meant = parameter.map(|parameter| format!("{name}.{} {written}", parameter.name));
            Some(Fault::attribute(FindingKind::MalformedCommand, name, message, meant.as_deref()))
        });
        faults.collect()
    }

    fn has(&self, object: Symbol<'a>, name: &'a str) -> bool {
        !self.flow.added_to(object, Wanted::Named(name)).is_empty()
    }
}

/// Soar makes a new identifier of a variable that no condition binds.
fn unbound_value(rule: &Rule, known: &[&Attribute], make: &Make) -> Option<Fault> {
    let variable = make.value.as_variable()?;

    let takes_objects =
        known.iter().any(|known| matches!(known.value, Type::Object(_) | Type::Any));
    let name = &known[0].name;
    let message = format!("^{name} gets a new identifier, since no condition binds {}", make.value);
    (!rule.binds(variable) && !takes_objects)
        .then(|| Fault::attribute(FindingKind::MalformedCommand, name, message, None))
}

fn resembles(written: &str, known: &str) -> bool {
    known.starts_with(written) || nearest(written, [known]).is_some()
}

fn admits(expected: &Type, value: &Value) -> bool {
    match (expected, value) {
        (Type::OneOf(words), Value::String(word)) => words.contains(word),
        (Type::AnyCaseOf(words), Value::String(word)) => {
            words.iter().any(|known| known.eq_ignore_ascii_case(word))
        }
        (Type::Int, Value::Int(_))
        | (Type::Float, Value::Int(_) | Value::Float(_))
        | (Type::String, Value::String(_))
        | (Type::Any, _) => true,
        _ => false,
    }
}
