//! Matches, trials and replays, in the test's own process.

mod matches;
mod mutants;
mod replay;
mod trial;

/// It goes east for as long as there is no wall.
const EASTWARD: &str = "
    sp {propose (state <s> ^io.input-link.my-location.east.content <> wall)
    --> (<s> ^operator.name east)}
    sp {apply (state <s> ^operator.name east ^io.output-link <out>)
    --> (<out> ^move.direction east) (write |go |)}
    sp {tidy (state <s> ^operator ^io.output-link <out>) (<out> ^move <move>) (<move> ^status)
    --> (<out> ^move <move> -)}";
