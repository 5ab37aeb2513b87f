//! A memory as the rows of a tree. Only the open branches are read, so neither cycles nor size matter.

use std::collections::HashMap;

use soar_sml::{
    Agent, Identifier,
    inspect::{Augmentation, Wme},
};

use crate::{
    error::WorkerError,
    page::{Branch, Row, Tree},
    worker::Result,
};

const MAX_ROWS: usize = 1500;
/// A closed branch shows the first of these that its object has.
const SUMMARY_ATTRIBUTES: [&str; 4] = ["name", "content", "direction", "status"];

/// This root stands for all of semantic memory.
pub(super) const SEMANTIC_ROOT: &str = "@";

pub(super) enum Source<'a> {
    Working {
        agent: &'a Agent,
        cells: HashMap<Identifier, [i64; 2]>,
        /// Elements with higher timetags are new.
        old: u64,
    },
    Semantic(&'a Agent),
    Episode(Vec<Augmentation>),
}

/// An attribute and value of an object, in any memory.
struct Edge {
    attribute: String,
    value: String,
    is_object: bool,
    wme: Option<Wme>,
}

impl From<Augmentation> for Edge {
    fn from(Augmentation { attribute, value, is_object, .. }: Augmentation) -> Self {
        Self { attribute, value, is_object, wme: None }
    }
}

impl From<Wme> for Edge {
    fn from(wme: Wme) -> Self {
        let attribute = wme.attribute.clone();
        let value = wme.value.to_string();
        Self { attribute, value, is_object: wme.value.as_id().is_some(), wme: Some(wme) }
    }
}

impl Source<'_> {
    fn edges(&self, id: &str) -> Result<Vec<Edge>> {
        Ok(match self {
            Self::Working { agent, .. } => {
                let id = Identifier::parse(id).ok_or(WorkerError::NoSuchRoot)?;
                agent.memory(id, 1, MAX_ROWS + 1)?.wmes.into_iter().map(Edge::from).collect()
            }
            Self::Semantic(agent) if id == SEMANTIC_ROOT => {
                let mut objects = agent.semantic_memory(None)?;
                objects.dedup_by(|a, b| a.id == b.id);
                let edge =
                    |value| Edge { attribute: String::new(), value, is_object: true, wme: None };
                objects.into_iter().map(|object| edge(object.id)).collect()
            }
            Self::Semantic(agent) => {
                let number =
                    id.trim_start_matches('@').parse().map_err(|_| WorkerError::NoSuchRoot)?;
                agent.semantic_memory(Some(number))?.into_iter().map(Edge::from).collect()
            }
            Self::Episode(all) => {
                all.iter().filter(|element| element.id == id).cloned().map(Edge::from).collect()
            }
        })
    }

    fn cell(&self, id: &str, edges: &[Edge]) -> Option<[i64; 2]> {
        let number = |name| edges.iter().find(|edge| edge.attribute == name)?.value.parse().ok();
        let linked = match self {
            Self::Working { cells, .. } => Identifier::parse(id).and_then(|id| cells.get(&id)),
            _ => None,
        };
        linked.copied().or_else(|| Some([number("x")?, number("y")?]))
    }

    fn is_new(&self, edge: &Edge) -> bool {
        matches!((self, &edge.wme), (Self::Working { old, .. }, Some(wme)) if wme.timetag > *old)
    }
}

pub(super) struct Walk<'a> {
    source: Source<'a>,
    open: &'a [String],
    above: Vec<String>,
    tree: Tree,
}

impl<'a> Walk<'a> {
    pub(super) fn new(source: Source<'a>, open: &'a [String]) -> Self {
        Self { source, open, above: Vec::new(), tree: Tree::default() }
    }

    pub(super) fn rows_under(mut self, root: &str) -> Result<Tree> {
        let edges = self.source.edges(root)?;
        self.descend(root, &edges, "")?;
        Ok(self.tree)
    }

    fn descend(&mut self, id: &str, edges: &[Edge], above: &str) -> Result {
        self.above.push(id.to_uppercase());
        let own_cell = self.source.cell(id, edges);
        for siblings in edges.chunk_by(|a, b| a.attribute == b.attribute) {
            for (index, edge) in siblings.iter().enumerate() {
                if self.tree.rows.len() == MAX_ROWS {
                    self.tree.truncated = true;
                    break;
                }
                let ordinal = if index == 0 { String::new() } else { format!("#{index}") };
                self.visit(edge, format!("{above}.{}{ordinal}", edge.attribute), own_cell)?;
            }
        }
        self.above.pop();
        Ok(())
    }

    fn visit(&mut self, edge: &Edge, path: String, own_cell: Option<[i64; 2]>) -> Result {
        let child = edge.is_object.then_some(&*edge.value);
        let under = child.map_or(Ok(Vec::new()), |id| self.source.edges(id))?;
        let branch = child.map(|id| self.branch(id, &path));
        let hidden = if branch == Some(Branch::Closed) { &under[..] } else { &[] };
        let summary = SUMMARY_ATTRIBUTES
            .iter()
            .find_map(|&name| hidden.iter().find(|edge| edge.attribute == name));
        self.tree.rows.push(Row {
            path: path.clone(),
            depth: self.above.len(),
            attribute: edge.attribute.clone(),
            value: edge.value.clone(),
            timetag: edge.wme.as_ref().map(|wme| wme.timetag),
            acceptable: edge.wme.as_ref().is_some_and(|wme| wme.acceptable),
            branch,
            hint: summary.map(|edge| edge.value.clone()),
            changed: hidden.iter().chain([edge]).any(|edge| self.source.is_new(edge)),
            cell: child.and_then(|id| self.source.cell(id, &under)).or(own_cell),
        });
        match child {
            Some(id) if branch == Some(Branch::Open) => self.descend(id, &under, &path),
            _ => Ok(()),
        }
    }

    fn branch(&self, id: &str, path: &String) -> Branch {
        if self.above.contains(&id.to_uppercase()) {
            Branch::Cycle
        } else if self.open.contains(path) {
            Branch::Open
        } else {
            Branch::Closed
        }
    }
}
