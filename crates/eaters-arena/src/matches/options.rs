//! How a match treats its agents.

use serde::{Deserialize, Serialize};

/// How a match treats its Soar agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// Soar's trace level, from 0 to 5. Without one, an agent traces what its own file asks for.
    pub trace: Option<u8>,
    /// An agent has stalled if none of its commands was carried out in this many last turns.
    pub stall_turns: u32,
    /// Until the game ends, an agent that gives no command is not called stalled for this many turns
    /// after its rules were loaded, since it may only be thinking.
    pub grace_turns: u32,
    /// In a game whose turn is one decision: a turn waits for each agent's output for up to this many.
    pub think: u32,
    /// Leaves Soar's trace, timers and stop phase as a debugger expects them, and pauses the game
    /// when an agent interrupts it or reaches the goal-depth limit.
    pub debugging: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { trace: None, stall_turns: 20, grace_turns: 0, think: 1, debugging: false }
    }
}
