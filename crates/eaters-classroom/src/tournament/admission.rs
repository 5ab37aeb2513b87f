//! Finding out which contestants load. Were the others seated, whoever was drawn against them would
//! win for nothing.

use std::{collections::HashSet, num::NonZeroUsize};

use eaters_arena::{Job, PlayError, WorkerHandle, WorkerPool};

use super::{TournamentError, contestant::Contestant, record::Absentee};
use crate::{error::Error, submission::SubmissionError};

pub(super) fn give_unique_names(contestants: &mut [Contestant]) {
    let mut taken = HashSet::new();
    for contestant in contestants {
        let name = contestant.name.clone();
        let mut others =
            contestant.id.clone().into_iter().chain((2_u32..).map(|number| number.to_string()));
        while !taken.insert(contestant.name.clone()) {
            contestant.name = format!("{name} ({})", others.next().unwrap_or_default());
        }
    }
}

/// Parts the contestants that load from those that do not. Who plays decides everybody's games, so a fault of the
/// machine's that a second try does not cure stops the tournament.
pub(super) fn admit(
    host: &WorkerPool,
    jobs: NonZeroUsize,
    job: &Job,
    contestants: Vec<Contestant>,
) -> Result<(Vec<Contestant>, Vec<Absentee>), Error> {
    let mut present = Vec::new();
    let mut absentees = Vec::new();
    let try_twice = |worker: &mut WorkerHandle, contestant| {
        let first = load_error(worker, job, &contestant);
        (first.or_else(|_| load_error(worker, job, &contestant)), contestant)
    };
    host.spread(jobs, contestants, try_twice, |(loaded, contestant): (_, Contestant)| {
        match loaded {
            Ok(None) => present.push(contestant),
            Ok(Some(cause)) => {
                absentees.push(Absentee { name: contestant.name, id: contestant.id, cause })
            }
            Err(cause) => return Err(TournamentError::NotTried { player: contestant.name, cause }),
        }
        Ok(())
    })?;
    Ok((present, absentees))
}

/// Why a contestant does not load, if it does not. An error is a fault of the machine's.
fn load_error(
    worker: &mut WorkerHandle,
    job: &Job,
    contestant: &Contestant,
) -> Result<Option<String>, Box<dyn std::error::Error + Send + Sync>> {
    let candidate = contestant.candidate();
    let mut job = job.clone();
    job.players = match &candidate.player {
        Ok(player) if player.source().is_none() => return Ok(None),
        Ok(player) => vec![player.clone()],
        Err(error @ SubmissionError::Machine(_)) => return Err(error.clone().into()),
        Err(error) => return Ok(Some(error.to_string())),
    };
    match worker.check(&job) {
        Ok(_) => Ok(None),
        Err(PlayError::Load { cause, .. }) => Ok(Some(candidate.explain_load_error(&cause))),
        Err(error @ PlayError::Broken(_)) => Ok(Some(error.to_string())),
        Err(error) => Err(error.into()),
    }
}
