//! One module for each command.

pub(crate) mod check;
pub(crate) mod maps;
pub(crate) mod pacs;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod soar;
