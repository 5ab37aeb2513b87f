//! Reads the games recorded from the official referee.

use std::fs::File;
use std::io::BufReader;

use flate2::read::GzDecoder;
use pacs_engine::{Answer, Game, Seat};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Line {
    Start { seed: String, players: [String; 2] },
    Turn { stdout: [Option<String>; 2] },
    End {},
}

pub(crate) struct Recording {
    /// Whether both players were public contest entries.
    pub(crate) strong: bool,
    pub(crate) start: Game,
    pub(crate) answers: Vec<[Answer; 2]>,
}

fn read(lines: &mut impl Iterator<Item = Line>) -> Option<Recording> {
    let Line::Start { seed, players } = lines.next()? else { panic!("a game has no start") };
    let start = Game::from_seed(seed.parse().unwrap());
    let (mut game, mut answers) = (start.clone(), Vec::new());
    while let Some(Line::Turn { stdout }) = lines.next() {
        let turn = Seat::BOTH.map(|seat| game.parse_answer(seat, stdout[seat.index()].as_deref()));
        game.play(&turn);
        answers.push(turn);
    }
    Some(Recording { strong: players == ["strong"; 2], start, answers })
}

pub(crate) fn recordings() -> Vec<Recording> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../tests/golden/pacs/games.jsonl.gz");
    let text = BufReader::new(GzDecoder::new(File::open(path).unwrap()));
    let mut lines = serde_json::Deserializer::from_reader(text).into_iter().map(Result::unwrap);
    std::iter::from_fn(|| read(&mut lines)).collect()
}
