//! Giving Soar a rule.

use eaters_wording::nearest;

use super::Shell;
use super::loaded::Replacement;
use crate::error::{Error, Result};
use crate::syntax::characters;
use crate::syntax::diagnostic::{Failure, Fault};
use crate::syntax::rule::RuleText;
use crate::syntax::rule::{cause, one_line};
use crate::syntax::statement::Statement;

/// The name under which a rule is tried out and taken away again.
const TRIAL_NAME: &str = "host*trial";

/// Soar says this of each `(succeeded)` and `(failed)`, outside its own tests.
const VERDICT_REMARK: &str = "with halt since this is a unit test";

/// The functions that learners use, as candidates for what a misspelt one was meant to be.
const FUNCTIONS: [&str; 16] = [
    "abs",
    "concat",
    "crlf",
    "deep-copy",
    "div",
    "float",
    "halt",
    "ifeq",
    "int",
    "interrupt",
    "max",
    "min",
    "mod",
    "rand-int",
    "sqrt",
    "write",
];

impl Shell<'_, '_> {
    /// Carries out an `sp` or `gp` command.
    pub(super) fn define(
        &mut self,
        statement: &Statement<'_>,
        is_gp: bool,
    ) -> Result<String, Failure> {
        let Some((start, body)) = statement.rule_body() else {
            let (offset, word) = statement.written[statement.written.len().min(2) - 1];
            if word.starts_with(|c| characters::lookalike(c).is_some()) {
                return Err(Failure::Faults(characters::faults(statement.text, [offset], false)));
            }
            let reason = format!(
                "Expected a rule between braces, on the same line as `{}`",
                statement.words[0]
            );
            return Err(Fault::at(offset, reason).into());
        };
        let mut rule = RuleText::new(&statement.text[..start + body.len()], start, is_gp);
        let name = rule.name().unwrap_or_default();
        let mut faults = rule.take_fatal_faults();
        if faults.is_empty() {
            faults.push(match (statement.unclosed, statement.written.get(2)) {
                (Some(reason), _) => rule.explain_unclosed(reason),
                (None, Some((offset, _))) => {
                    Fault::at(*offset, "Expected nothing more after the `}` that ends the rule")
                        .advise("Is there a `}` too many, or a `{` too few?")
                }
                (None, None) => match self.add_rule(statement, &rule, is_gp) {
                    Err(Error::Command(remarks)) => rule.explain_refusal(&cause(&remarks)),
                    other => return Ok(other?),
                },
            });
        }
        let rule =
            if name.is_empty() { "this rule".to_owned() } else { format!("the rule {name}") };
        faults.iter_mut().for_each(|fault| fault.reason = format!("in {rule}: {}", fault.reason));
        Err(Failure::Faults(faults))
    }

    fn add_rule(
        &mut self,
        statement: &Statement<'_>,
        rule: &RuleText<'_>,
        is_gp: bool,
    ) -> Result<String> {
        let name = rule.name().unwrap_or_default();
        if rule.runs_commands() {
            self.expect_files_later()?;
        }
        if let (Some(log), Some(call)) = (&self.io_log, rule.unrepeatable_call()) {
            log.note_unrepeatable(format!("the rule {name} uses `{call}`"));
        }
        if self.error.is_none() {
            self.agent.definitions.borrow_mut().set_verdict(name, rule.verdict());
        }
        let Some(here) = self.stack.last().cloned() else {
            self.agent.definitions.borrow_mut().forget(name);
            return self.send_rule(statement);
        };
        if self.error.is_some() {
            let is_braced = statement.text.ends_with('}') && !name.is_empty();
            let rest = &statement.text[rule.after_name()..];
            return if is_braced && !is_gp { self.try_rule(name, rest) } else { Ok(String::new()) };
        }
        if let Some(earlier) = self.defined.insert(name.to_owned(), here.clone())
            && earlier != here
            && !self.learnt_files.contains(&here.file)
            && self.is_loaded(name)?
        {
            let replacement = Replacement { rule: name.to_owned(), earlier, later: here.clone() };
            self.loaded.replaced.push(replacement);
        }
        self.agent.definitions.borrow_mut().record(name, here, statement.text);

        let remarks = one_line(&self.send_rule(statement)?);
        if !remarks.is_empty() {
            self.warn(Some(name), warning(&remarks));
        }
        Ok(String::new())
    }

    /// Gives Soar's remarks on a rule, less the one that says that verdicts do not work here.
    fn send_rule(&mut self, statement: &Statement<'_>) -> Result<String> {
        let remarks = self.send(statement.text)?;
        let lines = remarks.split_inclusive('\n');
        Ok(lines.filter(|line| !line.contains(VERDICT_REMARK)).collect())
    }

    /// Asks whether Soar would take a rule, without leaving it loaded.
    fn try_rule(&self, name: &str, after_name: &str) -> Result<String> {
        let tried = self.session.host(&self.agent.name, &format!("sp {{{TRIAL_NAME} {after_name}"));
        if self.is_loaded(TRIAL_NAME)? {
            self.session.host(&self.agent.name, &format!("production excise {TRIAL_NAME}"))?;
        }
        match tried {
            Err(Error::Command(remarks)) => Err(Error::Command(remarks.replace(TRIAL_NAME, name))),
            other => other,
        }
    }

    fn is_loaded(&self, rule: &str) -> Result<bool> {
        let arguments = [(c"agent", self.agent.name.as_str()), (c"name", rule)];
        Ok(self.session.ask(c"is_production_loaded", &arguments)? == "true")
    }
}

fn warning(remarks: &str) -> String {
    let unknown = remarks.strip_prefix("Adding exec to RHS function: ");
    let Some(function) = unknown.and_then(|rest| rest.split(' ').next()) else {
        return remarks.trim_start_matches("Warning: ").to_owned();
    };
    let meant = nearest(function, FUNCTIONS).map(|meant| format!(". Did you mean `{meant}`?"));
    format!(
        "Soar has no function `{function}`, so reads this as `exec {function}`{}",
        meant.unwrap_or_default()
    )
}
