//! `eaters test`.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use console::style;
use eaters_arena::{Roster, Source, with_game};
use eaters_classroom::{
    Candidate, CaseResult, Coverage, Exam, Report, Scenario, ScenarioFile, Verdict as CaseVerdict,
    printable,
};
use eaters_game::Game;
use eaters_grid::Seed;
use serde::Serialize;

use crate::{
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

/// Test an agent against scenario files.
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
    /// Write each rule's firings as an lcov file, and list the rules that never fired.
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
        let reports =
            with_game!(self.game.or_that_of(&files[0])?, G => self.test_all::<G>(soar, &files)?);
        if let Some(path) = &self.junit {
            output::save(path, eaters_classroom::junit(&reports)?)?;
        }
        if let Some(path) = &self.gradescope {
            output::save(path, eaters_classroom::gradescope(&reports))?;
        }
        let mut coverage = Coverage::default();
        reports.iter().for_each(|report| coverage.merge(&report.coverage));
        if let Some(path) = &self.coverage {
            output::save(path, coverage.lcov())?;
        }
        let mut cases = reports.iter().flat_map(|report| &report.cases);
        let verdict = Verdict::failed_if(cases.any(|case| case.verdict != CaseVerdict::Passed));
        match self.print(&reports, &coverage) {
            Ok(()) | Err(Failure::ReaderLeft) => Ok(verdict),
            Err(failure) => Err(failure),
        }
    }

    fn print(&self, reports: &[Report], coverage: &Coverage) -> Result {
        reports.iter().try_for_each(if self.json { print_json } else { print_text })?;
        match self.coverage.is_some().then(|| describe_coverage(coverage, reports)) {
            Some(text) if self.json => output::note(text),
            Some(text) => output::print(text)?,
            None => {}
        }
        Ok(())
    }

    fn test_all<G: Game>(&self, soar: &SoarFlag, files: &[ScenarioFile]) -> Result<Vec<Report>> {
        let roster = examples::roster::<G>();
        let scenarios = self.chosen(files, &roster)?;
        let candidate = Candidate::named(&self.agent, &roster, self.play.entry.as_deref())?;
        let player = roster.player(&self.agent, Path::new(""));
        let is_built_in = player.is_ok_and(|it| !matches!(it.source(), Some(Source::File(_))));
        if self.coverage.is_some() && is_built_in {
            return Err(Failure::input("--coverage needs a Soar agent in a file"));
        }
        for path in self.junit.iter().chain(&self.gradescope).chain(&self.coverage) {
            let folder = path.parent().unwrap_or(Path::new(""));
            fs::create_dir_all(folder).map_err(|cause| Failure::writing(path, cause))?;
            output::reserve(path)?;
        }
        let host =
            soar.host(candidate.needs_soar() || scenarios.iter().any(Scenario::needs_soar))?;
        let mut conditions = self.play.conditions();
        (conditions.game_seeds, conditions.trace) = (self.game_seed.clone(), self.trace);
        conditions.coverage = self.coverage.is_some();
        // Every scenario is known to be usable before any is played.
        let exams = scenarios.iter().map(|scenario| Exam::new(&host, scenario, &conditions));
        let exams = exams.collect::<Result<Vec<_>, _>>().map_err(Failure::input)?;
        let mut saved = HashSet::new();
        let test = |exam: &Exam<'_, G>| {
            let progress = Progress::of("games");
            let show = |done, all| progress.show(done, all);
            let mut report = exam.test(&candidate, self.play.jobs.get(), show)?;
            for case in &mut report.cases {
                self.save_replay(&report.title, case, &mut saved);
            }
            Ok(report)
        };
        exams.iter().map(test).collect()
    }

    fn chosen<G: Game>(
        &self,
        files: &[ScenarioFile],
        roster: &Roster<G>,
    ) -> Result<Vec<Scenario<G>>> {
        let mut scenarios =
            files.iter().map(|file| file.scenario(roster)).collect::<Result<Vec<_>, _>>()?;
        let Some(wanted) = &self.case else { return Ok(scenarios) };
        let names: Vec<_> = scenarios.iter().flat_map(Scenario::case_names).collect();
        let refusal = format!("there is no case {wanted:?} among {names:?}");
        scenarios.iter_mut().for_each(|scenario| scenario.keep_case(wanted));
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
        match fs::create_dir_all(&self.replays).and_then(|()| fs::write(&path, replay)) {
            Ok(()) => game.replay_file = Some(path),
            Err(cause) => tracing::warn!("cannot write {}: {cause}", path.display()),
        }
    }
}

fn describe_coverage(coverage: &Coverage, reports: &[Report]) -> String {
    let unfired: Vec<_> = coverage.rules().filter(|rule| rule.firings == 0).collect();
    let all = coverage.rules().count();
    let mut text = format!("\n{} of {} fired.", all - unfired.len(), output::counted(all, "rule"));
    if reports.iter().flat_map(|report| &report.cases).any(|case| case.error.is_some()) {
        text += " Games that ended in an error are not counted.";
    }
    if !unfired.is_empty() {
        text += " Never fired:";
    }
    text.extend(
        unfired.iter().map(|it| format!("\n  {}:{}: {}", it.file.display(), it.line, it.name)),
    );
    printable(&text)
}

fn print_json(report: &Report) -> Result {
    report.remarks.iter().for_each(|remark| tracing::warn!("{}", printable(remark)));
    let line = |case| output::print_json(&CaseLine { scenario: &report.title, case });
    report.cases.iter().try_for_each(line)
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
        // An agent that does not load fails every case in the same words.
        let details = case.to_string();
        if !details.is_empty() && details != last_details {
            let lines = details.lines().map(|line| format!("      {line}").trim_end().to_owned());
            output::print(format_args!("\n{}\n", lines.collect::<Vec<_>>().join("\n")))?;
            last_details = details;
        }
    }
    if !report.remarks.is_empty() {
        let remarks = printable(&report.remarks.join("\n"));
        output::print(format_args!("\neaters check doubts:\n{remarks}"))?;
    }
    let [passed, failed, errors] =
        [CaseVerdict::Passed, CaseVerdict::Failed, CaseVerdict::Error].map(|it| report.count(it));
    let (points, most) = (report.points(), report.max_points());
    output::print(format_args!(
        "\n{passed} passed, {failed} failed, {errors} in error; {points} of {most} points"
    ))
}
