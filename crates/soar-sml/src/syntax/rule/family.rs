//! The rules that one `gp` command makes: one for each way of choosing from its lists.

use super::tokens::{Kind, Token, tokenize};

/// One `[...]` of a `gp` command.
struct List {
    size: usize,
    /// If its choices are mere values, how many of the first need looking at, each once. Otherwise
    /// they change what the rule reads or writes, so each matters with each of the others.
    needed: Option<usize>,
}

/// Which of a `gp` command's rules show all that there is to know about them.
pub(crate) struct Family(Vec<List>);

impl Family {
    /// `text` is the command.
    pub(crate) fn of(text: &str) -> Self {
        let (tokens, _) = tokenize(text, 0, true);
        let arrow = tokens.iter().position(|token| token.text == "-->").unwrap_or(0);
        let lists = tokens.windows(2).enumerate().filter(|(_, pair)| pair[1].text.starts_with('['));
        let lists = lists.map(|(index, pair)| {
            let inside = pair[1].text.trim_matches(['[', ']']);
            let (mut choices, _) = tokenize(inside, 0, false);
            choices.pop();
            let size = choices.len();
            let all = |test: fn(&Token<'_>) -> bool| choices.iter().all(test);
            // An attribute that is only tested for brings nothing into the rule, so is as a value.
            let is_only_tested = index < arrow
                && tokens.get(index + 2).is_some_and(|next| match next.kind {
                    Kind::Variable => {
                        tokens.iter().filter(|token| token.text == next.text).count() == 1
                    }
                    Kind::Constant => !next.text.starts_with('['),
                    _ => [")", "^", "-"].contains(&next.text),
                });
            let is_value = (is_only_tested || !["^", "."].contains(&pair[0].text))
                && all(|choice| choice.kind == Kind::Constant);
            let needed = if all(|choice| choice.text.parse::<i64>().is_ok()) {
                Some(1)
            } else {
                (index < arrow || all(|choice| choice.text.parse::<f64>().is_ok())).then_some(size)
            };
            List { size, needed: if is_value { needed } else { None } }
        });
        Self(lists.collect())
    }

    /// How many rules there are, if the lists have been read as Soar reads them.
    pub(crate) fn size(&self) -> usize {
        self.0.iter().map(|list| list.size).fold(1, usize::saturating_mul)
    }

    /// Whether the rule with this number is needed. Those that are go through all the lists of
    /// values side by side, rather than through every combination.
    pub(crate) fn needs(&self, number: usize) -> bool {
        // Soar counts from 1, and moves fastest through the first list.
        let mut number = number.saturating_sub(1);
        let mut choices = Vec::new();
        for List { size, needed } in &self.0 {
            choices.extend(needed.map(|needed| (number % size, needed)));
            number /= size;
        }
        let step = choices.iter().map(|(choice, _)| *choice).max().unwrap_or(0);
        choices.iter().all(|&(choice, needed)| choice == step.min(needed - 1))
    }
}
