//! Advice on a rule that Soar loads, but that can hardly do what its author meant.

use eaters_wording::nearest;

use super::{RuleText, tokens::Kind};

impl RuleText<'_> {
    /// What to change, if these remarks of Soar's on the rule come of a beginner's slip.
    pub(crate) fn advice_on(&self, remarks: &str) -> Option<String> {
        let word_after = |start: &str| remarks.split_once(start)?.1.split(' ').next();
        if remarks.contains("is not connected to any goal") {
            self.advice_on_unconnected(word_after(" identifier ")?)
        } else if remarks.contains("non-operator preference") {
            nearest(word_after("attr = ")?, ["operator"])
                .map(|_| "Did you mean ^operator?".to_owned())
        } else {
            remarks
                .contains("constant \"<<")
                .then(|| "Put a space after `<<` and before `>>`.".to_owned())
        }
    }

    fn advice_on_unconnected(&self, variable: &str) -> Option<String> {
        let conditions = || self.tokens.iter().take_while(|token| token.text != "-->");
        if !conditions().any(|token| matches!(token.text, "state" | "impasse")) {
            return Some(
                "Put `state` at the start of its first condition, as in `(state <s>`.".to_owned(),
            );
        }
        let others =
            conditions().filter(|token| token.kind == Kind::Variable && token.text != variable);
        let names = others.map(|token| token.text.trim_matches(['<', '>']));
        let meant = nearest(variable.trim_matches(['<', '>']), names)?;
        Some(format!("Did you mean <{meant}>?"))
    }

    /// A warning if preferences have run together, as in `^operator <o> +=`. Soar says nothing of that.
    pub(crate) fn joined_preferences(&self) -> Option<String> {
        let arrow = self.tokens.iter().position(|token| token.text == "-->")?;
        let joined = self.tokens[arrow..].windows(3).find(|three| {
            three[0].text == "operator"
                && (three[1].kind, three[2].kind) == (Kind::Variable, Kind::Constant)
                && three[2].text.bytes().all(|byte| b"+-=<>".contains(&byte))
        })?;
        let word = joined[2].text;
        let (first, rest) = word.split_at(1);
        Some(format!(
            "Soar reads `{word}` as a value, and not as preferences. Write `{first} {rest}`, with a space."
        ))
    }
}
