//! Checking the text of a rule.
//!
//! Soar's parser has the last word on what is a rule, but it gives no position, drops characters
//! that it does not know, and hangs or crashes on a few mistakes. So a rule is read here first. It
//! is kept from Soar only for those, and otherwise what is found here explains Soar's refusal.

mod doubts;
pub(crate) mod family;
mod parser;
mod tokens;

use self::parser::{Parser, SyntaxError};
use self::tokens::{Kind, Token, tokenize};
use super::characters;
use super::diagnostic::Fault;
use super::lexer::unbarred;
use crate::error::{Error, Result};
use crate::inspect::Verdict;

/// A call of a function, in a rule's actions.
pub(crate) struct Call {
    /// The function's name, without any bars.
    pub(crate) function: String,
    /// Each constant without its bars, and `None` for a variable or another call.
    pub(crate) arguments: Vec<Option<String>>,
}

/// The verdict of a rule that makes these calls: that of `(failed)`, or else of `(succeeded)`.
pub(crate) fn verdict(calls: &[Call]) -> Option<Verdict> {
    let is_called = |function: &str| calls.iter().any(|call| call.function == function);
    if is_called("failed") {
        Some(Verdict::Failed)
    } else {
        is_called("succeeded").then_some(Verdict::Succeeded)
    }
}

/// The body of an `sp` or `gp` command.
pub(crate) struct RuleText<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    dropped: Vec<usize>,
    error: Option<SyntaxError>,
}

impl<'a> RuleText<'a> {
    /// The body is `text` from `start`. Faults have offsets into all of `text`.
    pub(crate) fn new(text: &'a str, start: usize, is_gp: bool) -> Self {
        let (tokens, dropped) = tokenize(text, start, is_gp);
        let error = Parser::new(text, &tokens).rule().err();
        Self { text, tokens, dropped, error }
    }

    /// The rule's name, without any bars.
    pub(crate) fn name(&self) -> Option<&'a str> {
        let first = self.tokens.first().filter(|token| token.kind == Kind::Constant)?;
        Some(first.text.trim_matches('|'))
    }

    /// The calls in its actions, each after any that are its arguments.
    pub(crate) fn calls(&self) -> Vec<Call> {
        let mut tokens = self.tokens.iter().skip_while(|token| token.text != "-->");
        let mut calls = Vec::new();
        // An action that makes a preference is in brackets too, and is `None` here.
        let mut open: Vec<Option<Call>> = Vec::new();
        while let Some(token) = tokens.next() {
            if token.text == ")" {
                calls.extend(open.pop().flatten());
                continue;
            }
            if let Some(Some(call)) = open.last_mut() {
                let is_constant = token.kind == Kind::Constant;
                call.arguments.push(is_constant.then(|| unbarred(token.text.to_owned())));
            }
            if token.text == "(" {
                let name = tokens.next().filter(|name| name.kind != Kind::Variable);
                let function = name.map(|name| unbarred(name.text.to_owned()));
                open.push(function.map(|function| Call { function, arguments: Vec::new() }));
            }
        }
        calls
    }

    /// The offset of the first `[` outside bars and comments. In Tcl, that starts a command.
    pub(crate) fn first_bracket(&self) -> Option<usize> {
        self.dropped.iter().copied().find(|&offset| self.text[offset..].starts_with('['))
    }

    /// Where what follows the name starts.
    pub(crate) fn after_name(&self) -> usize {
        self.tokens[0].end()
    }

    /// The faults for which Soar must not be given the rule.
    pub(crate) fn take_fatal_faults(&mut self) -> Vec<Fault> {
        if self.dropped.is_empty() {
            return Vec::from_iter(
                self.error.take_if(|error| error.is_fatal).map(|error| error.fault),
            );
        }
        characters::faults(self.text, self.dropped.drain(..), true)
    }

    /// What is wrong with a rule whose `{` has no `}`, for which the command parser gave `reason`.
    pub(crate) fn explain_unclosed(self, reason: &str) -> Fault {
        let end = self.tokens.last().map_or(0, |end| end.offset);
        match self.error {
            Some(error) if !error.is_at_end => error.fault,
            _ => Fault::at(end, reason).advise("Expected `}` to end the rule."),
        }
    }

    /// What is wrong with a rule that Soar has refused with these remarks.
    pub(crate) fn explain_refusal(self, remarks: &str) -> Fault {
        if let Some(error) = self.error {
            return error.fault;
        }
        let arrow = self.tokens.iter().position(|token| token.text == "-->").unwrap_or(0);
        let (conditions, actions) = self.tokens.split_at(arrow);
        let named = |token: &&Token<'_>| {
            remarks
                .split(|c: char| c.is_whitespace() || "().".contains(c))
                .any(|word| word == token.text)
        };
        let variables =
            || actions.iter().filter(|token| token.kind == Kind::Variable).filter(named);
        let is_untested =
            |token: &&Token<'_>| conditions.iter().all(|tested| tested.text != token.text);
        let culprit = if remarks.contains("ungrounded") {
            variables().find(is_untested).or(variables().next())
        } else if remarks.contains("unbound referent") {
            conditions.iter().rfind(|token| token.kind == Kind::Variable && named(token))
        } else if remarks.contains("Binary preference") {
            let attribute = remarks.split("attr = ").nth(1).and_then(|rest| rest.split(' ').next());
            actions.iter().find(|token| Some(token.text) == attribute)
        } else if remarks.contains("unction ") {
            let mut calls =
                actions.windows(2).filter(|pair| pair[0].text == "(").map(|pair| &pair[1]);
            calls.find(named)
        } else {
            None
        };
        let offset = culprit.unwrap_or(&self.tokens[0]).offset;
        Fault::at(offset, if remarks.is_empty() { "Soar rejects it" } else { remarks })
    }
}

/// Gives a rule to `define`, unless Soar would misread it, and says in our words why it is refused.
pub(crate) fn define_checked(body: &str, define: impl FnOnce() -> Result<String>) -> Result<()> {
    let mut rule = RuleText::new(body, 0, false);
    let fault = match rule.take_fatal_faults().into_iter().next() {
        Some(fault) => fault,
        None => match define() {
            Err(Error::Command(remarks)) => rule.explain_refusal(&cause(&remarks)),
            other => return other.map(drop),
        },
    };
    let advice = fault.advice.map(|advice| format!(". {advice}")).unwrap_or_default();
    Err(Error::Command(fault.reason + &advice))
}

/// Soar's remarks on a rule that it refuses, less those that say only that it does.
pub(crate) fn cause(remarks: &str) -> String {
    let is_cause = |line: &&str| {
        !line.starts_with("(Ignoring production") && *line != "Production addition failed."
    };
    one_line(&remarks.lines().filter(is_cause).collect::<Vec<_>>().join("\n"))
}

/// Soar's remarks on a rule, without the `*` and `#` that mark its progress.
pub(crate) fn one_line(remarks: &str) -> String {
    let remarks = remarks.trim_matches(|c: char| c.is_whitespace() || c == '*' || c == '#');
    remarks.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A word to look for in a rule's text.
#[derive(Clone, Copy)]
pub(crate) struct Mention<'a> {
    pub(crate) word: &'a str,
    pub(crate) is_attribute: bool,
    pub(crate) in_actions: bool,
}

/// Where a word stands in an `sp` or `gp` command, in the role that it is said to have if possible.
pub(crate) fn offset_of(command: &str, mention: Mention<'_>) -> Option<usize> {
    let (tokens, _) = tokenize(command, command.find(['{', '"'])? + 1, false);
    let (conditions, actions) =
        tokens.split_at(tokens.iter().position(|token| token.text == "-->")?);
    let side = if mention.in_actions { actions } else { conditions };
    let is_it = |token: Token<'_>| {
        token.kind != Kind::Symbol && token.text.trim_matches('|') == mention.word
    };
    let found = side.windows(2).filter(|pair| is_it(pair[1]));
    let best =
        found.min_by_key(|pair| matches!(pair[0].text, "^" | ".") != mention.is_attribute)?;
    Some(best[1].offset)
}

/// The characters that Soar would drop from `text` after `start`, where it reads as in a rule.
pub(crate) fn dropped_characters(text: &str, start: usize) -> Vec<Fault> {
    characters::faults(text, tokenize(text, start, false).1, true)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::syntax::statement::Statements;

    #[test]
    fn any_text_is_read_without_a_panic_and_its_faults_lie_inside_it() {
        let pieces = "sp {,gp {,r,(,(,),),{,},<s>,^,a,.,-,-->,+,=,<<,>>,|,\",#,\\,[,],1.5,–,é,@,!,:,state, , ,\n";
        let pieces: Vec<_> = pieces.split(',').collect();
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for start in ["sp {r ", "sp \"r ", "sp {r (state <s> ^a ", "gp {r (state <s> ^a b) --> ("]
            .repeat(3000)
        {
            let mut script = start.to_owned();
            script.extend((0..12).map(|_| pieces[random.random_range(0..pieces.len())]));
            for statement in Statements::new(&script) {
                let Some(body) = statement.rule_body() else { continue };
                let text = &*body.text;
                let mut rule = RuleText::new(text, body.start, text.starts_with("gp"));
                rule.calls();
                let mut faults = rule.take_fatal_faults();
                faults.push(rule.explain_refusal("ungrounded <s>"));
                for fault in faults {
                    assert!(text.is_char_boundary(fault.offset), "{script}");
                    let written = statement.written_offset(fault.offset);
                    assert!(statement.text.is_char_boundary(written), "{script}");
                }
                family::Family::of(statement.text).size();
            }
        }
    }
}
