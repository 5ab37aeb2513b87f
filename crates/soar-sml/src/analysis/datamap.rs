//! Checking an agent's own state, as VisualSoar does with a datamap, but with none to write.
//!
//! The map is inferred: every attribute that some rule makes, with its values. Attributes are told
//! apart by name alone, so the time is linear and whatever is reported is missing from every object.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use eaters_wording::nearest;

use crate::error::Result;
use crate::rule::sample::Sample;
use crate::rule::{Action, Make, Pattern, Rule, Term, Test};
use crate::schema::{Finding, FindingKind, Schema};
use crate::sml::agent::Agent;
use crate::sml::shell::definitions::Mention;
use crate::sml::value::Value;

/// What Soar itself puts on states.
const ARCHITECTURE: [(&str, &[&str]); 17] = [
    ("attribute", &["state", "operator"]),
    ("choices", &["none", "multiple", "constraint-failure"]),
    ("epmem", &[]),
    ("impasse", &["no-change", "tie", "conflict", "constraint-failure"]),
    ("io", &[]),
    ("item", &[]),
    ("item-count", &[]),
    ("non-numeric", &[]),
    ("non-numeric-count", &[]),
    ("object", &[]),
    ("operator", &[]),
    ("quiescence", &["t"]),
    ("reward-link", &[]),
    ("smem", &[]),
    ("superstate", &["nil"]),
    ("svs", &[]),
    ("type", &["state", "impasse"]),
];
/// The links, under which anything may turn up.
const LINKS: [&str; 4] = ["io", "smem", "epmem", "svs"];
/// The functions that give a number, and so no new word or object.
const NUMERIC: [&str; 19] = [
    "+",
    "-",
    "*",
    "/",
    "abs",
    "atan2",
    "cos",
    "dc",
    "div",
    "float",
    "int",
    "max",
    "min",
    "mod",
    "rand-float",
    "rand-int",
    "sin",
    "sqrt",
    "strlen",
];
/// Each search for a likely spelling reads every word, so searches stop after about this many reads.
const MAX_COMPARISONS: usize = 200_000;

/// What is wrong with an agent's rules, by file and line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleCheck {
    /// What [`Schema::check`] finds.
    pub links: Vec<Finding>,
    /// The attributes, values and operator names that are tested but that no rule makes. These are
    /// only warnings, since such a rule may be unused on purpose.
    pub state: Vec<Finding>,
}

impl Agent {
    /// Checks its rules against each other, and against its links if they have a schema.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn check_rules(&self, schema: Option<&Schema>) -> Result<RuleCheck> {
        let sample = self.representative_rules()?;
        let links = schema.map(|schema| schema.check_sample(self, &sample)).unwrap_or_default();
        let known: HashSet<_> = links.iter().map(|it| (&it.rule, &it.location)).collect();
        let mut state = check(self, &sample);
        state.retain(|it| !known.contains(&(&it.rule, &it.location)));
        Ok(RuleCheck { links, state })
    }
}

fn check(agent: &Agent, sample: &Sample) -> Vec<Finding> {
    let (map, definitions) = (Datamap::of(sample), agent.state.definitions.borrow());
    let max_searches = (MAX_COMPARISONS / (map.attributes.len() + map.words.len())).max(10);
    let (mut spellings, mut reported, mut findings) = (HashMap::new(), HashSet::new(), Vec::new());
    for (index, rule) in sample.rules.iter().enumerate() {
        // Default rules offer options that few agents take, and a rule that only writes is often
        // switched off on purpose.
        let text = definitions.text(definitions.written_name(&rule.name));
        let is_default = text.is_some_and(|it| it.contains(":default"));
        let is_optional = is_default || rule.actions.iter().all(is_write);
        for gap in map.gaps(index, rule) {
            let key = (gap.attribute, gap.value);
            if spellings.len() < max_searches {
                spellings
                    .entry((key, is_optional))
                    .or_insert_with(|| map.likely_spelling(&gap, !is_optional));
            }
            let meant = spellings.get(&(key, is_optional)).copied().flatten();
            // The rules of one `gp` command share their place, and their mistakes.
            let place = rule.location.as_ref().ok_or(&rule.name);
            if (meant.is_some() || (gap.is_fatal && !is_optional)) && reported.insert((place, key))
            {
                let (word, is_attribute) = (gap.word(), gap.value.is_none());
                let mention = Mention { word, is_attribute, in_actions: false };
                let location = definitions.locate(&rule.name, mention);
                findings.push(Finding { location, ..gap.finding(rule, meant) });
            }
        }
    }
    findings.sort_by(|a, b| a.location.cmp(&b.location));
    findings
}

fn is_write(action: &Action) -> bool {
    matches!(action, Action::Call(Term::Call(name, _)) if name == "write")
}

/// An attribute, or a value of one, that is tested and never made.
struct Gap<'a> {
    attribute: &'a str,
    value: Option<&'a str>,
    of_operator: bool,
    /// Whether it surely keeps its rule from firing. If not, only a near spelling makes it suspect.
    is_fatal: bool,
}

impl<'a> Gap<'a> {
    fn word(&self) -> &'a str {
        self.value.unwrap_or(self.attribute)
    }

    fn finding(&self, rule: &Rule, meant: Option<&str>) -> Finding {
        let Self { attribute, value, of_operator, .. } = *self;
        let message = match value {
            Some(name) if of_operator && attribute == "name" => {
                format!("no rule proposes an operator named {name}")
            }
            Some(value) => format!("no rule makes ^{attribute} {value}"),
            None => format!("no rule makes ^{attribute}"),
        };
        let (kind, caret) = match value {
            Some(_) => (FindingKind::UnknownValue, ""),
            None => (FindingKind::UnknownAttribute, "^"),
        };
        let suggestion = meant.map(|meant| format!("{caret}{meant}"));
        Finding { kind, rule: rule.name.clone(), location: None, message, suggestion }
    }
}

/// Somewhere that a symbol can be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place<'a> {
    /// A link, or a function that can return anything.
    Outside,
    /// A variable of the rule with this index.
    Variable(usize, &'a str),
    /// The value of this attribute, of any object.
    ValueOf(&'a str),
    /// The value that is given to an attribute that a variable names, and that name.
    UnnamedValue,
    UnnamedAttribute,
    /// The value of any attribute at all, as a condition that names none finds it.
    AnyValue,
}

#[derive(Default)]
struct Values<'a> {
    written: BTreeSet<&'a str>,
    /// The written values that no rule tests.
    untested: BTreeSet<&'a str>,
    /// Whether it is also given a variable's value, which could be any word that a rule writes.
    is_copied: bool,
}

#[derive(Default)]
struct Datamap<'a> {
    attributes: BTreeMap<&'a str, Values<'a>>,
    /// Every value that a rule writes.
    words: BTreeSet<&'a str>,
    /// Whether a rule uses a value as an attribute.
    has_unnamed_attributes: bool,
    /// Whether a rule tests the output link.
    gives_commands: bool,
    /// The places that a symbol from outside the rules can reach.
    foreign: HashSet<Place<'a>>,
}

/// The places that a symbol can go to from each place.
type Flows<'a> = HashMap<Place<'a>, Vec<Place<'a>>>;

impl<'a> Datamap<'a> {
    fn of(Sample { rules, stand_ins }: &'a Sample) -> Self {
        let (mut map, mut flows) = (Self::default(), Flows::new());
        for (attribute, values) in ARCHITECTURE {
            map.attributes.entry(attribute).or_default().written.extend(values);
            map.words.extend(values);
        }
        for (index, rule) in rules.iter().enumerate() {
            rule.all_patterns().for_each(|pattern| bind(index, pattern, &mut flows));
            let unnamed: Vec<_> =
                rule.patterns().filter(|it| it.attribute_name().is_none()).collect();
            for make in rule.additions() {
                map.add(index, make, &unnamed, &mut flows);
                // The rest of its family may pair this attribute with any of their values.
                if let Some(attribute) =
                    make.attribute.as_str().filter(|_| stand_ins.contains(&rule.name))
                {
                    map.attributes.entry(attribute).or_default().is_copied = true;
                }
            }
        }
        for values in map.attributes.values_mut() {
            values.untested.clone_from(&values.written);
        }
        for pattern in rules.iter().flat_map(Rule::all_patterns) {
            map.gives_commands |= pattern.attribute_name() == Some("output-link");
            if let Some(values) = pattern.attribute_name().and_then(|it| map.attributes.get_mut(it))
            {
                for word in pattern.value.iter().flat_map(Test::named).filter_map(Value::as_str) {
                    values.untested.remove(word);
                }
            }
        }
        for made in map.attributes.keys().map(|it| Place::ValueOf(it)).chain([Place::UnnamedValue])
        {
            flows.entry(made).or_default().push(Place::AnyValue);
        }
        let unnamed = map.words.iter().filter(|it| map.is_made_unnamed(it));
        flows.entry(Place::UnnamedValue).or_default().extend(unnamed.map(|it| Place::ValueOf(it)));
        let mut frontier = vec![Place::Outside];
        while let Some(place) = frontier.pop() {
            frontier.extend(flows.remove(&place).unwrap_or_default());
            map.foreign.insert(place);
        }
        map
    }

    /// `unnamed` are the conditions of the action's rule whose attribute is not a constant.
    fn add(&mut self, rule: usize, make: &'a Make, unnamed: &[&Pattern], flows: &mut Flows<'a>) {
        self.words.extend(make.value.as_str());
        let target = match &make.attribute {
            Term::Constant(Value::String(attribute)) => {
                let values = self.attributes.entry(attribute).or_default();
                values.written.extend(make.value.as_str());
                values.is_copied |= make.value.as_variable().is_some();
                Place::ValueOf(attribute)
            }
            Term::Constant(_) => Place::UnnamedValue,
            name => {
                sources(rule, name)
                    .for_each(|it| flows.entry(it).or_default().push(Place::UnnamedAttribute));
                let binds = |it: &&&Pattern| {
                    Test::variables(&it.attribute).any(|it| Some(it) == name.as_variable())
                };
                let original = unnamed.iter().find(binds);
                // Copying an element from one object to another makes nothing new.
                let is_copy = original.is_some_and(|it| {
                    it.value_variable().is_some() && it.value_variable() == make.value.as_variable()
                });
                self.has_unnamed_attributes |= !is_copy;
                Place::UnnamedValue
            }
        };
        sources(rule, &make.value).for_each(|source| flows.entry(source).or_default().push(target));
    }

    fn gaps(&self, index: usize, rule: &'a Rule) -> Vec<Gap<'a>> {
        let operators = rule.all_patterns().filter(|it| it.attribute_name() == Some("operator"));
        let operators: HashSet<_> = operators.filter_map(Pattern::value_variable).collect();
        let mut gaps = Vec::new();
        for condition in &rule.conditions {
            for pattern in condition.patterns() {
                let (Some(id), Some(attribute)) = (pattern.id_variable(), pattern.attribute_name())
                else {
                    continue;
                };
                let is_foreign = self.foreign.contains(&Place::Variable(index, id));
                if !pattern.is_state && (is_foreign || self.may_be_answer(pattern)) {
                    continue;
                }
                let (of_operator, is_needed) =
                    (operators.contains(id), condition.present().is_some());
                let gap = |value, is_sure| Gap {
                    attribute,
                    value,
                    of_operator,
                    is_fatal: is_needed && is_sure,
                };
                let Some(values) = self.attributes.get(attribute) else {
                    if !self.is_made_unnamed(attribute) {
                        gaps.push(gap(None, !self.foreign.contains(&Place::UnnamedAttribute)));
                    }
                    continue;
                };
                // If every value that is made is also tested, the missing one is a mode that is not in use.
                let is_sure = !values.untested.is_empty()
                    && !self.foreign.contains(&Place::ValueOf(attribute));
                for test in &pattern.value {
                    let words = test.named().iter().filter_map(Value::as_str);
                    let missing = words.filter(|word| !self.can_have(values, word));
                    gaps.extend(
                        missing.map(|word| gap(Some(word), is_sure && matches!(test, Test::Is(_)))),
                    );
                }
            }
        }
        gaps
    }

    /// The host gives a command its status, and the agent may hold that command elsewhere too.
    fn may_be_answer(&self, pattern: &Pattern) -> bool {
        let mut values = pattern.value.iter().flat_map(Test::named);
        self.gives_commands
            && pattern.attribute_name() == Some("status")
            && values.all(|value| matches!(value.as_str(), Some("complete" | "error")))
    }

    /// Whether an attribute that no action names may yet be made, by way of a variable.
    fn is_made_unnamed(&self, attribute: &str) -> bool {
        self.has_unnamed_attributes
            && self.words.contains(attribute)
            && !self.attributes.contains_key(attribute)
    }

    fn can_have(&self, values: &Values<'_>, word: &str) -> bool {
        let is_known = || self.words.contains(word) || self.attributes.contains_key(word);
        values.written.contains(word)
            || ((values.is_copied || self.has_unnamed_attributes) && is_known())
    }

    /// With `widely`, an attribute that is given copies may have any word meant for it.
    fn likely_spelling(&self, gap: &Gap<'_>, widely: bool) -> Option<&'a str> {
        let word = gap.word();
        // `block2` is a sibling of `block1`, not a slip for it.
        let stem = |word: &str| word.replace(|c: char| c.is_ascii_digit(), "");
        let near = |words: &mut dyn Iterator<Item = &&'a str>| {
            nearest(word, words.copied()).filter(|meant| stem(meant) != stem(word))
        };
        match self.attributes.get(gap.attribute) {
            None => near(&mut self.attributes.keys()),
            Some(values) => near(&mut values.written.iter())
                .or_else(|| near(&mut self.words.iter().filter(|_| widely && values.is_copied))),
        }
    }
}

/// Adds the flows into a condition's variables. Whatever is under a foreign object is foreign too.
fn bind<'a>(rule: usize, pattern: &'a Pattern, flows: &mut Flows<'a>) {
    let variables = |tests| Test::variables(tests).map(|name| Place::Variable(rule, name));
    let names = || pattern.attribute.iter().flat_map(Test::wanted);
    let sources = names().map(|name| match name.as_str() {
        Some(link) if LINKS.contains(&link) => Place::Outside,
        Some(attribute) => Place::ValueOf(attribute),
        None => Place::UnnamedValue,
    });
    for source in sources.chain(names().next().is_none().then_some(Place::AnyValue)) {
        flows.entry(source).or_default().extend(variables(&pattern.value));
    }
    for id in variables(&pattern.id).filter(|_| !pattern.is_state) {
        flows
            .entry(id)
            .or_default()
            .extend(variables(&pattern.attribute).chain(variables(&pattern.value)));
    }
}

/// Where the symbol that a term stands for comes from, unless it is a constant or a number.
fn sources(rule: usize, term: &Term) -> impl Iterator<Item = Place<'_>> {
    match term {
        Term::Variable(name) => Some(Place::Variable(rule, name)),
        Term::Call(function, _) if !NUMERIC.contains(&function.as_str()) => Some(Place::Outside),
        _ => None,
    }
    .into_iter()
}
