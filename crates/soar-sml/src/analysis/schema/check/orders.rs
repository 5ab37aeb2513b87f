//! Commands that are written in one place, and copied to the output link by a general rule.
//!
//! The tutorial's tanks work so. An operator carries `^actions.move.direction forward`, and one rule
//! rebuilds whatever is under `^actions` on the link. That rule is followed once for each command
//! that it could send, so that the parameters of one are not taken for those of another.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::rule::{Make, Pattern, Rule, Test};
use crate::schema::flow::{self, Flow, OUTPUT_LINK, Scope, Symbol, Symbols, Wanted};
use crate::schema::shape::{Schema, Shape, Type};

/// What the agent's own objects stand for, once they are copied to the output link.
#[derive(Default)]
pub(super) struct Orders<'a> {
    /// Each object and attribute that is copied to the link, as a command of that name.
    sent: HashSet<(Symbol<'a>, &'a str)>,
    /// The shapes of the commands that take their parameters from each object.
    shapes: HashMap<Symbol<'a>, BTreeSet<Shape>>,
}

impl<'a> Orders<'a> {
    pub(super) fn of(schema: &'a Schema, flow: &Flow<'a>, rules: &'a [Rule]) -> Self {
        let mut orders = Self::default();
        for (index, rule) in rules.iter().enumerate() {
            if rule.additions().all(|make| make.attribute.as_variable().is_none()) {
                continue;
            }
            let scope = flow.scope(index, rule);
            let link = Symbols::from([OUTPUT_LINK]);
            for make in rule.additions().filter(|make| scope.get(&*make.id) == Some(&link)) {
                for name in
                    flow::evaluate(&make.attribute, &scope).into_iter().filter_map(Symbol::word)
                {
                    let scope = match make.attribute.as_variable() {
                        Some(variable) => &flow.scope_where(index, rule, variable, name),
                        None => &scope,
                    };
                    // A variable that can have no value shows that the rule never sends this command.
                    if scope.values().all(|symbols| !symbols.is_empty()) {
                        orders.note_sender(flow, rule, make, name, scope);
                        orders.note_parameters(schema, rule, make, name, scope);
                    }
                }
            }
        }
        orders
    }

    /// Whether this attribute of an object is copied to the link as a command.
    pub(super) fn is_sent(&self, object: Symbol<'a>, attribute: &'a str) -> bool {
        self.sent.contains(&(object, attribute))
    }

    /// The shapes of the commands that take their parameters from an object, if there are any.
    pub(super) fn shapes(&self, object: Symbol<'a>) -> Option<Vec<Shape>> {
        self.shapes.get(&object).map(|shapes| shapes.iter().copied().collect())
    }

    /// Notes the objects among whose elements an action finds a whole command.
    fn note_sender(
        &mut self,
        flow: &Flow<'a>,
        rule: &'a Rule,
        make: &Make,
        name: &'a str,
        scope: &Scope<'a>,
    ) {
        let Some(source) = source_of(rule, make) else { return };
        let is_limited = |pattern: &Pattern| {
            pattern != source
                && pattern
                    .variables()
                    .any(|variable| Some(variable) == make.attribute.as_variable())
        };
        // A rule may as well take the value for one parameter, and build the command itself.
        let is_copied = |copy: &Make| {
            source_of(rule, copy)
                .is_some_and(|inner| inner.id_variable() == source.value_variable())
        };
        let takes_value_whole =
            make.value.as_variable() == source.value_variable() || rule.additions().any(is_copied);
        if rule.patterns().any(is_limited) || !takes_value_whole {
            return;
        }
        for object in made(flow::owners(source, scope)) {
            if !flow.added_to(object, Wanted::Named(name)).is_empty() {
                self.sent.insert((object, name));
            }
        }
    }

    /// Notes the objects that an action sends as the command of this name, or whose elements its
    /// rule copies to that command.
    fn note_parameters(
        &mut self,
        schema: &Schema,
        rule: &'a Rule,
        make: &'a Make,
        name: &str,
        scope: &Scope<'a>,
    ) {
        let commands = &schema.describe(Schema::OUTPUT_LINK).attributes;
        let known = commands.iter().find(|command| command.name == name);
        let Some(Type::Object(shape)) = known.map(|command| &command.value) else { return };
        let Some(command) = make.value.as_variable() else { return };

        let mut objects = Symbols::new();
        if rule.binds(command) {
            objects.extend(flow::evaluate(&make.value, scope));
        }
        for copy in rule.additions().filter(|copy| copy.id == command) {
            if let Some(source) = source_of(rule, copy) {
                objects.extend(flow::owners(source, scope));
            }
        }
        for object in made(objects) {
            self.shapes.entry(object).or_default().insert(*shape);
        }
    }
}

/// The condition that matches the attribute which an action then writes somewhere else.
fn source_of<'r>(rule: &'r Rule, make: &Make) -> Option<&'r Pattern> {
    let attribute = make.attribute.as_variable()?;
    rule.patterns()
        .find(|pattern| Test::variables(&pattern.attribute).any(|bound| bound == attribute))
}

/// The objects among these that the agent's own rules create.
fn made(symbols: Symbols<'_>) -> impl Iterator<Item = Symbol<'_>> {
    symbols.into_iter().filter(|symbol| matches!(symbol, Symbol::Made(..)))
}
