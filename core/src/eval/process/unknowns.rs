//! Text that is made from other text in a way that we do not follow.

use crate::base::text::{self, Hole};

/// The holes that say where text came from, each once.
pub fn taints(from: &str) -> String {
    let mut kept = String::new();
    for hole in text::hole_characters(from) {
        let kind = Hole::of(hole);
        if matches!(kind, Some(Hole::Downloaded | Hole::Decoded | Hole::Secret)) {
            let same_kind = kept.chars().filter(|other| Hole::of(*other) == kind);
            if same_kind.clone().count() < 4 && !same_kind.clone().any(|other| other == hole) {
                kept.push(hole);
            }
        }
    }
    kept
}

/// Unknown text that was made from `from`.
pub fn unknown_from(from: &str) -> String {
    let kept = taints(from);
    if kept.is_empty() { Hole::Unknown.char().into() } else { kept }
}

/// Marks each line as one that may be missing.
pub fn perhaps(lines: &str) -> String {
    let mut marked = String::with_capacity(lines.len() + 8);
    for line in lines.split_inclusive('\n') {
        let bare = line.strip_suffix('\n').unwrap_or(line);
        marked.push_str(bare);
        if !bare.ends_with(Hole::Perhaps.char()) {
            marked.push(Hole::Perhaps.char());
        }
        marked.extend(line.ends_with('\n').then_some('\n'));
    }
    marked
}

/// A program that is handed a secret uses it, and does not print it.
pub fn without_secrets(input: &str) -> String {
    unknown_from(input).chars().filter(|&hole| Hole::of(hole) != Some(Hole::Secret)).collect()
}
