//! Conditions that the links can never satisfy.

use std::collections::BTreeSet;

use eaters_wording::{list, nearest};

use super::{Checker, Fault};
use crate::kernel::value::Value;
use crate::rule::{Condition, Pattern, Rule, Term, Test};
use crate::schema::finding::FindingKind;
use crate::schema::flow::{self, OUTPUT_LINK, Scope, Symbol, Symbols, Wanted};
use crate::schema::shape::{DIRECTIONS, Schema, Type};

impl<'a> Checker<'a> {
    pub(super) fn conditions(&self, rule: &'a Rule) -> Vec<Fault> {
        let mut faults = self.group(rule, &rule.conditions, Scope::default());

        // Soar itself warns of this in a condition that is not negated.
        for (condition, id) in
            rule.unbound_objects().filter(|(condition, _)| condition.present().is_none())
        {
            let written = rule.as_written(condition);
            let message =
                format!("no condition binds {id}, so {written} is about every object in memory");
            faults.push(Fault {
                kind: FindingKind::UnboundVariable,
                ..Fault::value(id.to_owned(), message, None)
            });
        }

        // `^<d>.<d>.<d>` goes straight on, which shows only when `<d>` is one direction at a time.
        let steps: Vec<_> =
            rule.all_patterns().flat_map(|pattern| Test::variables(&pattern.attribute)).collect();
        let repeated =
            steps.iter().filter(|step| steps.iter().filter(|other| other == step).count() > 1);
        for variable in repeated.copied().collect::<BTreeSet<_>>() {
            let beyond = |(direction, _)| {
                let scope =
                    Scope::from_iter([(variable, Symbols::from([Symbol::Word(direction)]))]);
                let faults = self.group(rule, &rule.conditions, scope);
                faults.into_iter().find(|fault| fault.kind == FindingKind::BeyondView)
            };
            let each: Option<Vec<_>> = DIRECTIONS.into_iter().map(beyond).collect();
            faults.extend(each.and_then(|mut each| each.pop()));
        }
        faults
    }

    fn group(&self, rule: &Rule, conditions: &'a [Condition], mut scope: Scope<'a>) -> Vec<Fault> {
        let mut faults = Vec::new();
        for condition in conditions {
            match condition {
                Condition::NotAll(inner) => faults.extend(self.group(rule, inner, scope.clone())),
                Condition::Present(pattern) | Condition::Absent(pattern) => {
                    faults.extend(self.beyond_view(pattern, &scope, || rule.as_written(condition)));
                    faults.extend(self.attributes(pattern, &scope));
                    faults.extend(self.values(pattern, &scope));
                    if condition.present().is_some() {
                        self.flow.bind(pattern, &mut scope);
                    }
                }
            }
        }
        faults
    }

    fn beyond_view(
        &self,
        pattern: &'a Pattern,
        scope: &Scope<'a>,
        written: impl Fn() -> String,
    ) -> Option<Fault> {
        let radius = flow::owners(pattern, scope).into_iter().find_map(|owner| match owner {
            Symbol::Part(shape, _) => self.schema.describe(shape).radius,
            _ => None,
        })?;
        let pinned = Test::variables(&pattern.attribute).find_map(|variable| {
            let only = scope.get(variable).filter(|symbols| symbols.len() == 1)?;
            Some((variable, only.first()?.word()?))
        });
        let (word, direction) = pattern.attribute_name().map(|name| (name, name)).or(pinned)?;
        let elements = self.flow.elements(pattern, scope);
        let leads_on = elements.iter().any(|(_, attribute, _)| *attribute != Symbol::AnyString);
        (is_direction(direction) && !leads_on).then(|| {
            let message =
                format!("{} goes beyond the view, which ends {radius} cells away", written());
            Fault::attribute(FindingKind::BeyondView, word, message, None)
        })
    }

    fn attributes(&self, pattern: &'a Pattern, scope: &Scope<'a>) -> Vec<Fault> {
        let owners = flow::owners(pattern, scope);
        let known: BTreeSet<_> = owners.iter().flat_map(|owner| self.described(*owner)).collect();
        let names = pattern.attribute.iter().flat_map(Test::named).filter_map(Value::as_str);
        let unknown = names.filter(|name| {
            let is_added = |owner: &Symbol<'a>| {
                if self.flow.is_open(*owner) {
                    !self.flow.added_to(*owner, Wanted::Named(name)).is_empty()
                } else {
                    !self.flow.read(*owner, Wanted::Named(name)).is_empty()
                }
            };
            !known.contains(name) && !owners.iter().any(is_added)
        });
        let faults = unknown.filter_map(|name| {
            let meant = nearest(name, known.iter().copied()).map(str::to_owned);
            if meant.is_none() && owners.iter().any(|owner| self.flow.is_open(*owner)) {
                return None;
            }
            let meant =
                meant.or_else(|| owners.iter().find_map(|owner| self.path_to(name, *owner)));
            let owner = self.name_of(&owners);
            let message = match (&meant, known.is_empty()) {
                (None, true) => return None,
                (None, false) => {
                    let known = list(known.iter().map(|name| format!("^{name}")), "and");
                    format!("{owner} has no ^{name}, only {known}")
                }
                (Some(_), _) => format!("{owner} has no ^{name}"),
            };
            let is_command = owners.contains(&OUTPUT_LINK);
            let kind = if is_command {
                FindingKind::UnknownCommand
            } else {
                FindingKind::UnknownAttribute
            };
            Some(Fault::attribute(kind, name, message, meant.as_deref()))
        });
        faults.collect()
    }

    /// What a student would call the first of these that the environment supplies.
    fn name_of(&self, objects: &Symbols<'a>) -> String {
        let name = objects.iter().find_map(|object| match *object {
            Symbol::Io => Some("io"),
            Symbol::Part(Schema::INPUT_LINK, _) => Some("input-link"),
            Symbol::Part(Schema::OUTPUT_LINK, _) => Some("output-link"),
            Symbol::Part(shape, _) => {
                let leads_there =
                    self.schema.attributes().find(|known| known.value == Type::Object(shape));
                leads_there.map(|known| &*known.name)
            }
            _ => None,
        });
        name.map_or("the state".to_owned(), |name| format!("^{name}"))
    }

    /// The attributes that the environment gives an object.
    fn described(&self, object: Symbol<'a>) -> Vec<&'a str> {
        match object {
            Symbol::Io => vec!["input-link", "output-link"],
            Symbol::Part(shape, _) => {
                self.schema.describe(shape).attributes.iter().map(|known| &*known.name).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The path to an attribute that was looked for a step or two too early.
    fn path_to(&self, name: &str, from: Symbol<'a>) -> Option<String> {
        let on_input_link =
            self.described(Symbol::Part(Schema::INPUT_LINK, (0, 0))).contains(&name);
        match from {
            Symbol::State if self.described(Symbol::Io).contains(&name) => {
                Some(format!("io.{name}"))
            }
            Symbol::Io if on_input_link => Some(format!("input-link.{name}")),
            Symbol::Part(shape, _) => {
                self.schema.describe(shape).attributes.iter().find_map(|step| {
                    let Type::Object(inner) = step.value else { return None };
                    let is_there = self.described(Symbol::Part(inner, (0, 0))).contains(&name);
                    is_there.then(|| format!("{}.{name}", step.name))
                })
            }
            _ => None,
        }
    }

    fn values(&self, pattern: &'a Pattern, scope: &Scope<'a>) -> Vec<Fault> {
        let named: Vec<_> = pattern.value.iter().flat_map(Test::named).collect();
        let Some(attribute) = pattern.attribute_name() else { return Vec::new() };
        if named.is_empty() {
            return Vec::new();
        }
        let elements = self.flow.elements(pattern, scope);
        let possible: Symbols<'a> = elements.iter().map(|(_, _, value)| *value).collect();

        let impossible = named
            .into_iter()
            .filter(|value| !possible.iter().any(|symbol| symbol.overlaps(Symbol::of(value))));
        let faults = impossible.filter_map(|value| {
            let words = possible.iter().filter_map(|symbol| symbol.word());
            let meant = value.as_str().and_then(|word| nearest(word, words));
            let written = Term::Constant(value.clone());
            let types = self.types(attribute, elements.iter().map(|(owner, ..)| *owner).collect());
            let message = match (&types[..], meant) {
                // On the agent's own object, only a typo for a word of the links' concerns them.
                ([], Some(meant)) if self.is_link_word(meant) => {
                    format!("^{attribute} is never {written}")
                }
                ([], _) => return None,
                (types, _) => {
                    format!("^{attribute} is never {written}; it is {}", list(types, "or"))
                }
            };
            Some(Fault::value(value.to_string(), message, meant))
        });
        faults.collect()
    }

    /// What the schema says an attribute of these objects is.
    fn types(&self, attribute: &str, owners: Symbols<'a>) -> Vec<String> {
        let shapes = owners.into_iter().filter_map(|owner| match owner {
            Symbol::Part(shape, _) => Some(shape),
            _ => None,
        });
        let attributes = shapes.flat_map(|shape| &self.schema.describe(shape).attributes);
        let types = attributes
            .filter(|known| known.name == attribute)
            .map(|known| known.value.in_words(""));
        types.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn is_link_word(&self, word: &str) -> bool {
        self.schema.attributes().any(|known| {
            known.name == word
                || matches!(&known.value, Type::OneOf(words) if words.iter().any(|listed| listed == word))
        }) && !self.names.contains(word)
    }
}

fn is_direction(word: &str) -> bool {
    DIRECTIONS.iter().any(|(direction, _)| *direction == word)
}
