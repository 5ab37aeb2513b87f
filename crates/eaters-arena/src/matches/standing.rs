//! How a player stands, and whether an agent has stalled.

use eaters_game::{Finding, Seat, Status};

use super::{
    Match,
    pace::Pace,
    participant::{Controller, Counts},
    soar::SoarPlayer,
    stall,
};
use crate::{error::PlayError, outcome::Standing};

impl Match {
    /// How a player would stand if the game ended now. A stalled agent is diagnosed.
    pub fn standing(&self, seat: Seat) -> Result<Standing, PlayError> {
        let participant = self.participant(seat)?;
        let on_board = self.game.status(seat).unwrap_or_default();
        let stat_names = self.game.info().stats.iter().map(|&name| name.to_owned());
        let mut standing = Standing {
            name: on_board.name.to_owned(),
            player: participant.player.label.clone(),
            score: on_board.score,
            position: on_board.position,
            status: on_board.out.unwrap_or(Status::Playing),
            wall_bumps: participant.counts.wall_bumps,
            idle_turns: participant.counts.idle_turns,
            stats: stat_names.zip(self.game.stats(seat)).collect(),
            findings: Vec::new(),
            verdicts: Vec::new(),
            soar: None,
            observed: None,
        };
        let fault = match &participant.controller {
            Controller::Disqualified(status, cause) => Some((*status, cause.clone())),
            Controller::Bot(bot) => {
                standing.findings.extend_from_slice(bot.mistakes());
                bot.fault()
            }
            Controller::Human(_) | Controller::Remote(_) => None,
            Controller::Soar(soar) => {
                let counts = &participant.counts;
                self.examining(seat, || self.judge_agent(soar, counts, seat, &mut standing))?;
                None
            }
        };
        if let Some((status, cause)) = fault {
            standing.status = status;
            standing.findings.insert(0, cause);
        }
        Ok(standing)
    }

    /// Fills in the status and the findings of an agent, with whatever stopped it first.
    fn judge_agent(
        &self,
        soar: &SoarPlayer,
        counts: &Counts,
        seat: Seat,
        standing: &mut Standing,
    ) -> Result<(), PlayError> {
        let may_ignore_links = self.pace != Pace::Plain && !counts.has_acted;
        let unused_links = if may_ignore_links { stall::unused_links(&soar.agent)? } else { None };
        if let Some(stall) = &soar.stall {
            standing.status = Status::Stalled;
            standing.findings.push(stall.clone());
        } else if !soar.is_running() {
            standing.status = Status::Halted;
        } else if let Some(stall) =
            self.present_stall(soar, counts, seat, unused_links.is_some())?
        {
            standing.status = Status::Stalled;
            standing.findings.push(stall);
        }
        standing.findings.extend(unused_links);
        standing.findings.extend(soar.findings());
        standing.verdicts = soar.agent.verdicts()?;
        if let Some(harness) = &soar.harness {
            let turns = (self.pace == Pace::Plain).then(|| self.game.turn());
            // A debugger's step does not play the turn of a decision that halts.
            let turns = if self.options.debugging && !soar.is_running() { None } else { turns };
            let is_over = self.end().is_some() && !self.options.debugging;
            let observed = harness.observe(&soar.agent, turns, is_over)?;
            standing.observed = Some(Box::new(observed));
        }
        Ok(())
    }

    /// The diagnosis of an agent that is still running, if it has stalled.
    fn present_stall(
        &self,
        soar: &SoarPlayer,
        counts: &Counts,
        seat: Seat,
        ignores_links: bool,
    ) -> Result<Option<Finding>, PlayError> {
        let turn = self.game.turn();
        let stall_turns = self.options.stall_turns.max(1);
        let stalled_since = |turn| soar.diagnose(&self.game, seat, turn).map(Some);

        if self.failure().is_some() {
            return Ok(None);
        }
        // Until the game ends, an agent with new rules is given some turns in which to think.
        let is_new = self.end().is_none() && turn - counts.loaded_at < self.options.grace_turns;
        if is_new && !soar.has_decided {
            // Its new rules have had no decision in which to leave the substates of the old ones.
            return Ok(None);
        }
        // A tank can get there within one turn. Outside a debugger it would have been halted by now.
        if soar.agent.is_at_depth_limit()? {
            return stalled_since(counts.last_active + 1);
        }
        if self.pace == Pace::Plain {
            let is_stalled = soar.unsettled_decisions() >= stall_turns;
            return if is_stalled { stalled_since(turn) } else { Ok(None) };
        }

        // An agent that has never acted is silent from its first turn.
        let patience = if counts.has_acted { stall_turns } else { 1 };
        if is_new || turn - counts.last_active < patience {
            return Ok(None);
        }
        if ignores_links && soar.agent.stuck()?.is_none() {
            return Ok(None);
        }
        if self.pace == Pace::Alone && counts.has_acted && stall::is_waiting(&soar.agent)? {
            return Ok(None);
        }
        stalled_since(counts.last_active + 1)
    }
}
