//! The example agents, each broken in one seeded way. Every fact in a diagnosis is held against what
//! Soar's own commands print. For more of them, with the rates:
//!
//! ```sh
//! EATERS_MUTANTS=640 cargo test -p eaters-arena --test arena mutants -- --nocapture
//! ```

use std::{
    collections::BTreeMap, env, fs, ops::Range, process, process::Command, sync::mpsc, thread,
    time::Duration,
};

use eaters_arena::{Match, Options, PlayError, Player};
use eaters_engine::Seed;
use eaters_game::Status;
use eaters_soar::{Eaters, Setup};
use regex_lite::Regex;
use soar_sml::Agent;

/// Nibbler is left out, since it is meant to stall.
const AGENTS: [&str; 5] = ["wanderer", "jumper", "deliberator", "learner", "mapper"];
const MAP: &str = "#######\n#@nn.b#\n#n#n#n#\n#n.nnn#\n#b#n#.#\n#nn.nb#\n#######";

/// A mutant that takes longer is counted as a hang, which fails nothing.
const PATIENCE: Duration = Duration::from_secs(20);

/// What to drop or change: the part of a rule, a pattern, and what to put in place of a match.
const MUTATIONS: [(&str, Side, &str, &str); 16] = [
    ("condition", Side::Left, r"\n +-?\(<[^()]*\)", ""),
    ("condition", Side::Left, r" -?\^[\w.<>-]+ [\w<>-]+", ""),
    ("condition", Side::Left, r"([\^.][a-z-]+)[a-z]", "$1"),
    ("condition", Side::Left, r"(\^[\w.-]+ )[a-z][\w-]+", "${1}other"),
    ("condition", Side::Left, r" \^", " -^"),
    ("condition", Side::Left, r" -\^", " ^"),
    ("condition", Side::Left, r"<([a-z-]+)>", "<${1}2>"),
    ("action", Side::Right, r"\n +\(<[^()]*\)", ""),
    ("action", Side::Right, r" \^[\w.<>-]+ [\w<>-]+", ""),
    ("action", Side::Right, r"([\^.][a-z-]+)[a-z]", "$1"),
    ("action", Side::Right, r"(\^[\w.-]+ )[a-z][\w-]+", "${1}other"),
    ("action", Side::Right, r"<([a-z-]+)>", "<${1}2>"),
    ("preference", Side::Right, r" [-+=<>]([ )])", "$1"),
    ("preference", Side::Right, r" [+=<>]([ )])", " -$1"),
    ("bracket", Side::Both, r"[(){}]|<<|>>", ""),
    ("bracket", Side::Both, r"[(){}]", "$0$0"),
];

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
    Both,
}

struct Mutant {
    part: &'static str,
    rule: String,
    lines: Range<usize>,
    text: String,
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

fn mutant(number: usize) -> Mutant {
    let name = AGENTS[number / MUTATIONS.len() % AGENTS.len()];
    let path = format!("{}/../../examples/agents/{name}.soar", env!("CARGO_MANIFEST_DIR"));
    let text = regex("#.*").replace_all(&fs::read_to_string(path).unwrap(), "").into_owned();
    let (part, side, pattern, replacement) = MUTATIONS[number % MUTATIONS.len()];
    let (pattern, mut places) = (regex(pattern), Vec::new());
    for rule in regex(r"(?s)\n[sg]p \{(\S+)(.*?)\n-->(.*?\n\})").captures_iter(&text) {
        let [whole, left, right] = [0, 2, 3].map(|group| rule.get(group).unwrap().range());
        let sides = match side {
            Side::Left => vec![left],
            Side::Right => vec![right],
            Side::Both => vec![left, right],
        };
        for side in sides {
            let found = pattern.find_iter(&text[side.clone()]);
            let found = found.map(|it| side.start + it.start()..side.start + it.end());
            places.extend(found.map(|at| (at, rule[1].to_owned(), whole.clone())));
        }
    }
    if places.is_empty() {
        return mutant(number + 1);
    }
    let (at, rule, whole) =
        places.swap_remove((number.wrapping_mul(2_654_435_761) >> 7) % places.len());
    let changed = pattern.replace(&text[at.clone()], replacement);
    let line = |offset: usize| text[..offset].matches('\n').count() + 1;
    let text_after = [&text[..at.start], &changed, &text[at.end..]].concat();
    Mutant { part, rule, lines: line(whole.start + 1)..line(whole.end) + 1, text: text_after }
}

/// Each claim that a diagnosis makes, and whether it is true.
fn verify(diagnosis: &str, agent: &Agent, mutant: &Mutant) -> Vec<(String, bool)> {
    let ask = |line: &str| agent.execute(line).unwrap();
    let firings = |rule: &str| -> u64 {
        ask(&format!("production firing-counts {rule}"))
            .split(':')
            .next()
            .unwrap()
            .trim()
            .parse()
            .unwrap()
    };
    let rules_in = |list: &str| -> Vec<String> {
        regex(r"(\S+) \([^()]*:\d+\)").captures_iter(list).map(|it| it[1].to_owned()).collect()
    };
    let state = regex(r"in the substate (S\d+)")
        .captures(diagnosis)
        .map_or("S1".to_owned(), |it| it[1].to_owned());
    let (stack, pending) = (ask("print --stack"), ask("production matches --assertions"));
    let (preferences, memory) = (
        ask(&format!("preferences {state} operator --names")),
        ask(&format!("print --depth 20 {state}")),
    );
    let matches_here = |rule: &str| {
        let printed = ask(&format!("production matches --wmes {rule}"));
        let complete = printed.split("*** Complete Matches ***").nth(1).unwrap_or_default();
        let firsts = complete.split("\n\n").filter_map(|one| one.trim().lines().next());
        firsts.into_iter().any(|first| first.contains(&format!(": {state} ^")))
    };
    let is_pending = |rule: &str| pending.contains(&format!(" {rule}  [{state}]"));
    let is_proposed = ask(&format!("print {state}")).contains(" +");
    let output = ask("print --depth 1 i3");

    type Check<'a> = &'a dyn Fn(&regex_lite::Captures<'_>) -> bool;
    let claims: [(&str, Check<'_>); 20] = [
        (r"\. ((?:State|Operator) [a-z-]+)", &|it| stack.contains(&it[1].to_lowercase())),
        (r"the operator \((\w+).* stays selected", &|it| stack.contains(&format!("O: {}", &it[1]))),
        (r"at work in the substate (S\d+ \([a-z -]+\))", &|it| stack.contains(&it[1])),
        (r"It was applied by (.*)", &|it| {
            rules_in(&it[1])
                .iter()
                .all(|rule| firings(rule) > 0 && matches_here(rule) && !is_pending(rule))
        }),
        (r"(.*) match(?:es)?, but .* still waiting", &|it| {
            rules_in(&it[1]).iter().all(|rule| is_pending(rule))
        }),
        (r"Nothing that (.*) tests has changed", &|it| {
            rules_in(&it[1]).iter().all(|rule| preferences.contains(rule))
        }),
        (r"(?:proposed by|rejected by|` from) (\S+) \(", &|it| {
            preferences.contains(&format!("From {}", &it[1]))
        }),
        (r"(\S+) \(\S+\) proposes one, and matches", &|it| matches_here(&it[1])),
        (r"comes from (.*)", &|it| rules_in(&it[1]).iter().all(|rule| firings(rule) > 0)),
        (r"the constant (\S+),", &|it| preferences.contains(&format!("  {} +", &it[1]))),
        (r"(\S+) \(\S+\) fails at", &|it| !matches_here(&it[1])),
        (r"it finds only (.*?)\.(?: Did|\n|$)", &|it| {
            it[1]
                .split([',', ' '])
                .all(|value| ["and", "more", ""].contains(&value) || memory.contains(value))
        }),
        (r"no such attribute, only (.*)", &|it| {
            regex(r"\^[\w-]+")
                .find_iter(&it[1])
                .all(|attribute| memory.contains(attribute.as_str()))
        }),
        (r"no operator is proposed|no rule proposes", &|_| !is_proposed),
        (r"every operator that is proposed is also rejected", &|_| {
            regex(r"(O\d+) [^\n]*\+")
                .captures_iter(&preferences)
                .all(|it| regex(&format!(r"{} (\(\S*\) )?[-~]", &it[1])).is_match(&preferences))
        }),
        (r"(\d+) operators are proposed", &|it| {
            ask("print --depth 1 (* ^item-count *)").contains(&format!("^item-count {}", &it[1]))
        }),
        (r"no command on the output link", &|_| !output.contains('^')),
        (r"On the output link: (.*)", &|it| {
            regex(r"(\^\S+) \((\w+)")
                .captures_iter(&it[1])
                .all(|it| output.contains(&format!("{} {}", &it[1], &it[2])))
        }),
        (r"(\S+) \(\S+\), which has fired (\d+) times", &|it| firings(&it[1]).to_string() == it[2]),
        // The line given for a rule lies between its name and the next rule's.
        (r"([^\s(]+?)(?:\*\d+)? \(\S+\.soar:(\d+)\)", &|it| {
            let above: Vec<_> = mutant.text.lines().take(it[2].parse().unwrap()).collect();
            above
                .iter()
                .rfind(|line| line.contains("p {"))
                .is_some_and(|line| it[1].ends_with(line[4..].trim()))
        }),
    ];
    let checked = claims.iter().flat_map(|(pattern, is_true)| {
        let said: Vec<_> = regex(pattern).captures_iter(diagnosis).collect();
        said.into_iter().map(|claim| (claim[0].to_owned(), is_true(&claim)))
    });
    checked.collect()
}

/// Plays with a mutant, and returns how that went, whether its broken rule is named by the diagnosis
/// and by `check`, and the claims made.
fn examine(number: usize) -> (&'static str, [bool; 2], Vec<(String, bool)>) {
    let (mutant, folder) = (mutant(number), tempfile::tempdir().unwrap());
    let file = folder.path().join("a.soar");
    fs::write(&file, &mutant.text).unwrap();
    let setup = Setup::new(MAP.parse().unwrap(), Default::default());
    let mut game = Match::<Eaters>::new(&setup, Seed(number as u64), Options::default()).unwrap();
    let seat = match game.join(Player::soar(file)) {
        Err(PlayError::Load { cause, .. }) => {
            let places = regex(r"a\.soar:(\d+):\d+: ");
            let claims = places
                .captures_iter(&cause)
                .map(|it| (it[0].to_owned(), mutant.lines.contains(&it[1].parse().unwrap())));
            return ("does-not-load", [cause.contains(&mutant.rule); 2], claims.collect());
        }
        joined => joined.unwrap(),
    };
    let checked = format!("{:?}", game.check(seat, &setup).unwrap());
    // Some are diagnosed as they stand, and some once they have reached the depth limit.
    game.play(if number.is_multiple_of(7) { 130 } else { 40 }).unwrap();
    let standing = game.standing(seat).unwrap();
    let told: Vec<_> = standing.findings.iter().map(|it| it.message.as_str()).collect();
    let told = told.join("\n").replace(&*folder.path().to_string_lossy(), "");
    let outcome = match standing.status {
        Status::Stalled => "stalls",
        _ if told.is_empty() => "plays",
        _ => "plays-with-a-finding",
    };
    let named = [&told, &checked].map(|text| text.contains(&mutant.rule));
    println!("--- {number}: {} of {}, named: {named:?}\n{told}", mutant.part, mutant.rule);
    (outcome, named, verify(&told, &game.agent(seat).unwrap(), &mutant))
}

/// Some mutants crash or hang Soar, so this test starts itself again as a child, which plays them in turn.
#[test]
fn what_is_said_of_a_broken_agent_is_true() {
    let setting = |name| env::var(name).ok().map(|number| number.parse::<usize>().unwrap());
    let count = setting("EATERS_MUTANTS").unwrap_or(80);
    if let Some(first) = setting("EATERS_FIRST_MUTANT") {
        let (progress, watched) = mpsc::channel();
        thread::spawn(move || {
            while watched.recv_timeout(PATIENCE).is_ok() {}
            if watched.try_recv() != Err(mpsc::TryRecvError::Disconnected) {
                process::exit(1);
            }
        });
        for number in first..count {
            progress.send(()).unwrap();
            let (outcome, [by_diagnosis, by_check], claims) = examine(number);
            let untrue: Vec<_> = claims.iter().filter(|(_, is_true)| !is_true).collect();
            assert!(untrue.is_empty(), "mutant {number}: {untrue:#?}");
            println!("\n=> {outcome} {by_diagnosis} {} {}", by_diagnosis || by_check, claims.len());
        }
        return;
    }

    // For each outcome: the mutants, those that the diagnosis names, and those that it or `check` does.
    let (mut tally, mut done, mut claims) = (BTreeMap::<String, [usize; 3]>::new(), 0, 0);
    while done < count {
        let folder = tempfile::tempdir().unwrap();
        let mut child = Command::new(env::current_exe().unwrap());
        child.args(["mutants", "--nocapture"]).env("EATERS_FIRST_MUTANT", done.to_string());
        let child = child.current_dir(folder.path()).output().unwrap();
        let printed = String::from_utf8_lossy(&child.stdout);
        println!("{printed}");
        assert_ne!(child.status.code(), Some(101), "{}", String::from_utf8_lossy(&child.stderr));
        let crash = if child.status.success() { "" } else { "\n=> crashes-or-hangs false false 0" };
        for line in
            regex(r"\n=> (\S+) (\w+) (\w+) (\d+)").captures_iter(&format!("{printed}{crash}"))
        {
            let counts = tally.entry(line[1].to_owned()).or_default();
            for (count, is_so) in counts.iter_mut().zip(["true", &line[2], &line[3]]) {
                *count += usize::from(is_so == "true");
            }
            (done, claims) = (done + 1, claims + line[4].parse::<usize>().unwrap());
        }
    }
    println!(
        "{claims} claims are true. Mutants, named by the diagnosis, named by it or check: {tally:?}"
    );
    let ([unloaded, located, _], [stalled, named, _]) = (tally["does-not-load"], tally["stalls"]);
    assert!(claims > count && located == unloaded && 2 * named > stalled);
}
