//! How much work an update may do. One unit is about what it takes to make and prune one world.

/// The work of playing a turn, beyond that of its worlds and hops.
pub(super) const TURN_WORK: usize = 40;

/// How many hops are listed in a unit of work.
pub(super) const HOPS_LISTED: usize = 5;

/// How many hops of a history are reviewed in a unit of work.
pub(super) const HOPS_REVIEWED: usize = 30;

/// How much of a group's [size](super::group::Group::size) is gone over in a unit of work.
pub(super) const SIZE_MOVED: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub(super) room: Room,
    /// The most hops to review in all the pacs' histories.
    pub(super) hops: usize,
    /// About how many hops of the turns before those to go over again.
    pub(super) old_hops: usize,
    /// The work left. A replay takes no further turn once it is spent.
    pub(super) work: usize,
}

impl Budget {
    /// This percentage of the full budget.
    pub(super) fn percent(percent: usize) -> Self {
        let room = Room { alone: 13 * percent, together: 30 * percent };
        Self { room, hops: 450 * percent, old_hops: 250 * percent, work: 36 * percent }
    }

    pub(super) fn less(self, work: usize) -> Self {
        Self { work: self.work.saturating_sub(work), ..self }
    }
}

/// The greatest [size](super::group::Group::size) of the worlds that play a turn, summed over the pacs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    /// The size of each pac's own worlds.
    pub(super) alone: usize,
    /// The size of the team's worlds.
    pub(super) together: usize,
}

impl Room {
    pub(super) fn halved(self) -> Self {
        Self { alone: self.alone / 2, together: self.together / 2 }
    }
}

/// The largest fair share of a `total` budget, when what one does not need goes to the others.
pub(super) fn fair_share(mut needs: Vec<usize>, mut total: usize) -> usize {
    needs.sort_unstable();
    needs.reverse();
    while needs.len() > 1
        && let Some(need) = needs.pop()
    {
        if need * (needs.len() + 1) > total {
            return total / (needs.len() + 1);
        }
        total -= need;
    }
    total
}
