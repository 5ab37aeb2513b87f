//! Grades a generated class of 200, checks every outcome, and measures how grading scales.
//!
//! `cargo bench --bench grading [-- class|jobs|overhead|size]`. It needs a POSIX shell, whose `times`
//! counts the CPU time of workers too, and for `jobs` two idle cores. To measure a release build
//! that you have already, name it in `EATERS_BIN`, and give `cargo test` the same arguments.

#[path = "../tests/cli/class.rs"]
mod class;

use std::{
    env, fs,
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use class::{assert_graded, assert_same};

const CLASS: usize = 200;
/// Each side of a ratio is run this often, turn and turn about, and its least time is taken.
const TRIES: usize = 3;
const SHORT: &str = "[[case]]\nname = 'a'\nboard = '#@nnb#'\nturns = 3\nexpect.min_score = 20";

fn main() {
    let wanted: Vec<String> =
        env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let part = |name: &str, measure: fn(&Path)| {
        if wanted.is_empty() || wanted.iter().any(|part| part == name) {
            let desk = tempfile::tempdir().unwrap();
            fs::write(desk.path().join("lab.toml"), class::SCENARIO).unwrap();
            measure(desk.path());
        }
    };
    part("class", whole_class);
    part("jobs", jobs);
    part("overhead", overhead);
    part("size", size);
}

fn program() -> PathBuf {
    let path = env::var_os("EATERS_BIN").unwrap_or(env!("CARGO_BIN_EXE_eaters").into());
    fs::canonicalize(path).expect("EATERS_BIN names a program")
}

/// In seconds.
#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    cpu: f64,
}

/// Runs a script in which `$0` is the program.
fn run(desk: &Path, script: &str) -> Cost {
    let start = Instant::now();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("{script}\ntimes")]).arg(program()).current_dir(desk);
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let seconds = |time: &str| {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
        60.0 * minutes.parse::<f64>().unwrap() + seconds.parse::<f64>().unwrap()
    };
    let printed = String::from_utf8_lossy(&output.stdout);
    let cpu = printed.lines().last().unwrap().split_whitespace().map(seconds).sum();
    Cost { wall: start.elapsed().as_secs_f64(), cpu }
}

fn side_by_side(desk: &Path, scripts: [&str; 2]) -> [Cost; 2] {
    let mut least = [Cost { wall: f64::MAX, cpu: f64::MAX }; 2];
    for side in [0, 1].repeat(TRIES) {
        let _ = fs::remove_dir_all(desk.join("out"));
        let Cost { wall, cpu } = run(desk, scripts[side]);
        least[side] = Cost { wall: least[side].wall.min(wall), cpu: least[side].cpu.min(cpu) };
    }
    least
}

fn working_class(folder: &Path, size: usize) {
    for number in 0..size {
        class::working(folder, number);
    }
}

fn whole_class(desk: &Path) {
    let pupil = |n: usize| match n % 5 {
        4 => class::broken(&desk.join("in"), n, n / 5 % class::FAULTS),
        _ => class::working(&desk.join("in"), n),
    };
    let pupils: Vec<_> = (0..CLASS).map(pupil).collect();
    // On a busy machine, the agent that eats memory may run out of time before it fills a gigabyte.
    let grade = "grade lab.toml in --memory 128 --out";
    let Cost { wall, cpu } = run(desk, &format!(r#""$0" {grade} whole"#));
    assert_graded(&desk.join("whole"), &pupils);
    println!("class     {CLASS} graded, a fifth broken, all right: {wall:.1} s, {cpu:.1} s of CPU");

    let moment = RandomState::new().hash_one(()) as usize % (CLASS - 10);
    let mut doomed = Command::new(program());
    doomed.args(grade.split(' ')).arg("killed").current_dir(desk).env("TMPDIR", desk);
    let mut doomed = doomed.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while class::records(&desk.join("killed")) < moment && doomed.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(50));
    }
    doomed.kill().unwrap();
    doomed.wait().unwrap();
    let done = class::records(&desk.join("killed"));
    run(desk, &format!(r#""$0" {grade} killed"#));
    assert_same(&desk.join("whole"), &desk.join("killed"));
    println!("          killed with {done} done, and resumed: the same files");

    run(desk, &format!(r#"for i in 1 2 3; do "$0" {grade} $i --shard $i/3; done"#));
    run(desk, r#""$0" merge 1 2 3 --out merged"#);
    assert_same(&desk.join("whole"), &desk.join("merged"));
    println!("          three shards, merged: the same files");
}

fn jobs(desk: &Path) {
    working_class(&desk.join("in"), CLASS / 2);
    let grade = |jobs: u8| format!(r#""$0" grade lab.toml in --out out --jobs {jobs}"#);
    let [one, two] = side_by_side(desk, [&grade(1), &grade(2)]).map(|cost| cost.wall);
    println!("jobs      one {one:.1} s, two {two:.1} s: {:.2} times as fast (aim 1.8)", one / two);
}

/// `eaters run` plays as many games with the same agent, on other seeds of the same map.
fn overhead(desk: &Path) {
    let count = CLASS / 4;
    working_class(&desk.join("in"), count);
    fs::write(desk.join("agent.soar"), class::GOOD).unwrap();
    let flags = "--games 20 --turns 200 --seed 1 --jobs 1 --quiet";
    let play = format!(r#"for i in $(seq {count}); do "$0" run agent.soar {flags}; done"#);
    let grade = r#""$0" grade lab.toml in --out out --jobs 1"#;
    let [grade, play] = side_by_side(desk, [grade, &play]).map(|cost| cost.cpu);
    println!(
        "overhead  grade {grade:.1} s of CPU, run {play:.1} s: {:.2} times (aim 1.3)",
        grade / play
    );
}

fn size(desk: &Path) {
    fs::write(desk.join("lab.toml"), SHORT).unwrap();
    working_class(&desk.join("few"), CLASS);
    working_class(&desk.join("many"), 10 * CLASS);
    let grade = |folder: &str| format!(r#""$0" grade lab.toml {folder} --out out --jobs 1"#);
    let [few, many] = side_by_side(desk, [&grade("few"), &grade("many")]).map(|cost| cost.cpu);
    println!(
        "size      200 take {few:.1} s of CPU, 2,000 {many:.1} s: {:.2} times (aim 11)",
        many / few
    );
}
