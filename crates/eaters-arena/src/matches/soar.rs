//! A Soar agent in a seat.

use std::{fmt, rc::Rc};

use eaters_game::{Finding, Mistakes, Problem, Seat};
use soar_sml::{Agent, Kernel, Loaded, inspect::Interrupts, stuck::StackHistory};

use crate::{
    error::PlayError,
    games::{AnyGame, AnyLink},
    harness,
    matches::{options::Options, pace::Pace, stall},
    player::Source,
};

/// A working agent has at most a few commands on its link.
const PILE_UP: usize = 20;
/// With no world, an agent is stopped once its rules have failed to settle in this many decisions in
/// a row. A long loop of elaborations takes fewer.
const RUNAWAY_DECISIONS: u32 = 1000;

pub(super) struct SoarPlayer {
    pub(super) agent: Rc<Agent>,
    pub(super) link: AnyLink,
    pub(super) loaded: Loaded,
    pub(super) harness: Option<harness::Session>,
    /// Whether it has finished the turn in progress.
    pub(super) ready: bool,
    /// The decisions that it has taken in that turn.
    pub(super) decisions: u32,
    /// Whether it has made a decision since it last got its rules.
    pub(super) has_decided: bool,
    /// When its states were first seen. This is kept only with no world, where it dates a stall.
    pub(super) history: StackHistory,
    /// The turn on which its goal stack was last added to that history.
    looked_at: u32,
    pub(super) interrupts: Interrupts,
    /// Soar's count of its elaboration overruns, when that was last taken.
    overruns: u64,
    /// In how many of its latest decisions that count has risen.
    unsettled_decisions: u32,
    /// The turn of its first overrun in this game.
    first_overrun: Option<u32>,
    /// Its diagnosis, once it has reached the goal-depth limit.
    pub(super) stall: Option<Finding>,
    pub(super) mistakes: Mistakes,
    /// The turn on which its commands had piled up.
    piled_up: Option<u32>,
}

impl SoarPlayer {
    pub(super) fn new(
        kernel: &Kernel,
        game: &AnyGame,
        seat: Seat,
        options: &Options,
    ) -> Result<Self, PlayError> {
        let agent = kernel.create_agent(game.status(seat).unwrap_or_default().name)?;
        if !options.debugging {
            // Before its file is loaded, so that the file can turn them back on.
            agent.set_trace_level(0)?;
            agent.set_timers(false)?;
        }
        Ok(Self::fresh(Rc::new(agent), Loaded::default(), game, seat))
    }

    fn fresh(agent: Rc<Agent>, loaded: Loaded, game: &AnyGame, seat: Seat) -> Self {
        let link = AnyLink::new(game, seat);
        Self {
            overruns: agent.elaboration_overruns(),
            agent,
            link,
            loaded,
            harness: None,
            ready: false,
            decisions: 0,
            has_decided: false,
            history: StackHistory::default(),
            looked_at: 0,
            interrupts: Interrupts::default(),
            unsettled_decisions: 0,
            first_overrun: None,
            stall: None,
            mistakes: Mistakes::default(),
            piled_up: None,
        }
    }

    pub(super) fn load(&mut self, label: &str, source: &Source) -> Result<(), PlayError> {
        self.has_decided = false;
        self.loaded = load(&self.agent, label, source)?;
        if let Some(harness) = &mut self.harness {
            harness.equip(&self.agent).map_err(|error| match error {
                soar_sml::Error::Source(error) => PlayError::Fixture(error),
                other => other.into(),
            })?;
        }
        Ok(())
    }

    /// Readies the agent for another game, with all that it has learnt.
    pub(super) fn restart(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayError> {
        self.agent.init()?;
        let harness = self.harness.take().map(harness::Session::restart);
        *self = Self::fresh(Rc::clone(&self.agent), std::mem::take(&mut self.loaded), game, seat);
        self.harness = harness;
        Ok(())
    }

    /// Forgets what was found wrong with it, once its rules or its working memory have been replaced.
    pub(super) fn forget_findings(&mut self) {
        self.has_decided = false;
        self.stall = None;
        self.piled_up = None;
        self.first_overrun = None;
        self.overruns = self.agent.elaboration_overruns();
        self.unsettled_decisions = 0;
        self.mistakes.0.clear();
    }

    /// Starts afresh whatever depends on Soar's counts, which an init has reset.
    pub(super) fn note_init(&mut self) {
        self.stall = None;
        self.history = StackHistory::default();
        self.interrupts = Interrupts::default();
    }

    /// How many decisions it can take after `turn` before its goal stack should be looked at.
    pub(super) fn decisions_until_look(&self, turn: u32) -> u32 {
        StackHistory::interval_after(self.looked_at)
            .saturating_sub(turn.saturating_sub(self.looked_at))
    }

    pub(super) fn is_running(&self) -> bool {
        !self.agent.is_halted()
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.is_running() && !self.ready
    }

    /// In how many of its latest decisions its rules failed to settle. Only counted with no world.
    pub(super) fn unsettled_decisions(&self) -> u32 {
        self.unsettled_decisions
    }

    pub(super) fn is_runaway(&self) -> bool {
        self.is_running() && self.unsettled_decisions() >= RUNAWAY_DECISIONS
    }

    pub(super) fn write_input(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayError> {
        if self.is_running() {
            self.link.write_input(&self.agent, game, seat)?;
            if let Some(harness) = &mut self.harness {
                harness.write_input(&self.agent, game.turn().saturating_add(1))?;
            }
        }
        Ok(())
    }

    /// Reads what the agent did in its latest decision.
    pub(super) fn read_output(&mut self, turn: u32, pace: Pace) -> Result<(), PlayError> {
        let mut report =
            |problem, mistake: &dyn fmt::Display| self.mistakes.note(problem, turn, mistake);
        if let Some(harness) = &mut self.harness {
            harness.read_output(&self.agent)?;
        }
        self.decisions += 1;
        self.has_decided = true;
        let has_finished = self.link.read_output(&self.agent, &mut report)?;
        self.ready = has_finished || self.decisions >= pace.decisions_per_turn();
        let overruns = self.agent.elaboration_overruns();
        let has_overrun = overruns > self.overruns;
        self.overruns = overruns;
        if has_overrun {
            self.first_overrun.get_or_insert(turn);
        }
        if pace == Pace::Plain {
            self.unsettled_decisions = if has_overrun { self.unsettled_decisions + 1 } else { 0 };
            if self.decisions_until_look(turn) == 0 {
                self.history.look(&self.agent)?;
                self.looked_at = turn;
            }
        } else if self.piled_up.is_none() && self.agent.output().command_count() >= PILE_UP {
            self.piled_up = Some(turn);
        }
        Ok(())
    }

    /// Everything that is wrong with it, but a stall.
    pub(super) fn findings(&self) -> impl Iterator<Item = Finding> {
        let replaced = self.loaded.replaced.iter().map(|replacement| {
            Finding::new(Problem::RuleReplaced, None, format!("{replacement}."))
        });
        let lost = self.agent.lost_databases().unwrap_or_default().into_iter().map(|path| {
            format!(
                "Soar could not use the database `{path}`, so the agent had an empty one, and what it \
                 stored is not kept. Either another agent has the file open, or it is not a database \
                 of this Soar's."
            )
        });
        let contested = self.agent.contested_databases().unwrap_or_default().into_iter();
        let contested = contested.map(|path| {
            format!(
                "Another agent has the database `{path}` open too, and only one can write to it, so \
                 what this one stored may not be kept."
            )
        });
        let lost = lost.chain(contested);
        let lost = lost.map(|cause| Finding::new(Problem::LostDatabase, None, cause));
        self.mistakes
            .0
            .iter()
            .cloned()
            .chain(super::calls::findings(&self.agent))
            .chain(lost)
            .chain(self.overruns())
            .chain(self.pile_up())
            .chain(replaced)
    }

    fn overruns(&self) -> Option<Finding> {
        let is_the_stall =
            self.stall.as_ref().is_some_and(|stall| stall.problem == Problem::MaxElaborations);
        if is_the_stall || self.unsettled_decisions > 0 {
            return None;
        }
        let turn = self.first_overrun?;
        let cause = format!("From turn {turn}, {}", self.agent.max_elaborations().ok()??);
        Some(Finding::new(Problem::MaxElaborations, Some(turn), cause))
    }

    fn pile_up(&self) -> Option<Finding> {
        let turn = self.piled_up?;
        let counts = self.agent.output().command_counts();
        let (name, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
        let mut cause = format!(
            "Commands pile up on the output link: there were {PILE_UP} on turn {turn}, and now there \
             are {count} ^{name}. The game never removes them, and each slows the agent down."
        );
        for warning in &self.loaded.warnings {
            cause += &format!("\nSoar warned: {warning}");
        }
        let hint = stall::removal_hint(&self.agent, &name).ok()?;
        Some(Finding::new(Problem::PileUp, Some(turn), cause).with_hint(hint))
    }
}

/// Loads rules into an agent.
fn load(agent: &Agent, label: &str, source: &Source) -> Result<Loaded, PlayError> {
    let loaded = match source {
        Source::File(path) => agent.source_in_place(path),
        Source::Text(rules) => agent.execute(rules).map(|_| Loaded::default()),
    };
    loaded.map_err(|error| match error {
        soar_sml::Error::Source(error) => PlayError::Load {
            player: label.to_owned(),
            cause: format!("{error:#}"),
            diagnostics: error.diagnostics,
        },
        soar_sml::Error::Command(_) | soar_sml::Error::Nul => PlayError::load(label, error),
        other => other.into(),
    })
}
