//! Reading only as many rules as a check needs. Soar takes twice as long to print one as to load it.

use std::collections::{BTreeMap, HashSet};

use super::Rule;
use crate::error::Result;
use crate::kernel::agent::Agent;
use crate::syntax::lexer::numbered;
use crate::syntax::rule::family::Family;

/// An agent's rules, less most of those that `gp` made.
pub(crate) struct Sample {
    pub(crate) rules: Vec<Rule>,
    /// The rules that stand for others too, which test other combinations of the same values.
    pub(crate) stand_ins: HashSet<String>,
}

impl Agent {
    /// Reads the agent's rules. Of those that a `gp` command made, it reads enough to have every
    /// shape, and every word in each of the command's lists.
    pub(crate) fn representative_rules(&self) -> Result<Sample> {
        let all = self.session.firing_counts(self.name())?;
        let definitions = self.state.definitions.borrow();
        let mut families = BTreeMap::<_, Vec<_>>::new();
        let mut needed = Vec::new();
        for (name, _) in &all {
            match numbered(name) {
                Some((stem, number)) if definitions.text(name).is_none() => {
                    families.entry(stem).or_default().push((number, name))
                }
                _ => needed.push(name),
            }
        }
        let mut stand_ins = HashSet::new();
        for (stem, mut members) in families {
            let family = definitions.text(stem).map(Family::of);
            if let Some(family) = family.filter(|family| family.size() == members.len()) {
                members.retain(|(number, _)| family.needs(*number));
                if members.len() < family.size() {
                    stand_ins.extend(members.iter().map(|(_, name)| (*name).clone()));
                }
            }
            members.sort();
            needed.extend(members.into_iter().map(|(_, name)| name));
        }
        if needed.len() > all.len() / 2 {
            return Ok(Sample { rules: self.rules()?, stand_ins: HashSet::new() });
        }
        let mut rules =
            needed.into_iter().map(|name| self.rule(name)).collect::<Result<Vec<_>>>()?;
        rules.sort_by(|a, b| a.location.cmp(&b.location));
        Ok(Sample { rules, stand_ins })
    }
}
