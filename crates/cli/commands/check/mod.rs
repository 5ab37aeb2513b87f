//! `eaters check`.

mod baseline;

use std::path::{Path, PathBuf};

use eaters_arena::{CheckFinding, CheckKind, CheckReport, GameName, Job, PlayError};
use eaters_classroom::printable;
use eaters_grid::Seed;
use serde::Serialize;
use soar_sml::schema::FindingKind;

use self::baseline::Baseline;
use crate::{
    annotation::{Annotation, Level},
    examples,
    failure::{Failure, Result, Verdict},
    flags::{LimitFlags, WorldFlags},
    host::SoarFlag,
    output::{self, counted},
};

const EXAMPLES: &str = "\
Examples:
  eaters check my.soar
  eaters check *.soar --config far-sighted.cnf
  eaters check project.soar --save-baseline baseline.json
  eaters check project.soar --strict --baseline baseline.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Check {
    /// The Soar files.
    #[arg(value_name = "AGENT", required = true)]
    agents: Vec<String>,
    #[command(flatten)]
    world: WorldFlags,
    /// Fail on warnings too: on what the rules test on the agent's own state but never make.
    #[arg(long)]
    strict: bool,
    /// Leave out the findings and warnings that this file accepts, and so fail only on new ones.
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept all of today's findings and warnings, by writing them to this file.
    #[arg(long, value_name = "FILE", value_parser = output::file(), conflicts_with = "baseline")]
    save_baseline: Option<PathBuf>,
    /// Print one line of JSON for each agent.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

/// What came of checking one agent. It is the line that `--json` prints.
#[derive(Serialize)]
struct Checked<'a> {
    agent: &'a str,
    /// Why the agent does not load, as one text.
    error: Option<String>,
    errors: Vec<CheckFinding>,
    #[serde(flatten)]
    report: CheckReport,
    /// How many findings and warnings are left out, because the baseline accepts them.
    accepted: usize,
}

impl Check {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        let roster = examples::roster(self.world.game().name);
        let setup = self.world.load()?.setup;
        let agent = |word: &String| match roster.player(word, Path::new(""))? {
            player if player.source().is_some() => Ok(player),
            _ => Err(Failure::Input(format!("`{word}` is not a Soar agent, so has no rules"))),
        };
        let agents = self.agents.iter().map(agent).collect::<Result<Vec<_>>>()?;
        let mut baseline =
            self.baseline.as_deref().map(Baseline::read).transpose()?.unwrap_or_default();
        if let Some(file) = &self.save_baseline {
            Baseline::reserve(file)?;
        }

        let mut worker = soar.host(true)?.worker();
        let mut has_failed = false;
        for (agent, word) in agents.into_iter().zip(&self.agents) {
            let mut job = Job::new(setup.clone(), Seed(0), vec![agent]);
            job.limits = self.limits.get();
            let mut checked = Checked::new(word, worker.check(&job))?;
            if self.save_baseline.is_some() {
                baseline.accept(&checked.report);
            }
            checked.accepted = baseline.remove_from(&mut checked.report);
            has_failed |= checked.has_failed(self.strict);
            checked.annotate(self.strict);
            checked.shorten_paths();
            if self.json { output::print_json(&checked) } else { checked.print(self.strict) }?;
        }

        if setup.program().is_some() {
            output::note(
                "Only a game shows a world's input and commands, so the rules were not checked against them.",
            );
        }
        match &self.save_baseline {
            Some(file) if has_failed => {
                output::note(format_args!(
                    "{} was not written, since an agent does not load.",
                    file.display()
                ));
            }
            Some(file) => {
                baseline.save(file)?;
                output::note(format_args!(
                    "{} accepts {}.",
                    file.display(),
                    counted(baseline.len(), "finding")
                ));
            }
            None => {}
        }
        Ok(Verdict::failed_if(has_failed))
    }
}

impl<'a> Checked<'a> {
    fn new(agent: &'a str, result: Result<CheckReport, PlayError>) -> Result<Self> {
        let mut checked = Self {
            agent,
            error: None,
            errors: Vec::new(),
            report: CheckReport::default(),
            accepted: 0,
        };
        match result {
            Ok(report) => checked.report = report,
            Err(PlayError::Load { cause, diagnostics, .. }) => {
                checked.errors = CheckFinding::of_load_error(&cause, &diagnostics);
                checked.error = Some(cause);
            }
            Err(other) => return Err(other.into()),
        }
        Ok(checked)
    }

    fn has_failed(&self, is_strict: bool) -> bool {
        self.error.is_some()
            || !self.report.findings.is_empty()
            || (is_strict && !self.report.warnings.is_empty())
    }

    fn all(&self) -> impl Iterator<Item = &CheckFinding> {
        self.errors.iter().chain(&self.report.findings).chain(&self.report.warnings)
    }

    /// Makes the path of each file start from the user's folder, if it lies there.
    fn shorten_paths(&mut self) {
        let here = std::env::current_dir().unwrap_or_default();
        let CheckReport { findings, warnings, .. } = &mut self.report;
        let all = self.errors.iter_mut().chain(findings).chain(warnings);
        for file in all.filter_map(|finding| finding.file.as_mut()) {
            *file = file.strip_prefix(&here).unwrap_or(file).to_owned();
        }
    }

    /// Tells GitHub of each finding, as an error if it fails the check.
    fn annotate(&self, is_strict: bool) {
        let title = format!("eaters check {}", self.agent);
        for finding in self.all() {
            let is_warning = finding.identity.kind == CheckKind::NeverMade && !is_strict;
            let annotation = Annotation {
                level: if is_warning { Level::Warning } else { Level::Error },
                file: finding.file.as_deref(),
                line: finding.line,
                column: finding.column,
                title: &title,
                message: &finding.message,
            };
            annotation.print();
        }
    }

    fn print(&self, is_strict: bool) -> Result {
        for finding in self.all() {
            output::print(eaters_classroom::printable(&finding.to_string()))?;
        }
        let agent = printable(self.agent);
        for game in GameName::ALL.iter().map(|game| game.info()) {
            if game.typical_input.is_some_and(|input| self.lacks_input(input)) {
                output::note(format_args!(
                    "If {agent} plays {}, check it with --game {}.",
                    game.title, game.name
                ));
            }
        }
        let CheckReport { rules, findings, warnings } = &self.report;
        let mut besides = String::new();
        if !warnings.is_empty() {
            besides += &format!(", {}", counted(warnings.len(), "warning"));
        }
        if self.accepted > 0 {
            besides += &format!(", {} accepted", self.accepted);
        }
        output::print(match (&self.error, findings.len()) {
            (Some(_), _) => format!("{agent}: does not load"),
            (None, 0) if self.has_failed(is_strict) => {
                format!("{agent}: {}{besides}", counted(rules, "rule"))
            }
            (None, 0) => format!("{agent}: ok ({}{besides})", counted(rules, "rule")),
            (None, count) => format!("{agent}: {}{besides}", counted(count, "finding")),
        })
    }

    /// Whether a rule tests input of this name, which the game does not give.
    fn lacks_input(&self, input: &str) -> bool {
        self.report.findings.iter().any(|finding| {
            finding.identity.kind == CheckKind::Link(FindingKind::UnknownAttribute)
                && finding.identity.word.as_deref() == Some(input)
        })
    }
}
