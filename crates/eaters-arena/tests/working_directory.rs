//! This has a process of its own, since it moves the process's working directory.

use std::{env, fs, ops::ControlFlow, sync::mpsc, thread, time::Duration};

use eaters_arena::eaters::Trial;
use soar_sml::{Kernel, Library};

#[test]
fn a_trial_finds_its_agent_while_another_threads_agent_has_moved_the_process() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.soar");
    // The process is in an agent's folder while that agent runs, if a rule of it has a `cmd`.
    fs::write(&file, "sp {a (state <s> ^superstate nil) --> (write (cmd echo) (exec pause))}")
        .unwrap();
    let (moved, has_moved) = mpsc::channel();
    let other = thread::spawn(move || {
        let kernel = Kernel::new(&Library::find().unwrap()).unwrap();
        let agent = kernel.create_agent("other").unwrap();
        agent.source_in_place(file).unwrap();
        let pause = move |_: &str| {
            moved.send(env::current_dir().unwrap()).unwrap();
            // The trial waits for Soar, so it cannot say when it has begun. If this is too short,
            // the test proves less, but does not fail.
            thread::sleep(Duration::from_millis(300));
            String::new()
        };
        agent.register_function("pause", pause).unwrap();
        kernel.run(1, |_| ControlFlow::Continue(())).unwrap();
    });

    assert_eq!(has_moved.recv().unwrap().file_name(), folder.path().file_name());
    let mut trial = Trial::new("#@b#", "../../examples/agents/nibbler.soar").unwrap();
    trial.step().unwrap();
    assert_eq!(trial.eater().score(), 10);
    other.join().unwrap();
}
