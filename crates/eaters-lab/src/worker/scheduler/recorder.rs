//! The log of the change that is being made, or the script of one that is being repeated.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
    rc::Rc,
    time::{Duration, Instant},
};

use eaters_arena::Match;
use soar_sml::host::IoLog;

use super::keys::humans;
use crate::{
    journal::{Change, ChangeLog, Checksum, Moment, Stamp, Typed},
    worker::{Result, agents},
};

/// At full speed, checksums take no more than one part in this many of the time.
const CHECKSUM_SHARE: u32 = 30;

pub(super) struct Recorder {
    io_log: Rc<IoLog>,
    /// The part of the latest change's log that the server has not been sent.
    log: ChangeLog,
    /// The decisions that Soar's runs have ended since the last turn.
    decisions: u64,
    script: Option<Script>,
    /// Whether the journal knows that an outside debugger has had a hand in the game.
    knows_of_outsider: bool,
    next_checksum: Option<Instant>,
}

/// What is to happen in the middle of a run that is being repeated.
pub(in crate::worker) struct Script {
    pub(in crate::worker) typed: VecDeque<(Moment, Typed)>,
    pub(in crate::worker) stop: Option<Moment>,
    /// The checksum that is still to be compared.
    pub(in crate::worker) expected: Option<Checksum>,
    /// The turn that is being rebuilt, once its game has begun.
    pub(in crate::worker) last_turn: Option<u32>,
}

impl Recorder {
    pub(super) fn new() -> Self {
        Self {
            io_log: Rc::default(),
            log: ChangeLog::default(),
            decisions: 0,
            script: None,
            knows_of_outsider: false,
            next_checksum: None,
        }
    }

    pub(super) fn io_log(&self) -> Rc<IoLog> {
        Rc::clone(&self.io_log)
    }

    pub(super) fn knows_of_outsider(&self) -> bool {
        self.knows_of_outsider
    }

    pub(super) fn begin(&mut self, change: &Change) {
        match change {
            Change::Start(..) => self.knows_of_outsider = false,
            Change::Outside => self.knows_of_outsider = true,
            _ => {}
        }
        self.next_checksum = None;
    }

    pub(super) fn begin_turn(&mut self) {
        self.decisions = 0;
    }

    pub(super) fn count_decision(&mut self) {
        self.decisions += 1;
    }

    /// Logs what the humans chose for the turn that has just been played.
    pub(super) fn log_keys(&mut self, game: &Match) {
        for seat in humans(game) {
            if let Some(action) = game.last_actions().get(seat.0)
                && !action.is_idle()
            {
                self.log.pressed.push((seat, action.clone()));
            }
        }
    }

    pub(super) fn log_typed(&mut self, game: &Match, typed: Typed) {
        self.log.typed.push((self.now(game), typed));
    }

    pub(super) fn log_stop(&mut self, game: &Match) {
        let now = self.now(game);
        self.log.stop.get_or_insert(now);
    }

    pub(super) fn log_load(&mut self, name: &str, files: Vec<Stamp>) {
        self.log.loaded.push((name.to_owned(), files));
    }

    pub(super) fn log_end(&mut self, game: &Match) {
        self.log.final_checksum = checksum(game).ok().map(|checksum| checksum.value);
    }

    /// Takes what has been logged since this was last called.
    pub(super) fn take_log(&mut self) -> ChangeLog {
        ChangeLog { io: self.io_log.take(), ..std::mem::take(&mut self.log) }
    }

    pub(super) fn checksum_if_due(&mut self, game: &Match) -> Result<Option<Checksum>> {
        let start = Instant::now();
        if self.next_checksum.is_some_and(|due| start < due) {
            return Ok(None);
        }
        let checksum = checksum(game)?;
        let rest = (start.elapsed() * CHECKSUM_SHARE).max(Duration::from_millis(1));
        self.next_checksum = Some(start + rest);
        Ok(Some(checksum))
    }

    pub(super) fn has_script(&self) -> bool {
        self.script.is_some()
    }

    pub(super) fn begin_script(&mut self, script: Script) {
        self.script = Some(script);
    }

    /// Gives the script's checksum, unless a turn has been found to have it.
    pub(super) fn end_script(&mut self) -> Option<Checksum> {
        // The journal has all of this from the first time.
        self.log = ChangeLog::default();
        self.script.take()?.expected
    }

    /// Whether the run that is being repeated was told to stop by now.
    pub(super) fn script_stops(&self, game: &Match) -> bool {
        let stop = self.script.as_ref().and_then(|script| script.stop);
        stop.is_some_and(|stop| stop <= self.now(game))
    }

    /// Takes the next line of the script, if it was typed at this moment of the run.
    pub(super) fn take_scripted_line(&mut self, game: &Match) -> Option<Typed> {
        let now = self.now(game);
        let lines = &mut self.script.as_mut()?.typed;
        let (moment, _) = lines.front()?;
        if *moment == now { lines.pop_front().map(|(_, typed)| typed) } else { None }
    }

    /// Checks the turn that has just been played again, and says whether it is the last.
    pub(super) fn check_turn(&mut self, game: &Match) -> Result<bool> {
        let Some(script) = &mut self.script else { return Ok(false) };
        let turn = game.game().turn();
        if let Some(expected) = script.expected
            && expected.turn == turn
            && expected == checksum(game)?
        {
            script.expected = None;
        }
        Ok(script.last_turn == Some(turn))
    }

    fn now(&self, game: &Match) -> Moment {
        Moment { turn: game.game().turn(), decisions: self.decisions }
    }
}

/// Sums up working memory. Timetags count every element that there has been, so this also tells of
/// the turns before.
pub(super) fn checksum(game: &Match) -> Result<Checksum> {
    let mut hasher = DefaultHasher::new();
    for (_, agent) in agents(game) {
        let mut wmes = agent.working_memory()?;
        wmes.sort_by_key(|wme| wme.timetag);
        for wme in wmes {
            (wme.timetag, wme.to_string()).hash(&mut hasher);
        }
    }
    Ok(Checksum { turn: game.game().turn(), value: hasher.finish() })
}
