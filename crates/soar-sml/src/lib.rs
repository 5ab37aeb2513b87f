//! Embeds the [Soar](https://soar.eecs.umich.edu) cognitive architecture in a Rust program.
//!
//! The real kernel is found or downloaded ([`Library`]), loaded at run time ([`Kernel`]), and spoken
//! to in SML, its own interface language. Nothing of Soar's is needed to build.
//!
//! ```
//! use std::ops::ControlFlow;
//! use soar_sml::{Event, Kernel, Library};
//!
//! let kernel = Kernel::new(&Library::find()?)?;
//! let agent = kernel.create_agent("thermostat")?;
//! agent.execute(
//!     "sp {heat*when*cold
//!         (state <s> ^io <io>)
//!         (<io> ^input-link.temperature < 18 ^output-link <out>)
//!     -->
//!         (<out> ^heat.power high)}",
//! )?;
//!
//! let input = agent.input();
//! input.add(input.root(), "temperature", 12)?;
//!
//! let mut commands = Vec::new();
//! kernel.run(10, |event| {
//!     if event == Event::AfterOutput {
//!         commands.extend(agent.output().take_commands());
//!     }
//!     if commands.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
//! })?;
//!
//! assert_eq!(commands[0].name(), "heat");
//! assert_eq!(commands[0].parameter("power").and_then(|power| power.as_str()), Some("high"));
//! agent.output().add_status(&commands[0], "complete")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Looking inside
//!
//! - [`inspect`]: the goal stack, memories, preferences, matches and breakpoints, for a debugger.
//! - [`rule`]: an agent's rules as the kernel holds them, and what it has learnt.
//! - [`stuck`]: why an agent makes no progress, in plain words.
//! - [`schema`]: describe your links once, then check agents against them.
//! - [`Relay`]: lets the Java Soar debugger and other SML clients attach.
//!
//! # What is and is not safe
//!
//! The misuses of SML that are known to crash Soar are errors here, or do not compile. An agent's
//! own rules and commands are another matter: they can loop for ever, exhaust memory, crash the
//! kernel, and read and write files. Host agents that you did not write in a child process.

mod analysis;
mod error;
pub mod host;
mod kernel;
mod library;
mod link;
mod relay;
mod remote;
mod shell;
mod syntax;

pub use crate::analysis::datamap::RuleCheck;
pub use crate::analysis::{inspect, rule, schema, stuck};
pub use crate::error::{Error, Location, Result, SourceError};
pub use crate::kernel::agent::{Agent, Executed};
pub use crate::kernel::functions::UnansweredCall;
pub use crate::kernel::run::{Event, RunEnd};
pub use crate::kernel::value::{Constant, Identifier, Value};
pub use crate::kernel::{Kernel, Phase};
pub use crate::library::{Download, Library, LocateError, Locator, Origin};
pub use crate::link::input_graph::{InputId, InputWme};
pub use crate::link::input_queue::InputRoute;
pub use crate::link::output_mirror::Command;
pub use crate::link::{InputLink, OutputLink};
pub use crate::relay::{InputRefusal, Polled, Relay};
pub use crate::schema::{Finding, Schema};
pub use crate::shell::kind::CommandKind;
pub use crate::shell::loaded::{Loaded, Replacement, Warning};
pub use crate::shell::script::{Excerpt, Script, ScriptError};
pub use crate::stuck::Stuck;
pub use crate::syntax::diagnostic::Diagnostic;
pub use crate::syntax::statement::quote;

/// The Rust in the manual is compiled and run with this crate's own examples.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/soar.md")]
struct Manual;
