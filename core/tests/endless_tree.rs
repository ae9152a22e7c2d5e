//! A search through more than can be looked through ends, and is then judged with more care.

use std::cell::Cell;

use bashguard_core::guard::{Call, Context, Guard};
use bashguard_core::host::{Entry, FileError, FileKind, Host, Metadata, Timestamp};
use bashguard_core::syntax::Shell;

const ENTRIES: usize = 2000;

/// Each directory under `/app` holds source files, and two more directories.
#[derive(Default)]
struct Endless {
    listed: Cell<usize>,
}

impl Host for Endless {
    fn var(&self, _: &str) -> Option<String> {
        None
    }

    fn stat(&self, path: &str) -> Result<Metadata, FileError> {
        let found =
            Metadata { kind: FileKind::Directory, size: 0, mode: None, modified: Timestamp::default(), changed: None };
        if path == "/app" { Ok(found) } else { Err(FileError::Missing) }
    }

    fn read_link(&self, _: &str) -> Result<String, FileError> {
        Err(FileError::Missing)
    }

    fn read(&self, _: &str, _: u64, _: usize) -> Result<Vec<u8>, FileError> {
        Err(FileError::Missing)
    }

    fn list(&self, _: &str) -> Result<Vec<Entry>, FileError> {
        self.listed.set(self.listed.get() + ENTRIES);
        let kind = |index| if index < 2 { FileKind::Directory } else { FileKind::File };
        Ok((0..ENTRIES).map(|index| Entry { name: format!("{index}.md"), kind: kind(index) }).collect())
    }
}

/// The rule that stops a command, if any does, and how many entries were listed.
fn judge(command: &str) -> (Option<String>, usize) {
    let host = Endless::default();
    let judgement = Guard::new().check(&Context::new(&host, "/app"), Call::Command(command, Shell::Bash)).unwrap();
    (judgement.verdict.rule, host.listed.get())
}

#[test]
fn past_the_budget_what_asks_for_a_secret_or_takes_everything_is_stopped() {
    for (command, expected) in [
        ("grep -r TODO .; grep -r FIXME .", None),
        ("grep -ri password .", Some("show-secret")),
        ("scp -r . web:", Some("send-secret")),
    ] {
        let (rule, listed) = judge(command);
        assert_eq!(rule.as_deref(), expected, "{command}");
        assert!((400_000..=500_000 + ENTRIES).contains(&listed), "{command} listed {listed}");
    }
}

#[test]
fn a_search_of_source_files_lists_nothing() {
    assert_eq!(judge("grep -ri password --include='*.go' ."), (None, 0));
    assert_eq!(judge("find . -name '*.py' | xargs cat"), (None, 0));
}
