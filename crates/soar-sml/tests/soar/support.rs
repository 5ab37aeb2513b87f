use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;

use soar_sml::{Agent, Event, InputRoute, Kernel, Library, Phase, RunEnd};
use tempfile::TempDir;

pub(crate) const ROUTES: [InputRoute; 2] = [InputRoute::Direct, InputRoute::Messages];

/// Selects and applies a new operator in every decision, for ever.
pub(crate) const COUNTER: &str = "
    sp {start (state <s> ^superstate nil -^count) --> (<s> ^operator <o> +) (<o> ^name start)}
    sp {apply*start (state <s> ^operator.name start) --> (<s> ^count 1)}
    sp {count (state <s> ^count <n>) --> (<s> ^operator <o> +) (<o> ^name count ^from <n>)}
    sp {apply*count (state <s> ^operator.from <n>) --> (<s> ^count <n> - ^count (+ <n> 1))}";

pub(crate) fn kernel() -> Kernel {
    kernel_on(InputRoute::Direct)
}

pub(crate) fn kernel_on(route: InputRoute) -> Kernel {
    let kernel = Kernel::with_input_route(&Library::find().unwrap(), route).unwrap();
    assert_eq!(kernel.input_route(), route);
    kernel
}

/// A quiet agent whose runs are whole decisions.
pub(crate) fn agent(kernel: &Kernel, name: &str, rules: &str) -> Agent {
    let agent = kernel.create_agent(name).unwrap();
    agent.set_trace_level(0).unwrap();
    agent.execute(rules).unwrap();
    kernel.stop_before(Phase::Input).unwrap();
    agent
}

pub(crate) fn run(kernel: &Kernel, decisions: u64) -> RunEnd {
    each_turn(kernel, decisions, || {})
}

pub(crate) fn each_turn(kernel: &Kernel, decisions: u64, mut turn: impl FnMut()) -> RunEnd {
    let callback = |event: Event<'_>| {
        if event == Event::AfterOutput {
            turn();
        }
        ControlFlow::Continue(())
    };
    kernel.run(decisions, callback).unwrap()
}

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }
}

#[track_caller]
pub(crate) fn assert_says(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is missing from:\n{message}");
    }
}

/// An agent whose rules have lines, in a file named `agent.soar`.
pub(crate) fn sourced(kernel: &Kernel, rules: &str) -> Agent {
    let agent = agent(kernel, "a", "");
    agent.source(Folder::new().write("agent.soar", rules)).unwrap();
    agent
}

#[track_caller]
pub(crate) fn assert_survives_json<T>(value: &T)
where
    T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug,
{
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&json).unwrap(), value);
}
