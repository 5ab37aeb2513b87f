//! The rules that one `gp` command makes: one for each way of choosing from its lists.

use super::tokens::{Kind, Token, tokenize};

/// One `[...]` of a `gp` command.
#[derive(Clone, Copy, Debug)]
enum List {
    /// Its choices change what the rule reads or writes, so each matters with each of the others.
    Structural(usize),
    /// It has this many values, of which the first so many need looking at, each once.
    Values(usize, usize),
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
            let count = choices.len();
            let all = |test: fn(&Token<'_>) -> bool| choices.iter().all(test);
            // An attribute that is only tested for brings nothing into the rule, so is as a value.
            let is_only_tested = index < arrow
                && tokens.get(index + 2).is_some_and(|next| match next.kind {
                    Kind::Variable => tokens.iter().filter(|it| it.text == next.text).count() == 1,
                    Kind::Constant => !next.text.starts_with('['),
                    _ => [")", "^", "-"].contains(&next.text),
                });
            let is_value = (is_only_tested || !["^", "."].contains(&pair[0].text))
                && all(|it| it.kind == Kind::Constant);
            if is_value && all(|it| it.text.parse::<i64>().is_ok()) {
                List::Values(count, 1)
            } else if is_value && (index < arrow || all(|it| it.text.parse::<f64>().is_ok())) {
                List::Values(count, count)
            } else {
                List::Structural(count)
            }
        });
        Self(lists.collect())
    }

    /// How many rules there are, if the lists have been read as Soar reads them.
    pub(crate) fn size(&self) -> usize {
        let sizes = self.0.iter().map(|(List::Structural(size) | List::Values(size, _))| *size);
        sizes.fold(1, usize::saturating_mul)
    }

    /// Whether the rule with this number is needed. Those that are go through all the lists of
    /// values side by side, rather than through every combination.
    pub(crate) fn needs(&self, number: usize) -> bool {
        // Soar counts from 1, and moves fastest through the first list.
        let (mut number, mut choices) = (number.saturating_sub(1), Vec::new());
        for list in &self.0 {
            let (List::Structural(size) | List::Values(size, _)) = *list;
            if let List::Values(_, needed) = *list {
                choices.push((number % size, needed));
            }
            number /= size;
        }
        let step = choices.iter().map(|(choice, _)| *choice).max().unwrap_or(0);
        choices.iter().all(|&(choice, needed)| choice == step.min(needed - 1))
    }
}
