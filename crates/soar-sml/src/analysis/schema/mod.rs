//! A description of an environment's input and output links, for its manual and for checking agents.
//!
//! ```
//! use soar_sml::schema::{Schema, Type};
//! use soar_sml::{Kernel, Library};
//!
//! let mut schema = Schema::new();
//! let room = schema.object(Schema::INPUT_LINK, "room", "Where the robot is.");
//! schema.attribute(room, "floor", Type::one_of(["clean", "dirty"]), "The state of the floor.");
//! schema.grid(room, 1, "The next room.");
//! let sweep = schema.object(Schema::OUTPUT_LINK, "sweep", "Sweeps the room.");
//! schema.attribute(sweep, "status", Type::one_of(["complete"]), "Added when it is done.");
//! assert!(schema.markdown(Schema::INPUT_LINK).contains("`^room.floor`"));
//!
//! let agent = Kernel::new(&Library::find()?)?.create_agent("robot")?;
//! agent.execute("sp {look (state <s> ^io.input-link.room.east.floor drity) --> (<s> ^go east)}")?;
//! assert_eq!(schema.check(&agent)?[0].suggestion.as_deref(), Some("dirty"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod finding;
mod flow;
mod markdown;
mod shape;

pub use self::finding::{Finding, FindingKind};
pub use self::shape::{Schema, Shape, Type};
