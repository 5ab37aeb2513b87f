//! Scripts: what an eater does, turn by turn, such as `(move: east) (jump: north) (open)`.

use eaters_engine::{Action, Motion};
use eaters_files::{FileError, Source, did_you_mean};
use eaters_wording::nearest;

const COMMANDS: [&str; 6] = ["move", "jump", "dont-eat", "open", "stop-sim", "wait"];

/// No command or direction has this many characters, and messages quote no more.
const MAX_WORD: usize = 40;

pub(crate) fn read(source: &Source<'_>) -> Result<Vec<Action>, FileError> {
    let mut script = Script { source, offset: 0 };
    let mut actions = Vec::new();
    while !script.rest().is_empty() {
        actions.push(script.turn()?);
    }
    if actions.is_empty() {
        source.warn(0, "the script has no turns, so its eater only waits");
    }
    Ok(actions)
}

struct Script<'s> {
    source: &'s Source<'s>,
    offset: usize,
}

impl<'s> Script<'s> {
    fn turn(&mut self) -> Result<Action, FileError> {
        if !self.take('(') {
            let cause = "expected `(`: a script is a list of turns, such as (move: east)";
            return Err(self.source.error(self.offset, cause));
        }
        let mut action = Action::WAIT;
        loop {
            self.command(&mut action)?;
            let end = self.offset;
            if self.take(')') {
                return Ok(action);
            } else if !self.take(',') {
                return Err(self.source.error(end, "expected `)` to end this turn"));
            }
        }
    }

    fn command(&mut self, action: &mut Action) -> Result<(), FileError> {
        let (at, word) = self.word("a command, such as move")?;
        let end = self.offset;
        let command = COMMANDS.into_iter().find(|command| word.eq_ignore_ascii_case(command));
        match command {
            Some("move" | "jump") if self.take(':') => {
                let motion = if command == Some("move") { Motion::Move } else { Motion::Jump };
                let (way_at, way) = self.word("a direction")?;
                if action.motion.is_some() {
                    return Err(self.source.error(at, "a turn has only one move or jump"));
                } else if !way.eq_ignore_ascii_case("none") {
                    let way = way.parse().map_err(|cause| self.source.error(way_at, cause))?;
                    action.motion = Some(motion(way));
                }
            }
            // Java Eaters accepts a bare `(jump)`, and does nothing.
            Some("jump") if self.rest().starts_with(')') => {
                self.source
                    .warn(at, "a jump with no direction is an idle turn: write (jump: east)");
            }
            Some(name @ ("move" | "jump")) => {
                let cause = format!("expected `:` and a direction, as in ({name}: east)");
                return Err(self.source.error(end, cause));
            }
            Some("dont-eat") => action.dont_eat = true,
            Some("open") => action.open = true,
            Some("stop-sim") => action.stop_sim = true,
            Some(_) => {}
            None if self.take(':') => {
                let hint = did_you_mean(nearest(word, COMMANDS));
                return Err(self.source.error(at, format!("`{word}` is not a command{hint}")));
            }
            None if self.source.has_warned_enough() => {}
            None => {
                let hint = did_you_mean(nearest(word, COMMANDS));
                self.source
                    .warn(at, format!("`{word}` is not a command, so the eater waits{hint}"));
            }
        }
        Ok(())
    }

    /// What is left after any space and comments.
    fn rest(&mut self) -> &'s str {
        self.offset = self.source.skip_blanks(self.offset);
        &self.source.text[self.offset..]
    }

    fn take(&mut self, mark: char) -> bool {
        let is_next = self.rest().starts_with(mark);
        self.offset += usize::from(is_next);
        is_next
    }

    /// The next word, which may be in quotes, and where it starts.
    fn word(&mut self, expected: &str) -> Result<(usize, &'s str), FileError> {
        let (rest, at) = (self.rest(), self.offset);
        let word = rest.split(|c: char| c.is_whitespace() || "():,#".contains(c)).next();
        let word = word.filter(|word| (1..=MAX_WORD).contains(&word.len()));
        let word = word.ok_or_else(|| self.source.error(at, format!("expected {expected}")))?;
        self.offset += word.len();
        Ok((at, word.trim_matches('"')))
    }
}
