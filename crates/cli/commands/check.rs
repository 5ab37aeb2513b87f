//! `eaters check`.

use std::path::Path;

use eaters_arena::{Checkup, Job, PlayError, Remark, each_game, with_game};
use eaters_classroom::printable;
use eaters_game::Game;
use eaters_grid::Seed;
use serde_json::json;

use crate::{
    examples,
    failure::{Failure, Result, Verdict},
    flags::{LimitFlags, WorldFlags},
    host::SoarFlag,
    output,
};

const EXAMPLES: &str = "\
Examples:
  eaters check my.soar
  eaters check *.soar --config far-sighted.cnf";

/// Load Soar agents, and check their rules against the links and each other.
///
/// Reports misspelt attributes and values, paths beyond the view, rules that replace each other and
/// Soar's own warnings. A map or config matters only if it has its own objects or vision.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Check {
    /// The Soar files.
    #[arg(value_name = "AGENT", required = true)]
    agents: Vec<String>,
    #[command(flatten)]
    world: WorldFlags,
    /// Fail on warnings too: on what the rules test on the agent's own state but never make.
    #[arg(long)]
    strict: bool,
    /// Print one line of JSON for each agent.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Check {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        with_game!(self.world.game(), G => self.check_all::<G>(soar))
    }

    fn check_all<G: Game>(&self, soar: &SoarFlag) -> Result<Verdict> {
        let (roster, setup) = (examples::roster::<G>(), self.world.load::<G>()?.setup);
        let agent = |word: &String| match roster.player(word, Path::new(""))? {
            player if player.source().is_some() => Ok(player),
            _ => Err(Failure::Input(format!("`{word}` is not a Soar agent, so has no rules"))),
        };
        let agents = self.agents.iter().map(agent).collect::<Result<Vec<_>>>()?;
        let mut worker = soar.host(true)?.worker();
        let mut has_failed = false;
        for (agent, word) in agents.into_iter().zip(&self.agents) {
            let mut job = Job::new(setup.clone(), Seed(0), vec![agent]);
            job.limits = self.limits.get();
            let (checkup, error) = match worker.check(&job) {
                Ok(checkup) => (checkup, None),
                Err(PlayError::Load { cause, .. }) => (Checkup::default(), Some(cause)),
                Err(other) => return Err(other.into()),
            };
            has_failed |= error.is_some() || !checkup.remarks.is_empty();
            has_failed |= self.strict && !checkup.warnings.is_empty();
            self.report(word, checkup, error)?;
        }
        Ok(Verdict::failed_if(has_failed))
    }

    fn report(&self, agent: &str, mut checkup: Checkup, error: Option<String>) -> Result {
        let here = std::env::current_dir().unwrap_or_default();
        let mut errors = error.as_deref().map(Remark::of_load_error).unwrap_or_default();
        let all = checkup.remarks.iter_mut().chain(&mut checkup.warnings).chain(&mut errors);
        for file in all.filter_map(|remark| remark.file.as_mut()) {
            *file = file.strip_prefix(&here).unwrap_or(file).to_owned();
        }
        let Checkup { rules, remarks, warnings, .. } = checkup;
        if self.json {
            let line = json!({"agent": agent, "error": error, "errors": errors, "rules": rules, "findings": remarks, "warnings": warnings});
            return output::print_json(&line);
        }
        for remark in errors.iter().chain(&remarks).chain(&warnings) {
            output::print(output::readable(&remark.to_string()))?;
        }
        for (name, title, input) in
            each_game!(Other => (Other::INFO.name, Other::INFO.title, Other::INFO.typical_input))
        {
            let Some(missing) = input.map(|it| format!("^input-link has no ^{it},")) else {
                continue;
            };
            if remarks.iter().any(|remark| remark.message.contains(&missing)) {
                output::note(format_args!(
                    "If {agent} plays {title}, check it with --game {name}."
                ));
            }
        }
        let agent = printable(agent);
        let warned = match warnings.len() {
            0 => String::new(),
            count => format!(", {}", output::counted(count, "warning")),
        };
        output::print(match (error, remarks.len()) {
            (Some(_), _) => format!("{agent}: does not load"),
            (None, 0) => format!("{agent}: ok ({}{warned})", output::counted(rules, "rule")),
            (None, count) => format!("{agent}: {}{warned}", output::counted(count, "finding")),
        })
    }
}
