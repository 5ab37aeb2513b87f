//! Everything that each variable could be bound to, in any run.
//!
//! All states are merged into one, as are all the objects that one variable of one rule creates.
//! The rules are then applied to this small memory until it stops growing. Nothing is ever removed,
//! so what it lacks the agent can never have, and a test for that is sure to fail.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use rustc_hash::FxHashMap;

use super::shape::{DIRECTIONS, Schema, Shape, Type};
use crate::kernel::value::Value;
use crate::rule::sample::Sample;
use crate::rule::{Pattern, Relation, Rule, Term, Test};

/// How many elements may be read and written, and how many more for each rule. Rules that copy
/// whole states, as look-ahead does, mix everything with everything and would take minutes.
const EFFORT: usize = 500_000;
const EFFORT_PER_RULE: usize = 20;

/// What the architecture puts on states, other than links that can be followed.
const ARCHITECTURAL: [&str; 11] = [
    "attribute",
    "choices",
    "epmem",
    "impasse",
    "item-count",
    "non-numeric-count",
    "quiescence",
    "reward-link",
    "smem",
    "svs",
    "type",
];

const WAY_IN: [&str; 3] = ["io", "input-link", "output-link"];

/// A set of symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Symbol<'a> {
    State,
    Io,
    /// An object of the schema, at an offset from the centre if it is a cell.
    Part(Shape, (i16, i16)),
    /// What a variable of a rule creates.
    Made(usize, &'a str),
    Word(&'a str),
    AnyString,
    AnyInt,
    AnyFloat,
    Unknown,
}

pub(super) type Symbols<'a> = BTreeSet<Symbol<'a>>;
pub(super) type Scope<'a> = FxHashMap<&'a str, Symbols<'a>>;

pub(super) const OUTPUT_LINK: Symbol<'_> = Symbol::Part(Schema::OUTPUT_LINK, (0, 0));
const CONSTANTS: [Symbol<'_>; 3] = [Symbol::AnyString, Symbol::AnyInt, Symbol::AnyFloat];

impl<'a> Symbol<'a> {
    pub(super) fn of(value: &'a Value) -> Self {
        match value {
            Value::String(word) => Self::Word(word),
            Value::Int(_) => Self::AnyInt,
            Value::Float(_) => Self::AnyFloat,
            Value::Id(_) => Self::Unknown,
        }
    }

    pub(super) fn word(self) -> Option<&'a str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => true,
            (Self::AnyString, Self::Word(_)) | (Self::Word(_), Self::AnyString) => true,
            _ => self == other,
        }
    }

    fn may_pass(self, tests: &'a [Test]) -> bool {
        tests.iter().all(|test| match test {
            Test::Compare(Relation::NotEqual, Term::Constant(Value::String(word))) => {
                self != Self::Word(word)
            }
            _ => {
                test.wanted().is_empty()
                    || test.wanted().iter().any(|value| self.overlaps(Self::of(value)))
            }
        })
    }
}

/// The attributes to look for.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a, 'f> {
    /// One attribute, which is found without going through all of an object's attributes, which a state has thousands of.
    Named(&'a str),
    Passing(&'f dyn Fn(Symbol<'a>) -> bool),
}

impl<'a> Wanted<'a, '_> {
    fn admits(self, attribute: Symbol<'a>) -> bool {
        match self {
            Self::Named(name) => attribute.overlaps(Symbol::Word(name)),
            Self::Passing(test) => test(attribute),
        }
    }
}

pub(super) struct Flow<'a> {
    schema: &'a Schema,
    /// What the rules add, by object and attribute.
    added: HashMap<Symbol<'a>, BTreeMap<Symbol<'a>, Symbols<'a>>>,
    /// The shapes that the agent's own objects take on by being put on the output link.
    commands: HashMap<Symbol<'a>, BTreeSet<Shape>>,
    /// The attributes that have gained values in this round.
    grown: BTreeSet<Symbol<'a>>,
    settled: bool,
    effort_left: Cell<usize>,
}

impl<'a> Flow<'a> {
    pub(super) fn of(schema: &'a Schema, sample: &'a Sample) -> Self {
        let rules = &sample.rules;
        let mut flow = Self {
            schema,
            added: HashMap::new(),
            commands: HashMap::new(),
            grown: BTreeSet::new(),
            settled: true,
            effort_left: Cell::new(EFFORT + EFFORT_PER_RULE * rules.len()),
        };

        // The rules that test each attribute. Under `None` are those that test more than one name.
        let mut readers: HashMap<_, Vec<_>> = HashMap::new();
        for (index, rule) in rules.iter().enumerate() {
            for pattern in rule.patterns() {
                let name = pattern.attribute_name();
                readers.entry(name).or_default().push(index);
                if matches!(name, Some("item" | "non-numeric")) {
                    readers.entry(Some("operator")).or_default().push(index);
                }
            }
        }
        let mut due = Vec::from_iter(0..rules.len());
        let mut has_grown = false;
        while !due.is_empty() {
            for index in due.drain(..) {
                let rule = &rules[index];
                flow.fire(index, rule, sample.stand_ins.contains(&rule.name));
                if !flow.spend(1) {
                    return flow.give_up(rules);
                }
            }
            let grown = std::mem::take(&mut flow.grown);
            has_grown |= !grown.is_empty();
            if grown.iter().any(|attribute| attribute.word().is_none()) {
                due.extend(0..rules.len());
            }
            due.extend(
                grown.iter().filter_map(|attribute| readers.get(&attribute.word())).flatten(),
            );
            // Those that could read anything wait until the others are done, or a chain of rules
            // would bring them back for each of its links.
            if due.is_empty() && std::mem::take(&mut has_grown) {
                due.extend(readers.get(&None).into_iter().flatten());
            }
            due.sort_unstable();
            due.dedup();
        }
        flow
    }

    /// Uses up some effort, and says whether any is left.
    fn spend(&self, effort: usize) -> bool {
        self.effort_left.set(self.effort_left.get().saturating_sub(effort));
        self.effort_left.get() > 0
    }

    /// Supposes that the agent's own objects may hold anything, and that any attribute that a rule
    /// names may be added anywhere. Paths that start at `^io` can still be checked.
    fn give_up(self, rules: &'a [Rule]) -> Self {
        let names =
            rules.iter().flat_map(Rule::additions).filter_map(|make| make.attribute.as_str());
        let mut anywhere = BTreeMap::new();
        for name in names.filter(|name| !WAY_IN.contains(name)) {
            anywhere.insert(Symbol::Word(name), Symbols::from([Symbol::Unknown]));
        }
        Self { added: HashMap::from([(Symbol::Unknown, anywhere)]), settled: false, ..self }
    }

    /// Adds what a rule could add. One that stands in for others could match any object.
    fn fire(&mut self, index: usize, rule: &'a Rule, is_stand_in: bool) {
        let scope = self.scope_from(&Scope::default(), index, rule, !is_stand_in);
        for make in rule.additions() {
            let values = evaluate(&make.value, &scope);
            for id in scope.get(make.id.as_str()).into_iter().flatten() {
                for attribute in evaluate(&make.attribute, &scope) {
                    if !self.spend(values.len()) {
                        return;
                    }
                    let held = self.added.entry(*id).or_default().entry(attribute).or_default();
                    let before = held.len();
                    held.extend(&values);
                    if held.len() > before {
                        self.grown.insert(attribute);
                    }
                    if self.note_commands(*id, attribute, &values) {
                        self.grown.insert(Symbol::Unknown);
                    }
                }
            }
        }
    }

    fn note_commands(
        &mut self,
        id: Symbol<'a>,
        attribute: Symbol<'a>,
        values: &Symbols<'a>,
    ) -> bool {
        let mut grew = false;
        for shape in self.output_shapes(id) {
            for known in &self.schema.describe(shape).attributes {
                let Type::Object(inner) = known.value else { continue };
                if attribute.overlaps(Symbol::Word(&known.name)) {
                    for value in values.iter().filter(|value| matches!(value, Symbol::Made(..))) {
                        grew |= self.commands.entry(*value).or_default().insert(inner);
                    }
                }
            }
        }
        grew
    }

    /// The shapes of the output link or of commands that an object has.
    pub(super) fn output_shapes(&self, object: Symbol<'a>) -> Vec<Shape> {
        let link = (object == OUTPUT_LINK).then_some(Schema::OUTPUT_LINK);
        self.commands.get(&object).into_iter().flatten().copied().chain(link).collect()
    }

    /// What a rule's variables could be when it fires.
    pub(super) fn scope(&self, index: usize, rule: &'a Rule) -> Scope<'a> {
        self.scope_from(&Scope::default(), index, rule, true)
    }

    /// What a rule's variables could be when it fires with one of them bound to this word.
    pub(super) fn scope_where(
        &self,
        index: usize,
        rule: &'a Rule,
        variable: &'a str,
        word: &'a str,
    ) -> Scope<'a> {
        let given = Scope::from_iter([(variable, Symbols::from([Symbol::Word(word)]))]);
        self.scope_from(&given, index, rule, true)
    }

    fn scope_from(
        &self,
        given: &Scope<'a>,
        index: usize,
        rule: &'a Rule,
        tests_values: bool,
    ) -> Scope<'a> {
        // The second pass works out the values again, from just the objects that passed every test.
        let mut scope = Scope::default();
        for _pass in 0..2 {
            let earlier = std::mem::replace(&mut scope, given.clone());
            let mut has_narrowed = false;
            for pattern in rule.patterns() {
                let tests = if tests_values { &pattern.value[..] } else { &[] };
                let wanted =
                    pattern.value_variable().and_then(|variable| given.get(variable)?.first());
                let passes = |value: Symbol<'a>| {
                    value.may_pass(tests) && wanted.is_none_or(|wanted| wanted.overlaps(value))
                };
                let fitting = self.bind_passing(pattern, passes, &mut scope);
                if tests_values
                    && let Some(ids) = pattern.id_variable().and_then(|id| scope.get_mut(id))
                {
                    let before = ids.len();
                    ids.retain(|id| !matches!(id, Symbol::Made(..)) || fitting.contains(id));
                    has_narrowed |= ids.len() < before;
                }
                if let Some(variable) = pattern.value_variable()
                    && let (Some(now), Some(earlier)) =
                        (scope.get_mut(variable), earlier.get(variable))
                {
                    now.retain(|symbol| earlier.contains(symbol));
                }
            }
            if !has_narrowed {
                break;
            }
        }
        for make in rule.makes() {
            let terms = [&make.attribute, &make.value].map(Term::as_variable);
            for variable in terms.into_iter().flatten().chain([make.id.as_str()]) {
                scope
                    .entry(variable)
                    .or_insert_with(|| Symbols::from([Symbol::Made(index, variable)]));
            }
        }
        scope
    }

    /// Binds a pattern's new variables.
    pub(super) fn bind(&self, pattern: &'a Pattern, scope: &mut Scope<'a>) {
        self.bind_passing(pattern, |value| value.may_pass(&pattern.value), scope);
    }

    /// Binds a pattern's new variables, and returns the objects that have a value which `passes`.
    fn bind_passing(
        &self,
        pattern: &'a Pattern,
        passes: impl Fn(Symbol<'a>) -> bool,
        scope: &mut Scope<'a>,
    ) -> Symbols<'a> {
        let mut ids = Symbols::new();
        let mut attributes = Symbols::new();
        let mut values = Symbols::new();
        for (id, attribute, value) in self.elements(pattern, scope) {
            if passes(value) {
                ids.insert(id);
                attributes.insert(attribute);
                values.insert(value);
            }
        }
        let owners = owners(pattern, scope);
        for (tests, symbols) in
            [(&pattern.id, owners), (&pattern.attribute, attributes), (&pattern.value, values)]
        {
            for variable in Test::variables(tests) {
                scope.entry(variable).or_insert_with(|| symbols.clone());
            }
        }
        ids
    }

    /// The elements that could pass a pattern's tests on their identifier and attribute.
    pub(super) fn elements(
        &self,
        pattern: &'a Pattern,
        scope: &Scope<'a>,
    ) -> Vec<(Symbol<'a>, Symbol<'a>, Symbol<'a>)> {
        let bound = Test::variables(&pattern.attribute).find_map(|variable| scope.get(variable));
        let passes = |attribute: Symbol<'a>| {
            attribute.may_pass(&pattern.attribute)
                && bound.is_none_or(|bound| bound.iter().any(|symbol| symbol.overlaps(attribute)))
        };
        let wanted = match (pattern.attribute_name(), pattern.attribute.len()) {
            (Some(name), 1) => Wanted::Named(name),
            _ => Wanted::Passing(&passes),
        };
        let mut elements = Vec::new();
        for id in owners(pattern, scope) {
            elements
                .extend(self.read(id, wanted).into_iter().map(|(name, value)| (id, name, value)));
        }
        self.spend(elements.len());
        // Whatever else is copied onto a state, its `^io` is taken to be the real one.
        if pattern.attribute_name() == Some("io") {
            elements.retain(|(id, name, _)| *id != Symbol::State || name.word().is_some());
        }
        // A name that the schema lists is taken to mean that, not one of an open shape's unlisted.
        if pattern.attribute_name().is_some()
            && elements.iter().any(|(_, name, _)| name.word().is_some())
        {
            elements.retain(|(id, name, _)| !(self.is_open(*id) && *name == Symbol::AnyString));
        }
        elements
    }

    /// The attributes and values that an object could have.
    pub(super) fn read(
        &self,
        object: Symbol<'a>,
        wanted: Wanted<'a, '_>,
    ) -> Vec<(Symbol<'a>, Symbol<'a>)> {
        let mut found = match object {
            Symbol::State => self.architectural(wanted),
            Symbol::Io => {
                [("input-link", Schema::INPUT_LINK), ("output-link", Schema::OUTPUT_LINK)]
                    .map(|(name, link)| (Symbol::Word(name), Symbol::Part(link, (0, 0))))
                    .into()
            }
            Symbol::Part(shape, offset) => self.described(shape, offset, wanted),
            Symbol::Made(..) => {
                let shapes = self.output_shapes(object).into_iter();
                shapes.flat_map(|shape| self.described(shape, (0, 0), wanted)).collect()
            }
            Symbol::Unknown => return vec![(Symbol::Unknown, Symbol::Unknown)],
            _ => return Vec::new(),
        };
        found.retain(|(attribute, _)| wanted.admits(*attribute));
        if found.is_empty() && self.is_open(object) && wanted.admits(Symbol::AnyString) {
            found.extend(CONSTANTS.map(|constant| (Symbol::AnyString, constant)));
        }
        found.extend(self.added_to(object, wanted));
        found
    }

    pub(super) fn is_open(&self, object: Symbol<'a>) -> bool {
        matches!(object, Symbol::Part(shape, _) if self.schema.describe(shape).open.is_some())
    }

    /// The attributes and values that the agent's rules could give an object.
    pub(super) fn added_to(
        &self,
        object: Symbol<'a>,
        wanted: Wanted<'a, '_>,
    ) -> Vec<(Symbol<'a>, Symbol<'a>)> {
        let is_link = matches!(object, Symbol::Io | Symbol::Part(..));
        let mut found = Vec::new();
        for owner in [object, Symbol::Unknown] {
            let Some(attributes) = self.added.get(&owner) else { continue };
            let mut take = |(attribute, values): (&Symbol<'a>, &Symbols<'a>)| {
                // A rule that copies who knows what to who knows where is not taken to write on the links.
                if owner == object || !is_link || attribute.word().is_some() {
                    found.extend(values.iter().map(|value| (*attribute, *value)));
                }
            };
            if let Wanted::Named(name) = wanted {
                let keys = [Symbol::Word(name), Symbol::AnyString, Symbol::Unknown];
                for entry in keys.iter().filter_map(|key| attributes.get_key_value(key)) {
                    take(entry);
                }
            } else {
                self.spend(attributes.len() / 8);
                for entry in attributes.iter().filter(|(attribute, _)| wanted.admits(**attribute)) {
                    take(entry);
                }
            }
        }
        if !self.settled && !is_link {
            found.push((Symbol::Unknown, Symbol::Unknown));
        }
        found
    }

    fn architectural(&self, wanted: Wanted<'a, '_>) -> Vec<(Symbol<'a>, Symbol<'a>)> {
        let mut found = vec![
            ("io", Symbol::Io),
            ("superstate", Symbol::State),
            ("superstate", Symbol::Word("nil")),
        ];
        found.extend(ARCHITECTURAL.map(|name| (name, Symbol::Unknown)));
        for name in
            ["item", "non-numeric"].into_iter().filter(|name| wanted.admits(Symbol::Word(name)))
        {
            let operators = self.added_to(Symbol::State, Wanted::Named("operator"));
            found.extend(operators.into_iter().map(|(_, operator)| (name, operator)));
        }
        found.into_iter().map(|(name, value)| (Symbol::Word(name), value)).collect()
    }

    fn described(
        &self,
        shape: Shape,
        (x, y): (i16, i16),
        wanted: Wanted<'a, '_>,
    ) -> Vec<(Symbol<'a>, Symbol<'a>)> {
        let description = self.schema.describe(shape);
        let mut found = Vec::new();
        for attribute in
            description.attributes.iter().filter(|known| wanted.admits(Symbol::Word(&known.name)))
        {
            let step = DIRECTIONS.iter().find(|(direction, _)| *direction == attribute.name);
            let values = match (&attribute.value, step.zip(description.radius)) {
                (Type::Object(cell), Some(((_, (dx, dy)), radius))) => {
                    let is_seen = (x + dx).abs().max((y + dy).abs()) <= radius.into();
                    Vec::from_iter(is_seen.then_some(Symbol::Part(*cell, (x + dx, y + dy))))
                }
                (Type::Object(inner), None) => vec![Symbol::Part(*inner, (0, 0))],
                (Type::OneOf(words) | Type::AnyCaseOf(words), _) => {
                    words.iter().map(|word| Symbol::Word(word)).collect()
                }
                (Type::Int, _) => vec![Symbol::AnyInt],
                (Type::Float, _) => vec![Symbol::AnyFloat],
                (Type::String, _) => vec![Symbol::AnyString],
                (Type::Any, _) => vec![Symbol::Unknown],
            };
            found.extend(values.into_iter().map(|value| (Symbol::Word(&attribute.name), value)));
        }
        found
    }
}

/// The objects that a pattern could be about. The kernel puts a variable's binding before its
/// use as an identifier, so one that is still unbound is a state.
pub(super) fn owners<'a>(pattern: &Pattern, scope: &Scope<'a>) -> Symbols<'a> {
    let bound = pattern.id_variable().and_then(|variable| scope.get(variable));
    bound.cloned().unwrap_or_else(|| Symbols::from([Symbol::State]))
}

pub(super) fn evaluate<'a>(term: &'a Term, scope: &Scope<'a>) -> Symbols<'a> {
    match term {
        Term::Constant(value) => Symbols::from([Symbol::of(value)]),
        Term::Variable(name) => scope.get(name.as_str()).cloned().unwrap_or_default(),
        Term::Call(function, _) => match function.as_str() {
            "+" | "-" | "*" | "/" | "abs" | "div" | "float" | "int" | "max" | "min" | "mod" => {
                Symbols::from([Symbol::AnyInt, Symbol::AnyFloat])
            }
            "concat" | "make-constant-symbol" | "string" => Symbols::from(CONSTANTS),
            _ => Symbols::from([Symbol::Unknown]),
        },
    }
}
