//! `eaters new`.

mod workflow;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use eaters_classroom::ScenarioFile;
use include_dir::Dir;
use soar_sml::host::Project;

use self::workflow::Workflow;
use crate::{
    examples,
    failure::{Failure, Result, Verdict},
    output,
};

const EXAMPLES: &str = "\
Examples:
  eaters new my-eater     An agent, a scenario that it passes, and a GitHub Actions workflow
  eaters new --world      A small world in Python, an agent that solves it, and a scenario
  eaters new --lab 1      The first lab's handout, starter and scenario
  eaters new --examples   The example agents, maps and scenarios, and all the labs with solutions
  eaters new handout --students lab.toml   Your own scenario, as students may have it";

/// A path in the new folder, and what goes there.
type File = (PathBuf, Vec<u8>);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct New {
    /// The folder. If it exists, no file in it is replaced.
    #[arg(value_name = "DIR", required_unless_present_any = ["lab", "examples", "world"])]
    folder: Option<PathBuf>,
    /// Write a world of your own to start from. The folder is `world` unless named.
    #[arg(long, conflicts_with_all = ["lab", "examples", "students", "wheel", "git"])]
    world: bool,
    /// Write this lab as students get it, without its solution and hidden cases. The folder is lab-N unless named.
    #[arg(long, value_name = "N", conflicts_with = "examples")]
    lab: Option<String>,
    /// Write all the examples, with the labs' solutions and hidden cases. The folder is `examples`
    /// unless named.
    #[arg(long)]
    examples: bool,
    /// Write the students' copy of this scenario: its cases that are not hidden, and their files.
    #[arg(long, value_name = "SCENARIO.toml", conflicts_with_all = ["lab", "examples"])]
    students: Option<PathBuf>,
    #[command(flatten)]
    workflow: Workflow,
}

impl New {
    pub(crate) fn run(self) -> Result<Verdict> {
        let (default, mut files, next) = if let Some(number) = self.lab {
            (format!("lab-{number}"), students_lab(lab(&number)?)?, "begin with README.md.")
        } else if let Some(scenario) = &self.students {
            (
                String::new(),
                students_copy(scenario)?,
                "the hidden cases are gone, but other comments stay. Read them, and add your handout.\n\
                 Of a `cmd:` program, only the files on its command line are copied. Add any others that it reads.",
            )
        } else if self.world {
            let files = vec![
                ("world.py".into(), include_str!("world/world.py").into()),
                ("agent.soar".into(), include_str!("world/agent.soar").into()),
                ("scenario.toml".into(), include_str!("world/scenario.toml").into()),
            ];
            let next = "try:\n  eaters test scenario.toml --agent agent.soar\n  \
                        eaters lab --game \"cmd:python3 world.py\" agent.soar";
            ("world".to_owned(), files, next)
        } else if self.examples {
            let mut files = files_in(&examples::FILES);
            files.retain(|(path, _)| path.extension().is_none_or(|extension| extension != "rs"));
            let next = "try:\n  eaters run agents/nibbler.soar --watch\n\
                        Its labs have their solutions and hidden cases, so do not hand them out. \
                        Students get a lab with `eaters new --lab N`.";
            ("examples".to_owned(), files, next)
        } else {
            let mut files = self.workflow.files()?;
            files.extend([
                ("eater.soar".into(), include_str!("eater.soar").into()),
                ("scenario.toml".into(), include_str!("scenario.toml").into()),
                (".gitignore".into(), "/eaters-failures/\n/junit.xml\n".into()),
            ]);
            let next = "try:\n  eaters test scenario.toml --agent eater.soar\n  \
                        eaters run eater.soar --watch";
            (String::new(), files, next)
        };
        let folder = self.folder.unwrap_or(default.into());
        files.retain(|(path, _)| !(path.ends_with(".gitignore") && folder.join(path).exists()));
        write_new(&folder, files)?;
        output::note(format_args!("\nIn {}, {next}", folder.display()));
        Ok(Verdict::Passed)
    }
}

/// A lab's folder is named like `1-first-move`.
fn lab(number: &str) -> Result<&'static Dir<'static>> {
    let labs = || examples::FILES.get_dir("labs").into_iter().flat_map(Dir::dirs);
    let name =
        |lab: &Dir| lab.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
    labs().find(|lab| name(lab).split('-').next() == Some(number)).ok_or_else(|| {
        let names: Vec<_> = labs().map(name).collect();
        Failure::Input(format!("there is no lab {number}; give the number of {}", names.join(", ")))
    })
}

/// The students' copy of a scenario that is known to be usable.
fn students_copy(scenario: &Path) -> Result<Vec<File>> {
    let file = ScenarioFile::read(scenario)?;
    file.scenario(&examples::roster(file.known_game()?.name))?;
    Ok(file.students_copy()?)
}

/// A lab's handout, its starter with all that this sources, and the students' copy of its scenario.
fn students_lab(lab: &Dir) -> Result<Vec<File>> {
    let folder = tempfile::tempdir().map_err(|cause| Failure::writing(&env::temp_dir(), cause))?;
    let mut files = files_in(lab);
    for (path, contents) in &files {
        save(&folder.path().join(path), contents)?;
    }
    let starter = Project::read(&folder.path().join("starter.soar")).files;
    let is_starter =
        |path: &Path| starter.iter().any(|(file, _)| *file == folder.path().join(path));
    files.retain(|(path, _)| path == Path::new("README.md") || is_starter(path));
    files.extend(students_copy(&folder.path().join("scenario.toml"))?);
    files.sort();
    files.dedup();
    Ok(files)
}

fn save(path: &Path, contents: &[u8]) -> Result {
    let parent = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(parent).map_err(|cause| Failure::writing(parent, cause))?;
    output::save(path, contents)
}

fn files_in(top: &Dir) -> Vec<File> {
    let (mut files, mut folders) = (Vec::new(), vec![top]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(|file| {
            let path = file.path().strip_prefix(top.path()).ok()?;
            Some((path.to_owned(), file.contents().to_vec()))
        }));
    }
    files
}

/// Writes all of the files, or none if one exists.
fn write_new(folder: &Path, mut files: Vec<File>) -> Result {
    files.sort();
    for (path, _) in &mut files {
        // Joining the parts gives each platform its own separator.
        *path = folder.components().chain(path.components()).collect();
        if path.symlink_metadata().is_ok() {
            let path = path.display();
            return Err(Failure::Input(format!("{path} exists, so nothing was written")));
        }
    }
    for (path, bytes) in &files {
        save(path, bytes)?;
    }
    for (path, _) in &files {
        output::print(path.display())?;
    }
    Ok(())
}
