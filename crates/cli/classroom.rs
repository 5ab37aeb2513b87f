//! What `test`, `grade`, `tournament` and `merge` share.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use eaters_arena::{GameName, GameWord};
use eaters_classroom::{
    Absentee, Conditions, Done, Gradebook, Leaderboard, Outcome, Run, SITE_FILES, ScenarioFile,
    Shard, Worksheet, printable,
};
use eaters_grid::Seed;
use indicatif::ProgressBar;

use crate::{
    failure::{Failure, Result, Verdict},
    flags::{JobsFlag, LimitFlags},
    output,
    table::table,
};

/// The terminal shows this many rows of a leaderboard, and the page shows them all.
const TOP: usize = 20;

#[derive(clap::Args)]
#[command(mut_arg("timeout", |arg| arg.help(
    "The time that a Soar agent may take over one game [default: 10 s, or 10 ms a turn if more]"
)))]
pub(crate) struct PlayFlags {
    /// The seed that fixes every game.
    #[arg(long, value_name = "N", default_value_t = Conditions::default().seed)]
    seed: Seed,
    /// In a folder or zip that has a file of this name, that is the one to load.
    #[arg(long, value_name = "NAME")]
    pub(crate) entry: Option<String>,
    #[command(flatten)]
    pub(crate) jobs: JobsFlag,
    #[command(flatten)]
    limits: LimitFlags,
}

impl PlayFlags {
    pub(crate) fn conditions(&self) -> Conditions {
        Conditions { seed: self.seed, limits: self.limits.get(), ..Conditions::default() }
    }
}

#[derive(clap::Args)]
pub(crate) struct ScenarioGameFlag {
    /// The game, which must be the one that the scenario names.
    #[arg(long, value_name = "GAME")]
    game: Option<GameWord>,
}

impl ScenarioGameFlag {
    pub(crate) fn or_that_of(&self, file: &ScenarioFile) -> Result<GameName> {
        if let Some(game) = &self.game {
            file.require_game(game)?;
        }
        Ok(file.known_game()?.name)
    }
}

#[derive(clap::Args)]
pub(crate) struct FolderFlags {
    /// The folder for the results. Whatever it already holds is not played again.
    #[arg(long, value_name = "DIR")]
    pub(crate) out: PathBuf,
    /// Do only the I-th of N shares, counting from 1. `eaters merge` then writes the reports.
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl FolderFlags {
    /// Does the work with a progress bar, and gives the results unless it was a shard.
    pub(crate) fn run<T>(
        &self,
        jobs: &JobsFlag,
        things: &str,
        work: impl FnOnce(&Run, &Progress) -> Result<Done<T>, eaters_classroom::Error>,
    ) -> Result<Option<T>> {
        let run = Run { out: self.out.clone(), jobs: jobs.get(), shard: self.shard };
        let Done { played, reused, unfinished, results } = work(&run, &Progress::of(things))?;
        if reused > 0 {
            output::note(format_args!(
                "{reused} of {} {things} were done already.",
                played + reused
            ));
        }
        if let Some(shard) = self.shard {
            if unfinished > 0 {
                return Err(Failure::Check(format!(
                    "the machine failed in {unfinished} of the {things} of shard {shard}: run it again"
                )));
            }
            let done = format!("Shard {shard} is done. When all are, run `eaters merge` on them.");
            output::print(done)?;
        }
        Ok(results)
    }
}

#[derive(clap::Args)]
pub(crate) struct WorksheetFlag {
    /// Moodle's grading worksheet, to be filled in as moodle.csv among the results.
    #[arg(long, value_name = "FILE.csv")]
    worksheet: Option<PathBuf>,
}

impl WorksheetFlag {
    pub(crate) fn read(&self) -> Result<Option<Worksheet>> {
        Ok(self.worksheet.as_ref().map(Worksheet::read).transpose()?)
    }
}

/// A bar on a terminal, and in a log a line for each tenth of a long job.
pub(crate) struct Progress {
    bar: ProgressBar,
    things: String,
}

impl Progress {
    pub(crate) fn of(things: &str) -> Self {
        Self { bar: output::progress(0, things), things: things.to_owned() }
    }

    pub(crate) fn show(&self, done: usize, all: usize) {
        self.bar.set_length(all as u64);
        self.bar.set_position(done as u64);
        let is_milestone = done > 0 && done * 10 / all > (done - 1) * 10 / all;
        if is_milestone && self.bar.is_hidden() && self.bar.elapsed().as_secs() >= 1 {
            output::note(format_args!("{done}/{all} {}", self.things));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Fills in the worksheet and prints a summary. It fails if a submission could not be graded.
pub(crate) fn report_grades(
    gradebook: &Gradebook,
    worksheet: Option<Worksheet>,
    out: &Path,
) -> Result<Verdict> {
    use Outcome::{Ambiguous, NoEntry, NotGraded, Unreadable};
    let mut refusals = BTreeSet::new();
    if let Some(worksheet) = worksheet {
        let filled = worksheet.filled(gradebook)?;
        output::save(&out.join(Worksheet::FILE), filled.csv)?;
        refusals = filled.refusals;
    }
    for grade in &gradebook.grades {
        let is_unplayed = matches!(grade.outcome, Ambiguous | NoEntry | NotGraded | Unreadable);
        let note = if is_unplayed { grade.note.clone() } else { grade.upload_notes.join("; ") };
        if !note.is_empty() {
            log::warn!("{}: {note}", eaters_wording::list(&grade.files, "and"));
        }
    }
    let count = gradebook.graded().count();
    let mean = gradebook.mean();
    let most = gradebook.max_points;
    output::print(format_args!("Graded {count}, with a mean of {mean:.1} out of {most}.\n"))?;
    let mistakes = gradebook.commonest_mistakes();
    if !mistakes.is_empty() {
        let rows = mistakes.into_iter().map(|(mistake, count)| [count.to_string(), mistake.into()]);
        output::print(table(["students", "mistake"], rows) + "\n")?;
    }
    print_files(out, &["gradebook.csv", "class.html", "students"])?;
    print_files(out, &SITE_FILES)?;
    let count_of =
        |outcome| gradebook.grades.iter().filter(|grade| grade.outcome == outcome).count();
    if count_of(Ambiguous) > 0 {
        log::warn!(
            "no grade goes to a course site for {}: remove or unpack the files that the note names, or give --entry, and grade again",
            output::counted(count_of(Ambiguous), "ambiguous submission")
        );
    }
    if count_of(NotGraded) > 0 {
        let ungraded = output::counted(count_of(NotGraded), "submission");
        log::warn!("{ungraded} could not be graded, and the next `eaters grade` tries again");
        // A note has only the first line.
        let mut obstacles = gradebook.grades.iter().filter_map(|grade| grade.obstacle.as_deref());
        if let Some(obstacle) = obstacles.find(|obstacle| obstacle.contains('\n')) {
            output::note(printable(obstacle));
        }
    }
    if !refusals.is_empty() {
        return Err(Failure::Input(printable(&format!(
            "{} lacks these grades, which you must enter by hand:\n  {}",
            Worksheet::FILE,
            Vec::from_iter(refusals).join("\n  ")
        ))));
    }
    Ok(Verdict::failed_if(count_of(NotGraded) > 0))
}

pub(crate) fn print_leaderboard(board: &Leaderboard, out: &Path) -> Result {
    for Absentee { name, cause, .. } in &board.absentees {
        log::warn!("{name} did not load: {cause}");
    }
    if let Some(cause) = board.missing.first() {
        let games = output::counted(board.missing.len(), "game");
        log::warn!("{games} could not be played: {}", printable(cause));
    }
    let games = output::counted(board.games, "game");
    let seeds = output::counted(board.seeds, "seed");
    output::print(format_args!("{games} on {seeds}, {}\n", board.format))?;
    let rows = board.players.iter().map(|player| {
        [
            player.rank.to_string(),
            printable(&player.name),
            format!("{:.*}", board.decimals, player.score.mean),
            player.score.interval_text(board.decimals),
            format!("{:.1}", player.wins.mean * 100.0),
            player.wins.in_percent().interval_text(1),
            player.trouble_phrases().join(", "),
        ]
    });
    let unranked = board
        .unranked
        .iter()
        .map(|Absentee { name, cause, .. }| ["", name, "", "", "", "", cause].map(printable));
    let rows = rows.chain(unranked).take(TOP);
    output::print(
        table(["rank", "player", "score", "95%", "wins %", "95%", "trouble"], rows) + "\n",
    )?;
    if let Some(comparison) = &board.comparison {
        output::print(printable(&format!("{comparison}\n")))?;
    }
    print_files(
        out,
        &["leaderboard.html", "leaderboard.csv", "leaderboard.json", "games.csv", "players"],
    )
}

fn print_files(out: &Path, names: &[&str]) -> Result {
    let paths = names.iter().map(|name| out.join(name));
    for path in paths.filter(|path| path.exists()) {
        output::print(path.display())?;
    }
    Ok(())
}
