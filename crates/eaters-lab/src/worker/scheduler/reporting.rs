//! Telling the server what happens.

use std::time::Instant;

use eaters_arena::{AnySetup, Match, Player, replay::Entry};
use eaters_game::{Finding, Seat};
use soar_sml::CommandKind;

use super::{Scheduler, command_kinds};
use crate::{
    journal::Typed,
    page::Origin,
    protocol::{Report, Update},
    worker::{Result, agent_named, agents, name_of, report},
};

impl Scheduler<'_> {
    /// Adds an update to the next message to the server.
    pub(in crate::worker) fn send(&mut self, update: Update) {
        self.outbox.push(update);
    }

    /// Sends the updates now, since what comes next may hang or crash.
    pub(in crate::worker) fn flush(&mut self) {
        self.outbox.flush();
    }

    /// Adds to the trace of the player with this name.
    pub(in crate::worker) fn trace(&mut self, name: &str, origin: Origin, text: &str) {
        if !text.trim().is_empty() {
            self.send(Update::Trace { name: name.to_owned(), origin, text: text.to_owned() });
        }
    }

    /// Puts what the agents have printed in their traces.
    pub(in crate::worker) fn trace_printed(&mut self, game: &Match) {
        for (seat, agent) in agents(game) {
            self.trace_written(game, seat, &agent.take_printed());
        }
    }

    fn trace_written(&mut self, game: &Match, seat: Seat, text: &str) {
        self.search_written(seat, text);
        self.trace(name_of(game, seat), Origin::Soar, text);
    }

    /// Looks for a case's texts, if this is the seat of the agent under test.
    pub(super) fn search_written(&mut self, seat: Seat, text: &str) {
        if seat == Seat(0) {
            self.written.push(text);
        }
    }

    /// Puts a typed command in the trace, and the reason if it is a run that can do nothing.
    pub(in crate::worker) fn echo(&mut self, game: &Match, typed: &Typed) {
        self.trace(&typed.name, Origin::Typed, &typed.line);
        let kinds = command_kinds(game, typed);
        if !matches!(kinds.first(), Some(CommandKind::Run | CommandKind::EndlessRun)) {
            return;
        }
        if agent_named(game, &typed.name).is_ok_and(|(_, agent)| agent.is_halted()) {
            let reason = "This agent has halted. `init-soar` starts it again.";
            self.trace(&typed.name, Origin::Lab, reason);
        } else if let Some(end) = game.end() {
            let reason = format!("The game is over: {end}. Reset starts another.");
            self.trace(&typed.name, Origin::Lab, &reason);
        }
    }

    /// Puts what came of a typed command in the trace.
    pub(in crate::worker) fn trace_result(
        &mut self,
        game: &Match,
        name: &str,
        result: soar_sml::Result<String>,
    ) {
        self.trace_printed(game);
        match result {
            Ok(output) => self.trace(name, Origin::Answer, &output),
            Err(error) => self.trace(name, Origin::Error, &error.to_string()),
        }
    }

    /// Reports that another game has begun, and forgets what was found in the last.
    pub(in crate::worker) fn begin_game(&mut self, game: &Match, setup: &AnySetup) {
        self.send(Update::GameStarted(game.opening(setup)));
        for (_, player) in game.players() {
            self.report_join(player);
        }
        for player in self.players.values_mut() {
            player.traced.clear();
            player.remarks.clear();
        }
        self.written.restart();
        self.recorder.begin_turn();
        self.keys.next_turn();
        self.hit = None;
        self.stop();
    }

    pub(in crate::worker) fn report_join(&mut self, player: &Player) {
        let entry = Entry::Join {
            player: player.label.clone(),
            start_options: player.start_options.clone(),
        };
        self.send(Update::Played(entry));
    }

    /// Tells the server who is seated, so that it can seat them again after a crash.
    pub(in crate::worker) fn report_players(&mut self, game: &Match) {
        self.send(Update::Seated(game.players().map(|(_, player)| player.clone()).collect()));
    }

    /// Ends the run and says why, if an agent has come to a breakpoint.
    pub(in crate::worker) fn take_hits(&mut self, game: &Match) {
        let mut hits = Vec::new();
        for (seat, agent) in agents(game) {
            let Some(hit) = agent.take_breakpoint_hit() else { continue };
            let name = name_of(game, seat);
            self.trace_printed(game);
            self.trace(name, Origin::Lab, &format!("Breakpoint: {hit}."));
            hits.push(format!("{name} is at a breakpoint: {hit}."));
        }
        if !hits.is_empty() {
            self.hit = Some(hits.join("\n"));
            self.stop();
        }
    }

    /// Notes that the agents no longer stand at a breakpoint.
    pub(in crate::worker) fn leave_breakpoint(&mut self) {
        self.hit = None;
    }

    /// Tidies up after a run or a request, and reports how things stand.
    pub(in crate::worker) fn report_pause(&mut self, game: &Match) -> Result {
        self.take_hits(game);
        let undecided = self.keys.undecided(game);
        self.state.after_run(undecided.map(|seat| name_of(game, seat)))?;
        self.time(game, None);
        // Stop is answered before the players are examined, which can be slow.
        self.trace_printed(game);
        self.send(Update::Running(self.state.is_running()));
        self.flush();
        for (seat, agent) in agents(game) {
            self.player(name_of(game, seat)).timetags.update(&agent)?;
        }
        self.report(game)?;
        self.send(Update::Rested);
        self.awaits_rest = false;
        self.marks_rest = false;
        Ok(())
    }

    /// Ends the latest turn's part of the traces, if a run has gone past that turn without a pause.
    /// That part ends where a step would have stopped, which is where going back leaves the agents.
    pub(super) fn report_rest(&mut self, game: &Match) {
        if std::mem::take(&mut self.awaits_rest) {
            for (seat, agent) in agents(game) {
                self.trace_written(game, seat, &agent.take_printed_to_mark());
            }
            self.send(Update::Rested);
        }
    }

    /// Reports the turn that has just been played.
    pub(super) fn report_turn(&mut self, game: &Match) -> Result {
        self.report_rest(game);
        self.send(Update::Played(Entry::Turn(game.last_actions().to_vec())));
        self.trace_printed(game);
        for (seat, _) in game.players() {
            self.trace_findings(name_of(game, seat), &game.mistakes(seat));
        }
        // If the next turn hangs or crashes, this is the one that the user will want to go back to.
        self.flush();

        self.awaits_rest = true;
        if !self.marks_rest {
            let phase = game.resting_phase()?;
            for (_, agent) in agents(game) {
                agent.mark_printed_before(phase)?;
            }
            self.marks_rest = true;
        }
        Ok(())
    }

    pub(super) fn report(&mut self, game: &Match) -> Result {
        let report = self.examine(game)?;
        self.send(Update::Report(report));
        self.last_report = Instant::now();
        Ok(())
    }

    /// Examines every player, which takes a while if one has stalled.
    pub(in crate::worker) fn examine(&mut self, game: &Match) -> Result<Report> {
        self.renew_limits();
        let outcome = game.outcome()?;
        self.debuggers = self.relay.as_ref().map_or(0, |relay| relay.clients());
        let is_test = outcome.standings.first().is_some_and(|first| first.observed.is_some());
        let mut report = Report {
            conditions: Vec::new(),
            ending: game.end().map(|_| outcome.ending()),
            failure: game.failure(),
            awaited: self.state.awaited().map(str::to_owned),
            debuggers: self.debuggers,
            hit: self.hit.clone(),
            test: is_test.then(|| (outcome.clone(), self.written.found().to_vec())),
        };
        for ((seat, player), standing) in game.players().zip(outcome.standings) {
            self.trace_findings(&standing.name, &standing.findings);
            let state = self.player(&standing.name);
            report.conditions.push(report::condition(game, seat, player, standing, state)?);
        }
        Ok(report)
    }

    /// Puts findings in a player's trace, each only once.
    fn trace_findings(&mut self, name: &str, findings: &[Finding]) {
        // Those with no turn come of loading, and the check has made them already.
        for finding in findings.iter().filter(|finding| finding.turn.is_some()) {
            if self.player(name).traced.insert((finding.problem, finding.turn)) {
                self.trace(name, Origin::Finding, &finding.to_string());
            }
        }
    }
}
