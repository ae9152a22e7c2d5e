//! Finds what a misspelt name was meant to be.

/// The candidate that the fewest edits turn `name` into.
pub(crate) fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> &'a str {
    let distance = |candidate: &&str| {
        let mut row: Vec<usize> = (1..=candidate.len()).collect();
        for (done, typed) in name.bytes().take(64).enumerate() {
            let (mut diagonal, mut left) = (done, done + 1);
            for (above, wanted) in row.iter_mut().zip(candidate.bytes()) {
                // A wrong letter counts as two edits, so that shared letters matter more than equal length.
                left = (diagonal + 2 * usize::from(!typed.eq_ignore_ascii_case(&wanted))).min(left + 1).min(*above + 1);
                diagonal = std::mem::replace(above, left);
            }
        }
        row.last().copied()
    };
    candidates.min_by_key(distance).unwrap_or_default()
}
