//! What the page is told. `web/api.js` describes it.

use eaters_arena::{Game, Seat};
use serde_json::{Value, json};

use super::Server;
use crate::error::Result;

impl<G: Game> Server<G> {
    /// What never changes.
    pub(super) fn facts(&self) -> Value {
        let examples: Vec<_> = self.plan.roster.examples().iter().map(|it| it.name).collect();
        json!({
            "game": G::NAME,
            "openSeats": G::OPEN_SEATS,
            "maxSeats": G::MAX_SEATS,
            "maps": G::maps(),
            "palette": G::palette(),
            "examples": examples,
            "builtIn": self.plan.roster.built_in(),
        })
    }

    /// The game after a turn, or else as it is now, and all around it.
    pub(super) fn view(&self, turn: Option<u32>, believer: Option<Seat>) -> Result<Value> {
        let (recording, mut view) = {
            let state = self.state();
            let (recording, report) = (state.shown(), &state.report);
            let view = json!({
                "gameId": recording.number,
                "replay": recording.file.as_ref().map(|(name, _)| name),
                "ending": recording.file.as_ref().map_or(&report.ending, |(_, ending)| ending),
                "conditions": if recording.file.is_some() { &[] } else { &report.conditions[..] },
                "awaited": report.awaited.as_ref().filter(|_| state.running),
                "debugger": state.debugger.map(|port| (port, report.debuggers)),
                "running": state.running,
                "map": state.map,
                "seed": recording.seed(),
                "settings": state.settings,
                "notice": state.notice,
                "death": state.death,
            });
            (recording, view)
        };
        let snapshot = recording.after(turn)?;
        let belief =
            believer.map(|seat| recording.belief(seat, snapshot.game.turn())).transpose()?;
        view["stage"] = json!(snapshot.game.stage());
        view["scene"] = json!(snapshot.game.scene(&snapshot.labels, &snapshot.actions));
        view["belief"] = json!(belief);
        view["last"] = json!(turn.map_or(snapshot.game.turn(), |_| recording.turn()));
        view["series"] = recording.chart();
        Ok(view)
    }

    /// The game on show, as a replay.
    pub(crate) fn replay(&self) -> Result<Vec<u8>> {
        let (recording, ending) = {
            let state = self.state();
            (state.shown(), state.report.ending.clone())
        };
        recording.replay(recording.file.as_ref().map_or(ending, |(_, ending)| ending.clone()))
    }
}
