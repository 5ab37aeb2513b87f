//! Every turn of a game, in memory that does not grow with their number.
//!
//! The entries go to a temporary file. A few whole positions are kept, ever further apart, and any
//! other is played forward from the nearest.

use std::{
    fs::File,
    io::{BufRead, BufReader, BufWriter, Seek, SeekFrom, Write},
    ops::ControlFlow,
};

use eaters_arena::{
    AnyAction, AnyGame,
    replay::{Entry, Opening, Recorder},
};
use eaters_game::Ending;

use crate::error::InternalError;

type Result<T = ()> = std::result::Result<T, InternalError>;

const MAX_CHECKPOINTS: usize = 64;

/// A game after one turn.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub(crate) game: AnyGame,
    pub(crate) labels: Vec<String>,
    pub(crate) actions: Vec<AnyAction>,
}

impl Snapshot {
    fn apply(&mut self, entry: Entry) -> Result {
        match entry {
            Entry::Join { player, start_options } => {
                self.game.join(&start_options)?;
                self.labels.push(player);
            }
            Entry::Leave(seat) => {
                self.game.leave(seat)?;
                self.labels.remove(seat.0);
            }
            Entry::Turn(actions) => {
                self.game.step(&actions);
                self.actions = actions;
            }
            Entry::End(_) => {}
        }
        Ok(())
    }
}

#[derive(Debug)]
pub(crate) struct History {
    opening: Opening,
    now: Snapshot,
    entries: BufWriter<File>,
    length: u64,
    /// The game after every `stride` turns, and where the file goes on from there.
    checkpoints: Vec<(Snapshot, u64)>,
    stride: u32,
}

impl History {
    pub(crate) fn new(opening: Opening) -> Result<Self> {
        let game = opening.setup.start(opening.seed)?;
        let now = Snapshot { game, labels: Vec::new(), actions: Vec::new() };
        let entries = BufWriter::new(tempfile::tempfile()?);
        let checkpoints = vec![(now.clone(), 0)];
        Ok(Self { opening, now, entries, length: 0, checkpoints, stride: 8 })
    }

    pub(crate) fn now(&self) -> &Snapshot {
        &self.now
    }

    pub(crate) fn opening(&self) -> &Opening {
        &self.opening
    }

    pub(crate) fn record(&mut self, entry: Entry) -> Result {
        let line = serde_json::to_string(&entry)? + "\n";
        self.now.apply(entry)?;
        self.entries.write_all(line.as_bytes())?;
        self.length += line.len() as u64;
        if self.now.game.turn() / self.stride == self.checkpoints.len() as u32 {
            self.checkpoints.push((self.now.clone(), self.length));
        }
        if self.checkpoints.len() > MAX_CHECKPOINTS {
            self.stride *= 2;
            self.checkpoints
                .retain(|(snapshot, _)| snapshot.game.turn().is_multiple_of(self.stride));
        }
        Ok(())
    }

    /// The game just before the turn after this one, with whoever had joined by then.
    pub(crate) fn after(&mut self, turn: u32) -> Result<Snapshot> {
        if turn >= self.now.game.turn() {
            return Ok(self.now.clone());
        }
        let checkpoint = self.checkpoints.get((turn / self.stride) as usize).cloned();
        let (mut snapshot, offset) = checkpoint.ok_or(InternalError::TurnNotSaved(turn))?;
        self.read(offset, |entry| {
            if snapshot.game.turn() == turn && matches!(entry, Entry::Turn(_)) {
                return Ok(ControlFlow::Break(()));
            }
            snapshot.apply(entry)?;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(snapshot)
    }

    /// The file that `eaters run --record` would have written.
    pub(crate) fn replay(&mut self, ending: Option<Ending>) -> Result<Vec<u8>> {
        let mut recorder = Recorder::begin(Vec::new(), &self.opening)?;
        self.read(0, |entry| {
            recorder.record(&entry)?;
            Ok(ControlFlow::Continue(()))
        })?;
        if let Some(ending) = ending {
            recorder.record(&Entry::End(ending))?;
        }
        Ok(recorder.into_inner())
    }

    /// Shows `visit` the entries from an offset on, until it breaks.
    pub(crate) fn read(
        &mut self,
        offset: u64,
        visit: impl FnMut(Entry) -> Result<ControlFlow<()>>,
    ) -> Result {
        self.entries.seek(SeekFrom::Start(offset))?;
        let visited = visit_entries(self.entries.get_ref(), visit);
        self.entries.seek(SeekFrom::End(0))?;
        visited
    }
}

fn visit_entries(file: &File, mut visit: impl FnMut(Entry) -> Result<ControlFlow<()>>) -> Result {
    for line in BufReader::new(file).split(b'\n') {
        if visit(serde_json::from_slice(&line?)?)?.is_break() {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use eaters_arena::{AnySetup, GameName, replay::Playback};
    use eaters_engine::{Action, Direction, Seed, Stream};
    use eaters_game::Seat;
    use eaters_soar::{Eaters, Setup};

    use super::*;

    #[test]
    fn every_turn_comes_back_as_it_was() {
        let mut setup = Setup::default();
        setup.rules.ending = eaters_engine::Ending::NEVER;
        let mut history =
            History::new(Opening::new(&AnySetup::new::<Eaters>(setup), Seed(3), None)).unwrap();
        let mut dice = Seed(3).dice(Stream::Starts);
        let mut worlds = Vec::new();
        for turn in 0..1500 {
            if [0, 8, 13, 640].contains(&turn) {
                let start_options = Default::default();
                history.record(Entry::Join { player: "me".into(), start_options }).unwrap();
            } else if turn == 1024 {
                history.record(Entry::Leave(Seat(1))).unwrap();
            }
            worlds.push(history.now().game.get::<Eaters>().clone());
            assert_eq!(
                history.after(turn / 2).unwrap().game.get::<Eaters>(),
                &worlds[turn as usize / 2]
            );
            let go = |_| {
                AnyAction::new(GameName::Eaters, Action::go(dice.pick(&Direction::ALL).unwrap()))
            };
            history.record(Entry::Turn((0..history.now.game.seats()).map(go).collect())).unwrap();
        }
        assert!(history.checkpoints.len() <= MAX_CHECKPOINTS);
        for (turn, world) in (0..).zip(&worlds) {
            assert_eq!(history.after(turn).unwrap().game.get::<Eaters>(), world, "turn {turn}");
        }

        let replay = history.replay(None).unwrap();
        let mut playback = Playback::open(replay.as_slice()).unwrap();
        while playback.next_entry().unwrap().is_some() {}
        assert_eq!(
            (playback.game().get::<Eaters>(), playback.first_edit()),
            (history.now.game.get(), None)
        );
    }
}
