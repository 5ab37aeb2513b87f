//! Finding what has changed on an agent's links, by comparing one look at them with the last.

use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    time::{Duration, Instant},
};

use soar_sml::{Agent, Identifier, inspect::Wme};

use crate::page::{LinkChange, LinkChanges};

/// How many links below `^io` are read.
const DEPTH: usize = 10;
/// No more changes than this are listed for one link and decision.
const MAX_CHANGES: usize = 50;

/// About how long the host waits for a look, and for each element that the look finds.
const COST_OF_A_LOOK: Duration = Duration::from_micros(400);
const COST_OF_AN_ELEMENT: Duration = Duration::from_micros(20);
/// Looks may take one part in this many of the host's time.
const SHARE: u32 = 300;
const MAX_CREDIT: Duration = Duration::from_millis(20);

/// The elements on a link, by timetag.
type Link = BTreeMap<u64, Element>;

struct Element {
    /// The attributes that lead to it from the link, as in `^sensor.range`.
    path: String,
    value: String,
    /// Whether its value is an object with elements of its own, whose paths then stand for it.
    is_branch: bool,
}

#[derive(Default)]
pub(super) struct LinkWatcher {
    /// The agent's `^io`, with the number of inits that it had been through when that was found.
    io: Option<(u64, Identifier)>,
    input: Link,
    output: Link,
    /// How many elements the last look found.
    size: usize,
    /// The decision of the last look.
    decision: Option<u64>,
}

impl LinkWatcher {
    /// Looks at the links in a decision, and gives what has changed, if anything has.
    pub(super) fn look(
        &mut self,
        agent: &Agent,
        decision: u64,
    ) -> soar_sml::Result<Option<LinkChanges>> {
        let Some(io) = self.io(agent)? else { return Ok(None) };
        let wmes = agent.elements_under(io, DEPTH)?;
        self.size = wmes.len();
        let mut objects = HashMap::<_, Vec<_>>::new();
        for wme in &wmes {
            objects.entry(wme.id).or_default().push(wme);
        }
        let input = link(&objects, io, "input-link");
        let output = link(&objects, io, "output-link");
        let changes = LinkChanges {
            first: self.decision.replace(decision).map(|earlier| decision.min(earlier + 1)),
            last: decision,
            input: changes(&self.input, &input),
            output: changes(&self.output, &output),
        };
        self.input = input;
        self.output = output;
        Ok((!changes.input.is_empty() || !changes.output.is_empty()).then_some(changes))
    }

    /// Finds the agent's `^io`. An init empties the links, so this then starts afresh.
    fn io(&mut self, agent: &Agent) -> soar_sml::Result<Option<Identifier>> {
        let inits = agent.input().generation();
        if self.io.is_none_or(|(known, _)| known != inits) {
            let Some(top) = agent.goals()?.next().transpose()? else { return Ok(None) };
            let wmes = agent.elements_under(top.state, 1)?;
            let io = oldest_object(wmes.iter(), "io").map(|io| (inits, io));
            *self = Self { io, decision: self.io.map(|_| 0), ..Self::default() };
        }
        Ok(self.io.map(|(_, io)| io))
    }
}

/// Soar's own elements are older than any that rules add under the same name.
fn oldest_object<'w>(wmes: impl Iterator<Item = &'w Wme>, attribute: &str) -> Option<Identifier> {
    wmes.filter(|wme| wme.attribute == attribute).min_by_key(|wme| wme.timetag)?.value.as_id()
}

fn link(objects: &HashMap<Identifier, Vec<&Wme>>, io: Identifier, name: &str) -> Link {
    let elements_of = |id| objects.get(&id).into_iter().flatten().copied();
    let mut link = Link::new();
    let Some(root) = oldest_object(elements_of(io), name) else { return link };
    let mut seen = HashSet::from([io, root]);
    let mut queue = VecDeque::from([(root, "^".to_owned())]);
    while let Some((id, above)) = queue.pop_front() {
        for wme in elements_of(id) {
            let path = format!("{above}{}", wme.attribute);
            let branch =
                wme.value.as_id().filter(|id| objects.contains_key(id) && seen.insert(*id));
            if let Some(branch) = branch {
                queue.push_back((branch, format!("{path}.")));
            }
            let value = wme.value.to_string();
            link.insert(wme.timetag, Element { path, value, is_branch: branch.is_some() });
        }
    }
    link
}

/// What has come, and then what has gone without anything taking its place.
fn changes(old: &Link, new: &Link) -> Vec<LinkChange> {
    let added = Vec::from_iter(leaves_only_in(new, old));
    let mut replacements = HashMap::<&str, usize>::new();
    for element in &added {
        *replacements.entry(&element.path).or_default() += 1;
    }
    let removed = leaves_only_in(old, new).filter(|element| {
        let count = replacements.entry(&element.path).or_default();
        let is_replaced = *count > 0;
        *count -= usize::from(is_replaced);
        !is_replaced
    });
    let text = |element: &Element| format!("{} {}", element.path, element.value);
    let mut all = (added.iter().map(|element| LinkChange::Added(text(element))))
        .chain(removed.map(|element| LinkChange::Removed(text(element))));
    let mut changes = Vec::from_iter(all.by_ref().take(MAX_CHANGES));
    match all.count() {
        0 => {}
        more => changes.push(LinkChange::More(more)),
    }
    changes
}

fn leaves_only_in<'l>(link: &'l Link, other: &'l Link) -> impl Iterator<Item = &'l Element> {
    let only = link.iter().filter(|(timetag, _)| !other.contains_key(timetag));
    only.map(|(_, element)| element).filter(|element| !element.is_branch)
}

/// Rations looks at the links, which would otherwise slow a fast host several times over.
pub(super) struct Budget {
    /// The time by which the host will have made up for all looks so far.
    paid_at: Instant,
    is_spent: bool,
}

impl Budget {
    pub(super) fn new() -> Self {
        Self { paid_at: Instant::now(), is_spent: false }
    }

    /// Whether to look at every decision. Once it is spent, it waits until half has come back, so
    /// that the looks come in unbroken stretches.
    pub(super) fn allows_looks(&mut self) -> bool {
        let debt = self.paid_at.saturating_duration_since(Instant::now()) / SHARE;
        self.is_spent = debt > if self.is_spent { MAX_CREDIT / 2 } else { MAX_CREDIT };
        !self.is_spent
    }

    /// Pays for a look, which is taken to cost as much as the last one of this watcher.
    pub(super) fn spend(&mut self, watcher: &LinkWatcher) {
        let elements = u32::try_from(watcher.size).unwrap_or(u32::MAX);
        let cost = COST_OF_A_LOOK + COST_OF_AN_ELEMENT * elements;
        let now = Instant::now();
        // Looks that are made in spite of the budget, as at a breakpoint, run up no lasting debt.
        let limit = now + (MAX_CREDIT + cost) * SHARE;
        self.paid_at = limit.min(self.paid_at.max(now) + cost * SHARE);
    }
}
