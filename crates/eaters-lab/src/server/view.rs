//! What the page is told.

use eaters_game::{Ending, GameSetup, LabSupport, Seat};

use super::{Result, Server, trace::TraceQuery};
use crate::{
    history::Snapshot,
    page::{Excerpt, Facts, View},
};

impl<G: LabSupport> Server<G> {
    pub(super) fn facts(&self) -> Facts {
        Facts {
            game: G::INFO.name,
            title: G::INFO.title,
            open_seats: G::INFO.open_seats,
            max_seats: G::INFO.max_seats,
            maps: G::Setup::maps().iter().map(|map| (map.name, map.description)).collect(),
            palette: G::palette(),
            examples: self.config.roster.examples(),
            built_in: self.config.roster.bots(),
        }
    }

    /// The game after a turn, or else as it is now.
    pub(super) fn view(&self, turn: Option<u32>, believer: Option<Seat>) -> Result<View> {
        let state = self.state();
        let recording = state.shown();
        let report = &state.report;
        let Snapshot { game, labels, actions } = recording.after(turn)?;
        let (replay, ending) = recording.file.clone().unzip();
        let view = View {
            game_id: recording.number,
            stage: game.stage(),
            scene: eaters_game::drawing::scene(&game, &labels, &actions),
            belief: None,
            last: recording.turn(),
            series: recording.chart(),
            ending: ending.unwrap_or_else(|| report.ending.clone()),
            conditions: if replay.is_some() { Vec::new() } else { report.conditions.clone() },
            map: if replay.is_some() { "the replay's".to_owned() } else { state.map.clone() },
            replay,
            running: state.running,
            awaited: if state.running { report.awaited.clone() } else { None },
            debugger: state.debugger.map(|port| (port, report.debuggers)),
            seed: recording.seed(),
            settings: state.settings,
            notice: state.notice.clone(),
            hit: if state.running { None } else { report.hit.clone() },
            death: state.death.clone(),
        };
        // Tracking can be slow, and must not hold up the worker's updates.
        drop(state);
        let Some(seat) = believer else { return Ok(view) };
        let belief = recording.belief(seat, game.turn())?.or_else(|| game.senses(seat));
        Ok(View { belief, ..view })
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
            None => Some(Ending::here(game, reason.clone(), &statuses)),
        });
        Ok(replay?)
    }
}
