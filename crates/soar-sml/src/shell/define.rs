//! Giving Soar a rule.

use eaters_wording::nearest;

use super::{Shell, advice, command::ResolvedCommand, loaded::Replacement};
use crate::{
    error::{Error, Result},
    syntax::{
        characters,
        diagnostic::{Failure, Fault},
        rule::{Call, RuleText, cause, one_line, verdict},
        statement::{Statement, Statements, quote},
    },
};

/// The name under which a rule is tried out and taken away again.
const TRIAL_NAME: &str = "host*trial";

/// Soar says this of each `(succeeded)` and `(failed)`, outside its own tests.
const VERDICT_REMARK: &str = "with halt since this is a unit test";

/// Soar says this of a rule that it drops, before the name of the one that does the same.
const DUPLICATE_REMARK: &str = " because it is a duplicate of ";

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

/// Commands that do the same each time, and touch no file.
const HARMLESS_COMMANDS: [&str; 8] =
    ["echo", "matches", "p", "preferences", "print", "trace", "w", "watch"];

impl Shell<'_, '_> {
    /// Carries out an `sp` or `gp` command.
    pub(super) fn define(
        &mut self,
        statement: &Statement<'_>,
        command: &ResolvedCommand,
    ) -> Result<String, Failure> {
        let body = statement.rule_body().ok_or_else(|| without_rule(statement))?;
        let mut rule = RuleText::new(&body.text, body.start, command.name == "gp");
        let name = rule.name();
        let mut faults = match self.tcl_command(statement, &rule) {
            Some(fault) => vec![fault],
            None => rule.take_fatal_faults(),
        };
        if faults.is_empty() {
            match (statement.unclosed, statement.written.get(2)) {
                (Some(reason), _) => faults.push(rule.explain_unclosed(reason)),
                (None, Some((offset, _))) => {
                    let reason = "Expected nothing more after the `}` that ends the rule";
                    let advice = "Is there a `}` too many, or a `{` too few?";
                    return Err(in_rule(name, Fault::at(*offset, reason).advise(advice)).into());
                }
                (None, None) => match self.add_rule(statement, command, &rule) {
                    Err(Error::Command(remarks)) => {
                        faults.push(rule.explain_refusal(&cause(&remarks)));
                    }
                    other => return Ok(other?),
                },
            }
        }
        let as_written = |fault: Fault| {
            in_rule(name, Fault { offset: statement.written_offset(fault.offset), ..fault })
        };
        Err(Failure::Faults(faults.into_iter().map(as_written).collect()))
    }

    /// Tcl replaces `[a command]` by its result, but only between quotes.
    fn tcl_command(&self, statement: &Statement<'_>, rule: &RuleText<'_>) -> Option<Fault> {
        if !self.agent.wants_tcl.get() || !statement.has_quoted_rule() {
            return None;
        }
        Some(Fault::at(rule.first_bracket()?, "`[` starts a Tcl command").advise(advice::NO_TCL))
    }

    fn add_rule(
        &mut self,
        statement: &Statement<'_>,
        command: &ResolvedCommand,
        rule: &RuleText<'_>,
    ) -> Result<String> {
        let name = rule.name().unwrap_or_default();
        let calls = rule.calls();
        self.expect_calls(name, &calls)?;
        if self.error.is_none() {
            self.agent.definitions.borrow_mut().set_verdict(name, verdict(&calls));
        }
        self.agent.marked_rules.borrow_mut().remove(name);
        let line = self.line_for(statement, command);
        let Some(here) = self.stack.last().map(|open| open.location.clone()) else {
            self.agent.definitions.borrow_mut().forget(name);
            return self.send_rule(name, &line);
        };
        if self.error.is_some() {
            let can_try = command.name == "sp" && statement.text.ends_with('}') && !name.is_empty();
            return if can_try {
                self.try_rule(name, &statement.words[1])
            } else {
                Ok(String::new())
            };
        }
        if let Some(earlier) = self.defined.insert(name.to_owned(), here.clone())
            && earlier != here
            && !self.learnt_files.contains(&here.file)
            && self.is_loaded(name)?
        {
            let replacement = Replacement { rule: name.to_owned(), earlier, later: here.clone() };
            self.loaded.replaced.push(replacement);
        }
        self.agent.definitions.borrow_mut().record(name, here, statement);

        let remarks = one_line(&self.send_rule(name, &line)?);
        if !remarks.is_empty() {
            let advice = rule.advice_on(&remarks).map(|advice| format!("\n  {advice}"));
            self.warn(Some(name), warning(&remarks) + &advice.unwrap_or_default());
        }
        if let Some(warning) = rule.joined_preferences() {
            self.warn(Some(name), format!("in {name}: {warning}"));
        }
        Ok(String::new())
    }

    /// Gives Soar's remarks on a rule, less the one that says that verdicts do not work here.
    fn send_rule(&mut self, name: &str, line: &str) -> Result<String> {
        let remarks = self.send(line)?;
        if let Some((_, rest)) = remarks.split_once(DUPLICATE_REMARK) {
            let original = rest.lines().next().unwrap_or_default().trim().trim_matches('|');
            self.agent.definitions.borrow_mut().note_duplicate(name, original);
        }
        let lines = remarks.split_inclusive('\n');
        Ok(lines.filter(|line| !line.contains(VERDICT_REMARK)).collect())
    }

    /// Prepares for what a rule may ask of the host when it fires.
    fn expect_calls(&self, name: &str, calls: &[Call]) -> Result<()> {
        let note_unrepeatable =
            |call: &str| self.session.expect_unrepeatable(self.agent, name, call);
        if self.error.is_none() {
            self.agent.unrepeatable_calls.borrow_mut().remove(name);
        }
        for call in calls {
            let first = call.arguments.first().and_then(Option::as_deref);
            match call.function.as_str() {
                "cmd" => {
                    self.expect_files_later()?;
                    if !first.is_some_and(|command| HARMLESS_COMMANDS.contains(&command)) {
                        note_unrepeatable(format!("cmd {}", first.unwrap_or_default()).trim_end())?;
                    }
                }
                "timestamp" => note_unrepeatable("timestamp")?,
                "exec" => match first {
                    None => self.agent.functions.borrow_mut().note_computed_name(name),
                    // In a `gp` command this is a list of names.
                    Some(names) if names.starts_with('[') => {
                        for function in names.trim_matches(['[', ']']).split_whitespace() {
                            self.session.expect_calls(self.agent, name, function)?;
                        }
                    }
                    Some(function) => self.session.expect_calls(self.agent, name, function)?,
                },
                "+" | "-" | "*" | "/" | "failed" | "succeeded" => {}
                function if FUNCTIONS.contains(&function) => {}
                // Soar puts `exec` before any function that is not its own.
                function => self.session.expect_calls(self.agent, name, function)?,
            }
        }
        Ok(())
    }

    /// Prepares for the calls of rules that have no text, as those of a rete network have none.
    pub(super) fn expect_calls_of_all_rules(&self) -> Result<()> {
        let printed = self.session.host(&self.agent.name, "print --full --all")?;
        for statement in Statements::new(&printed) {
            if let Some(body) = statement.rule_body() {
                let rule = RuleText::new(&body.text, body.start, false);
                self.expect_calls(rule.name().unwrap_or_default(), &rule.calls())?;
            }
        }
        Ok(())
    }

    /// Asks whether Soar would take a rule, without leaving it loaded.
    fn try_rule(&self, name: &str, rule: &str) -> Result<String> {
        let renamed =
            format!("{TRIAL_NAME} {}", &rule[RuleText::new(rule, 0, false).after_name()..]);
        let tried = self.session.host(&self.agent.name, &format!("sp {}", quote(&renamed)));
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

/// The faults of an `sp` or `gp` command that is not followed by a brace or a quote.
fn without_rule(statement: &Statement<'_>) -> Failure {
    let (offset, word) = statement.written[statement.written.len().min(2) - 1];
    if word.starts_with(|c| characters::lookalike(c).is_some()) {
        return Failure::Faults(characters::faults(statement.text, [offset], false));
    }
    let command = &statement.words[0];
    Fault::at(offset, format!("Expected a rule between braces, on the same line as `{command}`"))
        .into()
}

fn in_rule(name: Option<&str>, fault: Fault) -> Fault {
    let rule = name.map_or("this rule".to_owned(), |name| format!("the rule {name}"));
    Fault { reason: format!("in {rule}: {}", fault.reason), ..fault }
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
