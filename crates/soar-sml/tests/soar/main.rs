//! Tests against the real kernel: the one that `EATERS_SOAR` names, or else the default.

mod checking;
mod chunks;
mod confining;
mod datamap;
mod functions;
mod input;
mod inspecting;
mod locating;
mod output;
mod relay;
mod running;
mod sourcing;
mod stuck;
mod students;
mod support;
mod syntax;
mod testing;
