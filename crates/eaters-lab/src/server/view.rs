//! What the page is told.

use eaters_game::Seat;

use super::{Result, Server, state::State, trace::TraceQuery};
use crate::{
    history::Snapshot,
    page::{CaseView, Excerpt, Facts, Present, Seated, View},
    protocol::Report,
};

impl Server {
    pub(super) fn facts(&self) -> Facts {
        let game = self.game();
        let info = game.info();
        Facts {
            game: info.name,
            title: info.title,
            open_seats: info.open_seats,
            max_seats: info.max_seats,
            maps: game.maps().iter().map(|map| (map.name, map.description)).collect(),
            palette: game.palette(),
            examples: self.config.roster.examples(),
            built_in: self.config.roster.bots(),
        }
    }

    /// The game after a turn, or else as it is now.
    pub(super) fn view(&self, turn: Option<u32>, believer: Option<Seat>) -> Result<View> {
        let state = self.state();
        let recording = state.shown();
        let Snapshot { game, labels, actions } = recording.after(turn)?;
        let last = recording.turn();
        let is_past = game.turn() < last;
        let mut view = View {
            game_id: recording.number,
            replay: None,
            layout: game.layout(),
            frame: game.frame(&labels, &actions),
            belief: None,
            last,
            series: recording.chart(),
            ending: None,
            conditions: Vec::new(),
            present: present(&state),
            running: state.running,
            awaited: None,
            debugger: state.debugger.map(|port| (port, state.report.debuggers)),
            map: state.map.clone(),
            seed: recording.seed(),
            settings: state.settings,
            notice: None,
            failure: game.failure().map(ToString::to_string),
            hit: None,
            death: state.death.clone(),
            case: self.case_view(None),
            host: None,
        };
        if let Some((name, ending)) = &recording.file {
            view.replay = Some(name.clone());
            view.case = None;
            view.map = "the replay's".to_owned();
            view.ending = if is_past { None } else { ending.clone() };
        } else if !is_past {
            view.notice.clone_from(&state.notice);
            view.case = self.case_view(Some(&state.report));
            add_report(&mut view, state.report.clone(), state.running);
        }
        // The rest can be slow, and must not hold up the worker's updates.
        drop(state);
        if is_past && let Some(report) = self.past_report(recording.number, game.turn()) {
            view.case = self.case_view(Some(&report));
            add_report(&mut view, report, false);
        }
        let Some(seat) = believer else { return Ok(view) };
        let belief = recording.belief(seat, game.turn())?.or_else(|| game.senses(seat));
        Ok(View { belief, ..view })
    }

    /// The lab's case, with its expectations as they stood when a report was made.
    fn case_view(&self, report: Option<&Report>) -> Option<CaseView> {
        let case = self.config.case.as_ref()?;
        let test = report.and_then(|report| report.test.clone());
        let expected = test.map(|(outcome, texts)| (case.judge)(outcome, texts));
        Some(CaseView {
            name: case.name.clone(),
            map: self.config.map.clone(),
            seed: self.game().info().seed_text(self.config.seed),
            expected: expected.unwrap_or_default(),
        })
    }

    pub(super) fn trace(&self, query: &TraceQuery) -> Excerpt {
        self.state().traces.get(&query.name).map(|trace| trace.excerpt(query)).unwrap_or_default()
    }

    /// The game on show, as a replay. One that is not over ends as `stopped`, unless it was killed.
    pub(crate) fn replay(&self) -> Result<Vec<u8>> {
        let state = self.state();
        let recording = state.shown();
        let was_killed = state.death.is_some();
        let reason = state.report.ending.as_ref().map(|ending| ending.reason.clone());
        let statuses: Vec<_> = state.report.conditions.iter().map(|player| player.status).collect();
        drop(state);
        let replay = recording.replay(|game| match &recording.file {
            Some((_, ending)) => ending.clone(),
            None if was_killed && reason.is_none() => None,
            None => Some(game.ending(reason.clone(), &statuses)),
        });
        Ok(replay?)
    }
}

/// Adds how the players are doing to a view of the same moment.
fn add_report(view: &mut View, report: Report, is_running: bool) {
    view.conditions = report.conditions;
    view.ending = report.ending;
    view.failure = report.failure.map(|failure| failure.to_string());
    if is_running {
        view.awaited = report.awaited;
    } else {
        view.hit = report.hit;
    }
}

fn present(state: &State) -> Present {
    let Report { conditions, ending, .. } = &state.report;
    let findings = conditions.iter().flat_map(|player| &player.findings);
    Present {
        turn: state.live.turn(),
        is_over: ending.is_some(),
        players: conditions.iter().map(Seated::of).collect(),
        flags: findings.filter_map(|finding| finding.turn).collect(),
    }
}
