//! Choosing which of a student's agents to grade.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap, HashSet},
    path::PathBuf,
};

use super::{
    agent::Agent,
    error::{Doubt, SubmissionError},
    handout::{Given, Handout},
    history::{FileId, History, SentFile, keep_highest},
    names::{loose_name, name_before_canvas},
    paths::{file_name, folded, stem},
    succession::{is_second_try, is_spare},
    unopened::{check_nothing_is_unopened, why_there_is_no_agent},
};

/// No message lists more files than this.
pub(super) const MAX_LISTED: usize = 8;

/// Which Soar files of a history are loaded by others, and which could be the entry.
#[derive(Debug)]
pub(super) struct Roles<'a> {
    pub(super) history: &'a History,
    /// The files that no other sources or means to, less those of the handout if any are left.
    pub(super) roots: BTreeSet<FileId>,
    /// The files of the name that the instructor asked for.
    pub(super) wanted: BTreeSet<FileId>,
    /// For each file, the places that it sources in vain, with the file that it must mean.
    pub(super) slips: HashMap<FileId, Vec<(PathBuf, FileId)>>,
}

impl<'a> Roles<'a> {
    pub(super) fn new(history: &'a History, wanted: Option<&str>, handout: &Handout) -> Self {
        let mut by_loose_name = HashMap::<_, Vec<_>>::new();
        for id in history.soar_files() {
            by_loose_name.entry(loose_name(&history.files[id].path)).or_default().push(id);
        }
        let mut roots: BTreeSet<_> = history.soar_files().collect();
        let mut slips = HashMap::<_, Vec<_>>::new();
        for id in history.soar_files() {
            let file = &history.files[id];
            for place in file.sourced_places().collect::<BTreeSet<_>>() {
                // A file that sources itself would make a helper of its own later version.
                if folded(&place) == folded(&file.path) {
                    continue;
                }
                let mut helpers = history.versions(id, &place);
                helpers.retain(|&helper| helper != id);
                let namesakes = by_loose_name.get(&loose_name(&place)).into_iter().flatten();
                if helpers.is_empty()
                    && let Some(meant) = namesakes.copied().find(|&other| other != id)
                {
                    helpers.push(meant);
                    slips.entry(id).or_default().push((place, meant));
                }
                for helper in helpers {
                    roots.remove(&helper);
                }
            }
        }
        let given =
            |id: &FileId| handout.kind_of(&history.files[*id].name, &history.files[*id].bytes);
        let with_commands = roots.iter().filter(|&&id| history.files[id].has_commands());
        let likeliest = with_commands.map(given).max().unwrap_or(Given::Fixture);
        roots.retain(|id| given(id) >= likeliest);
        let is_wanted =
            |&id: &FileId| wanted.is_some_and(|name| is_called(&history.files[id], name));
        Self { history, roots, wanted: history.soar_files().filter(is_wanted).collect(), slips }
    }

    /// The agent with the student's latest work.
    pub(super) fn choose(&self) -> Result<Agent<'a>, SubmissionError> {
        let mut agent = if self.wanted.is_empty() {
            self.latest_of_any_name()?
        } else {
            self.wanted_or_its_successor()?
        };
        check_nothing_is_unopened(self.history, &agent)?;
        match agent.doubt.take() {
            Some(doubt) => Err(doubt.into()),
            None => Ok(agent),
        }
    }

    fn latest_of_any_name(&self) -> Result<Agent<'a>, SubmissionError> {
        let mut agents = if self.roots.is_empty() {
            self.agents(self.history.soar_files())
        } else {
            self.agents(self.roots.iter().copied())
        };
        let latest = self.take_latest(&mut agents)?;
        self.check_replaces(&latest, &agents)?;
        Ok(latest)
    }

    /// Refuses an agent unless it is known to have been sent in place of each of the earlier ones.
    fn check_replaces(
        &self,
        latest: &Agent<'_>,
        earlier: &[Agent<'_>],
    ) -> Result<(), SubmissionError> {
        let mut rivals = Vec::new();
        for agent in earlier {
            self.check_is_no_helper(latest, agent)?;
            if !latest.is_copy_of(agent) && !is_second_try(latest.entry_file(), agent.entry_file())
            {
                rivals.push(agent.entry);
            }
        }
        if rivals.is_empty() {
            return Ok(());
        }
        rivals.truncate(MAX_LISTED - 1);
        rivals.push(latest.entry);
        Err(self.either(&rivals))
    }

    /// Refuses an agent of one file that may be a helper of an earlier agent under another name:
    /// `rules-fixed.soar` for its `rules.soar`, or a file that came with it for one that it lacks.
    fn check_is_no_helper(&self, latest: &Agent<'_>, earlier: &Agent<'_>) -> Result<(), Doubt> {
        let name = stem(&latest.entry_file().path);
        if latest.places.len() > 1 || name.starts_with(&stem(&earlier.entry_file().path)) {
            return Ok(());
        }
        let is_late = |agent: &Agent<'_>| agent.entry_file().sent.upload.is_late;
        let may_have_come_together = is_late(latest) == is_late(earlier);
        let is_meant = |place: &&PathBuf| {
            let sourced = stem(place);
            let is_near = eaters_wording::nearest(&name, [sourced.as_str()]).is_some();
            name.starts_with(&sourced)
                || (earlier.missing.contains(place) && (may_have_come_together || is_near))
        };
        match earlier.places.values().chain(&earlier.missing).find(is_meant) {
            Some(place) => Err(Doubt::Helper {
                entries: [earlier.entry, latest.entry].map(|id| self.history.label(id)),
                helper: file_name(place),
            }),
            None => Ok(()),
        }
    }

    /// The agent that the instructor asked for by name, unless another has been sent in its place.
    fn wanted_or_its_successor(&self) -> Result<Agent<'a>, SubmissionError> {
        let wanted = self.take_latest(&mut self.agents(self.wanted.iter().copied()))?;
        let mut others = self.agents(self.roots.difference(&self.wanted).copied());
        others.retain(|other| {
            other.entry_file().has_commands()
                && other.entry_file().time() > wanted.entry_file().time()
                && other.is_later_than(&wanted)
                && !other.loads(wanted.entry)
                && !other.is_copy_of(&wanted)
                && !is_spare(self.history, other.entry_file(), wanted.entry_file())
        });
        if others.is_empty() {
            return Ok(wanted);
        }
        let latest = self.take_latest(&mut others)?;
        others.insert(0, wanted);
        self.check_replaces(&latest, &others)?;
        Ok(latest)
    }

    /// The agents that these files are the entries of. Within a bundle, a VisualSoar project's is
    /// preferred, and then the one in the fewest folders.
    fn agents(&self, entries: impl Iterator<Item = FileId>) -> Vec<Agent<'a>> {
        let files = &self.history.files;
        let mut entries: Vec<_> = entries.collect();
        keep_highest(&mut entries, |&id| files[id].has_commands());
        let mut likeliest = Vec::new();
        for in_bundle in entries.chunk_by(|&a, &b| files[a].bundle == files[b].bundle) {
            let mut in_bundle = in_bundle.to_vec();
            keep_highest(&mut in_bundle, |&id| {
                let SentFile { bundle, path, .. } = &files[id];
                let has_project = !self.history.at(*bundle, &path.with_extension("vsa")).is_empty();
                (
                    files[id].time(),
                    self.roots.contains(&id),
                    has_project,
                    Reverse(path.iter().count()),
                )
            });
            likeliest.extend(in_bundle.into_iter().take(MAX_LISTED));
        }
        let is_replaced = |file: &SentFile| {
            let mut others = likeliest.iter().map(|&other| &files[other]);
            others.any(|other| other.name == file.name && other.time() > file.time())
        };
        let current = likeliest.iter().filter(|&&id| !is_replaced(&files[id]));
        current.map(|&id| Agent::assemble(self.history, id)).collect()
    }

    /// Takes out the agent than which none is later, if there is just one.
    fn take_latest(&self, agents: &mut Vec<Agent<'a>>) -> Result<Agent<'a>, SubmissionError> {
        let mut latest: Vec<usize> = Vec::new();
        for (index, agent) in agents.iter().enumerate() {
            if !agents.iter().any(|other| other.is_later_than(agent))
                && !latest.iter().any(|&kept| agent.is_copy_of(&agents[kept]))
            {
                latest.push(index);
            }
        }
        match latest[..] {
            [index] => Ok(agents.remove(index)),
            [] if agents.is_empty() => Err(why_there_is_no_agent(self.history)),
            [] => Err(self.either(&Vec::from_iter(agents.iter().map(|agent| agent.entry)))),
            _ => Err(self.either(&Vec::from_iter(latest.iter().map(|&index| agents[index].entry)))),
        }
    }

    fn either(&self, entries: &[FileId]) -> SubmissionError {
        let labels = self.history.labels(&entries[..entries.len().min(MAX_LISTED)]);
        let bundles: HashSet<_> = entries.iter().map(|&id| self.history.files[id].bundle).collect();
        if bundles.len() == 1 { Doubt::Entry(labels) } else { Doubt::Upload(labels) }.into()
    }
}

fn is_called(file: &SentFile, name: &str) -> bool {
    let name = folded(name);
    format!("/{}", folded(&file.own_path)).ends_with(&format!("/{name}"))
        || name_before_canvas(&folded(file_name(&file.path))) == name
}
