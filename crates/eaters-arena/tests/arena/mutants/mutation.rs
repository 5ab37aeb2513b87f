//! Breaking one rule of an agent, in a way that a number chooses.

use std::ops::Range;

use regex_lite::Regex;

/// What to drop or change: the side of a rule, a pattern, and what to put in place of a match.
pub(crate) const MUTATIONS: [(Side, &str, &str); 16] = [
    (Side::Conditions, r"\n +-?\(<[^()]*\)", ""),
    (Side::Conditions, r" -?\^[\w.<>-]+ [\w<>-]+", ""),
    (Side::Conditions, r"([\^.][a-z-]+)[a-z]", "$1"),
    (Side::Conditions, r"(\^[\w.-]+ )[a-z][\w-]+", "${1}other"),
    (Side::Conditions, r" \^", " -^"),
    (Side::Conditions, r" -\^", " ^"),
    (Side::Conditions, r"<([a-z-]+)>", "<${1}2>"),
    (Side::Actions, r"\n +\(<[^()]*\)", ""),
    (Side::Actions, r" \^[\w.<>-]+ [\w<>-]+", ""),
    (Side::Actions, r"([\^.][a-z-]+)[a-z]", "$1"),
    (Side::Actions, r"(\^[\w.-]+ )[a-z][\w-]+", "${1}other"),
    (Side::Actions, r"<([a-z-]+)>", "<${1}2>"),
    (Side::Actions, r" [-+=<>]([ )])", "$1"),
    (Side::Actions, r" [+=<>]([ )])", " -$1"),
    (Side::Both, r"[(){}]|<<|>>", ""),
    (Side::Both, r"[(){}]", "$0$0"),
];

#[derive(Clone, Copy)]
pub(crate) enum Side {
    Conditions,
    Actions,
    Both,
}

pub(crate) struct Mutant {
    /// The name of the rule that is broken.
    pub(crate) rule: String,
    /// The lines of that rule.
    pub(crate) lines: Range<usize>,
    /// The text of the whole agent.
    pub(crate) text: String,
}

pub(crate) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

/// Breaks one of these rules. Each must start a line, as must its `-->` and its closing brace.
pub(crate) fn mutate(rules: &str, number: usize) -> Mutant {
    let text = regex("#.*").replace_all(rules, "");
    let (side, pattern, replacement) = MUTATIONS[number % MUTATIONS.len()];
    let pattern = regex(pattern);
    let mut places = Vec::new();
    for rule in regex(r"(?s)\n[sg]p \{(\S+)(.*?)\n-->(.*?\n\})").captures_iter(&text) {
        let [whole, conditions, actions] = [0, 2, 3].map(|group| rule.get(group).unwrap().range());
        let sides = match side {
            Side::Conditions => vec![conditions],
            Side::Actions => vec![actions],
            Side::Both => vec![conditions, actions],
        };
        for side in sides {
            for found in pattern.find_iter(&text[side.clone()]) {
                let place = side.start + found.start()..side.start + found.end();
                places.push((place, rule[1].to_owned(), whole.clone()));
            }
        }
    }
    if places.is_empty() {
        return mutate(rules, number + 1);
    }
    let choice = (number.wrapping_mul(2_654_435_761) >> 7) % places.len();
    let (place, rule, whole) = places.swap_remove(choice);
    let changed = pattern.replace(&text[place.clone()], replacement);
    let line = |offset: usize| text[..offset].matches('\n').count() + 1;
    Mutant {
        rule,
        lines: line(whole.start + 1)..line(whole.end) + 1,
        text: [&text[..place.start], &changed, &text[place.end..]].concat(),
    }
}
