//! Following Soar's grammar through a rule, to find the first place where the rule leaves it.

use super::tokens::{Kind, Token};
use crate::syntax::diagnostic::Fault;

/// Soar's parser recurses, and so does this one.
const MAX_NESTING: usize = 200;

const RELATIONS: [&str; 9] = ["=", "<>", "<", ">", "<=", ">=", "<=>", "@", "!@"];
const PREFERENCES: [&str; 8] = ["+", "-", "!", "~", ">", "=", "<", "&"];
const TERMS: &[Kind] = &[Kind::Constant, Kind::Variable];

pub(super) struct SyntaxError {
    pub(super) fault: Fault,
    /// Soar would hang or crash on it rather than refuse it.
    pub(super) is_fatal: bool,
    /// The rule stops short, and is right as far as it goes.
    pub(super) is_at_end: bool,
}

impl SyntaxError {
    fn advise(self, advice: &str) -> Self {
        Self { fault: self.fault.advise(advice), ..self }
    }
}

type Parsed = Result<(), SyntaxError>;

/// A bracket that has yet to be closed.
struct Open {
    /// What it starts, such as `condition`.
    part: &'static str,
    token: usize,
    closer: &'static str,
    /// The first `(` directly inside it that starts a line. Soar takes that for a nested part, but
    /// if this bracket is never closed, that is where it was meant to be.
    next_line: Option<usize>,
}

pub(super) struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    next: usize,
    open: Vec<Open>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, tokens: &'a [Token<'a>]) -> Self {
        Self { text, tokens, next: 0, open: Vec::new() }
    }

    pub(super) fn rule(&mut self) -> Parsed {
        let name = self.peek().text;
        if crate::Identifier::parse(name).is_some() || name.parse::<i64>().is_ok() {
            return Err(self.error(format!("Expected a name that cannot be taken for a number or an identifier like S1, but found `{name}`")));
        }
        self.expect_kind(&[Kind::Constant], "the rule's name")?;
        self.next += usize::from(self.peek().kind == Kind::Quoted);
        while self.peek().text.starts_with(':') {
            self.next += 1;
        }
        let conditions = self.conditions();
        if !self.tokens.iter().any(|token| token.text == "-->" || token.kind == Kind::Unclosed) {
            return Err(self.missing_arrow(conditions.err()));
        }
        conditions?;
        if !self.eat("-->") {
            return Err(self.between_parts("`(` to start a condition, or `-->`"));
        }
        while self.peek().kind != Kind::End {
            self.action()?;
        }
        Ok(())
    }

    fn conditions(&mut self) -> Parsed {
        loop {
            self.eat("-");
            if self.is("{") {
                self.open("group of conditions", "}")?;
                self.conditions()?;
                self.close()?;
            } else if self.is("(") {
                self.condition()?;
            } else {
                return Err(self.between_parts("`(` to start a condition"));
            }
            if !self.is_any(&["-", "(", "{"]) {
                return Ok(());
            }
        }
    }

    fn condition(&mut self) -> Parsed {
        if self.second() == "(" {
            return Err(self.error("Expected one `(` to start a condition, but found two"));
        }
        self.open("condition", ")")?;
        let is_state = self.eat("state") || self.eat("impasse");
        if self.peek().kind == Kind::Constant {
            return Err(self.expected("a variable such as `<s>` to start the condition"));
        } else if !self.is_any(&["-", "^", ")"]) {
            self.test("a variable such as `<s>` to start the condition")?;
        }
        if is_state && self.is(")") {
            return Err(self.expected("something to test on the state, such as `^type state`"));
        }
        while !self.is(")") && !self.is_past_the_part() {
            self.eat("-");
            self.caret()?;
            self.test("an attribute after `^`")?;
            while self.eat(".") {
                self.test("an attribute after `.`")?;
            }
            while !self.is_any(&["-", "^", ")"]) && !self.is_past_the_part() {
                if self.is("(") { self.condition() } else { self.test("a value, `^` or `)`") }?;
                self.eat("+");
            }
        }
        self.close()
    }

    /// Whether the next token can only belong after the condition or action that is being read.
    fn is_past_the_part(&self) -> bool {
        let is_in_condition = self.open.last().is_some_and(|open| open.part == "condition");
        let opens = matches!(self.second(), "(" | "{");
        self.is_any(&["-->", "}", ""]) || (is_in_condition && self.is_any(&["-", "{"]) && opens)
    }

    fn test(&mut self, wanted: &str) -> Parsed {
        if !self.is("{") {
            return self.simple_test(wanted);
        }
        self.open("group of tests", "}")?;
        self.simple_test("a test after `{`")?;
        while !self.is_any(&["}", ")", "(", "^", "-", "-->", "+", ".", ""]) {
            self.simple_test("a test or `}`")?;
        }
        self.close()
    }

    fn simple_test(&mut self, wanted: &str) -> Parsed {
        if self.is("<<") {
            self.open("list of alternatives", ">>")?;
            while self.peek().kind == Kind::Constant {
                if self.peek().text.ends_with(">>") {
                    return Err(
                        self.error(format!("Expected a space before the `>>` of {}", self.found()))
                    );
                }
                self.next += 1;
            }
            if self.peek().kind == Kind::Variable {
                return Err(self.expected("only constants between `<<` and `>>`"));
            }
            self.close()
        } else if self.eat("@+") || self.eat("@-") {
            Ok(())
        } else if let Some(relation) = RELATIONS.into_iter().find(|relation| self.eat(relation)) {
            self.expect_kind(TERMS, &format!("a value after `{relation}`"))
        } else {
            self.expect_kind(TERMS, wanted)
        }
    }

    fn action(&mut self) -> Parsed {
        if !self.is("(") {
            return Err(self.between_parts("`(` to start an action, or `}` to end the rule"));
        }
        self.open("action", ")")?;
        if self.peek().kind != Kind::Variable {
            if self.is("^") || self.second() == "^" {
                return Err(self.expected("a variable such as `<s>` to start the action"));
            }
            return self.call();
        }
        self.next += 1;
        while !self.is(")") && !self.is_past_the_part() {
            self.caret()?;
            self.value("an attribute after `^`")?;
            while self.eat(".") {
                self.value("an attribute after `.`")?;
            }
            self.value("a value after the attribute")?;
            while !self.is_any(&["^", ")"]) && !self.is_past_the_part() {
                if self.is_any(&PREFERENCES) || self.is(",") {
                    self.next += 1;
                } else {
                    self.value("a value, a preference, `^` or `)`")?;
                }
            }
        }
        self.close()
    }

    fn value(&mut self, wanted: &str) -> Parsed {
        if !self.is("(") {
            return self.expect_kind(TERMS, wanted);
        }
        if let [_, id, caret, ..] = &self.tokens[self.next..]
            && (id.kind, caret.text) == (Kind::Variable, "^")
        {
            // This is the next action, not a function call.
            return self.close();
        }
        self.open("function call", ")")?;
        self.call()
    }

    /// Soar goes back to write `exec` before a function that it does not know. It loops for ever if
    /// the name is another `(`, and throws an exception if it cannot find the name again.
    fn call(&mut self) -> Parsed {
        let name = self.peek();
        let is_operator = |text: &str| ["+", "-", "@", "*", "/"].contains(&text.trim_matches('|'));
        if (name.kind != Kind::Constant || name.text.starts_with('|')) && !is_operator(name.text) {
            let mut error = self.expected("a function's name after `(`");
            if self.is("(") || name.kind == Kind::Variable {
                error = error
                    .advise("A function comes before its arguments, as in `(* (mod <x> 2) 8)`.");
            }
            return Err(SyntaxError { is_fatal: true, ..error });
        }
        self.next += 1;
        while !self.is(")") && !self.is_past_the_part() {
            if name.text.starts_with(|c: char| c.is_ascii_digit())
                && self.peek().kind == Kind::Symbol
            {
                let advice = "A function comes before its arguments, as in `(+ 1 2)`.";
                return Err(self.expected("an argument").advise(advice));
            }
            self.value("an argument or `)`")?;
        }
        // At the very end, Soar's search for the name would read past the rule's text.
        let is_fatal =
            self.tokens[self.next - 1].offset == name.offset && self.peek().kind == Kind::End;
        self.close().map_err(|error| SyntaxError { is_fatal, ..error })
    }

    fn caret(&mut self) -> Parsed {
        match self.peek().kind {
            _ if self.eat("^") => Ok(()),
            Kind::Constant => {
                Err(self.error(format!("Expected `^` before the attribute {}", self.found())))
            }
            _ => Err(self.expected("`^` and an attribute, or `)`")),
        }
    }

    fn open(&mut self, part: &'static str, closer: &'static str) -> Parsed {
        if self.open.len() == MAX_NESTING {
            let error = self.error(format!("brackets are nested more than {MAX_NESTING} deep"));
            return Err(SyntaxError { is_fatal: true, ..error });
        }
        let token = self.next;
        if self.is("(")
            && self.starts_line(token)
            && let Some(outer) = self.open.last_mut()
        {
            outer.next_line.get_or_insert(token);
        }
        self.open.push(Open { part, token, closer, next_line: None });
        self.next += 1;
        Ok(())
    }

    fn close(&mut self) -> Parsed {
        let Some(Open { part, token, closer, next_line }) = self.open.pop() else { return Ok(()) };
        if self.eat(closer) {
            return Ok(());
        }
        if let (Some(next_line), ")") = (next_line, closer) {
            self.next = next_line;
        }
        let opening = &self.text[self.tokens[token].offset..self.tokens[self.next - 1].end()];
        let opening = opening.split_whitespace().take(3).collect::<Vec<_>>().join(" ");
        let mut error = self
            .expected(&format!("`{closer}` to close the {part} that starts `{}`", short(&opening)));
        if self.peek().kind != Kind::Unclosed && self.starts_line(self.next) {
            error.fault.offset = self.tokens[self.next - 1].end();
        }
        Err(error)
    }

    fn missing_arrow(&mut self, error: Option<SyntaxError>) -> SyntaxError {
        const WANTED: &str = "`-->` between the conditions and the actions";
        let is_arrow =
            |token: &Token<'_>| ["->", "=>", "--", "==>", "--->", "-->>"].contains(&token.text);
        if let Some(arrow) = self.tokens.iter().position(is_arrow) {
            self.next = arrow;
            return self.expected(WANTED);
        }
        // Actions can read as conditions, so the place of the error says little about the arrow's.
        let is_at_end = error.is_none_or(|error| error.is_at_end);
        SyntaxError { is_at_end, ..self.error(format!("Expected {WANTED}, but the rule has none")) }
    }

    /// The error for a token that stands where a condition or action should start.
    fn between_parts(&self, wanted: &str) -> SyntaxError {
        let error = self.expected(wanted);
        let advice = match self.peek() {
            Token { text: ")" | "}", .. } => {
                "It closes nothing. Is it one too many, or is an opening one missing?"
            }
            Token { text: "^", .. } => "The `)` before it closes the bracket too early.",
            Token { text: "sp" | "gp", .. } => {
                "The next rule starts here, so this one lacks its `}`."
            }
            _ => return error,
        };
        error.advise(advice)
    }

    fn expect_kind(&mut self, kinds: &[Kind], wanted: &str) -> Parsed {
        if !kinds.contains(&self.peek().kind) {
            return Err(self.expected(wanted));
        }
        self.next += 1;
        Ok(())
    }

    fn expected(&self, wanted: &str) -> SyntaxError {
        let token = self.peek();
        if token.kind == Kind::Unclosed {
            return self
                .error(format!("Expected another `{}` to close this one", &token.text[..1]));
        }
        let error = self.error(format!("Expected {wanted}, but found {}", self.found()));
        if token.kind == Kind::Quoted {
            return error.advise("In a rule, text goes between bars: `|like this|`.");
        }
        error
    }

    fn error(&self, reason: impl Into<String>) -> SyntaxError {
        let Token { kind, offset, .. } = self.peek();
        SyntaxError {
            fault: Fault::at(offset, reason),
            is_fatal: false,
            is_at_end: kind == Kind::End,
        }
    }

    fn found(&self) -> String {
        match self.peek() {
            Token { kind: Kind::End, .. } => "the end of the rule".to_owned(),
            token => format!("`{}`", short(token.text)),
        }
    }

    fn starts_line(&self, token: usize) -> bool {
        token > 0
            && self.text[self.tokens[token - 1].end()..self.tokens[token].offset].contains('\n')
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    /// The text of the token after the next.
    fn second(&self) -> &'a str {
        self.tokens.get(self.next + 1).map_or("", |token| token.text)
    }

    fn is(&self, text: &str) -> bool {
        self.peek().text == text
    }

    fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.peek().text)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_it = self.is(text);
        self.next += usize::from(is_it);
        is_it
    }
}

fn short(text: &str) -> String {
    text.chars().take_while(|c| *c != '\n').take(40).collect()
}
