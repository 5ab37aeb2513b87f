//! Working out, from the ways in which a game's process has died, which agents to leave out.

use eaters_game::Status;

use crate::process::Death;

#[derive(Debug, Default)]
pub(super) struct Blame {
    /// The agents to leave out of the next try, each from the turn of its death.
    deaths: Vec<Death>,
    has_swapped: bool,
    /// What to go back to if the swap that is being tried fails.
    before_swap: Option<Vec<Death>>,
}

impl Blame {
    pub(super) fn deaths(&self) -> &[Death] {
        &self.deaths
    }

    /// Takes in how a try ended, and says whether another could end differently.
    pub(super) fn record(&mut self, death: Death) -> bool {
        if let Some(deaths) = self.before_swap.take() {
            self.deaths = deaths;
            return true;
        }
        if self.deaths.iter().any(|old| old.seat == death.seat && old.turns <= death.turns) {
            return false;
        }
        self.deaths.retain(|old| old.seat != death.seat);
        self.deaths.push(death);
        self.try_swap();
        true
    }

    /// Agents share their memory, so the first to crash may only have been the one to find it gone.
    /// If a second then crashes too, the game is tried with that one left out in its place.
    fn try_swap(&mut self) {
        if let [first, second] = &self.deaths[..]
            && [first.status, second.status] == [Status::Crashed; 2]
            && !std::mem::replace(&mut self.has_swapped, true)
        {
            let suspect = Death { turns: first.turns.min(second.turns), ..second.clone() };
            self.before_swap = Some(std::mem::replace(&mut self.deaths, vec![suspect]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use eaters_game::{Finding, Problem, Seat};

    fn crash(seat: usize, turns: u32) -> Death {
        let finding = Finding::new(Problem::Crash, None, "");
        let (seat, turns) = (Some(Seat(seat)), Some(turns));
        Death {
            seat,
            turns,
            status: Status::Crashed,
            finding,
            was_killed: false,
            was_starved: false,
        }
    }

    fn blamed(deaths: impl IntoIterator<Item = Death>) -> Option<Vec<Death>> {
        let mut blame = Blame::default();
        deaths.into_iter().all(|death| blame.record(death)).then_some(blame.deaths)
    }

    #[test]
    fn an_agent_is_left_out_from_its_earliest_crash() {
        assert_eq!(blamed([crash(0, 9), crash(0, 4)]), Some(vec![crash(0, 4)]));
        assert_eq!(blamed([crash(0, 4), crash(0, 4)]), None);
    }

    #[test]
    fn the_agent_that_found_the_memory_gone_is_not_blamed() {
        assert_eq!(blamed([crash(0, 7), crash(1, 8)]), Some(vec![crash(1, 7)]));
    }

    #[test]
    fn two_agents_that_each_crash_are_both_left_out_from_their_own_turns() {
        let both = vec![crash(0, 3), crash(1, 50)];
        assert_eq!(blamed([crash(0, 3), crash(1, 50), crash(0, 3)]), Some(both));
    }
}
