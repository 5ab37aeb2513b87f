//! Scoring a tracker against the truth.

use std::fmt;
use std::ops::AddAssign;

use pacs_engine::{Answer, CellSet, Events, Game, PacKey, Seat};

use crate::belief::Belief;
use crate::tracker::{Effort, Tracker};

/// How sound and how precise beliefs were, summed over turns. Cards add up with `+=`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scorecard {
    /// The number of beliefs scored.
    pub updates: u64,
    /// How many beliefs excluded the truth, or came from a restart. A sound tracker has none.
    pub unsound: u64,
    /// The cells that the opponent had emptied, counted again on each turn.
    pub eaten: u64,
    /// How many of the cells that the opponent had emptied were known to be empty.
    pub known: u64,
    /// For each number of possible cells, how often a hidden enemy had that many.
    hidden: Vec<u64>,
    squared_error: f64,
    true_cell_chance: f64,
}

impl Scorecard {
    /// Plays `answers` from the start of `game`, with a tracker in each seat, and scores them.
    ///
    /// ```
    /// use pacs_ai::{Effort, Scorecard};
    /// use pacs_engine::{Game, Seat};
    ///
    /// let game = Game::from_seed(7);
    /// let turn = Seat::BOTH.map(|seat| game.parse_answer(seat, Some("MOVE 0 9 9|SPEED 1")));
    /// let [first, second] = Scorecard::of_game(game, vec![turn; 5], Effort::Full);
    /// assert_eq!((first.updates, first.unsound, second.unsound), (5, 0, 0));
    /// ```
    pub fn of_game(
        mut game: Game,
        answers: impl IntoIterator<Item = [Answer; 2]>,
        effort: Effort,
    ) -> [Self; 2] {
        let mut trackers =
            Seat::BOTH.map(|seat| Tracker::new(game.maze(), &game.view(seat), effort));
        let mut examiners = Seat::BOTH.map(Examiner::new);
        for answers in answers {
            let events = game.play(&answers);
            // No input follows the last turn.
            if game.state().outcome().is_some() {
                break;
            }
            for seat in Seat::BOTH {
                let tracker = &mut trackers[seat.index()];
                tracker.update(&answers[seat.index()].orders, &game.view(seat));
                examiners[seat.index()].mark(&game, &events, tracker);
            }
        }
        examiners.map(|examiner| examiner.card)
    }

    /// The share of the opponent's pellets that were known to be gone, once it has eaten any.
    pub fn recall(&self) -> Option<f64> {
        (self.eaten > 0).then(|| self.known as f64 / self.eaten as f64)
    }

    /// The median number of cells possible for a hidden enemy, once one has been hidden.
    pub fn median_cells(&self) -> Option<usize> {
        let (total, mut below) = (self.hidden.iter().sum::<u64>(), 0);
        self.hidden.iter().position(|count| {
            below += count;
            2 * below > total
        })
    }

    /// The mean chance given to the cell where a hidden enemy really was.
    pub fn true_cell_chance(&self) -> Option<f64> {
        let total: u64 = self.hidden.iter().sum();
        (total > 0).then(|| self.true_cell_chance / total as f64)
    }

    /// The squared error of the pellet chances, summed over the board, in the mean turn.
    pub fn pellet_error(&self) -> Option<f64> {
        (self.updates > 0).then(|| self.squared_error / self.updates as f64)
    }

    fn count_hidden(&mut self, cells: usize, times: u64) {
        self.hidden.resize(self.hidden.len().max(cells + 1), 0);
        self.hidden[cells] += times;
    }
}

impl AddAssign<&Self> for Scorecard {
    fn add_assign(&mut self, other: &Self) {
        self.updates += other.updates;
        self.unsound += other.unsound;
        self.eaten += other.eaten;
        self.known += other.known;
        self.squared_error += other.squared_error;
        self.true_cell_chance += other.true_cell_chance;
        for (cells, &times) in other.hidden.iter().enumerate() {
            self.count_hidden(cells, times);
        }
    }
}

impl fmt::Display for Scorecard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} updates, {} unsound", self.updates, self.unsound)?;
        if let Some(recall) = self.recall() {
            write!(f, "; {:.1}% of the opponent's pellets known gone", 100.0 * recall)?;
        }
        if let Some(cells) = self.median_cells() {
            write!(f, "; possible cells of the median hidden pac: {cells}")?;
        }
        Ok(())
    }
}

/// Scores one seat's tracker turn by turn, for callers that play the game themselves.
#[derive(Clone, Debug)]
pub struct Examiner {
    seat: Seat,
    eaten: CellSet,
    restarts: u32,
    card: Scorecard,
}

impl Examiner {
    /// An examiner for the tracker of `seat`, at the start of a game.
    pub fn new(seat: Seat) -> Self {
        Self { seat, eaten: CellSet::EMPTY, restarts: 0, card: Scorecard::default() }
    }

    /// Scores `tracker`, just updated with the turn of `game` that had these `events`.
    pub fn mark(&mut self, game: &Game, events: &Events, tracker: &Tracker) {
        for step in events.steps() {
            let eaters = (step.ate_pellet | step.ate_super).of(self.seat.other());
            self.eaten.extend(eaters.iter().map(|key| step.cell(key)));
        }
        let (belief, state) = (tracker.belief(), game.state());
        let pellets = *state.pellets() | *state.supers();
        let restarted =
            std::mem::replace(&mut self.restarts, tracker.restarts()) < tracker.restarts();
        let sound = self.mark_enemies(game, belief)
            && belief.empty().is_disjoint(&pellets)
            && belief.pellets().is_subset(&pellets);
        self.card.updates += 1;
        self.card.unsound += u64::from(restarted || !sound);
        self.card.eaten += self.eaten.len() as u64;
        self.card.known += (self.eaten & *belief.empty()).len() as u64;
        for cell in game.maze().cells() {
            let error = f64::from(belief.pellet_chance(cell)) - f64::from(pellets.contains(cell));
            self.card.squared_error += error * error;
        }
    }

    /// The scores so far.
    pub fn scorecard(&self) -> &Scorecard {
        &self.card
    }

    /// Says whether every living enemy's true state is possible.
    fn mark_enemies(&mut self, game: &Game, belief: &Belief) -> bool {
        let mut found = 0;
        for enemy in belief.enemies() {
            let key = PacKey::new(self.seat.other(), enemy.id());
            let Some(pac) = game.state().pac(key) else { continue };
            found += usize::from(game.state().living().contains(key) && enemy.may_be(pac));
            if !enemy.in_sight() {
                self.card.count_hidden(enemy.cells().len(), 1);
                let truth = enemy.cells().find(|&(cell, _)| cell == pac.cell);
                self.card.true_cell_chance += truth.map_or(0.0, |(_, chance)| f64::from(chance));
            }
        }
        found == game.state().living().of(self.seat.other()).len()
    }
}
