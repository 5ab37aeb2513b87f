//! Why an agent makes no progress.
//!
//! ```
//! use std::ops::ControlFlow;
//! use soar_sml::{Kernel, Library, inspect::Impasse};
//!
//! let kernel = Kernel::new(&Library::find()?)?;
//! let agent = kernel.create_agent("student")?;
//! agent.execute("sp {go (state <s> ^io.imput-link <in>) --> (<s> ^operator.name go)}")?;
//! kernel.run(5, |_| ControlFlow::Continue(()))?;
//!
//! let stuck = agent.stuck()?.expect("it proposes nothing");
//! assert_eq!(stuck.impasse, Impasse::StateNoChange);
//! assert!(stuck.to_string().contains("Did you mean ^input-link?"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod condition;
mod diagnose;
mod display;
mod looping;
mod matcher;
mod report;
mod roles;

use self::diagnose::Diagnoser;
pub use self::looping::MaxElaborations;
pub use self::report::{Cause, Mismatch, Reason, Stuck};
use crate::error::Result;
use crate::kernel::agent::Agent;

impl Agent {
    /// The impasse that it is not getting out of, and the cause. This reads all its rules, so ask
    /// only once the agent has stopped doing what it should.
    ///
    /// Substates that merely follow from the impasse are passed over, and so are those that the
    /// agent has rules for and is working in. It is `None` if nothing else is left, as when the agent
    /// is busy with operators that achieve nothing.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn stuck(&self) -> Result<Option<Stuck>> {
        let stack = self.goal_stack()?;
        let waits = self.has_setting("soar wait-snc", "on")?;
        if stack.len() == 1 && !waits {
            return Ok(None);
        }
        Diagnoser::new(self, &stack, &self.rules()?).diagnose(waits)
    }
}
