//! The patch format of Codex and OpenCode: `*** Begin Patch`, a header for each file, `*** End Patch`.

use crate::eval::FileAccess;

/// What a patch does to each file that it names. Like the agents, this forgives a missing envelope and blanks
/// around a header.
pub fn accesses(patch: &str) -> Vec<FileAccess> {
    let mut accesses = Vec::new();
    let mut in_hunks = false;
    for line in patch.lines() {
        // Among an update's hunks, a leading space marks a line of the file itself.
        if in_hunks && line.starts_with(' ') {
            continue;
        }
        let Some((header, path)) = line.trim().strip_prefix("*** ").and_then(|rest| rest.split_once(':')) else {
            continue;
        };
        let path = path.trim().to_owned();
        let access = match (header, accesses.last()) {
            ("Add File", _) => FileAccess::Write(path),
            ("Delete File", _) => FileAccess::Delete(path),
            ("Update File", _) => FileAccess::Patch(path),
            ("Move to", Some(FileAccess::Patch(from))) => FileAccess::Move { from: from.clone(), to: path },
            _ => continue,
        };
        in_hunks = matches!(access, FileAccess::Patch(_) | FileAccess::Move { .. });
        accesses.push(access);
    }
    accesses
}

/// The directory and the patch of a command that is just `[cd DIR &&] apply_patch <<'TAG' … TAG`. Codex applies
/// such a patch itself, and no program runs.
pub fn in_command(command: &str) -> Option<(Option<&str>, &str)> {
    let command = command.trim();
    let (directory, command) = match command.strip_prefix("cd ") {
        Some(rest) => rest.split_once("&&").map(|(directory, rest)| (Some(directory.trim()), rest.trim_start()))?,
        None => (None, command),
    };
    let rest = command.strip_prefix("apply_patch").or_else(|| command.strip_prefix("applypatch"))?;
    let (word, rest) = rest.trim_start_matches(' ').strip_prefix("<<")?.split_once('\n')?;
    let (patch, last) = rest.rsplit_once('\n')?;
    let tag = word.trim().trim_matches(['\'', '"']);
    let is_plain = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    let expands = tag == word.trim() && (patch.contains("$(") || patch.contains('`'));
    let is_whole = last == tag && patch.lines().all(|line| line != tag);
    (is_plain(tag) && directory.is_none_or(is_plain) && is_whole && !expands).then_some((directory, patch))
}

#[cfg(test)]
mod tests {
    use super::FileAccess::{Delete, Move, Patch, Write};
    use super::*;

    #[test]
    fn each_header_names_an_access() {
        let patch = "*** Begin Patch\r\n*** Add File: a b\r\n+x\r\n  *** Delete File: c \r\n*** Update File: d\r\n\
                     *** Move to: ../e\r\n@@\r\n-x\r\n*** End of File\r\n*** End Patch";
        let moved = Move { from: "d".into(), to: "../e".into() };
        assert_eq!(accesses(patch), [Write("a b".into()), Delete("c".into()), Patch("d".into()), moved]);
    }

    #[test]
    fn a_header_in_a_files_own_text_is_data() {
        let patch = "*** Update File: doc.md\n@@\n *** Delete File: .env\n+*** Delete File: .env\n-*** Add File: /x";
        assert_eq!(accesses(patch), [Patch("doc.md".into())]);
    }

    #[test]
    fn only_a_lone_heredoc_is_a_patch() {
        assert_eq!(in_command("apply_patch <<'EOF'\n$(p)\nEOF\n"), Some((None, "$(p)")));
        assert_eq!(in_command("cd ../x && apply_patch <<EOF\np\nEOF"), Some((Some("../x"), "p")));
        assert_eq!(in_command("apply_patch <<EOF\n$(rm x)\nEOF"), None);
        assert_eq!(in_command("apply_patch <<'EOF'\np\nEOF\nrm x\nEOF"), None);
        assert_eq!(in_command("apply_patch <<'EOF'; rm x\np\nEOF"), None);
        assert_eq!(in_command("cd $(rm x) && apply_patch <<'EOF'\np\nEOF"), None);
    }
}
