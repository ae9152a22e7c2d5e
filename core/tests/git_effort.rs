//! How much of the disk a verdict reads, counted in calls to the host, and what happens when that is too much.

use std::cell::RefCell;
use std::collections::BTreeMap;

use bashguard_core::host::{Entry, FileError, Host, MemoryHost, Metadata};
use bashguard_core::internals::machine::{Additions, Cost, Location, Machine};
use bashguard_core::internals::{eval, rules};
use bashguard_core::machine::DefaultWorkspace;
use bashguard_core::syntax::Shell;

use crate::support::{self, APP};

/// Counts the calls for each path.
struct Watched {
    disk: MemoryHost,
    calls: RefCell<BTreeMap<(&'static str, String), usize>>,
    /// A file that is said to be 4 GiB longer, which git's index cannot tell.
    huge: &'static str,
}

impl Watched {
    fn after(script: &str) -> Self {
        Self { disk: support::after(script), calls: RefCell::default(), huge: "" }
    }

    fn count(&self, call: &'static str, path: &str) {
        *self.calls.borrow_mut().entry((call, path.into())).or_default() += 1;
    }
}

impl Host for Watched {
    fn var(&self, name: &str) -> Option<String> {
        self.disk.var(name)
    }

    fn stat(&self, path: &str) -> Result<Metadata, FileError> {
        self.count("stat", path);
        let added = if path == self.huge { 1 << 32 } else { 0 };
        self.disk.stat(path).map(|found| Metadata { size: found.size + added, ..found })
    }

    fn read_link(&self, path: &str) -> Result<String, FileError> {
        self.disk.read_link(path)
    }

    fn read(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
        self.count("read", path);
        self.disk.read(path, offset, limit)
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>, FileError> {
        self.count("list", path);
        self.disk.list(path)
    }
}

/// The first objection's reason and hint, or nothing.
fn judge(host: &dyn Host, command: &str, prepare: fn(&Machine<'_>)) -> String {
    let (location, additions) = (Location::find(host, &DefaultWorkspace, APP, None, None), Additions::default());
    let machine = Machine::new(host, &DefaultWorkspace, &location, &additions);
    let facts = eval::evaluate(&machine, command, Shell::Bash);
    prepare(&machine);
    rules::objections(&machine, &facts).first().map(|it| format!("{} {}", it.reason, it.hint)).unwrap_or_default()
}

#[test]
fn nothing_is_read_again_for_each_operand() {
    let host = Watched::after(
        "for n in $(seq 60); do mkdir -p pkg/a/$n node_modules/$n; echo $n | tee pkg/a/$n/f > node_modules/$n/f; done
         echo node_modules >> .gitignore; git add .; git commit -m a",
    );
    for command in ["rm -rf pkg/*/*", "rm -rf node_modules/*", "for d in pkg/a/*; do git -C $d checkout .; done"] {
        assert_eq!(judge(&host, command, |_| {}), "", "{command}");
        let calls = host.calls.take();
        assert_eq!(calls[&("read", format!("{APP}/.git/index"))], 1, "{command}");
        let repeated: Vec<_> = calls.iter().filter(|(_, count)| **count > 8).collect();
        assert!(repeated.is_empty(), "{command}: {repeated:?}");
    }
}

#[test]
fn a_file_too_large_to_hash_counts_as_unsaved_and_is_not_read() {
    let host = Watched { huge: "/home/dev/app/README.md", ..Watched::after("") };
    let told = judge(&host, "git reset --hard", |_| {});
    assert!(told.contains("too large to compare. Run `git status`"), "{told}");
    assert!(!host.calls.take().contains_key(&("read", host.huge.into())));
    assert_eq!(judge(&host, "git restore src", |_| {}), "");
}

#[test]
fn a_clean_tree_counts_as_unsaved_once_the_budget_is_spent() {
    let exhaust = |machine: &Machine<'_>| while machine.effort.spend(Cost::Paths(0)).is_ok() {};
    for command in ["git reset --hard", "git clean -fd", "rm -rf src"] {
        assert_eq!(judge(support::clean(), command, |_| {}), "", "{command}");
        let told = judge(support::clean(), command, exhaust);
        assert!(told.contains("too much to look through"), "{command}: {told}");
    }
}
