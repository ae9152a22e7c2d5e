//! Whatever real bash or zsh runs was predicted. `BASHGUARD_SEEDS=0..20000` tries more scripts than the usual 300.

mod scripts;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command as Process, Stdio};

use bashguard_core::host::SystemHost;
use bashguard_core::internals::effects::{Command, Facts};
use bashguard_core::internals::eval::evaluate;
use bashguard_core::internals::machine::{Additions, Location, Machine};
use bashguard_core::internals::text;
use bashguard_core::internals::text::{Hole, pattern};
use bashguard_core::machine::DefaultWorkspace;
use bashguard_core::syntax::Shell;

/// One record a call, written at once: the directory, the stub's name, then its arguments.
const STUB: &str = r#"#!/bin/sh
record="$PWD<US>${0##*/}"
for word do record="$record<US>$word"; done
printf '%s<RS>' "$record" >> "$STUB_LOG"
case $0 in *_no) exit 1;; *_say) echo 'said it';; esac
"#;

/// An uncertain `IFS`, export or `local`; too many pairings of values; a slice or `shift` past a word that may be
/// several; a `cd` with a wrong option.
const ONCE_SURPRISING: [u64; 13] = [2037, 3320, 3523, 3829, 7993, 8444, 9016, 9321, 14169, 15165, 16718, 17253, 18702];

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
    let is_there = |command: &&Command| command.cwd == directory || !text::is_known(&command.cwd) || has_moved(command);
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

#[test]
fn what_bash_runs_was_predicted() {
    compare("bash", Shell::Bash, &ONCE_SURPRISING);
}

#[test]
fn what_zsh_runs_was_predicted() {
    assert!(Process::new("zsh").arg("--version").output().is_ok(), "zsh is needed; scripts/test installs it");
    compare("zsh", Shell::Zsh, &[]);
}

fn compare(program: &str, shell: Shell, further_seeds: &[u64]) {
    let top = tempfile::tempdir().unwrap();
    let top = top.path().canonicalize().unwrap().to_str().unwrap().to_owned();
    let (work, log) = (format!("{top}/home/a/b/c/work"), format!("{top}/log"));
    fs::create_dir_all(format!("{work}/sub/deep")).unwrap();
    fs::create_dir_all(format!("{top}/bin")).unwrap();
    ["one.txt", "two.txt"].iter().for_each(|name| fs::write(format!("{work}/{name}"), "").unwrap());
    for name in scripts::STUBS {
        fs::write(format!("{top}/bin/{name}"), STUB.replace("<US>", "\x1f").replace("<RS>", "\x1e")).unwrap();
        fs::set_permissions(format!("{top}/bin/{name}"), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let (home, search) = (format!("{top}/home"), format!("{top}/bin:{}", std::env::var("PATH").unwrap()));
    let variables =
        [("HOME", home.as_str()), ("PATH", &search), ("STUB_LOG", &log), ("FROM_ENV", "e f"), ("LC_ALL", "C.UTF-8")];
    let host = SystemHost::with_vars(variables);
    let (location, additions) =
        (Location::find(&host, &DefaultWorkspace, &work, Some(&work), None), Additions::default());

    let seeds = std::env::var("BASHGUARD_SEEDS").unwrap_or_else(|_| "0..300".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let (mut tally, mut surprises) = (Tally::default(), Vec::new());
    for seed in (first.parse().unwrap()..end.parse().unwrap()).chain(further_seeds.iter().copied()) {
        let script = scripts::script(seed, shell);
        fs::write(&log, "").unwrap();
        // A few scripts double a value in nested loops, and would run for hours. What they ran until then still counts.
        let mut bash = Process::new("timeout");
        bash.args(["-s", "KILL", "5", program, "-c", &script]).env_clear().envs(variables).current_dir(&work);
        bash.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        let facts = evaluate(&Machine::new(&host, &DefaultWorkspace, &location, &additions), &script, shell);
        for record in fs::read_to_string(&log).unwrap().split_terminator('\x1e') {
            let words: Vec<&str> = record.split('\x1f').collect();
            if !account_for(&facts, words[0], &words[1..], &mut tally) {
                surprises.push(format!("seed {seed} ran {words:?}:\n{script}").replace(&top, ""));
                break;
            }
        }
    }
    println!("{tally:?}");
    surprises.sort_by_key(String::len);
    assert!(
        surprises.is_empty(),
        "{} scripts, the shortest first:\n{}",
        surprises.len(),
        surprises[..surprises.len().min(25)].join("\n")
    );
    // Calling everything unknown would cover it all, and tell nothing.
    assert!(tally.exact > tally.with_holes && tally.under_unknown * 50 < tally.exact, "{tally:?}");
}
