//! Writing the journal as the game is played, or following it as the game is rebuilt.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
    rc::Rc,
    time::{Duration, Instant},
};

use eaters_arena::{Match, process::Outbox};
use eaters_game::LabSupport;
use soar_sml::IoLog;

use super::keys::humans;
use crate::{
    error::Result,
    journal::{Change, Checksum, Moment, Record, Typed},
    protocol::Update,
};

/// At full speed, checksums take no more than one part in this many of the time.
const CHECKSUM_SHARE: u32 = 30;

#[derive(Default)]
pub(super) struct Recorder {
    pub(super) io_log: Rc<IoLog>,
    /// Those that Soar's runs have made since the last turn.
    pub(super) decisions: u64,
    pub(super) script: Option<Script>,
    /// Whether the journal knows that an outside debugger has had a hand in the game.
    knows_of_outsider: bool,
    next_checksum: Option<Instant>,
}

/// What is to happen in the middle of a run that is being repeated.
pub(super) struct Script {
    pub(super) typed: VecDeque<(Moment, Typed)>,
    pub(super) stop: Option<Moment>,
    /// The checksum that is still to be compared.
    pub(super) expected: Option<Checksum>,
    /// The turn that is being rebuilt, once its game has begun.
    pub(super) last_turn: Option<u32>,
}

type Sink<'a, 'p, G> = &'a mut Outbox<'p, Update<G>>;

impl Recorder {
    pub(super) fn now<G: LabSupport>(&self, game: &Match<G>) -> Moment {
        Moment { turn: game.game().turn(), decisions: self.decisions }
    }

    pub(super) fn begin<G: LabSupport>(
        &mut self,
        game: &Match<G>,
        change: Change<G>,
        outbox: Sink<G>,
    ) {
        self.knows_of_outsider &= !matches!(change, Change::Start(..));
        self.next_checksum = None;
        outbox.push(Update::Journal(Record::Change(game.game().turn(), change)));
    }

    pub(super) fn note_outsider<G: LabSupport>(&mut self, game: &Match<G>, outbox: Sink<G>) {
        if !std::mem::replace(&mut self.knows_of_outsider, true) {
            self.begin(game, Change::Outside, outbox);
        }
    }

    pub(super) fn record_io<G: LabSupport>(&self, outbox: Sink<G>) {
        let io = self.io_log.take();
        if !io.is_empty() {
            outbox.push(Update::Journal(Record::Io(io)));
        }
    }

    /// Records the turn that has just been played.
    pub(super) fn record_turn<G: LabSupport>(
        &mut self,
        game: &Match<G>,
        outbox: Sink<G>,
    ) -> Result {
        self.record_io(outbox);
        for seat in humans(game) {
            let action = game.last_actions().get(seat.0).filter(|it| **it != G::Action::default());
            action.inspect(|&it| outbox.push(Update::Journal(Record::Pressed(seat, it.clone()))));
        }
        let start = Instant::now();
        if self.next_checksum.is_none_or(|due| due <= start) {
            outbox.push(Update::Journal(Record::Checksum(checksum(game)?)));
            let rest = (start.elapsed() * CHECKSUM_SHARE).max(Duration::from_millis(1));
            self.next_checksum = Some(start + rest);
        }
        Ok(())
    }
}

impl Script {
    /// Checks the turn that has just been played again.
    pub(super) fn check_turn<G: LabSupport>(&mut self, game: &Match<G>) -> Result {
        if self.expected.is_some_and(|it| it.turn == game.game().turn()) {
            let found = checksum(game)?;
            self.expected.take_if(|expected| *expected == found);
        }
        Ok(())
    }
}

/// Timetags count every element that there has been, so this also tells of the turns before.
pub(super) fn checksum<G: LabSupport>(game: &Match<G>) -> Result<Checksum> {
    let mut hasher = DefaultHasher::new();
    for agent in game.players().filter_map(|(seat, _)| game.agent(seat)) {
        let mut wmes = agent.working_memory()?;
        wmes.sort_by_key(|wme| wme.timetag);
        wmes.iter().for_each(|wme| (wme.timetag, wme.to_string()).hash(&mut hasher));
    }
    Ok(Checksum { turn: game.game().turn(), value: hasher.finish() })
}
