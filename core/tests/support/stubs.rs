//! A throwaway place for a real shell to run in, with stub programs that only record how they were called.

use std::fs;
use std::ops::Range;
use std::os::unix::fs::PermissionsExt;

use bashguard_core::host::SystemHost;
use bashguard_core::internals::effects::{Command, Facts};
use bashguard_core::internals::eval::evaluate;
use bashguard_core::internals::machine::{Additions, Location, Machine};
use bashguard_core::internals::text::{self, Hole, pattern};
use bashguard_core::machine::DefaultWorkspace;
use bashguard_core::syntax::Shell;
use tempfile::TempDir;

pub const STUBS: [&str; 3] = ["stub_ok", "stub_no", "stub_say"];

/// One record a call, written at once: the directory, the stub's name, then its arguments.
const STUB: &str = r#"#!/bin/sh
record="$PWD<US>${0##*/}"
for word do record="$record<US>$word"; done
printf '%s<RS>' "$record" >> "$STUB_LOG"
case $0 in *_no) exit 1;; *_say) echo 'said it';; esac
"#;

#[derive(Debug, Default)]
struct Tally {
    exact: usize,
    with_holes: usize,
    under_unknown: usize,
}

/// A word that may be any number of words.
fn is_loose(word: &str) -> bool {
    text::has_opaque(word) || Hole::Perhaps.is_in(word) || text::has_wildcard(word)
}

fn words_cover(predicted: &[String], ran: &[&str]) -> bool {
    // How many of the words that ran may be covered so far, in order.
    let covered = predicted.iter().fold(vec![0], |covered, word| match covered.first() {
        Some(&least) if is_loose(word) => (least..=ran.len()).collect(),
        _ => {
            let matches = |at: &usize| ran.get(*at).is_some_and(|next| pattern::matches(word, next));
            covered.into_iter().filter(matches).map(|at| at + 1).collect()
        }
    });
    covered.last() == Some(&ran.len())
}

fn account_for(facts: &Facts, directory: &str, ran: &[&str], tally: &mut Tally) -> bool {
    // A wrapper's `-C` shows in the effects and not in the command's own directory.
    let has_moved = |command: &Command| command.argv.iter().any(|word| word == "-C") && directory.ends_with("/sub");
    let is_there =
        |command: &&Command| *command.cwd == *directory || !text::is_known(&command.cwd) || has_moved(command);
    let mut candidates = facts.commands.iter().filter(is_there);
    if candidates.clone().any(|command| command.program() == ran) {
        tally.exact += 1;
    } else if candidates.any(|command| {
        command.program().first().is_some_and(|name| name == ran[0]) && words_cover(command.program(), ran)
    }) {
        tally.with_holes += 1;
    } else if facts.commands.iter().any(Command::is_unknown) {
        tally.under_unknown += 1;
    } else {
        return false;
    }
    true
}

/// Those that `BASHGUARD_SEEDS` names, or else the first few.
pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(seeds) = std::env::var("BASHGUARD_SEEDS") else { return 0..usual };
    let (first, end) = seeds.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

pub struct Stage {
    _directory: TempDir,
    top: String,
    pub work: String,
    pub log: String,
    tally: Tally,
    surprises: Vec<String>,
}

impl Stage {
    pub fn set_up() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let top = directory.path().canonicalize().unwrap().to_str().unwrap().to_owned();
        let (work, log) = (format!("{top}/home/a/b/c/work"), format!("{top}/log"));
        fs::create_dir_all(format!("{work}/sub/deep")).unwrap();
        fs::create_dir_all(format!("{top}/bin")).unwrap();
        for name in ["one.txt", "two.txt"] {
            fs::write(format!("{work}/{name}"), "").unwrap();
        }
        for name in STUBS {
            fs::write(format!("{top}/bin/{name}"), STUB.replace("<US>", "\x1f").replace("<RS>", "\x1e")).unwrap();
            fs::set_permissions(format!("{top}/bin/{name}"), fs::Permissions::from_mode(0o755)).unwrap();
        }
        Self { _directory: directory, top, work, log, tally: Tally::default(), surprises: Vec::new() }
    }

    pub fn variables(&self) -> [(&'static str, String); 5] {
        [
            ("HOME", format!("{}/home", self.top)),
            ("PATH", format!("{}/bin:{}", self.top, std::env::var("PATH").unwrap())),
            ("STUB_LOG", self.log.clone()),
            ("FROM_ENV", "e f".into()),
            ("LC_ALL", "C.UTF-8".into()),
        ]
    }

    pub fn predict(&self, script: &str, shell: Shell, directory: &str) -> Facts {
        let variables = self.variables();
        let host = SystemHost::with_vars(variables.iter().map(|(name, value)| (*name, value.as_str())));
        let location = Location::find(&host, &DefaultWorkspace, directory, Some(directory), None);
        evaluate(&Machine::new(&host, &DefaultWorkspace, &location, &Additions::default()), script, shell)
    }

    /// Notes the first call in the stubs' log that was not predicted.
    pub fn compare(&mut self, seed: u64, script: &str, shell: Shell, log: &str) {
        let facts = self.predict(script, shell, &self.work);
        for record in log.split_terminator('\x1e') {
            let words: Vec<&str> = record.split('\x1f').collect();
            if !account_for(&facts, words[0], &words[1..], &mut self.tally) {
                self.surprises.push(format!("seed {seed} ran {words:?}:\n{script}").replace(&self.top, ""));
                break;
            }
        }
    }

    pub fn finish(self) {
        let Self { tally, mut surprises, .. } = self;
        println!("{tally:?}");
        surprises.sort_by_key(String::len);
        let shortest = surprises[..surprises.len().min(25)].join("\n");
        assert!(surprises.is_empty(), "{} scripts, the shortest first:\n{shortest}", surprises.len());
        // Calling everything unknown would cover it all, and tell nothing.
        assert!(tally.exact > tally.with_holes && tally.under_unknown * 50 < tally.exact, "{tally:?}");
    }
}
