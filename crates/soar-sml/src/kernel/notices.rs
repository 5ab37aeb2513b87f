//! Telling Soar's notices of a halt or an interrupt from what the agent wrote.
//!
//! An agent can write the same words. But Soar sends an event for each halt and interrupt. What it
//! says of the reason is the last text before that event, and the text after it is only a notice.

const SYSTEM_HALTED: &[u8] = b"System halted.\n";
const TOO_DEEP_START: &[u8] = b"Goal stack depth exceeded";
const TOO_DEEP_END: &[u8] = b"program stack of your system.";
/// The notice of the depth limit starts within this many bytes of the end, even with a trace.
const TOO_DEEP_REACH: usize = 2_000;

/// Why Soar has stopped running an agent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stop {
    Interrupt,
    Halt,
}

impl Stop {
    /// The text that follows its event.
    pub(crate) fn notice(self) -> &'static [u8] {
        match self {
            Self::Interrupt => b"Interrupt received.",
            Self::Halt => b"This Agent halted.",
        }
    }

    /// Removes what Soar printed before its event. The line breaks around that stay.
    pub(crate) fn remove_reason(self, printed: &mut Vec<u8>) {
        if !printed.ends_with(SYSTEM_HALTED) {
            return;
        }
        let reason = printed.len() - SYSTEM_HALTED.len()..printed.len() - 1;
        if self == Self::Halt {
            printed.drain(reason);
            return;
        }
        // At the depth limit Soar halts, and then turns the halt into an interrupt.
        let from = printed.len().saturating_sub(TOO_DEEP_REACH);
        if let Some(end) = last_position(&printed[from..], TOO_DEEP_END)
            && let Some(start) = last_position(&printed[from..from + end], TOO_DEEP_START)
        {
            printed.drain(reason);
            printed.drain(from + start..from + end + TOO_DEEP_END.len());
        }
    }
}

fn last_position(text: &[u8], part: &[u8]) -> Option<usize> {
    text.windows(part.len()).rposition(|window| window == part)
}
