//! After an exception a process cannot use Soar again, so this is a test binary of its own.

use std::ops::ControlFlow;

use soar_sml::{Error, Event, Kernel, Library};

/// Soar cannot find this function's name in the rule again, and throws `std::out_of_range`.
const THROWS: &str = r"gp {throws (state <s> ^a b) --> (<s> ^c ([|a\|b| c] 1))}";

#[test]
fn an_exception_in_a_call_from_inside_a_run_ends_the_run() {
    let kernel = Kernel::new(&Library::find().unwrap()).unwrap();
    let agent = kernel.create_agent("a").unwrap();
    agent.execute("soar wait-snc on").unwrap();

    // Soar would take hours over this many decisions.
    let mut nested = Vec::new();
    let run = kernel.run(u64::MAX, |event| {
        if event == Event::AfterOutput {
            nested.push(agent.execute(THROWS));
        }
        ControlFlow::Continue(())
    });

    let [Err(Error::Exception(thrown))] = &nested[..] else { panic!("{nested:?}") };
    assert!(thrown.contains("string"), "{thrown}");
    assert!(matches!(&run, Err(Error::Exception(same)) if same == thrown), "{run:?}");
    assert!(matches!(agent.execute("print s1"), Err(Error::Exception(_))));
}
