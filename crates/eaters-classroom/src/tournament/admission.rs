//! Finding out which contestants load. Were the others seated, whoever was drawn against them would
//! win for nothing.

use std::{collections::HashSet, num::NonZeroUsize};

use eaters_arena::{Job, PlayError, WorkerHandle, WorkerPool};
use eaters_game::Game;

use super::{contestant::Contestant, record::Absentee};
use crate::{error::Error, submission::SubmissionError, text::printable};

pub(super) fn give_unique_names<G: Game>(contestants: &mut [Contestant<G>]) {
    let mut taken = HashSet::new();
    for contestant in contestants {
        let name = contestant.name.clone();
        let mut others =
            contestant.id.clone().into_iter().chain((2_u32..).map(|it| it.to_string()));
        while !taken.insert(contestant.name.clone()) {
            contestant.name = format!("{name} ({})", others.next().unwrap_or_default());
        }
    }
}

/// Those that load, and those that do not. Who plays decides everybody's games, so a fault of the
/// machine's that a second try does not cure stops the tournament.
pub(super) fn admit<G: Game>(
    host: &WorkerPool,
    jobs: NonZeroUsize,
    job: &Job<G>,
    contestants: Vec<Contestant<G>>,
) -> Result<(Vec<Contestant<G>>, Vec<Absentee>), Error> {
    let (mut present, mut absentees) = (Vec::new(), Vec::new());
    let work = |worker: &mut WorkerHandle<G>, it| {
        (load_error(worker, job, &it).or_else(|_| load_error(worker, job, &it)), it)
    };
    host.spread(jobs, contestants, work, |(loaded, it): (_, Contestant<G>)| {
        match loaded {
            Ok(None) => present.push(it),
            Ok(Some(cause)) => absentees.push(Absentee { name: it.name, id: it.id, cause }),
            Err(cause) => {
                return Err(Error::Request(printable(&format!(
                    "nothing was played, since {} could not be tried, through no fault of its own: {cause}",
                    it.name
                ))));
            }
        }
        Ok(())
    })?;
    Ok((present, absentees))
}

/// Why a contestant does not load, if it does not. An error is a fault of the machine's.
fn load_error<G: Game>(
    worker: &mut WorkerHandle<G>,
    job: &Job<G>,
    contestant: &Contestant<G>,
) -> Result<Option<String>, String> {
    let candidate = contestant.candidate();
    let mut job = job.clone();
    job.players = match &candidate.player {
        Ok(player) if player.source().is_none() => return Ok(None),
        Ok(player) => vec![player.clone()],
        Err(error @ SubmissionError::Machine(_)) => return Err(error.to_string()),
        Err(error) => return Ok(Some(error.to_string())),
    };
    match worker.check(&job) {
        Ok(_) => Ok(None),
        Err(PlayError::Load { cause, .. }) => Ok(Some(candidate.explain_load_error(&cause))),
        Err(error @ PlayError::Broken(_)) => Ok(Some(error.to_string())),
        Err(error) => Err(error.to_string()),
    }
}
