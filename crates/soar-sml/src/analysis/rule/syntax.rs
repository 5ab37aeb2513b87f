//! The parts of a rule.

use std::slice;

use serde::{Deserialize, Serialize};

use crate::kernel::value::Value;

/// One condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    /// Some element fits the pattern.
    Present(Pattern),
    /// No element does: `-^attribute value`.
    Absent(Pattern),
    /// These do not all hold together: `-{ ... }`, or a negated path.
    NotAll(Vec<Condition>),
}

impl Condition {
    pub(crate) fn present(&self) -> Option<&Pattern> {
        if let Self::Present(pattern) = self { Some(pattern) } else { None }
    }

    /// Every pattern in it, however deeply negated.
    pub(crate) fn patterns(&self) -> Vec<&Pattern> {
        match self {
            Self::Present(pattern) | Self::Absent(pattern) => vec![pattern],
            Self::NotAll(conditions) => conditions.iter().flat_map(Self::patterns).collect(),
        }
    }
}

/// Tests on one element of working memory. All of them must pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pattern {
    /// Whether its identifier must be a state.
    pub is_state: bool,
    /// The tests on its identifier.
    pub id: Vec<Test>,
    /// The tests on its attribute.
    pub attribute: Vec<Test>,
    /// The tests on its value.
    pub value: Vec<Test>,
    /// Whether it is a proposal, `^operator <o> +`, rather than an ordinary element.
    pub acceptable: bool,
}

impl Pattern {
    pub(crate) fn id_variable(&self) -> Option<&str> {
        Test::variables(&self.id).next()
    }

    pub(crate) fn value_variable(&self) -> Option<&str> {
        Test::variables(&self.value).next()
    }

    /// The attribute, if only one string will do.
    pub(crate) fn attribute_name(&self) -> Option<&str> {
        self.attribute.iter().find_map(|test| match test {
            Test::Is(term) => term.as_str(),
            _ => None,
        })
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = &str> {
        [&self.id, &self.attribute, &self.value]
            .into_iter()
            .flat_map(|tests| Test::variables(tests))
    }
}

/// A test on one symbol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Test {
    /// It is this constant, or is bound to this variable.
    Is(Term),
    /// It stands in this relation to a constant or variable.
    Compare(Relation, Term),
    /// `<< a b >>`
    OneOf(Vec<Value>),
    /// A test of its link to semantic memory, as the kernel prints it.
    LongTerm(String),
}

impl Test {
    /// The variables that these tests bind.
    pub(crate) fn variables(tests: &[Self]) -> impl Iterator<Item = &str> {
        tests.iter().filter_map(|test| match test {
            Self::Is(term) => term.as_variable(),
            _ => None,
        })
    }

    /// The constants that it asks for.
    pub(crate) fn wanted(&self) -> &[Value] {
        match self {
            Self::Is(Term::Constant(value)) => slice::from_ref(value),
            Self::OneOf(values) => values,
            _ => &[],
        }
    }

    /// The constants that it asks for or rules out.
    pub(crate) fn named(&self) -> &[Value] {
        match self {
            Self::Compare(Relation::NotEqual, Term::Constant(value)) => slice::from_ref(value),
            _ => self.wanted(),
        }
    }
}

/// How a symbol is compared with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    /// `<>`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `<=>`
    SameType,
}

impl Relation {
    pub(crate) const ALL: [Self; 6] = [
        Self::NotEqual,
        Self::Less,
        Self::LessOrEqual,
        Self::Greater,
        Self::GreaterOrEqual,
        Self::SameType,
    ];

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::SameType => "<=>",
        }
    }
}

/// Something that stands for a symbol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Term {
    /// A variable, with its angle brackets.
    Variable(String),
    /// A constant.
    Constant(Value),
    /// A function and its arguments. Only actions have these.
    Call(String, Vec<Term>),
}

impl Term {
    pub(crate) fn as_variable(&self) -> Option<&str> {
        if let Self::Variable(name) = self { Some(name) } else { None }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Self::Constant(value) = self { value.as_str() } else { None }
    }
}

/// One action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// A preference for an element.
    Make(Make),
    /// A function that is called for its effect, such as `write`.
    Call(Term),
}

/// An action that makes a preference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Make {
    /// The variable for the element's identifier.
    pub id: String,
    /// Its attribute.
    pub attribute: Term,
    /// Its value.
    pub value: Term,
    /// [`Acceptable`](PreferenceKind::Acceptable) adds the element, and
    /// [`Reject`](PreferenceKind::Reject) removes it. The rest are for operators.
    pub preference: PreferenceKind,
    /// The other operator, or the number, that the preference names.
    pub referent: Option<Term>,
}

impl Make {
    /// Its attribute and its value, where they are strings.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        [&self.attribute, &self.value].into_iter().filter_map(Term::as_str)
    }
}

/// What a preference says about a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PreferenceKind {
    /// `+`
    Acceptable,
    /// `!`
    Require,
    /// `-`
    Reject,
    /// `~`
    Prohibit,
    /// `>` alone.
    Best,
    /// `<` alone.
    Worst,
    /// `>` another.
    Better,
    /// `<` another.
    Worse,
    /// `=` alone, with another, or with a number.
    Indifferent,
}

impl PreferenceKind {
    /// How it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Acceptable => "+",
            Self::Require => "!",
            Self::Reject => "-",
            Self::Prohibit => "~",
            Self::Best | Self::Better => ">",
            Self::Worst | Self::Worse => "<",
            Self::Indifferent => "=",
        }
    }

    pub(crate) fn parse(symbol: &str, has_referent: bool) -> Option<Self> {
        Some(match (symbol, has_referent) {
            ("+", _) => Self::Acceptable,
            ("!", _) => Self::Require,
            ("-", _) => Self::Reject,
            ("~", _) => Self::Prohibit,
            (">", false) => Self::Best,
            ("<", false) => Self::Worst,
            (">", true) => Self::Better,
            ("<", true) => Self::Worse,
            ("=", _) => Self::Indifferent,
            _ => return None,
        })
    }

    /// Whether it puts a value forward.
    pub(crate) fn proposes(self) -> bool {
        matches!(self, Self::Acceptable | Self::Require)
    }
}
