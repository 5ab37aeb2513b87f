//! A game as a referee runs it.

use std::fmt;
use std::str::FromStr;

use crate::drawing::{self, DrawingError};
use crate::generate::generate;
use crate::maze::Maze;
use crate::pac::{PacKey, Seat};
use crate::protocol::{Answer, Fault, write_maze, write_turn};
use crate::state::{State, Status};
use crate::step::Events;
use crate::view::View;

/// A maze and the position in it.
///
/// # Drawn boards
///
/// A game parses from a drawing, and prints as the rows of one. `#` is wall, `_` empty floor, `.`
/// a pellet and `*` a super pellet. `0` to `4` are the first player's pacs, and `a` to `e` the
/// second's. Indentation and blank lines are ignored. Lines with `=` set what a picture cannot show.
///
/// ```
/// use pacs_engine::{Game, Seat};
///
/// let game: Game = "
///     ##########
///     _0..*..a_
///     ##########
///     0 = paper, fast 3, moved 2
///     a = scissors, cooldown 4
///     scores = 12 9
///     turn = 30"
///     .parse()?;
/// assert_eq!(game.state().points_left(), 14);
/// assert_eq!(game.view(Seat::First).mine[0].timers.cooldown, 7);
/// # Ok::<(), pacs_engine::DrawingError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    maze: Maze,
    state: State,
    started: bool,
}

impl Game {
    /// The game that the official referee makes from `seed`.
    pub fn from_seed(seed: i64) -> Self {
        let (maze, state) = generate(seed);
        Self { maze, state, started: false }
    }

    /// The walls.
    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    /// The whole position, with no fog.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// What `seat` is told this turn.
    pub fn view(&self, seat: Seat) -> View {
        self.state.view(&self.maze, seat)
    }

    /// Appends this turn's input for `seat` to `out`. The first turn's starts with the maze.
    pub fn write_input(&self, seat: Seat, out: &mut String) {
        if !self.started {
            write_maze(out, &self.maze);
        }
        write_turn(out, &self.maze, &self.state, seat);
    }

    /// Reads the line that `seat` answered this turn. `None` means that none came in time.
    pub fn parse_answer(&self, seat: Seat, line: Option<&str>) -> Answer {
        let Some(line) = line else { return Answer::MISSING };
        Answer::parse_for(line, &self.maze, |id| {
            let key = PacKey::new(seat, id);
            self.state.pac(key).map(|_| self.state.living().contains(key))
        })
    }

    /// Plays a turn with the answers of both seats. Once the game is over, nothing happens.
    pub fn play(&mut self, answers: &[Answer; 2]) -> Events {
        if self.state.ending.is_none() {
            self.state.out = answers.each_ref().map(|answer| match answer.fault.as_ref()? {
                Fault::NoAnswer => Some(Status::TimedOut),
                Fault::Invalid { .. } => Some(Status::Invalid),
            });
        }
        self.started = true;
        let plan = self.state.plan(&self.maze, answers.each_ref().map(|answer| &answer.orders));
        self.state.step(&plan)
    }
}

impl FromStr for Game {
    type Err = DrawingError;

    fn from_str(text: &str) -> Result<Self, DrawingError> {
        let (maze, state) = drawing::parse(text)?;
        Ok(Self { maze, state, started: false })
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&drawing::draw(&self.maze, &self.state))
    }
}
