//! Reading what `print --internal --full` and `matches` write.

use std::iter::Peekable;

use super::{Action, Condition, Make, Pattern, PreferenceKind, Relation, Rule, Term, Test};
use crate::kernel::value::Value;
use crate::syntax::lexer::{self, Token};

/// Reads printed rules. They have no locations yet.
pub(crate) fn rules(printed: &str) -> Vec<Rule> {
    let mut parser = Parser(lexer::tokens(printed).peekable());
    let mut rules = Vec::new();
    while let Some(token) = parser.0.next() {
        if token == Token::Word("sp") && parser.eat("{") {
            let name = parser.0.next().map(|name| name.text().to_owned()).unwrap_or_default();
            match parser.rule(&name) {
                Some(rule) => rules.push(rule),
                None => log::warn!("cannot read the rule {name} as Soar prints it"),
            }
        }
    }
    rules
}

/// Reads each condition, with the number of ways to match the rule as far as that.
pub(crate) fn matches(printed: &str) -> Vec<(Condition, u64)> {
    let mut parser = Parser(lexer::tokens(printed).peekable());
    std::iter::from_fn(|| {
        let before = parser.count();
        parser.condition().map(|(condition, after)| (condition, before.max(after)))
    })
    .collect()
}

struct Parser<I: Iterator>(Peekable<I>);

impl<'a, I: Iterator<Item = Token<'a>>> Parser<I> {
    fn word(&mut self) -> Option<&'a str> {
        if let Token::Word(word) = self.0.peek()? { Some(word) } else { None }
    }

    fn eat(&mut self, word: &str) -> bool {
        self.word() == Some(word) && self.0.next().is_some()
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        self.eat(word).then_some(())
    }

    fn until<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn rule(&mut self, name: &str) -> Option<Rule> {
        let mut flags = Vec::new();
        while !matches!(self.word(), Some("(" | "-")) {
            // The documentation string is quoted, and so is no word.
            flags.extend(self.word());
            self.0.next()?;
        }
        Some(Rule {
            name: name.to_owned(),
            location: None,
            is_default: flags.contains(&":default"),
            interrupts_on_match: flags.contains(&":interrupt"),
            is_chunk: flags.contains(&":chunk"),
            conditions: self.until("-->", |parser| Some(parser.condition()?.0))?,
            actions: self.until("}", Self::action)?,
        })
    }

    /// `matches` marks the first zero with arrows, and leaves the later ones blank.
    fn count(&mut self) -> u64 {
        self.eat(">>>>");
        let Some(count) = self.word().and_then(|word| word.parse().ok()) else { return 0 };
        self.0.next();
        count
    }

    /// A negated group has its count inside, before the closing brace.
    fn condition(&mut self) -> Option<(Condition, u64)> {
        let mut negated = self.eat("-");
        if self.eat("{") {
            let mut conditions = Vec::new();
            loop {
                let count = self.count();
                if self.eat("}") {
                    return Some((Condition::NotAll(conditions), count));
                }
                conditions.push(self.condition()?.0);
            }
        }
        self.expect("(")?;
        let is_state = self.eat("state") | self.eat("impasse");
        let id = self.tests()?;
        negated |= self.eat("-");
        self.expect("^")?;
        let attribute = self.tests()?;
        let value = self.value_tests()?;
        let pattern = Pattern { is_state, id, attribute, value, acceptable: self.eat("+") };
        self.expect(")")?;
        Some((if negated { Condition::Absent(pattern) } else { Condition::Present(pattern) }, 0))
    }

    /// Soar 9.6.3 prints nothing at all for `||`.
    fn empty_string(&mut self) -> Option<Term> {
        matches!(self.word(), Some(")" | "}")).then(|| Term::Constant(Value::String(String::new())))
    }

    fn value_tests(&mut self) -> Option<Vec<Test>> {
        self.empty_string().map(|empty| vec![Test::Is(empty)]).or_else(|| self.tests())
    }

    fn tests(&mut self) -> Option<Vec<Test>> {
        if self.eat("{") { self.until("}", Self::test) } else { Some(vec![self.test()?]) }
    }

    fn test(&mut self) -> Option<Test> {
        if let Some(relation) =
            Relation::ALL.into_iter().find(|relation| self.eat(relation.symbol()))
        {
            return Some(Test::Compare(relation, self.empty_string().or_else(|| self.term())?));
        }
        if self.eat("<<") {
            return self.until(">>", |parser| Some(parser.0.next()?.constant())).map(Test::OneOf);
        }
        match ["@+", "@-", "@", "!@"].into_iter().find(|symbol| self.eat(symbol)) {
            Some(unary @ ("@+" | "@-")) => Some(Test::LongTerm(unary.to_owned())),
            Some(binary) => Some(Test::LongTerm(format!("{binary} {}", self.0.next()?.text()))),
            None => self.term().map(Test::Is),
        }
    }

    fn term(&mut self) -> Option<Term> {
        match self.0.next()? {
            Token::Word("(") => self.call(),
            Token::Word(")" | "{" | "}" | "^") => None,
            Token::Word(word) if is_variable(word) => Some(Term::Variable(word.to_owned())),
            token => Some(Term::Constant(token.constant())),
        }
    }

    fn call(&mut self) -> Option<Term> {
        Some(Term::Call(self.0.next()?.text().to_owned(), self.until(")", Self::term)?))
    }

    fn action(&mut self) -> Option<Action> {
        self.expect("(")?;
        if !self.word().is_some_and(is_variable) {
            return self.call().map(Action::Call);
        }
        let id = self.0.next()?.text().to_owned();
        self.expect("^")?;
        let attribute = self.term()?;
        let value = self.empty_string().or_else(|| self.term())?;
        let symbol = if self.word() == Some(")") { Token::Word("+") } else { self.0.next()? };
        let referent = self.until(")", Self::term)?.pop();
        let preference = PreferenceKind::parse(symbol.text(), referent.is_some())?;
        Some(Action::Make(Make { id, attribute, value, preference, referent }))
    }
}

fn is_variable(word: &str) -> bool {
    word.len() > 2 && word.starts_with('<') && word.ends_with('>')
}
