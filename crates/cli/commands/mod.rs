//! One module for each command.

pub(crate) mod check;
pub(crate) mod grade;
pub(crate) mod lab;
pub(crate) mod maps;
pub(crate) mod merge;
pub(crate) mod new;
pub(crate) mod pacs;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod soar;
pub(crate) mod test;
pub(crate) mod tournament;
