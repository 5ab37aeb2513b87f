//! Guessing what a misspelt word was meant to be.

/// The known word that is within a slip or two of `word`, whatever its letter case.
pub(crate) fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let slips = if word.len() < 6 { 1 } else { 2 };
    let word = word.to_lowercase();
    let alike = known.into_iter().filter(|known| known.len().abs_diff(word.len()) <= slips);
    let distances = alike.map(|known| (strsim::osa_distance(&word, &known.to_lowercase()), known));
    distances.filter(|&(distance, _)| distance <= slips).min().map(|(_, known)| known)
}

/// The end of a message that suggests a word, if there is one to suggest.
pub(crate) fn did_you_mean(word: Option<&str>) -> String {
    word.map(|word| format!(": did you mean `{word}`?")).unwrap_or_default()
}
