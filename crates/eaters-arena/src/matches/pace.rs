//! How a match is paced.

use eaters_game::TurnLength;

/// How the agents of a match are run, and when a turn is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    /// There is no world. The one agent runs as in plain Soar, and each decision is a turn.
    Plain,
    /// The agents take their decisions together, until each has finished its turn or has taken this
    /// many.
    Together(u32),
    /// The user has given agents this many decisions for a turn. One that has given its output must
    /// stand still while another thinks, since it would otherwise act again on an old view. So each
    /// runs by itself.
    Thinking(u32),
    /// Each agent runs by itself until its link says that it has finished, and one that halts or
    /// interrupts is diagnosed.
    Alone,
}

impl Pace {
    /// The pace of a game's turns, given the user's [`think`](super::Options::think).
    pub(super) fn of(length: TurnLength, think: u32) -> Self {
        match length {
            TurnLength::NoWorld => Self::Plain,
            TurnLength::OneDecision if think > 1 => Self::Thinking(think),
            TurnLength::OneDecision => Self::Together(1),
            TurnLength::AtMost(decisions) => Self::Together(decisions),
            TurnLength::UntilOutput => Self::Alone,
        }
    }

    /// The most decisions that an agent may take in one turn.
    pub(super) fn decisions_per_turn(self) -> u32 {
        match self {
            Self::Plain => 1,
            Self::Together(decisions) | Self::Thinking(decisions) => decisions,
            Self::Alone => u32::MAX,
        }
    }

    /// Whether an agent stands still once it has finished its turn.
    pub(super) fn waits_for_output(self) -> bool {
        matches!(self, Self::Thinking(_) | Self::Alone)
    }
}
