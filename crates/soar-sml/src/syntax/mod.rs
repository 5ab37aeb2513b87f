//! Reading Soar's text, with no kernel.
//!
//! There are two languages. `statement` and `rule` read what users write, mistakes and all, and
//! `lexer` reads what the kernel prints.

pub(crate) mod characters;
pub(crate) mod diagnostic;
pub(crate) mod lexer;
pub(crate) mod rule;
pub(crate) mod statement;

/// How many errors are reported from one load. Finding each can take a pass over its file.
pub(crate) const MAX_ERRORS: usize = 100;
