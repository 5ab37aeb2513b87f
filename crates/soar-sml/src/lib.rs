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
//! - [`inspect`]: the goal stack, working memory, preferences and matches, for a debugger.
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

pub mod inspect;
pub mod rule;
pub mod schema;
pub mod stuck;

mod advice;
mod agent;
mod definitions;
mod directory;
mod error;
mod ffi;
mod input_graph;
mod input_queue;
mod kernel;
mod lexer;
mod library;
mod links;
mod loaded;
mod message;
mod output_mirror;
mod printed;
mod relay;
mod run;
mod script;
mod session;
mod shell;
mod spelling;
mod subscriptions;
mod value;
mod verb;

pub use crate::agent::{Agent, Executed};
pub use crate::error::{Error, Location, Result, SourceError};
pub use crate::input_graph::{InputId, InputWme};
pub use crate::input_queue::InputRoute;
pub use crate::kernel::{Kernel, Phase};
pub use crate::library::{Download, Library, LocateError, Locator, Origin};
pub use crate::links::{InputLink, OutputLink};
pub use crate::loaded::{Loaded, Replacement, Warning};
pub use crate::output_mirror::Command;
pub use crate::relay::{Polled, Relay};
pub use crate::run::{Event, RunEnd};
pub use crate::schema::{Finding, Schema};
pub use crate::script::quote;
pub use crate::stuck::Stuck;
pub use crate::value::{Constant, Identifier, Value};
