//! What an agent has learnt, as the text of a Soar file.

use std::{collections::HashSet, fmt, fs, io};

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    kernel::agent::Agent,
    shell::{listing::split_rules, loaded::LEARNT_HEADING},
    syntax::{
        lexer::{Token, barred, tokens},
        statement::quote,
    },
};

/// Soar opens semantic memory when it is first used, and until then neither exports nor clears it.
const OPEN_SMEM: &str = "smem --stats";

/// What an agent has learnt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Learnt {
    /// A Soar file, to be sourced after the agent's own files.
    pub text: String,
    /// What the file lacks. Its comments say so too.
    pub omissions: Vec<Omission>,
}

impl Learnt {
    /// The first line of the text, which gives its format.
    pub const HEADING: &str = LEARNT_HEADING;
}

/// Something that an agent has learnt, and that Soar does not give as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Omission {
    /// Its episodes, unless they are in a database file.
    EpisodicMemory,
    /// The ends of its numbers, with a version of Soar that has not been tested.
    Decimals,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EpisodicMemory => {
                "episodic memory. To keep it, use `epmem --set database file` and `epmem --set path`."
            }
            Self::Decimals => {
                "any decimals after the sixth, which only a supported version of Soar gives."
            }
        })
    }
}

impl Agent {
    /// What it has learnt: its reinforcement-learning rules with their present values, its chunks,
    /// and its semantic memory unless that is in a file.
    ///
    /// # Errors
    /// If Soar has failed.
    pub fn learnt(&self) -> Result<Learnt> {
        let mut text = format!("{LEARNT_HEADING}\n# Source this after the agent's own rules.\n");
        let mut omissions = Vec::new();

        let (printed, is_exact) =
            self.session.host_exactly(self.name(), "print --full --rl --chunks")?;
        let mut seen = HashSet::new();
        let rules: Vec<_> =
            split_rules(&printed).filter(|(name, _)| seen.insert(name.clone())).collect();
        text.extend(rules.iter().rev().flat_map(|(_, rule)| ["\n", rule, "\n"]));
        if !is_exact {
            omissions.push(Omission::Decimals);
        }

        let is_in_memory = |memory| self.has_setting(&format!("{memory} --get database"), "memory");
        if self.has_setting("epmem --get learning", "on")? && is_in_memory("epmem")? {
            omissions.push(Omission::EpisodicMemory);
        }
        if self.state.uses_smem.get() && is_in_memory("smem")? {
            self.host(OPEN_SMEM)?;
            let facts = objects(&self.exported_smem()?);
            if !facts.is_empty() {
                // The facts that the agent's own files add are among these.
                text += &format!("\n{OPEN_SMEM}  # This opens it, so that it can be cleared.\n");
                text += &format!("smem --clear\nsmem --add {{\n{facts}}}\n");
            }
        }
        text.extend(omissions.iter().map(|omission| format!("\n# Not saved: {omission}\n")));
        Ok(Learnt { text, omissions })
    }

    fn exported_smem(&self) -> Result<String> {
        let failed =
            |cause: io::Error| Error::Command(format!("cannot save semantic memory: {cause}"));
        let folder = match self.state.confinement.get() {
            // The system may let this process write nowhere else.
            Some(confinement) => tempfile::tempdir_in(&confinement.folder),
            None => tempfile::tempdir(),
        };
        let folder = folder.map_err(failed)?;
        let file = folder.path().join("smem.soar");
        let export = format!("smem --export {}", quote(&file.to_string_lossy()));
        self.session.host_exactly(self.name(), &export)?;
        let exported = String::from_utf8_lossy(&fs::read(&file).map_err(failed)?).into_owned();
        // Soar does not say if the disk has filled.
        if !exported.trim_end().ends_with('}') {
            return Err(failed(io::ErrorKind::WriteZero.into()));
        }
        Ok(exported)
    }
}

/// The objects that `smem --export` has written, one to a line, without the command around them. They
/// are put in the order of their numbers, since Soar's own changes from run to run.
fn objects(exported: &str) -> String {
    let mut objects = Vec::new();
    let mut object = String::new();
    for token in tokens(exported) {
        match token {
            Token::Word("(") => object.push('('),
            _ if object.is_empty() => {}
            Token::Word("^") => object.push('^'),
            Token::Word(")") => {
                object.pop();
                objects.push(std::mem::take(&mut object) + ")\n");
            }
            Token::Word(word) => object += &format!("{word} "),
            Token::Quoted(text) => object += &format!("{} ", barred(&text)),
        }
    }
    // A number with fewer digits is the smaller.
    objects.sort_unstable_by(|one, other| (one.find(' '), one).cmp(&(other.find(' '), other)));
    objects.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_are_saved_in_the_order_of_their_numbers() {
        let exported = "smem --add {\n(@10 ^a |b )|)\n(@9 ^c @10)\n(@2 ^d 1)\n}";
        assert_eq!(objects(exported), "(@2 ^d 1)\n(@9 ^c @10)\n(@10 ^a |b )|)\n");
    }
}
