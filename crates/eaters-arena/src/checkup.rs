//! Checking an agent's rules against a game's links, without playing.

use std::{fmt, path::PathBuf};

use serde::{Deserialize, Serialize};
use soar_sml::{Agent, Loaded, Location, RuleCheck, Schema};

use crate::error::PlayError;

/// What `eaters check` finds in an agent that loads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Checkup {
    /// How many rules it has.
    pub rules: usize,
    /// The mistakes, in the order of its files and lines.
    pub remarks: Vec<Remark>,
    /// What its rules test on its own state but never make, in the same order. It may work even so.
    #[serde(default)]
    pub warnings: Vec<Remark>,
}

/// One warning or error. It displays as `file:line: message`, with the column if that is known.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remark {
    /// The file, if it concerns one.
    pub file: Option<PathBuf>,
    /// The line, from 1.
    pub line: Option<usize>,
    /// The column, in characters from 1.
    #[serde(default)]
    pub column: Option<usize>,
    /// The warning, with a suggestion if there is one.
    pub message: String,
}

impl Remark {
    fn at(location: Option<&Location>, message: String) -> Self {
        let (file, line) = location.map(|at| (at.file.clone(), at.line)).unzip();
        Self { file, line, column: None, message }
    }

    /// The errors in the cause of a [`PlayError::Load`], which lists them as `file:line:column: message`
    /// with any notes indented below. A cause that has no place in a file gives one with none.
    pub fn of_load_error(cause: &str) -> Vec<Self> {
        let placed = |text: &str| {
            text.match_indices(": ").find_map(|(end, _)| {
                let mut parts = text[..end].rsplitn(3, ':');
                let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
                let (file, message) = (Some(parts.next()?.into()), text[end + 2..].to_owned());
                Some(Self { file, line: Some(line), column: Some(column), message })
            })
        };
        let mut errors: Vec<Self> = Vec::new();
        for text in cause.lines() {
            match (placed(text).filter(|_| !text.starts_with("  ")), errors.last_mut()) {
                (None, Some(last)) => last.message.extend(["\n", text]),
                (error, _) => errors.push(error.unwrap_or_else(|| Self::at(None, text.to_owned()))),
            }
        }
        errors
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(file), Some(line)) = (&self.file, self.line) {
            let column = self.column.map(|column| format!(":{column}")).unwrap_or_default();
            write!(f, "{}:{line}{column}: ", file.display())?;
        }
        f.write_str(&self.message)
    }
}

impl Checkup {
    pub(crate) fn of(
        agent: &Agent,
        loaded: &Loaded,
        schema: Option<Schema>,
    ) -> Result<Self, PlayError> {
        let RuleCheck { links, state, .. } = agent.check_rules(schema.as_ref())?;
        let remark = |label: &str, mut finding: soar_sml::Finding| {
            Remark::at(finding.location.take().as_ref(), format!("{label}{finding}"))
        };
        let mut remarks: Vec<_> = links.into_iter().map(|it| remark("", it)).collect();
        let warnings = state.into_iter().map(|it| remark("warning: ", it)).collect();
        for warning in &loaded.warnings {
            remarks.push(Remark::at(Some(&warning.location), warning.message.clone()));
        }
        for it in &loaded.replaced {
            let (rule, earlier) = (&it.rule, &it.earlier);
            let message = format!("{rule} replaces the rule of that name at {earlier}; rename one");
            remarks.push(Remark::at(Some(&it.later), message));
        }
        let rules = agent.rule_names()?.len();
        if rules == 0 {
            // The file is not at fault if its rules have been excised since.
            let file = loaded.files.first().filter(|_| loaded.rules == 0);
            let start = file.cloned().map(|file| Location { file, line: 1 });
            remarks.push(Remark::at(start.as_ref(), "there are no rules".to_owned()));
        }
        remarks.sort();
        Ok(Self { rules, remarks, warnings })
    }
}
