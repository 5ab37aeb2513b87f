//! Soar commands that are tried with each of several values.

use std::str::FromStr;

/// More settings than any table or figure could show.
const MAX_SETTINGS: usize = 1000;

/// A command in which one word is a list, such as `rl --set learning-rate 0.1,0.3`.
#[derive(Clone, Debug)]
pub(super) struct Sweep {
    /// The word before the list.
    name: String,
    /// Each value, and the command with it.
    choices: Vec<(String, String)>,
}

impl FromStr for Sweep {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let words: Vec<_> = text.split_whitespace().collect();
        let mut lists = (0..words.len()).filter(|&index| words[index].contains(','));
        let (Some(list @ 1..), None) = (lists.next(), lists.next()) else {
            return Err("give a Soar command with one list of values, all in quotes: \
                        \"rl --set learning-rate 0.1,0.3\"");
        };
        let values: Vec<_> = words[list].trim_matches(['{', '}']).split(',').collect();
        if (0..values.len()).any(|at| values[at].is_empty() || values[..at].contains(&values[at])) {
            return Err("a value is missing, or is given twice");
        }
        let choice = |&value: &&str| {
            (value.to_owned(), [&words[..list], &[value], &words[list + 1..]].concat().join(" "))
        };
        let name = words[list - 1].trim_start_matches('-').to_owned();
        Ok(Self { name, choices: values.iter().map(choice).collect() })
    }
}

/// One value from each sweep.
#[derive(Clone, Debug, Default)]
pub(super) struct Setting {
    /// Its name, such as `learning-rate=0.1`, which is empty if nothing is swept.
    pub(super) label: String,
    pub(super) commands: Vec<String>,
}

/// Every combination of the sweeps' values, the last sweep changing fastest.
pub(super) fn settings(sweeps: &[Sweep]) -> Result<Vec<Setting>, String> {
    let mut settings = vec![Setting::default()];
    for Sweep { name, choices } in sweeps {
        if settings.len() * choices.len() > MAX_SETTINGS {
            return Err(format!("--sweep gives more than {MAX_SETTINGS} settings"));
        }
        let extend = |Setting { label, commands }: &Setting,
                      (value, command): &(String, String)| {
            let comma = if label.is_empty() { "" } else { ", " };
            let commands = commands.iter().chain([command]).cloned().collect();
            Setting { label: format!("{label}{comma}{name}={value}"), commands }
        };
        settings = settings
            .iter()
            .flat_map(|setting| choices.iter().map(|choice| extend(setting, choice)))
            .collect();
    }
    Ok(settings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_combination_is_tried() {
        let sweeps = ["rl --set learning-rate 0.1, 0.3", "chunk {never,always} --x"];
        let all = settings(&sweeps.map(|text| text.parse().unwrap())).unwrap();
        assert_eq!(all.len(), 4);
        assert_eq!(all[1].label, "learning-rate=0.1, chunk=always");
        assert_eq!(all[2].commands, ["rl --set learning-rate 0.3", "chunk never --x"]);
    }

    #[test]
    fn a_sweep_has_one_list_of_distinct_values() {
        for text in ["", "rl --set a 1", "1,2", "a 1,2 b 3,4", "a 1,,2", "a 1,", "a 1,1"] {
            assert!(text.parse::<Sweep>().is_err(), "{text}");
        }
    }
}
