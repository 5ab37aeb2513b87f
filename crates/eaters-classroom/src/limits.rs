//! The limits that agents play under.

use std::time::Duration;

use eaters_arena::{GameName, process::Limits};

/// A game has 10 ms for each decision that its turns usually take, and at least this.
const MIN_GAME_TIME: Duration = Duration::from_secs(10);

/// The time for a game of this many turns, unless somebody says otherwise.
pub(crate) fn default_time(game: GameName, turns: u32) -> Duration {
    (Duration::from_millis(10) * game.info().usual_decisions * turns).max(MIN_GAME_TIME)
}

/// `limits`, with `time` for a game unless they have a time of their own.
pub(crate) fn with_default_time(limits: Limits, time: Duration) -> Limits {
    if limits.game.is_some() { limits } else { limits.with_timeout(time) }
}

/// The limits as a setting of a folder of results.
pub(crate) fn limits_setting(limits: Limits) -> String {
    let time = limits.game.map(|time| format!(", {} s", time.as_secs_f64()));
    let turn = limits.game.filter(|&game| limits.turn < game);
    let turn = turn.map(|_| format!(", {} s a turn", limits.turn.as_secs_f64()));
    format!("{} MiB{}{}", limits.memory_mib, time.unwrap_or_default(), turn.unwrap_or_default())
}
