//! What a debugger shows, read from the kernel as plain data.
//!
//! Looking changes nothing, and is allowed inside a run's callback.
//!
//! ```
//! use std::ops::ControlFlow;
//! use soar_sml::{Kernel, Library};
//!
//! let kernel = Kernel::new(&Library::find()?)?;
//! let agent = kernel.create_agent("idler")?;
//! agent.execute("sp {idle (state <s> ^superstate nil) --> (<s> ^operator.name rest)}")?;
//! kernel.run(1, |_| ControlFlow::Continue(()))?;
//!
//! let top = &agent.goal_stack()?[0];
//! assert_eq!(top.operator.as_ref().and_then(|operator| operator.name()), Some("rest"));
//! assert_eq!(agent.proposals(top.state)?[0].preferences[0].rule.name, "idle");
//! assert_eq!(agent.matches("idle")?.complete(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod breakpoints;
mod chunks;
mod counts;
mod goals;
mod long_term;
mod matches;
mod memory;
mod proposals;
mod rules;
mod stops;
mod support;
mod verdicts;
mod watch;

pub use self::breakpoints::Breakpoint;
pub use self::chunks::{ChunkExplanation, Firing, LearntCondition};
pub use self::counts::Counts;
pub use self::goals::{Goal, Impasse};
pub use self::long_term::Augmentation;
pub use self::matches::{ConditionCount, Matches};
pub use self::memory::{Memory, Object, Wme};
pub use self::proposals::{Preference, Proposal};
pub use self::rules::{RuleKind, RuleSummary};
pub use self::stops::Interrupts;
pub use self::support::{Maker, Matched, Support};
pub use self::verdicts::{Verdict, VerdictCall};
pub use self::watch::Watch;
