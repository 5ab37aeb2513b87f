//! Soar's own statistics.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::kernel::agent::Agent;

/// How much work an agent has done since its last init, and how large its memories are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// Decision cycles.
    pub decisions: u64,
    /// Elaboration cycles.
    pub elaborations: u64,
    /// Firings of rules.
    pub firings: u64,
    /// Its rules, with its chunks and those that templates have made.
    pub rules: u64,
    /// Its chunks, whenever they were learnt.
    pub chunks: u64,
    /// The elements in working memory.
    pub wmes: u64,
    /// The most elements that working memory has held.
    pub max_wmes: u64,
    /// The identifiers in semantic memory, or 0 if that is off.
    pub smem_nodes: u64,
    /// The augmentations in semantic memory, or 0 if that is off.
    pub smem_edges: u64,
    /// The episodes in episodic memory, or 0 if that is off.
    pub episodes: u64,
}

impl Counts {
    /// Each count with the name of its field.
    pub fn named(self) -> impl Iterator<Item = (&'static str, u64)> {
        [
            ("decisions", self.decisions),
            ("elaborations", self.elaborations),
            ("firings", self.firings),
            ("rules", self.rules),
            ("chunks", self.chunks),
            ("wmes", self.wmes),
            ("max_wmes", self.max_wmes),
            ("smem_nodes", self.smem_nodes),
            ("smem_edges", self.smem_edges),
            ("episodes", self.episodes),
        ]
        .into_iter()
    }
}

impl Agent {
    /// What `stats`, `smem --stats` and `epmem --stats` say, but for the times.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn counts(&self) -> Result<Counts> {
        let stats = self.host_elements("stats", |entry| {
            let number: u64 = str::from_utf8(entry.text()).ok()?.trim().parse().ok()?;
            Some((entry.string(c"param").into_owned(), number))
        })?;
        let stat = |name: &str| {
            let found = stats.iter().find(|(key, _)| key == name).map(|&(_, number)| number);
            found.ok_or_else(|| Error::Command(format!("Soar gave no count named {name}")))
        };
        // Asking about a memory that is off would open its database.
        let is_on = |memory: &str| self.has_setting(&format!("{memory} --get learning"), "on");
        let ask = |is_on: bool, line: &str| if is_on { self.host_number(line) } else { Ok(0) };
        let smem = is_on("smem")?;
        let chunks = stat("statsproductioncountchunk")?;
        Ok(Counts {
            decisions: stat("statscyclecountdecision")?,
            elaborations: stat("statscyclecountelaboration")?,
            firings: stat("statsproductionfiringcount")?,
            rules: stat("statsproductioncountdefault")?
                + stat("statsproductioncountuser")?
                + chunks
                - self.state.watches.get().min(stat("statsproductioncountuser")?),
            chunks,
            wmes: stat("statswmecount")?,
            // The misspelling is Soar's.
            max_wmes: stat("statswecountmax")?,
            smem_nodes: ask(smem, "smem --stats nodes")?,
            smem_edges: ask(smem, "smem --stats edges")?,
            // Its time is the number that the next episode will have.
            episodes: ask(is_on("epmem")?, "epmem --stats time")?.saturating_sub(1),
        })
    }
}
