//! Checking an agent's own state, as VisualSoar does with a datamap, but with none to write.
//!
//! The map is inferred: every attribute that some rule makes, with its values. Attributes are told
//! apart by name alone, so the time is linear and whatever is reported is missing from every object.

use std::collections::{HashMap, HashSet};

use eaters_wording::nearest;

use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::kernel::value::Value;
use crate::rule::{Action, Make, Pattern, Rule, Term, Test};
use crate::schema::{Finding, FindingKind, Schema};
use crate::syntax::rule::Mention;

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
/// What the spatial system adds to each command that it is given, which the agent may hold elsewhere too.
const SVS_ANSWERS: [&str; 2] = ["status", "result"];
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
        let known: HashSet<_> =
            links.iter().map(|finding| (&finding.rule, &finding.location)).collect();
        let mut state = check(self, &sample.rules, &sample.stand_ins, UnusedModes::Allowed);
        state.retain(|finding| !known.contains(&(&finding.rule, &finding.location)));
        Ok(RuleCheck { links, state })
    }
}

/// How to take a test for a value that is never made, if every value that is made is also tested.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum UnusedModes {
    /// It is an option that the agent does not take.
    Allowed,
    /// It is suspect, since the agent is known not to work.
    Reported,
}

/// What these rules test but never make. Those named in `stand_ins` stand for others of their `gp` too.
pub(super) fn check(
    agent: &Agent,
    rules: &[Rule],
    stand_ins: &HashSet<String>,
    modes: UnusedModes,
) -> Vec<Finding> {
    let map = Datamap::of(rules, stand_ins);
    let definitions = agent.state.definitions.borrow();
    let max_searches = (MAX_COMPARISONS / (map.attributes.len() + map.words.len())).max(10);
    let mut spellings = HashMap::new();
    let mut reported = HashSet::new();
    let mut findings = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        // Default rules offer options that few agents take, and a rule that only writes is often
        // switched off on purpose.
        let is_optional = rule.is_default || rule.actions.iter().all(is_write);
        for gap in map.gaps(index, rule, modes) {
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
                let mention = Mention {
                    word: gap.word(),
                    is_attribute: gap.value.is_none(),
                    in_actions: false,
                };
                let location = definitions.locate(&rule.name, mention);
                findings.push(Finding { location, ..gap.finding(rule, meant) });
            }
        }
    }
    findings.sort_by(Finding::by_location);
    findings
}

/// Whether two words differ only in their digits. `block2` is a sibling of `block1`, not a slip for it.
pub(super) fn are_siblings(word: &str, other: &str) -> bool {
    let only = |word: &str, keep: fn(&char) -> bool| word.chars().filter(keep).collect::<String>();
    only(word, char::is_ascii_alphabetic) == only(other, char::is_ascii_alphabetic)
        && only(word, char::is_ascii_digit) != only(other, char::is_ascii_digit)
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
        let word = self.word().to_owned();
        Finding { kind, rule: rule.name.clone(), location: None, word, message, suggestion }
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
    written: HashSet<&'a str>,
    /// The written values that no rule tests.
    untested: HashSet<&'a str>,
    /// Whether it is also given a variable's value, which could be any word that a rule writes.
    is_copied: bool,
}

#[derive(Default)]
struct Datamap<'a> {
    attributes: HashMap<&'a str, Values<'a>>,
    /// Every value that a rule writes.
    words: HashSet<&'a str>,
    /// Whether a rule uses a value as an attribute.
    has_unnamed_attributes: bool,
    /// Whether a rule tests the output link.
    gives_commands: bool,
    /// Whether a rule tests the link to the spatial system.
    uses_svs: bool,
    /// The places that a symbol from outside the rules can reach.
    foreign: HashSet<Place<'a>>,
}

/// The places that a symbol can go to from each place.
type Flows<'a> = HashMap<Place<'a>, Vec<Place<'a>>>;

impl<'a> Datamap<'a> {
    fn of(rules: &'a [Rule], stand_ins: &HashSet<String>) -> Self {
        let mut map = Self::default();
        let mut flows = Flows::new();
        for (attribute, values) in ARCHITECTURE {
            map.attributes.entry(attribute).or_default().written.extend(values);
            map.words.extend(values);
        }
        for (index, rule) in rules.iter().enumerate() {
            for pattern in rule.all_patterns() {
                bind(index, pattern, &mut flows);
            }
            let unnamed: Vec<_> =
                rule.patterns().filter(|pattern| pattern.attribute_name().is_none()).collect();
            for make in rule.additions() {
                map.add(index, make, &unnamed, &mut flows);
                // The rest of its family may pair this attribute with any of their values.
                if let Some(attribute) = make.attribute.as_str()
                    && stand_ins.contains(&rule.name)
                {
                    map.attributes.entry(attribute).or_default().is_copied = true;
                }
            }
        }
        map.gives_commands = rules.iter().any(|rule| rule.tests_attribute("output-link"));
        map.uses_svs = rules.iter().any(|rule| rule.tests_attribute("svs"));
        if map.uses_svs {
            flows.entry(Place::Outside).or_default().extend(SVS_ANSWERS.map(Place::ValueOf));
        }
        map.find_untested(rules);
        map.find_foreign(flows);
        map
    }

    fn find_untested(&mut self, rules: &[Rule]) {
        for values in self.attributes.values_mut() {
            values.untested.clone_from(&values.written);
        }
        for pattern in rules.iter().flat_map(Rule::all_patterns) {
            let Some(attribute) = pattern.attribute_name() else { continue };
            let Some(values) = self.attributes.get_mut(attribute) else { continue };
            for word in pattern.value.iter().flat_map(Test::named).filter_map(Value::as_str) {
                values.untested.remove(word);
            }
        }
    }

    fn find_foreign(&mut self, mut flows: Flows<'a>) {
        let named = self.attributes.keys().copied().map(Place::ValueOf);
        for made in named.chain([Place::UnnamedValue]) {
            flows.entry(made).or_default().push(Place::AnyValue);
        }
        let unnamed = self.words.iter().copied().filter(|word| self.is_made_unnamed(word));
        flows.entry(Place::UnnamedValue).or_default().extend(unnamed.map(Place::ValueOf));
        let mut frontier = vec![Place::Outside];
        while let Some(place) = frontier.pop() {
            frontier.extend(flows.remove(&place).unwrap_or_default());
            self.foreign.insert(place);
        }
    }

    /// Takes in an action. `unnamed` are the conditions of its rule whose attribute is not a constant.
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
                if let Some(source) = source(rule, name) {
                    flows.entry(source).or_default().push(Place::UnnamedAttribute);
                }
                let binds = |pattern: &&&Pattern| {
                    Test::variables(&pattern.attribute)
                        .any(|bound| Some(bound) == name.as_variable())
                };
                let original =
                    unnamed.iter().find(binds).and_then(|pattern| pattern.value_variable());
                // Copying an element from one object to another makes nothing new.
                let is_copy = original.is_some() && original == make.value.as_variable();
                self.has_unnamed_attributes |= !is_copy;
                Place::UnnamedValue
            }
        };
        if let Some(source) = source(rule, &make.value) {
            flows.entry(source).or_default().push(target);
        }
    }

    fn gaps(&self, index: usize, rule: &'a Rule, modes: UnusedModes) -> Vec<Gap<'a>> {
        let operators =
            rule.all_patterns().filter(|pattern| pattern.attribute_name() == Some("operator"));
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
                let of_operator = operators.contains(id);
                let is_needed = condition.present().is_some();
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
                // A state's name is no mode: it says which rules belong to the state.
                let is_state_name = pattern.is_state && attribute == "name";
                let is_mode =
                    modes == UnusedModes::Allowed && values.untested.is_empty() && !is_state_name;
                let is_sure = !is_mode && !self.foreign.contains(&Place::ValueOf(attribute));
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

    /// Whether a condition may be reading the answer to a command. The host gives a command its
    /// status, as the spatial system does, and the agent may hold that command elsewhere too.
    fn may_be_answer(&self, pattern: &Pattern) -> bool {
        let Some(attribute) = pattern.attribute_name() else { return false };
        let mut values = pattern.value.iter().flat_map(Test::named);
        let is_hosts = attribute == "status"
            && values.all(|value| matches!(value.as_str(), Some("complete" | "error")));
        (self.gives_commands && is_hosts) || (self.uses_svs && SVS_ANSWERS.contains(&attribute))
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

    /// The word that was probably meant. With `widely`, an attribute that is given copies may have any word meant for it.
    fn likely_spelling(&self, gap: &Gap<'_>, widely: bool) -> Option<&'a str> {
        let word = gap.word();
        let near = |words: &mut dyn Iterator<Item = &&'a str>| {
            nearest(word, words.copied()).filter(|meant| !are_siblings(word, meant))
        };
        match self.attributes.get(gap.attribute) {
            None => near(&mut self.attributes.keys()),
            Some(values) if widely && values.is_copied => {
                near(&mut values.written.iter()).or_else(|| near(&mut self.words.iter()))
            }
            Some(values) => near(&mut values.written.iter()),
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
    if pattern.is_state {
        return;
    }
    for id in variables(&pattern.id) {
        flows
            .entry(id)
            .or_default()
            .extend(variables(&pattern.attribute).chain(variables(&pattern.value)));
    }
}

/// Where the symbol that a term stands for comes from, unless it is a constant or a number.
fn source(rule: usize, term: &Term) -> Option<Place<'_>> {
    match term {
        Term::Variable(name) => Some(Place::Variable(rule, name)),
        Term::Call(function, _) if !NUMERIC.contains(&function.as_str()) => Some(Place::Outside),
        _ => None,
    }
}
