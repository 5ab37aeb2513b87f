//! `eaters gym`, through which the Python package plays Eaters a turn at a time.
//!
//! It prints `{}` when it is ready, and then answers each line of JSON with one. At its first error
//! it exits, as any command does.

mod session;
mod worker;

use std::{io, path::PathBuf, sync::mpsc, thread};

use eaters_arena::{AnySetup, GameName};
use serde_json::json;

pub(crate) use self::worker::{ROLE, serve as serve_worker};
use self::{
    session::{Answer, Plan, Request, Session},
    worker::SessionWorker,
};
use crate::{
    examples,
    failure::{Failure, Result, Verdict},
    flags,
    host::SoarFlag,
    output,
};

/// Play Eaters for a Gymnasium environment.
#[derive(clap::Args)]
pub(crate) struct Gym {
    /// The other players.
    opponents: Vec<String>,
    /// The map, as for `run`.
    #[arg(long)]
    map: Option<PathBuf>,
    /// The turn limit, as for `run`.
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    turns: Option<u32>,
}

impl Gym {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        let mut setup = AnySetup::usual(GameName::Eaters);
        if let Some(word) = &self.map {
            let map = flags::find_map(GameName::Eaters, word)?;
            setup = setup.with_map(&map)?;
        }
        if self.turns.is_some() {
            setup.limit_turns(self.turns);
        }
        let opponents = examples::players(GameName::Eaters, &self.opponents)?;
        let has_agents = opponents.iter().any(|player| player.source().is_some());
        let soar = if has_agents { Some(soar.library()?.path().to_owned()) } else { None };
        let needs_worker = has_agents || opponents.iter().any(|player| player.command().is_some());
        let plan = Plan { setup, opponents, soar };
        if needs_worker {
            let mut worker = SessionWorker::new(plan);
            serve(lines_until_the_caller_goes(), |request| worker.ask(request))
        } else {
            // A worker would double the cost of a step, and nothing in this game can hang.
            let mut session = Session::new(plan, None);
            serve(eaters_sandbox::eager_lines(), |request| {
                session.answer(request).map_err(Failure::input)
            })
        }
    }
}

fn serve(
    lines: impl Iterator<Item = String>,
    mut answer: impl FnMut(Request) -> Result<Answer>,
) -> Result<Verdict> {
    output::print_json(&json!({}))?;
    for line in lines {
        let request = serde_json::from_str(&line).map_err(Failure::input)?;
        output::print_json(&answer(request)?)?;
    }
    Ok(Verdict::Passed)
}

/// The lines of standard input. Their end is the program's, even while it waits for an opponent.
fn lines_until_the_caller_goes() -> impl Iterator<Item = String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        for line in io::stdin().lines().map_while(io::Result::ok) {
            let _ = sender.send(line);
        }
        Failure::ReaderLeft.exit()
    });
    lines.into_iter()
}
