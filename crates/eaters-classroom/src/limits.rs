//! Default time limits, and a check that Soar itself works.

use std::time::Duration;

use eaters_arena::{Game, Job, Mind, PlayError, Player, Source, Worker, process::Limits};
use eaters_engine::Seed;

/// A game has 10 ms for each decision that its turns usually take, and at least this.
const MIN_GAME_TIME: Duration = Duration::from_secs(10);

/// The time for a game of this many turns, unless somebody says otherwise.
pub(crate) fn default_time<G: Game>(turns: u32) -> Duration {
    (Duration::from_millis(10) * G::USUAL_DECISIONS * turns).max(MIN_GAME_TIME)
}

/// `limits`, with `time` for a game unless they have a time of their own.
pub(crate) fn with_default_time(limits: Limits, time: Duration) -> Limits {
    if limits.game.is_some() { limits } else { limits.with_timeout(time) }
}

/// Plays a game that cannot fail, and gives Soar's version. What fails after this is an agent's fault.
pub(crate) fn probe_soar<G: Game>(worker: &mut Worker<G>) -> Result<String, PlayError> {
    let rule = "sp {halt (state <s> ^superstate nil) --> (halt)}";
    let player = Player::new("probe", Mind::Soar(Source::Text(rule.to_owned())));
    let job = Job::new(G::Setup::default(), Seed(0), vec![player; G::MIN_SEATS]);
    Ok(worker.play(&job, drop)?.soar_version.unwrap_or_default())
}

/// The limits as a setting of a folder of results.
pub(crate) fn limits_setting(limits: Limits) -> String {
    let time = limits.game.map(|time| format!(", {} s", time.as_secs_f64()));
    format!("{} MiB{}", limits.memory_mib, time.unwrap_or_default())
}
