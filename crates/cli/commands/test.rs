//! `eaters test`.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use console::style;
use eaters_arena::{Roster, Source};
use eaters_classroom::{
    AgentUnderTest, CaseResult, Coverage, FileCoverage, Handout, Report, Scenario, ScenarioFile,
    ScenarioRun, Verdict as CaseVerdict, printable,
};
use eaters_grid::Seed;
use serde::Serialize;

use crate::{
    annotation::{Annotation, Level},
    classroom::{PlayFlags, Progress, ScenarioGameFlag},
    examples,
    failure::{Failure, Result, Verdict},
    host::SoarFlag,
    output,
};

const EXAMPLES: &str = r#"Examples:
  eaters test scenario.toml --agent my.soar
  eaters test tests/*.toml --agent my.soar --junit report.xml --coverage lcov.info

A scenario:
  [[case]]
  name = "eats a row"
  board = '#@nnb#'
  turns = 3
  expect = { min_score = 20, position = [4, 0] }"#;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Test {
    /// The scenario files.
    #[arg(value_name = "SCENARIO.toml", required = true)]
    scenarios: Vec<PathBuf>,
    /// A Soar file, a folder or zip that holds one, or any other player.
    #[arg(long, value_name = "PLAYER")]
    agent: String,
    /// Play only the case with this name or number.
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Play these seeds in place of the case's own, as a failure tells you to.
    #[arg(long, value_name = "N", value_delimiter = ',', conflicts_with = "seed")]
    game_seed: Vec<Seed>,
    /// Show Soar's trace of each failed game: 1 decisions, 2 phases, 3 rules, 4 working memory.
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(..=5))]
    trace: Option<u8>,
    /// Write a JUnit XML report.
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = output::file())]
    junit: Option<PathBuf>,
    /// Write Gradescope's results.json.
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = output::file())]
    gradescope: Option<PathBuf>,
    /// Write each rule's firings as an lcov file, and sum up each file, with its rules that never fired.
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = output::file())]
    coverage: Option<PathBuf>,
    /// Print one line of JSON for each case.
    #[arg(long)]
    json: bool,
    /// Where to save the replay of each failure.
    #[arg(long, value_name = "DIR", default_value = "eaters-failures")]
    replays: PathBuf,
    #[command(flatten)]
    game: ScenarioGameFlag,
    #[command(flatten)]
    play: PlayFlags,
}

#[derive(Serialize)]
struct CaseLine<'a> {
    scenario: &'a str,
    #[serde(flatten)]
    case: &'a CaseResult,
}

impl Test {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        output::require_distinct([&self.junit, &self.gradescope, &self.coverage])?;
        let files = self.scenarios.iter().map(ScenarioFile::read).collect::<Result<Vec<_>, _>>()?;
        let reports = self.test_all(soar, &files)?;
        if let Some(path) = &self.junit {
            output::save(path, eaters_classroom::junit(&reports))?;
        }
        let obstacle = self.gradescope.as_ref().and(reports.iter().find_map(Report::obstacle));
        if let (Some(path), None) = (&self.gradescope, obstacle) {
            output::save(path, eaters_classroom::gradescope(&reports))?;
        }
        let mut coverage = Coverage::default();
        for report in &reports {
            coverage.merge(&report.coverage);
        }
        if let Some(path) = &self.coverage {
            output::save(path, coverage.lcov())?;
        }
        let mut cases = reports.iter().flat_map(|report| &report.cases);
        let verdict = Verdict::failed_if(cases.any(|case| case.verdict != CaseVerdict::Passed));
        for case in reports.iter().flat_map(|report| &report.cases) {
            annotate(case);
        }
        let printed = self.print(&reports, &coverage);
        if let Some(cause) = obstacle {
            return Err(Failure::Input(format!(
                "there is no grade for Gradescope, since a game could not be played.\n{cause}"
            )));
        }
        match printed {
            Ok(()) | Err(Failure::ReaderLeft) => Ok(verdict),
            Err(failure) => Err(failure),
        }
    }

    fn print(&self, reports: &[Report], coverage: &Coverage) -> Result {
        let print = if self.json { print_json } else { print_text };
        for report in reports {
            print(report)?;
        }
        match self.coverage.is_some().then(|| describe_coverage(coverage, reports)) {
            Some(text) if self.json => output::note(text),
            Some(text) => output::print(text)?,
            None => {}
        }
        Ok(())
    }

    fn test_all(&self, soar: &SoarFlag, files: &[ScenarioFile]) -> Result<Vec<Report>> {
        let roster = examples::roster(self.game.or_that_of(&files[0])?);
        let scenarios = self.chosen(files, &roster)?;
        let entry = self.play.entry.as_deref();
        let agent = AgentUnderTest::named(&self.agent, &roster, entry, &Handout::of(&scenarios))?;
        let player = roster.player(&self.agent, Path::new(""));
        let is_built_in =
            player.is_ok_and(|player| !matches!(player.source(), Some(Source::File(_))));
        if self.coverage.is_some() && is_built_in {
            return Err(Failure::input("--coverage needs a Soar agent in a file"));
        }
        for path in self.junit.iter().chain(&self.gradescope).chain(&self.coverage) {
            let folder = path.parent().unwrap_or(Path::new(""));
            fs::create_dir_all(folder).map_err(|cause| Failure::writing(path, cause))?;
            output::reserve(path)?;
        }
        // If this run gives no grade, an earlier one must not be taken for it.
        if let Some(path) = &self.gradescope {
            eaters_files::discard(path).map_err(|cause| Failure::writing(path, cause))?;
        }
        let host = soar.host(agent.needs_soar() || scenarios.iter().any(Scenario::needs_soar))?;
        let mut conditions = self.play.conditions();
        conditions.game_seeds = self.game_seed.clone();
        conditions.trace = self.trace;
        conditions.coverage = self.coverage.is_some();
        // Every scenario is known to be usable before any is played.
        let runs = scenarios
            .iter()
            .map(|scenario| ScenarioRun::new(&host, scenario, &conditions, Some(&agent)));
        let runs = runs.collect::<Result<Vec<_>, _>>().map_err(Failure::input)?;
        let mut saved = HashSet::new();
        let test = |run: &ScenarioRun<'_>| {
            let progress = Progress::of("games");
            let show = |done, all| progress.show(done, all);
            let mut report = run.test(&agent, self.play.jobs.get(), show)?;
            for case in &mut report.cases {
                self.save_replay(&report.title, case, &mut saved);
            }
            Ok(report)
        };
        runs.iter().map(test).collect()
    }

    fn chosen(&self, files: &[ScenarioFile], roster: &Roster) -> Result<Vec<Scenario>> {
        let mut scenarios =
            files.iter().map(|file| file.scenario(roster)).collect::<Result<Vec<_>, _>>()?;
        let Some(wanted) = &self.case else { return Ok(scenarios) };
        let names: Vec<_> = scenarios.iter().flat_map(Scenario::case_names).collect();
        let refusal = format!("there is no case {wanted:?} among {names:?}");
        for scenario in &mut scenarios {
            scenario.keep_case(wanted);
        }
        scenarios.retain(|scenario| scenario.case_names().len() > 0);
        if scenarios.is_empty() { Err(Failure::Input(refusal)) } else { Ok(scenarios) }
    }

    /// The verdict stands even where nothing can be saved.
    fn save_replay(&self, scenario: &str, case: &mut CaseResult, saved: &mut HashSet<PathBuf>) {
        let (Some(name), Some(game)) = (case.replay_name(scenario), &mut case.game) else { return };
        let Some(replay) = game.replay.take() else { return };
        // Two scenarios may have one title, and cases of one name.
        let mut path = self.replays.join(&name);
        if !saved.insert(path.clone()) {
            path = self.replays.join(format!("{}-{name}", saved.len() + 1));
            saved.insert(path.clone());
        }
        match fs::create_dir_all(&self.replays)
            .and_then(|()| eaters_files::write_whole(&path, replay))
        {
            Ok(()) => game.replay_file = Some(path),
            Err(cause) => log::warn!("cannot write {}: {cause}", path.display()),
        }
    }
}

/// Under GitHub Actions, marks the lines at which a case fails.
fn annotate(case: &CaseResult) {
    let mark = |level, line, message: &str| {
        let file = case.file.as_deref();
        Annotation { level, file, line, column: None, title: &case.name, message }.print();
    };
    for check in case.checks.iter().filter(|check| !check.met) {
        let mut message = format!("expected {}, got {}", check.expected, check.actual);
        message.extend(case.hint.iter().map(|hint| format!("\n{hint}")));
        mark(Level::Error, check.line.or(case.line), &message);
    }
    match (case.verdict, &case.diagnosis) {
        (CaseVerdict::Error, diagnosis) => {
            let message =
                format!("{}\n{}", case.headline(), diagnosis.as_deref().unwrap_or_default());
            mark(Level::Error, case.line, message.trim_end());
        }
        (CaseVerdict::Passed, Some(diagnosis)) => mark(Level::Warning, case.line, diagnosis),
        _ => {}
    }
}

/// Sums up the rules that fired, file by file, with those that never did under each.
fn describe_coverage(coverage: &Coverage, reports: &[Report]) -> String {
    let share = |fired, all| format!("{fired} of {} fired", output::counted(all, "rule"));
    let files: Vec<_> = coverage.files().collect();
    let fired: usize = files.iter().map(FileCoverage::fired).sum();
    let all: usize = files.iter().map(|file| file.rules.len()).sum();
    let mut text = format!("\n{}.", share(fired, all));
    if reports.iter().flat_map(|report| &report.cases).any(|case| case.error.is_some()) {
        text += " Games that ended in an error are not counted.";
    }
    if fired < all {
        text += " Never fired:";
    }
    for file in files {
        let path = file.path.display();
        text += &format!("\n  {path}: {}", share(file.fired(), file.rules.len()));
        for rule in file.rules.iter().filter(|rule| rule.firings == 0) {
            text += &format!("\n    {path}:{}: {}", rule.line, rule.name);
        }
    }
    printable(&text)
}

/// A line of a failure's details. GitHub Actions would obey one that started with `::`, even after
/// spaces, and an agent can print anything.
fn indented(line: &str) -> String {
    let mark = if line.trim_start().starts_with("::") { "> " } else { "" };
    format!("      {mark}{line}").trim_end().to_owned()
}

fn print_json(report: &Report) -> Result {
    for remark in &report.remarks {
        log::warn!("{}", printable(remark));
    }
    let line = |case| output::print_json(&CaseLine { scenario: &report.title, case });
    for case in &report.cases {
        line(case)?;
    }
    Ok(())
}

fn print_text(report: &Report) -> Result {
    output::print(style(printable(&report.title)).bold())?;
    let mut last_details = String::new();
    for case in &report.cases {
        let label = match case.verdict {
            CaseVerdict::Passed => style("ok   ").green(),
            CaseVerdict::Failed => style("FAIL ").red().bold(),
            CaseVerdict::Error => style("ERROR").red().bold(),
        };
        let has_details = case.verdict == CaseVerdict::Failed;
        let headline = if has_details { String::new() } else { format!(" ({})", case.headline()) };
        output::print(format_args!("{label} {}{}", printable(&case.name), style(headline).dim()))?;
        if case.verdict != CaseVerdict::Passed {
            output::print(case.places().trim_end())?;
        }
        // An agent that does not load fails every case in the same words.
        let details = case.to_string();
        if !details.is_empty() && details != last_details {
            let lines = details.lines().map(indented);
            output::print(format_args!("\n{}\n", lines.collect::<Vec<_>>().join("\n")))?;
            last_details = details;
        }
    }
    if !report.remarks.is_empty() {
        let remarks = printable(&report.remarks.join("\n"));
        output::print(format_args!("\neaters check doubts:\n{remarks}"))?;
    }
    let [passed, failed, errors] = [CaseVerdict::Passed, CaseVerdict::Failed, CaseVerdict::Error]
        .map(|verdict| report.count(verdict));
    let (points, most) = (report.points(), report.max_points());
    output::print(format_args!(
        "\n{passed} passed, {failed} failed, {errors} in error; {points} of {most} points"
    ))
}
