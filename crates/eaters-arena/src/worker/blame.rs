//! Working out, from the ways in which a game's process has died, which agents to leave out.

use eaters_game::Status;

use crate::process::Death;

#[derive(Debug, Default)]
pub(super) struct Blame {
    /// The agents to leave out of the next try.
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
        let earlier = self.deaths.iter_mut().find(|earlier| earlier.seat == death.seat);
        if let Some(earlier) = earlier.filter(|earlier| earlier.out_from <= death.out_from) {
            // It cannot even be stopped in time, as when a rule that runs `soar init` has reset the
            // count by which Soar ends a run. So it is left out from the start.
            return earlier.out_from.take().is_some();
        }
        self.deaths.retain(|earlier| earlier.seat != death.seat);
        self.deaths.push(death);
        self.try_swap();
        true
    }

    /// Agents share their memory, so the first to crash may only have been the one to find it gone.
    /// If a second then crashes too, the game is tried with that one left out in its place.
    fn try_swap(&mut self) {
        if let [first, second] = &self.deaths[..]
            && [first.status(), second.status()] == [Status::Crashed; 2]
            && !self.has_swapped
        {
            let suspect = Death { out_from: first.out_from.min(second.out_from), ..second.clone() };
            self.has_swapped = true;
            self.before_swap = Some(std::mem::replace(&mut self.deaths, vec![suspect]));
        }
    }
}

#[cfg(test)]
mod tests {
    use eaters_game::Seat;
    use eaters_sandbox::Overrun;

    use super::*;
    use crate::process::DeathCause;

    /// After crashes of these seats at these turns, the seats that are left out, and from which turns.
    fn blamed(crashes: &[(usize, u32)]) -> Option<Vec<(usize, Option<u32>)>> {
        let mut blame = Blame::default();
        for &(seat, turns) in crashes {
            let turns = Some(turns);
            let cause = DeathCause::Overrun(Overrun::Memory);
            if !blame.record(Death { seat: Some(Seat(seat)), turns, out_from: turns, cause }) {
                return None;
            }
        }
        Some(blame.deaths.iter().map(|death| (death.seat.unwrap().0, death.out_from)).collect())
    }

    #[test]
    fn an_agent_is_left_out_from_its_earliest_crash() {
        assert_eq!(blamed(&[(0, 9), (0, 4)]), Some(vec![(0, Some(4))]));
    }

    #[test]
    fn an_agent_that_cannot_be_stopped_is_left_out_from_the_start_and_then_given_up() {
        assert_eq!(blamed(&[(0, 4), (0, 4)]), Some(vec![(0, None)]));
        assert_eq!(blamed(&[(0, 4), (0, 4), (0, 4)]), None);
    }

    #[test]
    fn the_agent_that_found_the_memory_gone_is_not_blamed() {
        assert_eq!(blamed(&[(0, 7), (1, 8)]), Some(vec![(1, Some(7))]));
    }

    #[test]
    fn two_agents_that_each_crash_are_both_left_out_from_their_own_turns() {
        let both = vec![(0, Some(3)), (1, Some(50))];
        assert_eq!(blamed(&[(0, 3), (1, 50), (0, 3)]), Some(both));
    }
}
