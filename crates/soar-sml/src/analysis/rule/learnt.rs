//! What an agent has learnt, as the text of a Soar file.

use std::{
    collections::{HashMap, HashSet},
    fmt, fs, io,
};

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    kernel::{agent::Agent, value::Value},
    shell::{listing::split_rules, loaded::LEARNT_HEADING},
    syntax::{
        lexer::{Token, barred, tokens},
        statement::quote,
    },
};

/// Soar opens semantic memory when it is first used, and until then neither exports nor clears it.
const OPEN_SMEM: &str = "smem --stats";
/// Soar prints the numbers in rules to six decimals, so a smaller one keeps fewer than four digits.
const SMALL_IN_RULES: f64 = 1e-3;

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
    /// The end of a number in a rule, where that may matter.
    DecimalsInRules,
    /// The end of a number in semantic memory, where that may matter.
    DecimalsInSemanticMemory,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EpisodicMemory => {
                "episodic memory. To keep it, use `epmem --set database file` and `epmem --set path`."
            }
            Self::DecimalsInRules => {
                "any decimals after the sixth in its rules, since Soar gives no more."
            }
            Self::DecimalsInSemanticMemory => {
                "any decimals after the 16th in semantic memory. To keep them, use \
                 `smem --set database file` and `smem --set path`."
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

        let printed = self.host("print --full --rl --chunks")?;
        let mut seen = HashSet::new();
        let rules: Vec<_> =
            split_rules(&printed).filter(|(name, _)| seen.insert(name.clone())).collect();
        text.extend(rules.iter().rev().flat_map(|(_, rule)| ["\n", rule, "\n"]));
        if may_have_lost_decimals(&printed) {
            omissions.push(Omission::DecimalsInRules);
        }

        let is_in_memory = |memory| self.has_setting(&format!("{memory} --get database"), "memory");
        if self.has_setting("epmem --get learning", "on")? && is_in_memory("epmem")? {
            omissions.push(Omission::EpisodicMemory);
        }
        if self.state.uses_smem.get() && is_in_memory("smem")? {
            self.host(OPEN_SMEM)?;
            let exported = self.exported_smem()?;
            let printed = self.host("print @")?;
            let facts = with_full_numbers(&exported, &printed);
            if !facts.is_empty() {
                // The facts that the agent's own files add are among these.
                text += &format!("\n{OPEN_SMEM}  # This opens it, so that it can be cleared.\n");
                text += &format!("smem --clear\nsmem --add {{\n{facts}}}\n");
            }
            if tokens(&printed).any(|token| is_cut_at_16_decimals(&token)) {
                omissions.push(Omission::DecimalsInSemanticMemory);
            }
        }
        text.extend(omissions.iter().map(|omission| format!("\n# Not saved: {omission}\n")));
        Ok(Learnt { text, omissions })
    }

    fn exported_smem(&self) -> Result<String> {
        let failed =
            |cause: io::Error| Error::Command(format!("cannot save semantic memory: {cause}"));
        let folder = tempfile::tempdir().map_err(failed)?;
        let file = folder.path().join("smem.soar");
        self.host(&format!("smem --export {}", quote(&file.to_string_lossy())))?;
        let exported = String::from_utf8_lossy(&fs::read(&file).map_err(failed)?).into_owned();
        // Soar does not say if the disk has filled.
        if !exported.trim_end().ends_with('}') {
            return Err(failed(io::ErrorKind::WriteZero.into()));
        }
        Ok(exported)
    }
}

fn float(token: &Token<'_>) -> Option<f64> {
    match token.constant() {
        Value::Float(number) => Some(number),
        _ => None,
    }
}

/// Whether printed rules have a very small number, or one that fills all six decimals and is not a
/// preference's value. A condition that tests the latter would no longer match.
fn may_have_lost_decimals(printed: &str) -> bool {
    let mut previous = Token::Word("");
    tokens(printed).any(|token| {
        let is_preference = previous == Token::Word("=");
        let fills_decimals = !token.text().ends_with('0');
        let is_lost = float(&token).is_some_and(|number| {
            number.abs() < SMALL_IN_RULES || (fills_decimals && !is_preference)
        });
        previous = token;
        is_lost
    })
}

/// Some builds of Soar print semantic memory to 16 decimals, and not to 16 digits.
fn is_cut_at_16_decimals(token: &Token<'_>) -> bool {
    matches!(token, Token::Word(word) if word.trim_start_matches('-').starts_with("0.0000000000000"))
}

/// The objects that `smem --export` has written, which rounds each number to six decimals, with the
/// digits that `print @` gives. That alone would not do, since it prints 2.0 as 2.
fn with_full_numbers(exported: &str, printed: &str) -> String {
    let mut full = HashMap::<_, Vec<f64>>::new();
    for (place, token) in placed_tokens(printed) {
        if let Some(number) = fraction(&token) {
            full.entry((place, format!("{number:.6}"))).or_default().push(number);
        }
    }
    let mut facts = String::new();
    for (place, token) in placed_tokens(exported) {
        match token {
            Token::Word(mark @ ("(" | "^")) => facts += mark,
            Token::Word(")") => {
                facts.pop();
                facts += ")\n";
            }
            Token::Word(word) => {
                let number = full.get_mut(&(place, word.to_owned())).and_then(Vec::pop);
                facts += &number.map_or(word.to_owned(), float_literal);
                facts.push(' ');
            }
            Token::Quoted(text) => facts += &format!("{} ", barred(&text)),
        }
    }
    facts
}

/// A number that is not written as an integer.
fn fraction(token: &Token<'_>) -> Option<f64> {
    match token {
        Token::Word(word) if word.contains(['.', 'e']) => {
            word.parse().ok().filter(|number: &f64| number.is_finite())
        }
        _ => None,
    }
}

/// Soar reads a number as a float only if it has a point.
fn float_literal(number: f64) -> String {
    let text = format!("{number:?}");
    if text.contains('.') { text } else { text.replace('e', ".0e") }
}

/// Where a word stands in semantic memory. An attribute itself stands under no attribute.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Place {
    object: String,
    attribute: Option<String>,
}

/// The words of the objects in a text, with their brackets.
fn placed_tokens(text: &str) -> impl Iterator<Item = (Place, Token<'_>)> {
    let mut place = Place::default();
    let mut previous = Token::Word(")");
    tokens(text).filter_map(move |token| {
        let mut here = place.clone();
        match previous {
            Token::Word(")") if token != Token::Word("(") => return None,
            Token::Word("(") => place.object = token.text().to_owned(),
            Token::Word("^") => {
                let rounded = token.text().parse().map(|number: f64| format!("{number:.6}"));
                place.attribute = Some(rounded.unwrap_or_else(|_| token.text().to_owned()));
                here.attribute = None;
            }
            _ => {}
        }
        previous = token.clone();
        Some((here, token))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exported_numbers_get_their_digits_back() {
        let exported = "smem --add {\n(@2 ^n 0.000000 0 2.000000 0.000000 ^|a (b| |0.000000| @1 \
                        ^0.333333 0.000000)\n(@1 ^n 0.000000)\n}\n";
        let printed = "(@1 ^n 0 [+0.000])\n(@2 ^0.33333333 1e-20 ^n 0 0 2 1.23e-07 \
                       ^|a (b| @1 |0.000000| [-1.250])\n(@3 [+0.000])\n";
        assert_eq!(
            with_full_numbers(exported, printed),
            "(@2 ^n 1.23e-7 0 2.000000 0.000000 ^|a (b| |0.000000| @1 ^0.33333333 1.0e-20)\n\
             (@1 ^n 0.000000)\n"
        );
        assert!(is_cut_at_16_decimals(&Token::Word("-0.0000000000000001")));
        assert!(!is_cut_at_16_decimals(&Token::Word("1e-20")));
    }

    #[test]
    fn only_rounding_that_may_matter_is_reported() {
        for (printed, is_lost) in [
            ("(<s> ^operator <o> = 12.345678)", false),
            ("(<s> ^x 0.500000 ^y 0 ^z |0.000000|)", false),
            ("(<s> ^operator <o> = 0.000012)", true),
            ("(<s> ^x 0.333333)", true),
        ] {
            assert_eq!(may_have_lost_decimals(printed), is_lost, "{printed}");
        }
    }
}
