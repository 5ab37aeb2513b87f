//! The Soar agents that are built into the program.

use eaters_arena::{Example, Roster, pacs::Pacs};
use eaters_engine::World;

macro_rules! example {
    ($name:literal $(in $folder:literal)?) => {
        Example {
            name: $name,
            rules: include_str!(concat!("../../examples/agents/", $($folder, "/",)? $name, ".soar")),
        }
    };
}

/// The one that plays when no player is named.
pub(crate) const DEFAULT_EATER: &str = "mapper";

pub(crate) const EATERS: Roster<World> = Roster::new(&[
    example!("nibbler"),
    example!("wanderer"),
    example!("jumper"),
    example!("deliberator"),
    example!("learner"),
    example!("mapper"),
]);

pub(crate) const PACS: Roster<Pacs> = Roster::new(&[
    example!("forager" in "pacs"),
    // Its own file only sources these two, which a built-in agent cannot do.
    Example {
        name: "seer",
        rules: concat!(
            include_str!("../../examples/agents/pacs/forager.soar"),
            include_str!("../../examples/agents/pacs/beliefs.soar"),
        ),
    },
]);
