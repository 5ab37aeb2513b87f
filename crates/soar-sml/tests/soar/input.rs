use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use soar_sml::{Agent, Error};

use crate::support::{ROUTES, agent, assert_says, each_turn, kernel, kernel_on, run};

const WAIT: &str = "soar wait-snc on";

fn link(agent: &Agent) -> String {
    agent.execute("print --depth 1000 --internal I2").unwrap()
}

#[test]
fn constants_keep_their_types() {
    for route in ROUTES {
        let kernel = kernel_on(route);
        let agent = agent(&kernel, "a", WAIT);
        let input = agent.input();
        input.add(input.root(), "word", "<é> & \"more\"").unwrap();
        input.add(input.root(), "digits", "12").unwrap();
        input.add(input.root(), "int", i64::MIN).unwrap();
        input.add(input.root(), "float", 0.25).unwrap();
        input.add(input.root(), "tiny", 1e-30).unwrap();
        agent
            .execute("sp {t (state <s> ^io.input-link.tiny {> 0 < 1.0e-29}) --> (write tiny)}")
            .unwrap();
        run(&kernel, 1);
        assert_says(
            link(&agent),
            &["^word |<é> & \"more\"|", "^digits |12|", "^int -9223372036854775808", "^float 0.25"],
        );
        assert_eq!(agent.take_printed(), "tiny");
    }
}

#[test]
fn replacing_a_value_with_itself_fires_its_rules_again() {
    for route in ROUTES {
        let kernel = kernel_on(route);
        let rule = "sp {see (state <s> ^io.input-link.cell <c>) --> (write <c> | |)}";
        let agent = agent(&kernel, "a", &format!("{WAIT}\n{rule}"));
        let cell = agent.input().add(agent.input().root(), "cell", "food").unwrap();
        let mut values = ["food", "wall"].into_iter();
        each_turn(&kernel, 5, || {
            if let Some(value) = values.next() {
                agent.input().replace(cell, value).unwrap();
            }
        });
        assert_eq!(agent.take_printed(), "food food wall ");
    }
}

#[test]
fn a_shared_identifier_lasts_until_the_root_cannot_reach_it() {
    for route in ROUTES {
        let kernel = kernel_on(route);
        let agent = agent(&kernel, "a", WAIT);
        let input = agent.input();
        let (here, first) = input.add_id(input.root(), "here").unwrap();
        let (north, _) = input.add_id(here, "north").unwrap();
        input.link(north, "south", here).unwrap();
        let second = input.link(input.root(), "goal", north).unwrap();
        let content = input.add(here, "content", "food").unwrap();
        run(&kernel, 1);
        assert_eq!(input.identifier(here).unwrap().unwrap().to_string(), "H1");

        input.remove(first).unwrap();
        input.replace(content, "wall").unwrap();
        run(&kernel, 1);
        assert_says(link(&agent), &["I2 ^goal N1", "N1 ^south H1", "H1 ^content wall"]);

        input.remove(second).unwrap();
        assert!(matches!(input.add(here, "late", 1), Err(Error::StaleHandle)));
        assert!(matches!(input.link(input.root(), "late", north), Err(Error::StaleHandle)));
        assert!(matches!(input.replace(content, 1), Err(Error::StaleHandle)));
        assert!(matches!(input.remove(second), Err(Error::StaleHandle)));
        run(&kernel, 1);
        assert_eq!(link(&agent).trim(), "");
    }
}

#[test]
fn handles_of_another_agent_or_an_earlier_init_are_refused() {
    for route in ROUTES {
        let kernel = kernel_on(route);
        let a = agent(&kernel, "a", WAIT);
        let b = agent(&kernel, "b", WAIT);
        let root = a.input().root();
        let wme = a.input().add(root, "old", 1).unwrap();
        b.input().add(b.input().root(), "other", 1).unwrap();
        assert!(matches!(b.input().add(root, "x", 1), Err(Error::StaleHandle)));
        assert!(matches!(b.input().remove(wme), Err(Error::StaleHandle)));

        a.init().unwrap();
        assert_eq!((a.input().generation(), b.input().generation()), (1, 0));
        a.input().add(a.input().root(), "new", 1).unwrap();
        assert!(matches!(a.input().add(root, "x", 1), Err(Error::StaleHandle)));
        assert!(matches!(a.input().remove(wme), Err(Error::StaleHandle)));
        run(&kernel, 1);
        assert_says(link(&a), &["^new 1"]);
        assert!(!link(&a).contains("old"));
        assert_says(link(&b), &["^other 1"]);
    }
}

#[test]
fn what_soar_cannot_hold_is_refused_and_changes_nothing() {
    let kernel = kernel();
    let agent = agent(&kernel, "a", WAIT);
    let input = agent.input();
    let root = agent.input().root();
    let wme = input.add(root, "kept", 1).unwrap();
    let (id, holder) = input.add_id(root, "object").unwrap();
    assert!(matches!(input.add(root, "a\0b", 1), Err(Error::Nul)));
    assert!(matches!(input.add_id(root, "a\0b"), Err(Error::Nul)));
    assert!(matches!(input.replace(wme, "a\0b"), Err(Error::Nul)));
    assert!(matches!(input.replace(wme, f64::NAN), Err(Error::NotFinite(_))));
    assert!(matches!(input.replace(holder, 1), Err(Error::NotAConstant)));
    assert!(matches!(input.link(id, "up", root), Err(Error::LinkToRoot)));
    assert!(matches!(agent.execute("echo a\0b"), Err(Error::Nul)));
    assert!(matches!(kernel.create_agent("a\0b"), Err(Error::Nul)));
    run(&kernel, 1);
    assert_eq!(link(&agent).matches('^').count(), 2);
    assert_says(link(&agent), &["^kept 1"]);
}

/// Soar collects garbage by itself, so it is an independent judge of which handles are alive.
#[test]
fn random_edits_leave_the_same_graph_here_and_in_soar() {
    for route in ROUTES {
        let kernel = kernel_on(route);
        let agent = agent(&kernel, "a", WAIT);
        let input = agent.input();
        let mut rng = ChaCha8Rng::seed_from_u64(7);
        let mut ids = vec![input.root()];
        let mut edges = Vec::new();
        for step in 0..1500 {
            let parent = *ids.choose(&mut rng).unwrap();
            let name = format!("edge{step}");
            let target = *ids.choose(&mut rng).unwrap();
            match rng.random_range(0..8) {
                0..=2 => {
                    let (id, wme) = input.add_id(parent, &name).unwrap();
                    edges.push((wme, parent, id, name));
                }
                3..=4 if target != input.root() => {
                    edges.push((input.link(parent, &name, target).unwrap(), parent, target, name));
                }
                _ if !edges.is_empty() => {
                    input.remove(edges.swap_remove(rng.random_range(0..edges.len())).0).unwrap();
                }
                _ => {}
            }

            let known = std::mem::replace(&mut ids, vec![input.root()]);
            while let Some(edge) = edges.iter().find(|e| ids.contains(&e.1) && !ids.contains(&e.2))
            {
                ids.push(edge.2);
            }
            edges.retain(|edge| ids.contains(&edge.1));
            for id in known {
                assert_eq!(input.identifier(id).is_ok(), ids.contains(&id), "step {step}");
            }
            if rng.random_ratio(1, 5) {
                run(&kernel, 1);
                let printed = link(&agent);
                let held = printed.split_whitespace().filter_map(|word| word.strip_prefix('^'));
                let expected: BTreeSet<_> = edges.iter().map(|edge| edge.3.as_str()).collect();
                assert_eq!(held.collect::<BTreeSet<_>>(), expected, "step {step}");
            }
        }
    }
}

#[test]
fn a_large_object_loses_just_what_is_removed() {
    let [direct, messages] = ROUTES.map(|route| {
        let kernel = kernel_on(route);
        let agent = agent(&kernel, "a", WAIT);
        let input = agent.input();
        let (object, holder) = input.add_id(input.root(), "many").unwrap();
        let mut wmes = Vec::from_iter((0..300).map(|n| input.add(object, "n", n).unwrap()));
        let mut printed = Vec::new();
        for stride in [3, 2, 7] {
            run(&kernel, 1);
            for wme in wmes.iter().step_by(stride) {
                input.remove(*wme).unwrap();
            }
            for wme in wmes.iter_mut().step_by(stride) {
                *wme = input.add(object, "new", stride as i64 * 1000).unwrap();
            }
            run(&kernel, 1);
            printed.push(link(&agent));
        }
        input.remove(holder).unwrap();
        run(&kernel, 1);
        assert!(!link(&agent).contains("^n"));
        assert_eq!(agent.take_printed(), "");
        printed
    });
    assert_eq!(direct, messages);
    assert_eq!(direct[0].matches("^n ").count(), 200);
}
