//! What the `eaters` program needs of this crate beyond embedding Soar. It may change in any release.
//!
//! So may the methods that this module gives to [`Agent`](crate::Agent) and [`Kernel`](crate::Kernel),
//! which are marked on their pages.

mod agent;
mod databases;
mod early_input;
mod kernel;
pub(crate) mod moments;
mod reload;
mod work;

pub use self::reload::{ExcisedRules, Reloaded};
pub use self::work::{Inventory, UnsavedWork};
pub use crate::remote::{Printing, RemoteError, RemoteKernel, RestingPoint};
pub use crate::shell::confinement::Confinement;
pub use crate::shell::io_log::{Io, IoLog};
pub use crate::shell::paths::folded;
pub use crate::shell::project::{Project, named_files, sourced_files};
pub use crate::shell::survey::{is_soar_code, may_call_failed};
