//! Checking an agent's rules against a game's links and against each other, without playing.

use std::{fmt, path::PathBuf};

use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Diagnostic, Loaded, Location, Schema, schema::FindingKind};

use crate::error::PlayError;

/// The comment that silences the check for the rule below it.
const ALLOW: [&str; 2] = ["eaters", "allow"];

/// What `eaters check` finds in an agent that loads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckReport {
    /// How many rules the agent has.
    pub rules: usize,
    /// The mistakes, in the order of the agent's files and lines.
    pub findings: Vec<CheckFinding>,
    /// What its rules test on its own state but never make, in the same order. It may work even so.
    pub warnings: Vec<CheckFinding>,
}

/// One error, mistake or warning. It displays as `file:line: message`, with the column if that is known.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CheckFinding {
    /// The file, if it concerns one.
    pub file: Option<PathBuf>,
    /// The line, from 1.
    pub line: Option<usize>,
    /// The column, in characters from 1.
    pub column: Option<usize>,
    /// What is wrong, with a suggestion if there is one.
    pub message: String,
    /// What is wrong, in terms that do not depend on where the rule stands.
    #[serde(flatten)]
    pub identity: CheckIdentity,
}

/// What tells one finding of the check from another, wherever its rule has been moved to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CheckIdentity {
    /// The rule, by the name in its `sp` or `gp` command, if the finding concerns one.
    pub rule: Option<String>,
    /// What sort of finding it is.
    pub kind: CheckKind,
    /// The attribute, value or variable that is at fault, if one is.
    pub word: Option<String>,
}

/// A sort of finding. Users keep these names in their baseline files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckKind {
    /// A file does not load.
    LoadError,
    /// Soar warned of something as it loaded a file.
    LoadWarning,
    /// A rule has replaced another of its name.
    RuleReplaced,
    /// The agent has no rules.
    NoRules,
    /// A rule tests what its own agent never makes.
    NeverMade,
    /// A rule does not fit the game's links.
    #[serde(untagged)]
    Link(FindingKind),
}

impl CheckIdentity {
    fn new(kind: CheckKind, rule: Option<&str>) -> Self {
        Self { rule: rule.map(str::to_owned), kind, word: None }
    }
}

impl CheckFinding {
    fn new(location: Option<&Location>, message: String, identity: CheckIdentity) -> Self {
        let file = location.map(|location| location.file.clone());
        Self { file, line: location.map(|location| location.line), column: None, message, identity }
    }

    /// The errors of a [`PlayError::Load`]. If it has no diagnostics, its cause is the only one.
    pub fn of_load_error(cause: &str, diagnostics: &[Diagnostic]) -> Vec<Self> {
        let identity = CheckIdentity::new(CheckKind::LoadError, None);
        if diagnostics.is_empty() {
            return vec![Self::new(None, cause.to_owned(), identity)];
        }
        let error = |diagnostic: &Diagnostic| {
            let notes: String = diagnostic.notes.iter().map(|note| format!("\n  {note}")).collect();
            Self {
                file: Some(diagnostic.file.clone()),
                line: Some(diagnostic.line),
                column: Some(diagnostic.column),
                message: format!("{}{notes}", diagnostic.message),
                identity: identity.clone(),
            }
        };
        diagnostics.iter().map(error).collect()
    }

    fn of_rule(agent: &Agent, mut finding: soar_sml::Finding, kind: CheckKind) -> Self {
        let location = finding.location.take();
        let label = if kind == CheckKind::NeverMade { "warning: " } else { "" };
        let message = format!("{label}{finding}");
        let rule = Some(agent.written_name(&finding.rule));
        Self::new(
            location.as_ref(),
            message,
            CheckIdentity { rule, kind, word: Some(finding.word) },
        )
    }

    /// Whether the comment above the finding's rule says to let it be.
    fn is_allowed(&self, agent: &Agent) -> bool {
        let comment = self.identity.rule.as_deref().and_then(|rule| agent.comment_above(rule));
        comment.is_some_and(|comment| comment.lines().any(is_allow))
    }
}

/// Whether a line is `# eaters: allow`, however it is spaced. A reason may follow.
fn is_allow(comment: &str) -> bool {
    let lower = comment.trim_start_matches(['#', ' ', '\t']).to_lowercase();
    let Some((tool, rest)) = lower.split_once(':') else { return false };
    let order = rest.trim_start().split(|c: char| !c.is_alphanumeric()).next();
    [tool.trim_end(), order.unwrap_or_default()] == ALLOW
}

impl fmt::Display for CheckFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(file), Some(line)) = (&self.file, self.line) {
            let column = self.column.map(|column| format!(":{column}")).unwrap_or_default();
            write!(f, "{}:{line}{column}: ", eaters_wording::shown(file).display())?;
        }
        f.write_str(&self.message)
    }
}

impl CheckReport {
    pub(crate) fn of(
        agent: &Agent,
        loaded: &Loaded,
        schema: Option<Schema>,
    ) -> Result<Self, PlayError> {
        let checked = agent.check_rules(schema.as_ref())?;
        let rules = agent.rule_names()?.len();
        let mut findings = load_findings(loaded, rules);
        for finding in checked.links {
            let kind = CheckKind::Link(finding.kind);
            findings.push(CheckFinding::of_rule(agent, finding, kind));
        }
        findings.retain(|finding| !finding.is_allowed(agent));
        findings.sort();
        let warnings = checked
            .state
            .into_iter()
            .map(|finding| CheckFinding::of_rule(agent, finding, CheckKind::NeverMade));
        let warnings = warnings.filter(|warning| !warning.is_allowed(agent)).collect();
        Ok(Self { rules, findings, warnings })
    }
}

/// What came to light as an agent was loaded, given how many rules it has now.
fn load_findings(loaded: &Loaded, rules: usize) -> Vec<CheckFinding> {
    let mut findings = Vec::new();
    for warning in &loaded.warnings {
        let identity = CheckIdentity::new(CheckKind::LoadWarning, warning.rule.as_deref());
        findings.push(CheckFinding::new(
            Some(&warning.location),
            warning.message.clone(),
            identity,
        ));
    }
    for replacement in &loaded.replaced {
        let message = format!(
            "{} replaces the rule of that name at {}; rename one",
            replacement.rule, replacement.earlier
        );
        let identity = CheckIdentity::new(CheckKind::RuleReplaced, Some(&replacement.rule));
        findings.push(CheckFinding::new(Some(&replacement.later), message, identity));
    }
    if rules == 0 {
        // The file is not at fault if its rules have been excised since.
        let file = if loaded.rules == 0 { loaded.files.first() } else { None };
        let start = file.cloned().map(|file| Location { file, line: 1 });
        let identity = CheckIdentity::new(CheckKind::NoRules, None);
        findings.push(CheckFinding::new(start.as_ref(), "there are no rules".to_owned(), identity));
    }
    findings
}
