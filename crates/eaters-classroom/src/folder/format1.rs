//! All that is kept for folders of format 1.
//!
//! They have no checksums, their time-outs were by the clock, and their agents shared a process. One
//! is merged as it is. When it is resumed, the records that are still good get a checksum, and the
//! rest are played again.

use eaters_game::Status;

use super::{Folder, Manifest, Plan, Record, Version};
use crate::{
    error::Error,
    grading::Graded,
    testing::{CaseError, Verdict},
    tournament::BatchResult,
};

const FORMAT_1: Version = Version(1);

/// Goes into the name of a record of games between several Soar agents, so that format 1's records
/// of such games are never found, and never mixed with new ones.
pub(crate) const ISOLATED: &str = "each agent in its own process";

impl Version {
    pub(super) fn has_checksums(self) -> bool {
        self != FORMAT_1
    }

    /// Whether a result of this format may stand in a folder of the format `later`.
    pub(crate) fn carries_over(self, result: &impl Unchecked, later: Self) -> bool {
        self != FORMAT_1 || later == FORMAT_1 || !result.may_blame_wrongly()
    }
}

/// What can be told of a result without a checksum.
pub(crate) trait Unchecked {
    /// Whether its parts agree.
    fn is_consistent(&self) -> bool;

    /// Whether a busy or full machine could have caused it.
    fn may_blame_wrongly(&self) -> bool;
}

impl Unchecked for Graded {
    /// A case's points follow from its verdict, and that from its checks.
    fn is_consistent(&self) -> bool {
        self.report.cases.iter().all(|case| {
            let (verdict, points) = if case.error.is_some() {
                (Verdict::Error, 0.0)
            } else if case.checks.iter().all(|check| check.met) {
                (Verdict::Passed, case.max_points)
            } else {
                (Verdict::Failed, 0.0)
            };
            case.verdict == verdict && case.points == points
        })
    }

    fn may_blame_wrongly(&self) -> bool {
        self.report.cases.iter().any(|case| case.error == Some(CaseError::TimedOut))
    }
}

impl Unchecked for BatchResult {
    fn is_consistent(&self) -> bool {
        self.losses.iter().all(|loss| loss.game < self.games.len())
    }

    /// A crash with no problem is that of a player whose files could not be loaded.
    fn may_blame_wrongly(&self) -> bool {
        let mut seats = self.games.iter().flat_map(|game| &game.seats);
        seats.any(|seat| {
            matches!((seat.status, seat.problem), (Status::TimedOut, _) | (Status::Crashed, None))
        })
    }
}

impl Folder {
    /// Gives a checksum to each record that is still good, and that `is_plausible` accepts. The rest
    /// then count as missing.
    pub(super) fn upgrade<P: Plan>(
        &self,
        earlier: &Manifest<P>,
        is_plausible: impl Fn(&P::Work) -> bool,
    ) -> Result<(), Error> {
        for name in &earlier.records {
            if let Ok(Record { result, .. }) = Record::read(&self.path, earlier.version, name)
                && earlier.version.carries_over(&result, self.version)
                && is_plausible(&result)
            {
                self.copy_record(&self.path, earlier.version, name)?;
            }
        }
        Ok(())
    }
}
