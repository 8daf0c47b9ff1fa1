//! Suggestions for a name that is misspelled.

/// The candidate that `word` most likely misspells, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let limit = word.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .filter_map(|candidate| {
            let folded = candidate.to_lowercase();
            // The right name in the wrong folder beats all but the closest misspellings.
            let moved = (file_name(&folded) == file_name(&word)).then_some(2);
            let typed = (folded.len().abs_diff(word.len()) <= limit)
                .then(|| strsim::osa_distance(&word, &folded))
                .filter(|&distance| distance <= limit);
            Some((typed.into_iter().chain(moved).min()?, candidate))
        })
        .min()
        .map(|(_, candidate)| candidate)
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}
