//! What the page is told. `web/api.js` describes it.

use eaters_arena::Seat;
use serde_json::{Value, json};

use super::Room;
use crate::{error::Result, games::Playable};

impl<G: Playable> Room<G> {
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
        let (take, mut view) = {
            let state = self.state();
            let (take, report) = (state.shown(), &state.report);
            let view = json!({
                "take": take.number,
                "replay": take.file.as_ref().map(|(name, _)| name),
                "ending": take.file.as_ref().map_or(&report.ending, |(_, ending)| ending),
                "conditions": if take.file.is_some() { &[] } else { &report.conditions[..] },
                "awaited": report.awaited.as_ref().filter(|_| state.running),
                "debugger": state.debugger.map(|port| (port, report.debuggers)),
                "running": state.running,
                "map": state.map,
                "seed": take.seed(),
                "settings": state.settings,
                "notice": state.notice,
                "death": state.death,
            });
            (take, view)
        };
        let moment = take.after(turn)?;
        let belief = believer.map(|seat| take.belief(seat, moment.game.turn())).transpose()?;
        view["stage"] = json!(moment.game.stage());
        view["scene"] = json!(moment.game.scene(&moment.labels, &moment.actions));
        view["belief"] = json!(belief);
        view["last"] = json!(turn.map_or(moment.game.turn(), |_| take.turn()));
        view["series"] = take.chart();
        Ok(view)
    }

    /// The game on show, as a replay.
    pub(crate) fn replay(&self) -> Result<Vec<u8>> {
        let (take, ending) = {
            let state = self.state();
            (state.shown(), state.report.ending.clone())
        };
        take.replay(take.file.as_ref().map_or(ending, |(_, ending)| ending.clone()))
    }
}
