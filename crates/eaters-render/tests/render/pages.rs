use std::io::Read;

use base64::{Engine, prelude::BASE64_STANDARD};
use eaters_arena::{
    AnyAction, AnyGame, AnySetup, AnyStartOptions, GameName,
    replay::{Entry, Opening, Recorder},
};
use eaters_engine::{Newcomer, Rules, Seed};
use eaters_render::{PageError, replay_page};
use eaters_soar::{Eaters, Setup};
use serde_json::{Value, json};

/// A replay of one eater's actions, and the world after each turn.
fn recorded(drawing: &str, name: &str, actions: &str) -> (Vec<u8>, Vec<AnyGame>) {
    let setup = Setup::new(drawing.parse().unwrap(), Rules::default());
    let opening = Opening::new(&AnySetup::new::<Eaters>(setup), Seed(1), None);
    let mut recorder = Recorder::begin(Vec::new(), &opening).unwrap();
    let start_options = AnyStartOptions::new::<Eaters>(Newcomer::default().named(name));
    recorder.record(&Entry::Join { player: name.into(), start_options }).unwrap();
    let mut worlds = vec![recorder.game().clone()];
    for action in actions.split_whitespace() {
        let action = AnyAction::read(GameName::Eaters, &json!(action)).unwrap();
        recorder.record(&Entry::Turn(vec![action])).unwrap();
        worlds.push(recorder.game().clone());
    }
    (recorder.into_inner(), worlds)
}

fn reel(page: &str) -> Vec<Value> {
    let packed = page.split_once("text/plain\">").unwrap().1.split_once('<').unwrap().0;
    let packed = BASE64_STANDARD.decode(packed).unwrap();
    let mut lines = String::new();
    flate2::read::GzDecoder::new(packed.as_slice()).read_to_string(&mut lines).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_changes_add_up_to_each_turn_of_the_game() {
    for drawing in ["#n@b1nn#", "#n@b1nd#"] {
        let (replay, worlds) = recorded(drawing, "me", "e eo W w w . . .");
        let mut frames = reel(&replay_page("game", &replay).unwrap());
        let summary = frames.pop().unwrap();
        let mut cells: Vec<char> = summary["cells"].as_str().unwrap().chars().collect();
        assert_eq!(frames.len(), 9);
        for (frame, world) in frames.iter().zip(worlds) {
            for change in frame["changes"].as_array().into_iter().flatten() {
                let (index, old, new): (usize, char, char) =
                    serde_json::from_value(change.clone()).unwrap();
                assert_eq!(std::mem::replace(&mut cells[index], new), old);
            }
            assert_eq!(String::from_iter(&cells), json!(world.frame(&[], &[]))["cells"]);
        }
        assert_eq!(summary["layout"]["looks"][cells[4].to_string()]["shape"], "open-box");
        assert_eq!(frames[3]["pieces"][0]["path"], json!([[4, 0], [2, 0]]));
        assert_eq!(frames[5]["players"][0]["did"], "move west, hit a wall");
    }
}

#[test]
fn a_title_and_a_name_stay_text() {
    let words = "</title></script><b>&amp;";
    let page = replay_page(words, &recorded("#@nn#", words, "e").0).unwrap();
    assert!(page.contains("<title>&lt;/title&gt;&lt;/script&gt;&lt;b&gt;&amp;amp;</title>"));
    assert!(!page.contains("<b>"));
    assert_eq!(reel(&page)[0]["players"][0]["name"], words);
}

#[test]
fn a_long_game_makes_a_small_page() {
    let page = replay_page("game", &recorded("#@.#n#", "me", &"e w ".repeat(500)).0).unwrap();
    assert!(page.len() < 50_000, "{}", page.len());
}

#[test]
fn what_is_not_a_replay_makes_no_page() {
    assert!(matches!(replay_page("game", b"#@nb#"), Err(PageError::Replay(_))));
}
