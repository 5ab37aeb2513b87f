//! Working agents, each broken in one seeded way. Every claim of a diagnosis is held against what
//! Soar's own commands print, and the tally against the table in `docs/performance.md`.
//!
//! `EATERS_MUTANTS=224..1120` tries other mutants, and with `--nocapture` prints their table.

mod claims;
mod mutation;

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    io::Write,
    ops::Range,
    path::{Path, PathBuf},
    process::{self, Command},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use eaters_arena::{AnySetup, GameName, Match, Options, PlayError, Player};
use eaters_engine::Seed;
use eaters_game::Status;
use serde::{Deserialize, Serialize};
use soar_sml::{Kernel, Library};

use self::mutation::{MUTATIONS, Mutant, mutate};

/// The eaters. Nibbler is left out, since it is meant to stall.
const EATERS: [&str; 6] = [
    "examples/agents/wanderer.soar",
    "examples/agents/jumper.soar",
    "examples/agents/deliberator.soar",
    "examples/agents/learner.soar",
    "examples/agents/mapper.soar",
    "tests/agents/forager.soar",
];
/// An agent that looks ahead, and needs no game.
const LOOK_AHEAD: &str = "tests/agents/lift.soar";
const MAP: &str = "#######\n#@nn.b#\n#n#n#n#\n#n.nnn#\n#b#n#.#\n#nn.nb#\n#######";

/// The mutants that the manual's table counts: each kind of mutation twice in each agent.
const IN_MANUAL: Range<usize> = 0..2 * MUTATIONS.len() * (EATERS.len() + 1);

/// The version of Soar that the manual's table is for.
const SOAR_IN_MANUAL: &str = "9.6.5";
/// The share of stalls in which the manual says that the broken rule is named, with any version.
const NAMED_PERCENT: usize = 85;

/// A mutant that takes longer is counted as a hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// The variable that gives a child the file for its results.
const RESULTS: &str = "EATERS_MUTANT_RESULTS";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Fate {
    DoesNotLoad,
    Stalls,
    PlaysWithAFinding,
    CrashesOrHangs,
    Plays,
}

/// What was said of one mutant.
#[derive(Debug, Serialize, Deserialize)]
struct Examined {
    fate: Fate,
    diagnosis: String,
    is_named_by_diagnosis: bool,
    is_named_by_check: bool,
    /// Each claim of the diagnosis, and whether it is true.
    claims: Vec<(String, bool)>,
}

impl Examined {
    fn crashed() -> Self {
        Self {
            fate: Fate::CrashesOrHangs,
            diagnosis: String::new(),
            is_named_by_diagnosis: false,
            is_named_by_check: false,
            claims: Vec::new(),
        }
    }
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The eater that a mutant is made from, or `None` if it is made from the look-ahead agent.
fn eater(number: usize) -> Option<&'static str> {
    EATERS.get(number / MUTATIONS.len() % (EATERS.len() + 1)).copied()
}

fn mutant(number: usize) -> Mutant {
    let rules = fs::read_to_string(repository(eater(number).unwrap_or(LOOK_AHEAD))).unwrap();
    mutate(&rules, number)
}

fn examine(number: usize) -> Examined {
    let mutant = mutant(number);
    let seed = Seed(number as u64);
    if eater(number).is_none() {
        return play(&mutant, &AnySetup::usual(GameName::NoGame), seed, 500);
    }
    // Some are diagnosed as they stand, and some once they have reached the depth limit.
    let turns = if number.is_multiple_of(5) { 130 } else { 40 };
    let setup = AnySetup::usual(GameName::Eaters).with_drawing(MAP).unwrap();
    play(&mutant, &setup, seed, turns)
}

fn play(mutant: &Mutant, setup: &AnySetup, seed: Seed, turns: u32) -> Examined {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.soar");
    fs::write(&file, &mutant.text).unwrap();
    let mut game = Match::new(setup, seed, Options::default()).unwrap();
    let seat = match game.join(Player::soar(file)) {
        Err(PlayError::Load { cause, diagnostics, .. }) => {
            let is_named = cause.contains(&mutant.rule);
            let places = diagnostics
                .iter()
                .map(|error| (error.to_string(), mutant.lines.contains(&error.line)));
            return Examined {
                fate: Fate::DoesNotLoad,
                diagnosis: cause,
                is_named_by_diagnosis: is_named,
                is_named_by_check: is_named,
                claims: places.collect(),
            };
        }
        joined => joined.unwrap(),
    };
    let report = game.check(seat, setup).unwrap();
    let mut checked = report.findings.iter().chain(&report.warnings);
    game.play(turns).unwrap();

    let standing = game.standing(seat).unwrap();
    let diagnosis = standing.diagnosis().unwrap_or_default();
    Examined {
        fate: match standing.status {
            Status::Stalled => Fate::Stalls,
            _ if diagnosis.is_empty() => Fate::Plays,
            _ => Fate::PlaysWithAFinding,
        },
        is_named_by_diagnosis: claims::names(&diagnosis, &mutant.rule),
        is_named_by_check: checked
            .any(|finding| finding.identity.rule.as_ref() == Some(&mutant.rule)),
        claims: claims::verify(&diagnosis, &game.agent(seat).unwrap(), &mutant.text),
        diagnosis,
    }
}

/// The child's part: examines these in turn, and adds each result to the file as it comes.
fn examine_into(results: &Path, numbers: Range<usize>) {
    let (progress, watched) = mpsc::channel();
    thread::spawn(move || {
        while watched.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Timeout) {}
        process::exit(1);
    });
    let mut results = File::create(results).unwrap();
    for number in numbers {
        results.write_all(&serde_json::to_vec(&examine(number)).unwrap()).unwrap();
        progress.send(()).unwrap();
    }
    process::exit(0);
}

/// Some mutants crash or hang Soar, so the test starts itself again as a child to examine them, and
/// starts another after each such death.
fn examine_in_children(numbers: Range<usize>) -> Vec<Examined> {
    const PANICKED: Option<i32> = Some(101);
    let mut all = Vec::new();
    while all.len() < numbers.len() {
        let folder = tempfile::tempdir().unwrap();
        let results = folder.path().join("results.json");
        let child = Command::new(env::current_exe().unwrap())
            .args(["what_is_said_of_a_broken_agent_is_true", "--nocapture"])
            .env("EATERS_MUTANTS", format!("{:?}", numbers.start + all.len()..numbers.end))
            .env(RESULTS, &results)
            .current_dir(folder.path())
            .output()
            .unwrap();
        assert_ne!(child.status.code(), PANICKED, "{}", String::from_utf8_lossy(&child.stderr));
        let results = fs::read(results).unwrap();
        all.extend(serde_json::Deserializer::from_slice(&results).into_iter().map(Result::unwrap));
        if !child.status.success() {
            all.push(Examined::crashed());
        }
    }
    all
}

/// The rows of the manual's table.
fn table(all: &[Examined]) -> String {
    let mut by_fate: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for examined in all {
        by_fate.entry(examined.fate).or_default().push(examined);
    }
    let rows = by_fate.into_iter().map(|(fate, mutants)| {
        let outcome = match fate {
            Fate::DoesNotLoad => "It does not load",
            Fate::Stalls => "It stalls",
            Fate::PlaysWithAFinding => "It plays, with a finding",
            Fate::CrashesOrHangs => "It crashes or hangs",
            Fate::Plays => "It plays, and nothing is said",
        };
        let named = mutants.iter().filter(|mutant| mutant.is_named_by_diagnosis).count();
        let by_either = mutants
            .iter()
            .filter(|mutant| mutant.is_named_by_diagnosis || mutant.is_named_by_check);
        format!("| {outcome} | {} | {named} | {} |\n", mutants.len(), by_either.count())
    });
    rows.collect()
}

#[test]
fn what_is_said_of_a_broken_agent_is_true() {
    let numbers = env::var("EATERS_MUTANTS").map_or(IN_MANUAL, |range| {
        let (start, end) = range.split_once("..").expect("EATERS_MUTANTS is a range");
        start.parse().unwrap()..end.parse().unwrap()
    });
    if let Some(results) = env::var_os(RESULTS) {
        return examine_into(results.as_ref(), numbers);
    }

    let all = examine_in_children(numbers.clone());
    for (number, Examined { fate, diagnosis, is_named_by_diagnosis, claims, .. }) in
        numbers.clone().zip(&all)
    {
        let untrue: Vec<_> = claims.iter().filter(|(_, is_true)| !is_true).collect();
        if *fate == Fate::Stalls && !is_named_by_diagnosis {
            let Mutant { text, lines, .. } = mutant(number);
            let rule: Vec<_> = text.lines().skip(lines.start - 1).take(lines.len()).collect();
            println!("Mutant {number} is not named:\n{}\n{diagnosis}\n", rule.join("\n"));
        }
        assert!(untrue.is_empty(), "mutant {number}: {untrue:#?} in:\n{diagnosis}");
        assert!(
            *fate != Fate::DoesNotLoad || *is_named_by_diagnosis,
            "mutant {number}: {diagnosis}"
        );
    }
    let claims: usize = all.iter().map(|examined| examined.claims.len()).sum();
    assert!(claims > all.len());
    let table = table(&all);
    println!("All {claims} claims are true.\n{table}");

    let stalls: Vec<_> = all.iter().filter(|examined| examined.fate == Fate::Stalls).collect();
    let named = stalls.iter().filter(|examined| examined.is_named_by_diagnosis).count();
    assert!(100 * named >= NAMED_PERCENT * stalls.len(), "{named} of {} are named", stalls.len());

    // Another version of Soar makes other random choices, and so has another table.
    let kernel = Kernel::new(&Library::find().unwrap()).unwrap();
    if numbers == IN_MANUAL && kernel.version() == SOAR_IN_MANUAL {
        let manual = fs::read_to_string(repository("docs/performance.md")).unwrap();
        assert!(manual.contains(&table), "the manual's table is not:\n{table}");
    }
}
