//! The hunks of a unified diff. `similar`'s own printer would bring its three algorithms into the module.

use std::ops::Range;

use similar::algorithms::{Capture, Replace, myers};
use similar::{DiffTag, group_diff_ops};

const CONTEXT_LINES: usize = 3;

pub fn hunks(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut changes = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut changes, &old, 0..old.len(), &new, 0..new.len());
    let mut text = String::new();
    for hunk in group_diff_ops(changes.into_inner().into_ops(), CONTEXT_LINES) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let before = span(first.old_range().start..last.old_range().end);
        let after = span(first.new_range().start..last.new_range().end);
        text += &format!("@@ -{before} +{after} @@\n");
        for change in &hunk {
            if change.tag() == DiffTag::Equal {
                push_lines(&mut text, ' ', old.get(change.old_range()));
            } else {
                push_lines(&mut text, '-', old.get(change.old_range()));
                push_lines(&mut text, '+', new.get(change.new_range()));
            }
        }
    }
    text
}

fn span(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn push_lines(text: &mut String, sign: char, lines: Option<&[&str]>) {
    for line in lines.unwrap_or_default() {
        text.push(sign);
        text.push_str(line);
        if !line.ends_with('\n') {
            text.push_str("\n\\ No newline at end of file\n");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::hunks;

    #[test]
    fn they_read_as_diff_prints_them() {
        assert_eq!(hunks("a\nb\n", ""), "@@ -1,2 +0,0 @@\n-a\n-b\n");
        assert_eq!(hunks("a\n", "b"), "@@ -1 +1 @@\n-a\n+b\n\\ No newline at end of file\n");
        assert_eq!(hunks("1\n2\n3\n4\n5\n", "1\n2\n3\n4\n5\n6\n"), "@@ -3,3 +3,4 @@\n 3\n 4\n 5\n+6\n");
    }
}
