//! Working memory as the rows of a tree. Only the open branches are read, so neither cycles nor
//! size matter.

use std::collections::HashMap;

use soar_sml::{Agent, Identifier, inspect::Wme};

use crate::{
    error::Result,
    page::{Branch, Row, Tree},
};

const MAX_ROWS: usize = 1500;
/// A closed branch shows the first of these that its object has.
const SUMMARY_ATTRIBUTES: [&str; 4] = ["name", "content", "direction", "status"];

pub(super) struct Walk<'a> {
    agent: &'a Agent,
    open: &'a [String],
    cells: HashMap<Identifier, [i64; 2]>,
    /// Elements with higher timetags are new.
    old: u64,
    above: Vec<Identifier>,
    tree: Tree,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        agent: &'a Agent,
        open: &'a [String],
        cells: HashMap<Identifier, [i64; 2]>,
        old: u64,
    ) -> Self {
        Self { agent, open, cells, old, above: Vec::new(), tree: Tree::default() }
    }

    pub(super) fn rows_under(mut self, root: Identifier) -> Result<Tree> {
        let wmes = self.wmes(root)?;
        self.descend(root, &wmes, "")?;
        Ok(self.tree)
    }

    fn descend(&mut self, id: Identifier, wmes: &[Wme], above: &str) -> Result {
        self.above.push(id);
        let own_cell = self.cell(id, wmes);
        for siblings in wmes.chunk_by(|a, b| a.attribute == b.attribute) {
            for (index, wme) in siblings.iter().enumerate() {
                if self.tree.rows.len() == MAX_ROWS {
                    self.tree.truncated = true;
                    break;
                }
                let ordinal = if index == 0 { String::new() } else { format!("#{index}") };
                self.visit(wme, format!("{above}.{}{ordinal}", wme.attribute), own_cell)?;
            }
        }
        self.above.pop();
        Ok(())
    }

    fn visit(&mut self, wme: &Wme, path: String, own_cell: Option<[i64; 2]>) -> Result {
        let child = wme.value.as_id();
        let under = child.map_or(Ok(Vec::new()), |id| self.wmes(id))?;
        let branch = child.map(|id| match () {
            () if self.above.contains(&id) => Branch::Cycle,
            () if self.open.contains(&path) => Branch::Open,
            () => Branch::Closed,
        });
        let hidden = if branch == Some(Branch::Closed) { &under[..] } else { &[] };
        let summary = SUMMARY_ATTRIBUTES
            .iter()
            .find_map(|&name| hidden.iter().find(|it| it.attribute == name));
        self.tree.rows.push(Row {
            path: path.clone(),
            depth: self.above.len(),
            attribute: wme.attribute.clone(),
            value: wme.value.to_string(),
            timetag: wme.timetag,
            acceptable: wme.acceptable,
            branch,
            hint: summary.map(|it| it.value.to_string()),
            changed: hidden.iter().chain([wme]).any(|it| it.timetag > self.old),
            cell: child.and_then(|id| self.cell(id, &under)).or(own_cell),
        });
        match child {
            Some(id) if branch == Some(Branch::Open) => self.descend(id, &under, &path),
            _ => Ok(()),
        }
    }

    fn wmes(&self, id: Identifier) -> Result<Vec<Wme>> {
        Ok(self.agent.memory(id, 1, MAX_ROWS + 1)?.wmes)
    }

    fn cell(&self, id: Identifier, wmes: &[Wme]) -> Option<[i64; 2]> {
        let number = |name| wmes.iter().find(|it| it.attribute == name)?.value.as_int();
        self.cells.get(&id).copied().or_else(|| Some([number("x")?, number("y")?]))
    }
}
